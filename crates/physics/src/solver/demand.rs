//! What servos and limits ask of a joint's rate.

use glam::Vec3A;

use super::least_velocity;
use crate::lanes::confined;
use crate::model::{Link, MountedMotor};
use crate::state::Joints;
use crate::{Drive, JointKind};

/// How far a ball may be heading past its limit, in radians, before it is given one more demand.
const BALL_TOLERANCE: f32 = 2e-3;

/// How fast a joint that is past its limit may be pushed back, in m/s.
const FASTEST_RETURN: f32 = 0.4;

/// Metres per radian, wherever a turn is weighed against a shift.
pub(super) const TYPICAL_LEVER: f32 = 0.2;

/// Asks that a joint's rate end up within a range. A servo's range is a single value.
#[derive(Clone, Debug)]
pub(super) struct Demand {
    /// The share of each of the joint's axes in the rate.
    pub weights: Vec3A,
    /// The changes of rate that would satisfy it.
    pub allowed: [f32; 2],
    /// The rate that it concedes per unit of impulse.
    pub compliance: f32,
    /// On the impulse.
    pub bounds: [f32; 2],
}

/// A servo is implicit: its impulse is `dt · gain · (wanted − q̇')` at the new rate `q̇'`. For a
/// position servo, `q' = q + dt q̇'` makes the gain `damping + dt · stiffness`.
#[inline(always)]
pub(super) fn servo(mounted: &MountedMotor, command: f32, joints: &Joints, dt: f32) -> Option<Demand> {
    let (motor, lane) = (&mounted.motor, mounted.link.index);
    let (position, rate) =
        (joints.position.along(motor.axis).lane(lane), joints.rate.along(motor.axis).lane(lane));
    let (gain, pull) = match motor.drive {
        Drive::Torque => return None,
        Drive::Velocity { gain } => (gain, gain * command),
        Drive::Position { stiffness, damping } => {
            (damping + dt * stiffness, stiffness * (command - position))
        }
    };
    if gain <= 0.0 {
        return None;
    }
    let ([least, most], per_gain) = (mounted.torque_range(rate), 1.0 / gain);
    Some(Demand {
        weights: Vec3A::AXES[motor.axis],
        allowed: [confined(pull * per_gain, [-motor.top_speed, motor.top_speed]) - rate; 2],
        compliance: per_gain * (1.0 / dt),
        bounds: [least * dt, most * dt],
    })
}

/// A link's limit, and whether `change` to its rates, which leads to the joints `next`, would break it. A hinge's or
/// slider's demand depends on neither.
#[inline(always)]
pub(super) fn limit(
    link: &Link,
    lane: usize,
    joints: &Joints,
    change: Vec3A,
    next: &Joints,
    dt: f32,
) -> (Demand, bool) {
    let [least, most] = link.joint.range.unwrap_or([f32::MIN, f32::MAX]);
    let per_metre = if let JointKind::Slider(_) = link.joint.kind { 1.0 } else { 1.0 / TYPICAL_LEVER };
    let fastest_towards = |gap: f32| -least_velocity(gap, dt, FASTEST_RETURN * per_metre);

    let (weights, allowed, is_broken) = if link.joint.kind == JointKind::Ball {
        // The limit is curved, so it is taken as that of a hinge about the axis on which the ball is going
        // to have turned. Asking again, with another change, gives another tangent to the same curve.
        let angle = joints.position.lane(lane).length();
        let (axis, next_angle) = next.position.lane(lane).normalize_and_length();
        let excess = next_angle - (angle + dt * fastest_towards(most - angle));
        (axis, [f32::MIN, axis.dot(change) - excess * (1.0 / dt)], excess > BALL_TOLERANCE)
    } else {
        let (position, rate) = (joints.position.x.lane(lane), joints.rate.x.lane(lane));
        let allowed = [-fastest_towards(position - least) - rate, fastest_towards(most - position) - rate];
        (Vec3A::X, allowed, change.x < allowed[0] || change.x > allowed[1])
    };
    (Demand { weights, allowed, compliance: 0.0, bounds: [f32::MIN, f32::MAX] }, is_broken)
}
