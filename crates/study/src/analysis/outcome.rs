//! A final champion's trials on fresh starts, and the score that they come to.
//!
//! What a failed trial costs must be the same for all champions that are compared. So failures are stored apart from
//! real scores, and the two are combined only when a whole study is read.

use config::{Condition, Error, Scale};
use environment::{Combine, Environment, TrialResult};
use evolve::{Evaluation, Floor, mean};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::findings::{CacheKeys, outcome_of};
use crate::results::Results;

/// How a final champion did on fresh starts. [`Floors::score`] makes one number of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The mean of the trials that did not fail, if there are any. Where a score is the worst of several trials, it is the
    /// mean of the evaluations that had no failure. Engine revision 2 counted failures in it, and not in `failure_share`.
    #[serde(rename = "score")]
    pub(super) real_mean: Option<f64>,
    /// The share of those trials or evaluations that failed, leaving out void ones.
    #[serde(default)]
    pub failure_share: f64,
    /// The floor under its own trials.
    #[serde(default)]
    pub(super) floor: Floor,
    /// The means over the trials that ran to their end, by name.
    pub measures: Map<String, Value>,
    /// In a contest: the measures on as many starts with no opponent.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub alone: Map<String, Value>,
    /// How many it met; 0 if it was alone.
    pub opponents: usize,
    /// In all.
    pub trials: usize,
    /// How many of those failed or were void.
    #[serde(default)]
    pub failed: usize,
    /// A digest of its genes, if no other starts could have given it other trials.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deterministic_genes: Option<String>,
}

impl Outcome {
    /// Sums up whole evaluations, one after another, as if the champion had met no opponent.
    pub(super) fn of(world: &Environment, played: &[TrialResult]) -> Self {
        let floor = Floor::under(world, played);
        let together = match world.info.fitness.combine {
            Combine::Mean => 1,
            Combine::Worst => world.trial_count(),
        };
        let (failed, sound): (Vec<_>, Vec<_>) =
            played.chunks(together).partition(|trials| trials.iter().any(TrialResult::has_failed));
        let real =
            Vec::from_iter(sound.into_iter().filter(|trials| trials.iter().any(TrialResult::is_scored)));
        Self {
            real_mean: mean(real.iter().map(|trials| Evaluation::of(world, trials, floor).score)),
            failure_share: failed.len() as f64 / (failed.len() + real.len()).max(1) as f64,
            floor,
            measures: world.named_measures(&Evaluation::of(world, played, floor).measures),
            alone: Map::new(),
            opponents: 0,
            trials: played.len(),
            failed: played.iter().filter(|it| !it.is_scored()).count(),
            deterministic_genes: None,
        }
    }

    /// What one evaluation may be expected to score, if a failure scores no more than this floor.
    pub(crate) fn score(&self, floor: Floor) -> f64 {
        let floor = floor.min(self.floor);
        self.real_mean.map_or(floor.value(), |mean| floor.mean_with_failures(mean, self.failure_share))
    }
}

/// For each scale of a study: the floor under the fresh trials of all its champions.
pub struct Floors(Vec<(Scale, Floor)>);

impl Floors {
    /// As the study now stands.
    pub fn of(results: Results, keys: &CacheKeys) -> Result<Self, Error> {
        let mut floors = Self(Vec::new());
        results.each_run(|run, progress, store| {
            for population in &run.condition.populations {
                if let Some(outcome) = outcome_of(&population.name, run, progress, store, keys)? {
                    // Engine revision 2 stored no floor, and its mean is all that is known of its trials.
                    let own = outcome.real_mean.map_or(outcome.floor, |mean| outcome.floor.below(mean));
                    floors.lower(Scale::of(run.condition), own);
                }
            }
            Ok(())
        })?;
        Ok(floors)
    }

    fn lower(&mut self, scale: Scale, to: Floor) {
        match self.0.iter_mut().find(|(known, _)| *known == scale) {
            Some((_, floor)) => *floor = floor.min(to),
            None => self.0.push((scale, to)),
        }
    }

    fn under(&self, condition: &Condition) -> Floor {
        let scale = Scale::of(condition);
        self.0.iter().find(|(known, _)| *known == scale).map(|&(_, floor)| floor).unwrap_or_default()
    }

    /// What a failed trial counts as in a condition's outcomes. See [`shown`](evolve::shown).
    pub fn failure_score(&self, condition: &Condition) -> f64 {
        self.under(condition).value()
    }

    /// The outcome of a run of this condition, failures included. See [`shown`](evolve::shown).
    pub fn score(&self, condition: &Condition, outcome: &Outcome) -> f64 {
        outcome.score(self.under(condition))
    }
}
