//! How every link moves, given its tree's momentum and the rates of its joints.

use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use crate::kinematics::{Frames, inherit};
use crate::lanes::{Lanes, Wide, greater};
use crate::model::Tree;
use crate::spatial::{Spatial, symmetric_inverse};
use crate::state::TreeState;
use crate::wide::{Screw, Symmetric};

/// A tree's motion, as a bulk part and an internal part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Motion {
    /// The velocity of the centre of mass of a free tree; otherwise zero.
    pub drift: Vec3A,
    /// The angular velocity that would give a free tree its angular momentum, were its joints locked.
    pub spin: Vec3A,
    /// The momentum that the joints' rates would give, were the base still.
    pub of_joints: Vec3A,
    /// The velocity of a free base that cancels that, and the angular momentum too.
    pub recoil: Spatial,
    /// The inertia about the centre of mass, were the joints locked.
    pub locked: Mat3A,
    /// The kinetic energy of `drift` and `spin`.
    pub bulk_energy: f32,
    /// The rest of the kinetic energy, which is proportional to the square of the joints' rates.
    pub internal_energy: f32,
    /// That of the springs.
    pub stored_energy: f32,
}

impl Motion {
    /// The root mean square of the speed of the tree's mass.
    #[inline(always)]
    pub(crate) fn speed(&self, mass: f32) -> f32 {
        (2.0 * (self.bulk_energy + self.internal_energy) / mass).sqrt()
    }

    /// The velocity of the base, less `drift`.
    #[inline(always)]
    pub(crate) fn of_base(&self) -> Spatial {
        Spatial { angular: self.spin + self.recoil.angular, ..self.recoil }
    }
}

/// Finds the links' velocities as if the base stood still, and splits the tree's motion.
#[inline(always)]
pub(crate) fn split<S: Simd>(simd: S, tree: &Tree, state: &TreeState, frames: &mut Frames) {
    let (mut momentum, mut locked) = (Screw::default().load(simd), Symmetric::default().load(simd));
    let [mut twice_kinetic, mut twice_stored] = [Lanes::splat(simd, 0.0); 2];
    for (index, ((pack, joints), frame)) in
        tree.packs.iter().zip(&state.joints).zip(&frames.packs).enumerate()
    {
        let own = frame.across_joints(simd, pack, &joints.rate);
        let velocity = inherit(simd, (index, pack), own, &mut frames.velocities);
        let (inertia, rate) = (frame.inertia.load(simd), joints.rate.load(simd));
        let share = inertia.times(velocity);
        (momentum, locked) = (momentum + share, locked + inertia.rotational);
        twice_kinetic = twice_kinetic.plus(rate.dot(rate), pack.armature.load(simd)) + share.dot(velocity);
        if pack.has_springs {
            let mut stretch = joints.position.load(simd);
            stretch.x -= pack.rest.load(simd);
            twice_stored = twice_stored.plus(stretch.dot(stretch), pack.stiffness.load(simd));
        }
    }
    let (angular, twice_kinetic) = momentum.angular.total_and(twice_kinetic);
    let (linear, twice_stored) = momentum.linear.total_and(twice_stored);
    let motion = &mut frames.motion;
    (motion.of_joints, motion.stored_energy) = (linear, 0.5 * twice_stored);
    if !tree.is_free {
        motion.internal_energy = 0.5 * twice_kinetic;
        return;
    }

    // About the centre of mass, the inertia of the locked tree has no cross terms, so the velocity that makes up a
    // momentum `(L, P)` is `(locked⁻¹ L, P / m)`. It is inverted per kilogram, or a small body's determinant would underflow.
    let per_kilogram = 1.0 / tree.mass;
    motion.locked = locked.total();
    let inverse = symmetric_inverse(motion.locked * per_kilogram, per_kilogram);
    (motion.spin, motion.drift) = (inverse * state.momentum.angular, state.momentum.linear * per_kilogram);
    motion.recoil = Spatial { angular: -(inverse * angular), linear: -linear * per_kilogram };
    motion.bulk_energy = 0.5 * state.momentum.dot(Spatial { angular: motion.spin, linear: motion.drift });
    motion.internal_energy =
        0.5 * greater(twice_kinetic + motion.recoil.dot(Spatial { angular, linear }), 0.0);
}

/// Moves the base of a free tree so that the tree has exactly the momentum that its state says.
#[inline(always)]
pub(crate) fn match_state<S: Simd>(simd: S, tree: &Tree, frames: &mut Frames) {
    if tree.is_free {
        let base = Screw::splat(simd, frames.motion.of_base());
        for velocity in &mut frames.velocities {
            *velocity = (velocity.load(simd) + base).store();
        }
    }
}
