//! Contact constraints: three rows each, for two tangents and the normal, taken from `W` and solved together.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use super::friction::CoulombContact;
use super::jacobian::{JacobianBlock, inverse_mass, subtract, subtract_impulse, velocity_change};
use super::{LINEAR_SLOP, min_velocity};
use crate::collision::{Collisions, Contact};
use crate::dynamics::{Dynamics, Response};
use crate::lanes::{Block, Lanes, Wide, max, min};
use crate::model::MountedCollider;
use crate::state::State;
use crate::step_context::StepContext;
use crate::wide::{WideMat3, WideVec3};

/// How fast an overlap may be pushed out, in m/s.
const MAX_PUSH_SPEED: f32 = 0.5;
/// Impacts that are slower than this, in m/s, do not bounce, so that bouncing ends.
const RESTITUTION_THRESHOLD: f32 = 0.3;

/// Joints can leave a contact almost no way to move, and a rigid contact would then take an unbounded
/// impulse. Such a contact is soft: it yields by this fraction of what two free bodies would.
const COMPLIANCE: f32 = 0.003;

/// An active contact. Vectors are in the contact's axes.
#[derive(Clone, Debug)]
pub(super) struct ContactConstraint {
    /// The contact's index in [`Collisions::contacts`].
    pub index: usize,
    blocks: Range<usize>,
    /// The contact's axes in the world, with the normal as Z.
    pub axes: Mat3A,
    /// The relative velocity at `u = 0`, less the target velocity.
    bias: Vec3A,
    compliance: f32,
    coulomb: CoulombContact,
    pub impulse: Vec3A,
}

/// The contacts of one island.
#[derive(Clone, Debug, Default)]
pub(super) struct ContactSolver {
    pub active: Vec<ContactConstraint>,
    /// The indices in `active` of the contacts that have spinning or rolling friction.
    pub with_rolling: Vec<usize>,
    blocks: Vec<JacobianBlock>,
    /// The indices in [`Collisions::contacts`] of the contacts that have no constraint yet.
    inactive: Vec<usize>,
}

impl ContactSolver {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.active.clear();
        self.with_rolling.clear();
        self.blocks.clear();
        self.inactive.clear();
    }

    /// Activates the contacts of `tree` that pushed in the last step, and lists the rest as inactive. Returns
    /// the index at which the new constraints begin.
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        tree: usize,
        dynamics: &Dynamics,
        Collisions { contacts, tree_contacts, .. }: &Collisions,
    ) -> usize {
        let first = self.active.len();
        for index in tree_contacts[tree].clone() {
            if contacts[index].has_impulse() {
                self.activate(simd, step, dynamics, index, &contacts[index]);
            } else {
                self.inactive.push(index);
            }
        }
        first
    }

    /// Applies the last step's impulses of the constraints from index `first` on.
    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, first: usize, u: &mut [Block]) {
        for constraint in &self.active[first..] {
            subtract_impulse(simd, &self.blocks[constraint.blocks.clone()], u, -constraint.impulse);
        }
    }

    /// Updates each active contact once. Returns the largest change of velocity, in m/s.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = Vec3A::ZERO;
        for ContactConstraint { blocks, bias, compliance, coulomb, impulse, .. } in &mut self.active {
            let jacobian = &self.blocks[blocks.clone()];
            let velocity = velocity_change(simd, jacobian, u) + (*bias + *impulse * *compliance);
            let decrement = coulomb.impulse_decrement(*impulse, velocity);
            subtract_impulse(simd, jacobian, u, decrement);
            *impulse -= decrement;
            largest = largest.max(decrement.abs() * coulomb.inverse_masses);
        }
        largest.max_element()
    }

    /// Activates the inactive contacts that `u` would close, and returns whether there were any. They had no
    /// impulse in the last step, so they need no warm start.
    #[inline(always)]
    pub(super) fn activate_violated<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        dynamics: &Dynamics,
        contacts: &[Contact],
    ) -> bool {
        let before = self.active.len();
        for position in (0..self.inactive.len()).rev() {
            let contact = &contacts[self.inactive[position]];
            let (first, second) = contact.colliders(step.model);
            let mut change = normal_velocity_change(simd, step.state, dynamics, contact, second);
            if let Some(first) = first {
                change -= normal_velocity_change(simd, step.state, dynamics, contact, first);
            }
            if change.reduce_sum() < least_change(contact, step.model.timestep) {
                let index = self.inactive.swap_remove(position);
                self.activate(simd, step, dynamics, index, contact);
            }
        }
        self.active.len() > before
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, contacts: &mut [Contact]) {
        for constraint in &self.active {
            contacts[constraint.index].impulse = constraint.axes * constraint.impulse;
        }
    }

    /// Builds the constraint of `contact`, which is at `index` in [`Collisions::contacts`].
    #[inline(always)]
    fn activate<S: Simd>(
        &mut self,
        simd: S,
        StepContext { model, state, .. }: StepContext,
        dynamics: &Dynamics,
        index: usize,
        contact: &Contact,
    ) {
        let (start, (first, second)) = (self.blocks.len(), contact.colliders(model));
        let (responses, lever) = responses_and_lever(simd, state, dynamics, contact, second);
        for response in responses {
            let rows = response.point_jacobian(simd, lever).store();
            self.blocks.push(JacobianBlock { rows, block: response.block });
        }
        if let Some(first) = first {
            let (responses, lever) = responses_and_lever(simd, state, dynamics, contact, first);
            for response in responses {
                subtract(simd, &mut self.blocks, start, response.point_jacobian(simd, lever), response.block);
            }
        }

        let (jacobian, ContactFrame { axes, bias, impulse }) =
            (&mut self.blocks[start..], ContactFrame::new(contact, model.timestep));
        if contact.normal != Vec3A::Z {
            for JacobianBlock { rows, .. } in &mut *jacobian {
                *rows = WideMat3::splat(simd, axes).to_local(rows.load(simd)).store();
            }
        }

        let (diagonal, off_diagonal) = inverse_mass(simd, jacobian);
        let (blocks, compliance) = (start..self.blocks.len(), compliance(first, second));
        let coulomb = CoulombContact::new(contact.friction.sliding, diagonal + compliance, off_diagonal);
        if contact.friction.resists_rotation() {
            self.with_rolling.push(self.active.len());
        }
        self.active.push(ContactConstraint { index, blocks, axes, bias, compliance, coulomb, impulse });
    }
}

