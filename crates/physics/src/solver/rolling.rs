//! Rolling and spinning friction: three more rows for a contact, which resist rotation about its tangents and
//! its normal.
//!
//! Each torque is at most its coefficient times the normal force. The two limits are independent of each other
//! and of sliding friction.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec3A;

use super::contact::{ContactConstraint, ContactSolver};
use super::jacobian::{JacobianBlock, inverse_mass, subtract, subtract_impulse, velocity_change};
use super::row_spec::TYPICAL_LEVER;
use crate::collision::Contact;
use crate::dynamics::Dynamics;
use crate::kinematics::Frames;
use crate::lanes::{Block, Wide, clamp};
use crate::model::MountedCollider;
use crate::step_context::StepContext;
use crate::surface::Friction;
use crate::wide::WideMat3;

/// Keeps the update finite about an axis on which joints let neither collider rotate, in 1 / (kg·m²).
pub(crate) const MIN_INVERSE_MASS: f32 = 1e-6;

/// The rolling and spinning friction of one contact. Vectors are in the contact's axes, with Z as the normal.
#[derive(Clone, Debug)]
struct RollingConstraint {
    /// The index of the contact's own constraint in [`ContactSolver::active`].
    owner: usize,
    blocks: Range<usize>,
    /// The relative angular velocity at `u = 0`.
    bias: Vec3A,
    /// For each axis, an upper bound on the angular velocity per unit of impulse. The tangents share a bound,
    /// so that friction steps straight against the rolling.
    inverse_masses: Vec3A,
    /// The reciprocals of `inverse_masses`.
    masses: Vec3A,
    friction: Friction,
    impulse: Vec3A,
}

/// The rolling and spinning friction of one island.
#[derive(Clone, Debug, Default)]
pub(super) struct RollingSolver {
    active: Vec<RollingConstraint>,
    blocks: Vec<JacobianBlock>,
}

impl RollingSolver {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.active.clear();
        self.blocks.clear();
    }

    /// Adds constraints for the contacts that `owners` has activated since the last call. Returns the index
    /// at which the new constraints begin.
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        StepContext { model, frames, .. }: StepContext,
        dynamics: &Dynamics,
        owners: &ContactSolver,
        contacts: &[Contact],
    ) -> usize {
        let before = self.active.len();
        for &owner in &owners.with_rolling[before..] {
            let (contact, axes) = (&contacts[owners.active[owner].index], owners.active[owner].axes);
            let (start, (first, second)) = (self.blocks.len(), contact.colliders(model));
            for it in &dynamics.responses[second.responses.clone()] {
                self.blocks.push(JacobianBlock { rows: it.angular_jacobian(simd).store(), block: it.block });
            }
            for it in &dynamics.responses[first.map_or(0..0, |first| first.responses.clone())] {
                subtract(simd, &mut self.blocks, start, it.angular_jacobian(simd), it.block);
            }
            for JacobianBlock { rows, .. } in &mut self.blocks[start..] {
                *rows = WideMat3::splat(simd, axes).to_local(rows.load(simd)).store();
            }

            // Gershgorin's bound: each diagonal entry, plus the magnitudes of the others in its row.
            let (diagonal, off_diagonal) = inverse_mass(simd, &self.blocks[start..]);
            let off_diagonal = off_diagonal.abs();
            let bounds = diagonal + (off_diagonal.element_sum() + MIN_INVERSE_MASS - off_diagonal);
            let inverse_masses = Vec3A::splat(bounds.x.max(bounds.y)).with_z(bounds.z);
            self.active.push(RollingConstraint {
                owner,
                blocks: start..self.blocks.len(),
                bias: axes.transpose() * relative_spin(frames, first, second),
                inverse_masses,
                masses: inverse_masses.recip(),
                friction: contact.friction,
                impulse: axes.transpose() * contact.angular_impulse,
            });
        }
        before
    }

    /// Applies the last step's impulses of the constraints from index `first` on.
    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, first: usize, u: &mut [Block]) {
        for constraint in &self.active[first..] {
            subtract_impulse(simd, &self.blocks[constraint.blocks.clone()], u, -constraint.impulse);
        }
    }

    /// Updates each contact's torque once. Returns the largest change of velocity, in m/s at a typical lever.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, simd: S, u: &mut [Block], owners: &ContactSolver) -> f32 {
        let mut largest = Vec3A::ZERO;
        for it in &mut self.active {
            let jacobian = &self.blocks[it.blocks.clone()];
            let stopping = it.impulse - (velocity_change(simd, jacobian, u) + it.bias) * it.masses;
            let load = owners.active[it.owner].impulse.z.max(0.0);
            let (rolling, spinning) = (it.friction.rolling * load, it.friction.spinning * load);
            let size = stopping.truncate().length();
            let impulse = if size > rolling { stopping * (rolling / size) } else { stopping };
            let impulse = impulse.with_z(clamp(stopping.z, [-spinning, spinning]));
            let decrement = std::mem::replace(&mut it.impulse, impulse) - impulse;
            subtract_impulse(simd, jacobian, u, decrement);
            largest = largest.max(decrement.abs() * it.inverse_masses);
        }
        largest.max_element() * TYPICAL_LEVER
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, owners: &ContactSolver, contacts: &mut [Contact]) {
        for constraint in &self.active {
            let ContactConstraint { index, axes, .. } = owners.active[constraint.owner];
            contacts[index].angular_impulse = axes * constraint.impulse;
        }
    }
}

/// The angular velocity of the `second` collider, relative to the `first`.
#[inline(always)]
pub(crate) fn relative_spin(
    frames: &[Frames],
    first: Option<&MountedCollider>,
    second: &MountedCollider,
) -> Vec3A {
    let spin = |side: &MountedCollider| {
        side.link.map_or(Vec3A::ZERO, |it| frames[it.tree].velocities[it.pack()].angular.lane(it.index))
    };
    spin(second) - first.map_or(Vec3A::ZERO, spin)
}
