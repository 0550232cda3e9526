//! A swarm as a world: its simulator, its scene, its robots' bodies and its replays.

mod body;
mod group;
mod recorder;
mod scene;
mod settings;
mod simulator;
pub(crate) mod task;

pub use self::body::with_rover;
pub(crate) use self::body::{GenePool, RoverBody};
pub use self::scene::SwarmScene;
pub(crate) use self::settings::overlay;
pub use self::simulator::SwarmSimulator;