/// A contact's axes in the world, with the normal as Z, and two of its vectors in those axes.
pub(crate) struct ContactFrame {
    pub axes: Mat3A,
    /// The relative velocity at `u = 0`, less the target velocity.
    pub bias: Vec3A,
    /// The last step's impulse.
    pub impulse: Vec3A,
}

impl ContactFrame {
    #[inline(always)]
    pub(crate) fn new(contact: &Contact, dt: f32) -> Self {
        let (mut axes, mut bias, mut impulse) = (Mat3A::IDENTITY, contact.velocity, contact.impulse);
        if contact.normal != Vec3A::Z {
            let (x, y) = contact.normal.any_orthonormal_pair();
            axes = Mat3A::from_cols(x, y, contact.normal);
            (bias, impulse) = (axes.transpose() * bias, axes.transpose() * impulse);
        }
        Self { axes, bias: bias - Vec3A::Z * target_velocity(contact, -bias.z, dt), impulse }
    }
}

/// The least that a step must add to a contact's normal velocity.
#[inline(always)]
pub(crate) fn least_change(contact: &Contact, dt: f32) -> f32 {
    let approach = -contact.normal.dot(contact.velocity);
    approach + target_velocity(contact, approach, dt)
}

/// The responses of the link of `collider`, and the contact point relative to its tree's centre of mass.
#[inline(always)]
fn responses_and_lever<'a, S: Simd>(
    simd: S,
    state: &State,
    dynamics: &'a Dynamics,
    contact: &Contact,
    collider: &MountedCollider,
) -> (&'a [Response], WideVec3<Lanes<S>>) {
    let com = collider.link.map_or(Vec3A::ZERO, |link| state.trees[link.tree].com);
    (&dynamics.responses[collider.responses.clone()], WideVec3::splat(simd, contact.point - com))
}

/// Lanes whose sum is what `u` adds to the velocity of `collider` along the contact's normal.
#[inline(always)]
fn normal_velocity_change<S: Simd>(
    simd: S,
    state: &State,
    dynamics: &Dynamics,
    contact: &Contact,
    collider: &MountedCollider,
) -> Lanes<S> {
    let (responses, lever) = responses_and_lever(simd, state, dynamics, contact, collider);
    let (normal, mut change) = (WideVec3::splat(simd, contact.normal), Lanes::splat(simd, 0.0));
    for response in responses {
        let row = response.point_jacobian(simd, lever).dot(normal);
        change = change.add_mul(row, dynamics.u[response.block].load(simd));
    }
    change
}

/// The least normal velocity allowed: the rebound if restitution applies, and otherwise [`min_velocity`] beyond
/// the slop. Restitution uses `approach`, the closing speed from before the solve, and applies in the step in
/// which the gap would close.
#[inline(always)]
fn target_velocity(contact: &Contact, approach: f32, dt: f32) -> f32 {
    if contact.restitution > 0.0 && approach > RESTITUTION_THRESHOLD && contact.gap < approach * dt {
        contact.restitution * approach
    } else {
        min_velocity(max(contact.gap, min(contact.gap + LINEAR_SLOP, 0.0)), dt, MAX_PUSH_SPEED)
    }
}

/// A contact's softness, in 1/kg. It is zero where a free tree touches something outside itself, because such
/// a contact can always give way.
#[inline(always)]
pub(crate) fn compliance(first: Option<&MountedCollider>, second: &MountedCollider) -> f32 {
    let tree = |collider: &MountedCollider| collider.link.map(|link| link.tree);
    match first {
        None if second.is_free => 0.0,
        None => COMPLIANCE * second.inverse_mass,
        Some(first) if tree(first) != tree(second) && (first.is_free || second.is_free) => 0.0,
        Some(first) => COMPLIANCE * (first.inverse_mass + second.inverse_mass),
    }
}
