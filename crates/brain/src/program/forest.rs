//! The genome of a `program` brain: its trees.

use base::{Encoding, Rejection, Stream};
use serde::{Deserialize, Serialize};

use super::Program;
use super::machine::Machine;
use super::tree::{Node, Operator, Tree, bounded};
use crate::{Brain, Ports};

/// An operator is tried so often for a tree within the limits, and then leaves the parent's as it is.
const ATTEMPTS: usize = 8;
/// A nudge's deviation is between these powers of ten, times the size of the constant.
const NUDGES: [f32; 2] = [-2.0, 0.0];

/// A tree for each effector.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Forest {
    trees: Vec<Tree>,
}

/// The encoding of such genomes.
pub(crate) struct Forests {
    pub rules: Program,
    pub ports: Ports,
}

impl Forests {
    /// A random tree with as many of `size` nodes as its operators and `depth` allow.
    fn grow(&self, size: usize, depth: usize, stream: &mut Stream) -> Vec<Node> {
        let fitting: Vec<Operator> =
            self.rules.operators.iter().copied().filter(|it| depth > 0 && it.arity() < size).collect();
        if fitting.is_empty() {
            return vec![self.leaf(stream)];
        }
        let operator = stream.pick(&fitting);
        let mut nodes = vec![Node::Call(operator)];
        for later in (0..operator.arity()).rev() {
            let most = size - nodes.len() - later;
            let share = if later == 0 { most } else { 1 + stream.below(most) };
            nodes.extend(self.grow(share, depth - 1, stream));
        }
        nodes
    }

    fn leaf(&self, stream: &mut Stream) -> Node {
        if stream.chance(self.rules.constant_share as f32) {
            return Node::Constant(
                stream.between(self.rules.constants[0] as f32, self.rules.constants[1] as f32),
            );
        }
        match stream.below(self.ports.sensors + usize::from(self.rules.time)) {
            index if index < self.ports.sensors => Node::Sensor(index),
            _ if self.rules.time => Node::Time,
            _ => Node::Constant(0.0),
        }
    }

    fn mutant(&self, tree: &Tree, stream: &mut Stream) -> Tree {
        let constants: Vec<(usize, f32)> = (tree.0.iter().enumerate())
            .filter_map(
                |(place, node)| if let Node::Constant(value) = node { Some((place, *value)) } else { None },
            )
            .collect();
        if stream.chance(self.rules.nudging as f32) && !constants.is_empty() {
            let (place, value) = stream.pick(&constants);
            let deviation = libm::exp10f(stream.between(NUDGES[0], NUDGES[1])) * value.abs().max(0.1);
            return tree.with_subtree(place, &[Node::Constant(bounded(value + deviation * stream.normal()))]);
        }
        let scion = self.grow(1 + stream.below(self.rules.initial_nodes), self.rules.most_depth, stream);
        tree.with_subtree(stream.below(tree.size()), &scion)
    }

    fn excess(&self, tree: &Tree) -> Option<String> {
        let Program { most_nodes, most_depth, .. } = self.rules;
        match (tree.size(), tree.depth()) {
            (size, _) if size > most_nodes => {
                Some(format!("has {size} nodes, and most_nodes is {most_nodes}"))
            }
            (_, depth) if depth > most_depth => {
                Some(format!("is {depth} deep, and most_depth is {most_depth}"))
            }
            _ => None,
        }
    }

    fn vary(&self, tree: &mut Tree, mut change: impl FnMut(&Tree) -> Tree) {
        if let Some(child) = (0..ATTEMPTS).map(|_| change(tree)).find(|it| self.excess(it).is_none()) {
            *tree = child;
        }
    }
}

impl Encoding for Forests {
    type Genes = Forest;
    type Phenotype = Box<dyn Brain>;

    fn random(&self, stream: &mut Stream) -> Forest {
        let tree = |_| Tree(self.grow(self.rules.initial_nodes, self.rules.most_depth, stream));
        Forest { trees: (0..self.ports.effectors).map(tree).collect() }
    }

    /// The rate is the mean number of mutations.
    fn mutate(&self, genes: &Forest, rate: f32, stream: &mut Stream) -> Forest {
        let mut child = genes.clone();
        for _ in 0..rate as usize + usize::from(stream.chance(rate.fract())) {
            self.vary(&mut child.trees[stream.below(self.ports.effectors)], |it| self.mutant(it, stream));
        }
        child
    }

    fn cross(&self, first: &Forest, second: &Forest, stream: &mut Stream) -> Forest {
        let (mut child, crossed) = (first.clone(), stream.below(self.ports.effectors));
        for (index, (own, other)) in child.trees.iter_mut().zip(&second.trees).enumerate() {
            if index == crossed {
                self.vary(own, |own| self.rules.crossover.child(own, other, stream));
            } else if stream.chance(self.rules.mixing as f32) {
                own.clone_from(other);
            }
        }
        child
    }

    fn graft(&self, first: &Forest, second: &Forest, stream: &mut Stream) -> Forest {
        let (mut child, scion) = (first.clone(), stream.below(self.ports.effectors));
        child.trees[scion].clone_from(&second.trees[scion]);
        child
    }

    fn check(&self, genes: &Forest) -> Result<(), String> {
        let Ports { sensors, effectors } = self.ports;
        if genes.trees.len() != effectors {
            return Err(format!(
                "this body needs a tree for each effector: {effectors}, not {}",
                genes.trees.len()
            ));
        }
        let unknown = |node: &Node| match node {
            Node::Sensor(index) if *index >= sensors => {
                Some(format!("reads s{index}, and there are {sensors} sensors, counted from s0"))
            }
            _ => None,
        };
        for (number, tree) in (1..).zip(&genes.trees) {
            if let Some(fault) = self.excess(tree).or_else(|| tree.0.iter().find_map(unknown)) {
                return Err(format!("tree {number} {fault}"));
            }
        }
        Ok(())
    }

    fn develop(&self, genes: &Forest) -> Result<Box<dyn Brain>, Rejection> {
        Ok(Box::new(Machine::new(&genes.trees, self.ports.sensors)))
    }
}
