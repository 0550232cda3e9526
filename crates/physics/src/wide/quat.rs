//! Quaternions. Their trigonometry uses polynomials, which give the same bits on every platform.

use std::f32::consts::TAU;

use fearless_simd::{Simd, prelude::*};
use glam::{Quat, Vec3A};

use super::{WideMat3, WideVec3};
use crate::lanes::{Block, Lanes, Wide};

/// The Taylor series of `sin x / x`, in `x²`. Its error is under 6 × 10⁻⁸ up to π/2.
const SINE: [f32; 6] = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
/// The Taylor series of `cos x`, in `x²`. Its error is under 6 × 10⁻⁸ up to π/2.
const COSINE: [f32; 7] =
    [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0, 1.0 / 479_001_600.0];
/// `atan x / x` in `x²`, within 2 × 10⁻⁸ up to 1 (Abramowitz and Stegun, 4.4.49).
const ARCTANGENT: [f32; 9] = [
    1.0,
    -0.333_331_45,
    0.199_935_51,
    -0.142_089,
    0.106_562_64,
    -0.075_289_64,
    0.042_909_615,
    -0.016_165_737,
    0.002_866_225_7,
];

/// Eight unit quaternions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WideQuat<T = Block> {
    pub vector: WideVec3<T>,
    pub scalar: T,
}

impl_fieldwise_ops!(WideQuat { vector, scalar });

impl Default for WideQuat {
    fn default() -> Self {
        Self { vector: WideVec3::default(), scalar: Block::ONE }
    }
}

impl WideQuat {
    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: Quat) {
        self.vector.set(lane, value.xyz().into());
        self.scalar.set(lane, value.w);
    }
}

impl<S: Simd> WideQuat<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, value: Quat) -> Self {
        Self { vector: WideVec3::splat(simd, Vec3A::from(value.xyz())), scalar: Lanes::splat(simd, value.w) }
    }

    /// The product `self · other`: the rotation `self`, followed by `other` about the rotated axes.
    #[inline(always)]
    pub(crate) fn mul_quat(self, other: Self) -> Self {
        Self {
            vector: (self.vector * other.scalar).add_mul(other.vector, self.scalar)
                + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }

    /// The rotation `self`, followed by `angle` radians about the rotated X axis.
    #[inline(always)]
    pub(crate) fn mul_rotation_x(self, angle: Lanes<S>) -> Self {
        let half = angle.sub_mul(revolutions(angle), Lanes::splat(angle.simd, TAU)) * 0.5;
        let (sine, cosine) = (half * polynomial(SINE, half * half), polynomial(COSINE, half * half));
        let Self { vector: WideVec3 { x, y, z }, scalar } = self;
        Self {
            vector: WideVec3 {
                x: (x * cosine).add_mul(scalar, sine),
                y: (y * cosine).add_mul(z, sine),
                z: (z * cosine).sub_mul(y, sine),
            },
            scalar: (scalar * cosine).sub_mul(x, sine),
        }
    }

    /// The rotation `self`, followed by the small rotation vector `step` in the rotated axes, and normalised.
    /// It uses `tan(θ/2) ≈ θ/2 + θ³/24`.
    #[inline(always)]
    pub(crate) fn integrate(self, step: WideVec3<Lanes<S>>) -> Self {
        let tangent = step * (step.dot(step) * (1.0 / 24.0) + 0.5);
        let rotated = Self {
            vector: self.vector.add_mul(tangent, self.scalar).add_cross(self.vector, tangent),
            scalar: self.scalar - self.vector.dot(tangent),
        };
        rotated * (1.0 / rotated.vector.dot(rotated.vector).add_mul(rotated.scalar, rotated.scalar).sqrt())
    }

    /// The axis times the angle, which is at most π. With `t = tan(θ/4) = |v| / (1 + w)`, the result is
    /// `4 atan t · v / |v|`.
    #[inline(always)]
    pub(crate) fn rotation_vector(self) -> WideVec3<Lanes<S>> {
        let tangent = self.vector * (1.0 / (self.scalar.abs() + 1.0)).copysign(self.scalar);
        tangent * (polynomial(ARCTANGENT, tangent.dot(tangent)) * 4.0)
    }

    #[inline(always)]
    pub(crate) fn mul_vec(self, vector: WideVec3<Lanes<S>>) -> WideVec3<Lanes<S>> {
        let twice = self.vector.cross(vector + vector);
        vector.add_mul(twice, self.scalar).add_cross(self.vector, twice)
    }

    #[inline(always)]
    pub(crate) fn to_matrix(self) -> WideMat3<Lanes<S>> {
        let (WideVec3 { x, y, z }, one) = (self.vector, Lanes::splat(self.scalar.simd, 1.0));
        let twice = self.vector + self.vector;
        let skew = twice * self.scalar;
        let (xy, xz, yz) = (x * twice.y, x * twice.z, y * twice.z);
        let (less_x, less_y) = (one.sub_mul(x, twice.x), one.sub_mul(y, twice.y));
        WideMat3 {
            x: WideVec3 { x: less_y.sub_mul(z, twice.z), y: xy + skew.z, z: xz - skew.y },
            y: WideVec3 { x: xy - skew.z, y: less_x.sub_mul(z, twice.z), z: yz + skew.x },
            z: WideVec3 { x: xz + skew.y, y: yz - skew.x, z: less_x.sub_mul(y, twice.y) },
        }
    }
}

/// The whole number of revolutions that is nearest to `angle`, in radians.
#[inline(always)]
pub(crate) fn revolutions<S: Simd>(angle: Lanes<S>) -> Lanes<S> {
    // A number this large has no fraction, so adding it rounds.
    const WHOLE: f32 = 1.5 * (1 << 23) as f32;
    (angle * (1.0 / TAU) + WHOLE) - WHOLE
}

/// Evaluates a polynomial by Horner's rule. The constant coefficient comes first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(coefficients: [f32; N], x: Lanes<S>) -> Lanes<S> {
    let mut sum = Lanes::splat(x.simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = Lanes::splat(x.simd, coefficients[power]).add_mul(sum, x);
    }
    sum
}
