//! Soft bodies, which are made of voxels that deform in a vertical plane.
//!
//! A simulator records a [`SoftBody`]. A log stores it packed, and plays it as a [`Deformation`], whose surface is
//! [`Slabs`].

mod body;
mod deformation;
mod packed;
mod slabs;

pub use body::{Material, SoftBody, Voxel};
pub use deformation::Deformation;
pub(crate) use packed::{Packed, Totals};
pub use slabs::Slabs;
