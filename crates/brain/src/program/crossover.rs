//! The ways to make one tree of two.

use base::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tree::Tree;

/// Koza (1992) cuts at an operator this often, since most nodes are leaves and swapping those changes little.
const AT_AN_OPERATOR: f32 = 0.9;

/// How two trees are crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Crossover {
    /// A random subtree of the second parent replaces a random subtree of the first, as in Douglas, Klaiber and Smith
    /// (2005).
    Subtree,
    /// A subtree is replaced by the second parent's at the same position, so no child is deeper than its parents.
    OnePoint,
    /// Where both trees have the same shape, each node comes from either parent. Where they differ, each subtree does.
    Uniform,
}

impl Crossover {
    pub(super) fn child(self, first: &Tree, second: &Tree, stream: &mut Stream) -> Tree {
        let swapped = |[own, other]: [usize; 2]| first.with_subtree(own, &second.0[second.subtree(other)]);
        match self {
            Self::Subtree => swapped([first, second].map(|tree| cut(tree, stream))),
            Self::OnePoint => swapped(stream.pick(&common_region(first, second))),
            Self::Uniform => {
                let piece = |indices: [usize; 2]| {
                    let is_inside = first.0[indices[0]].arity() == second.0[indices[1]].arity();
                    let (tree, index) = stream.pick(&[(first, indices[0]), (second, indices[1])]);
                    &tree.0[if is_inside { index..index + 1 } else { tree.subtree(index) }]
                };
                Tree(common_region(first, second).into_iter().flat_map(piece).copied().collect())
            }
        }
    }
}

fn cut(tree: &Tree, stream: &mut Stream) -> usize {
    let wants_operator = tree.size() > 1 && stream.chance(AT_AN_OPERATOR);
    let indices = (0..tree.size()).filter(|&index| (tree.0[index].arity() > 0) == wants_operator);
    stream.pick(&indices.collect::<Vec<_>>())
}

/// The indices, in each tree, of the nodes above which both have the same shape (Poli and Langdon 1998).
fn common_region(first: &Tree, second: &Tree) -> Vec<[usize; 2]> {
    let (mut region, mut own, mut other) = (Vec::new(), 0, 0);
    while own < first.size() {
        region.push([own, other]);
        (own, other) = match first.0[own].arity() == second.0[other].arity() {
            true => (own + 1, other + 1),
            false => (first.subtree(own).end, second.subtree(other).end),
        };
    }
    region
}
