//! A swarm as a world: its simulator, its scene, its robots' bodies and its replays.

mod body;
mod group;
mod recorder;
mod scene;
mod settings;
mod simulator;
pub(crate) mod task;

pub(crate) use self::body::GenePool;
pub use self::body::{RoverBody, with_rover};
pub use self::scene::SwarmScene;
pub use self::simulator::SwarmSimulator;
