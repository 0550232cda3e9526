//! Tasks for robots, and the one loop that runs them. Internal to Rabbitstew: no stable interface.

mod arena;
mod bout;
mod camera;
mod clock;
mod cutoff;
mod episode;
mod film;
pub mod games;
mod goal;
mod ground;
mod judge;
mod measures;
mod rules;
mod scenery;
mod settle;
mod stage;
mod swarms;
mod take;
mod trace;
mod umpire;
mod vitals;

use base::{Digest, Failure, Invalid, Outcome, Seed};
use body::{Plan, Robot};
use physics::Posture;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use bout::{Berth, Bout};
pub use camera::Camera;
pub use clock::{Clock, TIMESTEPS, Timing};
pub use episode::{Episode, Pilots, Recorder, evaluate, evaluate_while};
pub use film::Film;
pub use games::{Task, kinds, with_task};
pub use measures::{Course, Measure};
pub use stage::Combine;
pub use swarms::{Crowd, Site};
pub use take::Take;
pub use trace::Trace;
pub use umpire::{Account, Evidence, Fitness, PYTHON, Umpire};
pub use vitals::Vitals;

/// A `world.kind` of the study file.
pub trait World: Send + Sync {
    /// Its map and its groups, if it is a swarm's. It then takes only rovers, and any other world none.
    fn site(&self) -> Option<&Site> {
        None
    }

    /// What direction sensors may point at.
    fn landmarks(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Those that they point at unless a study says otherwise.
    fn usual_landmarks(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The figures in each [`Standing`].
    fn measures(&self) -> &[Measure];

    /// How trials are scored.
    fn scoring(&self) -> &Scoring;

    /// Those of a chain, each of which has a brain of its own. Any other world has none.
    fn motions(&self) -> Vec<Motion> {
        Vec::new()
    }

    /// The generation from which all style counts, if any is phased in. Until then, one robot's score changes.
    fn phased_until(&self) -> Option<u32> {
        None
    }

    /// Says what it names that a body does not have.
    fn admits(&self, _plan: &Plan) -> Result<(), Invalid> {
        Ok(())
    }

    /// Whether its ground is a slope, down which a body may go with no help from its motors.
    fn is_sloping(&self) -> bool {
        false
    }

    /// Whether its task is met by holding one pose, so that constant commands are the right answer.
    fn asks_for_one_pose(&self) -> bool {
        false
    }

    /// The rhythms of its trials. Each trial's [own](Episode::clock) may divide the same time into other steps.
    fn clock(&self) -> Clock;

    /// How many robots share a trial in this generation, counted from one. It never falls. A swarm's copies count as one.
    fn robots(&self, _generation: u32) -> usize {
        1
    }

    /// Makes a robot ready for any number of trials.
    fn enter(&self, robot: Robot) -> Result<Entrant, Failure>;

    /// Makes a robot ready for trials, though it may never come to rest. An earlier engine may have let it start.
    fn enter_even_if_restless(&self, robot: Robot) -> Result<Entrant, Failure> {
        self.enter(robot)
    }

    /// The trials that make up one evaluation, in a generation with no opponent or in any other.
    fn trials(&self, seed: Seed, is_warm_up: bool) -> Vec<Trial>;

    /// The start of a trial. A contest takes any number of robots up to its own, and any other world one.
    fn episode(&self, entrants: &[&Entrant], trial: Trial) -> Box<dyn Episode>;

    /// All that a trial has which could affect these robots. Two trials that agree in it go the same way.
    fn circumstances(&self, entrants: &[&Entrant], trial: Trial) -> Digest;

    /// Whether robots meet an opponent in this generation.
    fn has_opponent(&self, generation: u32) -> bool {
        self.robots(generation) > 1
    }
}

/// One motion of a chain.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// How many its brain takes.
    pub decisions: u32,
    /// The first in which it evolves.
    pub generation: u32,
}

/// How a world's trials are scored.
#[derive(Clone)]
pub struct Scoring {
    /// The most that a failed trial scores: the study's `worst_score`, or else 0 if the formula is never negative.
    pub worst: Option<f64>,
    /// Whether a longer trial may change a score through its length alone, as it does a distance.
    pub grows_with_time: bool,
    /// Whether a larger swarm may change a score through its size alone, as it does the food delivered.
    pub grows_with_rovers: bool,
    /// For each goal, what each fault of style costs. They are as much a part of the score as the formula is.
    pub style_weights: Vec<[f64; 6]>,
    /// Each robot's score if a bout is drawn, if there is such a score.
    pub draw: Option<f64>,
    /// How the scores of several trials make one.
    pub combine: Combine,
    /// The measures that are the world's own, or that its score is made of.
    pub telling: Vec<&'static str>,
    /// If a Python function takes the place of the formula.
    pub umpire: Option<Umpire>,
}

/// A robot, and how it lies at the start.
pub struct Entrant {
    /// The robot.
    pub robot: Robot,
    /// Over the origin, facing along X. A robot that is anchored has none, and starts as it was built.
    pub posture: Option<Posture>,
}

/// What tells one trial from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trial {
    /// Decides the starting poses, and any noise.
    pub seed: u32,
    /// Which of an evaluation's starts it is, from zero. Targets are spread evenly over them.
    pub start: u32,
    /// Whether the robots have changed sides.
    pub swapped: bool,
    /// Whether it is part of the warm-up, which may start robots otherwise.
    pub is_warm_up: bool,
    /// That of which it is a trial, which decides how much style counts and how far a chain goes. With none, all does.
    pub generation: Option<u32>,
}

impl Trial {
    /// The same, in the course of evolution.
    pub fn in_generation(self, generation: u32) -> Self {
        Self { generation: Some(generation), ..self }
    }
}

/// How a trial ended for one robot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Its score, or why it has none.
    pub outcome: Outcome,
    /// In the order of [`World::measures`]; empty if the trial was cut short.
    pub measures: Vec<f64>,
    /// If rovers have bred in it: the genes with which they go on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heirs: Option<Value>,
}

impl Standing {
    /// That of a trial which was cut short.
    pub fn unmeasured(outcome: Outcome) -> Self {
        Self { outcome, measures: Vec::new(), heirs: None }
    }
}
