"""A champion's body goes out as URDF with its mass, and as STL with its volume."""

import mujoco
import numpy as np
import pytest
from robot_files import STL_FACET, WEDGE, WEDGE_VOLUME, champion, export, write_mesh

# A part of each shape, and the volume of each in m³.
SHAPES = {
    "box": ('size="0.1 0.05 0.02"', 8 * 0.1 * 0.05 * 0.02),
    "mesh": ('mesh="wedge"', WEDGE_VOLUME),
    "sphere": ('size="0.05"', 4 / 3 * np.pi * 0.05**3),
    "ellipsoid": ('size="0.1 0.05 0.02"', 4 / 3 * np.pi * 0.1 * 0.05 * 0.02),
    "cylinder": ('size="0.05 0.1"', np.pi * 0.05**2 * 0.2),
    "capsule": ('size="0.05 0.1"', np.pi * 0.05**2 * (0.2 + 4 / 3 * 0.05)),
}
# A link without an <inertial> has no mass, if it is fixed to one that has.
CART = """<robot name="cart">
  <link name="chassis"><inertial><mass value="1.5"/><inertia ixx="0.01" iyy="0.01" izz="0.01"/></inertial>
    <collision><geometry><box size="0.2 0.2 0.1"/></geometry></collision></link>
  <link name="lidar"><collision><geometry><box size="0.1 0.1 0.1"/></geometry></collision></link>
  <link name="wheel"><inertial><mass value="0.5"/><inertia ixx="0.01" iyy="0.01" izz="0.01"/></inertial>
    <collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="mount" type="fixed"><parent link="chassis"/><child link="lidar"/><origin xyz="0 0 0.1"/></joint>
  <joint name="axle" type="continuous"><parent link="chassis"/><child link="wheel"/>
    <origin xyz="0.3 0 0"/></joint>
</robot>"""


def chain(binary, folder):
    write_mesh(folder / "wedge.obj", WEDGE)
    bodies = "".join(
        f'<body name="{kind}" pos="0.5 0 0">'
        f'<joint name="{kind}" type="{"free" if kind == "box" else "hinge"}"/>'
        f'<geom type="{kind}" euler="20 30 0" {size}/>'
        for kind, (size, _) in SHAPES.items()
    )
    (folder / "chain.xml").write_text(f"""<mujoco><asset><mesh file="wedge.obj"/></asset>
      <worldbody>{bodies}{"</body>" * len(SHAPES)}</worldbody>
      <actuator><motor joint="mesh"/></actuator></mujoco>""")
    return champion(binary, folder, 'kind = "file", path = "chain.xml"')


def assert_falls_with_mass(path, mass):
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    assert model.jnt_type[0] == mujoco.mjtJoint.mjJNT_FREE and data.qacc[2] == pytest.approx(-9.81, rel=1e-4)
    assert model.body_mass.sum() == pytest.approx(mass, rel=1e-4)


def volume(path):
    """In m³, from a file in millimetres. It is right only if the surface is closed and faces outwards."""
    corners = np.frombuffer(path.read_bytes(), STL_FACET, offset=84)["corners"].astype(float) / 1000
    return np.linalg.det(corners + 1).sum() / 6


def test_a_urdf_is_loose_and_gains_no_mass(binary, tmp_path):
    (tmp_path / "cart.urdf").write_text(CART)
    path = champion(binary, tmp_path, 'kind = "file", path = "cart.urdf"')
    assert_falls_with_mass(export(binary, path, "export.urdf"), 2)


@pytest.mark.parametrize("name", ["export.urdf", "export.xml"])
def test_a_body_with_meshes_is_loose_and_has_its_mass(binary, tmp_path, name):
    path = export(binary, chain(binary, tmp_path), name)
    if path.suffix == ".xml":
        path.write_text(path.read_text().replace('type="plane"', 'type="plane" pos="0 0 -1"'))
    assert_falls_with_mass(path, 1000 * sum(it for _, it in SHAPES.values()))


def test_each_part_is_printed_with_its_volume(binary, tmp_path):
    whole = volume(export(binary, chain(binary, tmp_path), "robot.stl"))
    parts = {path.stem: volume(path) for path in (tmp_path / "robot-parts").iterdir()}
    assert whole == pytest.approx(sum(parts.values()), rel=1e-3) and parts.keys() == SHAPES.keys()
    for kind, (_, exact) in SHAPES.items():
        # A round shape loses a little to its facets.
        assert parts[kind] == pytest.approx(exact, rel=1e-3 if kind in ("box", "mesh") else 0.03), kind
