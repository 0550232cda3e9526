//! What tells one trial from another, and the ways in which a trial can end.

use base::{Abort, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// All that decides a trial, besides its world and its robots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trial {
    /// Decides the starting poses, and any noise.
    pub seed: u32,
    /// Which of an evaluation's starts this is, from zero. Targets are spread evenly over the starts.
    pub start: u32,
    /// Whether the robots have changed sides.
    pub swapped: bool,
    /// Whether the trial is part of a contest's warm-up, which may start robots otherwise.
    pub is_warm_up: bool,
    /// The generation, which selects the curriculum's stage. None selects the end of the curriculum.
    pub generation: Option<u32>,
}

/// How a trial ended for one robot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialResult {
    /// The robot's score, or why it has none.
    pub outcome: Outcome,
    /// The value of each of the world's measures. There are none if the trial was cut short.
    pub measures: Vec<f64>,
    /// In an ecology: the genes of the survivors, from which the next generation starts.
    #[serde(rename = "heirs", default, skip_serializing_if = "Option::is_none")]
    pub survivors: Option<Value>,
}

impl TrialResult {
    /// The result of a trial that was cut short.
    pub fn unmeasured(outcome: Outcome) -> Self {
        Self { outcome, measures: Vec::new(), survivors: None }
    }

    /// Whether the robot earned a score: the trial neither failed nor was void.
    pub fn is_scored(&self) -> bool {
        matches!(self.outcome, Outcome::Scored(_))
    }

    /// Whether the trial failed by the robot's own fault.
    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed(_))
    }
}

/// Why a trial has no result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Interrupt {
    /// The command was asked to stop.
    #[error("stopped")]
    Stopped,
    /// The task or the fitness function gave an error.
    #[error(transparent)]
    Aborted(#[from] Abort),
}
