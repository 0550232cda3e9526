//! What the populations of one run share.

use base::Seed;
use environment::Environment;

use crate::Population;

/// One replicate of one condition, as evolution sees it.
#[derive(Clone, Copy)]
pub struct RunContext<'a> {
    /// The world in which all the run's populations live.
    pub world: &'a Environment,
    /// All the run's populations.
    pub populations: &'a [Population],
    /// The root of the run's random streams. No two runs share a seed.
    pub seed: Seed,
    /// The score at which a population stops, if there is one.
    pub target: Option<f64>,
}

impl RunContext<'_> {
    /// The seed of a generation's trials, which all populations share.
    pub fn starts(&self, generation: u32) -> u32 {
        self.seed.name("starts").number(generation.into()).stream().bits()
    }

    /// The root of the random streams that serve one purpose in one generation of a population.
    pub(crate) fn seed_for(&self, purpose: &str, population: &Population, generation: u32) -> Seed {
        self.seed.name(purpose).name(&population.name).number(generation.into())
    }
}
