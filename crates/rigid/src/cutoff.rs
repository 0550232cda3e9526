//! Stops a trial that is not worth finishing.

use base::{Formula, Invalid};
use physics::Vec3A;

use crate::arena::Arena;

/// What its formula may use, besides the measures.
const NAMES: [&str; 2] = ["time", "still"];
/// The formula is tried about this often, in seconds.
const INTERVAL: f64 = 0.2;
/// A part that keeps within so many metres of one place is still.
const STILL: f32 = 1e-3;

pub(crate) struct Cutoff {
    formula: Formula,
}

impl Cutoff {
    pub(crate) fn parse(text: &str, measures: &[&str]) -> Result<Self, Invalid> {
        let formula = Formula::parse(text, &[measures, &NAMES].concat())
            .map_err(|why| Invalid::at("stop_if", format!("in stop_if: {why}")))?;
        Ok(Self { formula })
    }

    pub(crate) fn is_due(arena: &Arena) -> bool {
        arena.steps.is_multiple_of((INTERVAL / arena.clock.timestep).round() as u32)
    }

    /// For a robot with these measures so far. A formula that has no value stops nothing.
    pub(crate) fn holds(&self, mut measures: Vec<f64>, arena: &Arena, stillness: &Stillness) -> bool {
        measures.extend([arena.seconds(), arena.seconds() - stillness.since]);
        self.formula.value(&measures).is_some_and(|value| value != 0.0)
    }
}

/// Where a robot's parts were when one of them was last seen to have moved.
#[derive(Clone)]
pub(crate) struct Stillness {
    centres: Vec<Vec3A>,
    /// In seconds.
    since: f64,
}

impl Stillness {
    pub(crate) fn begin(arena: &Arena, seat: usize) -> Self {
        Self { centres: arena.centres(seat).collect(), since: arena.seconds() }
    }

    pub(crate) fn update(&mut self, arena: &Arena, seat: usize) {
        if arena.centres(seat).zip(&self.centres).any(|(now, before)| now.distance(*before) > STILL) {
            *self = Self::begin(arena, seat);
        }
    }
}
