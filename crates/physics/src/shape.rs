//! The collision shapes, each centred on its own origin.
//!
//! As in Jolt, collision detection needs only a shape's support point and its supporting face. The four
//! primitives also have closed forms, which are quicker.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use crate::collision::PosedShape;
use crate::model::Geometry;
use crate::{Hull, Pose};

/// A convex shape, with lengths in metres. Cylinders and capsules lie along Z.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Shape {
    Box { half_sides: Vec3A },
    Sphere { radius: f32 },
    Cylinder { radius: f32, half_length: f32 },
    Capsule { radius: f32, half_length: f32 },
    Ellipsoid { radii: Vec3A },
    Hull(Arc<Hull>),
}

impl Shape {
    /// The name of the shape's kind, as one lower-case word.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Capsule { .. } => "capsule",
            Self::Ellipsoid { .. } => "ellipsoid",
            Self::Hull(_) => "mesh",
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
            Self::Ellipsoid { radii } => 4.0 / 3.0 * PI * radii.element_product(),
            Self::Hull(ref hull) => hull.volume,
        }
    }

    /// Half the sides of the smallest box that is centred on the shape and holds it.
    pub fn half_extents(&self) -> Vec3A {
        let sum = self.minkowski_sum();
        sum.half_sides + Vec3A::new(sum.disc, sum.disc, 0.0) + sum.ball
    }

    /// The radius of the smallest sphere that is centred on the shape and holds it.
    pub fn bounding_radius(&self) -> f32 {
        match self {
            Self::Ellipsoid { radii } => radii.max_element(),
            Self::Hull(hull) => hull.vertices().iter().map(|vertex| vertex.length()).fold(0.0, f32::max),
            _ => {
                let sum = self.minkowski_sum();
                (sum.half_sides.length_squared() + sum.disc * sum.disc).sqrt() + sum.ball
            }
        }
    }

    /// The support distance: how far the shape extends from its centre along the unit vector `direction`. For a
    /// hull, it differs from the reach in the opposite direction.
    pub fn reach(&self, direction: Vec3A) -> f32 {
        if self.is_primitive() {
            self.minkowski_sum().support_distance(direction)
        } else {
            self.support(direction).dot(direction)
        }
    }

    /// The least coordinate along the unit vector `up` of any point of the shape, when it is at `pose`.
    pub fn lowest(&self, pose: Pose, up: Vec3A) -> f32 {
        pose.translation.dot(up) - self.reach(-pose.inverse_transform_vector(up))
    }

    /// Whether the shape is exactly its [`MinkowskiSum`].
    #[inline(always)]
    pub(crate) fn is_primitive(&self) -> bool {
        !matches!(self, Self::Ellipsoid { .. } | Self::Hull(_))
    }

    /// The point that is farthest along `direction`. A sphere counts as its centre, and a capsule as its axis.
    #[inline]
    pub(crate) fn support(&self, direction: Vec3A) -> Vec3A {
        match self {
            Self::Ellipsoid { radii } => radii * (radii * direction).normalize_or_zero(),
            Self::Hull(hull) => hull.support(direction),
            _ => {
                let MinkowskiSum { half_sides, disc, .. } = self.minkowski_sum();
                half_sides.copysign(direction) + direction.with_z(0.0).normalize_or_zero() * disc
            }
        }
    }

    /// Whether a point, in the shape's own axes, is inside the shape.
    pub(crate) fn contains(&self, point: Vec3A) -> bool {
        match self {
            Self::Ellipsoid { radii } => (point / radii).length_squared() <= 1.0,
            Self::Hull(hull) => hull.faces.iter().all(|face| face.normal.dot(point) <= face.offset),
            _ => self.distance_to(point) <= 0.0,
        }
    }

    /// The signed distance from the shape to `point`, which is in the shape's own axes. It is negative
    /// inside.
    pub fn distance_to(&self, point: Vec3A) -> f32 {
        PosedShape::new(&Geometry::new(self.clone()), Affine3A::IDENTITY).distance_to(point).0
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
            Self::Ellipsoid { radii } => Self::Ellipsoid { radii: radii * factor },
            Self::Hull(ref hull) => Self::Hull(Arc::new(hull.scaled(factor))),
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
            Self::Ellipsoid { radii } => Self::Box { half_sides: radii }.unit_inertia() * 0.6,
            Self::Hull(ref hull) => hull.unit_inertia,
        }
    }

    /// A primitive as a Minkowski sum, or the bounding box of any other shape.
    #[inline]
    pub(crate) fn minkowski_sum(&self) -> MinkowskiSum {
        let (half_sides, disc, ball) = match *self {
            Self::Box { half_sides } => (half_sides, 0.0, 0.0),
            Self::Sphere { radius } => (Vec3A::ZERO, 0.0, radius),
            Self::Cylinder { radius, half_length } => (Vec3A::Z * half_length, radius, 0.0),
            Self::Capsule { radius, half_length } => (Vec3A::Z * half_length, 0.0, radius),
            Self::Ellipsoid { radii } => (radii, 0.0, 0.0),
            Self::Hull(ref hull) => {
                (hull.vertices().iter().fold(Vec3A::ZERO, |most, it| most.max(it.abs())), 0.0, 0.0)
            }
        };
        MinkowskiSum { half_sides, disc, ball }
    }
}

/// A primitive as the Minkowski sum of a box, a disc in the XY plane and a ball. `disc` and `ball` are radii.
/// One formula then serves all four primitives, with no branch to mispredict.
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
