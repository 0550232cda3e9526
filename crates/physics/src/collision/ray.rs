//! How far a ray goes before it meets something.

use glam::{Affine3A, Vec3A};

use super::placed::Placed;
use crate::model::{Model, Solid, Sphere};

/// Within this many metres of a surface, a ray has met it.
const TOUCHING: f32 = 1e-5;
const MOST_ITERATIONS: usize = 30;

/// The distance along the unit vector `direction` to the ground or to one of `solids`, each with its frame in the
/// world. It is `reach` if nothing is nearer.
pub(crate) fn cast<'a>(
    model: &Model,
    solids: impl Iterator<Item = (&'a Solid, Affine3A)>,
    origin: Vec3A,
    direction: Vec3A,
    mut reach: f32,
) -> f32 {
    for plane in &model.planes {
        let (height, closing) = (origin.dot(plane.normal) - plane.offset, -direction.dot(plane.normal));
        if closing > 0.0 {
            reach = reach.min((height / closing).max(0.0));
        }
    }
    for (solid, frame) in solids {
        if (Sphere { centre: frame.translation, radius: solid.form.radius })
            .meets_ray(origin, direction, reach)
        {
            reach = on_solid(&Placed::new(&solid.form, frame), origin, direction, reach).unwrap_or(reach);
        }
    }
    model.heightfield.as_ref().and_then(|field| field.cast(origin, direction, reach)).unwrap_or(reach)
}

/// Newton's method. The distance to a convex solid is convex along the ray, so no step overshoots.
fn on_solid(solid: &Placed, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<f32> {
    let mut travelled = 0.0;
    for _ in 0..MOST_ITERATIONS {
        let (distance, outward) = solid.distance_to(origin + direction * travelled);
        if distance < TOUCHING {
            break;
        }
        travelled += distance / Some(-outward.dot(direction)).filter(|&closing| closing > 0.0)?;
        if travelled > reach {
            return None;
        }
    }
    Some(travelled)
}
