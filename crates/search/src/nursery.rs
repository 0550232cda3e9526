//! Where a generation's new genomes are made, and made again if they do not develop.

use std::collections::BTreeMap;

use base::{Genetics, Genome, Rejection, Seed, Stream};

/// After this many invalid genomes in a row, the last is kept, and fails its trials.
const MOST_ATTEMPTS: usize = 200;

/// Makes the new genomes of one generation.
pub struct Nursery<'a> {
    genetics: &'a dyn Genetics,
    seed: Seed,
    raised: u64,
    rejections: BTreeMap<Rejection, u64>,
}

impl<'a> Nursery<'a> {
    /// A nursery whose random streams all branch from `seed`.
    pub fn new(genetics: &'a dyn Genetics, seed: Seed) -> Self {
        Self { genetics, seed, raised: 0, rejections: BTreeMap::new() }
    }

    /// A stream for choices about the generation as a whole.
    pub fn stream(&self) -> Stream {
        self.seed.name("selection").stream()
    }

    /// Calls `conceive`, on the individual's own stream, until it gives a valid genome.
    pub fn raise(&mut self, conceive: impl Fn(&dyn Genetics, &mut Stream) -> Genome) -> Genome {
        self.raised += 1;
        let mut stream = self.seed.number(self.raised).stream();
        for _ in 1..MOST_ATTEMPTS {
            let genome = conceive(self.genetics, &mut stream);
            match self.genetics.viability(&genome) {
                Ok(()) => return genome,
                Err(cause) => *self.rejections.entry(cause).or_default() += 1,
            }
        }
        conceive(self.genetics, &mut stream)
    }

    /// A valid random genome.
    pub fn founder(&mut self) -> Genome {
        self.raise(|genetics, stream| genetics.founder(stream))
    }

    /// How many genomes were thrown away, by cause.
    pub fn rejections(&self) -> &BTreeMap<Rejection, u64> {
        &self.rejections
    }
}
