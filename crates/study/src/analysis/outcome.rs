//! A final champion's trials on fresh starts, and the score that they come to.
//!
//! What a failed trial costs must be the same for all champions that are compared. So failures are stored apart from
//! real scores, and the two are combined only when a whole study is read.

use config::{Condition, Error, Scale};
use environment::{Combine, Environment, TrialResult};
use evolve::{Evaluation, Floor, mean};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::findings::{CacheKeys, OUTCOME, held_out};
use crate::results::Results;

/// How a final champion did on fresh starts. [`Floors::score`] makes one number of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The mean of the trials that did not fail, if there are any. Where a score is the worst of several trials, this is the
    /// mean of the evaluations that had no failure. Engine revision 2 counted failures here, and not in `failure_share`.
    #[serde(rename = "score")]
    pub(super) real_mean: Option<f64>,
    /// The share of the trials or evaluations that failed, leaving out void ones.
    #[serde(default)]
    pub failure_share: f64,
    /// The floor under the champion's own trials.
    #[serde(default)]
    pub(super) floor: Floor,
    /// The mean of each measure over the trials that ran to their end, by name.
    pub measures: Map<String, Value>,
    /// In a contest: the measures on as many starts with no opponent.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub alone: Map<String, Value>,
    /// How many opponents the champion met; 0 if it was alone.
    pub opponents: usize,
    /// How many trials the champion played in all.
    pub trials: usize,
    /// How many of the trials failed or were void.
    #[serde(default)]
    pub failed: usize,
    /// A digest of the champion's genes, if its trials are deterministic, so that other starts would change nothing.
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

/// For each scale of a study, and of each of its held-out tests: the floor under the fresh trials of all its champions.
pub struct Floors(Vec<(Group, Floor)>);

/// The index of a held-out test, if any, and a scale.
type Group = (Option<usize>, Scale);

impl Floors {
    /// The floors of a study as its folder now stands.
    pub fn of(results: Results, keys: &CacheKeys) -> Result<Self, Error> {
        let mut floors = Self(Vec::new());
        results.each_run(|run, progress, store| {
            let key = keys.key(OUTCOME, run, progress);
            for (index, population) in
                run.condition.populations.iter().enumerate().filter(|_| progress.is_finished())
            {
                let usual = (None, store.finding::<Outcome>(OUTCOME, &population.name, &key)?);
                let tests = (0..).map(Some).zip(held_out(run, progress, store, keys, index)?);
                for (test, outcome) in tests.chain([usual]) {
                    let Some(outcome) = outcome else { continue };
                    // Engine revision 2 stored no floor, and its mean is all that is known of its trials.
                    let own = outcome.real_mean.map_or(outcome.floor, |mean| outcome.floor.below(mean));
                    floors.lower(group(run.condition, test), own);
                }
            }
            Ok(())
        })?;
        Ok(floors)
    }

    fn lower(&mut self, group: Group, to: Floor) {
        match self.0.iter_mut().find(|(known, _)| *known == group) {
            Some((_, floor)) => *floor = floor.min(to),
            None => self.0.push((group, to)),
        }
    }

    fn under(&self, condition: &Condition, test: Option<usize>) -> Floor {
        let group = group(condition, test);
        self.0.iter().find(|(known, _)| *known == group).map(|&(_, floor)| floor).unwrap_or_default()
    }

    /// What a failed trial counts as in a condition's outcomes. See [`shown`](evolve::shown).
    pub fn failure_score(&self, condition: &Condition) -> f64 {
        self.under(condition, None).value()
    }

    /// The outcome of a run of this condition, failures included. See [`shown`](evolve::shown).
    pub fn score(&self, condition: &Condition, outcome: &Outcome) -> f64 {
        outcome.score(self.under(condition, None))
    }

    /// The outcome of a run in the held-out test that has this index, failures included.
    pub fn test_score(&self, condition: &Condition, test: usize, outcome: &Outcome) -> f64 {
        outcome.score(self.under(condition, Some(test)))
    }
}

fn group(condition: &Condition, test: Option<usize>) -> Group {
    (test, test.map_or_else(|| Scale::of(condition), |test| condition.tests[test].scale.clone()))
}
