//! Finds every link's velocity from its tree's momentum and joint rates.
//!
//! A tree's motion has two parts. The locked part is the motion that its momentum would give it with its
//! joints locked. The internal part is the motion of its joints, with the reaction of its base, and has no
//! momentum. For a tree with [base joints](crate::base_joints), momenta and base velocities are in the
//! coordinates of those joints.

use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use crate::kinematics::{Frames, PackFrames, sum_over_ancestors};
use crate::lanes::{Lanes, Wide, max};
use crate::model::{LinkPack, Tree};
use crate::spatial::{Spatial, symmetric_inverse};
use crate::state::{JointState, TreeState};
use crate::wide::{WideSpatial, WideSymmetric};

/// The inverse of a tree's locked inertia, which has no cross terms. It is zero in the directions in which
/// the world holds the tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InverseInertia {
    pub angular: Mat3A,
    pub linear: Mat3A,
}

/// A tree's motion, as a locked part and an internal part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TreeMotion {
    /// The velocity of the centre of mass of a free tree; otherwise zero.
    pub com_velocity: Vec3A,
    /// The velocity that the momentum gives the locked tree, less `com_velocity`.
    pub locked_velocity: Spatial,
    /// The linear momentum that the joints' rates would give if a floating base were still.
    pub joint_momentum: Vec3A,
    /// The velocity of the base that cancels the momentum of the joints' rates.
    pub base_reaction: Spatial,
    /// The kinetic energy of the locked part.
    pub locked_energy: f32,
    /// The rest of the kinetic energy, which is proportional to the square of the joints' rates.
    pub internal_energy: f32,
}

impl InverseInertia {
    pub(crate) const NONE: Self = Self { angular: Mat3A::ZERO, linear: Mat3A::ZERO };

    /// The velocity of the locked tree that has `momentum`.
    #[inline(always)]
    pub(crate) fn mul_vec(&self, momentum: Spatial) -> Spatial {
        Spatial { angular: self.angular * momentum.angular, linear: self.linear * momentum.linear }
    }
}

impl TreeMotion {
    #[inline(always)]
    pub(crate) fn kinetic_energy(&self) -> f32 {
        self.locked_energy + self.internal_energy
    }

    /// The root mean square of the speed of the tree's mass.
    #[inline(always)]
    pub(crate) fn rms_speed(&self, mass: f32) -> f32 {
        (2.0 * self.kinetic_energy() / mass).sqrt()
    }

    /// The velocity that the base must add to the joints' motion, besides `com_velocity`, for the tree to
    /// have its momentum.
    #[inline(always)]
    pub(crate) fn base_velocity(&self) -> Spatial {
        self.locked_velocity + self.base_reaction
    }

    /// Sets the locked part of the motion from `momentum`.
    #[inline(always)]
    pub(crate) fn set_momentum(&mut self, tree: &Tree, inverse_inertia: &InverseInertia, momentum: Spatial) {
        let velocity = inverse_inertia.mul_vec(momentum);
        self.com_velocity = if tree.is_free { velocity.linear } else { Vec3A::ZERO };
        self.locked_velocity = Spatial { linear: velocity.linear - self.com_velocity, ..velocity };
        self.locked_energy = 0.5 * momentum.dot(velocity);
    }
}

/// Finds a tree's locked inertia and its inverse, after forward kinematics.
#[inline(always)]
pub(crate) fn update_locked_inertia<S: Simd>(simd: S, tree: &Tree, frames: &mut Frames) {
    let mut locked_inertia = WideSymmetric::default().load(simd);
    for frame in &frames.packs {
        locked_inertia = locked_inertia + frame.inertia.rotational.load(simd);
    }
    frames.set_locked_inertia(tree, locked_inertia.reduce_sum());
}

impl Frames {
    #[inline(always)]
    pub(crate) fn set_locked_inertia(&mut self, tree: &Tree, inertia: Mat3A) {
        self.locked_inertia = inertia;
        if tree.is_free {
            // The inertia is inverted per kilogram, or a small body's determinant would underflow.
            let per_kilogram = 1.0 / tree.mass;
            let angular = symmetric_inverse(inertia * per_kilogram, per_kilogram);
            self.inverse_inertia = InverseInertia { angular, linear: Mat3A::IDENTITY * per_kilogram };
        } else if let Some(base_joints) = &tree.base_joints {
            self.inverse_inertia = base_joints.inverse_inertia(&self.packs[0], inertia);
        }
    }

