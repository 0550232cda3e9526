//! Direct encoding: the genome is the list of numbers that a decoder reads.

use base::{Encoding, Rejection, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::genes::{Field, Genes, Source};
use crate::{Genomes, weight};

/// The standard deviation of a real number's mutation, as a share of its range.
const NUDGE: f32 = 0.12;
/// The least chance that a number mutates, since most numbers of a long genome have no effect.
const LEAST_RATE: f32 = 0.01;

/// A genome of fixed length, with one number for each parameter of the brain or the body. A `graph` body and a
/// `neural-graph` brain have direct genomes of their own, whose structure evolves, and they ignore `changes`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Direct {
    /// How many numbers one mutation changes, on average. In a long genome it changes at least one in a hundred.
    #[schemars(range(min = 0.0, max = 10000.0))]
    pub changes: f64,
}

impl Default for Direct {
    fn default() -> Self {
        Self { changes: 3.0 }
    }
}

/// The numbers of a direct genome, unit by unit. A choice is the whole part of its number.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Units {
    units: Vec<Vec<f32>>,
}

impl Field {
    fn bounds(self) -> [f32; 2] {
        match self {
            Self::Choice(count) => [0.0, count as f32],
            Self::Real(bounds) => bounds,
            Self::Weight { .. } => [-weight::LARGEST, weight::LARGEST],
        }
    }

    fn clamped(self, number: f32) -> f32 {
        number.clamp(self.bounds()[0], self.bounds()[1])
    }

    /// The field's mean and standard deviation among founders.
    fn moments(self) -> (f32, f32) {
        let [low, high] = self.bounds();
        let deviation =
            if let Self::Weight { spread, .. } = self { spread } else { (high - low) / 12_f32.sqrt() };
        ((low + high) / 2.0, deviation.max(f32::MIN_POSITIVE))
    }

    fn random(self, stream: &mut Stream) -> f32 {
        match self {
            Self::Choice(count) => stream.below(count) as f32 + 0.5,
            Self::Real([low, high]) => self.clamped(stream.between(low, high)),
            Self::Weight { spread, .. } => weight::random(spread, stream),
        }
    }

    fn changed(self, number: f32, stream: &mut Stream) -> f32 {
        match self {
            Self::Choice(_) => self.random(stream),
            Self::Real([low, high]) => self.clamped(number + stream.normal() * NUDGE * (high - low)),
            Self::Weight { .. } => weight::nudged(number, stream),
        }
    }
}

impl<P> Genomes<Direct, P> {
    fn fill(&self, mut number: impl FnMut(Field) -> f32) -> Units {
        let units = self.layout.units.iter().map(|unit| unit.iter().copied().map(&mut number).collect());
        Units { units: units.collect() }
    }
}

impl Units {
    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.units.iter().flatten().copied()
    }
}

impl<P: 'static> Encoding for Genomes<Direct, P> {
    type Genes = Units;
    type Phenotype = P;

    fn random(&self, stream: &mut Stream) -> Units {
        self.fill(|field| field.random(stream))
    }

    fn mutate(&self, genes: &Units, rate: f32, stream: &mut Stream) -> Units {
        let (mut child, count) = (genes.clone(), self.layout.fields().count() as f32);
        let probability = rate * (self.settings.changes as f32).max(LEAST_RATE * count) / count;
        for (number, field) in child.units.iter_mut().flatten().zip(self.layout.fields()) {
            if stream.chance(probability) {
                *number = field.changed(*number, stream);
            }
        }
        child
    }

    fn cross(&self, first: &Units, second: &Units, stream: &mut Stream) -> Units {
        let cut = stream.below(first.units.len() + 1);
        Units { units: [&first.units[..cut], &second.units[cut..]].concat() }
    }

    /// Takes one unit from the second parent, with the weights of the signals that come from it.
    fn graft(&self, first: &Units, second: &Units, stream: &mut Stream) -> Units {
        let (mut child, grafted) = (first.clone(), stream.below(first.units.len()));
        for (unit, fields) in self.layout.units.iter().enumerate() {
            for (index, field) in fields.iter().enumerate() {
                if unit == grafted || matches!(field, Field::Weight { from, .. } if *from == Some(grafted)) {
                    child.units[unit][index] = second.units[unit][index];
                }
            }
        }
        child
    }

    fn check(&self, genes: &Units) -> Result<(), String> {
        if !genes.units.iter().map(Vec::len).eq(self.layout.units.iter().map(Vec::len)) {
            let (units, numbers) = (self.layout.units.len(), self.layout.fields().count());
            return Err(format!("these settings need {numbers} numbers in {units} units"));
        }
        for (number, field) in genes.numbers().zip(self.layout.fields()) {
            if field.clamped(number) != number {
                return Err(format!("{number} is not from {} to {}", field.bounds()[0], field.bounds()[1]));
            }
        }
        Ok(())
    }

    fn develop(&self, genes: &Units) -> Result<P, Rejection> {
        Ok((self.decode)(&mut Genes(Source::Numbers(&mut genes.numbers()))))
    }

    fn shape(&self, phenotype: &P) -> u32 {
        (self.shape)(phenotype)
    }

    fn to_point(&self, genes: &Units) -> Option<Vec<f32>> {
        let numbers = genes.numbers().zip(self.layout.fields().map(Field::moments));
        Some(numbers.map(|(number, (mean, deviation))| (number - mean) / deviation).collect())
    }

    fn nearest_to(&self, point: &[f32]) -> Option<Units> {
        let mut point = point.iter();
        Some(self.fill(|field| {
            let (mean, deviation) = field.moments();
            field.clamped(mean + deviation * point.next().expect("a point has a coordinate for each number"))
        }))
    }
}
