//! Trees compiled to one straight run of instructions, in which whatever they share is worked out once.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::{Diagram, Link, Stream};

use super::tree::{LARGEST_VALUE, Node, Operator, Tree, bounded};
use super::{Listing, Vocabulary};
use crate::Brain;
use crate::dataflow::{Dataflow, Transcript, Value};

/// An operator, and the indices of its operands among the values.
type Instruction = (Operator, [usize; 3]);

#[derive(Clone)]
pub(super) struct Interpreter {
    code: Arc<Code>,
    /// The time, the sensors, the constants, and the result of each instruction.
    values: Vec<f32>,
    seconds: f64,
}

struct Code {
    /// The trees, simplified.
    trees: Vec<Tree>,
    sensors: usize,
    instructions: Vec<Instruction>,
    /// The index of each tree's value.
    roots: Vec<usize>,
}

impl Interpreter {
    pub(super) fn new(trees: &[Tree], sensors: usize) -> Self {
        let trees: Vec<Tree> = trees.iter().map(Tree::simplified).collect();
        let (mut values, mut constants) = (vec![0.0; 1 + sensors], BTreeMap::new());
        for node in trees.iter().flat_map(|tree| &tree.0) {
            if let Node::Constant(value) = *node {
                constants.entry(value.to_bits()).or_insert_with(|| {
                    values.push(value);
                    values.len() - 1
                });
            }
        }
        let (mut instructions, mut results) = (Vec::new(), BTreeMap::new());
        let mut slot = |node: Node, operands: Vec<usize>| match node {
            Node::Time => 0,
            Node::Sensor(index) => 1 + index,
            Node::Constant(value) => constants[&value.to_bits()],
            Node::Call(operator) => {
                let instruction = (operator, [0, 1, 2].map(|at| operands[at % operands.len()]));
                *results.entry(instruction).or_insert_with(|| {
                    instructions.push(instruction);
                    values.push(0.0);
                    values.len() - 1
                })
            }
        };
        let roots = trees.iter().map(|tree| tree.fold(&mut slot)).collect();
        Self { code: Arc::new(Code { trees, sensors, instructions, roots }), values, seconds: 0.0 }
    }
}

impl Brain for Interpreter {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let Self { code, values, seconds } = self;
        values[0] = bounded(*seconds as f32);
        values[1..].iter_mut().zip(sensors).for_each(|(value, &reading)| *value = bounded(reading));
        let first = values.len() - code.instructions.len();
        for (result, &(operator, operands)) in (first..).zip(&code.instructions) {
            values[result] = operator.apply(operands.map(|slot| values[slot]));
        }
        effectors.iter_mut().zip(&code.roots).for_each(|(it, &root)| *it = values[root].clamp(-1.0, 1.0));
        *seconds += f64::from(period);
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let bounded = |value: Value<'a>| value.clamp(-LARGEST_VALUE, LARGEST_VALUE);
        let mut values =
            Vec::from_iter([flow.decisions() * period].iter().chain(sensors).map(|&it| bounded(it)));
        let constants = &self.values[values.len()..self.values.len() - self.code.instructions.len()];
        values.extend(constants.iter().map(|&it| flow.constant(it)));
        for &(operator, operands) in &self.code.instructions {
            let [a, b, c] = operands.map(|slot| values[slot]);
            values.push(bounded(match operator {
                Operator::Add => a + b,
                Operator::Subtract => a - b,
                Operator::Multiply => a * b,
                Operator::Divide => a.divided(b, 1.0),
                Operator::Ifltz => a.if_less(0.0, b, c),
                Operator::Sin => a.call("sin"),
                Operator::Cos => a.call("cos"),
            }));
        }
        Ok(self.code.roots.iter().map(|&root| values[root].clamp(-1.0, 1.0)).collect())
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn is_deterministic(&self) -> bool {
        true
    }

    /// The leaves of all trees change places, and then the trees do.
    fn scramble(&mut self, stream: &mut Stream) -> bool {
        let mut trees = self.code.trees.clone();
        let leaves: Vec<&mut Node> =
            trees.iter_mut().flat_map(|tree| &mut tree.0).filter(|node| node.arity() == 0).collect();
        let mut shuffled: Vec<Node> = leaves.iter().map(|leaf| **leaf).collect();
        stream.shuffle(&mut shuffled);
        leaves.into_iter().zip(shuffled).for_each(|(leaf, other)| *leaf = other);
        stream.shuffle(&mut trees);
        *self = Self { seconds: self.seconds, ..Self::new(&trees, self.code.sensors) };
        true
    }

    /// Shows which sensors each effector's tree reads. The listing has the rest.
    fn diagram(&self) -> Diagram {
        let Code { trees, sensors, .. } = &*self.code;
        let reads_time = trees.iter().any(|tree| tree.0.contains(&Node::Time));
        let (nodes, mut ends) = (Vec::from_iter(reads_time.then(|| "t".to_owned())), Vec::new());
        for (effector, tree) in (1 + sensors + nodes.len()..).zip(trees) {
            ends.extend(tree.0.iter().filter_map(|node| match node {
                Node::Constant(_) => Some([0, effector]),
                Node::Sensor(index) => Some([1 + index, effector]),
                Node::Time => Some([1 + sensors, effector]),
                Node::Call(_) => None,
            }));
        }
        ends.sort_unstable();
        ends.dedup();
        let links = ends.into_iter().map(|[from, to]| Link::weighted(from, to, 1.0)).collect();
        Diagram { nodes, links }
    }

    fn listing(&self, sensors: &[String], effectors: &[String]) -> Listing {
        let vocabulary = Vocabulary::of(sensors);
        let trees = self.code.trees.iter().map(|tree| vocabulary.print(tree));
        effectors.iter().zip(trees).map(|(name, tree)| [name.clone(), tree]).collect()
    }
}
