//! The collision shapes, each centred on its own origin.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3A};

use crate::collision::PosedShape;
use crate::model::Geometry;

/// A convex shape, with lengths in metres. Cylinders and capsules lie along Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Shape {
    Box { half_sides: Vec3A },
    Sphere { radius: f32 },
    Cylinder { radius: f32, half_length: f32 },
    Capsule { radius: f32, half_length: f32 },
}

impl Shape {
    /// The name of the shape's kind, as one lower-case word.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Capsule { .. } => "capsule",
        }
    }

    /// The volume, in m³.
    pub fn volume(&self) -> f32 {
        match *self {
            Self::Box { half_sides } => 8.0 * half_sides.element_product(),
            Self::Sphere { radius } => 4.0 / 3.0 * PI * radius * radius * radius,
            Self::Cylinder { radius, half_length } => 2.0 * PI * radius * radius * half_length,
            Self::Capsule { radius, half_length } => {
                Self::Cylinder { radius, half_length }.volume() + Self::Sphere { radius }.volume()
            }
        }
    }

    /// Half the sides of the smallest box around the shape.
    pub fn half_extents(&self) -> Vec3A {
        let sum = self.minkowski_sum();
        sum.half_sides + Vec3A::new(sum.disc, sum.disc, 0.0) + sum.ball
    }

    /// The radius of the smallest sphere around the shape.
    pub fn bounding_radius(&self) -> f32 {
        let sum = self.minkowski_sum();
        (sum.half_sides.length_squared() + sum.disc * sum.disc).sqrt() + sum.ball
    }

    /// The support distance: how far the shape extends from its centre along the unit vector `direction`.
    pub fn reach(&self, direction: Vec3A) -> f32 {
        self.minkowski_sum().support_distance(direction)
    }

    /// The signed distance from the shape to `point`, which is in the shape's own axes. It is negative
    /// inside.
    pub fn distance_to(&self, point: Vec3A) -> f32 {
        PosedShape::new(&Geometry::new(*self), Affine3A::IDENTITY).distance_to(point).0
    }

    /// A copy of the shape with every length multiplied by `factor`.
    pub fn scaled(&self, factor: f32) -> Self {
        match *self {
            Self::Box { half_sides } => Self::Box { half_sides: half_sides * factor },
            Self::Sphere { radius } => Self::Sphere { radius: radius * factor },
            Self::Cylinder { radius, half_length } => {
                Self::Cylinder { radius: radius * factor, half_length: half_length * factor }
            }
            Self::Capsule { radius, half_length } => {
                Self::Capsule { radius: radius * factor, half_length: half_length * factor }
            }
        }
    }

    /// The principal moments of inertia of one kilogram of uniform density.
    pub(crate) fn unit_inertia(&self) -> Vec3A {
        match *self {
            Self::Box { half_sides } => {
                let squares = half_sides * half_sides;
                Vec3A::new(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y) / 3.0
            }
            Self::Sphere { radius } => Vec3A::splat(0.4 * radius * radius),
            Self::Cylinder { radius: r, half_length: h } => {
                let across = r * r / 4.0 + h * h / 3.0;
                Vec3A::new(across, across, r * r / 2.0)
            }
            Self::Capsule { radius: r, half_length: h } => {
                // A cylinder and two half balls, whose centres of mass lie 3r/8 beyond its ends.
                let (tube, ball) = (Self::Cylinder { radius: r, half_length: h }, Self::Sphere { radius: r });
                let shift = h * h + 0.75 * h * r;
                let ends = ball.unit_inertia() + Vec3A::new(shift, shift, 0.0);
                (tube.unit_inertia() * tube.volume() + ends * ball.volume()) / self.volume()
            }
        }
    }

    pub(crate) fn minkowski_sum(&self) -> MinkowskiSum {
        let (half_sides, disc, ball) = match *self {
            Self::Box { half_sides } => (half_sides, 0.0, 0.0),
            Self::Sphere { radius } => (Vec3A::ZERO, 0.0, radius),
            Self::Cylinder { radius, half_length } => (Vec3A::Z * half_length, radius, 0.0),
            Self::Capsule { radius, half_length } => (Vec3A::Z * half_length, 0.0, radius),
        };
        MinkowskiSum { half_sides, disc, ball }
    }
}

/// Any shape as the Minkowski sum of a box, a disc in the XY plane and a ball. `disc` and `ball` are radii.
/// One formula then serves all four shapes, with no branch to mispredict.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MinkowskiSum {
    pub half_sides: Vec3A,
    pub disc: f32,
    pub ball: f32,
}

impl MinkowskiSum {
    #[inline]
    pub(crate) fn support_distance(&self, direction: Vec3A) -> f32 {
        let across = (direction.x * direction.x + direction.y * direction.y).sqrt();
        direction.abs().dot(self.half_sides) + self.disc * across + self.ball
    }
}
