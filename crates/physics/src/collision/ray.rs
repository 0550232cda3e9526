//! Ray casts against planes, colliders and the heightfield.

use glam::{Affine3A, Vec3A};

use super::posed_shape::PosedShape;
use crate::model::{BoundingSphere, Model, MountedCollider};

/// A ray has hit a surface when it is within this distance, in metres.
const HIT_DISTANCE: f32 = 1e-5;
const MAX_ITERATIONS: usize = 30;

/// The distance along the unit vector `direction` to the ground or to one of `colliders`, each of which comes
/// with its frame in the world. Returns `max_distance` if nothing is nearer.
pub(crate) fn cast<'a>(
    model: &Model,
    colliders: impl Iterator<Item = (&'a MountedCollider, Affine3A)>,
    origin: Vec3A,
    direction: Vec3A,
    mut max_distance: f32,
) -> f32 {
    for plane in &model.planes {
        let (height, closing) = (origin.dot(plane.normal) - plane.offset, -direction.dot(plane.normal));
        if closing > 0.0 {
            max_distance = max_distance.min((height / closing).max(0.0));
        }
    }
    for (collider, frame) in colliders {
        let bounds = BoundingSphere { centre: frame.translation, radius: collider.geometry.radius };
        if bounds.intersects_ray(origin, direction, max_distance) {
            let shape = PosedShape::new(&collider.geometry, frame);
            max_distance = cast_at_shape(&shape, origin, direction, max_distance).unwrap_or(max_distance);
        }
    }
    let hit = model.heightfield.as_ref().and_then(|field| field.cast_ray(origin, direction, max_distance));
    hit.unwrap_or(max_distance)
}

/// Casts a ray at one shape by Newton's method. The distance to a convex shape is convex along the ray, so no
/// step overshoots.
fn cast_at_shape(shape: &PosedShape, origin: Vec3A, direction: Vec3A, max_distance: f32) -> Option<f32> {
    let mut travelled = 0.0;
    for _ in 0..MAX_ITERATIONS {
        let (distance, outward) = shape.distance_to(origin + direction * travelled);
        if distance < HIT_DISTANCE {
            break;
        }
        travelled += distance / Some(-outward.dot(direction)).filter(|&closing| closing > 0.0)?;
        if travelled > max_distance {
            return None;
        }
    }
    Some(travelled)
}
