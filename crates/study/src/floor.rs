//! What a failed trial scores.
//!
//! It must rank below every real score, and no constant does that for every formula without swamping means. So it
//! scores just less than the lowest of the real trials that it is compared with, unless the world's worst score is lower.

use base::Outcome;
use serde::{Deserialize, Serialize};
use world::{Standing, World};

/// What a failed trial scores if the world has no worst score, and there is no real trial to compare it with.
const NOMINAL: f64 = -1000.0;
/// For an optimiser outside, whose other robots are unknown. It is below any real score, and fits in an `f32`.
const UNBEATABLE: f64 = -1e30;
/// The gap below the lowest real score, as a share of that. Rounding in a mean cannot close it.
const MARGIN: f64 = 1e-6;

/// The score of a failed trial, among some trials that are to be compared. It is none while nothing decides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Floor(Option<f64>);

impl Floor {
    /// The floor under these trials of a world.
    pub(crate) fn under<'a>(world: &dyn World, standings: impl IntoIterator<Item = &'a Standing>) -> Self {
        Self(world.scoring().worst).lowered(standings)
    }

    /// The floor for robots that are scored one at a time, and compared by someone else.
    pub(crate) fn for_outsiders(world: &dyn World) -> Self {
        Self(world.scoring().worst.or(Some(UNBEATABLE)))
    }

    /// Lowers it as far as it takes to be under these trials too.
    pub(crate) fn lowered<'a>(self, standings: impl IntoIterator<Item = &'a Standing>) -> Self {
        let real = standings.into_iter().filter_map(|standing| match standing.outcome {
            Outcome::Scored(score) => Some(score),
            _ => None,
        });
        match real.reduce(f64::min) {
            Some(lowest) if self.0.is_none_or(|floor| lowest < floor) => Self(Some(just_below(lowest))),
            _ => self,
        }
    }

    pub(crate) fn value(self) -> f64 {
        self.0.unwrap_or(NOMINAL)
    }

    /// A trial's score, unless it was void.
    pub(crate) fn score(self, standing: &Standing) -> Option<f64> {
        match standing.outcome {
            Outcome::Scored(score) => Some(score),
            Outcome::Failed(_) => Some(self.value()),
            Outcome::Void => None,
        }
    }
}

/// What a failure scores beside real scores of which this is the lowest.
pub fn just_below(lowest: f64) -> f64 {
    lowest - MARGIN * lowest.abs().max(1.0)
}

/// The score of a trial that is compared with no other, unless it was void.
pub fn score(world: &dyn World, standing: &Standing) -> Option<f64> {
    Floor::under(world, []).score(standing)
}
