//! Evolution Gym's files: robots as NumPy's `.npz`, and worlds as JSON.

mod robot;
mod world;

pub use self::robot::{read_robot, write_robot};
pub use self::world::{is_world, read_world, write_world};

/// The most bytes in a robot's file or a world's.
pub const LARGEST_FILE: u64 = 16_000_000;
