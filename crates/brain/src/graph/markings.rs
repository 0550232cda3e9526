//! A creature's links as NEAT compares and crosses them. A unit keeps its random tag for as long as it is inherited, so the
//! tags at the ends of a link are its historical marking.

use std::collections::BTreeMap;

use base::{MarkedGene, Seed, Stream};

use super::weights::has_tempo;
use super::{Input, Wiring};

impl Wiring {
    /// Every link but those that fix a frequency, which all oscillators share.
    pub fn markings(&mut self) -> Vec<MarkedGene> {
        self.marked_inputs().map(|(marking, input)| MarkedGene { marking, value: input.weight }).collect()
    }

    /// Takes the weights of about half of the links that a mate has too.
    pub fn inherit(&mut self, mate: &[MarkedGene], stream: &mut Stream) {
        let weights = BTreeMap::from_iter(mate.iter().map(|gene| (gene.marking, gene.value)));
        for (marking, input) in self.marked_inputs() {
            input.weight = *weights.get(&marking).filter(|_| stream.chance(0.5)).unwrap_or(&input.weight);
        }
    }

    fn marked_inputs(&mut self) -> impl Iterator<Item = (u32, &mut Input)> {
        let inputs = self.units_mut().flat_map(|unit| {
            let (reader, fixed) = (unit.tag, usize::from(has_tempo(unit)));
            unit.inputs[fixed..].iter_mut().map(move |input| (reader, input))
        });
        // A unit may read one source twice, and a copied node has the tags of its original.
        let mut counts = BTreeMap::new();
        inputs.map(move |(reader, input)| {
            let ends = (reader, input.from.tag());
            let count = *counts.entry(ends).and_modify(|it| *it += 1).or_insert(0);
            (Seed::new(reader.into()).number(ends.1.map_or(u64::MAX, u64::from)).number(count).bits(), input)
        })
    }
}
