//! Motors: what a command means, and how much force stands behind it.

use crate::JointId;

/// A motor on one degree of freedom. On a slider, read force for torque.
#[derive(Clone, Copy, Debug)]
pub struct Motor {
    /// A hinge, slider or ball; or a free joint, on which an ideal torque motor is a thruster.
    pub joint: JointId,
    /// Which of a ball's three axes. A thruster's is 3, 4 or 5, for the world's X, Y or Z.
    pub axis: usize,
    /// What the command means.
    pub drive: Drive,
    /// The greatest torque at a standstill. May be infinite if `top_speed` is.
    pub strength: f32,
    /// The speed at which no torque is left, as in a DC motor. Infinite for an ideal motor.
    pub top_speed: f32,
}

/// How a motor turns its command into torque.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// The command is the torque at a standstill.
    Torque,
    /// `τ = stiffness (command − q) − damping q̇`
    #[expect(missing_docs, reason = "the equation defines them")]
    Position { stiffness: f32, damping: f32 },
    /// `τ = gain (command − q̇)`
    #[expect(missing_docs, reason = "the equation defines it")]
    Velocity { gain: f32 },
}

impl Motor {
    /// The torque lost per unit of speed.
    pub(crate) fn droop(&self) -> f32 {
        if self.top_speed.is_finite() { self.strength / self.top_speed } else { 0.0 }
    }
}
