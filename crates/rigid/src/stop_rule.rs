//! Stops a trial that is not worth finishing.

use base::{Formula, Invalid};
use physics::Vec3A;

use crate::arena::Arena;

/// The variables that the formula may use, besides the measures.
const NAMES: [&str; 2] = ["time", "still"];
/// The rough interval between evaluations of the formula, in seconds.
const INTERVAL: f64 = 0.2;
/// A part is still while it stays within this distance of one position, in metres.
const STILL: f32 = 1e-3;

/// The formula of the key `stop_if`.
pub(crate) struct StopRule(Formula);

impl StopRule {
    pub(crate) fn parse(text: &str, measures: &[&str]) -> Result<Self, Invalid> {
        let formula = Formula::parse(text, &[measures, &NAMES].concat());
        formula.map(Self).map_err(|why| Invalid::at("stop_if", format!("in stop_if: {why}")))
    }

    pub(crate) fn is_due(arena: &Arena) -> bool {
        arena.steps.is_multiple_of((INTERVAL / arena.clock.timestep).round() as u32)
    }

    /// Whether the rule would stop a robot with these measures. A formula that has no value stops nothing.
    pub(crate) fn holds(&self, mut measures: Vec<f64>, arena: &Arena, stillness: &Stillness) -> bool {
        measures.extend([arena.seconds(), arena.seconds() - stillness.since]);
        self.0.value(&measures).is_some_and(|value| value != 0.0)
    }
}

/// Where a robot's parts were when one of them was last seen to have moved.
#[derive(Clone)]
pub(crate) struct Stillness {
    centres: Vec<Vec3A>,
    /// The time of that movement, in seconds.
    since: f64,
}

impl Stillness {
    pub(crate) fn begin(arena: &Arena, slot: usize) -> Self {
        Self { centres: arena.centres(slot).collect(), since: arena.seconds() }
    }

    pub(crate) fn update(&mut self, arena: &Arena, slot: usize) {
        if arena.centres(slot).zip(&self.centres).any(|(now, before)| now.distance(*before) > STILL) {
            *self = Self::begin(arena, slot);
        }
    }
}
