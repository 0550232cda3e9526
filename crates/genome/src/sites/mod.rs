//! MABE's genomes: long strings of sites, which mean whatever is read from them.

mod chromosome;
mod cursor;

use base::{Encoding, Invalid, Rejection, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::chromosome::Chromosome;
pub(crate) use self::cursor::Cursor;
use crate::Genomes;
use crate::genes::{Genes, Source};

/// The most sites in all the chromosomes of a genome.
const MOST_SITES: usize = 1_000_000;

/// MABE's circular genome: one string of numbers, called sites. Reading begins at its start, and wraps round at its end.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Circular {
    /// Whether a site holds a whole number or a real number.
    pub sites: Site,
    /// The size of a site's range: every site is from 0 up to this number.
    #[schemars(range(min = 2, max = 256))]
    pub alphabet: usize,
    /// The number of sites in a founder's chromosome.
    #[schemars(range(min = 8, max = 1_000_000))]
    pub length: usize,
    /// Nothing is deleted from a chromosome that has no more sites than this.
    #[schemars(range(min = 8, max = 1_000_000))]
    pub least_length: usize,
    /// Nothing is duplicated within a chromosome that has this many sites or more.
    #[schemars(range(min = 8, max = 1_000_000))]
    pub most_length: usize,
    /// The chance that each site mutates to a random value. The search's `mutation` multiplies this rate, `copy_rate` and
    /// `delete_rate`.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub point_rate: f64,
    /// The chance, for each site, that a stretch of sites is copied to a random place.
    #[schemars(range(min = 0.0, max = 0.01))]
    pub copy_rate: f64,
    /// The chance, for each site, that a stretch of sites is deleted.
    #[schemars(range(min = 0.0, max = 0.01))]
    pub delete_rate: f64,
    /// The least and the most sites in a stretch that is copied or deleted.
    #[schemars(inner(range(min = 1, max = 10_000)))]
    pub stretch: [usize; 2],
    /// The number of crossover points. Each is at the same share of both parents' lengths.
    #[schemars(range(min = 0, max = 100))]
    pub cuts: usize,
}

/// What a site holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Site {
    /// A whole number below `alphabet`. A real parameter that is read from one has only that many levels.
    Discrete,
    /// Any number from 0 up to `alphabet`.
    Real,
}

impl Default for Circular {
    fn default() -> Self {
        Self {
            sites: Site::Discrete,
            alphabet: 256,
            length: 5000,
            least_length: 2000,
            most_length: 20_000,
            point_rate: 0.005,
            copy_rate: 2e-5,
            delete_rate: 2e-5,
            stretch: [128, 512],
            cuts: 3,
        }
    }
}

/// MABE's genome of several chromosomes, each like a circular genome. They are read one after another, with the first
/// copy of every chromosome before any second copy.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Multi {
    /// How many different chromosomes there are.
    #[schemars(range(min = 1, max = 50))]
    pub chromosomes: usize,
    /// How many copies there are of each chromosome. With more than one, the parents take turns to cross their own copies
    /// and give the result to the child.
    #[schemars(range(min = 1, max = 8))]
    pub ploidy: usize,
    /// The settings of each chromosome.
    #[serde(flatten)]
    pub each: Circular,
}

impl Default for Multi {
    fn default() -> Self {
        Circular::default().into()
    }
}

impl From<Circular> for Multi {
    fn from(each: Circular) -> Self {
        Self { chromosomes: 1, ploidy: 1, each }
    }
}

impl Multi {
    pub(crate) fn checked(self) -> Result<Self, Invalid> {
        let Circular { length, least_length, most_length, stretch, .. } = self.each;
        if !(least_length..=most_length).contains(&length) {
            let message = format!(
                "length ({length}) must be from least_length ({least_length}) to most_length ({most_length})"
            );
            return Err(Invalid::at("length", message));
        }
        if stretch[0] > stretch[1] {
            return Err(Invalid::at("stretch", "stretch is [least, most], with the lesser first"));
        }
        if self.chromosomes * self.ploidy * most_length > MOST_SITES {
            let message =
                format!("a genome may grow to at most {MOST_SITES} sites in all; lower most_length");
            return Err(Invalid::new(message));
        }
        Ok(self)
    }
}

/// The first copy of each chromosome, then the second, and so on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Set {
    chromosomes: Vec<Chromosome>,
}

impl<P: 'static> Encoding for Genomes<Multi, P> {
    type Genes = Set;
    type Phenotype = P;

    fn random(&self, stream: &mut Stream) -> Set {
        let Multi { chromosomes, ploidy, each } = &self.settings;
        let mut all: Vec<Chromosome> =
            (0..chromosomes * ploidy).map(|_| Chromosome::random(each, stream)).collect();
        for codon in &self.layout.codons {
            for _ in 0..codon.count {
                let which = stream.below(all.len());
                all[which].overwrite(&cursor::codon_sites(each, codon.code), stream);
            }
        }
        Set { chromosomes: all }
    }

    fn mutate(&self, genes: &Set, rate: f32, stream: &mut Stream) -> Set {
        let mut child = genes.clone();
        child.chromosomes.iter_mut().for_each(|it| it.mutate(&self.settings.each, rate.into(), stream));
        child
    }

    fn cross(&self, first: &Set, second: &Set, stream: &mut Stream) -> Set {
        let Multi { chromosomes: count, ploidy, ref each } = self.settings;
        let inherit = |index: usize| {
            let copies =
                [first, second][index / count % 2].chromosomes[index % count..].iter().step_by(count);
            let sources: Vec<&Chromosome> = match ploidy {
                1 => vec![&first.chromosomes[index], &second.chromosomes[index]],
                _ => copies.collect(),
            };
            Chromosome::crossed(&sources, each.cuts, stream)
        };
        Set { chromosomes: (0..count * ploidy).map(inherit).collect() }
    }

    /// Takes one stretch of one chromosome from the second parent, in the same place.
    fn graft(&self, first: &Set, second: &Set, stream: &mut Stream) -> Set {
        let (mut child, which) = (first.clone(), stream.below(first.chromosomes.len()));
        child.chromosomes[which].copy_stretch(&second.chromosomes[which], &self.settings.each, stream);
        child
    }

    fn check(&self, genes: &Set) -> Result<(), String> {
        let wanted = self.settings.chromosomes * self.settings.ploidy;
        if genes.chromosomes.len() != wanted {
            return Err(format!("these settings need {wanted} chromosomes, not {}", genes.chromosomes.len()));
        }
        genes.chromosomes.iter().try_for_each(|chromosome| chromosome.check(&self.settings.each))
    }

    fn develop(&self, genes: &Set) -> Result<P, Rejection> {
        Ok((self.decode)(&mut Genes(Source::Sites(Cursor::new(&self.settings.each, &genes.chromosomes)))))
    }

    fn shape(&self, phenotype: &P) -> u32 {
        (self.shape)(phenotype)
    }
}
