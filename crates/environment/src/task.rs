//! What is asked of the robots in a scene.

use base::Stream;
use serde_json::Value;

use crate::{Abort, Measure, Scene};

/// A task that sees the whole of a scene `S` after each step, and keeps state of its own through a trial.
pub trait SceneTask<S: Scene>: Send + Sync + 'static {
    /// What the task keeps track of in one trial.
    type State: Clone + Send + 'static;

    /// The task's own measures.
    const MEASURES: &'static [Measure];

    /// The formula that scores a trial, unless a study gives another.
    const FITNESS: &'static str;

    /// Whether the task draws no random numbers. A trial that would go just as an earlier one did is then not played again.
    const IS_DETERMINISTIC: bool = false;

    /// The state at the start of a trial. Take all random numbers from `stream`.
    fn reset(&self, scene: &mut S, stream: &mut Stream) -> Self::State;

    /// Follows one time step, and says whether the trial goes on. An error ends the whole command.
    fn after_step(&self, _state: &mut Self::State, _scene: &mut S) -> Result<Flow, Abort> {
        Ok(Flow::Continue)
    }

    /// Completes the state of a trial that has ended, on time or early.
    fn finish(&self, _state: &mut Self::State, _scene: &mut S) {}

    /// A robot's value of each of [`Self::MEASURES`]. It may be asked for before the trial has ended.
    fn measure(&self, state: &Self::State, scene: &S, robot: usize) -> Vec<f64>;

    /// Says why the task's settings cannot work together, before a study runs.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Measures that depend on the task's settings. `measure` gives their values after those of [`Self::MEASURES`].
    #[doc(hidden)]
    fn more_measures(&self) -> Vec<Measure<String>> {
        Vec::new()
    }

    /// In an ecology: the genes of the robots that are alive at the end of a trial.
    #[doc(hidden)]
    fn survivors(&self, _state: &Self::State, _scene: &S) -> Option<Value> {
        None
    }
}

/// Whether a trial goes on after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// The trial goes on, unless its time is up.
    Continue,
    /// The trial ends now, and is measured and scored.
    Stop,
}
