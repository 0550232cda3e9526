//! The motion of a skeleton, as animation programs want it.

use glam::{Quat, Vec3A};
use glamx::Pose3A;

use crate::{Form, Recording};

/// A figure and what is around it, in metres with Z up, sampled at a frame rate.
#[derive(Clone, Debug)]
pub struct Animation {
    /// The bones, with parents before children.
    pub bones: Vec<Bone>,
    /// Everything but the figure. Its name and its interval are those of the whole animation.
    pub scenery: Recording,
    /// The axes and the unit that files are to use.
    pub layout: Layout,
}

/// A bone, whose frame is at its joint. At rest, the frames of all bones have the same axes.
#[derive(Clone, Debug)]
pub struct Bone {
    /// A name that no other bone has.
    pub name: String,
    /// The index of the parent bone. Only the first bone has none.
    pub parent: Option<usize>,
    /// The bone's joint at rest, from its parent's joint or else from the origin.
    pub offset: Vec3A,
    /// The far end of the bone.
    pub tip: Vec3A,
    /// The shapes that move with the bone.
    pub solids: Vec<(Form, Pose3A)>,
    /// The bone's pose in each frame of the animation, relative to its parent or else to the world.
    pub poses: Vec<Pose3A>,
}

/// The axes and the unit that a figure came with.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Whether the figure faces −Y when Z is up, as characters do in Blender and Maya, and not along X.
    pub is_character: bool,
    /// Whether the figure's BVH has Z up, and not Y.
    pub has_z_up: bool,
    /// The unit of length of the figure's BVH, in metres.
    pub unit: f32,
}

impl Bone {
    /// Whether the bone ever leaves its offset, as the root and a slider do.
    pub(crate) fn translates(&self) -> bool {
        self.parent.is_none() || self.poses.iter().any(|pose| pose.translation.distance(self.offset) > 1e-4)
    }
}

impl Animation {
    pub(crate) fn children(&self, bone: usize) -> impl Iterator<Item = usize> {
        (0..self.bones.len()).filter(move |&child| self.bones[child].parent == Some(bone))
    }

    /// A vector in the axes of a file that has Z up, or else Y.
    pub(crate) fn file_vector(&self, vector: Vec3A, has_z_up: bool) -> Vec3A {
        let faced = if self.layout.is_character { Vec3A::new(vector.y, -vector.x, vector.z) } else { vector };
        (if has_z_up { faced } else { Vec3A::new(faced.x, faced.z, -faced.y) }) + 0.0
    }

    /// A rotation in the axes of a file that has Z up, or else Y.
    pub(crate) fn file_rotation(&self, rotation: Quat, has_z_up: bool) -> Quat {
        Quat::from_vec4(self.file_vector(rotation.xyz().into(), has_z_up).extend(rotation.w))
    }
}
