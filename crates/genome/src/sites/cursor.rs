//! Reads numbers from sites, by the rules of MABE's genome handler.

use super::{Chromosome, Circular, Site};
use crate::genes::{Codon, Field, Genes, Source};
use crate::weight;

/// A weight is uniform within this multiple of its spread.
const WEIGHT_RANGE: f32 = 3.0;
/// The values in each half of a codon.
const CODES: usize = 256;

/// A read position in a genome. It moves from the end of each chromosome to the next, and from the last to the first.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    settings: &'a Circular,
    chromosomes: &'a [Chromosome],
    /// How many ends of chromosomes the cursor has passed.
    chromosome: usize,
    /// The unread sites of the current chromosome.
    sites: &'a [f32],
}

impl<'a> Cursor<'a> {
    pub(super) fn new(settings: &'a Circular, chromosomes: &'a [Chromosome]) -> Self {
        Self { settings, chromosomes, chromosome: 0, sites: &chromosomes[0].0 }
    }

    #[inline]
    fn site(&mut self) -> f32 {
        if self.sites.is_empty() {
            self.chromosome += 1;
            self.sites = &self.chromosomes[self.chromosome % self.chromosomes.len()].0;
        }
        *self.sites.split_off_first().expect("no chromosome is empty")
    }

    #[inline]
    pub(crate) fn read(&mut self, field: Field) -> f32 {
        match field {
            Field::Choice(count) => self.choice(count) as f32,
            Field::Real([low, high]) => (low + (high - low) * self.share()).min(high),
            Field::Weight { spread, .. } => {
                (2.0 * self.share() - 1.0) * (WEIGHT_RANGE * spread).min(weight::LARGEST)
            }
        }
    }

    /// Reads a site as a number from 0 to 1. Discrete sites reach both ends.
    fn share(&mut self) -> f32 {
        self.site() / (self.settings.alphabet - usize::from(self.settings.sites == Site::Discrete)) as f32
    }

    /// Reads a choice. It takes as few discrete sites as can tell `count` values apart, the most significant first.
    #[inline]
    fn choice(&mut self, count: usize) -> usize {
        if self.settings.sites == Site::Real {
            return (self.share() * count as f32) as usize;
        }
        let (mut value, mut levels) = (self.site() as usize, self.settings.alphabet);
        while levels < count {
            (value, levels) =
                (value * self.settings.alphabet + self.site() as usize, levels * self.settings.alphabet);
        }
        if value < count { value } else { value % count }
    }

    /// Genes may begin at any site, and overlap. A gene that runs past the end of its chromosome is dropped.
    pub(crate) fn each<T>(&self, codon: Codon, read: impl Fn(&mut Genes) -> T) -> Vec<T> {
        let (mut found, code) = (Vec::new(), usize::from(codon.code));
        for Chromosome(sites) in self.chromosomes {
            for start in 0..sites.len() {
                let mut cursor = Self { chromosome: 0, sites: &sites[start..], ..*self };
                if cursor.choice(CODES) == code && cursor.choice(CODES) == CODES - 1 - code {
                    let mut genes = Genes(Source::Sites(cursor));
                    let gene = read(&mut genes);
                    found.extend(
                        matches!(genes.0, Source::Sites(Cursor { chromosome: 0, .. })).then_some(gene),
                    );
                }
            }
        }
        found
    }
}

/// The sites from which a codon is read.
pub(super) fn codon_sites(settings: &Circular, code: u8) -> Vec<f32> {
    let half = |value: u8| match settings.sites {
        Site::Real => vec![(f32::from(value) + 0.5) / CODES as f32 * settings.alphabet as f32],
        Site::Discrete => {
            let powers = std::iter::successors(Some(1), |power| Some(power * settings.alphabet))
                .take_while(|&it| it < CODES);
            let digits: Vec<f32> =
                powers.map(|power| (usize::from(value) / power % settings.alphabet) as f32).collect();
            digits.into_iter().rev().collect()
        }
    };
    [half(code), half(u8::MAX - code)].concat()
}
