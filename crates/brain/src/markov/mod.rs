//! Markov brains (Hintze et al. 2017), as MABE has them.

mod gate;

use base::{Diagram, Link, Seed, Stream, word_for};
use genome::{Codon, Genes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::gate::{Gate, GateType};
use crate::dataflow::{Dataflow, Transcript, Value};
use crate::{Blueprint, Brain, Ports};

/// No node goes beyond this, so no loop of gates can overflow.
const LARGEST_VALUE: f32 = 8.0;

/// A Markov brain: a network of logic gates. Its nodes are the sensors, the effectors and some hidden nodes. Every gate
/// reads the last values of up to four nodes, and adds to up to four effectors or hidden nodes, which start each decision
/// at zero. In a `circular` or `multi` genome each gate begins at a start codon, so the number of gates evolves. A
/// `direct` genome has a fixed number.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Markov {
    /// The number of hidden nodes, which only the brain reads.
    #[schemars(range(min = 0, max = 200))]
    hidden: usize,
    /// The types of gate. `deterministic` and `probabilistic` gates give only 0 or 1, so alone they can drive a motor
    /// only one way.
    #[schemars(length(min = 1, max = 4))]
    gates: Vec<GateType>,
    /// How many gates of each type a founder is given.
    #[schemars(range(min = 1, max = 100))]
    each: usize,
}

impl Default for Markov {
    fn default() -> Self {
        let gates = vec![GateType::Deterministic, GateType::Arithmetic, GateType::Weighted];
        Self { hidden: 4, gates, each: 4 }
    }
}

impl Blueprint for Markov {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        let (written, mut gates) = (ports.effectors + self.hidden, Vec::new());
        for kind in GateType::ALL.into_iter().filter(|kind| self.gates.contains(kind)) {
            let codon = Codon { code: kind as u8, count: self.each };
            gates
                .extend(genes.each(codon, |genes| Gate::read(kind, genes, ports.sensors + written, written)));
        }
        let (nodes, next) = (vec![0.0; ports.sensors + written], vec![0.0; written]);
        Box::new(Network { ports, gates, nodes, next, stream: Seed::new(0).stream() })
    }
}

#[derive(Clone)]
struct Network {
    ports: Ports,
    gates: Vec<Gate>,
    /// The sensors, the effectors, and the hidden nodes.
    nodes: Vec<f32>,
    /// The next values of all nodes but the sensors.
    next: Vec<f32>,
    stream: Stream,
}

impl Brain for Network {
    fn think(&mut self, _period: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.nodes[..sensors.len()].copy_from_slice(sensors);
        for gate in &self.gates {
            gate.fire(&self.nodes, &mut self.next, &mut self.stream);
        }
        for (node, next) in self.nodes[sensors.len()..].iter_mut().zip(&mut self.next) {
            *node = std::mem::take(next).clamp(-LARGEST_VALUE, LARGEST_VALUE);
        }
        for (effector, node) in effectors.iter_mut().zip(&self.nodes[sensors.len()..]) {
            *effector = node.clamp(-1.0, 1.0);
        }
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, _period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let memories = Vec::from_iter(self.next.iter().map(|_| flow.memory(0.0)));
        let nodes = Vec::from_iter(sensors.iter().copied().chain(memories.iter().map(|it| it.value)));
        let mut next = vec![flow.constant(0.0); memories.len()];
        for gate in &self.gates {
            gate.outputs
                .iter()
                .zip(gate.transcribe(flow, &nodes)?)
                .for_each(|(&node, value)| next[node] = next[node] + value);
        }
        let written = Vec::from_iter(
            memories.iter().zip(next).map(|(it, next)| it.store(next.clamp(-LARGEST_VALUE, LARGEST_VALUE))),
        );
        Ok(written[..self.ports.effectors].iter().map(|node| node.clamp(-1.0, 1.0)).collect())
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn is_deterministic(&self) -> bool {
        self.gates.iter().all(|gate| gate.kind != GateType::Probabilistic)
    }

    fn begin(&mut self, stream: Stream) {
        self.stream = stream;
    }

    fn neurons(&self) -> &[f32] {
        &self.nodes[self.ports.sensors + self.ports.effectors..]
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        for gate in &mut self.gates {
            gate.inputs.iter_mut().for_each(|node| *node = stream.below(self.nodes.len()));
            gate.outputs.iter_mut().for_each(|node| *node = stream.below(self.next.len()));
        }
        true
    }

    fn diagram(&self) -> Diagram {
        let (Ports { sensors, effectors }, hidden) = (self.ports, self.neurons().len());
        let diagram_node = |node: usize| match node.checked_sub(sensors) {
            None => 1 + node,
            Some(effector) if effector < effectors => 1 + sensors + hidden + self.gates.len() + effector,
            Some(_) => 1 + node - effectors,
        };
        let (mut nodes, mut links) = (vec!["hidden".into(); hidden], Vec::new());
        for (own, gate) in (1 + sensors + hidden..).zip(&self.gates) {
            nodes.push(word_for(gate.kind));
            links.extend(gate.inputs.iter().map(|&node| Link::weighted(diagram_node(node), own, 1.0)));
            links.extend(
                gate.outputs.iter().map(|&node| Link::weighted(own, diagram_node(sensors + node), 1.0)),
            );
        }
        Diagram { nodes, links }
    }
}
