//! Keeps integration error from becoming a source of energy.
//!
//! Semi-implicit Euler feeds energy into chains of bodies. So each tree has a budget: the energy it
//! started with, plus the work of its motors and of other trees, less what its dampers took. A tree
//! that exceeds it is slowed, in a way that leaves its momentum alone.

use crate::kinematics::Frames;
use crate::model::Model;
use crate::state::State;

/// The share of a tree's energies that rounding alone may account for.
const ROUNDING: f32 = 2e-6;

/// Gravity's potential, from zero at the origin, and that of the springs.
#[inline(always)]
pub(crate) fn potential(model: &Model, index: usize, state: &State) -> f32 {
    let tree = &model.trees[index];
    let mut energy = -tree.mass * model.gravity.dot(state.trees[index].centre);
    if !tree.has_springs {
        return energy;
    }
    for (dof, position) in model.dofs[tree.dofs.clone()].iter().zip(&state.positions[tree.dofs.clone()]) {
        energy += 0.5 * dof.stiffness * (position - dof.rest) * (position - dof.rest);
    }
    energy
}

/// Takes away whatever energy a tree has beyond its budget. Runs between splitting the tree's motion
/// and matching its momentum.
#[inline(always)]
pub(crate) fn enforce_budget(model: &Model, index: usize, state: &mut State, frames: &mut Frames) {
    let potential = potential(model, index, state);
    let kinetic = frames.trees[index].bulk_energy + frames.trees[index].internal_energy;
    let energy = f64::from(potential) + f64::from(kinetic);
    let budget = *state.trees[index].budget.get_or_insert(energy);
    let excess = (energy - budget) as f32 - ROUNDING * (potential.abs() + kinetic);
    if excess <= 0.0 {
        return;
    }
    let mut excess = slow_joints(model, index, state, frames, excess);
    if excess > 0.0 && state.trees[index].grounded {
        // The ground can take momentum.
        excess = slow_bulk(index, state, frames, excess);
    }
    // What remains was gained by being pushed out of an overlap, or back within a limit. As a debt it
    // would hold the tree still for ever.
    state.trees[index].budget = Some(budget + f64::from(excess));
}

/// Takes up to `excess` from `energy`. Returns the factor on velocities that does so, and the excess left.
fn drain(energy: &mut f32, excess: f32) -> (f32, f32) {
    let taken = excess.min(*energy);
    let factor = if taken < *energy { (1.0 - taken / *energy).sqrt() } else { 0.0 };
    *energy -= taken;
    (factor, excess - taken)
}

fn slow_joints(model: &Model, index: usize, state: &mut State, frames: &mut Frames, excess: f32) -> f32 {
    let (tree, frame) = (&model.trees[index], &mut frames.trees[index]);
    let (factor, excess) = drain(&mut frame.internal_energy, excess);
    frame.recoil = frame.recoil * factor;
    state.rates[tree.dofs.clone()].iter_mut().for_each(|rate| *rate *= factor);
    frames.links[tree.links.clone()].iter_mut().for_each(|link| link.velocity = link.velocity * factor);
    excess
}

fn slow_bulk(index: usize, state: &mut State, frames: &mut Frames, excess: f32) -> f32 {
    let frame = &mut frames.trees[index];
    let (factor, excess) = drain(&mut frame.bulk_energy, excess);
    frame.drift *= factor;
    frame.bulk_motion = frame.bulk_motion * factor;
    state.trees[index].momentum = state.trees[index].momentum * factor;
    excess
}
