//! What is simulated, apart from what is asked of it.

use std::sync::Arc;

use base::{Digest, Failure, Invalid, Outcome, Seed};
use serde_json::Value;

use crate::{
    Batching, Body, Clock, EnvironmentInfo, Measure, ReplayRecorder, RobotRef, Telemetry, TraceStep, Trial,
};

/// The constant part of a simulation: the settings that all trials of a world share. It makes a [`Scene`] for each trial.
pub trait Simulator: Sized + Send + Sync + 'static {
    /// The type of body that it simulates.
    type Body: Body;
    /// The changing state of one trial.
    type Scene: Scene;

    /// The bodies that it takes, in words to follow "this world needs".
    const BODIES: &'static str;

    /// The scene at the start of a trial. Take all random numbers from `trial.seed`, and step by `clock.timestep`.
    fn reset(self: &Arc<Self>, robots: &[RobotRef<Self::Body>], trial: Trial, clock: Clock) -> Self::Scene;

    /// Readies a body once for all its trials, as by finding the pose in which it rests.
    fn prepare(&self, _body: &mut Arc<Self::Body>) -> Result<(), Failure> {
        Ok(())
    }

    /// Whether a body that another simulator has prepared is ready for this one too. The two differ only in settings that
    /// a study draws at random.
    fn prepares_like(&self, _other: &Self) -> bool {
        false
    }

    /// A number that is equal for bodies whose scenes can be [stepped together](Scene::batching).
    #[doc(hidden)]
    fn batch_key(&self, _body: &Self::Body) -> Option<u64> {
        None
    }

    /// Refuses a body that lacks something which the world's settings name.
    #[doc(hidden)]
    fn check_body(&self, _body: &Self::Body) -> Result<(), Invalid> {
        Ok(())
    }

    /// The clock of one trial, which may differ from the world's `usual` clock in its length or its step.
    #[doc(hidden)]
    fn clock(&self, _trial: Trial, usual: Clock) -> Clock {
        usual
    }

    /// A digest of all that the scene takes from a trial. Trials with equal digests must go the same way, since the
    /// result of one is reused for the other.
    #[doc(hidden)]
    fn trial_digest(&self, trial: Trial) -> Digest {
        Digest::of(format_args!("{}", trial.seed))
    }

    /// The defaults that this world gives to the `body` and `brain` tables of these kinds.
    #[doc(hidden)]
    fn robot_defaults(&self, _body: &str, _brain: &str) -> [Value; 2] {
        Default::default()
    }

    /// The `search` table of a population that names none, if this world has one for that size and kind of body.
    #[doc(hidden)]
    fn default_search(&self, _body: &str, _size: u32) -> Option<Value> {
        None
    }

    /// The changed worlds in which an audit plays a champion, to learn whether its score depends on the simulator.
    #[doc(hidden)]
    fn variants(&self, _info: &EnvironmentInfo) -> Vec<Variant<(Self, EnvironmentInfo)>> {
        Vec::new()
    }
}

/// The state of one trial. Robots go by their order among those that the trial was given.
pub trait Scene: Clone + Send + 'static {
    /// What turns the scene into a replay. [`CanvasRecorder`](crate::CanvasRecorder) serves any scene that can draw itself.
    type Recorder: ReplayRecorder<Self>;

    /// The measures that the scene takes of every robot, whatever the task.
    const MEASURES: &'static [Measure] = &[];

    /// Whether the scene runs its own copies of the robots' brains. `observe` and `act` then address single copies.
    #[doc(hidden)]
    const RUNS_BRAINS: bool = false;

    /// Fills in what a robot's sensors read.
    fn observe(&self, robot: usize, sensors: &mut [f32]);

    /// Takes the values of a robot's effectors, which hold until its next decision.
    fn act(&mut self, robot: usize, effectors: &[f32]);

    /// Takes one time step. If the trial cannot go on, as when the physics diverges, the error has each robot's outcome.
    fn step(&mut self) -> Result<(), Vec<Outcome>>;

    /// How the scene can be stepped together with others, if that is faster.
    #[doc(hidden)]
    fn batching(&self) -> Option<Batching> {
        None
    }

    /// A robot's value of each of [`Self::MEASURES`].
    fn measure(&self, _robot: usize) -> Vec<f64> {
        Vec::new()
    }

    /// Brings measures up to date before the trial has ended. It must change nothing that follows.
    #[doc(hidden)]
    fn update_measures(&mut self) {}

    /// Whether the trial is not worth finishing. `measures` gives all of a robot's measures so far, the task's included.
    #[doc(hidden)]
    fn should_stop(&mut self, _measures: impl Fn(&Self, usize) -> Vec<f64>) -> bool {
        false
    }

    /// Completes the measures of a trial that has ended, on time or early.
    #[doc(hidden)]
    fn finish(&mut self) {}

    /// The root of the random numbers that a robot's brain may draw.
    #[doc(hidden)]
    fn brain_seed(&self, trial: Trial, robot: usize) -> Seed {
        Seed::new(trial.seed.into()).name("brain").number(robot as u64)
    }

    /// Adds the present state of the first robot to an audit's telemetry.
    #[doc(hidden)]
    fn add_telemetry(&self, _telemetry: &mut Telemetry) {}

    /// Writes the present state as rows of a trace.
    #[doc(hidden)]
    fn trace(&self, step: &mut TraceStep) {
        step.write_robots(|_| Vec::new());
    }
}

/// A changed world for an audit.
pub struct Variant<W> {
    /// The change, in a few words.
    pub name: &'static str,
    /// What a loss of score in this world shows.
    pub probe: Probe,
    /// The changed world.
    pub world: W,
}

/// A feature of the simulation that a champion may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// The length of the physics step.
    TimeStep,
    /// A rule of the simulator that leaves a loophole.
    Rule {
        /// The flag of a champion that depends on the rule.
        flag: &'static str,
        /// Words to follow "it lives off".
        loophole: &'static str,
    },
}
