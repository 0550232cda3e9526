//! Vectors and matrices in three dimensions.

use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use crate::lanes::{Block, Lanes, Wide};
use crate::shuffle::sums;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector<T = Block> {
    pub x: T,
    pub y: T,
    pub z: T,
}

/// By columns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matrix<T = Block> {
    pub x: Vector<T>,
    pub y: Vector<T>,
    pub z: Vector<T>,
}

field_by_field!(Vector { x, y, z });
field_by_field!(Matrix { x, y, z });

impl<T> Vector<T> {
    #[inline(always)]
    pub(crate) fn along(&self, axis: usize) -> &T {
        [&self.x, &self.y, &self.z][axis]
    }

    #[inline(always)]
    pub(crate) fn along_mut(&mut self, axis: usize) -> &mut T {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            _ => &mut self.z,
        }
    }
}

impl Vector {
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

impl<S: Simd> Vector<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, value: Vec3A) -> Self {
        Self {
            x: Lanes::splat(simd, value.x),
            y: Lanes::splat(simd, value.y),
            z: Lanes::splat(simd, value.z),
        }
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Lanes<S> {
        (self.x * other.x).plus(self.y, other.y).plus(self.z, other.z)
    }

    #[inline(always)]
    pub(crate) fn length(self) -> Lanes<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self {
            x: (self.y * other.z).minus(self.z, other.y),
            y: (self.z * other.x).minus(self.x, other.z),
            z: (self.x * other.y).minus(self.y, other.x),
        }
    }

    /// `self + a × b`
    #[inline(always)]
    pub(crate) fn plus_cross(self, a: Self, b: Self) -> Self {
        Self {
            x: self.x.plus(a.y, b.z).minus(a.z, b.y),
            y: self.y.plus(a.z, b.x).minus(a.x, b.z),
            z: self.z.plus(a.x, b.y).minus(a.y, b.x),
        }
    }

    /// Component by component.
    #[inline(always)]
    pub(crate) fn scaled_by(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    /// Over all lanes.
    #[inline(always)]
    pub(crate) fn total(self) -> Vec3A {
        self.total_and(self.z).0
    }

    /// The same, and that of one more quantity, which costs no more.
    #[inline(always)]
    pub(crate) fn total_and(self, other: Lanes<S>) -> (Vec3A, f32) {
        let totals = sums([self.x, self.y, self.z, other]);
        (Vec3A::from_vec4(totals), totals.w)
    }
}

impl Matrix {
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

impl<S: Simd> Matrix<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, Mat3A { x_axis, y_axis, z_axis }: Mat3A) -> Self {
        Self {
            x: Vector::splat(simd, x_axis),
            y: Vector::splat(simd, y_axis),
            z: Vector::splat(simd, z_axis),
        }
    }

    #[inline(always)]
    pub(crate) fn times(&self, vector: Vector<Lanes<S>>) -> Vector<Lanes<S>> {
        (self.x * vector.x).plus(self.y, vector.y).plus(self.z, vector.z)
    }

    /// The transpose times a vector: for axes, that vector in those axes.
    #[inline(always)]
    pub(crate) fn to_local(self, vector: Vector<Lanes<S>>) -> Vector<Lanes<S>> {
        Vector { x: self.x.dot(vector), y: self.y.dot(vector), z: self.z.dot(vector) }
    }

    #[inline(always)]
    pub(crate) fn times_matrix(&self, other: &Self) -> Self {
        Self { x: self.times(other.x), y: self.times(other.y), z: self.times(other.z) }
    }
}
