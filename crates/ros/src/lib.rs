//! Swarms on ROS 2 topics. Internal to Rabbitstew: no stable interface.
//!
//! [`simulate`] offers rovers of a trial as robots, and [`control`] drives a robot with a rover's brain. Each is a
//! node, and neither knows whether the other is at the far end.

mod controller;
mod message;
mod network;
mod node;
mod pace;
mod peers;
mod simulator;
mod topic;
mod translate;
mod velocity;

pub use controller::{Robot, control};
pub use node::Settings;
pub use pace::Pace;
pub use simulator::simulate;

/// An error, worded for the person who ran the command.
#[derive(Debug)]
pub enum Error {
    /// What was asked for cannot be done, and nothing was.
    Input(String),
    /// DDS has failed.
    Failed(String),
}

/// The namespace of a rover's topics.
pub fn namespace(id: u32) -> String {
    format!("/rover_{id}")
}
