//! Applies the solved velocities and impulses to the state, by semi-implicit Euler: velocities first, then positions
//! from the new velocities.
//!
//! An impulse `p` adds `p·v' − ½ Δvᵀ M Δv` of kinetic energy, so work that is credited at the new velocity `v'` never
//! understates the budget.

use std::f32::consts::TAU;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3A;

use crate::collision::Contact;
use crate::dynamics::Dynamics;
use crate::energy::credit;
use crate::kinematics::{Frames, inherit};
use crate::lanes::{Lanes, Wide, greater};
use crate::model::{LinkId, LinkPack, Model, Tree};
use crate::rotation::small_turn;
use crate::shuffle::sums;
use crate::spatial::Spatial;
use crate::state::{Joints, State, TreeState};
use crate::wide::{Screw, Vector, whole_turns};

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
    frames: &[Frames],
    dynamics: &mut Dynamics,
    contacts: &[Contact],
    servo_impulses: &[f32],
) -> Result<(), usize> {
    state.trees.iter_mut().for_each(|tree| tree.grounded = false);
    for contact in contacts.iter().filter(|contact| contact.is_pressed()) {
        take_impulse(simd, model, state, frames, dynamics, contact);
    }
    let mut runaway = None;
    for (index, ((tree, state), frames)) in model.trees.iter().zip(&mut state.trees).zip(frames).enumerate() {
        std::mem::swap(&mut state.joints, &mut dynamics.trees[index].next);
        let mut is_sane = account_for_joints(simd, model, tree, state, servo_impulses);
        let base_change = if tree.is_free {
            dynamics.velocity_change(simd, tree.links[0].responses.clone())
        } else {
            Spatial::ZERO
        };
        if model.fluid.is_some() {
            take_drag(simd, model, index, state, frames, dynamics, base_change);
        }
        if tree.is_free {
            is_sane &=
                move_base(model, tree, state, frames.motion.of_base() + base_change, frames.motion.drift);
        }
        runaway = runaway.or((!is_sane).then_some(index));
    }
    runaway.map_or(Ok(()), Err)
}

/// Credits the work of motors and dampers. Says whether the rates are sane.
#[inline(always)]
fn account_for_joints<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    servo_impulses: &[f32],
) -> bool {
    let zero = Lanes::splat(simd, 0.0);
    let [mut power, mut outlay, mut runaways] = [zero; 3];
    for ((pack, joints), torque) in tree.packs.iter().zip(&state.joints).zip(&state.torques) {
        let (rate, torque) = (joints.rate.load(simd), torque.load(simd));
        power += rate.dot(torque - rate.scaled_by(pack.damping.load(simd)));
        let given = rate.scaled_by(torque - rate.scaled_by(pack.droop.load(simd)));
        outlay += given.x.max(zero) + given.y.max(zero) + given.z.max(zero);
        runaways +=
            rate.dot(rate).simd_lt(RUNAWAY_SPEED * RUNAWAY_SPEED).select(zero, Lanes::splat(simd, 1.0));
    }
    let [power, outlay, runaways, _] = sums([power, outlay, runaways, zero]).to_array();
    let (mut work, mut spent) = (power * model.timestep, outlay * model.timestep);
    for &servo in &tree.servos {
        let mounted = &model.motors[servo];
        let rate = state.joints[mounted.link.pack()].rate.along(mounted.motor.axis).lane(mounted.link.index);
        work += servo_impulses[servo] * rate;
        spent += greater(servo_impulses[servo] * rate, 0.0);
    }
    credit(state, work);
    state.spent += f64::from(spent);
    runaways == 0.0
}

