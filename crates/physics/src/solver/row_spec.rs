//! What servos, springs and limits require of the rate of a joint or a tendon.

use glam::Vec3A;

use super::min_velocity;
use crate::lanes::max;
use crate::model::{Link, MountedMotor};
use crate::state::JointState;
use crate::{Drive, JointKind};

/// How fast a ball may be heading past its limit, in rad/s, before it is given one more constraint.
const BALL_TOLERANCE: f32 = 0.2;

/// How fast a joint that is past its limit may be pushed back, in m/s. Rotations convert by
/// [`TYPICAL_LEVER`].
pub(super) const MAX_RETURN_SPEED: f32 = 0.4;

/// Metres per radian, wherever a rotation is compared with a translation.
pub(super) const TYPICAL_LEVER: f32 = 0.2;

/// Requires that a rate end the step within a range. A servo's range is a single value.
#[derive(Clone, Debug, Default)]
pub(super) struct RowSpec {
    /// The least and greatest change of rate that satisfy the constraint.
    pub allowed: [f32; 2],
    /// The softness: the rate by which the constraint yields per unit of impulse.
    pub compliance: f32,
    /// The greatest impulse, either way.
    pub max_impulse: f32,
    /// The impulse that a motor loses to back EMF at the joint's present rate.
    pub lost_impulse: f32,
    /// The further impulse that a motor loses per unit of change in the joint's rate.
    pub back_emf: f32,
}

/// A position or velocity motor, or a spring or damper that acts like one.
#[derive(Clone, Copy)]
pub(super) struct Servo {
    pub drive: Drive,
    pub strength: f32,
    pub back_emf: f32,
}

impl From<&MountedMotor> for Servo {
    #[inline(always)]
    fn from(&MountedMotor { motor, back_emf, .. }: &MountedMotor) -> Self {
        Self { drive: motor.drive, strength: motor.strength, back_emf }
    }
}

/// The constraint of a servo at this `position` and `rate`, which changes by `inverse_mass` per unit of impulse.
///
/// The servo's force is its force at the start of the step, less `gain · Δq̇`. A position servo pulls at
/// `q + ½ dt Δq̇`, as a spring does.
#[inline(always)]
pub(super) fn servo(
    Servo { drive, strength, back_emf }: Servo,
    command: f32,
    [position, rate]: [f32; 2],
    inverse_mass: f32,
    dt: f32,
) -> RowSpec {
    let (stiffness, damping, force) = match drive {
        Drive::Position { stiffness, damping } => {
            (stiffness, damping, stiffness * (command - position) - damping * rate)
        }
        Drive::Velocity { gain } => (0.0, gain, gain * (command - rate)),
        Drive::Torque => unreachable!("a torque motor is no servo"),
    };
    // The trapezoid rule counts half of a damper at the new rate. A damper that could stop its joint within
    // the step counts for just enough more that it does not reverse the joint.
    let stopping = 1.0 / (dt * inverse_mass);
    let implicit = |damping: f32| max(0.5 * damping, damping - stopping);
    let per_gain = 1.0 / (implicit(damping) + 0.5 * dt * stiffness);
    RowSpec {
        allowed: [force * per_gain; 2],
        compliance: per_gain * (1.0 / dt),
        max_impulse: strength * dt,
        lost_impulse: back_emf * rate * dt,
        back_emf: implicit(back_emf) * dt,
    }
}

/// The constraint of a link's limit, the weight of each of the joint's axes in it, and whether `change` to the joint's rates, which leads to `next`, would
/// violate it. Only a ball's constraint depends on `change` and `next`.
#[inline(always)]
pub(super) fn limit(
    link: &Link,
    lane: usize,
    joints: &JointState,
    change: Vec3A,
    next: &JointState,
    dt: f32,
) -> (RowSpec, Vec3A, bool) {
    let [lower, upper] = link.joint.range.unwrap_or([f32::MIN, f32::MAX]);
    let per_metre = if let JointKind::Slider(_) = link.joint.kind { 1.0 } else { 1.0 / TYPICAL_LEVER };
    let max_approach = |gap: f32| -min_velocity(gap, dt, MAX_RETURN_SPEED * per_metre);

    let (weights, allowed, is_violated) = if link.joint.kind == JointKind::Ball {
        // The limit is curved, so it is linearised as the limit of a hinge about the ball's predicted axis of
        // rotation. Another call, with another change, gives another tangent to the same curve.
        let angle = joints.position.lane(lane).length();
        let (axis, next_angle) = next.position.lane(lane).normalize_and_length();
        let excess = next_angle - (angle + dt * max_approach(upper - angle));
        (axis, [f32::MIN, axis.dot(change) - excess * (1.0 / dt)], excess > BALL_TOLERANCE * dt)
    } else {
        let (position, rate) = (joints.position.x.lane(lane), joints.rate.x.lane(lane));
        let allowed = [-max_approach(position - lower) - rate, max_approach(upper - position) - rate];
        (Vec3A::X, allowed, change.x < allowed[0] || change.x > allowed[1])
    };
    (RowSpec { allowed, max_impulse: f32::MAX, ..RowSpec::default() }, weights, is_violated)
}
