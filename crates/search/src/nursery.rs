//! Where a generation's new genomes are made, and made again if they do not develop.

use std::collections::BTreeMap;

use base::{Genetics, Genome, Operator, Rejection, Seed, Stream};

/// After this many invalid genomes in a row, the last is kept, and fails its trials.
const MOST_ATTEMPTS: usize = 200;

/// The seventh individual to be born in generation 12 has the id 12,000,007.
const IDS_PER_GENERATION: u64 = 1_000_000;

/// Makes the new genomes of one generation.
pub struct Nursery<'a> {
    genetics: &'a dyn Genetics,
    seed: Seed,
    selection: Stream,
    raised: u64,
    generation: u32,
    stock: &'a [Genome],
    /// In a chain: a genome whose first so many motions all founders take over.
    prelude: Option<(&'a Genome, usize)>,
    rejections: BTreeMap<Rejection, u64>,
}

impl<'a> Nursery<'a> {
    /// A nursery whose random streams all branch from `seed`.
    pub fn new(genetics: &'a dyn Genetics, seed: Seed) -> Self {
        let selection = seed.name("selection").stream();
        Self {
            genetics,
            seed,
            selection,
            raised: 0,
            generation: 0,
            stock: &[],
            prelude: None,
            rejections: BTreeMap::new(),
        }
    }

    /// The same, for the generation with this number.
    pub fn of_generation(self, generation: u32) -> Self {
        Self { generation, ..self }
    }

    /// The generation in which the individual with this id was born.
    pub fn birth_of(id: u64) -> u32 {
        (id / IDS_PER_GENERATION) as u32
    }

    /// The same, but its founders are these genomes and then mutants of each in turn.
    pub fn stocked_with(self, stock: &'a [Genome]) -> Self {
        Self { stock, ..self }
    }

    /// The same, but its founders may begin with so many motions of a genome.
    pub fn with_prelude(self, prelude: Option<(&'a Genome, usize)>) -> Self {
        Self { prelude, ..self }
    }

    /// A stream for choices about the generation as a whole.
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.selection
    }

    /// Calls `conceive`, on the individual's own stream, until it gives a valid genome.
    pub fn raise(&mut self, conceive: impl Fn(&dyn Genetics, &mut Stream) -> Genome) -> Genome {
        self.raised += 1;
        let (mut genome, body) = self.viable(conceive);
        let pedigree = &mut genome.pedigree;
        pedigree.id = Some(u64::from(self.generation) * IDS_PER_GENERATION + self.raised);
        if pedigree.parent.is_none() {
            pedigree.founded = self.generation;
        }
        if pedigree.parent.is_none() || pedigree.body != body {
            (pedigree.body, pedigree.reshaped) = (body, self.generation);
        }
        genome
    }

    /// With the digest of its body.
    fn viable(&mut self, conceive: impl Fn(&dyn Genetics, &mut Stream) -> Genome) -> (Genome, u32) {
        let mut stream = self.seed.number(self.raised).stream();
        for _ in 1..MOST_ATTEMPTS {
            let genome = conceive(self.genetics, &mut stream);
            match self.genetics.viability(&genome) {
                Ok(body) => return (genome, body),
                Err(cause) => *self.rejections.entry(cause).or_default() += 1,
            }
        }
        let genome = conceive(self.genetics, &mut stream);
        let body = self.genetics.viability(&genome).unwrap_or(0);
        (genome, body)
    }

    /// A valid genome with no parent in this run: a random one, unless there is a stock.
    pub fn founder(&mut self) -> Genome {
        self.founder_at_rate(1.0)
    }

    /// A founder which, if it is a mutant of the stock, is mutated at this rate. At zero it is a copy.
    pub(crate) fn founder_at_rate(&mut self, rate: f64) -> Genome {
        if let Some((parent, earlier)) = self.prelude {
            let mut genome = self.raise(|genetics, stream| genetics.sequel(parent, earlier, stream));
            genome.pedigree.founded = self.generation;
            return genome;
        }
        let (stock, index) = (self.stock, self.raised as usize);
        self.raise(|genetics, stream| match stock.len() {
            0 => genetics.founder(stream),
            count if index < count || rate == 0.0 => stock[index % count].clone(),
            count => {
                let mut mutant = genetics.mutant(&stock[index % count], rate as f32, stream);
                mutant.pedigree.operator = Operator::Mutation;
                mutant
            }
        })
    }

    /// How many genomes were thrown away, by cause.
    pub fn rejections(&self) -> &BTreeMap<Rejection, u64> {
        &self.rejections
    }
}
