//! Compositional pattern-producing networks (Stanley 2007): small feedforward networks whose structure evolves as in NEAT.
//! A body or a brain asks such a network what to put at each place.
//!
//! NEAT numbers each innovation from a counter that the whole population shares. Here a marking is a digest of what the
//! innovation joins or splits. The same innovation thus always gets the same marking, and mutation needs no shared state.

mod network;
mod variation;

use std::collections::BTreeSet;

use base::{Encoding, MarkedGene, Rejection, Seed, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::network::{Activation, Network};
use crate::weight;

/// The id of the input that is always 1. The other inputs follow it, and then the outputs.
const BIAS: u32 = 0;
const MOST_NODES: usize = 100;
const MOST_LINKS: usize = 1000;

/// The settings of a CPPN.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CppnSettings {
    /// The functions that the nodes of a CPPN may compute from the weighted sum `s` of their inputs.
    #[schemars(length(min = 1))]
    pub activations: Vec<Activation>,
}

impl Default for CppnSettings {
    fn default() -> Self {
        use Activation::*;
        Self { activations: vec![Tanh, Step, Gaussian, Sine, Linear] }
    }
}

/// The genes of a CPPN.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cppn {
    /// The hidden nodes and then the outputs. A link leads only to a later node.
    nodes: Vec<Node>,
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Node {
    id: u32,
    activation: Activation,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    from: u32,
    to: u32,
    weight: f32,
}

impl Link {
    fn marking(&self) -> u32 {
        Seed::new(self.from.into()).number(self.to.into()).bits()
    }
}

/// The CPPNs that have some inputs and outputs, and that develop into a `P`.
pub struct CppnEncoding<P> {
    activations: Vec<Activation>,
    /// The number of inputs, with the bias.
    inputs: u32,
    outputs: u32,
    decode: Box<dyn Fn(Network) -> Result<P, Rejection> + Send + Sync>,
    shape: fn(&P) -> u32,
}

impl CppnSettings {
    /// The CPPNs that have these numbers of inputs and outputs, and a bias. `shape` tells apart the bodies, if any, that
    /// `decode` makes of them.
    pub fn encoding<P>(
        &self,
        [inputs, outputs]: [u32; 2],
        decode: impl Fn(Network) -> Result<P, Rejection> + Send + Sync + 'static,
        shape: fn(&P) -> u32,
    ) -> CppnEncoding<P> {
        let activations = self.activations.clone();
        CppnEncoding { activations, inputs: inputs + 1, outputs, decode: Box::new(decode), shape }
    }
}

impl<P> CppnEncoding<P> {
    fn output_ids(&self) -> std::ops::Range<u32> {
        self.inputs..self.inputs + self.outputs
    }

    /// The id of each input and node, in the order in which their values are worked out.
    fn ids(&self, genes: &Cppn) -> Vec<u32> {
        (0..self.inputs).chain(genes.nodes.iter().map(|node| node.id)).collect()
    }
}

impl<P: 'static> Encoding for CppnEncoding<P> {
    type Genes = Cppn;
    type Phenotype = P;

    /// As in NEAT, a founder is minimal: each input is linked straight to each output.
    fn random(&self, stream: &mut Stream) -> Cppn {
        let nodes =
            self.output_ids().map(|id| Node { id, activation: stream.pick(&self.activations) }).collect();
        let ends = self.output_ids().flat_map(|to| (0..self.inputs).map(move |from| (from, to)));
        Cppn {
            nodes,
            links: ends.map(|(from, to)| Link { from, to, weight: weight::random(1.0, stream) }).collect(),
        }
    }

    fn mutate(&self, genes: &Cppn, rate: f32, stream: &mut Stream) -> Cppn {
        self.mutated(genes.clone(), rate, stream)
    }

    fn cross(&self, first: &Cppn, second: &Cppn, stream: &mut Stream) -> Cppn {
        variation::inherit(first, second, |_| stream.chance(0.5))
    }

    /// Takes the function of one node from the second parent, with the weights into that node.
    fn graft(&self, first: &Cppn, second: &Cppn, stream: &mut Stream) -> Cppn {
        let grafted = stream.pick(&first.nodes).id;
        variation::inherit(first, second, |node| node == grafted)
    }

    fn weights(&self, genes: &Cppn) -> Option<Vec<f32>> {
        Some(genes.links.iter().map(|link| link.weight).collect())
    }

    fn with_weights(&self, genes: &Cppn, weights: &[f32]) -> Option<Cppn> {
        let links =
            genes.links.iter().zip(weights).map(|(&link, &it)| Link { weight: weight::clamped(it), ..link });
        Some(Cppn { nodes: genes.nodes.clone(), links: links.collect() })
    }

    fn markings(&self, genes: &Cppn) -> Option<Vec<MarkedGene>> {
        Some(
            genes
                .links
                .iter()
                .map(|link| MarkedGene { marking: link.marking(), value: link.weight })
                .collect(),
        )
    }

    fn check(&self, genes: &Cppn) -> Result<(), String> {
        if genes.nodes.len() > MOST_NODES || genes.links.len() > MOST_LINKS {
            return Err(format!("a CPPN has at most {MOST_NODES} nodes and {MOST_LINKS} links"));
        }
        let (ids, outputs) = (self.ids(genes), Vec::from_iter(self.output_ids()));
        if !ids.ends_with(&outputs) || BTreeSet::from_iter(&ids).len() < ids.len() {
            return Err(format!(
                "this CPPN needs nodes with ids of their own, of which the last are {outputs:?}"
            ));
        }
        let (place, mut joined) = (|id| ids.iter().position(|&it| it == id), BTreeSet::new());
        for &Link { from, to, weight } in &genes.links {
            let is_forward = place(from).zip(place(to)).is_some_and(|(from, to)| from < to);
            if !is_forward || to < self.inputs || !joined.insert([from, to]) {
                return Err(format!(
                    "the link from {from} to {to} is repeated, or does not lead to a later node"
                ));
            }
            weight::check(weight)?;
        }
        Ok(())
    }

    fn develop(&self, genes: &Cppn) -> Result<P, Rejection> {
        (self.decode)(Network::new(genes, &self.ids(genes), self.outputs as usize))
    }

    fn shape(&self, phenotype: &P) -> u32 {
        (self.shape)(phenotype)
    }
}
