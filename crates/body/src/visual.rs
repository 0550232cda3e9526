//! How parts look in replays and pictures.

use std::sync::Arc;

use physics::{Pose, Shape};
use replay::Form;
use replay::mesh::triangles_of;

/// A form that is only for show. A body that has any is shown by them, and not by its colliders.
#[derive(Clone, Debug)]
pub struct Visual {
    /// The index of the body or the part.
    pub body: usize,
    /// What is shown.
    pub form: Arc<Form>,
    /// The form's pose in the body's frame.
    pub pose: Pose,
}

/// The form that shows a shape.
pub fn form_of(shape: &Shape) -> Form {
    match *shape {
        Shape::Box { half_sides } => Form::Box { sides: half_sides * 2.0 },
        Shape::Sphere { radius } => Form::Sphere { radius },
        Shape::Cylinder { radius, half_length } => Form::Cylinder { radius, length: half_length * 2.0 },
        Shape::Capsule { radius, half_length } => Form::Capsule { radius, length: half_length * 2.0 },
        Shape::Ellipsoid { radii } => Form::Mesh(
            triangles_of(&Form::Sphere { radius: 1.0 })
                .iter()
                .map(|it| it.map(|corner| corner * radii))
                .collect(),
        ),
        Shape::Hull(ref hull) => Form::Mesh(hull.triangles().collect()),
    }
}
