//! The work done on a tree in one step.
//!
//! An impulse `p` that takes a velocity from `v` to `v'` adds exactly `p · (v + v') / 2` of kinetic energy. So every
//! impulse is weighed by the mean velocity, which is the new one less its [`Trend`](crate::state::Trend).

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use crate::dynamics::TreeDynamics;
use crate::kinematics::Frames;
use crate::lanes::{LANES, Lanes, Wide, greater};
use crate::model::{Model, Tree};
use crate::shuffle::sums;
use crate::spatial::Spatial;
use crate::state::TreeState;
use crate::wide::Screw;

/// In joules.
pub(crate) struct Work {
    /// By motors, springs, dampers, the fluid and other trees.
    pub applied: f32,
    /// By limits, the ground and the tree's contacts with itself, none of which has energy to give.
    pub passive: f32,
    /// What the motors spent. Braking earns nothing back.
    pub spent: f32,
}

impl Work {
    /// For a tree that has its new velocities and its old pose. `drift` is the mean velocity of its frame of reference.
    #[inline(always)]
    pub(crate) fn on<S: Simd>(
        simd: S,
        model: &Model,
        tree: &Tree,
        (state, frames, dynamics): (&TreeState, &Frames, &TreeDynamics),
        drift: Vec3A,
        servo_impulses: &[f32],
    ) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        let [mut power, mut outlay] = [zero; 2];
        for (at, pack) in tree.packs.iter().enumerate() {
            let (trend, torque) = (&state.trends[at], state.torques[at].load(simd));
            let mean = state.joints[at].rate.load(simd) - trend.rate.load(simd);
            let solved = dynamics.next[at].rate.load(simd) + dynamics.rate_changes[at].load(simd);
            power += mean.dot(torque - solved.scaled_by(pack.damping.load(simd)));
            if pack.has_springs {
                let half_step = Lanes::splat(simd, 0.5 * model.timestep);
                let mut stretch = dynamics.next[at]
                    .position
                    .load(simd)
                    .plus(dynamics.rate_changes[at].load(simd), half_step);
                stretch.x -= pack.rest.load(simd);
                power -= mean.dot(stretch) * pack.stiffness.load(simd);
            }
            let given = solved.scaled_by(torque - solved.scaled_by(pack.droop.load(simd)));
            outlay += given.x.max(zero) + given.y.max(zero) + given.z.max(zero);
            if let Some(drag) = dynamics.drag.get(at) {
                let mean = frames.velocities[at].load(simd) - trend.velocity.load(simd);
                power += drag.load(simd).dot(mean + Screw::splat(simd, Spatial::shift_along(drift)));
            }
        }
        let [applied, spent, ..] = (sums([power, outlay, zero, zero]) * model.timestep).to_array();
        let mut work = Self { applied, passive: 0.0, spent };

        for &servo in &tree.servos {
            let (link, axis) = (model.motors[servo].link, model.motors[servo].motor.axis);
            let rate = state.joints[link.pack()].rate.along(axis).lane(link.index);
            let trend = state.trends[link.pack()].rate.along(axis).lane(link.index);
            work.applied += servo_impulses[servo] * (rate - trend);
            work.spent += greater(servo_impulses[servo] * rate, 0.0);
        }
        for &(link, impulse) in &dynamics.impulses.limits {
            let mean =
                state.joints[link / LANES].rate.lane(link) - state.trends[link / LANES].rate.lane(link);
            work.passive += impulse.dot(mean);
        }
        let mean_velocity = |link: usize| {
            frames.velocities[link / LANES].lane(link) - state.trends[link / LANES].velocity.lane(link)
                + Spatial::shift_along(drift)
        };
        for contact in &dynamics.impulses.contacts {
            let account = if contact.is_from_another_tree { &mut work.applied } else { &mut work.passive };
            *account += contact.impulse.dot(mean_velocity(contact.link));
        }
        if state.thrust != Vec3A::ZERO {
            let by_axis = state.thrust * mean_velocity(0).linear * model.timestep;
            work.applied += by_axis.element_sum();
            work.spent += by_axis.max(Vec3A::ZERO).element_sum();
        }
        work
    }
}
