"""A mesh has the mass, the inertia and the hull that it has in MuJoCo, wherever its file is kept."""

import shutil

import mujoco
import numpy as np
import pytest
from robot_files import WEDGE, WEDGE_VOLUME, champion, prism, run, simulate, trace, write_mesh

# It is not convex, so each way to weigh it gives another answer.
BRACKET = prism([[0, 0], [0.3, 0], [0.3, 0.05], [0.05, 0.05], [0.05, 0.2], [0, 0.2]], 0.1)
# A body that swings on a ball joint shows its whole inertia tensor.
PENDULUM = """<mujoco>
  <compiler meshdir="assets/meshes"/><option timestep="0.0002"/>
  <asset><mesh {mesh}/></asset>
  <worldbody><body><joint type="ball"/>
    <geom type="mesh" mesh="part" pos="0.02 0 0" euler="10 20 30" {geom}/></body></worldbody>
</mujoco>"""
# Its links have the mass of their meshes, and the arm is also shown by one.
MESHED = """<mujoco>
  <asset><mesh file="meshes/part.stl"/><mesh file="meshes/skin.obj"/></asset>
  <worldbody><body name="trunk"><freejoint/><geom type="mesh" mesh="part"/>
    <body name="arm" pos="0.35 0 0"><joint name="j" axis="0 1 0" range="-40 40" damping="1"/>
      <geom type="mesh" mesh="part" group="3"/>
      <geom type="mesh" mesh="skin" contype="0" conaffinity="0" mass="0"/></body>
  </body></worldbody>
  <actuator><motor joint="j" gear="20" ctrlrange="-1 1"/></actuator>
</mujoco>"""


def urdf(collision, visual=None):
    """A wedge that falls on to a slab, from a slider."""
    inertial = '<inertial><mass value="1"/><inertia ixx="0.01" iyy="0.01" izz="0.01"/></inertial>'
    looks = f'<visual><geometry><mesh filename="{visual}"/></geometry></visual>' if visual else ""
    return f"""<robot name="press">
      <link name="world">
        <collision><origin xyz="0 0 -1"/><geometry><box size="2 2 1"/></geometry></collision></link>
      <link name="rail">{inertial}</link>
      <link name="wedge">{inertial}{looks}
        <collision><geometry><mesh filename="{collision}" scale="1 1 -2"/></geometry></collision></link>
      <joint name="x" type="prismatic"><parent link="world"/><child link="rail"/></joint>
      <joint name="z" type="prismatic"><parent link="rail"/><child link="wedge"/><axis xyz="0 0 1"/></joint>
    </robot>"""


def assert_ends_as_in_mujoco(binary, path, seconds, tolerance):
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    mujoco.mj_kinematics(model, data)
    (ours,) = simulate(binary, path, seconds).itertuples()
    assert ours.mass == pytest.approx(model.body_mass[1], rel=1e-4)
    assert ours.position == pytest.approx(data.xipos[1], abs=tolerance)
    assert 2 * np.arccos(min(abs(data.xquat[1] @ ours.orientation), 1)) < 15 * tolerance


@pytest.mark.parametrize(
    ("file", "mesh", "geom"),
    [
        ("part.stl", "", ""),
        ("part.STL", 'inertia="exact"', 'density="300"'),
        ("part.obj", 'inertia="convex"', ""),
        ("part.obj", 'inertia="shell"', 'mass="2"'),
        ("part.stl", 'inertia="exact" scale="2 -1 0.5"', ""),
        ("part.obj", 'refpos="0.1 0 0.05" refquat="1 0.3 0.2 0" scale="1 2 1"', ""),
    ],
)
def test_a_mesh_swings_as_in_mujoco(binary, tmp_path, file, mesh, geom):
    write_mesh(tmp_path / "assets/meshes" / file, BRACKET)
    (tmp_path / "scene.xml").write_text(PENDULUM.format(mesh=f'file="{file}" {mesh}', geom=geom))
    assert_ends_as_in_mujoco(binary, tmp_path / "scene.xml", 0.6, 1e-3)


def test_a_wedge_has_its_volume_and_comes_to_rest_on_its_face(binary, tmp_path):
    write_mesh(tmp_path / "wedge.stl", WEDGE)
    (tmp_path / "scene.xml").write_text("""<mujoco><asset><mesh file="wedge.stl"/></asset><worldbody>
      <geom type="plane" size="1 1 1"/>
      <body pos="0 0 0.03" euler="5 -5 0"><freejoint/><geom type="mesh" mesh="wedge"/></body>
      </worldbody></mujoco>""")
    (ours,) = simulate(binary, tmp_path / "scene.xml", 1).itertuples()
    assert (ours.mass, ours.position[2]) == pytest.approx((1000 * WEDGE_VOLUME, 0.05), abs=5e-4)
    assert_ends_as_in_mujoco(binary, tmp_path / "scene.xml", 1, 5e-3)


@pytest.mark.parametrize(
    "address",
    [
        "package://press_description/meshes/wedge.stl",
        "package://renamed/meshes/wedge.obj",
        "../meshes/wedge.obj",
        "file://{folder}/meshes/wedge.stl",
    ],
)
def test_a_urdf_finds_its_meshes(binary, tmp_path, address):
    folder = tmp_path / "press_description"
    write_mesh(folder / "meshes" / address.rsplit("/", 1)[1], WEDGE)
    (folder / "urdf").mkdir()
    (folder / "urdf/press.urdf").write_text(urdf(address.format(folder=folder)))
    # The slab's top is at −0.5 m, and the scaled wedge hangs 0.2 m below its link.
    assert simulate(binary, folder / "urdf/press.urdf", 1).position["wedge"][2] == pytest.approx(
        -0.3, abs=1e-3
    )


def test_a_missing_mesh_is_a_warning_if_it_is_only_for_show(binary, tmp_path):
    write_mesh(tmp_path / "wedge.stl", WEDGE)
    path, record = tmp_path / "press.urdf", f"--record={tmp_path / 'log.json'}"
    path.write_text(urdf("wedge.stl", visual="lost.stl"))
    warning = run(binary, "simulate", path, "--seconds=0.1", record).stderr
    assert "warning" in warning and '"lost.stl" is not found' in warning
    path.write_text(urdf("lost.stl", visual="wedge.stl"))
    assert '"lost.stl" is not found' in run(binary, "simulate", path, "--seconds=0.1", status=2).stderr


@pytest.mark.parametrize("has_skin", [True, False])
def test_a_champion_needs_none_of_its_robots_files(binary, tmp_path, has_skin):
    write_mesh(tmp_path / "robot/meshes/part.stl", WEDGE)
    if has_skin:
        write_mesh(tmp_path / "robot/meshes/skin.obj", BRACKET)
    (tmp_path / "robot/robot.xml").write_text(MESHED)
    path = champion(binary, tmp_path, 'kind = "file", path = "robot/robot.xml"')
    steps, scores = trace(binary, path), run(binary, "evaluate", path, "--json").stdout
    assert steps["j.position"].std() > 0.01

    shutil.rmtree(tmp_path / "robot")
    run(binary, "verify", tmp_path / "out")
    alone = tmp_path / "elsewhere/out/champions" / path.name
    alone.parent.mkdir(parents=True)
    shutil.copy(path, alone)
    shutil.rmtree(tmp_path / "out")
    assert trace(binary, alone).equals(steps)
    assert run(binary, "evaluate", alone, "--json").stdout.replace("elsewhere/", "") == scores
