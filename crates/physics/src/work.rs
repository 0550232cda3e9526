//! The work done on a tree in one step.
//!
//! An impulse `p` that takes a velocity from `v` to `v'` adds exactly `p · (v + v') / 2` of kinetic energy.
//! So every impulse is multiplied by the mean velocity, which is the new velocity less its
//! [`HalfDelta`](crate::state::HalfDelta).

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use crate::dynamics::TreeDynamics;
use crate::impulses::{Account, Impulses, LinkageImpulse};
use crate::kinematics::Frames;
use crate::lanes::{LANES, Lanes, Real, Wide, max};
use crate::model::{LinkPack, Model, Tree};
use crate::shuffle::reduce_sums_4;
use crate::spatial::Spatial;
use crate::state::TreeState;
use crate::wide::{WideSpatial, WideVec3};

/// The work done on a tree in one step, in joules.
pub(crate) struct Work<T = f32> {
    /// The work of motors, springs, dampers, the fluid and other trees.
    pub applied: T,
    /// The work of limits, the ground and the tree's contacts with itself, none of which has energy to give.
    pub passive: T,
    /// The positive work of the motors. Braking earns nothing back.
    pub motor_work: T,
}

impl<T: Real> Work<T> {
    #[inline(always)]
    pub(crate) fn add_servo(&mut self, impulse: T, rate: T, half_delta: T) {
        self.applied = self.applied + impulse * (rate - half_delta);
        self.motor_work = self.motor_work + max(impulse * rate, rate.constant(0.0));
    }
}

/// A tree's joints and links, when it has its new velocities and its old pose.
pub(crate) type MidStepTree<'a> = (&'a TreeState, &'a Frames, &'a TreeDynamics);

/// Adds the power of all the forces on one pack to the first of the `sums`, and that of its torque motors to the second.
/// `com_velocity` is the mean velocity of the tree's frame of reference over the step.
#[inline(always)]
pub(crate) fn add_power<S: Simd>(
    (at, pack): (usize, &LinkPack),
    (state, frames, dynamics): MidStepTree,
    com_velocity: WideVec3<Lanes<S>>,
    dt: Lanes<S>,
    [power, motor_power]: [&mut Lanes<S>; 2],
) {
    let (simd, half_delta) = (dt.simd, &state.half_deltas[at]);
    let (torque, change) = (state.torques[at].load(simd), dynamics.rate_changes[at].load(simd));
    let mean = state.joints[at].rate.load(simd) - half_delta.rate.load(simd);
    let solved = dynamics.next[at].rate.load(simd) + change;
    *power += mean.dot(torque - solved.component_mul(pack.damping.load(simd)));
    if pack.has_springs {
        let mut stretch = dynamics.next[at].position.load(simd).add_mul(change, dt * 0.5);
        stretch.x -= pack.rest.load(simd);
        *power -= mean.dot(stretch) * pack.stiffness.load(simd);
    }
    let by_axis = solved.component_mul(torque - solved.component_mul(pack.back_emf.load(simd)));
    *motor_power += by_axis.x.max(0.0) + by_axis.y.max(0.0) + by_axis.z.max(0.0);
    if let Some(external) = dynamics.external.get(at) {
        let mean = frames.velocities[at].load(simd) - half_delta.velocity.load(simd);
        *power += external
            .load(simd)
            .dot(mean + WideSpatial { angular: WideVec3::zero(simd), linear: com_velocity });
    }
}

impl Work {
    /// The work of a tree's [forces](add_power), servos and limits.
    #[inline(always)]
    pub(crate) fn of_joints<S: Simd>(
        simd: S,
        (model, tree): (&Model, &Tree),
        now @ (state, _, dynamics): MidStepTree,
        com_velocity: Vec3A,
        servo_impulses: &[f32],
    ) -> Self {
        let (zero, dt) = (Lanes::splat(simd, 0.0), model.timestep);
        let ([mut power, mut motor_power], com_velocity) = ([zero; 2], WideVec3::splat(simd, com_velocity));
        for pack in tree.packs.iter().enumerate() {
            add_power(pack, now, com_velocity, Lanes::splat(simd, dt), [&mut power, &mut motor_power]);
        }
        let [applied, motor_work, ..] = (reduce_sums_4([power, motor_power, zero, zero]) * dt).to_array();
        let mut work = Self { applied, passive: 0.0, motor_work };
        for &servo in &tree.servos {
            let (link, axis) = (model.motors[servo].link, model.motors[servo].axis);
            let rate = state.joints[link.pack()].rate.component(axis).lane(link.index);
            let half_delta = state.half_deltas[link.pack()].rate.component(axis).lane(link.index);
            work.add_servo(servo_impulses[servo], rate, half_delta);
        }
        for &(link, impulse) in &dynamics.impulses.limits {
            let mean =
                state.joints[link / LANES].rate.lane(link) - state.half_deltas[link / LANES].rate.lane(link);
            work.passive += impulse.dot(mean);
        }
        work
    }

    /// Adds the work of a tree's contacts, linkage and `thrust`. `locate` gives the pack and the lane in which `state` and
    /// `frames` have a link.
    #[inline(always)]
    pub(crate) fn with_impulses(
        self,
        (state, frames, locate): (&TreeState, &Frames, impl Fn(usize) -> (usize, usize)),
        impulses: &Impulses,
        (thrust, dt): (Vec3A, f32),
        com_velocity: Vec3A,
    ) -> Self {
        let mut work = self;
        let mean_velocity = |link: usize| {
            let (pack, lane) = locate(link);
            frames.velocities[pack].lane(lane) - state.half_deltas[pack].velocity.lane(lane)
                + Spatial::from_linear(com_velocity)
        };
        for contact in &impulses.contacts {
            let account = if contact.is_from_another_tree { &mut work.applied } else { &mut work.passive };
            *account += contact.impulse.dot(mean_velocity(contact.link));
        }
        for &LinkageImpulse { link, in_joint, on_link, account } in &impulses.linkage {
            let (pack, lane) = locate(link);
            let rate = state.joints[pack].rate.x.lane(lane) - state.half_deltas[pack].rate.x.lane(lane);
            let done = in_joint * rate + on_link.dot(mean_velocity(link));
            match account {
                Account::Applied => work.applied += done,
                Account::Passive => work.passive += done,
                Account::Ideal => {}
            }
        }
        work.motor_work += impulses.linkage_motor_work;
        if thrust != Vec3A::ZERO {
            let by_axis = thrust * mean_velocity(0).linear * dt;
            work.applied += by_axis.element_sum();
            work.motor_work += by_axis.max(Vec3A::ZERO).element_sum();
        }
        work
    }
}
