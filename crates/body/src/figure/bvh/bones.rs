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

impl Bvh {
    /// The skeleton, scaled so that its longest side at rest is `size` metres.
    pub(crate) fn skeleton(&self, size: f32, up: Up) -> Skeleton {
        let unscaled = Convention { is_character: true, has_z_up: up == Up::Z, ..Convention::default() };
        let mut resting = self.bones(unscaled, size);
        resting.iter_mut().for_each(|bone| bone.pose.rotation = Quat::IDENTITY);
        let ends =
            poses(&resting).into_iter().zip(&resting).flat_map(|(at, it)| [at.translation, at * it.tip]);
        let (low, high) =
            ends.fold((Vec3A::ZERO, Vec3A::ZERO), |(low, high), it| (low.min(it), high.max(it)));
        let unit = size / (high - low).max_element();
        let convention =
            Convention { unit, root_offset: unscaled.inward(self.joints[0].offset) * unit, ..unscaled };
        let mut bones = self.bones(convention, size);
        // A root that only marks the floor under the hips is no pole to stand on.
        let (hips, is_single) = (resting[0].tip, self.children(0).count() == 1);
        let tips = poses(&resting).into_iter().zip(&resting).skip(1).map(|(at, it)| (at * it.tip).z);
        if is_single && hips.z > 0.0 && tips.fold(f32::MAX, f32::min) < hips.z / 2.0 {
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
