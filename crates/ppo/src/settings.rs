//! The settings of PPO.

use base::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Shape;
use crate::matrix::LANES;

/// The most decisions between two updates, all of which are kept in memory.
const LARGEST_BATCH: usize = 65_536;
/// The room that a decision takes besides its inputs and actions, counted in floats.
const SAMPLE_OVERHEAD: usize = 32;

/// The settings of PPO. The defaults are those of Evolution Gym's paper.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ppo {
    /// How many episodes are played side by side.
    #[schemars(range(min = 1, max = 256))]
    pub episodes: usize,
    /// The decisions in each of those episodes between two updates.
    #[schemars(range(min = 1, max = LARGEST_BATCH))]
    pub rollout: usize,
    /// The decisions behind each step of the gradient.
    #[schemars(range(min = 2, max = LARGEST_BATCH))]
    pub minibatch: usize,
    /// How often an update goes through its decisions.
    #[schemars(range(min = 1, max = 100))]
    pub epochs: usize,
    /// Adam's learning rate.
    #[schemars(range(min = 0.0, max = 0.1))]
    pub rate: f64,
    /// The discount, γ, for each decision by which a reward is delayed.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub discount: f64,
    /// The λ of generalised advantage estimation.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub lambda: f64,
    /// How far from 1 the ratio of an action's new and old probabilities may go, and still count.
    #[schemars(range(min = 0.001, max = 1.0))]
    pub clip: f64,
    /// The weight in the loss of the policy's entropy, which keeps it exploring.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub entropy: f64,
    /// The weight in the loss of the critic's squared error.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub value: f64,
    /// A longer gradient is shortened to this length.
    #[schemars(range(min = 0.001, max = 1000.0))]
    pub gradient_norm: f64,
    /// The standard deviation with which a new policy explores. Commands go from −1 to 1.
    #[schemars(range(min = 0.01, max = 10.0))]
    pub exploration: f64,
}

impl Default for Ppo {
    fn default() -> Self {
        Self {
            episodes: 4,
            rollout: 128,
            minibatch: 128,
            epochs: 4,
            rate: 2.5e-4,
            discount: 0.99,
            lambda: 0.95,
            clip: 0.1,
            entropy: 0.01,
            value: 0.5,
            gradient_norm: 0.5,
            exploration: 1.0,
        }
    }
}

impl Ppo {
    /// The decisions between two updates.
    pub fn batch(&self) -> usize {
        self.episodes * self.rollout
    }

    /// About how many bytes it takes to train a policy of which so many copies act together.
    pub fn bytes(&self, shape: &Shape, copies: usize) -> usize {
        let samples = self.batch() * (copies * (shape.inputs + shape.outputs) + SAMPLE_OVERHEAD);
        // Both networks keep each layer's outputs, and the errors of two layers.
        let widest = shape.hidden.iter().copied().max().unwrap_or(0).max(shape.outputs);
        let row =
            shape.inputs + 2 * (shape.hidden.iter().sum::<usize>() + 2 * widest + shape.outputs + 2 * LANES);
        size_of::<f32>() * (samples + self.minibatch * copies * row + 4 * shape.numbers())
    }

    /// Refuses settings that cannot work together.
    pub fn check(&self) -> Result<(), Invalid> {
        let (batch, minibatch) = (self.batch(), self.minibatch);
        if batch > LARGEST_BATCH {
            Err(Invalid::at(
                "rollout",
                format!("episodes times rollout is {batch}, and may be at most {LARGEST_BATCH}"),
            ))
        } else if minibatch > batch {
            Err(Invalid::at(
                "minibatch",
                format!("minibatch ({minibatch}) is more than episodes times rollout ({batch})"),
            ))
        } else {
            Ok(())
        }
    }
}
