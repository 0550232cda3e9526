//! Bones, before it is decided which of them are driven.

use base::Invalid;
use indexmap::IndexMap;
use physics::{Collider, Pose, Quat, Shape, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) const MOST_BONES: usize = 200;
/// kg/m³, for a bone whose mass is not given. It is about that of flesh.
pub(super) const DENSITY: f32 = 1000.0;

pub(crate) struct Skeleton {
    /// The bones, parents before children.
    pub(super) bones: Vec<Bone>,
    pub(super) is_anchored: bool,
    pub(super) convention: Convention,
}

/// A bone, whose frame is at its joint. At rest, all frames have the figure's axes.
pub(super) struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// The bone's pose in its parent's frame, as a motion starts.
    pub pose: Pose,
    pub tip: Vec3A,
    pub colliders: Vec<Collider>,
    pub joint: Limits,
    /// The joint's greatest torque, in N·m.
    pub torque: Option<f32>,
}

/// What an animation needs to know of a figure, besides its parts.
#[derive(Clone, Debug)]
pub struct Rig {
    /// The far end of each part, in its own frame.
    pub tips: Vec<Vec3A>,
    /// The axes and unit of the figure's file.
    pub convention: Convention,
}

/// How a figure's own file lays it out, and so how an animation of it must.
#[derive(Clone, Copy, Debug)]
pub struct Convention {
    /// Whether the figure faces −Y when Z is up, as characters do in Blender and Maya, and not along X.
    pub is_character: bool,
    /// Whether the figure's BVH file has Z up, and not Y.
    pub has_z_up: bool,
    /// The unit of length of the figure's BVH file, in metres.
    pub unit: f32,
    /// Where the figure's root is at rest, in our axes and metres.
    pub root_offset: Vec3A,
}

impl Default for Convention {
    fn default() -> Self {
        Self { is_character: false, has_z_up: false, unit: 1.0, root_offset: Vec3A::ZERO }
    }
}

impl Convention {
    /// Converts a vector from the axes of the figure's file to ours.
    pub(super) fn inward(self, vector: Vec3A) -> Vec3A {
        match (self.is_character, self.has_z_up) {
            (false, _) => vector,
            (true, false) => Vec3A::new(vector.z, vector.x, vector.y),
            (true, true) => Vec3A::new(-vector.y, vector.x, vector.z),
        }
    }
}

/// The least and greatest turn about each axis, in the order in which the turns are made.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Limits(pub IndexMap<String, [Degrees; 2]>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Degrees(#[schemars(range(min = -180.0, max = 180.0))] pub f64);

impl Limits {
    /// Each axis, with its range in radians.
    pub(super) fn axes(&self) -> Result<Vec<(Vec3A, [f32; 2])>, Invalid> {
        let mut axes: Vec<(Vec3A, [f32; 2])> = Vec::new();
        for (letter, [Degrees(least), Degrees(most)]) in &self.0 {
            let place = ["x", "y", "z"].iter().position(|it| it.eq_ignore_ascii_case(letter));
            let axis = place.map(|it| Vec3A::AXES[it]).filter(|axis| axes.iter().all(|it| it.0 != *axis));
            let axis = axis.ok_or_else(|| {
                Invalid::at(letter, format!("a joint turns about x, y and z, once each, and not {letter:?}"))
            })?;
            if !(*least <= 0.0 && 0.0 <= *most && least < most) {
                let message = format!(
                    "limits count from the starting pose, so they go from 0 or less to 0 or more, not from {least} to {most}; leave out an axis that is fixed"
                );
                return Err(Invalid::at(letter, message));
            }
            axes.push((axis, [least, most].map(|degrees| degrees.to_radians() as f32)));
        }
        Ok(axes)
    }
}

/// The pose of each bone in the figure's frame, as a motion starts.
pub(super) fn poses(bones: &[Bone]) -> Vec<Pose> {
    let mut poses: Vec<Pose> = Vec::new();
    for bone in bones {
        poses.push(bone.parent.map_or(bone.pose, |parent| poses[parent] * bone.pose));
    }
    poses
}

/// A collider halfway from a joint to `tip`. A shape that has an axis lies along the bone.
pub(super) fn collider(shape: Shape, tip: Vec3A, mass: Option<f32>) -> Collider {
    let along = tip.normalize_or(Vec3A::Z) * 1.0_f32.copysign(tip.z);
    let rotation = match shape {
        // Half the turn from Z, by the sum of the two directions.
        Shape::Capsule { .. } | Shape::Cylinder { .. } => {
            Quat::from_xyzw(-along.y, along.x, 0.0, 1.0 + along.z.abs()).normalize()
        }
        _ => Quat::IDENTITY,
    };
    let mass = mass.unwrap_or(shape.volume() * DENSITY);
    Collider { pose: Pose::from_parts(tip / 2.0, rotation), ..Collider::new(shape, mass) }
}
