//! Closed forms for each shape against a plane.

use glam::Vec3A;

use super::Touch;
use super::placed::Placed;
use crate::{Plane, Shape};

/// The cosine of the greatest tilt at which a cylinder may be standing on its end.
const UPRIGHT: f32 = 0.95;

/// Reports each point that the shape could rest on, if it is within `margin` of the plane.
#[inline(always)]
pub(super) fn touches(plane: &Plane, solid: &Placed, margin: f32, mut report: impl FnMut(Touch)) {
    let normal = plane.normal;
    let height = solid.centre.dot(normal) - plane.offset;
    if height - solid.radius > margin {
        return;
    }
    let up = solid.to_local(normal);
    if height - solid.sum.reach(up) > margin {
        return;
    }
    let mut offer = |feature: u16, local: Vec3A| {
        let gap = height + local.dot(up);
        if gap < margin {
            report(Touch { point: solid.to_world(local), normal, gap, feature });
        }
    };
    match solid.shape {
        Shape::Sphere { radius } => offer(0, -up * radius),
        Shape::Capsule { radius, half_length } => {
            offer(0, Vec3A::Z * half_length - up * radius);
            offer(1, Vec3A::NEG_Z * half_length - up * radius);
        }
        Shape::Box { half_sides } => {
            for (feature, corner) in (0..).zip(CORNERS) {
                offer(feature, corner * half_sides);
            }
        }
        Shape::Cylinder { radius, half_length } => {
            if let Some(downhill) = (-up.with_z(0.0)).try_normalize() {
                offer(0, downhill * radius + Vec3A::Z * half_length);
                offer(1, downhill * radius - Vec3A::Z * half_length);
            }
            // The lowest point of a level rim is anywhere, so a standing cylinder gets four fixed feet.
            if up.z.abs() > UPRIGHT {
                let base = Vec3A::NEG_Z * half_length.copysign(up.z);
                for (feature, foot) in (2..).zip([Vec3A::X, Vec3A::NEG_X, Vec3A::Y, Vec3A::NEG_Y]) {
                    offer(feature, base + foot * radius);
                }
            }
        }
    }
}

/// Opposite corners of each face are near each other in this order, which the solver converges best on.
const CORNERS: [Vec3A; 8] = [
    Vec3A::new(-1.0, -1.0, -1.0),
    Vec3A::new(1.0, 1.0, -1.0),
    Vec3A::new(1.0, -1.0, 1.0),
    Vec3A::new(-1.0, 1.0, 1.0),
    Vec3A::new(1.0, 1.0, 1.0),
    Vec3A::new(-1.0, -1.0, 1.0),
    Vec3A::new(-1.0, 1.0, -1.0),
    Vec3A::new(1.0, -1.0, -1.0),
];