/// Moves a free tree, whose base now has `velocity` on top of `drift`. Says whether its speeds are sane.
#[inline(always)]
fn move_base(model: &Model, tree: &Tree, state: &mut TreeState, velocity: Spatial, drift: Vec3A) -> bool {
    let dt = model.timestep;
    if state.thrust != Vec3A::ZERO {
        let work = state.thrust * (drift + velocity.linear) * dt;
        credit(state, work.element_sum());
        state.spent += f64::from(work.max(Vec3A::ZERO).element_sum());
    }
    state.momentum.linear += (model.gravity * tree.mass + state.thrust) * dt;
    state.orientation = (small_turn(velocity.angular * dt) * state.orientation).normalize();

    // Kahan's sum, or slow motion far from the origin would round away to nothing.
    let drift = state.momentum.linear * (1.0 / tree.mass);
    let shift = drift * dt + state.remainder;
    let moved = state.centre + shift;
    (state.remainder, state.centre) = (shift - (moved - state.centre), moved);

    let is_slow = |velocity: Vec3A| velocity.abs().cmplt(Vec3A::splat(RUNAWAY_SPEED));
    (is_slow(velocity.angular) & is_slow(velocity.linear) & is_slow(drift)).all()
}

/// Passes the fluid's impulse to a tree's momentum, and its work to the budget.
#[inline(always)]
fn take_drag<S: Simd>(
    simd: S,
    model: &Model,
    index: usize,
    state: &mut TreeState,
    frames: &Frames,
    dynamics: &mut Dynamics,
    base_change: Spatial,
) {
    let (tree, own) = (&model.trees[index], &dynamics.trees[index]);
    let shared = Screw::splat(simd, base_change + Spatial::shift_along(frames.motion.drift));
    let (mut force, mut power) = (Screw::default().load(simd), Lanes::splat(simd, 0.0));
    for (at, pack) in tree.packs.iter().enumerate() {
        let across = frames.packs[at].across_joints(simd, pack, &own.rate_changes[at]);
        let change = inherit(simd, (at, pack), across, &mut dynamics.inherited);
        force = force + own.drag[at].load(simd);
        power += own.drag[at].load(simd).dot(frames.velocities[at].load(simd) + shared + change);
    }
    let (angular, power) = force.angular.total_and(power);
    if tree.is_free {
        state.momentum += Spatial { angular, linear: force.linear.total() } * model.timestep;
    }
    credit(state, power * model.timestep);
}

/// Passes a contact's impulse to the momentum of the trees on either side, unless they are the same.
#[inline(always)]
fn take_impulse<S: Simd>(
    simd: S,
    model: &Model,
    state: &mut State,
    frames: &[Frames],
    dynamics: &Dynamics,
    contact: &Contact,
) {
    let (first, second) = contact.solids(model);
    match (first.and_then(|solid| solid.link), second.link) {
        (None, Some(link)) => push(model, state, link, contact.point, contact.impulse).0.grounded = true,
        (Some(link), None) => push(model, state, link, contact.point, -contact.impulse).0.grounded = true,
        (Some(a), Some(b)) if a.tree != b.tree => {
            for (link, impulse) in [(a, -contact.impulse), (b, contact.impulse)] {
                let ((state, impulse), frames) =
                    (push(model, state, link, contact.point, impulse), &frames[link.tree]);
                let velocity = frames.velocities[link.pack()].lane(link.index)
                    + Spatial::shift_along(frames.motion.drift);
                credit(
                    state,
                    impulse
                        .dot(velocity + dynamics.velocity_change(simd, model.link(link).responses.clone())),
                );
            }
        }
        _ => {}
    }
}

/// Gives an impulse at a point to a link's tree. Returns that tree, and the impulse about its centre.
#[inline(always)]
fn push<'a>(
    model: &Model,
    state: &'a mut State,
    link: LinkId,
    point: Vec3A,
    impulse: Vec3A,
) -> (&'a mut TreeState, Spatial) {
    let state = &mut state.trees[link.tree];
    let impulse = Spatial::force_at(point - state.centre, impulse);
    if model.trees[link.tree].is_free {
        state.momentum += impulse;
    }
    (state, impulse)
}
