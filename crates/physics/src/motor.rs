//! Motors: what a command means, and how much force stands behind it.

use crate::JointId;

/// A motor on one degree of freedom. On a slider, read force for torque.
#[derive(Clone, Copy, Debug)]
pub struct Motor {
    /// The driven joint: a hinge, slider or ball, or a free joint, on which an ideal torque motor is a
    /// thruster.
    pub joint: JointId,
    /// The driven axis: 0 for a hinge or slider, and 0 to 2 for a ball. A thruster's axis is 3, 4 or 5, for
    /// the world's X, Y or Z.
    pub axis: usize,
    /// What the command means.
    pub drive: Drive,
    /// The stall torque, in N·m. It may be infinite if `top_speed` is.
    pub strength: f32,
    /// The no-load speed, at which no torque is left, as in a DC motor. Infinite for an ideal motor.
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
    /// The torque lost per unit of speed, as a DC motor loses it to back EMF.
    pub(crate) fn back_emf(&self) -> f32 {
        if self.top_speed.is_finite() { self.strength / self.top_speed } else { 0.0 }
    }
}
