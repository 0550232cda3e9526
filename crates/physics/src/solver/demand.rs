//! What servos and limits ask of a joint's rate.

use std::ops::Range;

use glam::Vec3A;

use super::least_velocity;
use crate::lanes::confined;
use crate::model::Model;
use crate::rotation::{rotation_vector, small_turn};
use crate::state::State;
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
    pub dofs: Range<usize>,
    /// The share of each of them in the rate.
    pub weights: Vec3A,
    /// Where the joint's tree starts in `u`.
    pub first_block: usize,
    /// The changes of rate that would satisfy it.
    pub allowed: [f32; 2],
    /// The rate that it concedes per unit of impulse.
    pub compliance: f32,
    /// On the impulse.
    pub bounds: [f32; 2],
    /// Where its impulse is kept between steps.
    pub slot: usize,
}

/// A servo is implicit: its impulse is `dt · gain · (wanted − q̇')` at the new rate `q̇'`. For a
/// position servo, `q' = q + dt q̇'` makes the gain `damping + dt · stiffness`.
#[inline(always)]
pub(super) fn servo(model: &Model, first_block: usize, state: &State, index: usize) -> Option<Demand> {
    let (mounted, dt) = (&model.motors[index], model.timestep);
    let (motor, dof) = (&mounted.motor, mounted.dof);
    let (gain, pull) = match motor.drive {
        Drive::Torque => return None,
        Drive::Velocity { gain } => (gain, gain * state.commands[mounted.command]),
        Drive::Position { stiffness, damping } => {
            (damping + dt * stiffness, stiffness * (state.commands[mounted.command] - state.positions[dof]))
        }
    };
    (gain > 0.0).then(|| Demand {
        dofs: dof..dof + 1,
        weights: Vec3A::X,
        first_block,
        allowed: [confined(pull / gain, [-motor.top_speed, motor.top_speed]) - state.rates[dof]; 2],
        compliance: 1.0 / (dt * gain),
        bounds: motor.torque_range(state.rates[dof]).map(|torque| torque * dt),
        slot: index,
    })
}

/// The limit of a link's joint. With `changes` to the rates, it is given only if those would break it.
#[inline(always)]
pub(super) fn limit(model: &Model, state: &State, index: usize, changes: Option<&[f32]>) -> Option<Demand> {
    let (link, dt) = (&model.links[index], model.timestep);
    let ([least, most], first) = (link.joint.range?, link.dofs.start);
    let per_metre = if let JointKind::Slider(_) = link.joint.kind { 1.0 } else { 1.0 / TYPICAL_LEVER };
    let fastest_towards = |gap: f32| -least_velocity(gap, dt, FASTEST_RETURN * per_metre);

    let (weights, allowed) = if link.joint.kind == JointKind::Ball {
        // The limit is curved, so it is taken as that of a hinge about the axis on which the ball is going
        // to have turned. Asking again, with other changes, gives another tangent to the same curve.
        let change = changes.map_or(Vec3A::ZERO, |changes| Vec3A::from_slice(&changes[first..]));
        let step = (Vec3A::from_slice(&state.rates[first..]) + change) * dt;
        let angle = Vec3A::from_slice(&state.positions[first..]).length();
        let allowed_angle = angle + dt * fastest_towards(most - angle);
        if changes.is_some() && angle + step.length() < allowed_angle {
            return None;
        }
        let (axis, next_angle) =
            rotation_vector(state.turns[index] * small_turn(step)).normalize_and_length();
        if changes.is_some() && next_angle < allowed_angle + BALL_TOLERANCE {
            return None;
        }
        (axis, [f32::MIN, axis.dot(change) + (allowed_angle - next_angle) / dt])
    } else {
        let (position, rate) = (state.positions[first], state.rates[first]);
        let allowed = [-fastest_towards(position - least) - rate, fastest_towards(most - position) - rate];
        if changes.is_some_and(|changes| (allowed[0]..=allowed[1]).contains(&changes[first])) {
            return None;
        }
        (Vec3A::X, allowed)
    };
    Some(Demand {
        dofs: link.dofs.clone(),
        weights,
        first_block: model.trees[link.tree].blocks.start,
        allowed,
        compliance: 0.0,
        bounds: [f32::MIN, f32::MAX],
        slot: model.motors.len() + index,
    })
}
