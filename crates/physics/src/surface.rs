//! How surfaces meet: which collide, and with what friction and bounce.

use crate::lanes::greater;

/// How a surface meets others. Of two surfaces' grips and of each coefficient, the larger applies, as in MuJoCo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// The kinds of friction that act.
    pub grip: Grip,
    /// Coulomb's coefficient of sliding friction.
    pub friction: f32,
    /// The greatest torque about the normal, per unit of normal force, in metres.
    pub spinning_friction: f32,
    /// The greatest torque against rolling, per unit of normal force, in metres.
    pub rolling_friction: f32,
    /// Rebound speed over approach speed.
    pub restitution: f32,
    /// Two surfaces collide if the `layers` of either share a bit with the `mask` of the other.
    pub layers: u32,
    /// See `layers`.
    pub mask: u32,
}

/// The motions that friction resists. Each includes those before it, and its number is MuJoCo's `condim`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grip {
    /// No friction at all.
    Slippery = 1,
    /// Sliding along the surface.
    Sliding = 3,
    /// Also spinning about the normal.
    Spinning = 4,
    /// Also rolling.
    Rolling = 6,
}

/// The coefficients that apply between two surfaces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Friction {
    pub sliding: f32,
    pub spinning: f32,
    pub rolling: f32,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            grip: Grip::Sliding,
            friction: 1.0,
            spinning_friction: 0.0,
            rolling_friction: 0.0,
            restitution: 0.0,
            layers: 1,
            mask: 1,
        }
    }
}

impl Surface {
    #[inline(always)]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.layers & other.mask) | (other.layers & self.mask) != 0
    }

    #[inline(always)]
    pub(crate) fn friction_with(&self, other: &Self) -> Friction {
        let grip = self.grip.max(other.grip);
        let from = |least: Grip, a: f32, b: f32| if grip >= least { greater(a, b) } else { 0.0 };
        Friction {
            sliding: from(Grip::Sliding, self.friction, other.friction),
            spinning: from(Grip::Spinning, self.spinning_friction, other.spinning_friction),
            rolling: from(Grip::Rolling, self.rolling_friction, other.rolling_friction),
        }
    }
}

impl Friction {
    #[inline(always)]
    pub(crate) fn resists_turning(&self) -> bool {
        self.spinning + self.rolling > 0.0
    }
}
