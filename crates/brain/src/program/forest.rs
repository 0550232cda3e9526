//! The genome of a `program` brain: its trees.

use base::{Encoding, Rejection, Stream};
use serde::{Deserialize, Serialize};

use super::Program;
use super::interpreter::Interpreter;
use super::tree::{Node, Operator, Tree, bounded};
use crate::{Brain, Ports};

/// A variation is tried this many times for a tree within the limits, and then leaves the parent's tree as it is.
const ATTEMPTS: usize = 8;
/// A nudge's deviation is between these powers of ten, times the size of the constant.
const NUDGES: [f32; 2] = [-2.0, 0.0];

/// A tree for each effector.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Forest {
    trees: Vec<Tree>,
}

/// The encoding of `program` brains.
pub(crate) struct ForestEncoding {
    pub settings: Program,
    pub ports: Ports,
}

impl ForestEncoding {
    /// A random tree with as many of `size` nodes as its operators and `depth` allow.
    fn grow(&self, size: usize, depth: usize, stream: &mut Stream) -> Vec<Node> {
        let fitting: Vec<Operator> =
            self.settings.operators.iter().copied().filter(|it| depth > 0 && it.arity() < size).collect();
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
        if stream.chance(self.settings.constant_share as f32) {
            let [least, most] = self.settings.constants;
            return Node::Constant(stream.between(least as f32, most as f32));
        }
        match stream.below(self.ports.sensors + usize::from(self.settings.time)) {
            index if index < self.ports.sensors => Node::Sensor(index),
            _ if self.settings.time => Node::Time,
            _ => Node::Constant(0.0),
        }
    }

    fn mutant(&self, tree: &Tree, stream: &mut Stream) -> Tree {
        let constants: Vec<(usize, f32)> = (tree.0.iter().enumerate())
            .filter_map(
                |(index, node)| if let Node::Constant(value) = node { Some((index, *value)) } else { None },
            )
            .collect();
        if stream.chance(self.settings.nudging as f32) && !constants.is_empty() {
            let (index, value) = stream.pick(&constants);
            let deviation = libm::exp10f(stream.between(NUDGES[0], NUDGES[1])) * value.abs().max(0.1);
            return tree.with_subtree(index, &[Node::Constant(bounded(value + deviation * stream.normal()))]);
        }
        let grafted =
            self.grow(1 + stream.below(self.settings.initial_nodes), self.settings.most_depth, stream);
        tree.with_subtree(stream.below(tree.size()), &grafted)
    }

    fn excess(&self, tree: &Tree) -> Option<String> {
        let Program { most_nodes, most_depth, .. } = self.settings;
        let (size, depth) = (tree.size(), tree.depth());
        if size > most_nodes {
            return Some(format!("has {size} nodes, and most_nodes is {most_nodes}"));
        }
        (depth > most_depth).then(|| format!("is {depth} deep, and most_depth is {most_depth}"))
    }

    fn vary(&self, tree: &mut Tree, mut change: impl FnMut(&Tree) -> Tree) {
        if let Some(child) = (0..ATTEMPTS).map(|_| change(tree)).find(|it| self.excess(it).is_none()) {
            *tree = child;
        }
    }
}

impl Encoding for ForestEncoding {
    type Genes = Forest;
    type Phenotype = Box<dyn Brain>;

    fn random(&self, stream: &mut Stream) -> Forest {
        let tree = |_| Tree(self.grow(self.settings.initial_nodes, self.settings.most_depth, stream));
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
                self.vary(own, |own| self.settings.crossover.child(own, other, stream));
            } else if stream.chance(self.settings.mixing as f32) {
                own.clone_from(other);
            }
        }
        child
    }

    fn graft(&self, first: &Forest, second: &Forest, stream: &mut Stream) -> Forest {
        let (mut child, grafted) = (first.clone(), stream.below(self.ports.effectors));
        child.trees[grafted].clone_from(&second.trees[grafted]);
        child
    }

    fn check(&self, genes: &Forest) -> Result<(), String> {
        let Ports { sensors, effectors } = self.ports;
        if genes.trees.len() != effectors {
            let given = genes.trees.len();
            return Err(format!("this body needs a tree for each effector: {effectors}, not {given}"));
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
        Ok(Box::new(Interpreter::new(&genes.trees, self.ports.sensors)))
    }
}
