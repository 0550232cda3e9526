//! What a failed trial scores.
//!
//! It must rank below every real score, and no constant does that for every formula without swamping means. So it
//! scores just less than the lowest of the real trials that it is compared with, unless the world's worst score is lower.
//! With neither it has no score, and a robot that has only such trials gets [`NO_SCORE`], which no table or figure shows.

use base::Outcome;
use environment::{Environment, TrialResult};
use search::NO_SCORE;
use serde::{Deserialize, Serialize};

/// The gap below the lowest real score, as a share of that. Rounding in a mean cannot close it.
const MARGIN: f64 = 1e-6;

/// The score of a failed trial, among some trials that are to be compared. It is none while nothing decides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Floor(Option<f64>);

impl Floor {
    /// The floor under these trials of a world.
    pub fn under<'a>(world: &Environment, results: impl IntoIterator<Item = &'a TrialResult>) -> Self {
        Self(world.info.fitness.worst).lowered(results)
    }

    /// The floor for robots that are scored one at a time, and compared by an optimiser outside.
    pub fn for_outsiders(world: &Environment) -> Self {
        Self(world.info.fitness.worst.or(Some(NO_SCORE)))
    }

    /// Lowers the floor as far as it takes to be under these trials too.
    pub fn lowered<'a>(self, results: impl IntoIterator<Item = &'a TrialResult>) -> Self {
        let real = results.into_iter().filter_map(|result| match result.outcome {
            Outcome::Scored(score) => Some(score),
            _ => None,
        });
        real.reduce(f64::min).map_or(self, |lowest| self.below(lowest))
    }

    /// Lowers the floor as far as it takes to be under this real score too.
    pub fn below(self, score: f64) -> Self {
        match self.0 {
            Some(floor) if floor <= score => self,
            _ => Self(Some(score - MARGIN * score.abs().max(1.0))),
        }
    }

    /// The floor under the trials of both.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.into_iter().chain(other.0).reduce(f64::min))
    }

    /// The score of a robot that failed every trial.
    pub fn value(self) -> f64 {
        self.0.unwrap_or(NO_SCORE)
    }

    /// A trial's score, unless it was void, or failed with nothing to be ranked below.
    pub fn score(self, result: &TrialResult) -> Option<f64> {
        match result.outcome {
            Outcome::Scored(score) => Some(score),
            Outcome::Failed(_) => self.0,
            Outcome::Void => None,
        }
    }

    /// The mean of some trials, from the share of them that failed and the mean of the rest.
    pub fn mean_with_failures(self, mean: f64, failure_share: f64) -> f64 {
        match self.0 {
            Some(floor) if failure_share > 0.0 => (1.0 - failure_share) * mean + failure_share * floor,
            _ => mean,
        }
    }
}

/// A robot's score as it is shown, which is none if nothing gave it one.
pub fn shown(score: f64) -> Option<f64> {
    (score != NO_SCORE).then_some(score)
}
