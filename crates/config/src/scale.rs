//! Which conditions' scores can be compared.

use base::schema::worded;
use environment::{Combine, Environment};
use serde_json::Value;

use crate::condition::Condition;

/// All that decides what a score means. A robot that scores more on another scale need not be the better robot.
///
/// A scale is a list of values, each with words to follow "they have" where two scales differ in that value.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale(Vec<(String, &'static str)>);

impl Scale {
    /// The scale of a condition's scores.
    pub fn of(condition: &Condition) -> Self {
        Self::new(&condition.world, &condition.settings.world)
    }

    /// The scale of a world, which this table describes.
    pub(crate) fn new(world: &Environment, table: &Value) -> Self {
        let (info, trials) = (&world.info, world.trial_count());
        let seconds = info.score_depends_on(|measure| measure.grows_with_time).then(|| info.clock.seconds());
        let worst_of = (info.fitness.combine == Combine::Worst && trials > 1).then_some(trials);
        let mut factors = vec![
            (worded(&table["kind"]), "different kinds of world"),
            (info.fitness.text.replace(' ', ""), "different fitness formulas"),
            (worded(&table["measures"]).replace(' ', ""), "different measures of their own"),
            (format!("{seconds:?}"), "trials of different lengths"),
        ];
        factors.extend_from_slice(&info.scale);
        factors.push((format!("{worst_of:?}"), "different ways to combine their trials"));
        Self(factors)
    }

    /// What sets this scale apart from another, if anything, in words to follow "they have".
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        self.0.iter().zip(&other.0).find(|(own, other)| own != other).map(|(own, _)| own.1)
    }
}
