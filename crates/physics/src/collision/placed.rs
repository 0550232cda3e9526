//! A shape at its place in the world.

use glam::{Affine3A, Mat3A, Vec3A};

use crate::Shape;
use crate::model::Form;
use crate::shape::MinkowskiSum;

#[derive(Clone, Debug)]
pub(crate) struct Placed<'a> {
    pub centre: Vec3A,
    pub axes: Mat3A,
    pub form: &'a Form,
}

impl<'a> Placed<'a> {
    pub(crate) fn new(form: &'a Form, placement: Affine3A) -> Self {
        Self { centre: placement.translation, axes: placement.matrix3, form }
    }

    #[inline(always)]
    pub(crate) fn to_local(&self, direction: Vec3A) -> Vec3A {
        self.axes.transpose() * direction
    }

    #[inline(always)]
    pub(super) fn to_world(&self, point: Vec3A) -> Vec3A {
        self.centre + self.axes * point
    }

    #[inline(always)]
    pub(super) fn reach(&self, direction: Vec3A) -> f32 {
        self.form.sum.reach(self.to_local(direction))
    }

    /// The gap between the shadows of two shapes on an axis: a lower bound on their distance.
    #[inline(always)]
    pub(super) fn gap_along(&self, axis: Vec3A, other: &Self) -> f32 {
        (other.centre - self.centre).dot(axis) - self.reach(axis) - other.reach(axis)
    }

    /// The signed distance from the surface to a point, and the direction in which it grows.
    #[inline(always)]
    pub(crate) fn distance_to(&self, point: Vec3A) -> (f32, Vec3A) {
        let local = self.to_local(point - self.centre);
        let MinkowskiSum { half_sides, disc, ball } = self.form.sum;

        // A round shape is a rectangle, in the plane through its axis and the point.
        let (beyond, outward) = if let Shape::Box { .. } = self.form.shape {
            (local.abs() - half_sides, Mat3A::from_diagonal(local.signum().into()))
        } else {
            let across = local.with_z(0.0);
            let beyond = Vec3A::new(across.length() - disc, f32::MIN, local.z.abs() - half_sides.z);
            (
                beyond,
                Mat3A::from_cols(across.normalize_or(Vec3A::X), Vec3A::ZERO, Vec3A::Z * local.z.signum()),
            )
        };
        let outside = beyond.max(Vec3A::ZERO);
        let (distance, direction) = match outside.length() {
            length if length > 1e-9 => (length, outside / length),
            _ => (beyond.max_element(), Vec3A::AXES[beyond.max_position()]),
        };
        (distance - ball, self.axes * (outward * direction))
    }
}
