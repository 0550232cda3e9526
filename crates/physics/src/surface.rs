//! Contact materials: which surfaces collide, and with what friction and restitution.

use std::cmp::Ordering;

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
    /// Of two surfaces, the one with the higher priority sets all the friction between them.
    pub priority: i32,
    /// Of two surfaces of equal `priority`, the one for which this is higher sets the sliding friction.
    pub sliding_priority: i32,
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
            sliding_priority: 0,
            restitution: 0.0,
            layers: 1,
            mask: 1,
        }
    }
}

impl ContactMaterial {
    /// Whether the layers of two surfaces let them collide.
    #[inline(always)]
    pub fn can_collide(&self, other: &Self) -> bool {
        (self.layers & other.mask) | (other.layers & self.mask) != 0
    }

    #[inline(always)]
    pub(crate) fn friction_with(&self, other: &Self) -> Friction {
        let [a, b] = match self.priority.cmp(&other.priority) {
            Ordering::Equal => [self, other],
            Ordering::Greater => [self; 2],
            Ordering::Less => [other; 2],
        };
        let grip = a.grip.max(b.grip);
        let from = |least: FrictionModel, a: f32, b: f32| if grip >= least { max(a, b) } else { 0.0 };
        let bid = |own: &Self, rival: &Self| {
            if own.sliding_priority < rival.sliding_priority { 0.0 } else { own.friction }
        };
        Friction {
            sliding: from(FrictionModel::Sliding, bid(a, b), bid(b, a)),
            spinning: from(FrictionModel::Spinning, a.spinning_friction, b.spinning_friction),
            rolling: from(FrictionModel::Rolling, a.rolling_friction, b.rolling_friction),
        }
    }

    /// A copy of this surface that has the friction with which it meets `other`.
    pub fn against(&self, other: &Self) -> Self {
        let Friction { sliding: friction, spinning: spinning_friction, rolling: rolling_friction } =
            self.friction_with(other);
        let grip =
            [self, other].map(|it| (it.priority, it.grip)).into_iter().max().map_or(self.grip, |it| it.1);
        Self { grip, friction, spinning_friction, rolling_friction, priority: 0, ..*self }
    }
}

impl Friction {
    #[inline(always)]
    pub(crate) fn resists_rotation(&self) -> bool {
        self.spinning + self.rolling > 0.0
    }
}
