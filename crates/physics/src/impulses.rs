//! Sorts a step's impulses by the tree that they act on.

use glam::Vec3A;

use crate::collision::Contact;
use crate::dynamics::TreeDynamics;
use crate::model::{LinkId, Model};
use crate::spatial::Spatial;
use crate::state::TreeState;

/// The impulses of contacts and limits on one tree in one step. Spatial impulses are about its centre of
/// mass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Impulses {
    pub contacts: Vec<LinkImpulse>,
    /// Each link whose limit pushed, and the impulse along its joint's axes.
    pub limits: Vec<(usize, Vec3A)>,
    /// The total impulse from planes, the heightfield and scenery.
    pub from_ground: Spatial,
    /// The total impulse from other trees, and from whatever ties the tree to the world.
    pub from_trees: Spatial,
    pub linkage: Vec<LinkageImpulse>,
    /// The positive work of the motors on tendons and sites, in joules.
    pub linkage_motor_work: f32,
}

/// The impulse of an equality, a tendon or a motor on a site, on one link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkageImpulse {
    pub link: usize,
    /// The impulse along the axis of the link's hinge or slider.
    pub in_joint: f32,
    pub on_link: Spatial,
    pub account: Account,
}

/// How an impulse counts in a tree's [work](crate::work::Work).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Account {
    Applied,
    Passive,
    /// The impulse of an equality that holds, which does no work.
    Ideal,
}

/// A contact's impulse on one of its two links.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkImpulse {
    pub link: usize,
    pub impulse: Spatial,
    /// Whether the other side is another tree, which is the only kind of contact that can supply energy.
    pub is_from_another_tree: bool,
}

impl Impulses {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.contacts.clear();
        self.limits.clear();
        self.linkage.clear();
        self.linkage_motor_work = 0.0;
        (self.from_ground, self.from_trees) = (Spatial::ZERO, Spatial::ZERO);
    }

    /// Whether anything outside the tree pushed the tree.
    #[inline(always)]
    pub(crate) fn has_external(&self) -> bool {
        self.from_ground.linear + self.from_trees.linear != Vec3A::ZERO
    }
}

/// Adds each contact's impulse to the trees on either side.
#[inline(always)]
pub(crate) fn gather(model: &Model, contacts: &[Contact], states: &[TreeState], trees: &mut [TreeDynamics]) {
    for contact in contacts.iter().filter(|contact| contact.has_impulse()) {
        let [first, second] = contact.links(model);
        // A loop over the two sides is slower.
        add(contact, 1.0, (second, first), states, trees);
        add(contact, -1.0, (first, second), states, trees);
    }
}

/// Adds a contact's impulse, times `sign`, to the tree of a link that touches the `other`.
#[inline(always)]
fn add(
    contact: &Contact,
    sign: f32,
    (link, other): (Option<LinkId>, Option<LinkId>),
    states: &[TreeState],
    trees: &mut [TreeDynamics],
) {
    let Some(link) = link else { return };
    let mut impulse = Spatial::force_at(contact.point - states[link.tree].com, contact.impulse * sign);
    impulse.angular += contact.angular_impulse * sign;
    let impulses = &mut trees[link.tree].impulses;
    let is_from_another_tree = other.is_some_and(|other| other.tree != link.tree);
    // A tree's contacts with itself are left out of the sums, where they would cancel only up to rounding.
    if other.is_none() {
        impulses.from_ground += impulse;
    } else if is_from_another_tree {
        impulses.from_trees += impulse;
    }
    impulses.contacts.push(LinkImpulse { link: link.index, impulse, is_from_another_tree });
}
