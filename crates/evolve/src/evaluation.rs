//! One robot's trials, taken together.

use base::{Failure, Formula, Outcome};
use environment::{Combine, Environment, TrialResult};

use crate::Floor;

/// One robot's score and measures over all its trials.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The mean or the worst of the trials that count, or the score of a failed trial if none does.
    pub score: f64,
    /// The mean of each measure, over the trials that ran to their end. There are none if no trial did.
    pub measures: Vec<f64>,
    /// Why the first trial that failed did so.
    pub failure: Option<Failure>,
}

impl Evaluation {
    /// Combines the results of some trials. A failed trial scores the `floor`.
    pub fn of(world: &Environment, results: &[TrialResult], floor: Floor) -> Self {
        let scores = results.iter().filter_map(|it| floor.score(it));
        let score = match world.info.fitness.combine {
            Combine::Mean => mean(scores),
            Combine::Worst => scores.reduce(f64::min),
        };
        Self {
            score: score.unwrap_or(floor.value()),
            measures: mean_measures(results.iter().map(|it| &it.measures[..])),
            failure: results.iter().find_map(|result| match result.outcome {
                Outcome::Failed(why) => Some(why),
                _ => None,
            }),
        }
    }

    /// Reads a formula over a world's measures and the score.
    pub fn formula(world: &Environment, text: &str) -> Result<Formula, String> {
        Formula::parse(text, &[world.info.measure_names(), vec!["score"]].concat())
    }

    /// The value of a formula from [`Self::formula`]. There is none if no trial ran to its end.
    pub fn value(&self, formula: &Formula) -> Option<f64> {
        (!self.measures.is_empty()).then(|| formula.value(&[&self.measures[..], &[self.score]].concat()))?
    }
}

/// The mean of some values, if there are any.
pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The mean of each column, over the rows that are not empty.
pub(crate) fn mean_measures<'a>(rows: impl Iterator<Item = &'a [f64]> + Clone) -> Vec<f64> {
    (0..).map_while(|column| mean(rows.clone().filter_map(|row| row.get(column).copied()))).collect()
}
