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
    /// Ids count on from here.
    last_id: u64,
    stock: &'a [Genome],
    rejections: BTreeMap<Rejection, u64>,
}

impl<'a> Nursery<'a> {
    /// A nursery whose random streams all branch from `seed`.
    pub fn new(genetics: &'a dyn Genetics, seed: Seed) -> Self {
        Self { genetics, seed, raised: 0, last_id: 0, stock: &[], rejections: BTreeMap::new() }
    }

    /// The same, with ids that count on from this one.
    pub fn numbering_after(self, last_id: u64) -> Self {
        Self { last_id, ..self }
    }

    /// The same, but its founders are these genomes and then mutants of each in turn.
    pub fn stocked_with(self, stock: &'a [Genome]) -> Self {
        Self { stock, ..self }
    }

    /// A stream for choices about the generation as a whole.
    pub fn stream(&self) -> Stream {
        self.seed.name("selection").stream()
    }

    /// Calls `conceive`, on the individual's own stream, until it gives a valid genome.
    pub fn raise(&mut self, conceive: impl Fn(&dyn Genetics, &mut Stream) -> Genome) -> Genome {
        self.raised += 1;
        let mut genome = self.viable(conceive);
        genome.pedigree.id = Some(self.last_id + self.raised);
        genome
    }

    fn viable(&mut self, conceive: impl Fn(&dyn Genetics, &mut Stream) -> Genome) -> Genome {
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

    /// A valid genome with no parent in this run: a random one, unless there is a stock.
    pub fn founder(&mut self) -> Genome {
        let (stock, index) = (self.stock, self.raised as usize);
        self.raise(|genetics, stream| match stock.len() {
            0 => genetics.founder(stream),
            count if index < count => stock[index].clone(),
            count => genetics.mutant(&stock[index % count], 1.0, stream),
        })
    }

    /// How many genomes were thrown away, by cause.
    pub fn rejections(&self) -> &BTreeMap<Rejection, u64> {
        &self.rejections
    }
}
