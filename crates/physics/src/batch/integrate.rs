//! [Integration](crate::integrate) for a batch. Loops over links run in lanes, and what a tree has only one of is
//! worked out world by world.

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;

use super::dynamics::BatchDynamics;
use super::sums::{QUAD, sum_by_halves, sum_by_pairs};
use super::tree::{self, BatchServo, BatchTree};
use super::{Worlds, each};
use crate::energy::{self, MidStep};
use crate::integrate::{
    account_for, adopt_joints, correct, has_diverged, integrate_base, integrate_joints, integrate_momentum,
    update_half_delta,
};
use crate::lanes::{Block, LANES, Lanes, Wide};
use crate::model::LinkId;
use crate::momentum::add_velocity;
use crate::spatial::Spatial;
use crate::wide::{WideSpatial, WideVec3};
use crate::work::{Work, add_power};
use crate::{Diverged, Simulation, impulses};

/// Predicts where a tree's joints will be at the end of the step, if `u` stays as it is.
#[inline(always)]
pub(super) fn predict_joints<S: Simd>(
    simd: S,
    (index, tree): (usize, &mut BatchTree<S>),
    dt: Lanes<S>,
    dynamics: &BatchDynamics<S>,
) {
    for (at, (pack, joints)) in tree.packs.iter().zip(&tree.state.joints).enumerate().skip(1) {
        let (link, mut change) = (LinkId { tree: index, index: at }, WideVec3::zero(simd));
        change.x = dynamics.rate_change(simd, link, 0);
        if pack.has_balls() {
            (change.y, change.z) = (dynamics.rate_change(simd, link, 1), dynamics.rate_change(simd, link, 2));
        }
        tree.dynamics.rate_changes[at] = change.store();
        integrate_joints(simd, pack, joints, change, dt, &mut tree.dynamics.next[at]);
    }
}

/// Ends the step, and sets the result of each world that has diverged.
#[simd]
pub(super) fn advance<S: Simd>(
    simd: S,
    worlds: &mut Worlds,
    trees: &mut [BatchTree<S>],
    dt: Lanes<S>,
    dynamics: &BatchDynamics<S>,
    results: &mut [Result<(), Diverged>; LANES],
) {
    for (_, Simulation { model, state, dynamics, collisions, .. }) in each(worlds) {
        impulses::gather(model, &collisions.contacts, &state.trees, &mut dynamics.trees);
    }
    for (index, tree) in trees.iter_mut().enumerate() {
        let (base_change, mut bases) = (dynamics.base_change(simd, index).store(), [Spatial::ZERO; LANES]);
        for (lane, world) in each(worlds) {
            bases[lane] = world.frames[index].motion.base_velocity() + base_change.lane(lane);
        }
        let mut mid_steps = [const { None }; LANES];
        integrate_velocities(simd, worlds, (index, tree), dt, &mut mid_steps);
        for ((lane, world), mid_step) in each(worlds).zip(mid_steps.iter().flatten()) {
            if has_diverged(bases[lane], mid_step) && results[lane].is_ok() {
                results[lane] = Err(world.diverged(index));
            }
            let state = &mut world.state.trees[index];
            integrate_base(state, mid_step.motion.com_velocity, bases[lane].angular, world.model.timestep);
            tree.orientation.set(lane, state.orientation);
        }
        update_pose(simd, worlds, (index, tree), &mid_steps);
    }
}

