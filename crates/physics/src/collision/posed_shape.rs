//! A shape at its pose in the world.

use glam::{Affine3A, Mat3A, Vec3A};

use super::separation;
use crate::Shape;
use crate::model::Geometry;
use crate::shape::MinkowskiSum;

#[derive(Clone, Debug)]
pub(crate) struct PosedShape<'a> {
    pub centre: Vec3A,
    pub axes: Mat3A,
    pub geometry: &'a Geometry,
}

impl<'a> PosedShape<'a> {
    pub(crate) fn new(geometry: &'a Geometry, placement: Affine3A) -> Self {
        Self { centre: placement.translation, axes: placement.matrix3, geometry }
    }

    #[inline(always)]
    pub(crate) fn to_local(&self, direction: Vec3A) -> Vec3A {
        self.axes.transpose() * direction
    }

    #[inline(always)]
    pub(super) fn to_world(&self, point: Vec3A) -> Vec3A {
        self.centre + self.axes * point
    }

    /// How far the shape extends from its centre along `direction`, either way. For a hull or an ellipsoid this
    /// is an upper bound, from its bounding box.
    #[inline(always)]
    pub(super) fn extent(&self, direction: Vec3A) -> f32 {
        self.geometry.sum.support_distance(self.to_local(direction))
    }

    /// The gap between the projections of two shapes' [extents](Self::extent) onto `axis`, which is a lower bound on
    /// their distance.
    #[inline(always)]
    pub(super) fn gap_along(&self, axis: Vec3A, other: &Self) -> f32 {
        (other.centre - self.centre).dot(axis) - self.extent(axis) - other.extent(axis)
    }

    /// The signed distance from the surface to `point`, and its gradient.
    #[inline(always)]
    pub(crate) fn distance_to(&self, point: Vec3A) -> (f32, Vec3A) {
        if !self.geometry.shape.is_primitive() {
            return separation::distance_to(self, point);
        }
        let local = self.to_local(point - self.centre);
        let MinkowskiSum { half_sides, disc, ball } = self.geometry.sum;

        // A round shape is a rectangle, in the plane through its axis and the point.
        let (beyond, outward) = if let Shape::Box { .. } = self.geometry.shape {
            (local.abs() - half_sides, Mat3A::from_diagonal(local.signum().into()))
        } else {
            let across = local.with_z(0.0);
            let beyond = Vec3A::new(across.length() - disc, f32::MIN, local.z.abs() - half_sides.z);
            let radial = across.normalize_or(Vec3A::X);
            (beyond, Mat3A::from_cols(radial, Vec3A::ZERO, Vec3A::Z * local.z.signum()))
        };
        let outside = beyond.max(Vec3A::ZERO);
        let (distance, direction) = match outside.length() {
            length if length > 1e-9 => (length, outside / length),
            _ => (beyond.max_element(), Vec3A::AXES[beyond.max_position()]),
        };
        (distance - ball, self.axes * (outward * direction))
    }
}
