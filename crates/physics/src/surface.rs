//! Contact materials: which surfaces collide, and with what friction and restitution.

use crate::lanes::max;

/// A contact material. Of two surfaces' grips and of each coefficient, the larger applies, as in MuJoCo,
/// unless a `priority` decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactMaterial {
    /// The kinds of friction that act.
    pub grip: FrictionModel,
    /// Coulomb's coefficient of sliding friction.
    pub friction: f32,
    /// The greatest torque about the normal, per unit of normal force, in metres.
    pub spinning_friction: f32,
    /// The greatest torque against rolling, per unit of normal force, in metres.
    pub rolling_friction: f32,
    /// Of two surfaces, the one with the higher priority sets the sliding friction between them.
    pub priority: i32,
    /// Rebound speed over approach speed.
    pub restitution: f32,
    /// The collision layers that the surface is in. Two surfaces collide if the `layers` of either share a
    /// bit with the `mask` of the other.
    pub layers: u32,
    /// The collision layers that the surface collides with.
    pub mask: u32,
}

/// The motions that friction resists. Each variant includes the earlier variants, and its number is MuJoCo's
/// `condim`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FrictionModel {
    /// No friction at all.
    Slippery = 1,
    /// Sliding along the surface.
    Sliding = 3,
    /// Sliding, and spinning about the normal.
    Spinning = 4,
    /// Sliding, spinning and rolling.
    Rolling = 6,
}

/// The friction coefficients that apply between two surfaces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Friction {
    pub sliding: f32,
    pub spinning: f32,
    pub rolling: f32,
}

impl Default for ContactMaterial {
    fn default() -> Self {
        Self {
            grip: FrictionModel::Sliding,
            friction: 1.0,
            spinning_friction: 0.0,
            rolling_friction: 0.0,
            priority: 0,
            restitution: 0.0,
            layers: 1,
            mask: 1,
        }
    }
}

impl ContactMaterial {
    #[inline(always)]
    pub(crate) fn can_collide(&self, other: &Self) -> bool {
        (self.layers & other.mask) | (other.layers & self.mask) != 0
    }

    #[inline(always)]
    pub(crate) fn friction_with(&self, other: &Self) -> Friction {
        let grip = self.grip.max(other.grip);
        let from = |least: FrictionModel, a: f32, b: f32| if grip >= least { max(a, b) } else { 0.0 };
        let bid = |own: &Self, rival: &Self| if own.priority < rival.priority { 0.0 } else { own.friction };
        Friction {
            sliding: from(FrictionModel::Sliding, bid(self, other), bid(other, self)),
            spinning: from(FrictionModel::Spinning, self.spinning_friction, other.spinning_friction),
            rolling: from(FrictionModel::Rolling, self.rolling_friction, other.rolling_friction),
        }
    }
}

impl Friction {
    #[inline(always)]
    pub(crate) fn resists_rotation(&self) -> bool {
        self.spinning + self.rolling > 0.0
    }
}
