"""A BVH figure stands `skeleton_size` tall at the origin, whatever its zero pose and its first frame."""

import numpy as np
import pytest
from robot_files import champion, trace
from scipy.spatial.transform import Rotation

SIZE = 1.5
# Each joint's parent, and where it is when the person stands: in centimetres, with Y up.
PERSON = {
    "Hips": (None, [0, 90, 0]),
    "Chest": ("Hips", [0, 140, 0]),
    "Head": ("Chest", [0, 160, 0]),
    "Crown": ("Head", [0, 180, 0]),
    "Arm": ("Chest", [20, 140, 0]),
    "Hand": ("Arm", [70, 140, 0]),
    "LeftLeg": ("Hips", [10, 90, 0]),
    "LeftFoot": ("LeftLeg", [10, 0, 0]),
    "RightLeg": ("Hips", [-10, 90, 0]),
    "RightFoot": ("RightLeg", [-10, 0, 0]),
}
CHANNELS = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"


def numbers(values):
    return " ".join(f"{value:.4f}" for value in values)


def bvh(is_folded, has_floor_root, place, unit):
    """A clip whose first frame stands at `place`. In a folded skeleton, every bone lies along its own X."""
    frame = []

    def joint(name, origin, axes):
        children = [it for it, (parent, _) in PERSON.items() if parent == name]
        position, own = np.array(PERSON[name][1]), axes
        if children and is_folded:
            x, y, _ = PERSON[children[0]][1] - position
            own = Rotation.from_euler("z", np.arctan2(y, x))
        offset = axes.inv().apply(position - origin) * unit
        moved = offset + (np.array(place) * unit if name == "Hips" else 0)
        frame.extend([*moved, *(axes.inv() * own).as_euler("ZXY", degrees=True)])
        inside = "".join(joint(it, position, own) for it in children) or "End Site\n{\nOFFSET 0 0 0\n}\n"
        return f"JOINT {name}\n{{\nOFFSET {numbers(offset)}\n{CHANNELS}\n{inside}}}\n"

    hierarchy = joint("Hips", np.zeros(3), Rotation.identity())
    if has_floor_root:
        hierarchy, frame = f"JOINT Floor\n{{\nOFFSET 0 0 0\n{CHANNELS}\n{hierarchy}}}\n", [0] * 6 + frame
    hierarchy = hierarchy.replace("JOINT", "ROOT", 1)
    return f"HIERARCHY\n{hierarchy}MOTION\nFrames: 1\nFrame Time: 0.04\n{numbers(frame)}\n"


@pytest.mark.parametrize(("place", "unit"), [([0, 0, 0], 1), ([150, 0, 400], 0.01)], ids=["near", "far"])
@pytest.mark.parametrize("has_floor_root", [False, True], ids=["hips", "floor"])
@pytest.mark.parametrize("is_folded", [False, True], ids=["standing", "folded"])
def test_a_figure_stands_at_the_origin(binary, tmp_path, is_folded, has_floor_root, place, unit):
    (tmp_path / "clip.bvh").write_text(bvh(is_folded, has_floor_root, place, unit))
    body = f'kind = "figure", path = "clip.bvh", skeleton_size = {SIZE}, driven = ["Arm"]'
    start = trace(binary, champion(binary, tmp_path, body, seconds=0.1)).iloc[0]
    joints = np.array([[start[f"{name}.{axis}"] for axis in "xyz"] for name in PERSON])
    # The figure faces along X, and is lifted by the thickness of its feet.
    sole = joints[:, 2].min()
    wanted = np.array([position for _, position in PERSON.values()])[:, [2, 0, 1]] * SIZE / 180
    np.testing.assert_allclose(joints - [0, 0, sole], wanted, atol=1e-3)
    assert 0 <= sole <= 0.05 * SIZE
