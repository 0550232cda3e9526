//! Very many simple robots on a layered grid, after KVORUM (Rovbo and Ovsyannikova 2018). Internal to Rabbitstew: no
//! stable interface.
//!
//! A [`Layout`] makes a [`Map`]. A [`Model`] of rover, fitted to it, is a [`Rig`]. A [`Swarm`] is rovers on a map, each
//! with a [`Mind`] of its own. A cell is a metre across, and X and Y count from the lower left corner.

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
mod roll;
mod rover;
mod sensing;
mod sensor;
mod swarm;

pub use field::Field;
pub use glam::DVec2;
pub use grid::{Cell, Grid};
pub use layer::{COLOUR, GROUND, Layer, Substance};
pub use map::{Edges, Layout, Map, Patch, check_name};
pub use model::Model;
pub use rig::{Origin, Rig};
pub use roll::Neighbour;
pub use rover::{Gauges, Pose, Rover};
pub use sensing::Scan;
pub use swarm::{Mind, Newcomer, Swarm};

/// The most rovers on a map at once.
pub const MOST_ROVERS: usize = 4_000_000;
