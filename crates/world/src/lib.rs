//! Tasks for robots, and the one loop that runs them. Internal to Rabbitstew: no stable interface.

mod arena;
mod camera;
mod clock;
pub mod contest;
mod episode;
mod scenery;
mod settle;
mod trace;
mod vitals;

use base::{Failure, Outcome, Registry, Seed};
use body::Robot;
use physics::Posture;
use serde::{Deserialize, Serialize};

pub use camera::Camera;
pub use clock::{Clock, Timing};
pub use contest::Contest;
pub use episode::{Berth, Episode, Film, Recorder, evaluate};
pub use trace::Trace;
pub use vitals::Vitals;

/// A `world.kind` of the study file.
pub trait World: Send + Sync {
    /// What direction sensors may point at.
    fn landmarks(&self) -> Vec<&str>;

    /// The names of the figures in each [`Standing`].
    fn measures(&self) -> &'static [&'static str];

    /// The rhythms of its trials.
    fn clock(&self) -> Clock;

    /// The score of a failed trial. No other score is lower.
    fn worst_score(&self) -> f64;

    /// Whether robots meet an opponent in this generation, counted from one.
    fn has_opponent(&self, generation: u32) -> bool;

    /// Makes a robot ready for any number of trials.
    fn enter(&self, robot: Robot) -> Result<Entrant, Failure>;

    /// The trials that make up one evaluation, in a generation with no opponent or in any other.
    fn trials(&self, seed: Seed, is_warm_up: bool) -> Vec<Trial>;

    /// The start of a trial, for one robot or two.
    fn episode(&self, entrants: &[&Entrant], trial: Trial) -> Box<dyn Episode>;
}

/// The built-in kinds.
pub fn kinds() -> Registry<dyn World> {
    Registry::<dyn World>::default().with("contest", |settings: Contest| Ok(Box::new(settings.build()?)))
}

/// A robot, and how it lies at the start.
pub struct Entrant {
    /// The robot.
    pub robot: Robot,
    /// Over the origin, facing along X.
    pub posture: Posture,
}

/// What tells one trial from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    /// Decides the starting poses.
    pub seed: u32,
    /// Whether the robots have changed sides.
    pub swapped: bool,
    /// Whether it is part of the warm-up, which may start robots otherwise.
    pub is_warm_up: bool,
}

/// How a trial ended for one robot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Its score, or why it has none.
    pub outcome: Outcome,
    /// In the order of [`World::measures`]; empty if the trial was cut short.
    pub measures: Vec<f64>,
}
