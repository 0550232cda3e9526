//! Rotations, as quaternions. Their trigonometry is by polynomials, which give the same bits everywhere.

use std::f32::consts::TAU;

use fearless_simd::{Simd, prelude::*};
use glam::{Quat, Vec3A};

use super::{Matrix, Vector};
use crate::lanes::{Block, Lanes, Wide};

/// Taylor's series of `sin x / x` and of `cos x`, in `x²`. Up to π/2, they are short by less than 6 × 10⁻⁸.
const SINE: [f32; 6] = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn<T = Block> {
    pub vector: Vector<T>,
    pub scalar: T,
}

field_by_field!(Turn { vector, scalar });

impl Default for Turn {
    fn default() -> Self {
        Self { vector: Vector::default(), scalar: Block::ONE }
    }
}

impl Turn {
    pub(crate) fn set(&mut self, lane: usize, value: Quat) {
        self.vector.set(lane, value.xyz().into());
        self.scalar.set(lane, value.w);
    }
}

impl<S: Simd> Turn<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, value: Quat) -> Self {
        Self { vector: Vector::splat(simd, Vec3A::from(value.xyz())), scalar: Lanes::splat(simd, value.w) }
    }

    /// This turn, and then `other` about the axes that it leads to.
    #[inline(always)]
    pub(crate) fn then(self, other: Self) -> Self {
        Self {
            vector: (self.vector * other.scalar).plus(other.vector, self.scalar)
                + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }

    /// Likewise, by an angle about X.
    #[inline(always)]
    pub(crate) fn then_about_x(self, angle: Lanes<S>) -> Self {
        let half = angle.minus(whole_turns(angle), Lanes::splat(angle.simd, TAU)) * 0.5;
        let (sine, cosine) = (half * polynomial(SINE, half * half), polynomial(COSINE, half * half));
        let Self { vector: Vector { x, y, z }, scalar } = self;
        Self {
            vector: Vector {
                x: (x * cosine).plus(scalar, sine),
                y: (y * cosine).plus(z, sine),
                z: (z * cosine).minus(y, sine),
            },
            scalar: (scalar * cosine).minus(x, sine),
        }
    }

    /// Likewise, by the rotation vector of one step: `tan(θ/2) ≈ θ/2 + θ³/24`.
    #[inline(always)]
    pub(crate) fn then_slightly(self, step: Vector<Lanes<S>>) -> Self {
        let tangent = step * (step.dot(step) * (1.0 / 24.0) + 0.5);
        let turned = Self {
            vector: self.vector.plus(tangent, self.scalar).plus_cross(self.vector, tangent),
            scalar: self.scalar - self.vector.dot(tangent),
        };
        turned * (1.0 / turned.vector.dot(turned.vector).plus(turned.scalar, turned.scalar).sqrt())
    }

    /// The axis times the angle, which is at most π. With `t = tan(θ/4) = |v| / (1 + w)`, that is `4 atan t · v / |v|`.
    #[inline(always)]
    pub(crate) fn rotation_vector(self) -> Vector<Lanes<S>> {
        let tangent = self.vector * (1.0 / (self.scalar.abs() + 1.0)).copysign(self.scalar);
        tangent * (polynomial(ARCTANGENT, tangent.dot(tangent)) * 4.0)
    }

    #[inline(always)]
    pub(crate) fn times(self, vector: Vector<Lanes<S>>) -> Vector<Lanes<S>> {
        let twice = self.vector.cross(vector + vector);
        vector.plus(twice, self.scalar).plus_cross(self.vector, twice)
    }

    #[inline(always)]
    pub(crate) fn axes(self) -> Matrix<Lanes<S>> {
        let (Vector { x, y, z }, one) = (self.vector, Lanes::splat(self.scalar.simd, 1.0));
        let twice = self.vector + self.vector;
        let skew = twice * self.scalar;
        let (xy, xz, yz) = (x * twice.y, x * twice.z, y * twice.z);
        let (less_x, less_y) = (one.minus(x, twice.x), one.minus(y, twice.y));
        Matrix {
            x: Vector { x: less_y.minus(z, twice.z), y: xy + skew.z, z: xz - skew.y },
            y: Vector { x: xy - skew.z, y: less_x.minus(z, twice.z), z: yz + skew.x },
            z: Vector { x: xz + skew.y, y: yz - skew.x, z: less_x.minus(y, twice.y) },
        }
    }
}

/// The whole number of turns that is nearest to an angle.
#[inline(always)]
pub(crate) fn whole_turns<S: Simd>(angle: Lanes<S>) -> Lanes<S> {
    // A number this large has no fraction, so adding it rounds.
    const WHOLE: f32 = 1.5 * (1 << 23) as f32;
    (angle * (1.0 / TAU) + WHOLE) - WHOLE
}

/// Horner's rule.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(coefficients: [f32; N], x: Lanes<S>) -> Lanes<S> {
    let mut sum = Lanes::splat(x.simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = Lanes::splat(x.simd, coefficients[power]).plus(sum, x);
    }
    sum
}
