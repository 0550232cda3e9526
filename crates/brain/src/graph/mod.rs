//! Brains that live in a body's parts: a circuit in each node of the body graph, and one at the centre.
//!
//! A node's circuit is copied into every part that grows from the node.

mod circuit;
mod function;
mod gentle;
mod markings;
mod network;
mod rhythm;
mod single;
mod variation;
mod weights;
mod wiring;

use base::Invalid;
use genome::GenomeKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::circuit::{Circuit, Input, Role, Source, Tag, Unit};
pub use self::function::Function;
pub use self::network::{Grown, Part, grow};
pub use self::rhythm::{Bearing, Joints};
pub(crate) use self::single::SingleCircuit;
pub use self::wiring::Wiring;

/// A neural network whose structure evolves, as in Sims' creatures. Each segment of a `graph` body has a graph of
/// sensors, neurons and effectors, and there may be a central brain of neurons only. A designed body has one graph, which
/// reaches all its sensors and effectors.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NeuralGraph {
    /// What a neuron may compute from its weighted inputs `a`, `b`, `c` and `d`. Values stay within ±8.
    #[schemars(length(min = 1))]
    pub neurons: Vec<Function>,
    /// Where neurons may be, in a `graph` body.
    pub control: Control,
    /// Whether a segment's units may read those of its parent and children, as in Sims' creatures.
    pub neighbours: bool,
    /// The most neurons in one segment, and in the central brain. A designed body may have this many for each effector.
    #[schemars(range(min = 1, max = 100))]
    pub most_neurons: usize,
    /// How often the neurons update in each control period. A signal passes one neuron per update.
    #[schemars(range(min = 1, max = 16))]
    pub updates: usize,
    /// In a `graph` body: whether each new joint gets an oscillator, and a path from the direction of the first landmark. If
    /// not, a new segment's circuit is random, as in Sims' creatures.
    pub rhythm: bool,
    /// How a mutant's circuits differ from its parent's. In a designed body the default is `sims`.
    pub mutation: Mutation,
}

/// How a mutant differs from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mutation {
    /// A mutant [keeps most of what works](creatures.md#variation).
    Gentle,
    /// Mutation follows the steps of Sims (1994).
    Sims,
}

/// Where neurons may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Control {
    /// Neurons are in the segments and in a central brain.
    Mixed,
    /// Neurons are only in the segments.
    Distributed,
    /// Neurons are only in a central brain, through which every signal passes.
    Central,
}

impl Default for NeuralGraph {
    fn default() -> Self {
        Self {
            neurons: Function::ALL.to_vec(),
            control: Control::Mixed,
            neighbours: true,
            most_neurons: 6,
            updates: 2,
            rhythm: true,
            mutation: Mutation::Gentle,
        }
    }
}

impl NeuralGraph {
    /// Returns these settings, or refuses a kind of genome that a neural graph cannot have.
    pub fn with_genome(self, genome: &GenomeKind) -> Result<Self, Invalid> {
        crate::require_direct("neural-graph", genome).map(|()| self)
    }
}
