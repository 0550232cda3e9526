//! Very many simple robots on a layered grid, after KVORUM (Rovbo and Ovsyannikova 2018). Internal to Rabbitstew: no
//! stable interface.
//!
//! A [`Layout`] makes a [`Map`]. A [`RoverModel`] of rover, fitted to it, is a [`Rig`]. A [`Swarm`] is rovers on a map, each
//! with a [`Mind`] of its own. A cell is a metre across, and X and Y count from the lower left corner.
//!
//! `world` makes a simulator of all that, `tasks` has its tasks, and `scripted` and [`social`] have brains for its rovers.

mod corners;
mod field;
mod grid;
mod layer;
mod map;
mod model;
mod motion;
mod occupancy;
mod placement;
mod radio;
mod ray;
mod rig;
mod rover;
mod scripted;
mod sensing;
mod sensor;
pub mod social;
mod spatial_index;
mod swarm;
mod tasks;
mod world;

pub use field::Field;
pub use glam::DVec2;
pub use grid::{Cell, Grid};
pub use layer::{COLOUR, GROUND, Layer, Substance};
pub use map::{Edges, Layout, Map, Patch, check_name};
pub use model::RoverModel;
pub use rig::{Origin, Rig};
pub use rover::{Gauges, Pose, Rover};
pub use scripted::with_scripted;
pub use sensing::Scan;
pub use spatial_index::Neighbour;
pub use swarm::{Mind, Newcomer, Swarm};
pub use tasks::with_worlds;
pub use world::{RoverBody, SwarmScene, SwarmSimulator, with_rover};

/// The most rovers on a map at once.
pub const MOST_ROVERS: usize = 4_000_000;
