//! A CPPN that is ready to be asked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cppn;

/// No linear node's value goes beyond this, so no chain of them can overflow.
const LARGEST_VALUE: f32 = 8.0;

/// What a node of a CPPN computes from the weighted sum `s` of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    /// `tanh s`
    Tanh,
    /// 1 if `s` is above 0, and else −1.
    Step,
    /// `2 exp(−s²) − 1`, which makes a pattern symmetric.
    Gaussian,
    /// `sin πs`, which makes a pattern repeat.
    Sine,
    /// `s`, within ±8.
    Linear,
    /// NEAT's `1 / (1 + exp(−4.9 s))`.
    Sigmoid,
}

impl Activation {
    fn apply(self, sum: f32) -> f32 {
        match self {
            Self::Tanh => libm::tanhf(sum),
            Self::Step if sum > 0.0 => 1.0,
            Self::Step => -1.0,
            Self::Gaussian => 2.0 * libm::expf(-sum * sum) - 1.0,
            Self::Sine => libm::sinf(std::f32::consts::PI * sum),
            Self::Linear => sum.clamp(-LARGEST_VALUE, LARGEST_VALUE),
            Self::Sigmoid => 1.0 / (1.0 + libm::expf(-4.9 * sum)),
        }
    }
}

/// The function that a CPPN describes.
pub struct Network {
    /// Each node's function, and the index and the weight of each value that it reads.
    nodes: Vec<(Activation, Vec<(usize, f32)>)>,
    /// The bias, the other inputs, and then the nodes.
    values: Vec<f32>,
    outputs: usize,
}

impl Network {
    /// `ids` are those of the inputs and the nodes, in order.
    pub(super) fn new(genes: &Cppn, ids: &[u32], outputs: usize) -> Self {
        let index = |id| ids.iter().position(|&it| it == id).expect("genes are checked when they are read");
        let terms =
            |node| genes.links.iter().filter(move |it| it.to == node).map(|it| (index(it.from), it.weight));
        let nodes = genes.nodes.iter().map(|node| (node.activation, terms(node.id).collect())).collect();
        Self { nodes, values: vec![1.0; ids.len()], outputs }
    }

    /// The outputs for some inputs, which leave out the bias.
    pub fn evaluate(&mut self, inputs: &[f32]) -> &[f32] {
        let first_node = self.values.len() - self.nodes.len();
        self.values[1..first_node].copy_from_slice(inputs);
        for (own, (activation, terms)) in (first_node..).zip(&self.nodes) {
            self.values[own] =
                activation.apply(terms.iter().map(|&(at, weight)| self.values[at] * weight).sum());
        }
        &self.values[self.values.len() - self.outputs..]
    }
}
