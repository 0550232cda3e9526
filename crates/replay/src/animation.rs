//! The motion of a skeleton, as animation programs want it.

use glam::{Quat, Vec3A};
use glamx::Pose3A;

use crate::{Form, Recording};

/// A figure and what is around it, in metres with Z up, sampled at a frame rate.
#[derive(Clone, Debug)]
pub struct Animation {
    /// Parents before children.
    pub bones: Vec<Bone>,
    /// All but the figure. Its name and its interval are those of the whole.
    pub scenery: Recording,
    /// How files are to lay it out.
    pub layout: Layout,
}

/// Its frame is at its joint. At rest, all frames have the same axes.
#[derive(Clone, Debug)]
pub struct Bone {
    /// Unlike any other's.
    pub name: String,
    /// Only the first has none.
    pub parent: Option<usize>,
    /// From its parent's joint, or else from the origin, to its own at rest.
    pub offset: Vec3A,
    /// Its far end.
    pub tip: Vec3A,
    /// What it looks like.
    pub solids: Vec<(Form, Pose3A)>,
    /// In its parent's frame, or else in the world's. One per frame.
    pub poses: Vec<Pose3A>,
}

/// The axes and the unit that a figure came with.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Whether it faces −Y when Z is up, as characters do in Blender and Maya, and not along X.
    pub is_character: bool,
    /// Whether its BVH has Z up, and not Y.
    pub has_z_up: bool,
    /// Of its BVH, in metres.
    pub unit: f32,
}

impl Bone {
    /// Whether it ever leaves its offset, as the root and a slider do.
    pub(crate) fn travels(&self) -> bool {
        self.parent.is_none() || self.poses.iter().any(|pose| pose.translation.distance(self.offset) > 1e-4)
    }
}

impl Animation {
    pub(crate) fn children(&self, bone: usize) -> impl Iterator<Item = usize> {
        (0..self.bones.len()).filter(move |&child| self.bones[child].parent == Some(bone))
    }

    /// A vector in the axes of a file that has Z up, or else Y.
    pub(crate) fn outward(&self, vector: Vec3A, has_z_up: bool) -> Vec3A {
        let faced = if self.layout.is_character { Vec3A::new(vector.y, -vector.x, vector.z) } else { vector };
        (if has_z_up { faced } else { Vec3A::new(faced.x, faced.z, -faced.y) }) + 0.0
    }

    /// The same of a rotation.
    pub(crate) fn turned(&self, rotation: Quat, has_z_up: bool) -> Quat {
        Quat::from_vec4(self.outward(rotation.xyz().into(), has_z_up).extend(rotation.w))
    }
}
