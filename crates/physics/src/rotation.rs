//! Rotations that come out the same on every platform, which `glam`'s own do not promise.

use glam::{Affine3A, Quat, Vec3A};

use crate::Pose;

/// A rotation by `angle` radians about the unit vector `axis`.
#[inline]
pub fn turn(axis: Vec3A, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(angle / 2.0);
    Quat::from_vec4((axis * sine).extend(cosine))
}

pub(crate) fn to_affine(pose: Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.translation.into())
}

/// The unnormalised quaternion of a small rotation vector, by `tan(θ/2) ≈ θ/2 + θ³/24`.
#[inline(always)]
pub(crate) fn small_rotation(vector: Vec3A) -> Quat {
    Quat::from_vec4((vector * (0.5 + vector.length_squared() * (1.0 / 24.0))).extend(1.0))
}
