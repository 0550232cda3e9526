//! Keeps integration error from becoming a source of energy.
//!
//! Semi-implicit Euler feeds energy into chains of bodies. So each tree has a budget: the energy it
//! started with, plus the work of its motors and of other trees, less what its dampers took. A tree
//! that exceeds it is slowed, in a way that leaves its momentum alone.

use fearless_simd::{Simd, prelude::*};

use crate::kinematics::Frames;
use crate::lanes::{Lanes, Wide};
use crate::model::{Model, Tree};
use crate::momentum::Motion;
use crate::state::TreeState;

/// The share of a tree's energies that rounding alone may account for.
const ROUNDING: f32 = 2e-6;

/// Takes away whatever energy a tree has beyond its budget. Runs between splitting the tree's motion
/// and matching its momentum.
#[inline(always)]
pub(crate) fn enforce_budget<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
) {
    let potential = frames.motion.stored_energy - tree.mass * model.gravity.dot(state.centre);
    let kinetic = frames.motion.bulk_energy + frames.motion.internal_energy;
    let energy = f64::from(potential) + f64::from(kinetic);
    let budget = *state.budget.get_or_insert(energy);
    let excess = (energy - budget) as f32 - ROUNDING * (potential.abs() + kinetic);
    if excess <= 0.0 {
        return;
    }
    let mut excess = slow_joints(simd, state, frames, excess);
    if excess > 0.0 && state.grounded {
        // The ground can take momentum.
        excess = slow_bulk(state, &mut frames.motion, excess);
    }
    // What remains was gained by being pushed out of an overlap, or back within a limit. As a debt it
    // would hold the tree still for ever.
    state.budget = Some(budget + f64::from(excess));
}

#[inline(always)]
pub(crate) fn credit(state: &mut TreeState, work: f32) {
    if let Some(budget) = &mut state.budget {
        *budget += f64::from(work);
    }
}

/// Takes up to `excess` from `energy`. Returns the factor on velocities that does so, and the excess left.
fn drain(energy: &mut f32, excess: f32) -> (f32, f32) {
    let taken = excess.min(*energy);
    let factor = if taken < *energy { (1.0 - taken / *energy).sqrt() } else { 0.0 };
    *energy -= taken;
    (factor, excess - taken)
}

#[inline(always)]
fn slow_joints<S: Simd>(simd: S, state: &mut TreeState, frames: &mut Frames, excess: f32) -> f32 {
    let motion = &mut frames.motion;
    let (factor, excess) = drain(&mut motion.internal_energy, excess);
    (motion.of_joints, motion.recoil) = (motion.of_joints * factor, motion.recoil * factor);
    let factor = Lanes::splat(simd, factor);
    for (joints, velocity) in state.joints.iter_mut().zip(&mut frames.velocities) {
        joints.rate = (joints.rate.load(simd) * factor).store();
        *velocity = (velocity.load(simd) * factor).store();
    }
    excess
}

fn slow_bulk(state: &mut TreeState, motion: &mut Motion, excess: f32) -> f32 {
    let (factor, excess) = drain(&mut motion.bulk_energy, excess);
    (motion.drift, motion.spin) = (motion.drift * factor, motion.spin * factor);
    state.momentum = state.momentum * factor;
    excess
}