    /// Decomposes the tree's motion, given the `momentum` and twice the kinetic energy of the joints' rates alone.
    #[inline(always)]
    pub(crate) fn set_motion(
        &mut self,
        tree: &Tree,
        state: &TreeState,
        mut momentum: Spatial,
        twice_kinetic: f32,
    ) {
        let motion = &mut self.motion;
        motion.joint_momentum = momentum.linear;
        if let Some(base_joints) = &tree.base_joints {
            momentum = base_joints.momentum(&self.packs[0], &state.joints[0], momentum);
        }
        motion.set_momentum(tree, &self.inverse_inertia, state.momentum);
        motion.base_reaction = self.inverse_inertia.mul_vec(momentum) * -1.0;
        motion.internal_energy = 0.5 * max(twice_kinetic + motion.base_reaction.dot(momentum), 0.0);
    }
}

/// Finds the links' velocities from the joints' rates alone, and decomposes the tree's motion into its two
/// parts.
#[inline(always)]
pub(crate) fn decompose<S: Simd>(simd: S, tree: &Tree, state: &TreeState, frames: &mut Frames) {
    let mut sums = MotionSums::zero(simd);
    for (index, ((pack, joints), frame)) in
        tree.packs.iter().zip(&state.joints).zip(&frames.packs).enumerate()
    {
        let own = frame.joint_velocity(simd, pack, &joints.rate);
        let velocity = sum_over_ancestors(simd, (index, pack), own, &mut frames.velocities);
        sums.add_links(pack, joints, frame, velocity);
    }
    let (angular, twice_kinetic) = sums.momentum.angular.reduce_sum_with(sums.twice_kinetic);
    let momentum = Spatial { angular, linear: sums.momentum.linear.reduce_sum() };
    frames.set_motion(tree, state, momentum, twice_kinetic);
}

/// The momentum and twice the kinetic energy of some links, lane by lane.
#[derive(Clone, Copy)]
pub(crate) struct MotionSums<S: Simd> {
    pub momentum: WideSpatial<Lanes<S>>,
    pub twice_kinetic: Lanes<S>,
}

impl<S: Simd> MotionSums<S> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self { momentum: WideSpatial::default().load(simd), twice_kinetic: Lanes::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub(crate) fn add_links(
        &mut self,
        pack: &LinkPack,
        joints: &JointState,
        frame: &PackFrames,
        velocity: WideSpatial<Lanes<S>>,
    ) {
        let simd = self.twice_kinetic.simd;
        let (momentum, rate) = (frame.inertia.load(simd).mul_vec(velocity), joints.rate.load(simd));
        self.momentum = self.momentum + momentum;
        self.twice_kinetic =
            self.twice_kinetic.add_mul(rate.dot(rate), pack.armature.load(simd)) + momentum.dot(velocity);
    }
}

impl<S: Simd> std::ops::Add for MotionSums<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            momentum: self.momentum + other.momentum,
            twice_kinetic: self.twice_kinetic + other.twice_kinetic,
        }
    }
}

/// Adds velocity to the base or the base joints, so that the tree has exactly the momentum in `state`. Runs
/// after [`decompose`].
#[inline(always)]
pub(crate) fn enforce<S: Simd>(simd: S, tree: &Tree, state: &mut TreeState, frames: &mut Frames) {
    if tree.is_free {
        add_velocity(simd, &mut frames.velocities, WideSpatial::splat(simd, frames.motion.base_velocity()));
    } else if let Some(base_joints) = &tree.base_joints {
        base_joints.add_velocity(&frames.packs[0], &mut state.joints[0].rate, frames.motion.base_velocity());
        decompose(simd, tree, state, frames);
    }
}

#[inline(always)]
pub(crate) fn add_velocity<S: Simd>(simd: S, velocities: &mut [WideSpatial], more: WideSpatial<Lanes<S>>) {
    for velocity in velocities {
        *velocity = (velocity.load(simd) + more).store();
    }
}
