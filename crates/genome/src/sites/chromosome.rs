//! One string of sites, and MABE's operators on it.

use std::ops::Range;

use base::Stream;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{Circular, MOST_SITES, Site};

/// The shortest that a chromosome gets, whatever the settings.
const FEWEST_SITES: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub(crate) struct Chromosome(pub Vec<f32>);

/// A chromosome as it is stored. Base64 keeps it small, since a population is stored after every generation.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stored {
    /// A byte for each site.
    Bytes(String),
    /// A little-endian `f32` for each site.
    Reals(String),
}

impl From<Chromosome> for Stored {
    fn from(Chromosome(sites): Chromosome) -> Self {
        let bytes: Vec<u8> = sites.iter().map(|&site| site as u8).collect();
        if bytes.iter().zip(&sites).all(|(&byte, &site)| f32::from(byte) == site) {
            return Self::Bytes(BASE64_STANDARD.encode(bytes));
        }
        let bytes: Vec<u8> = sites.iter().flat_map(|site| site.to_le_bytes()).collect();
        Self::Reals(BASE64_STANDARD.encode(bytes))
    }
}

impl TryFrom<Stored> for Chromosome {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let (Stored::Bytes(text) | Stored::Reals(text)) = &stored;
        let bytes = BASE64_STANDARD.decode(text).map_err(|error| format!("sites are not base64: {error}"))?;
        match (stored, bytes.as_chunks()) {
            (Stored::Bytes(_), _) => Ok(Self(bytes.iter().copied().map(f32::from).collect())),
            (Stored::Reals(_), (reals, [])) => {
                Ok(Self(reals.iter().map(|&it| f32::from_le_bytes(it)).collect()))
            }
            (Stored::Reals(_), _) => Err("the last site of a chromosome is cut short".into()),
        }
    }
}

impl Chromosome {
    pub(super) fn random(settings: &Circular, stream: &mut Stream) -> Self {
        Self((0..settings.length).map(|_| random_site(settings, stream)).collect())
    }

    /// Writes these sites at a random place.
    pub(super) fn overwrite(&mut self, sites: &[f32], stream: &mut Stream) {
        let start = stream.below(self.0.len().saturating_sub(sites.len()) + 1);
        self.0[start..].iter_mut().zip(sites).for_each(|(site, new)| *site = *new);
    }

    pub(super) fn mutate(&mut self, settings: &Circular, rate: f64, stream: &mut Stream) {
        let rates = [settings.point_rate, settings.copy_rate, settings.delete_rate];
        let [points, copies, deletions] = rates.map(|it| binomial(self.0.len(), it * rate, stream));
        for _ in 0..points {
            let index = stream.below(self.0.len());
            self.0[index] = random_site(settings, stream);
        }
        for _ in 0..copies {
            if self.0.len() < settings.most_length {
                let copy = self.0[stretch(self.0.len(), settings, stream)].to_vec();
                let index = stream.below(self.0.len() + 1);
                self.0.splice(index..index, copy);
            }
        }
        for _ in 0..deletions {
            let lost = stretch(self.0.len(), settings, stream);
            if self.0.len() > settings.least_length && self.0.len() - lost.len() >= FEWEST_SITES {
                self.0.drain(lost);
            }
        }
    }

    /// Multi-point crossover. Neighbouring pieces never come from the same source.
    pub(super) fn crossed(sources: &[&Self], cuts: usize, stream: &mut Stream) -> Self {
        let mut shares: Vec<f32> = (0..cuts).map(|_| stream.unit()).chain([0.0, 1.0]).collect();
        shares.sort_by(f32::total_cmp);
        let (mut sites, mut source) = (Vec::new(), stream.below(sources.len()));
        for piece in shares.windows(2) {
            let [start, end] =
                [piece[0], piece[1]].map(|share| (share * sources[source].0.len() as f32) as usize);
            sites.extend_from_slice(&sources[source].0[start..end]);
            source = (source + 1 + stream.below(sources.len() - 1)) % sources.len();
        }
        if sites.len() < FEWEST_SITES { sources[0].clone() } else { Self(sites) }
    }

    pub(super) fn copy_stretch(&mut self, donor: &Self, settings: &Circular, stream: &mut Stream) {
        let taken = stretch(self.0.len().min(donor.0.len()), settings, stream);
        self.0[taken.clone()].copy_from_slice(&donor.0[taken]);
    }

    pub(super) fn check(&self, settings: &Circular) -> Result<(), String> {
        if !(FEWEST_SITES..=2 * MOST_SITES).contains(&self.0.len()) {
            return Err(format!("a chromosome cannot have {} sites", self.0.len()));
        }
        let fits = |site: f32| {
            (0.0..=settings.alphabet as f32).contains(&site)
                && (settings.sites == Site::Real || (site.fract() == 0.0 && site < settings.alphabet as f32))
        };
        match self.0.iter().find(|&&site| !fits(site)) {
            Some(site) => Err(format!("a site cannot hold {site} under these settings")),
            None => Ok(()),
        }
    }
}

fn random_site(settings: &Circular, stream: &mut Stream) -> f32 {
    match settings.sites {
        Site::Discrete => stream.below(settings.alphabet) as f32,
        Site::Real => stream.unit() * settings.alphabet as f32,
    }
}

/// A random range of sites, which never wraps round the chromosome's end.
fn stretch(length: usize, settings: &Circular, stream: &mut Stream) -> Range<usize> {
    let [least, most] = settings.stretch;
    let size = (least + stream.below(most - least + 1)).min(length);
    let start = stream.below(length - size + 1);
    start..start + size
}

/// Draws from a binomial distribution. It counts successes by skipping the geometric runs of failures between them.
fn binomial(tries: usize, chance: f64, stream: &mut Stream) -> usize {
    if chance <= 0.0 {
        return 0;
    }
    let (per_try, mut spent) = (libm::log1p(-chance.min(1.0)), 0.0);
    let succeeds = |_: &usize| {
        spent += (libm::log(1.0 - f64::from(stream.unit())) / per_try).floor() + 1.0;
        spent <= tries as f64
    };
    (0..tries).take_while(succeeds).count()
}
