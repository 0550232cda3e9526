//! How the encounters of one robot make one score.

use environment::{Environment, TrialResult};
use serde::{Deserialize, Serialize};

use crate::{Evaluation, Floor, Seats};

/// The bouts of one robot's evaluation, and its results in them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scorecard {
    /// Who sat where in each bout.
    pub bouts: Vec<Seats>,
    /// For each bout, the robot's result in each trial.
    #[serde(rename = "standings")]
    pub results: Vec<TrialResult>,
    /// How much each bout counts.
    #[serde(flatten)]
    pub weighting: Weighting,
}

impl Scorecard {
    /// The robot's evaluation over all its results.
    pub fn evaluation(&self, world: &Environment, floor: Floor) -> Evaluation {
        self.evaluation_of(world, &self.results, floor)
    }

    /// The robot's evaluation over some of its `results`: those of a single trial, or as many from each bout in turn.
    pub(crate) fn evaluation_of(
        &self,
        world: &Environment,
        results: &[TrialResult],
        floor: Floor,
    ) -> Evaluation {
        let (Weighting { missed, solo }, encounters) = (self.weighting, self.bouts.len());
        let solo_trials = if solo > 0.0 { results.len() / encounters } else { 0 };
        let (opposed, alone) = results.split_at(results.len() - solo_trials);
        let of = |trials| Evaluation::of(world, trials, floor);
        let counts = |trials: &[TrialResult]| trials.iter().any(|trial| floor.score(trial).is_some());
        let played =
            if counts(opposed) && counts(alone) { blend(of(opposed), of(alone), solo) } else { of(results) };
        let missed_share = missed as f64 / (missed + encounters) as f64;
        Evaluation { score: floor.mean_with_failures(played.score, missed_share), ..played }
    }
}

/// How much each of a robot's encounters counts. By default all count alike.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Weighting {
    /// How many rounds of a knockout the robot did not reach. Each counts as an encounter of failed trials.
    pub missed: usize,
    /// The share of the score that comes from the last encounter, in which the robot was alone. Zero if there was none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub solo: f64,
}

pub(crate) fn is_zero(share: &f64) -> bool {
    *share == 0.0
}

/// The weighted mean of two evaluations, in which the second has this share.
fn blend(first: Evaluation, second: Evaluation, share: f64) -> Evaluation {
    let mix = |first: f64, second: f64| first + share * (second - first);
    let measures = match (&first.measures[..], &second.measures[..]) {
        ([], known) | (known, []) => known.to_vec(),
        (first, second) => first.iter().zip(second).map(|(&first, &second)| mix(first, second)).collect(),
    };
    Evaluation { score: mix(first.score, second.score), measures, failure: first.failure.or(second.failure) }
}
