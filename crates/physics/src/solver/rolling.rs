//! Rolling and spinning friction: three more rows for a contact, which resist turning about its tangents and its normal.
//!
//! Each torque is at most its coefficient times the normal force. The two limits are independent of each other and of
//! sliding friction.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec3A;

use super::contact::ContactRows;
use super::demand::TYPICAL_LEVER;
use super::entries::{Entry, subtract, velocity_change, warm_start, withdraw};
use crate::collision::Contact;
use crate::dynamics::Dynamics;
use crate::kinematics::Frames;
use crate::lanes::{Block, Wide, confined};
use crate::model::{Model, Solid};
use crate::surface::Friction;
use crate::wide::Matrix;

/// Keeps the step finite about an axis on which joints let neither solid turn, in 1 / (kg·m²).
const LEAST_RESPONSE: f32 = 1e-6;

/// Vectors are in the contact's axes, with Z as the normal.
#[derive(Clone, Debug)]
struct Rows {
    /// The contact's place among the [`ContactRows`].
    place: usize,
    entries: Range<usize>,
    /// The relative angular velocity at `u = 0`.
    offset: Vec3A,
    /// For each axis, an upper bound on the angular velocity per unit of impulse. The tangents share one, so that
    /// friction steps straight against the rolling.
    responses: Vec3A,
    /// The inverse of those.
    masses: Vec3A,
    friction: Friction,
    impulse: Vec3A,
}

#[derive(Clone, Debug, Default)]
pub(super) struct RollingRows {
    rows: Vec<Rows>,
    entries: Vec<Entry>,
}

impl RollingRows {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
    }

    /// Adds rows for the contacts that have joined the solve, and applies their last impulses as a first guess.
    #[inline(always)]
    pub(super) fn add_new<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        frames: &[Frames],
        dynamics: &mut Dynamics,
        solved: &ContactRows,
        contacts: &[Contact],
    ) {
        let spin = |solid: &Solid| {
            solid.link.map_or(Vec3A::ZERO, |it| frames[it.tree].velocities[it.pack()].angular.lane(it.index))
        };
        while let Some(&place) = solved.resisting_turns.get(self.rows.len()) {
            let (contact, axes) = (&contacts[solved.rows[place].contact], solved.rows[place].axes);
            let (start, (first, second)) = (self.entries.len(), contact.solids(model));
            for response in &dynamics.responses[second.responses.clone()] {
                self.entries.push(Entry { rows: response.angular(simd).store(), block: response.block });
            }
            for response in &dynamics.responses[first.map_or(0..0, |it| it.responses.clone())] {
                subtract(simd, &mut self.entries, start, response.angular(simd), response.block);
            }

            let impulse = axes.transpose() * contact.angular_impulse;
            for Entry { rows, .. } in &mut self.entries[start..] {
                *rows = Matrix::splat(simd, axes).to_local(rows.load(simd)).store();
            }
            let (diagonal, across) = warm_start(simd, &self.entries[start..], &mut dynamics.u, impulse);
            // Gershgorin's bound: each diagonal entry, and the size of the others in its row.
            let across = across.abs();
            let bounds = diagonal + (across.element_sum() + LEAST_RESPONSE - across);
            let responses = Vec3A::splat(bounds.x.max(bounds.y)).with_z(bounds.z);
            self.rows.push(Rows {
                place,
                entries: start..self.entries.len(),
                offset: axes.transpose() * (spin(second) - first.map_or(Vec3A::ZERO, spin)),
                responses,
                masses: responses.recip(),
                friction: contact.friction,
                impulse,
            });
        }
    }

    /// Relaxes each contact's torque once. Returns the largest change of velocity.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, u: &mut [Block], solved: &ContactRows) -> f32 {
        let mut largest = Vec3A::ZERO;
        for rows in &mut self.rows {
            let entries = &self.entries[rows.entries.clone()];
            let stopping = rows.impulse - (velocity_change(simd, entries, u) + rows.offset) * rows.masses;
            let load = solved.rows[rows.place].impulse.z.max(0.0);
            let (rolling, spinning) = (rows.friction.rolling * load, rows.friction.spinning * load);
            let size = stopping.truncate().length();
            let impulse = if size > rolling { stopping * (rolling / size) } else { stopping };
            let impulse = impulse.with_z(confined(stopping.z, [-spinning, spinning]));
            let surplus = std::mem::replace(&mut rows.impulse, impulse) - impulse;
            withdraw(simd, entries, u, surplus);
            largest = largest.max(surplus.abs() * rows.responses);
        }
        largest.max_element() * TYPICAL_LEVER
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, solved: &ContactRows, contacts: &mut [Contact]) {
        for rows in &self.rows {
            let own = &solved.rows[rows.place];
            contacts[own.contact].angular_impulse = own.axes * rows.impulse;
        }
    }
}
