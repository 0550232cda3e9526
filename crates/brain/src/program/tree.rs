//! Expression trees, and what they mean.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// No constant, reading or result goes beyond this, so none is ever infinite or undefined.
pub(super) const LARGEST_VALUE: f32 = 1e9;

/// A function in a tree, of the arguments `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Operator {
    /// `a + b`
    #[serde(rename = "+")]
    Add,
    /// `a − b`
    #[serde(rename = "-")]
    Subtract,
    /// `a × b`
    #[serde(rename = "*")]
    Multiply,
    /// `a / b`, or 1 where `b` is 0.
    #[serde(rename = "%")]
    Divide,
    /// `b` if `a < 0`, else `c`.
    Ifltz,
    /// The sine of `a` radians.
    Sin,
    /// The cosine of `a` radians.
    Cos,
}

impl Operator {
    /// All operators. The first five are those of Douglas, Klaiber and Smith (2005).
    pub const ALL: [Self; 7] =
        [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Ifltz, Self::Sin, Self::Cos];

    /// The operator's name in an S-expression.
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "%", "ifltz", "sin", "cos"][self as usize]
    }

    /// How many arguments the operator takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Sin | Self::Cos => 1,
            Self::Ifltz => 3,
            _ => 2,
        }
    }

    /// Applies the operator, which ignores the arguments that it does not take.
    #[inline]
    pub(super) fn apply(self, [a, b, c]: [f32; 3]) -> f32 {
        bounded(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide if b == 0.0 => 1.0,
            Self::Divide => a / b,
            Self::Ifltz if a < 0.0 => b,
            Self::Ifltz => c,
            Self::Sin => libm::sinf(a),
            Self::Cos => libm::cosf(a),
        })
    }
}

#[inline]
pub(super) fn bounded(value: f32) -> f32 {
    value.clamp(-LARGEST_VALUE, LARGEST_VALUE)
}

/// One node of a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Node {
    Call(Operator),
    Constant(f32),
    /// Seconds since the brain's first decision.
    Time,
    Sensor(usize),
}

impl Node {
    pub(super) fn arity(self) -> usize {
        if let Self::Call(operator) = self { operator.arity() } else { 0 }
    }
}

/// One expression. Its nodes are in the order in which they are written, so each subtree is a stretch of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Tree(pub(super) Vec<Node>);

impl Tree {
    /// How many nodes the tree has.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The most operators on a path from the tree's root.
    pub fn depth(&self) -> usize {
        self.fold(|_, depths| depths.iter().map(|depth| depth + 1).max().unwrap_or(0))
    }

    /// The tree's value, worked out node by node. Brains run a compiled form, which must agree with this.
    pub fn value(&self, time: f32, sensors: &[f32]) -> f32 {
        self.fold(|node, arguments: Vec<f32>| match node {
            Node::Call(operator) => operator.apply([0, 1, 2].map(|at| arguments[at % arguments.len()])),
            Node::Constant(value) => value,
            Node::Time => bounded(time),
            Node::Sensor(index) => bounded(sensors[index]),
        })
    }

    /// A tree that always has the same value, without the parts that are plainly idle.
    pub fn simplified(&self) -> Self {
        Self(self.fold(|node, arguments| match node {
            Node::Call(operator) => simplest(operator, arguments),
            terminal => vec![terminal],
        }))
    }

    /// Folds the tree from the leaves up: `make` gets each node, and the results for its arguments.
    pub(super) fn fold<T>(&self, mut make: impl FnMut(Node, Vec<T>) -> T) -> T {
        let mut made = Vec::new();
        for &node in self.0.iter().rev() {
            let arguments = made.drain(made.len() - node.arity()..).rev().collect();
            made.push(make(node, arguments));
        }
        made.pop().expect("a tree has a root")
    }

    /// The nodes of the subtree whose root is at `start`.
    pub(super) fn subtree(&self, start: usize) -> Range<usize> {
        let (mut end, mut open) = (start, 1);
        while open > 0 {
            (open, end) = (open + self.0[end].arity() - 1, end + 1);
        }
        start..end
    }

    /// A copy of the tree, with other nodes in place of the subtree at `start`.
    pub(super) fn with_subtree(&self, start: usize, nodes: &[Node]) -> Self {
        Self([&self.0[..start], nodes, &self.0[self.subtree(start).end..]].concat())
    }
}

/// Simplifies one call. Each rule holds exactly in floating point, since all values are finite.
fn simplest(operator: Operator, mut arguments: Vec<Vec<Node>>) -> Vec<Node> {
    use Operator::*;
    let known = |at: usize| match arguments[at % arguments.len()][..] {
        [Node::Constant(value)] => Some(value),
        _ => None,
    };
    let are_alike = matches!(&arguments[..], [.., before, last] if before == last);
    let constant = |value: f32| vec![Node::Constant(value + 0.0)];
    let kept = match (operator, [0, 1, 2].map(known)) {
        (_, [Some(a), Some(b), Some(c)]) => return constant(operator.apply([a, b, c])),
        (Multiply, [Some(0.0), ..] | [_, Some(0.0), _]) => return constant(0.0),
        (Divide, [_, Some(0.0), _]) => return constant(1.0),
        (Subtract, _) if are_alike => return constant(0.0),
        (Divide, _) if are_alike => return constant(1.0),
        (Add | Subtract, [_, Some(0.0), _]) | (Multiply | Divide, [_, Some(1.0), _]) => 0,
        (Add, [Some(0.0), ..]) | (Multiply, [Some(1.0), ..]) => 1,
        (Ifltz, [Some(test), ..]) => 1 + usize::from(test >= 0.0),
        (Ifltz, _) if are_alike => 1,
        _ => return [vec![Node::Call(operator)], arguments.concat()].concat(),
    };
    arguments.swap_remove(kept)
}
