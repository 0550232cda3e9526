//! What servos, springs and limits require of the rate of a joint or a tendon.

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::min_velocity;
use crate::lanes::{LaneSet, Real, Wide, max};
use crate::model::{Link, LinkPack, MountedMotor};
use crate::state::JointState;
use crate::{Drive, JointKind};

/// How fast a ball may be heading past its limit, in rad/s, before it is given one more constraint.
const BALL_TOLERANCE: f32 = 0.2;

/// How fast a slider that is past its limit may be pushed back, in m/s.
pub(crate) const MAX_RETURN_SPEED: f32 = 0.4;

/// How fast a hinge or a ball that is past its limit may be pushed back, in rad/s.
pub(crate) const MAX_RETURN_RATE: f32 = MAX_RETURN_SPEED * (1.0 / TYPICAL_LEVER);

/// Metres per radian, wherever a rotation is compared with a translation.
pub(crate) const TYPICAL_LEVER: f32 = 0.2;

/// Requires that a rate end the step within a range. A servo's range is a single value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowSpec<T = f32> {
    /// The least and greatest change of rate that satisfy the constraint.
    pub allowed: [T; 2],
    /// The softness: the rate by which the constraint yields per unit of impulse.
    pub compliance: T,
    /// The greatest impulse, either way.
    pub max_impulse: T,
    /// The impulse that a motor loses to back EMF at the joint's present rate.
    pub lost_impulse: T,
    /// The further impulse that a motor loses per unit of change in the joint's rate.
    pub back_emf: T,
}

/// A position or velocity motor, or a spring or damper that acts like one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Servo<T = f32> {
    pub stiffness: T,
    pub damping: T,
    /// One if the command is a rate, and zero if it is a position.
    pub commands_rate: T,
    pub strength: T,
    pub back_emf: T,
}

impl From<&MountedMotor> for Servo {
    #[inline(always)]
    fn from(&MountedMotor { motor, back_emf, .. }: &MountedMotor) -> Self {
        let (stiffness, damping, commands_rate) = match motor.drive {
            Drive::Position { stiffness, damping } => (stiffness, damping, 0.0),
            Drive::Velocity { gain } => (0.0, gain, 1.0),
            Drive::Torque => unreachable!("a torque motor is no servo"),
        };
        Self { stiffness, damping, commands_rate, strength: motor.strength, back_emf }
    }
}

/// The constraint of a servo at this `position` and `rate`, which changes by `inverse_mass` per unit of impulse.
///
/// The servo's force is its force at the start of the step, less `gain · Δq̇`. A position servo pulls at
/// `q + ½ dt Δq̇`, as a spring does.
#[inline(always)]
pub(crate) fn servo<T: Real>(
    Servo { stiffness, damping, commands_rate, strength, back_emf }: Servo<T>,
    command: T,
    [position, rate]: [T; 2],
    inverse_mass: T,
    dt: T,
) -> RowSpec<T> {
    let force = stiffness * (command - position) + damping * (command * commands_rate - rate);
    let stopping = (dt * inverse_mass).reciprocal();
    let per_gain = (implicit_part(damping, stopping) + dt * 0.5 * stiffness).reciprocal();
    RowSpec {
        allowed: [force * per_gain; 2],
        compliance: per_gain * dt.reciprocal(),
        max_impulse: strength * dt,
        lost_impulse: back_emf * rate * dt,
        back_emf: implicit_part(back_emf, stopping) * dt,
    }
}

/// The part of a damper that acts at the new rate, which by the trapezoid rule is half. A damper that is stronger than
/// `stopping` could stop its joint within the step, and counts for just enough more that it does not reverse the joint.
#[inline(always)]
fn implicit_part<T: Real>(damping: T, stopping: T) -> T {
    max(damping * 0.5, damping - stopping)
}

/// The lanes in which a pack's joints are outside their ranges.
#[inline(always)]
pub(crate) fn beyond_limits<S: Simd>(simd: S, pack: &LinkPack, joints: &JointState) -> LaneSet {
    let mut position = joints.position.x.load(simd);
    if pack.has_balls() {
        position = position.blend(pack.is_ball.mask(simd), joints.position.load(simd).length());
    }
    LaneSet::from_mask(position.simd_lt(pack.lower.load(simd)) | position.simd_gt(pack.upper.load(simd)))
}

/// The constraint of a link's limit, the weight of each of the joint's axes in it, and whether `change` to the joint's rates, which leads to `next`, would
/// violate it. Only a ball's constraint depends on `change` and `next`.
#[inline(always)]
pub(crate) fn limit(
    link: &Link,
    lane: usize,
    joints: &JointState,
    change: Vec3A,
    next: &JointState,
    dt: f32,
) -> (RowSpec, Vec3A, bool) {
    let [lower, upper] = link.joint.range.unwrap_or([f32::MIN, f32::MAX]);
    let speed = if let JointKind::Slider(_) = link.joint.kind { MAX_RETURN_SPEED } else { MAX_RETURN_RATE };

    let (weights, allowed, is_violated) = if link.joint.kind == JointKind::Ball {
        // The limit is curved, so it is linearised as the limit of a hinge about the ball's predicted axis of
        // rotation. Another call, with another change, gives another tangent to the same curve.
        let angle = joints.position.lane(lane).length();
        let (axis, next_angle) = next.position.lane(lane).normalize_and_length();
        let excess = next_angle - (angle - dt * min_velocity(upper - angle, dt, speed));
        (axis, [f32::MIN, axis.dot(change) - excess * (1.0 / dt)], excess > BALL_TOLERANCE * dt)
    } else {
        let (position, rate) = (joints.position.x.lane(lane), joints.rate.x.lane(lane));
        let allowed = within_range([position, rate], [lower, upper], speed, dt);
        (Vec3A::X, allowed, change.x < allowed[0] || change.x > allowed[1])
    };
    (RowSpec { allowed, max_impulse: f32::MAX, ..RowSpec::default() }, weights, is_violated)
}

/// The least and greatest change of rate that keep a position within a range, or bring it back at up to `speed`.
#[inline(always)]
pub(crate) fn within_range<T: Real>(
    [position, rate]: [T; 2],
    [lower, upper]: [T; 2],
    speed: T,
    dt: T,
) -> [T; 2] {
    [min_velocity(position - lower, dt, speed) - rate, -min_velocity(upper - position, dt, speed) - rate]
}
