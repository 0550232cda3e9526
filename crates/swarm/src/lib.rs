//! Very many simple robots on a layered grid, after KVORUM (Rovbo and Ovsyannikova 2018). Internal to Rabbitstew: no
//! stable interface.
//!
//! A [`MapSettings`] makes a [`Map`]. A [`RoverModel`] that is fitted to a map is a [`RoverSpec`]. A [`Swarm`] is
//! rovers on a map, each with a [`Controller`]. A cell is a metre across. X and Y count from the lower left corner.
//!
//! `world` makes a simulator of all that, `tasks` has its tasks, and `scripted` and [`social`] have brains for its rovers.

mod corners;
mod grid;
mod layer;
mod map;
mod model;
mod motion;
mod occupancy;
mod placement;
mod radio;
mod ray;
mod rover;
mod scripted;
mod sensing;
mod sensor;
pub mod social;
mod spatial_index;
mod spec;
mod state;
mod swarm;
mod tasks;
mod world;

pub use glam::DVec2;
pub use grid::{Cell, Grid};
pub use layer::{COLOUR, GROUND, Layer, LayerSettings};
pub use map::{Map, MapSettings, Patch};
pub use model::RoverModel;
pub use rover::{Gauges, Pose, Rover};
pub use scripted::with_scripted;
pub use sensing::Scan;
use spatial_index::Neighbour;
pub use spec::{Origin, RoverSpec};
pub use state::SwarmState;
pub use swarm::{Controller, Swarm};
pub use tasks::with_worlds;
pub use world::{SwarmScene, SwarmSimulator, with_rover};

/// The most rovers on a map at once.
pub const MOST_ROVERS: usize = 4_000_000;
