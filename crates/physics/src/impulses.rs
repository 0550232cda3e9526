//! Sorts a step's impulses by the tree that they act on.

use glam::Vec3A;

use crate::collision::Contact;
use crate::dynamics::TreeDynamics;
use crate::model::{LinkId, Model};
use crate::spatial::Spatial;
use crate::state::TreeState;

/// What contacts and limits did to one tree in a step. Impulses are about its centre of mass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Impulses {
    pub contacts: Vec<LinkImpulse>,
    /// Each link whose limit pushed, and the impulse along its joint's axes.
    pub limits: Vec<(usize, Vec3A)>,
    /// The sum of those from planes, hills and scenery.
    pub from_ground: Spatial,
    /// The sum of those from other trees.
    pub from_trees: Spatial,
}

/// One side of a contact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkImpulse {
    pub link: usize,
    pub impulse: Spatial,
    /// Only another tree can supply energy.
    pub is_from_another_tree: bool,
}

impl Impulses {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.contacts.clear();
        self.limits.clear();
        (self.from_ground, self.from_trees) = (Spatial::ZERO, Spatial::ZERO);
    }

    /// Whether anything but the tree itself pushed it.
    #[inline(always)]
    pub(crate) fn come_from_outside(&self) -> bool {
        self.from_ground.linear + self.from_trees.linear != Vec3A::ZERO
    }
}

/// Gives each pressed contact's impulse to the trees on either side.
#[inline(always)]
pub(crate) fn gather(model: &Model, contacts: &[Contact], states: &[TreeState], trees: &mut [TreeDynamics]) {
    for contact in contacts.iter().filter(|contact| contact.is_pressed()) {
        let (first, second) = contact.solids(model);
        let (first, second) = (first.and_then(|solid| solid.link), second.link);
        if let Some(link) = second {
            give(contact, 1.0, link, first, states, trees);
        }
        if let Some(link) = first {
            give(contact, -1.0, link, second, states, trees);
        }
    }
}

#[inline(always)]
fn give(
    contact: &Contact,
    sign: f32,
    link: LinkId,
    other: Option<LinkId>,
    states: &[TreeState],
    trees: &mut [TreeDynamics],
) {
    let mut impulse = Spatial::force_at(contact.point - states[link.tree].centre, contact.impulse * sign);
    impulse.angular += contact.angular_impulse * sign;
    let (impulses, is_from_another_tree) =
        (&mut trees[link.tree].impulses, other.is_some_and(|other| other.tree != link.tree));
    // A tree's contacts with itself are left out of the sums, where they would cancel only up to rounding.
    if other.is_none() {
        impulses.from_ground += impulse;
    } else if is_from_another_tree {
        impulses.from_trees += impulse;
    }
    impulses.contacts.push(LinkImpulse { link: link.index, impulse, is_from_another_tree });
}
