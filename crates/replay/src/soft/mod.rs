//! Soft bodies, which are made of voxels that deform in a vertical plane.

mod body;

pub use body::{Material, SoftBody, Voxel};