/// Gives a tree its new joints and momentum in each world, finds its velocities in its old pose, and adds the step's work
/// to its energy budget.
#[inline(always)]
fn integrate_velocities<S: Simd>(
    simd: S,
    worlds: &mut Worlds,
    (index, tree): (usize, &mut BatchTree<S>),
    dt: Lanes<S>,
    mid_steps: &mut [Option<MidStep>; LANES],
) {
    adopt_joints(&mut tree.state, &tree.frames, &mut tree.dynamics);
    let (momentum, twice_kinetic) = tree::joint_motion(simd, tree);
    let (mut base, mut com_velocity) = (WideSpatial::default(), WideVec3::<Block>::default());
    let mut from_ground = [Spatial::ZERO; LANES];
    for (lane, Simulation { model, state, frames, dynamics, .. }) in each(worlds) {
        let (own, state, frames) = (&model.trees[index], &mut state.trees[index], &mut frames[index]);
        from_ground[lane] = integrate_momentum(simd, model, own, state, frames, &dynamics.trees[index]);
        let old_com_velocity = frames.motion.com_velocity;
        frames.set_motion(own, state, momentum.lane(lane), twice_kinetic.lane(lane));
        base.set(lane, frames.motion.base_velocity());
        com_velocity.set(lane, old_com_velocity.midpoint(frames.motion.com_velocity));
    }
    add_velocity(simd, &mut tree.frames.velocities, base.load(simd));

    let mut squares = [[Lanes::splat(simd, 0.0); QUAD]; 2];
    for at in 0..tree.links.len() {
        squares.as_flattened_mut()[at % LANES] +=
            update_half_delta(simd, at, &mut tree.state, &tree.frames, &tree.dynamics);
    }
    let (squared_rates, work) =
        (sum_by_pairs(squares[0], squares[1]), work_of_joints(tree, com_velocity.load(simd), dt));
    tree.limits.clear();

    for (lane, Simulation { model, state, frames, dynamics, .. }) in each(worlds) {
        let (own, state) = ((&**model, &model.trees[index]), &mut state.trees[index]);
        let (links, impulses) =
            ((&tree.state, &tree.frames, |link| (link, lane)), &mut dynamics.trees[index].impulses);
        let work = Work {
            applied: work.applied[lane],
            passive: work.passive[lane],
            motor_work: work.motor_work[lane],
        }
        .with_impulses(links, impulses, (state.thrust, model.timestep), com_velocity.lane(lane));
        let (from_ground, squared_rates) = (from_ground[lane], squared_rates[lane]);
        mid_steps[lane] =
            Some(account_for(&work, own, state, &frames[index], impulses, from_ground, squared_rates));
    }
}

/// Eight of [`Work::of_joints`].
#[inline(always)]
fn work_of_joints<S: Simd>(
    tree: &BatchTree<S>,
    com_velocity: WideVec3<Lanes<S>>,
    dt: Lanes<S>,
) -> Work<Lanes<S>> {
    let (simd, BatchTree { state, frames, dynamics, .. }) = (dt.simd, tree);
    let zero = Lanes::splat(simd, 0.0);
    let [mut power, mut motor_power] = [[zero; LANES]; 2];
    for (at, pack) in tree.packs.iter().enumerate() {
        let sums = [&mut power[at % LANES], &mut motor_power[at % LANES]];
        add_power((at, pack), (state, frames, dynamics), com_velocity, dt, sums);
    }
    let mut work = Work {
        applied: sum_by_halves(power) * dt,
        passive: zero,
        motor_work: sum_by_halves(motor_power) * dt,
    };
    for &BatchServo { link, axis, impulse, .. } in &tree.servos {
        let (rate, half_delta) =
            (state.joints[link].rate.component(axis), state.half_deltas[link].rate.component(axis));
        work.add_servo(impulse, rate.load(simd), half_delta.load(simd));
    }
    for &(link, impulse) in &tree.limits {
        let terms = impulse
            .component_mul(state.joints[link].rate.load(simd) - state.half_deltas[link].rate.load(simd));
        work.passive += terms.x + terms.y + terms.z;
    }
    work
}

/// Finds a tree's new pose and velocities in each world, with its energy held to its budget.
#[inline(always)]
fn update_pose<S: Simd>(
    simd: S,
    worlds: &mut Worlds,
    (index, tree): (usize, &mut BatchTree<S>),
    mid_steps: &[Option<MidStep>; LANES],
) {
    let inertia = tree::forward(simd, tree);
    let (momentum, twice_kinetic) = tree::joint_motion(simd, tree);
    for (lane, Simulation { model, state, frames, .. }) in each(worlds) {
        let (own, frames) = (&model.trees[index], &mut frames[index]);
        frames.set_locked_inertia(own, inertia.lane(lane));
        frames.set_motion(own, &state.trees[index], momentum.lane(lane), twice_kinetic.lane(lane));
    }
    let (mut base, mut scale) = (WideSpatial::default(), Block::ONE);
    for ((lane, Simulation { model, state, frames, .. }), mid_step) in
        each(worlds).zip(mid_steps.iter().flatten())
    {
        let (state, frames) = (&mut state.trees[index], &mut frames[index]);
        scale.set(lane, correct(model, &model.trees[index], state, frames, mid_step).unwrap_or(1.0));
        base.set(lane, frames.motion.base_velocity());
    }
    energy::scale_joints(simd, &mut tree.state, &mut tree.frames, scale.load(simd));
    add_velocity(simd, &mut tree.frames.velocities, base.load(simd));
}
