//! The list of contacts, and how each finds the impulse that it had a step ago.

use glam::Vec3A;

use super::Touch;
use crate::Surface;
use crate::lanes::{LANES, greater};
use crate::model::{Model, Solid};
use crate::surface::Friction;

#[derive(Clone, Debug)]
pub(crate) struct Contact {
    pub point: Vec3A,
    /// From the first solid towards the second.
    pub normal: Vec3A,
    /// Of the second's surface relative to the first's, before the step.
    pub velocity: Vec3A,
    /// On the second: the last step's, until the solver replaces it.
    pub impulse: Vec3A,
    /// The angular impulse of spinning and rolling friction, which is kept as `impulse` is.
    pub angular_impulse: Vec3A,
    /// Negative where they overlap.
    pub gap: f32,
    pub friction: Friction,
    pub restitution: f32,
    /// `None` is a plane or a heightfield.
    first: Option<u32>,
    second: u32,
    /// Its pair and its feature. It rises through the list.
    key: u64,
}

impl Contact {
    #[inline(always)]
    pub(crate) fn is_pressed(&self) -> bool {
        self.impulse != Vec3A::ZERO
    }

    #[inline(always)]
    pub(crate) fn solids<'a>(&self, model: &'a Model) -> (Option<&'a Solid>, &'a Solid) {
        (self.first.map(|first| &model.solids[first as usize]), &model.solids[self.second as usize])
    }
}

/// Takes down a step's contacts. A row of pairs has the same number in every step, and they come in order.
pub(super) struct Register<'a> {
    contacts: &'a mut Vec<Contact>,
    /// The last step's, from the present key on.
    previous: &'a [Contact],
    pub row: usize,
}

/// Two things that touch.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    /// In the present row.
    pub lane: usize,
    pub first: Option<u32>,
    pub second: u32,
    pub surfaces: [&'a Surface; 2],
}

impl<'a> Register<'a> {
    #[inline(always)]
    pub(super) fn new(contacts: &'a mut Vec<Contact>, previous: &'a [Contact]) -> Self {
        contacts.clear();
        Self { contacts, previous, row: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.contacts.len()
    }

    /// Keys must not fall: within a row, contacts come by lane, and then by feature.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        Pair { lane, first, second, surfaces: [a, b] }: Pair,
        touch: Touch,
        velocity: Vec3A,
    ) {
        let Touch { point, normal, gap, feature } = touch;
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
        let (friction, restitution) = (a.friction_with(b), greater(a.restitution, b.restitution));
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
