//! Applies the solved velocities and impulses to the state, by the leapfrog method: velocities first, then positions
//! from the new velocities. So a velocity is that of the middle of the last step.

use std::f32::consts::TAU;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::{DVec3, Vec3A};

use crate::collision::Contact;
use crate::dynamics::{Dynamics, TreeDynamics};
use crate::energy::{self, Outset};
use crate::guides::Guides;
use crate::kinematics::{self, Frames};
use crate::lanes::{Lanes, Wide};
use crate::model::{LinkPack, Model, Tree};
use crate::rotation::small_turn;
use crate::spatial::Spatial;
use crate::state::{Joints, State, TreeState};
use crate::wide::{Screw, Vector, whole_turns};
use crate::work::Work;
use crate::{impulses, momentum};

/// Slower rates become zero, before their products decay into subnormal numbers, on which processors stall.
const NEGLIGIBLE_RATE: f32 = 1e-10;

/// No joint or creature moves this fast, in rad/s or m/s, unless the integration has failed.
const RUNAWAY_SPEED: f32 = 1000.0;

/// Sets `next` to where a pack's joints are after a step that changes their rates so.
#[inline(always)]
pub(crate) fn move_joints<S: Simd>(
    simd: S,
    pack: &LinkPack,
    joints: &Joints,
    change: Vector<Lanes<S>>,
    dt: f32,
    next: &mut Joints,
) {
    let Vector { x, y, z } = joints.rate.load(simd) + change;
    let (rate, dt) = (
        Vector { x: unless_negligible(x), y: unless_negligible(y), z: unless_negligible(z) },
        Lanes::splat(simd, dt),
    );
    next.rate = rate.store();
    let position = joints.position.x.load(simd).plus(rate.x, dt);
    let position = position.minus(whole_turns(position), pack.wraps.load(simd) * TAU);
    if pack.has_balls() {
        let turn = joints.turn.load(simd).then_slightly(rate * (pack.is_ball.load(simd) * dt));
        let vector = turn.rotation_vector();
        next.position = Vector { x: position.replaced(pack.is_ball.mask(simd), vector.x), ..vector }.store();
        next.turn = turn.store();
    } else {
        next.position.x = position.store();
    }
}

#[inline(always)]
fn unless_negligible<S: Simd>(rate: Lanes<S>) -> Lanes<S> {
    rate.replaced(rate.abs().simd_lt(NEGLIGIBLE_RATE), Lanes::splat(rate.simd, 0.0))
}

/// Ends the step. The error is the first tree whose motion has run away.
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
            base = frames.motion.of_base() + dynamics.velocity_change(simd, tree.links[0].responses.clone());
        }
        let outset =
            change_velocities(simd, model, tree, state, frames, &mut dynamics.trees[index], servo_impulses);

        // A runaway is caught before the projection of energy can calm it and hide it.
        let is_slow = |velocity: Vec3A| velocity.abs().cmplt(Vec3A::splat(RUNAWAY_SPEED));
        let is_sane = (is_slow(base.angular) & is_slow(base.linear) & is_slow(frames.motion.drift)).all();
        if !(is_sane && outset.squared_rates < RUNAWAY_SPEED * RUNAWAY_SPEED) {
            return Err(index);
        }
        if tree.is_free {
            move_base(state, frames.motion.drift, base.angular, model.timestep);
        } else if let Some(guides) = &tree.guides {
            move_sliders(simd, tree, guides, state, frames, model.timestep);
        }
        place(simd, model, tree, state, frames);
        state.lead = (outset.motion.of_base() - frames.motion.of_base()) * 0.5;
        energy::project(simd, model, tree, state, frames, &outset);
        momentum::match_state(simd, tree, state, frames);
        if let Some(guides) = &tree.guides {
            state.lead_rates = Vector::default();
            guides.speed_up(&frames.packs[0], &mut state.lead_rates, std::mem::take(&mut state.lead));
        }
    }
    Ok(())
}

/// Works out all that follows from the state, after an intervention.
#[simd]
pub(crate) fn restart<S: Simd>(simd: S, model: &Model, state: &mut State, frames: &mut [Frames]) {
    for ((tree, state), frames) in model.trees.iter().zip(&mut state.trees).zip(frames) {
        state.forget_history();
        place(simd, model, tree, state, frames);
        momentum::match_state(simd, tree, state, frames);
        let moments = |guides: &Guides| guides.moments(&state.joints[0], state.centre).as_dvec3();
        state.moments = tree.guides.as_ref().map_or(DVec3::ZERO, moments);
    }
}

