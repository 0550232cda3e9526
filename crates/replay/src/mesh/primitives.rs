//! Review's three meshes, and the solids that are made of them.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3A, vec3};

use super::{Mesh, area};
use crate::Form;

pub(crate) const PRIMITIVES: [&str; 3] = ["cube", "sphere", "cylinder"];

/// Segments in a full circle.
const SEGMENTS: usize = 32;

impl Mesh {
    /// One of [`PRIMITIVES`]. Each is an outline turned about Y, as on a lathe.
    pub(crate) fn primitive(name: &str) -> Self {
        const PRISM: [(f32, f32); 4] = [(0.0, -0.5), (1.0, -0.5), (1.0, 0.5), (0.0, 0.5)];
        let circle: Vec<Vec3> = (0..SEGMENTS)
            .map(|index| libm::sincosf(TAU * index as f32 / SEGMENTS as f32))
            .map(|(sine, cosine)| vec3(sine, 0.0, cosine))
            .collect();
        match name {
            "cube" => {
                lathe(&PRISM, &[(1., 1.), (1., -1.), (-1., -1.), (-1., 1.)].map(|(x, z)| vec3(x, 0., z) / 2.))
            }
            "cylinder" => lathe(&PRISM, &circle),
            _ => {
                let between =
                    (1..SEGMENTS / 2).map(|it| libm::sincosf(PI - TAU * it as f32 / SEGMENTS as f32));
                let outline = [(0.0, -1.0)].into_iter().chain(between).chain([(0.0, 1.0)]);
                lathe(&Vec::from_iter(outline), &circle)
            }
        }
    }

    /// The mesh of a form, with each of its points moved by `placed`.
    pub(crate) fn solid(form: &Form, placed: impl Fn(Vec3A) -> Vec3) -> Self {
        let stretched = |name, scale: Vec3A, gap: f32| {
            let y_up = move |it: Vec3| Vec3A::new(it.x, -it.z, it.y) * scale + Vec3A::Z * gap.copysign(it.y);
            Self::primitive(name).triangles.into_iter().map(|corners| corners.map(y_up)).collect()
        };
        let triangles: Vec<[Vec3A; 3]> = match *form {
            Form::Box { sides } => stretched("cube", sides, 0.0),
            Form::Sphere { radius } => stretched("sphere", Vec3A::splat(radius), 0.0),
            Form::Cylinder { radius, length } => {
                stretched("cylinder", Vec3A::new(radius, radius, length), 0.0)
            }
            Form::Capsule { radius, length } => stretched("sphere", Vec3A::splat(radius), length / 2.0),
            Form::Mesh(ref triangles) => triangles.clone(),
        };
        let triangles = triangles.into_iter().map(|corners| corners.map(&placed));
        Self::of(triangles.filter(|it| area(it).try_normalize().is_some()).collect())
    }
}

/// Turns an outline about Y. The outline is radii and heights, from the bottom up.
fn lathe(outline: &[(f32, f32)], spokes: &[Vec3]) -> Mesh {
    let mut triangles = Vec::new();
    for band in outline.windows(2) {
        for (index, &spoke) in spokes.iter().enumerate() {
            let next = spokes[(index + 1) % spokes.len()];
            let [a, b, c, d] = [(spoke, band[0]), (next, band[0]), (next, band[1]), (spoke, band[1])]
                .map(|(spoke, (radius, height))| spoke * radius + Vec3::Y * height);
            triangles.extend([[a, b, c], [a, c, d]].into_iter().filter(|it| area(it) != Vec3::ZERO));
        }
    }
    Mesh { triangles, ..Mesh::default() }
}
