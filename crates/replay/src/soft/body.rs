//! A soft body as a simulator records it.

use crate::Role;

/// What a voxel is made of. The discriminants are Evolution Gym's codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    /// Barely deforms.
    Rigid = 1,
    /// Deforms passively.
    Soft,
    /// Changes its width on command.
    HorizontalActuator,
    /// Changes its height on command.
    VerticalActuator,
    /// Never moves.
    Fixed,
}

impl Material {
    pub(super) const ALL: [Self; 5] =
        [Self::Rigid, Self::Soft, Self::HorizontalActuator, Self::VerticalActuator, Self::Fixed];

    /// Whether a voxel of this material takes commands.
    pub fn is_actuator(self) -> bool {
        matches!(self, Self::HorizontalActuator | Self::VerticalActuator)
    }
}

/// A quadrilateral of one material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Voxel {
    /// What the voxel is made of.
    pub material: Material,
    /// Indices into the body's points: top left, top right, bottom right and bottom left.
    pub corners: [u32; 4],
}

/// Voxels that share their corners, and where those corners went.
#[derive(Clone, Debug, PartialEq)]
pub struct SoftBody {
    /// The body's name, which may be any text.
    pub name: String,
    /// What the body is there for.
    pub role: Role,
    /// The voxels.
    pub voxels: Vec<Voxel>,
    /// The points in each frame, or in just one if the body never moves. A point is its X and its height, in metres.
    pub points: Vec<Vec<[f32; 2]>>,
    /// The actuators' commands in each frame, in the order of `voxels`, from -1 (contract) to 1 (expand). A body
    /// without actuators has no frames here.
    pub actuation: Vec<Vec<f32>>,
}
