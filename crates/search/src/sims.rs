//! The search of Sims, "Evolving Virtual Creatures" (1994).

use std::sync::Arc;

use base::{Genome, Invalid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::genetic::Variation;
use crate::islands::{IslandSearch, Islands};
use crate::member::survivor_count;
use crate::pareto::Protection;
use crate::wheel::RouletteWheel;
use crate::{Member, OffspringFactory, Search, SearchKind};

/// The search of Sims (1994). The best robots survive and are scored again, and their children fill the other places, in
/// proportion to the survivors' scores.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sims {
    /// The share of the population that survives each generation. At least one robot does.
    #[schemars(range(min = 0.0, max = 0.95))]
    survival: f64,
    #[serde(flatten)]
    protection: Protection,
    #[serde(flatten)]
    variation: Variation,
    #[serde(flatten)]
    islands: Islands,
}

impl Default for Sims {
    fn default() -> Self {
        let variation = Variation { crossover: 0.3, grafting: 0.3, ..Variation::default() };
        Self { survival: 0.2, protection: Protection::default(), variation, islands: Islands::default() }
    }
}

impl Sims {
    pub(crate) fn build(self) -> Result<Box<dyn SearchKind>, Invalid> {
        self.variation.check()?;
        Ok(Box::new(self))
    }
}

impl SearchKind for Sims {
    fn start(&self, size: usize) -> Box<dyn Search> {
        self.islands.start(Arc::new(self.clone()), size)
    }
}

impl IslandSearch for Sims {
    fn mutation(&self) -> f64 {
        self.variation.mutation
    }

    fn keep(&self, _: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member> {
        let mut survivors = self.protection.ranked(new);
        survivors.truncate(survivor_count((self.survival * size as f64).round() as usize, size));
        survivors
    }

    fn offspring(&self, survivors: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome> {
        // A run may go on with a smaller size than it was saved with.
        let survivors = &survivors[..survivor_count(survivors.len(), size)];
        let mut genomes: Vec<Genome> = survivors.iter().map(|member| member.genome.clone()).collect();
        let (children, wheel) = (size - genomes.len(), RouletteWheel::of_scores(survivors));
        // Evenly spaced pointers (Baker 1987) give each survivor its due to within one child.
        let offset = f64::from(factory.stream().unit());
        for child in 0..children {
            let parent = &survivors[wheel.at((child as f64 + offset) / children as f64)].genome;
            genomes.push(factory.create(|encoding, stream| {
                let mate = &survivors[wheel.at(stream.unit().into())].genome;
                self.variation.child(parent, mate, encoding, stream)
            }));
        }
        genomes
    }
}
