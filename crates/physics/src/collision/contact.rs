//! Contacts, and the cache that gives each its impulse of the last step for warm starting.

use glam::Vec3A;

use super::ManifoldPoint;
use crate::ContactMaterial;
use crate::lanes::{LANES, max};
use crate::model::{LinkId, Model, MountedCollider};
use crate::surface::Friction;

/// One contact point between two colliders, or between the ground and a collider. Vectors are in world axes.
#[derive(Clone, Debug)]
pub(crate) struct Contact {
    pub point: Vec3A,
    /// The unit normal, from the first collider towards the second.
    pub normal: Vec3A,
    /// The velocity of the second surface relative to the first, before the step.
    pub velocity: Vec3A,
    /// The impulse on the second collider. It is the last step's until the solver replaces it.
    pub impulse: Vec3A,
    /// The angular impulse of spinning and rolling friction. It is the last step's until the solver replaces
    /// it.
    pub angular_impulse: Vec3A,
    /// The separation along the normal, in metres. It is negative where the surfaces overlap.
    pub gap: f32,
    pub friction: Friction,
    pub restitution: f32,
    /// The index of the first collider. `None` is a plane or a heightfield.
    first: Option<u32>,
    second: u32,
    /// The contact's pair and feature id, as one number. The list of contacts is sorted by it.
    key: u64,
}

impl Contact {
    #[inline(always)]
    pub(crate) fn has_impulse(&self) -> bool {
        self.impulse != Vec3A::ZERO
    }

    /// The links of the first and the second collider. `None` is the ground or scenery.
    #[inline(always)]
    pub(crate) fn links(&self, model: &Model) -> [Option<LinkId>; 2] {
        let (first, second) = self.colliders(model);
        [first.and_then(|collider| collider.link), second.link]
    }

    #[inline(always)]
    pub(crate) fn colliders<'a>(
        &self,
        model: &'a Model,
    ) -> (Option<&'a MountedCollider>, &'a MountedCollider) {
        (self.first.map(|first| &model.colliders[first as usize]), &model.colliders[self.second as usize])
    }
}

/// Collects a step's contacts, and matches each to the last step's. A row of pairs has the same number in
/// every step, and rows come in order, so matching is one pass over both lists.
pub(super) struct ContactCache<'a> {
    contacts: &'a mut Vec<Contact>,
    /// The last step's contacts, from the present key on.
    previous: &'a [Contact],
    pub row: usize,
}

/// The two sides of a contact.
#[derive(Clone, Copy)]
pub(super) struct ContactPair<'a> {
    /// The pair's lane in the cache's present row.
    pub lane: usize,
    pub first: Option<u32>,
    pub second: u32,
    pub surfaces: [&'a ContactMaterial; 2],
}

impl<'a> ContactCache<'a> {
    #[inline(always)]
    pub(super) fn new(contacts: &'a mut Vec<Contact>, previous: &'a [Contact]) -> Self {
        contacts.clear();
        Self { contacts, previous, row: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.contacts.len()
    }

    /// Adds a contact. Keys must not decrease: within a row, add contacts by lane and then by feature id.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        ContactPair { lane, first, second, surfaces: [a, b] }: ContactPair,
        manifold_point: ManifoldPoint,
        velocity: Vec3A,
    ) {
        let ManifoldPoint { position: point, normal, gap, feature } = manifold_point;
        let key = ((self.row * LANES + lane) as u64) << 32 | u64::from(feature);
        debug_assert!(self.contacts.last().is_none_or(|last| last.key <= key));
        let (mut impulse, mut angular_impulse) = (Vec3A::ZERO, Vec3A::ZERO);
        while let [old, later @ ..] = self.previous
            && old.key <= key
        {
            self.previous = later;
            if old.key == key {
                (impulse, angular_impulse) = (old.impulse, old.angular_impulse);
                break;
            }
        }
        let (friction, restitution) = (a.friction_with(b), max(a.restitution, b.restitution));
        self.contacts.push(Contact {
            point,
            normal,
            velocity,
            impulse,
            angular_impulse,
            gap,
            friction,
            restitution,
            first,
            second,
            key,
        });
    }
}
