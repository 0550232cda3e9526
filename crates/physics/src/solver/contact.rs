//! Contacts: three rows each, for two tangents and the normal, taken from `W` and relaxed together.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use super::entries::{Entry, subtract, velocity_change, warm_start, withdraw};
use super::friction::Coulomb;
use super::{SLOP, least_velocity};
use crate::collision::Contact;
use crate::dynamics::{Dynamics, Response};
use crate::lanes::{Block, Lanes, Wide, greater, lesser};
use crate::model::{Model, Solid};
use crate::state::State;
use crate::wide::{Matrix, Vector};

/// How fast an overlap may be pushed out, in m/s.
const FASTEST_PUSH: f32 = 0.5;
/// Slower impacts, in m/s, do not bounce, so that bouncing ends.
const LEAST_BOUNCE: f32 = 0.3;

/// Joints can leave a contact almost no way to move, and a rigid contact would then take a boundless
/// impulse. Such contacts yield by this share of what two loose bodies would.
const COMPLIANCE: f32 = 0.003;

/// Vectors are in the contact's axes.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    pub contact: usize,
    entries: Range<usize>,
    /// The normal is Z.
    pub axes: Mat3A,
    /// The velocity at `u = 0`, less what is asked of it.
    offset: Vec3A,
    compliance: f32,
    law: Coulomb,
    pub impulse: Vec3A,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ContactRows {
    pub rows: Vec<Rows>,
    /// Those among `rows` that also resist spinning or rolling.
    pub resisting_turns: Vec<usize>,
    entries: Vec<Entry>,
    /// The contacts that have no rows yet.
    waiting: Vec<usize>,
}

impl ContactRows {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.resisting_turns.clear();
        self.entries.clear();
        self.waiting.clear();
    }

    /// Adds a contact that pushed in the last step. Any other waits.
    #[inline(always)]
    pub(super) fn offer<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &mut Dynamics,
        index: usize,
        contact: &Contact,
    ) {
        if contact.is_pressed() {
            self.add(simd, model, state, dynamics, index, contact);
        } else {
            self.waiting.push(index);
        }
    }

    /// Adds the waiting contacts that `u` would close, and says whether there were any.
    #[inline(always)]
    pub(super) fn admit<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &mut Dynamics,
        contacts: &[Contact],
    ) -> bool {
        let before = self.rows.len();
        for place in (0..self.waiting.len()).rev() {
            let contact = &contacts[self.waiting[place]];
            let (first, second) = contact.solids(model);
            let mut change = normal_change(simd, state, dynamics, contact, second);
            if let Some(first) = first {
                change -= normal_change(simd, state, dynamics, contact, first);
            }
            let approach = -contact.normal.dot(contact.velocity);
            if change.reduce_sum() < approach + wanted_velocity(contact, approach, model.timestep) {
                let index = self.waiting.swap_remove(place);
                self.add(simd, model, state, dynamics, index, contact);
            }
        }
        self.rows.len() > before
    }

    /// Adds a contact's rows, and applies its last impulse as a first guess.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &mut Dynamics,
        index: usize,
        contact: &Contact,
    ) {
        let (start, (first, second)) = (self.entries.len(), contact.solids(model));
        let (responses, lever) = side(simd, state, dynamics, contact, second);
        for response in responses {
            self.entries.push(Entry { rows: response.at(simd, lever).store(), block: response.block });
        }
        if let Some(first) = first {
            let (responses, lever) = side(simd, state, dynamics, contact, first);
            for response in responses {
                subtract(simd, &mut self.entries, start, response.at(simd, lever), response.block);
            }
        }

        let (entries, mut axes) = (&mut self.entries[start..], Mat3A::IDENTITY);
        let (mut offset, mut impulse) = (contact.velocity, contact.impulse);
        if contact.normal != Vec3A::Z {
            let (x, y) = contact.normal.any_orthonormal_pair();
            axes = Mat3A::from_cols(x, y, contact.normal);
            (offset, impulse) = (axes.transpose() * offset, axes.transpose() * impulse);
            for Entry { rows, .. } in &mut *entries {
                *rows = Matrix::splat(simd, axes).to_local(rows.load(simd)).store();
            }
        }
        offset -= Vec3A::Z * wanted_velocity(contact, -offset.z, model.timestep);

        let (diagonal, across) = warm_start(simd, entries, &mut dynamics.u, impulse);
        let compliance = compliance(first, second);
        let law = Coulomb::new(contact.friction.sliding, diagonal + compliance, across);
        if contact.friction.resists_turning() {
            self.resisting_turns.push(self.rows.len());
        }
        self.rows.push(Rows {
            contact: index,
            entries: start..self.entries.len(),
            axes,
            offset,
            compliance,
            law,
            impulse,
        });
    }

    /// Relaxes each contact once. Returns the largest change of velocity.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = Vec3A::ZERO;
        for rows in &mut self.rows {
            let entries = &self.entries[rows.entries.clone()];
            let velocity = velocity_change(simd, entries, u) + (rows.offset + rows.impulse * rows.compliance);
            let surplus = rows.law.surplus(rows.impulse, velocity);
            withdraw(simd, entries, u, surplus);
            rows.impulse -= surplus;
            largest = largest.max(surplus.abs() * rows.law.responses);
        }
        largest.max_element()
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, contacts: &mut [Contact]) {
        for rows in &self.rows {
            contacts[rows.contact].impulse = rows.axes * rows.impulse;
        }
    }
}

/// How the link of one of a contact's solids responds, and where the contact is from its tree's centre.
#[inline(always)]
fn side<'a, S: Simd>(
    simd: S,
    state: &State,
    dynamics: &'a Dynamics,
    contact: &Contact,
    solid: &Solid,
) -> (&'a [Response], Vector<Lanes<S>>) {
    let centre = solid.link.map_or(Vec3A::ZERO, |link| state.trees[link.tree].centre);
    (&dynamics.responses[solid.responses.clone()], Vector::splat(simd, contact.point - centre))
}

/// Lanes that add up to what `u` adds to one solid's velocity along a contact's normal.
#[inline(always)]
fn normal_change<S: Simd>(
    simd: S,
    state: &State,
    dynamics: &Dynamics,
    contact: &Contact,
    solid: &Solid,
) -> Lanes<S> {
    let (responses, lever) = side(simd, state, dynamics, contact, solid);
    let (normal, mut change) = (Vector::splat(simd, contact.normal), Lanes::splat(simd, 0.0));
    for response in responses {
        change = change.plus(response.at(simd, lever).dot(normal), dynamics.u[response.block].load(simd));
    }
    change
}

/// The least normal velocity allowed. A bounce uses the speed from before the solve, and starts in the
/// step in which the gap would close.
#[inline(always)]
fn wanted_velocity(contact: &Contact, approach: f32, dt: f32) -> f32 {
    if contact.restitution > 0.0 && approach > LEAST_BOUNCE && contact.gap < approach * dt {
        contact.restitution * approach
    } else {
        least_velocity(greater(contact.gap, lesser(contact.gap + SLOP, 0.0)), dt, FASTEST_PUSH)
    }
}

/// Zero where a free tree meets something outside itself, for such a contact can always give way.
#[inline(always)]
fn compliance(first: Option<&Solid>, second: &Solid) -> f32 {
    let tree = |solid: &Solid| solid.link.map(|link| link.tree);
    match first {
        None if second.is_free => 0.0,
        None => COMPLIANCE * second.inverse_mass,
        Some(first) if tree(first) != tree(second) && (first.is_free || second.is_free) => 0.0,
        Some(first) => COMPLIANCE * (first.inverse_mass + second.inverse_mass),
    }
}