/// Places a tree's links, and splits its motion there.
#[inline(always)]
fn place<S: Simd>(simd: S, model: &Model, tree: &Tree, state: &mut TreeState, frames: &mut Frames) {
    let centre = kinematics::place(simd, tree, state, &mut frames.packs);
    if !tree.is_free {
        state.centre = centre;
    }
    frames.potential_energy = -tree.mass * model.gravity.dot(state.centre);
    momentum::lock(simd, tree, frames);
    momentum::split(simd, tree, state, frames);
}

/// Gives a tree its new joints and momentum, finds its velocities in its old pose, and charges the step's work.
#[inline(always)]
fn change_velocities<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
    dynamics: &mut TreeDynamics,
    servo_impulses: &[f32],
) -> Outset {
    std::mem::swap(&mut state.joints, &mut dynamics.next);
    let from_ground = change_momentum(simd, model, tree, state, frames, dynamics);

    let old_drift = frames.motion.drift;
    for (trend, &velocity) in state.trends.iter_mut().zip(&frames.velocities) {
        trend.velocity = velocity;
    }
    momentum::split(simd, tree, state, frames);
    momentum::match_state(simd, tree, state, frames);
    let (half, mut squared_rates) = (Lanes::splat(simd, 0.5), Lanes::splat(simd, 0.0));
    for (at, trend) in state.trends.iter_mut().enumerate() {
        let rate = state.joints[at].rate.load(simd);
        trend.velocity = ((frames.velocities[at].load(simd) - trend.velocity.load(simd)) * half).store();
        trend.rate = ((rate - dynamics.next[at].rate.load(simd)) * half).store();
        squared_rates += rate.dot(rate);
    }

    let drift = old_drift.midpoint(frames.motion.drift);
    let work = Work::on(simd, model, tree, (state, frames, dynamics), drift, servo_impulses);
    let unearned = state.budget.charge(&work, tree.mass * model.gravity.length());
    state.spent += f64::from(work.spent);
    let is_airborne = !dynamics.impulses.come_from_outside();
    dynamics.impulses.clear();
    Outset {
        motion: frames.motion,
        potential_energy: frames.potential_energy,
        squared_rates: squared_rates.reduce_sum(),
        from_ground,
        unearned,
        is_airborne,
    }
}

/// Adds every impulse from outside to a tree's momentum. Returns the ground's share.
#[inline(always)]
fn change_momentum<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &Frames,
    TreeDynamics { drag, impulses, .. }: &TreeDynamics,
) -> Spatial {
    let (dt, mut outside) = (model.timestep, impulses.from_ground + impulses.from_trees);
    if !drag.is_empty() {
        let mut force = Screw::default().load(simd);
        for drag in drag {
            force = force + drag.load(simd);
        }
        outside += force.total() * dt;
    }
    if tree.is_free {
        state.momentum += outside + Spatial::shift_along((model.gravity * tree.mass + state.thrust) * dt);
        return impulses.from_ground;
    }
    let Some(guides) = &tree.guides else { return Spatial::ZERO };
    let in_joint = |link: usize| {
        let torque =
            state.torques[0].lane(link) - tree.packs[0].damping.lane(link) * state.joints[0].rate.lane(link);
        let of_limits = impulses.limits.iter().filter(|it| it.0 == link).map(|it| it.1);
        torque * dt + of_limits.sum::<Vec3A>()
    };
    let frame = &frames.packs[0];
    let gain = guides.unborne(frame, outside) + guides.own_impulse(frame, in_joint);
    state.momentum += gain + guides.weight(frame, model.gravity) * dt;
    guides.unborne(frame, impulses.from_ground)
}

#[inline(always)]
fn move_base(state: &mut TreeState, drift: Vec3A, spin: Vec3A, dt: f32) {
    state.orientation = (small_turn(spin * dt) * state.orientation).normalize();

    // Kahan's sum, or slow motion far from the origin would round away to nothing.
    let shift = drift * dt + state.remainder;
    let moved = state.centre + shift;
    (state.remainder, state.centre) = (shift - (moved - state.centre), moved);
}

/// Puts the sliders of a tree's guides where their momenta have taken its centre of mass.
#[inline(always)]
fn move_sliders<S: Simd>(
    simd: S,
    tree: &Tree,
    guides: &Guides,
    state: &mut TreeState,
    frames: &mut Frames,
    dt: f32,
) {
    state.moments += (state.momentum.linear * dt).as_dvec3();
    let centre = kinematics::place(simd, tree, state, &mut frames.packs);
    let missing = state.moments - guides.moments(&state.joints[0], centre).as_dvec3();
    guides.shift(&frames.packs[0], &mut state.joints[0], missing.as_vec3a());
}
