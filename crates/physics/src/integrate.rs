//! Applies the solved velocities and impulses to the state, by the leapfrog method (semi-implicit Euler):
//! velocities first, then positions from the new velocities. So a stored velocity belongs to the middle of
//! the last step.

use std::f32::consts::TAU;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::{DVec3, Vec3A};

use crate::base_joints::BaseJoints;
use crate::collision::Contact;
use crate::dynamics::{Dynamics, TreeDynamics};
use crate::energy::{self, MidStep};
use crate::impulses::{self, Impulses};
use crate::kinematics::{self, Frames};
use crate::lanes::{LANES, Lanes, Wide};
use crate::model::{LinkPack, Model, Tree};
use crate::momentum;
use crate::rotation::small_rotation;
use crate::spatial::Spatial;
use crate::state::{JointState, State, TreeState};
use crate::step_context::StepContext;
use crate::wide::{WideSpatial, WideVec3, revolutions};
use crate::work::Work;

/// Slower rates become zero, before their products decay into subnormal numbers, on which processors stall.
const NEGLIGIBLE_RATE: f32 = 1e-10;

/// No joint or creature moves this fast, in rad/s or m/s, unless the integration has diverged.
const DIVERGENCE_SPEED: f32 = 1000.0;

/// Predicts where the joints of `trees` will be at the end of the step, if `u` stays as it is. The solver
/// checks limits against the prediction, and [`advance`] adopts the last prediction.
#[inline(always)]
pub(crate) fn predict_joints<S: Simd>(simd: S, step: StepContext, trees: &[usize], dynamics: &mut Dynamics) {
    for &tree in trees {
        let packs = step.model.trees[tree].packs.iter().zip(&step.state.trees[tree].joints);
        for (at, (pack, joints)) in packs.enumerate() {
            let (change, predicted) = (dynamics.rate_change(simd, pack), &mut dynamics.trees[tree]);
            predicted.rate_changes[at] = change.store();
            let dt = Lanes::splat(simd, step.model.timestep);
            integrate_joints(simd, pack, joints, change, dt, &mut predicted.next[at]);
        }
    }
}

/// Sets `next` to a pack's joints after a step of `dt` seconds in which their rates change by `change`.
#[inline(always)]
pub(crate) fn integrate_joints<S: Simd>(
    simd: S,
    pack: &LinkPack,
    joints: &JointState,
    change: WideVec3<Lanes<S>>,
    dt: Lanes<S>,
    next: &mut JointState,
) {
    let WideVec3 { x, y, z } = joints.rate.load(simd) + change;
    let rate = WideVec3 { x: flush_to_zero(x), y: flush_to_zero(y), z: flush_to_zero(z) };
    next.rate = rate.store();
    let position = joints.position.x.load(simd).add_mul(rate.x, dt);
    let position = position.sub_mul(revolutions(position), pack.wraps.load(simd) * TAU);
    if pack.has_balls() {
        let rotation = joints.rotation.load(simd).integrate(rate * (pack.is_ball.load(simd) * dt));
        let vector = rotation.rotation_vector();
        next.position = WideVec3 { x: position.blend(pack.is_ball.mask(simd), vector.x), ..vector }.store();
        next.rotation = rotation.store();
    } else {
        next.position.x = position.store();
    }
}

#[inline(always)]
fn flush_to_zero<S: Simd>(rate: Lanes<S>) -> Lanes<S> {
    rate.blend(rate.abs().simd_lt(NEGLIGIBLE_RATE), Lanes::splat(rate.simd, 0.0))
}

/// Ends the step, adopting the joints that the solver last predicted. The error is the index of the first
/// tree that diverged.
#[simd]
pub(crate) fn advance<S: Simd>(
    simd: S,
    model: &Model,
    state: &mut State,
    frames: &mut [Frames],
    dynamics: &mut Dynamics,
    contacts: &[Contact],
    servo_impulses: &[f32],
) -> Result<(), usize> {
    impulses::gather(model, contacts, &state.trees, &mut dynamics.trees);
    for (index, ((tree, state), frames)) in model.trees.iter().zip(&mut state.trees).zip(frames).enumerate() {
        let mut base = Spatial::ZERO;
        if tree.is_free {
            base = frames.motion.base_velocity()
                + dynamics.velocity_change(simd, tree.links[0].responses.clone());
        }
        let solved = &mut dynamics.trees[index];
        let mid_step = integrate_velocities(simd, model, tree, state, frames, solved, servo_impulses);

        // Divergence is checked first, because the energy projection could damp it and so hide it.
        if has_diverged(base, &mid_step) {
            return Err(index);
        }
        if tree.is_free {
            integrate_base(state, frames.motion.com_velocity, base.angular, model.timestep);
        } else if let Some(base_joints) = &tree.base_joints {
            integrate_sliders(simd, tree, base_joints, state, frames, model.timestep);
        }
        update_pose(simd, tree, state, frames);
        if let Some(scale) = correct(model, tree, state, frames, &mid_step) {
            energy::scale_joints(simd, state, frames, Lanes::splat(simd, scale));
        }
        momentum::enforce(simd, tree, state, frames);
        if let Some(base_joints) = &tree.base_joints {
            state.rate_correction = WideVec3::default();
            let correction = std::mem::take(&mut state.base_correction);
            base_joints.add_velocity(&frames.packs[0], &mut state.rate_correction, correction);
        }
    }
    Ok(())
}

