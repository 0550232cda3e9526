//! What a failed trial scores.
//!
//! A failure must rank below every real score, and no constant does that for every formula without swamping means. So a
//! failed trial scores just less than the lowest real trial that it is compared with, or the world's worst score if lower.
//! With neither it has no score, and a robot that has only such trials gets [`NO_SCORE`], which no table or figure shows.

use base::Outcome;
use environment::{Environment, TrialResult};
use search::NO_SCORE;
use serde::{Deserialize, Serialize};

/// The gap below the lowest real score, as a share of that score. Rounding in a mean cannot close the gap.
const MARGIN: f64 = 1e-6;

/// The score of a failed trial, among some trials that are to be compared. It is unset while nothing decides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Floor(Option<f64>);

impl Floor {
    /// The floor under these trials of a world.
    pub fn under<'a>(world: &Environment, results: impl IntoIterator<Item = &'a TrialResult>) -> Self {
        Self(world.info.fitness.worst).lowered(results)
    }

    /// The floor for robots that are scored one at a time, as for a learner or an external optimiser.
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

    /// The lower of two floors.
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

/// A robot's score for display: none in place of [`NO_SCORE`].
pub fn shown(score: f64) -> Option<f64> {
    (score != NO_SCORE).then_some(score)
}
