//! Soft robots that are made of voxels, and the 32 tasks of Evolution Gym (Bhatia et al. 2021). `docs/soft.md` explains them.
//! Internal to Rabbitstew: no stable interface.
//!
//! A [`Grid`] of voxels becomes a mesh of points and springs. The meshes of a robot and of a world's objects make one
//! simulation, and a task says what is observed of that and what is rewarded.

mod body;
pub mod files;
mod grid;
mod mesh;
mod object;
mod physics;
mod tasks;
mod world;

pub use body::{SHAPE_MEASURES, VoxelBody, with_voxels};
pub use grid::{Grid, VOXEL};
pub use object::{Object, Scenery};
use replay::Material;
pub use world::{SoftScene, SoftSimulator, with_evogym};

/// The name of each task, and the steps in its episodes.
pub fn tasks() -> impl Iterator<Item = (&'static str, u32)> {
    tasks::TASKS.iter().map(|task| (task.name, task.steps))
}
