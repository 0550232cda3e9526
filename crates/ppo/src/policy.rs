//! What PPO learns, as it is stored and inherited.

use serde::{Deserialize, Serialize};

/// A standardised input is clipped to this many standard deviations.
pub const FURTHEST: f32 = 10.0;
/// Keeps an input that never varies from being divided by zero.
const LEAST_VARIANCE: f32 = 1e-8;

/// What to multiply an input by, once its mean has been taken off.
pub fn standardising_factor(variance: f32) -> f32 {
    1.0 / (variance + LEAST_VARIANCE).sqrt()
}

/// An input as the networks read it.
pub fn standardised(input: f32, mean: f32, factor: f32) -> f32 {
    ((input - mean) * factor).clamp(-FURTHEST, FURTHEST)
}

/// The size of a policy's networks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How many numbers the policy reads.
    pub inputs: usize,
    /// The neurons in each hidden layer, of the actor and of the critic alike.
    pub hidden: Vec<usize>,
    /// How many numbers the policy writes.
    pub outputs: usize,
}

impl Shape {
    /// The inputs and the neurons of each layer of a network that has so many outputs.
    pub fn layers(&self, outputs: usize) -> impl Iterator<Item = [usize; 2]> {
        let inputs = std::iter::once(self.inputs).chain(self.hidden.iter().copied());
        inputs.zip(self.hidden.iter().copied().chain([outputs])).map(<[usize; 2]>::from)
    }

    /// How many numbers each of a policy's [lists](Policy::lists) has.
    fn lengths(&self) -> [usize; 5] {
        let weights = |outputs| self.layers(outputs).map(|[inputs, neurons]| (1 + inputs) * neurons).sum();
        [self.inputs, self.inputs, weights(self.outputs), self.outputs, weights(1)]
    }

    /// How many numbers a trained policy of this shape has.
    pub fn numbers(&self) -> usize {
        self.lengths().iter().sum()
    }

    /// The policy of this shape that has these [numbers](Policy::numbers). With none, it is untrained.
    pub fn policy(&self, mut numbers: &[f32]) -> Policy {
        let list = |length: usize| numbers.split_off(..length).unwrap_or_default().to_vec();
        let [means, variances, actor, log_deviations, critic] = self.lengths().map(list);
        Policy { means, variances, actor, log_deviations, critic }
    }

    /// Says why a policy from a file is not of this shape.
    pub fn check(&self, policy: &Policy) -> Result<(), String> {
        if policy.is_trained() && policy.lists().map(<[f32]>::len) != self.lengths() {
            let (Self { inputs, hidden, outputs }, reads, writes) =
                (self, policy.means.len(), policy.log_deviations.len());
            return Err(format!(
                "its policy reads {reads} numbers and writes {writes}, and is not of the size that these settings need: \
                 {inputs} inputs, hidden layers of {hidden:?} and {outputs} outputs; tasks differ in what they observe"
            ));
        }
        let is_valid =
            policy.numbers().iter().all(|it| it.is_finite()) && policy.variances.iter().all(|&it| it >= 0.0);
        if is_valid { Ok(()) } else { Err("its numbers must be finite, and no variance negative".into()) }
    }
}

/// A Gaussian policy and its critic. The default is untrained, and has no numbers.
///
/// Each network is a list of layers, and a layer is its neurons' biases and then their weights for each input in turn. Hidden
/// layers use tanh, and the last is linear.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    /// The mean of each input.
    pub means: Vec<f32>,
    /// The variance of each input.
    pub variances: Vec<f32>,
    /// The network that gives the mean of each action.
    pub actor: Vec<f32>,
    /// The logarithm of the standard deviation with which each action explores.
    pub log_deviations: Vec<f32>,
    /// The network that gives the value of a state.
    pub critic: Vec<f32>,
}

impl Policy {
    fn lists(&self) -> [&[f32]; 5] {
        [&self.means, &self.variances, &self.actor, &self.log_deviations, &self.critic]
    }

    /// Whether the policy has any numbers.
    pub fn is_trained(&self) -> bool {
        self.lists().iter().any(|it| !it.is_empty())
    }

    /// All the policy's numbers, in one list.
    pub fn numbers(&self) -> Vec<f32> {
        self.lists().concat()
    }
}
