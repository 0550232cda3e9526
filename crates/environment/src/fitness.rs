//! From a trial's measures to its score.

use std::any::Any;
use std::sync::Arc;

use base::{Failure, Formula, Invalid, Outcome};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Abort, Code, Measure, TrialResult, WorldContext, derived};

/// Scores are clamped to this size, so that their sums and squares stay finite.
const LARGEST_SCORE: f64 = 1e100;
/// A `fitness` that begins with this names a [`FitnessCallback`].
const CALLBACK_PREFIX: &str = "python:";

/// The keys that say how any world's trials are scored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScoringSettings {
    /// A trial's score, as a [formula](worlds.md#formulas) over the world's [measures](#measures), or as `python:`
    /// and the name of a [function](own-code.md#a-fitness-function).
    pub fitness: String,
    /// [Measures of your own](tasks.md#measures-of-your-own), as `name = "formula"`. Tables record them, and any later
    /// formula can use them.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub measures: IndexMap<String, String>,
    /// The Python file that has the world's [fitness function or task](own-code.md), by its path relative to the study file.
    /// The results folder keeps a copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub python: Option<String>,
    /// The most that a [failed trial](worlds.md#failed-trials) scores. It is 0 if the formula's form shows that it is
    /// never negative. A failed trial never scores more than the real ones that it is compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = -1e12, max = 1e12))]
    pub worst_score: Option<f64>,
    /// The sets of starting poses in an evaluation. They are drawn anew for each generation, which shares them.
    #[schemars(range(min = 1, max = 100))]
    pub starts: u32,
    /// How the scores of an evaluation's trials make one.
    pub combine: Combine,
}

impl ScoringSettings {
    /// One start for each evaluation, scored by this formula.
    pub fn new(fitness: &str) -> Self {
        let (fitness, measures) = (fitness.into(), IndexMap::new());
        Self { fitness, measures, python: None, worst_score: None, starts: 1, combine: Combine::Mean }
    }

    /// The world's Python code of this name.
    pub fn code<'a>(&'a self, name: &'a str, context: &'a WorldContext) -> Result<Code<'a>, Invalid> {
        Code::new(name, "python", self.python.as_deref(), &context.files)
    }

    /// The text of `fitness`, unless that names a [`FitnessCallback`].
    pub fn formula(&self) -> Option<&str> {
        Some(self.fitness.as_str()).filter(|text| !text.starts_with(CALLBACK_PREFIX))
    }
}

/// How the scores of several trials make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// The mean of the scores.
    Mean,
    /// The lowest of the scores.
    Worst,
}

/// A fitness function that the host program supplies in place of a formula. It may be called on any thread.
pub type FitnessCallback = Arc<dyn Fn(TrialData) -> Result<f64, Abort> + Send + Sync>;

/// What a [`FitnessCallback`] is told of one robot's trial.
#[derive(Clone, Copy)]
pub struct TrialData<'a> {
    /// The world's measures.
    pub measures: &'a [Measure<String>],
    /// The robot's value of each measure.
    pub values: &'a [f64],
    /// The [`Scene`](crate::Scene) at the end of the trial.
    pub scene: &'a dyn Any,
    /// The robot's place in the scene.
    pub robot: usize,
}

/// How a world's trials are scored.
#[derive(Clone)]
pub struct FitnessFunction {
    /// The study's `fitness`, as it was written.
    pub text: String,
    /// The most that a failed trial scores: the study's `worst_score`, or else 0 if the formula is never negative.
    pub worst: Option<f64>,
    /// Each robot's score in a drawn bout, if the formula has such a score.
    pub draw: Option<f64>,
    /// How the scores of several trials make one.
    pub combine: Combine,
    scorer: Scorer,
}

#[derive(Clone)]
enum Scorer {
    Formula(Formula),
    Callback(FitnessCallback),
    /// The study names a callback that the host program has not supplied. Trials are still measured, and are void.
    Missing(String),
}

impl FitnessFunction {
    pub(crate) fn new(
        settings: &ScoringSettings,
        measures: &[Measure<String>],
        context: &WorldContext,
    ) -> Result<Self, Invalid> {
        let scorer = match settings.formula().map(|text| Formula::parse(text, &derived::names(measures))) {
            Some(Ok(formula)) => Scorer::Formula(formula),
            Some(Err(why)) => return Err(Invalid::at("fitness", format!("in fitness: {why}"))),
            None => {
                let code = settings.code(&settings.fitness[CALLBACK_PREFIX.len()..], context)?;
                let found = context.interpreter.as_ref().map_or(Ok(None), |it| it.fitness(code));
                let missing = || Scorer::Missing(format!("world.fitness is {}", code.absence("function")));
                found.map_err(|why| Invalid::at("fitness", why))?.map_or_else(missing, Scorer::Callback)
            }
        };
        let is_never_negative =
            matches!(&scorer, Scorer::Formula(formula) if derived::is_never_negative(formula, measures));
        let worst = settings.worst_score.or(is_never_negative.then_some(0.0));
        Ok(Self { text: settings.fitness.clone(), worst, draw: None, combine: settings.combine, scorer })
    }

    /// The formula, unless a callback takes its place.
    pub fn formula(&self) -> Option<&Formula> {
        if let Scorer::Formula(formula) = &self.scorer { Some(formula) } else { None }
    }

    /// Says why trials cannot be scored, if the study names a callback that is not at hand.
    pub fn check(&self) -> Result<(), String> {
        if let Scorer::Missing(why) = &self.scorer { Err(why.clone()) } else { Ok(()) }
    }

    /// The formula's value for some measures. There is none with a callback, or where the formula is undefined.
    pub(crate) fn formula_value(&self, measures: &[f64]) -> Option<f64> {
        self.formula()?.value(measures).map(clamp)
    }

    /// Scores a trial that ran to its end.
    pub(crate) fn score(&self, data: TrialData) -> Result<TrialResult, Abort> {
        let outcome = match &self.scorer {
            _ if !data.values.iter().all(|value| value.is_finite()) => None,
            Scorer::Formula(_) => self.formula_value(data.values).map(Outcome::Scored),
            Scorer::Callback(callback) => {
                Some(callback(data)?).filter(|score| score.is_finite()).map(clamp).map(Outcome::Scored)
            }
            Scorer::Missing(_) => Some(Outcome::Void),
        };
        Ok(match outcome {
            Some(outcome) => TrialResult { outcome, measures: data.values.to_vec(), survivors: None },
            None => TrialResult::unmeasured(Outcome::Failed(Failure::Undefined)),
        })
    }
}

fn clamp(score: f64) -> f64 {
    score.clamp(-LARGEST_SCORE, LARGEST_SCORE)
}
