//! Groups trees that touch. Each group is solved alone, so what is far away cannot affect a creature.

use crate::collision::Contact;
use crate::model::Model;

/// Per tree: the lowest-numbered tree of its island.
#[derive(Clone, Debug)]
pub(super) struct Islands(Vec<usize>);

impl Islands {
    pub(super) fn new(model: &Model) -> Self {
        Self(vec![0; model.trees.len()])
    }

    #[inline]
    pub(super) fn find(&mut self, model: &Model, contacts: &[Contact]) {
        self.0.iter_mut().enumerate().for_each(|(tree, leader)| *leader = tree);
        if self.0.len() == 1 {
            return;
        }
        for contact in contacts {
            if let [Some(a), Some(b)] = contact.links.map(|link| model.tree_of(link))
                && self.0[a] != self.0[b]
            {
                let (kept, merged) = (self.0[a].min(self.0[b]), self.0[a].max(self.0[b]));
                self.0.iter_mut().filter(|leader| **leader == merged).for_each(|leader| *leader = kept);
            }
        }
    }

    #[inline]
    pub(super) fn leader(&self, tree: usize) -> usize {
        self.0[tree]
    }

    #[inline]
    pub(super) fn leaders(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&tree| self.0[tree] == tree)
    }

    #[inline]
    pub(super) fn members(&self, leader: usize) -> impl Iterator<Item = usize> {
        (leader..self.0.len()).filter(move |&tree| self.0[tree] == leader)
    }
}
