//! The built-in worlds of swarms.

mod battery;
mod ecology;
mod energy;
mod flock;
mod forage;
mod hunt;
mod route;

use environment::WorldKinds;
use serde_json::{Value, json};

use crate::world::overlay;
use crate::world::task::with;

/// Adds the built-in kinds of world to a registry.
pub fn with_worlds(kinds: WorldKinds) -> WorldKinds {
    let kinds = with::<flock::Flock>(kinds, "flock");
    let kinds = with::<hunt::Hunt>(kinds, "hunt");
    let kinds = with::<route::Route>(kinds, "route");
    let kinds = with::<forage::Forage>(kinds, "forage");
    let kinds = with::<energy::Energy>(kinds, "energy");
    with::<ecology::Ecology>(kinds, "ecology")
}

/// The two sensors with which scripts keep from getting stuck, followed by `others`.
fn sensors(others: Value) -> Value {
    let usual =
        json!({ "obstacles": { "kind": "locator", "range": 3 }, "bump": { "kind": "state", "of": "bump" } });
    overlay(usual, &others)
}

/// The side of a square map that gives each robot this many cells, but at least `least`.
fn side(robots: usize, cells: f64, least: u32) -> u32 {
    ((robots as f64 * cells).sqrt().round() as u32).max(least)
}

/// A round patch of a layer in the middle of the map, with room for the robots to move.
fn start_patch(layer: &str, robots: usize) -> Value {
    json!({ "set": { layer: 1 }, "size": ([side(robots, 5.0, 5); 2]), "round": true, "ring": [0, 0] })
}
