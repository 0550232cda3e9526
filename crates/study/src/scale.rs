//! Which conditions' scores can be compared.

use base::Seed;
use world::{Combine, Site};

use crate::{Condition, worded};

/// All that decides what a score means. A robot that scores more on another scale need not be the better robot.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    world: String,
    fitness: String,
    style_weights: Vec<[f64; 6]>,
    /// The length of a trial, if that alone may change a score.
    seconds: Option<f64>,
    /// What ends a trial early, if its length alone may change a score.
    stop_if: Option<String>,
    /// How many rovers a swarm starts with, if that alone may change a score.
    rovers: Option<usize>,
    /// How many trials a score is the worst of, unless it is their mean.
    worst_of: Option<usize>,
}

impl Scale {
    /// The scale of a condition's scores.
    pub fn of(condition: &Condition) -> Self {
        let (world, settings) = (&condition.world, &condition.settings.world);
        let (scoring, trials) = (world.scoring(), world.trials(Seed::new(0), false).len());
        let formula = |key: &str| settings.get(key).map(|text| worded(text).replace(' ', ""));
        Self {
            world: worded(&settings["kind"]),
            fitness: formula("fitness").unwrap_or_default(),
            style_weights: scoring.style_weights.clone(),
            seconds: scoring.grows_with_time.then(|| world.clock().seconds()),
            stop_if: formula("stop_if").filter(|_| scoring.grows_with_time),
            rovers: world.site().filter(|_| scoring.grows_with_rovers).map(Site::robots),
            worst_of: (scoring.combine == Combine::Worst && trials > 1).then_some(trials),
        }
    }

    /// What sets it apart from another, if anything, in words to follow "they have".
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.world != other.world, "different kinds of world"),
            (self.fitness != other.fitness, "different fitness formulas"),
            (self.style_weights != other.style_weights, "different style points"),
            (self.seconds != other.seconds, "trials of different lengths"),
            (self.stop_if != other.stop_if, "different rules for stopping a trial"),
            (self.rovers != other.rovers, "different numbers of rovers"),
            (self.worst_of != other.worst_of, "different ways to combine their trials"),
        ];
        differences.into_iter().find_map(|(differs, words)| differs.then_some(words))
    }
}
