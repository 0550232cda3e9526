//! Vectors and matrices in three dimensions.

use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use crate::lanes::{Block, LANES, Lanes, Wide};
use crate::shuffle::reduce_sums_4;

/// Eight 3-vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WideVec3<T = Block> {
    pub x: T,
    pub y: T,
    pub z: T,
}

/// Eight 3 × 3 matrices, stored by columns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideMat3<T = Block> {
    pub x: WideVec3<T>,
    pub y: WideVec3<T>,
    pub z: WideVec3<T>,
}

impl_fieldwise_ops!(WideVec3 { x, y, z });
impl_fieldwise_ops!(WideMat3 { x, y, z });

impl<T> WideVec3<T> {
    #[inline(always)]
    pub(crate) fn component(&self, axis: usize) -> &T {
        [&self.x, &self.y, &self.z][axis]
    }

    #[inline(always)]
    pub(crate) fn component_mut(&mut self, axis: usize) -> &mut T {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            _ => &mut self.z,
        }
    }
}

impl WideVec3 {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: Vec3A) {
        self.x.set(lane, value.x);
        self.y.set(lane, value.y);
        self.z.set(lane, value.z);
    }
}

impl<S: Simd> WideVec3<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self::splat(simd, Vec3A::ZERO)
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, value: Vec3A) -> Self {
        let [x, y, z] = value.to_array();
        Self { x: Lanes::splat(simd, x), y: Lanes::splat(simd, y), z: Lanes::splat(simd, z) }
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x[lane % LANES], self.y[lane % LANES], self.z[lane % LANES])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: Vec3A) {
        [self.x[lane % LANES], self.y[lane % LANES], self.z[lane % LANES]] = value.to_array();
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Lanes<S> {
        (self.x * other.x).add_mul(self.y, other.y).add_mul(self.z, other.z)
    }

    #[inline(always)]
    pub(crate) fn length(self) -> Lanes<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self {
            x: (self.y * other.z).sub_mul(self.z, other.y),
            y: (self.z * other.x).sub_mul(self.x, other.z),
            z: (self.x * other.y).sub_mul(self.y, other.x),
        }
    }

    /// `self + a × b`
    #[inline(always)]
    pub(crate) fn add_cross(self, a: Self, b: Self) -> Self {
        Self {
            x: self.x.add_mul(a.y, b.z).sub_mul(a.z, b.y),
            y: self.y.add_mul(a.z, b.x).sub_mul(a.x, b.z),
            z: self.z.add_mul(a.x, b.y).sub_mul(a.y, b.x),
        }
    }

    /// The component-wise product.
    #[inline(always)]
    pub(crate) fn component_mul(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    /// The sum over all lanes.
    #[inline(always)]
    pub(crate) fn reduce_sum(self) -> Vec3A {
        self.reduce_sum_with(self.z).0
    }

    /// The sums over all lanes of `self` and of `other`. The fourth horizontal sum costs nothing extra.
    #[inline(always)]
    pub(crate) fn reduce_sum_with(self, other: Lanes<S>) -> (Vec3A, f32) {
        let totals = reduce_sums_4([self.x, self.y, self.z, other]);
        (Vec3A::from_vec4(totals), totals.w)
    }
}

impl WideMat3 {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Mat3A {
        Mat3A::from_cols(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    pub(crate) fn set(&mut self, lane: usize, value: Mat3A) {
        self.x.set(lane, value.x_axis);
        self.y.set(lane, value.y_axis);
        self.z.set(lane, value.z_axis);
    }
}

impl<S: Simd> WideMat3<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, Mat3A { x_axis: x, y_axis: y, z_axis: z }: Mat3A) -> Self {
        Self { x: WideVec3::splat(simd, x), y: WideVec3::splat(simd, y), z: WideVec3::splat(simd, z) }
    }

    #[inline(always)]
    pub(crate) fn mul_vec(&self, vector: WideVec3<Lanes<S>>) -> WideVec3<Lanes<S>> {
        (self.x * vector.x).add_mul(self.y, vector.y).add_mul(self.z, vector.z)
    }

    /// The transpose times `vector`. For a rotation matrix, this expresses `vector` in the rotated axes.
    #[inline(always)]
    pub(crate) fn to_local(self, vector: WideVec3<Lanes<S>>) -> WideVec3<Lanes<S>> {
        WideVec3 { x: self.x.dot(vector), y: self.y.dot(vector), z: self.z.dot(vector) }
    }

    #[inline(always)]
    pub(crate) fn mul_mat(&self, other: &Self) -> Self {
        Self { x: self.mul_vec(other.x), y: self.mul_vec(other.y), z: self.mul_vec(other.z) }
    }
}
