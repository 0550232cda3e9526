//! Makes bones of a skeleton that has nothing but joints.

use physics::{Collider, Pose, Quat, Shape, Vec3A, turn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bvh, Node};
use crate::figure::skeleton::{self, Bone, Convention, Degrees, Limits, Skeleton, poses};

/// BVH says nothing of limits, so each joint turns this many degrees each way about each axis.
const RANGE: f64 = 75.0;
/// The least and the greatest radius of a bone, over the size of its skeleton; between those, over its own length.
const RADII: [f32; 2] = [0.005, 0.03];
const SLENDERNESS: f32 = 0.2;

/// The axis that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Up {
    /// Y is up, as most programs write BVH. The character faces along Z.
    Y,
    /// Z is up, as Blender writes BVH. The character faces along −Y.
    Z,
}

/// The box around the joints and tips of some bones, measured from the first of those joints.
struct Bounds {
    low: Vec3A,
    high: Vec3A,
}

impl Bounds {
    /// The bounds of the bones from index `first` on.
    fn of(bones: &[Bone], first: usize) -> Self {
        let poses = poses(bones);
        let ends = poses.iter().zip(bones).skip(first).flat_map(|(at, it)| [at.translation, at * it.tip]);
        let ends = ends.map(|end| end - poses[first].translation);
        Self { low: ends.clone().fold(Vec3A::ZERO, Vec3A::min), high: ends.fold(Vec3A::ZERO, Vec3A::max) }
    }

    fn sides(&self) -> Vec3A {
        self.high - self.low
    }

    /// Whether the height is about the longest side. Outstretched arms may span a little more.
    fn is_upright(&self) -> bool {
        self.sides().z >= 0.7 * self.sides().max_element()
    }

    /// Whether the bones reach well below their first joint, and well above it.
    fn has_legs(&self) -> bool {
        self.high.z.min(-self.low.z) > 0.2 * self.sides().max_element()
    }
}

impl Bvh {
    /// The skeleton in its first pose, with its hips over the origin. It is scaled to be `size` metres tall when it stands.
    pub(crate) fn skeleton(&self, size: f32, up: Up) -> Skeleton {
        let unscaled = Convention { is_character: true, has_z_up: up == Up::Z, ..Convention::default() };
        let [posed, mut resting] = [(); 2].map(|()| self.bones(unscaled, size));
        resting.iter_mut().for_each(|bone| bone.pose.rotation = Quat::IDENTITY);
        // Many files have a root that stays on the floor, and move the hips. Where the actor stood is no bone.
        let has_hips = self.children(0).count() == 1 && self.children(1).count() > 2;
        let has_floor_root = has_hips && [&resting, &posed].iter().any(|it| Bounds::of(it, 1).has_legs());
        let [at_rest, at_first] = [&resting, &posed].map(|it| Bounds::of(it, has_floor_root.into()));
        // Some skeletons lie folded along one axis when all angles are zero, and stand only in their frames.
        let height = match at_rest.is_upright() && at_rest.has_legs() {
            false if at_first.is_upright() => at_first.sides().z,
            false => at_rest.sides().max_element(),
            true => at_rest.sides().z,
        };
        let unit = size / height;
        let convention =
            Convention { unit, root_offset: unscaled.inward(self.joints[0].offset) * unit, ..unscaled };
        let mut bones = self.bones(convention, size);
        if has_floor_root {
            let hips = bones[0].pose.rotation.inverse() * Vec3A::Z * (-at_first.low.z * unit);
            (bones[0].tip, bones[1].pose.translation) = (hips, hips);
        }
        // A root that only marks the floor under the hips is no pole to stand on.
        let hips = resting[0].tip;
        let is_pole =
            self.children(0).count() == 1 && hips.z > 0.0 && Bounds::of(&resting, 1).low.z < -hips.z / 2.0;
        if has_floor_root || is_pole {
            let marker = skeleton::collider(Shape::Sphere { radius: RADII[1] * size }, Vec3A::ZERO, None);
            bones[0].colliders = vec![Collider { pose: Pose::from_translation(bones[0].tip), ..marker }];
        }
        Skeleton { bones, is_anchored: true, convention }
    }

    fn bones(&self, convention: Convention, size: f32) -> Vec<Bone> {
        let metres = |vector: Vec3A| convention.inward(vector) * convention.unit;
        let collider = |end: Vec3A| {
            let radius = (SLENDERNESS * end.length()).clamp(RADII[0] * size, RADII[1] * size);
            let shape = match end.length() / 2.0 {
                half_length if half_length < radius / 4.0 => Shape::Sphere { radius },
                half_length => Shape::Capsule { radius, half_length },
            };
            skeleton::collider(shape, end, None)
        };
        let bone = |(index, joint): (usize, &Node)| {
            let offsets = self.children(index).map(|child| self.joints[child].offset);
            let mut ends: Vec<Vec3A> = offsets.chain(joint.end).map(metres).collect();
            ends.resize(ends.len().max(1), Vec3A::ZERO);
            let about = |&(axis, degrees): &(usize, f32)| {
                turn(convention.inward(Vec3A::AXES[axis]), degrees.to_radians())
            };
            let rotation = joint.turns.iter().map(about).fold(Quat::IDENTITY, |all, next| all * next);
            let axes = joint.parent.into_iter().flat_map(|_| ["z", "x", "y"]);
            let offset = joint.parent.map_or(Vec3A::ZERO, |_| metres(joint.offset));
            Bone {
                name: joint.name.clone(),
                parent: joint.parent,
                pose: Pose::from_parts(offset, rotation.normalize()),
                tip: ends.iter().sum::<Vec3A>() / ends.len() as f32,
                colliders: ends.into_iter().map(collider).collect(),
                joint: Limits(axes.map(|axis| (axis.into(), [-RANGE, RANGE].map(Degrees))).collect()),
                torque: None,
            }
        };
        self.joints.iter().enumerate().map(bone).collect()
    }
}