/// Whether a tree moves faster than anything can, given the solved velocity of its base.
#[inline(always)]
pub(crate) fn has_diverged(base: Spatial, mid_step: &MidStep) -> bool {
    let is_slow = |velocity: Vec3A| velocity.abs().cmplt(Vec3A::splat(DIVERGENCE_SPEED));
    let is_stable =
        (is_slow(base.angular) & is_slow(base.linear) & is_slow(mid_step.motion.com_velocity)).all();
    !(is_stable && mid_step.squared_rates < DIVERGENCE_SPEED * DIVERGENCE_SPEED)
}

/// Finds the next step's base correction for a tree in its new pose, and [projects](energy::project) its energy.
#[inline(always)]
pub(crate) fn correct(
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
    mid_step: &MidStep,
) -> Option<f32> {
    frames.potential_energy = potential_energy(model, tree, state);
    state.base_correction = (mid_step.motion.base_velocity() - frames.motion.base_velocity()) * 0.5;
    energy::project(model, tree, state, frames, mid_step)
}

#[inline(always)]
fn potential_energy(model: &Model, tree: &Tree, state: &TreeState) -> f32 {
    -tree.mass * model.gravity.dot(state.com)
}

/// Recomputes all that follows from the state, after the caller has changed the state.
#[simd]
pub(crate) fn restart<S: Simd>(simd: S, model: &Model, state: &mut State, frames: &mut [Frames]) {
    for ((tree, state), frames) in model.trees.iter().zip(&mut state.trees).zip(frames) {
        state.clear_history();
        update_pose(simd, tree, state, frames);
        frames.potential_energy = potential_energy(model, tree, state);
        momentum::enforce(simd, tree, state, frames);
        let moments = |base: &BaseJoints| base.first_moments(&state.joints[0], state.com).as_dvec3();
        state.first_moments = tree.base_joints.as_ref().map_or(DVec3::ZERO, moments);
    }
}

/// Runs a tree's forward kinematics, and decomposes its motion in the new pose.
#[inline(always)]
fn update_pose<S: Simd>(simd: S, tree: &Tree, state: &mut TreeState, frames: &mut Frames) {
    let com = kinematics::forward(simd, tree, state, &mut frames.packs);
    if !tree.is_free {
        state.com = com;
    }
    momentum::update_locked_inertia(simd, tree, frames);
    momentum::decompose(simd, tree, state, frames);
}

/// Gives a tree its new joints and momentum, finds its velocities in its old pose, and adds the step's work
/// to its energy budget.
#[inline(always)]
fn integrate_velocities<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
    dynamics: &mut TreeDynamics,
    servo_impulses: &[f32],
) -> MidStep {
    adopt_joints(state, frames, dynamics);
    let from_ground = integrate_momentum(simd, model, tree, state, frames, dynamics);

    let old_com_velocity = frames.motion.com_velocity;
    momentum::decompose(simd, tree, state, frames);
    momentum::enforce(simd, tree, state, frames);
    let mut squared_rates = Lanes::splat(simd, 0.0);
    for at in 0..tree.packs.len() {
        squared_rates += update_half_delta(simd, at, state, frames, dynamics);
    }

    let com_velocity = old_com_velocity.midpoint(frames.motion.com_velocity);
    let links = (&*state, &*frames, |link| (link / LANES, link));
    let work = Work::of_joints(simd, (model, tree), (state, frames, dynamics), com_velocity, servo_impulses)
        .with_impulses(links, &dynamics.impulses, (state.thrust, model.timestep), com_velocity);
    account_for(
        &work,
        (model, tree),
        state,
        frames,
        &mut dynamics.impulses,
        from_ground,
        squared_rates.reduce_sum(),
    )
}

