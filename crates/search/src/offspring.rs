//! Where a generation's new genomes are made, and made again if they do not develop.

use std::collections::BTreeMap;

use base::{DynEncoding, Genome, Operator, Rejection, Seed, Stream};

/// After this many invalid genomes in a row, the last is kept, and fails its trials.
const MOST_ATTEMPTS: usize = 200;

/// The seventh individual to be born in generation 12 has the id 12,000,007.
const IDS_PER_GENERATION: u64 = 1_000_000;

type Initialiser<'a> = &'a dyn Fn(&mut Stream) -> Genome;

/// Makes the new genomes of one generation. It gives each genome an id, and draws again any that does not develop.
pub struct OffspringFactory<'a> {
    encoding: &'a dyn DynEncoding,
    seed: Seed,
    selection: Stream,
    created: u64,
    generation: u32,
    saved: &'a [Genome],
    /// Makes the founders, if they are not to be random or saved ones.
    initialiser: Option<Initialiser<'a>>,
    rejections: BTreeMap<Rejection, u64>,
}

impl<'a> OffspringFactory<'a> {
    /// A factory whose random streams all branch from `seed`.
    #[doc(hidden)]
    pub fn new(encoding: &'a dyn DynEncoding, seed: Seed) -> Self {
        let selection = seed.name("selection").stream();
        Self {
            encoding,
            seed,
            selection,
            created: 0,
            generation: 0,
            saved: &[],
            initialiser: None,
            rejections: BTreeMap::new(),
        }
    }

    /// Sets the generation in which the genomes are born.
    #[doc(hidden)]
    pub fn of_generation(self, generation: u32) -> Self {
        Self { generation, ..self }
    }

    /// The generation in which the individual with this id was born.
    #[doc(hidden)]
    pub fn birth_of(id: u64) -> u32 {
        (id / IDS_PER_GENERATION) as u32
    }

    /// Starts from saved genomes: the founders are these, and then mutants of each in turn.
    #[doc(hidden)]
    pub fn with_founders(self, saved: &'a [Genome]) -> Self {
        Self { saved, ..self }
    }

    /// Sets a function that makes the founders.
    #[doc(hidden)]
    pub fn with_initialiser(self, initialiser: Option<Initialiser<'a>>) -> Self {
        Self { initialiser, ..self }
    }

    /// A stream for choices about the generation as a whole.
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.selection
    }

    /// Calls `make`, on the individual's own stream, until it gives a valid genome.
    pub fn create(&mut self, make: impl Fn(&dyn DynEncoding, &mut Stream) -> Genome) -> Genome {
        self.created += 1;
        let (mut genome, body) = self.viable(make);
        let pedigree = &mut genome.pedigree;
        pedigree.id = Some(u64::from(self.generation) * IDS_PER_GENERATION + self.created);
        if pedigree.parent.is_none() {
            pedigree.founded = self.generation;
        }
        if pedigree.parent.is_none() || pedigree.body != body {
            (pedigree.body, pedigree.reshaped) = (body, self.generation);
        }
        genome
    }

    /// A genome that develops, unless too many in a row have not, and the digest of its body.
    fn viable(&mut self, make: impl Fn(&dyn DynEncoding, &mut Stream) -> Genome) -> (Genome, u32) {
        let mut stream = self.seed.number(self.created).stream();
        for _ in 1..MOST_ATTEMPTS {
            let genome = make(self.encoding, &mut stream);
            match self.encoding.viability(&genome) {
                Ok(body) => return (genome, body),
                Err(cause) => *self.rejections.entry(cause).or_default() += 1,
            }
        }
        let genome = make(self.encoding, &mut stream);
        let body = self.encoding.viability(&genome).unwrap_or(0);
        (genome, body)
    }

    /// A valid genome with no parent in this run: a random one, unless the study names saved founders.
    pub fn founder(&mut self) -> Genome {
        self.founder_at_rate(1.0)
    }

    /// Makes a founder. A mutant of a saved founder is mutated at this rate, and is a copy if the rate is zero.
    pub(crate) fn founder_at_rate(&mut self, rate: f64) -> Genome {
        if let Some(initialiser) = self.initialiser {
            return self.create(|_, stream| initialiser(stream));
        }
        let (saved, index) = (self.saved, self.created as usize);
        self.create(|encoding, stream| match saved.len() {
            0 => encoding.founder(stream),
            count if index < count || rate == 0.0 => saved[index % count].clone(),
            count => {
                let mut mutant = encoding.mutant(&saved[index % count], rate as f32, stream);
                mutant.pedigree.operator = Operator::Mutation;
                mutant
            }
        })
    }

    /// How many genomes were thrown away, by cause.
    #[doc(hidden)]
    pub fn rejections(&self) -> &BTreeMap<Rejection, u64> {
        &self.rejections
    }
}
