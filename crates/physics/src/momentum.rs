//! How every link moves, given its tree's momentum and the rates of its joints.
//!
//! A tree's motion has two parts. The bulk part is what its momentum would give it with its joints locked. The internal
//! part is that of its joints, with the recoil of its base, and has no momentum. For a tree on [guides](crate::guides),
//! momenta and the base's velocities are those of the guides.

use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use crate::kinematics::{Frames, inherit};
use crate::lanes::{Lanes, Wide, greater};
use crate::model::Tree;
use crate::spatial::{Spatial, symmetric_inverse};
use crate::state::TreeState;
use crate::wide::{Screw, Symmetric};

/// The inverse of a tree's inertia with its joints locked, which has no cross terms. It is zero where the world holds the tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mobility {
    pub angular: Mat3A,
    pub linear: Mat3A,
}

/// A tree's motion, as a bulk part and an internal part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    /// The velocity of the centre of mass of a free tree; otherwise zero.
    pub drift: Vec3A,
    /// The bulk velocity, less `drift`.
    pub bulk: Spatial,
    /// The linear momentum that the joints' rates would give, were a free base still.
    pub of_joints: Vec3A,
    /// The velocity of the base that cancels the momentum of the joints' rates.
    pub recoil: Spatial,
    pub bulk_energy: f32,
    /// The rest of the kinetic energy, which is proportional to the square of the joints' rates.
    pub internal_energy: f32,
}

impl Mobility {
    pub(crate) const NONE: Self = Self { angular: Mat3A::ZERO, linear: Mat3A::ZERO };

    /// The bulk velocity that has this momentum.
    #[inline(always)]
    pub(crate) fn times(&self, momentum: Spatial) -> Spatial {
        Spatial { angular: self.angular * momentum.angular, linear: self.linear * momentum.linear }
    }
}

impl Motion {
    #[inline(always)]
    pub(crate) fn kinetic_energy(&self) -> f32 {
        self.bulk_energy + self.internal_energy
    }

    /// The root mean square of the speed of the tree's mass.
    #[inline(always)]
    pub(crate) fn speed(&self, mass: f32) -> f32 {
        (2.0 * self.kinetic_energy() / mass).sqrt()
    }

    /// What the base must add to the joints' motion, besides `drift`, for the tree to have its momentum.
    #[inline(always)]
    pub(crate) fn of_base(&self) -> Spatial {
        self.bulk + self.recoil
    }

    /// Sets the bulk part.
    #[inline(always)]
    pub(crate) fn take_momentum(&mut self, tree: &Tree, mobility: &Mobility, momentum: Spatial) {
        let velocity = mobility.times(momentum);
        self.drift = if tree.is_free { velocity.linear } else { Vec3A::ZERO };
        self.bulk = Spatial { linear: velocity.linear - self.drift, ..velocity };
        self.bulk_energy = 0.5 * momentum.dot(velocity);
    }
}

/// Finds the inertia and the mobility of a tree whose links have been placed.
#[inline(always)]
pub(crate) fn lock<S: Simd>(simd: S, tree: &Tree, frames: &mut Frames) {
    let mut locked = Symmetric::default().load(simd);
    for frame in &frames.packs {
        locked = locked + frame.inertia.rotational.load(simd);
    }
    frames.locked = locked.total();
    if tree.is_free {
        // It is inverted per kilogram, or a small body's determinant would underflow.
        let per_kilogram = 1.0 / tree.mass;
        let angular = symmetric_inverse(frames.locked * per_kilogram, per_kilogram);
        frames.mobility = Mobility { angular, linear: Mat3A::IDENTITY * per_kilogram };
    } else if let Some(guides) = &tree.guides {
        frames.mobility = guides.mobility(&frames.packs[0], frames.locked);
    }
}

/// Finds the links' velocities from the joints' rates alone, and splits the tree's motion.
#[inline(always)]
pub(crate) fn split<S: Simd>(simd: S, tree: &Tree, state: &TreeState, frames: &mut Frames) {
    let (mut momentum, mut twice_kinetic) = (Screw::default().load(simd), Lanes::splat(simd, 0.0));
    for (index, ((pack, joints), frame)) in
        tree.packs.iter().zip(&state.joints).zip(&frames.packs).enumerate()
    {
        let own = frame.across_joints(simd, pack, &joints.rate);
        let velocity = inherit(simd, (index, pack), own, &mut frames.velocities);
        let (share, rate) = (frame.inertia.load(simd).times(velocity), joints.rate.load(simd));
        momentum = momentum + share;
        twice_kinetic = twice_kinetic.plus(rate.dot(rate), pack.armature.load(simd)) + share.dot(velocity);
    }
    let (angular, twice_kinetic) = momentum.angular.total_and(twice_kinetic);
    let mut momentum = Spatial { angular, linear: momentum.linear.total() };
    let motion = &mut frames.motion;
    motion.of_joints = momentum.linear;
    if let Some(guides) = &tree.guides {
        momentum = guides.momentum(&frames.packs[0], &state.joints[0], momentum);
    }
    motion.take_momentum(tree, &frames.mobility, state.momentum);
    motion.recoil = frames.mobility.times(momentum) * -1.0;
    motion.internal_energy = 0.5 * greater(twice_kinetic + motion.recoil.dot(momentum), 0.0);
}

/// Moves the base, or the guides, so that a tree whose motion has been split has exactly the momentum that its state says.
#[inline(always)]
pub(crate) fn match_state<S: Simd>(simd: S, tree: &Tree, state: &mut TreeState, frames: &mut Frames) {
    if tree.is_free {
        let base = Screw::splat(simd, frames.motion.of_base());
        for velocity in &mut frames.velocities {
            *velocity = (velocity.load(simd) + base).store();
        }
    } else if let Some(guides) = &tree.guides {
        guides.speed_up(&frames.packs[0], &mut state.joints[0].rate, frames.motion.of_base());
        split(simd, tree, state, frames);
    }
}
