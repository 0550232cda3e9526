//! Which worlds can share a batch, and how their models are put side by side.

use std::hash::{DefaultHasher, Hash, Hasher};

use fearless_simd::Simd;

use super::instructions;
use super::tree::BatchTree;
use crate::Simulation;
use crate::lanes::LANES;
use crate::model::{Model, Tree};

pub(super) const MAX_TREES: usize = 4;
/// The most degrees of freedom of a tree. Four such trees have 32 quads of `u`.
pub(super) const MAX_DOFS: usize = 32;

/// Simulations with equal keys can share a batch. They have the same links, joined in the same way, with servos in the same
/// places. Their shapes, masses, motors, time steps and surroundings may all differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BatchKey(pub u64);

impl Simulation {
    /// The simulation's key, if it can be stepped in a [`Batch`](super::Batch) on this processor. It can have up to four
    /// trees of up to 32 degrees of freedom, which must all be free, and no equality, tendon or motor on a site.
    pub fn batch_key(&self) -> Option<BatchKey> {
        let (model, mut hasher) = (&*self.model, DefaultHasher::new());
        let fits = |tree: &Tree| tree.is_free && tree.blocks.len() * LANES <= MAX_DOFS;
        let fits = model.trees.len() <= MAX_TREES && model.trees.iter().all(fits) && !model.has_linkage();
        structure(model).for_each(|numbers| numbers.hash(&mut hasher));
        instructions().filter(|_| fits).map(|_| BatchKey(hasher.finish()))
    }
}

/// All that the worlds of a batch have in common.
fn structure(model: &Model) -> impl Iterator<Item = [usize; 3]> {
    model.trees.iter().flat_map(|tree| {
        let links = tree.links.iter().map(|link| [link.parent, link.dofs.start, link.dofs.end]);
        let servos = tree.servos.iter().map(|&at| [at, model.motors[at].link.index, model.motors[at].axis]);
        std::iter::once([tree.links.len(), tree.servos.len(), 0]).chain(links).chain(servos)
    })
}

/// The trees of a batch that has these models in its lanes.
pub(super) fn trees<S: Simd>(simd: S, models: [Option<&Model>; LANES]) -> Vec<BatchTree<S>> {
    let first = *models.iter().flatten().next().expect("a batch has worlds");
    let has_external_forces = models.iter().flatten().any(|model| model.has_external_forces());
    let mut trees =
        Vec::from_iter(first.trees.iter().map(|tree| BatchTree::new(simd, first, tree, has_external_forces)));
    for (lane, model) in models.into_iter().enumerate().filter_map(|(lane, it)| Some((lane, it?))) {
        assert!(structure(model).eq(structure(first)), "the worlds of a batch must have equal keys");
        trees.iter_mut().zip(&model.trees).for_each(|(tree, own)| tree.set_constants(lane, model, own));
    }
    trees
}
