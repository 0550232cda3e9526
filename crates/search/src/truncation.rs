//! Truncation selection, which is the genetic algorithm of Evolution Gym (Bhatia et al. 2021).

use std::sync::Arc;

use base::{Genome, Invalid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::genetic::Variation;
use crate::islands::{IslandSearch, Islands};
use crate::member::{latest_generation, survivor_count};
use crate::pareto::Protection;
use crate::{Member, OffspringFactory, Search, SearchKind};

/// Truncation selection, as in Evolution Gym's genetic algorithm. The best robots survive, and each of the other places goes
/// to the child of any survivor, with equal chances.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Truncation {
    /// The share of the population that survives a generation, rounded up. At least two robots do, if that leaves a place.
    #[schemars(range(min = 0.0, max = 0.95))]
    survival: f64,
    /// If given, `survival` falls evenly to nothing as this many robots are born, on each island.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 2, max = 1_000_000))]
    births: Option<u32>,
    #[serde(flatten)]
    protection: Protection,
    #[serde(flatten)]
    variation: Variation,
    #[serde(flatten)]
    islands: Islands,
}

impl Default for Truncation {
    fn default() -> Self {
        let (protection, variation, islands) = Default::default();
        Self { survival: 0.6, births: None, protection, variation, islands }
    }
}

impl Truncation {
    pub(crate) fn build(self) -> Result<Box<dyn SearchKind>, Invalid> {
        self.variation.check()?;
        Ok(Box::new(self))
    }

    /// How many robots survive a generation, counted from 1.
    fn survivors(&self, generation: u32, size: usize) -> usize {
        let after = |born: usize| {
            let left = self.births.map_or(1.0, |births| 1.0 - born as f64 / f64::from(births - 1));
            survivor_count(((self.survival * left * size as f64).ceil() as usize).max(2), size)
        };
        let Some(births) = self.births else { return after(0) };
        after((1..generation.min(births)).fold(size, |born, _| born + size - after(born)))
    }
}

impl SearchKind for Truncation {
    fn start(&self, size: usize) -> Box<dyn Search> {
        self.islands.start(Arc::new(self.clone()), size)
    }
}

impl IslandSearch for Truncation {
    fn mutation(&self) -> f64 {
        self.variation.mutation
    }

    fn keep(&self, _: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member> {
        let count = self.survivors(latest_generation(&new), size);
        let mut survivors = self.protection.ranked(new);
        survivors.truncate(count);
        survivors
    }

    fn offspring(&self, survivors: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome> {
        // A run may go on with a smaller size than it was saved with.
        let survivors = &survivors[..survivor_count(survivors.len(), size)];
        let children = (survivors.len()..size).map(|_| {
            factory.create(|encoding, stream| {
                let [parent, mate] = [(); 2].map(|()| &survivors[stream.below(survivors.len())].genome);
                self.variation.child(parent, mate, encoding, stream)
            })
        });
        survivors.iter().map(|member| member.genome.clone()).chain(children).collect()
    }
}
