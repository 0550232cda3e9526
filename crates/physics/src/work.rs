//! The work done on a tree in one step.
//!
//! An impulse `p` that takes a velocity from `v` to `v'` adds exactly `p · (v + v') / 2` of kinetic energy.
//! So every impulse is multiplied by the mean velocity, which is the new velocity less its
//! [`HalfDelta`](crate::state::HalfDelta).

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use crate::dynamics::TreeDynamics;
use crate::impulses::{Account, LinkageImpulse};
use crate::kinematics::Frames;
use crate::lanes::{LANES, Lanes, Wide, max};
use crate::model::{Model, Tree};
use crate::shuffle::reduce_sums_4;
use crate::spatial::Spatial;
use crate::state::TreeState;
use crate::wide::WideSpatial;

/// The work done on a tree in one step, in joules.
pub(crate) struct Work {
    /// The work of motors, springs, dampers, the fluid and other trees.
    pub applied: f32,
    /// The work of limits, the ground and the tree's contacts with itself, none of which has energy to give.
    pub passive: f32,
    /// The positive work of the motors. Braking earns nothing back.
    pub motor_work: f32,
}

impl Work {
    /// The work on a tree that has its new velocities and its old pose. `com_velocity` is the mean velocity
    /// of the tree's frame of reference over the step.
    #[inline(always)]
    pub(crate) fn on<S: Simd>(
        simd: S,
        model: &Model,
        tree: &Tree,
        (state, frames, dynamics): (&TreeState, &Frames, &TreeDynamics),
        com_velocity: Vec3A,
        servo_impulses: &[f32],
    ) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        let [mut power, mut motor_power] = [zero; 2];
        for (at, pack) in tree.packs.iter().enumerate() {
            let (half_delta, torque) = (&state.half_deltas[at], state.torques[at].load(simd));
            let mean = state.joints[at].rate.load(simd) - half_delta.rate.load(simd);
            let solved = dynamics.next[at].rate.load(simd) + dynamics.rate_changes[at].load(simd);
            power += mean.dot(torque - solved.component_mul(pack.damping.load(simd)));
            if pack.has_springs {
                let half_step = Lanes::splat(simd, 0.5 * model.timestep);
                let mut stretch = dynamics.next[at]
                    .position
                    .load(simd)
                    .add_mul(dynamics.rate_changes[at].load(simd), half_step);
                stretch.x -= pack.rest.load(simd);
                power -= mean.dot(stretch) * pack.stiffness.load(simd);
            }
            let by_axis = solved.component_mul(torque - solved.component_mul(pack.back_emf.load(simd)));
            motor_power += by_axis.x.max(zero) + by_axis.y.max(zero) + by_axis.z.max(zero);
            if let Some(external) = dynamics.external.get(at) {
                let mean = frames.velocities[at].load(simd) - half_delta.velocity.load(simd);
                power += external
                    .load(simd)
                    .dot(mean + WideSpatial::splat(simd, Spatial::from_linear(com_velocity)));
            }
        }
        let [applied, motor_work, ..] =
            (reduce_sums_4([power, motor_power, zero, zero]) * model.timestep).to_array();
        let mut work = Self { applied, passive: 0.0, motor_work };

        for &servo in &tree.servos {
            let (link, axis) = (model.motors[servo].link, model.motors[servo].axis);
            let rate = state.joints[link.pack()].rate.component(axis).lane(link.index);
            let half_delta = state.half_deltas[link.pack()].rate.component(axis).lane(link.index);
            work.applied += servo_impulses[servo] * (rate - half_delta);
            work.motor_work += max(servo_impulses[servo] * rate, 0.0);
        }
        for &(link, impulse) in &dynamics.impulses.limits {
            let mean =
                state.joints[link / LANES].rate.lane(link) - state.half_deltas[link / LANES].rate.lane(link);
            work.passive += impulse.dot(mean);
        }
        let mean_velocity = |link: usize| {
            frames.velocities[link / LANES].lane(link) - state.half_deltas[link / LANES].velocity.lane(link)
                + Spatial::from_linear(com_velocity)
        };
        for contact in &dynamics.impulses.contacts {
            let account = if contact.is_from_another_tree { &mut work.applied } else { &mut work.passive };
            *account += contact.impulse.dot(mean_velocity(contact.link));
        }
        for &LinkageImpulse { link, in_joint, on_link, account } in &dynamics.impulses.linkage {
            let rate = state.joints[link / LANES].rate.x.lane(link)
                - state.half_deltas[link / LANES].rate.x.lane(link);
            let done = in_joint * rate + on_link.dot(mean_velocity(link));
            match account {
                Account::Applied => work.applied += done,
                Account::Passive => work.passive += done,
                Account::Ideal => {}
            }
        }
        work.motor_work += dynamics.impulses.linkage_motor_work;
        if state.thrust != Vec3A::ZERO {
            let by_axis = state.thrust * mean_velocity(0).linear * model.timestep;
            work.applied += by_axis.element_sum();
            work.motor_work += by_axis.max(Vec3A::ZERO).element_sum();
        }
        work
    }
}