/// Makes the predicted joints the present ones, and keeps the links' old velocities for [`update_half_delta`].
#[inline(always)]
pub(crate) fn adopt_joints(state: &mut TreeState, frames: &Frames, dynamics: &mut TreeDynamics) {
    std::mem::swap(&mut state.joints, &mut dynamics.next);
    for (half_delta, &velocity) in state.half_deltas.iter_mut().zip(&frames.velocities) {
        half_delta.velocity = velocity;
    }
}

/// Finds half of the step's change in the velocities of one pack. Returns the squares of its joints' rates.
#[inline(always)]
pub(crate) fn update_half_delta<S: Simd>(
    simd: S,
    at: usize,
    state: &mut TreeState,
    frames: &Frames,
    dynamics: &TreeDynamics,
) -> Lanes<S> {
    let (half, half_delta) = (Lanes::splat(simd, 0.5), &mut state.half_deltas[at]);
    let rate = state.joints[at].rate.load(simd);
    half_delta.velocity =
        ((frames.velocities[at].load(simd) - half_delta.velocity.load(simd)) * half).store();
    half_delta.rate = ((rate - dynamics.next[at].rate.load(simd)) * half).store();
    rate.dot(rate)
}

/// Adds a step's work to a tree's energy budget, and clears the step's impulses.
#[inline(always)]
pub(crate) fn account_for(
    work: &Work,
    (model, tree): (&Model, &Tree),
    state: &mut TreeState,
    frames: &Frames,
    impulses: &mut Impulses,
    from_ground: Spatial,
    squared_rates: f32,
) -> MidStep {
    let spurious_work = state.budget.add_work(work, tree.mass * model.gravity.length());
    state.motor_work += f64::from(work.motor_work);
    let is_airborne = !impulses.has_external();
    impulses.clear();
    let Frames { motion, potential_energy, .. } = *frames;
    MidStep { motion, potential_energy, squared_rates, from_ground, spurious_work, is_airborne }
}

/// Adds every external impulse to a tree's momentum. Returns the part that came from the ground.
#[inline(always)]
pub(crate) fn integrate_momentum<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &Frames,
    TreeDynamics { external: forces, impulses, .. }: &TreeDynamics,
) -> Spatial {
    let (dt, mut external) = (model.timestep, impulses.from_ground + impulses.from_trees);
    if !forces.is_empty() {
        let mut force = WideSpatial::default().load(simd);
        for on_pack in forces {
            force = force + on_pack.load(simd);
        }
        external += force.reduce_sum() * dt;
    }
    if tree.is_free {
        state.momentum += external + Spatial::from_linear((model.gravity * tree.mass + state.thrust) * dt);
        return impulses.from_ground;
    }
    let Some(base_joints) = &tree.base_joints else { return Spatial::ZERO };
    let in_joint = |link: usize| {
        let torque =
            state.torques[0].lane(link) - tree.packs[0].damping.lane(link) * state.joints[0].rate.lane(link);
        let of_limits = impulses.limits.iter().filter(|it| it.0 == link).map(|it| it.1);
        let of_linkage =
            impulses.linkage.iter().filter(|it| it.link == link).map(|it| Vec3A::X * it.in_joint);
        torque * dt + of_limits.chain(of_linkage).sum::<Vec3A>()
    };
    let frame = &frames.packs[0];
    let gain = base_joints.project(frame, external) + base_joints.joint_impulse(frame, in_joint);
    state.momentum += gain + base_joints.gravity_force(frame, model.gravity) * dt;
    base_joints.project(frame, impulses.from_ground)
}

#[inline(always)]
pub(crate) fn integrate_base(state: &mut TreeState, com_velocity: Vec3A, angular: Vec3A, dt: f32) {
    state.orientation = (small_rotation(angular * dt) * state.orientation).normalize();

    // Kahan summation, without which slow motion far from the origin would round away to nothing.
    let shift = com_velocity * dt + state.com_remainder;
    let moved = state.com + shift;
    (state.com_remainder, state.com) = (shift - (moved - state.com), moved);
}

/// Moves the sliders among a tree's base joints to where their momenta have taken the centre of mass.
#[inline(always)]
fn integrate_sliders<S: Simd>(
    simd: S,
    tree: &Tree,
    base_joints: &BaseJoints,
    state: &mut TreeState,
    frames: &mut Frames,
    dt: f32,
) {
    state.first_moments += (state.momentum.linear * dt).as_dvec3();
    let com = kinematics::forward(simd, tree, state, &mut frames.packs);
    let missing = state.first_moments - base_joints.first_moments(&state.joints[0], com).as_dvec3();
    base_joints.add_first_moments(&frames.packs[0], &mut state.joints[0], missing.as_vec3a());
}
