//! What servos and limits ask of a joint's rate.

use glam::Vec3A;

use super::least_velocity;
use crate::lanes::greater;
use crate::model::{Link, MountedMotor};
use crate::state::Joints;
use crate::{Drive, JointKind};

/// How fast a ball may be heading past its limit, in rad/s, before it is given one more demand.
const BALL_TOLERANCE: f32 = 0.2;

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
    /// The greatest impulse, either way.
    pub strength: f32,
    /// How much less is left along the motion: at the present rate, and per unit of change in that rate.
    pub lost: f32,
    pub droop: f32,
}

/// What a servo asks of a joint whose rate changes by `response` per unit of impulse.
///
/// Its force is that at the start of the step, less `gain · Δq̇`. A position servo pulls at `q + ½ dt Δq̇`, as a spring does.
#[inline(always)]
pub(super) fn servo(mounted: &MountedMotor, command: f32, joints: &Joints, response: f32, dt: f32) -> Demand {
    let (motor, lane) = (&mounted.motor, mounted.link.index);
    let (position, rate) =
        (joints.position.along(motor.axis).lane(lane), joints.rate.along(motor.axis).lane(lane));
    let (stiffness, damping, force) = match motor.drive {
        Drive::Position { stiffness, damping } => {
            (stiffness, damping, stiffness * (command - position) - damping * rate)
        }
        Drive::Velocity { gain } => (0.0, gain, gain * (command - rate)),
        Drive::Torque => unreachable!("a torque motor is no servo"),
    };
    // The trapezoid rule counts half of a damper at the new rate. One that could stop its joint within the step counts
    // for just enough more that it does not turn the joint back.
    let stopping = 1.0 / (dt * response);
    let implicit = |damping: f32| greater(0.5 * damping, damping - stopping);
    let per_gain = 1.0 / (implicit(damping) + 0.5 * dt * stiffness);
    Demand {
        weights: Vec3A::AXES[motor.axis],
        allowed: [force * per_gain; 2],
        compliance: per_gain * (1.0 / dt),
        strength: motor.strength * dt,
        lost: mounted.droop * rate * dt,
        droop: implicit(mounted.droop) * dt,
    }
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
        (axis, [f32::MIN, axis.dot(change) - excess * (1.0 / dt)], excess > BALL_TOLERANCE * dt)
    } else {
        let (position, rate) = (joints.position.x.lane(lane), joints.rate.x.lane(lane));
        let allowed = [-fastest_towards(position - least) - rate, fastest_towards(most - position) - rate];
        (Vec3A::X, allowed, change.x < allowed[0] || change.x > allowed[1])
    };
    (Demand { weights, allowed, compliance: 0.0, strength: f32::MAX, lost: 0.0, droop: 0.0 }, is_broken)
}
