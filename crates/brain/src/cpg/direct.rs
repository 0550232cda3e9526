//! Weights that are genes, each under the name of its place in the body.

use std::collections::{BTreeMap, BTreeSet};

use base::{Encoding, MarkedGene, Rejection, Seed, Stream};

use super::{Cpg, MotorLayout, Weight};
use crate::Brain;

/// The least frequency of a founder, and the greatest new coupling, as shares of the limit.
const LEAST_FREQUENCY: f32 = 0.4;
const NEW_COUPLING: f32 = 0.3;

// How many changes of each kind one mutation makes, on average. A change of sign shifts an oscillator by a quarter of a
// cycle, and leaves it in step.
const NUDGES: f32 = 3.0;
const SIGN_FLIPS: f32 = 0.5;
/// The share of mutations that change only the tempo, by scaling all weights, and the deviation of the factor's logarithm.
const TEMPO_CHANGES: f32 = 0.15;
const TEMPO_STEP: f32 = 0.15;
/// The least and the greatest deviation of a nudge. Each mutant draws its own, evenly in the logarithm, since oscillators
/// stay in step only under small changes.
const STEP: [f32; 2] = [0.02, 0.6];
/// The deviation of a weight that is drawn evenly from −1 to 1, which is `1 / √3`.
const DEVIATION: f32 = 0.577_350_26;
/// Bounds what a file can ask for.
const MOST_WEIGHTS: usize = 100_000;

/// Each weight by its name, as a share of its limit.
type Weights = BTreeMap<String, f32>;

/// The weights of one body's network. If the body has no motors, it stands for any body.
pub(super) struct DirectWeights {
    settings: Cpg,
    layout: MotorLayout,
}

impl DirectWeights {
    pub(super) fn new(settings: Cpg, layout: MotorLayout) -> Self {
        Self { settings, layout }
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.settings.weights_of(&self.layout).into_iter().map(|weight| self.layout.name(weight))
    }

    /// Some genes, with a zero for each weight of this body that they lack. So a founder that did not steer, or had no
    /// couplings between siblings, moves as it did and can gain them.
    pub(super) fn padded(&self, genes: &Weights) -> Weights {
        self.names().map(|name| (name, 0.0)).chain(genes.clone()).collect()
    }

    /// This body's weights: those that are `inherited`, and random ones in place of the rest. New oscillators share one
    /// frequency, with any that is inherited, and are weakly coupled. They then keep in step, and make a regular gait.
    pub(super) fn completed(&self, inherited: &Weights, stream: &mut Stream) -> Weights {
        let frequency = inherited.iter().find(|(name, _)| is_frequency(name));
        let frequency = frequency.map_or_else(|| stream.between(LEAST_FREQUENCY, 1.0), |(_, &value)| value);
        let entry = |weight: Weight| {
            let name = self.layout.name(weight);
            let value = inherited.get(&name).copied().unwrap_or_else(|| match weight {
                Weight::Frequency(_) => stream.pick(&[frequency, -frequency]),
                Weight::Coupling(_) => stream.between(-NEW_COUPLING, NEW_COUPLING),
                Weight::Gain(_) | Weight::Offset(_) => stream.between(-1.0, 1.0),
            });
            (name, value)
        };
        self.settings.weights_of(&self.layout).into_iter().map(entry).collect()
    }
}

/// A frequency's name is its motor's place, and every other name has more words.
fn is_frequency(name: &str) -> bool {
    !name.contains(' ')
}

/// The first parent's weights and any others of the second's, with some that both have taken from the second.
fn mixed(first: &Weights, second: &Weights, mut is_taken: impl FnMut(&str) -> bool) -> Weights {
    let mut child = first.clone();
    let taken = second.iter().filter(|(name, _)| !first.contains_key(*name) || is_taken(name));
    child.extend(taken.map(|(name, &value)| (name.clone(), value)));
    child
}

impl Encoding for DirectWeights {
    type Genes = Weights;
    type Phenotype = Box<dyn Brain>;

    fn random(&self, stream: &mut Stream) -> Weights {
        self.completed(&Weights::new(), stream)
    }

    fn mutate(&self, genes: &Weights, rate: f32, stream: &mut Stream) -> Weights {
        let mut child = self.padded(genes);
        let per_weight = rate / child.len() as f32;
        if stream.chance(rate.min(1.0) * TEMPO_CHANGES) {
            let factor = libm::expf(TEMPO_STEP * stream.normal());
            child.values_mut().for_each(|value| *value = (*value * factor).clamp(-1.0, 1.0));
            return child;
        }
        let step = STEP[0] * libm::powf(STEP[1] / STEP[0], stream.unit());
        for value in child.values_mut() {
            if stream.chance(SIGN_FLIPS * per_weight) {
                *value = -*value;
            }
            if stream.chance(NUDGES * per_weight) {
                *value = (*value + step * stream.normal()).clamp(-1.0, 1.0);
            }
        }
        child
    }

    fn cross(&self, first: &Weights, second: &Weights, stream: &mut Stream) -> Weights {
        mixed(first, second, |_| stream.chance(0.5))
    }

    /// Takes all the weights of one motor from the second parent.
    fn graft(&self, first: &Weights, second: &Weights, stream: &mut Stream) -> Weights {
        let places = Vec::from_iter(second.keys().filter(|name| is_frequency(name)));
        let grafted = places.get(stream.below(places.len()));
        mixed(first, second, |name| name.split(' ').any(|word| grafted.is_some_and(|it| *it == word)))
    }

    fn weights(&self, genes: &Weights) -> Option<Vec<f32>> {
        Some(self.padded(genes).values().map(|value| value / DEVIATION).collect())
    }

    fn with_weights(&self, genes: &Weights, weights: &[f32]) -> Option<Weights> {
        Some(
            self.padded(genes)
                .into_keys()
                .zip(weights.iter().map(|it| (it * DEVIATION).clamp(-1.0, 1.0)))
                .collect(),
        )
    }

    fn to_point(&self, genes: &Weights) -> Option<Vec<f32>> {
        self.weights(genes).filter(|_| !self.layout.motors.is_empty())
    }

    fn nearest_to(&self, point: &[f32]) -> Option<Weights> {
        self.with_weights(&Weights::new(), point)
    }

    fn markings(&self, genes: &Weights) -> Option<Vec<MarkedGene>> {
        let marked =
            |(name, value): (&String, f32)| MarkedGene { marking: Seed::new(0).name(name).bits(), value };
        Some(self.padded(genes).keys().zip(self.weights(genes)?).map(marked).collect())
    }

    fn check(&self, genes: &Weights) -> Result<(), String> {
        if let Some((name, value)) = genes.iter().find(|(_, value)| !(-1.0..=1.0).contains(*value)) {
            return Err(format!("the weight \"{name}\" is {value}, and must be from -1 to 1"));
        }
        let names = BTreeSet::from_iter(self.names());
        if let Some(name) = names.iter().find(|&name| is_frequency(name) && !genes.contains_key(name)) {
            return Err(format!("this body needs a weight \"{name}\""));
        }
        match genes.keys().find(|&name| !names.is_empty() && !names.contains(name)) {
            Some(name) => Err(format!("this body and these settings have no use for the weight \"{name}\"")),
            None if genes.len() > MOST_WEIGHTS => Err(format!("there are over {MOST_WEIGHTS} weights")),
            None => Ok(()),
        }
    }

    fn develop(&self, genes: &Weights) -> Result<Box<dyn Brain>, Rejection> {
        Ok(self.settings.brain(&self.layout, |it| genes.get(&self.layout.name(it)).copied().unwrap_or(0.0)))
    }
}
