//! Groups trees that touch. Each group is solved alone, so what is far away cannot affect a creature.

use crate::model::Model;

#[derive(Clone, Debug)]
pub(super) struct Islands {
    /// What they were found from.
    couples: Vec<[usize; 2]>,
    /// Per tree: the lowest-numbered tree of its island.
    leaders: Vec<usize>,
    /// The trees, island by island.
    members: Vec<usize>,
}

impl Islands {
    pub(super) fn new(model: &Model) -> Self {
        let trees = Vec::from_iter(0..model.trees.len());
        Self { couples: Vec::new(), leaders: trees.clone(), members: trees }
    }

    /// The trees of each island, in rising order, given which touch.
    #[inline(always)]
    pub(super) fn find(&mut self, couples: &[[usize; 2]]) -> impl Iterator<Item = &[usize]> {
        if !self.couples.iter().eq(couples) {
            self.regroup(couples);
        }
        self.members.chunk_by(|&a, &b| self.leaders[a] == self.leaders[b])
    }

    #[cold]
    fn regroup(&mut self, couples: &[[usize; 2]]) {
        couples.clone_into(&mut self.couples);
        self.leaders.iter_mut().enumerate().for_each(|(tree, leader)| *leader = tree);
        // A union-find, in which each tree points to a lower one of its island.
        for couple in couples {
            let [a, b] = couple.map(|tree| self.leader_of(tree));
            self.leaders[a.max(b)] = a.min(b);
        }
        for tree in 0..self.leaders.len() {
            self.leaders[tree] = self.leaders[self.leaders[tree]];
        }
        self.members.sort_unstable_by_key(|&tree| (self.leaders[tree], tree));
    }

    /// Halves the path that it follows.
    fn leader_of(&mut self, mut tree: usize) -> usize {
        while self.leaders[tree] != tree {
            self.leaders[tree] = self.leaders[self.leaders[tree]];
            tree = self.leaders[tree];
        }
        tree
    }
}
