//! Motors: what a command means, and how much force stands behind it.

use glam::Vec3A;

use crate::JointId;

/// A motor. On a slider, a tendon or a site, read force for torque.
#[derive(Clone, Copy, Debug)]
pub struct Motor {
    /// What the motor drives.
    pub transmission: Transmission,
    /// What the command means.
    pub drive: Drive,
    /// The stall torque, in N·m. It may be infinite if `top_speed` is.
    pub strength: f32,
    /// The no-load speed, at which no torque is left, as in a DC motor. Infinite for an ideal motor.
    pub top_speed: f32,
    /// The time constant of a first-order filter on the command, in seconds. Zero for no filter.
    pub time_constant: f32,
}

/// What a motor drives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Transmission {
    /// One axis of a joint: 0 for a hinge or slider, and 0 to 2 for a ball. On a free joint, an ideal torque motor is a
    /// thruster, whose axis is 3, 4 or 5 for the world's X, Y or Z.
    Joint { joint: JointId, axis: usize },
    /// The length of the tendon with this index.
    Tendon(usize),
    /// A `force` through the origin of a body and a `torque` for each unit of the motor's, both in the body's axes.
    /// The position is always zero.
    Site { body: usize, force: Vec3A, torque: Vec3A },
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
    /// A motor on one axis of a joint, with no filter.
    pub fn on_joint(joint: JointId, axis: usize, drive: Drive, strength: f32, top_speed: f32) -> Self {
        Self {
            transmission: Transmission::Joint { joint, axis },
            drive,
            strength,
            top_speed,
            time_constant: 0.0,
        }
    }

    /// The joint and the axis that the motor drives, unless it drives a tendon or a site.
    pub fn joint_axis(&self) -> Option<(JointId, usize)> {
        if let Transmission::Joint { joint, axis } = self.transmission { Some((joint, axis)) } else { None }
    }

    /// A copy for a scene in which each body's index is greater by `first_body`, and each tendon's by `first_tendon`.
    pub fn shifted(mut self, first_body: usize, first_tendon: usize) -> Self {
        match &mut self.transmission {
            Transmission::Joint { joint: JointId { body, .. }, .. } | Transmission::Site { body, .. } => {
                *body += first_body
            }
            Transmission::Tendon(tendon) => *tendon += first_tendon,
        }
        self
    }

    /// The torque lost per unit of speed, as a DC motor loses it to back EMF.
    pub(crate) fn back_emf(&self) -> f32 {
        if self.top_speed.is_finite() { self.strength / self.top_speed } else { 0.0 }
    }
}
