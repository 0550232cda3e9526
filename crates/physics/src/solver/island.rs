//! Groups trees that touch into islands. Each island is solved alone, so nothing far away can affect a
//! creature.

use crate::model::Model;

#[derive(Clone, Debug)]
pub(crate) struct Islands {
    /// The pairs of touching trees from which the islands were last built.
    tree_pairs: Vec<[usize; 2]>,
    /// Per tree: the lowest-numbered tree of its island.
    roots: Vec<usize>,
    /// The trees, island by island.
    members: Vec<usize>,
}

impl Islands {
    pub(super) fn new(model: &Model) -> Self {
        let trees = Vec::from_iter(0..model.trees.len());
        Self { tree_pairs: Vec::new(), roots: trees.clone(), members: trees }
    }

    /// The trees of each island in ascending order, given the pairs of trees that touch.
    #[inline(always)]
    pub(crate) fn find(&mut self, tree_pairs: &[[usize; 2]]) -> impl Iterator<Item = &[usize]> {
        if !self.tree_pairs.iter().eq(tree_pairs) {
            self.rebuild(tree_pairs);
        }
        self.members.chunk_by(|&a, &b| self.roots[a] == self.roots[b])
    }

    #[cold]
    fn rebuild(&mut self, tree_pairs: &[[usize; 2]]) {
        tree_pairs.clone_into(&mut self.tree_pairs);
        self.roots.iter_mut().enumerate().for_each(|(tree, root)| *root = tree);
        // A union-find, in which each tree points to a lower-numbered tree of its island.
        for pair in tree_pairs {
            let [a, b] = pair.map(|tree| self.find_root(tree));
            self.roots[a.max(b)] = a.min(b);
        }
        for tree in 0..self.roots.len() {
            self.roots[tree] = self.roots[self.roots[tree]];
        }
        self.members.sort_unstable_by_key(|&tree| (self.roots[tree], tree));
    }

    /// The union-find root of `tree`, found with path halving.
    fn find_root(&mut self, mut tree: usize) -> usize {
        while self.roots[tree] != tree {
            self.roots[tree] = self.roots[self.roots[tree]];
            tree = self.roots[tree];
        }
        tree
    }
}
