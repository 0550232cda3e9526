//! Normals that are smooth where a surface curves, and sharp where it has an edge.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Mesh, area};

/// The cosine of 30°. Faces that meet at a greater angle keep their edge.
const CREASE: f32 = 0.866;
/// A corner with more faces than this is the hub of a fan, and smoothing it would take long.
const MOST_FACES: usize = 256;

/// A mesh as a graphics card takes it.
#[derive(Default)]
pub struct Shaded {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// The unit normal at each vertex.
    pub normals: Vec<[f32; 3]>,
    /// Three vertices for each triangle, anticlockwise from outside.
    pub indices: Vec<u32>,
}

impl Mesh {
    pub(crate) fn shaded(&self) -> Shaded {
        let bits = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
        let mut faces_at: BTreeMap<[u32; 3], Vec<Vec3>> = BTreeMap::new();
        for corners in &self.triangles {
            for &corner in corners {
                faces_at.entry(bits(corner)).or_default().push(area(corners).normalize());
            }
        }
        let (mut shaded, mut known) = (Shaded::default(), BTreeMap::new());
        for corners in &self.triangles {
            let own = area(corners).normalize();
            for &corner in corners {
                let faces = &faces_at[&bits(corner)];
                let smooth = || faces.iter().filter(|face| face.dot(own) > CREASE).sum::<Vec3>().normalize();
                let normal = if faces.len() > MOST_FACES { own } else { smooth() };
                let index = *known.entry([bits(corner), bits(normal)]).or_insert_with(|| {
                    shaded.positions.push(corner.into());
                    shaded.normals.push(normal.into());
                    shaded.positions.len() as u32 - 1
                });
                shaded.indices.push(index);
            }
        }
        shaded
    }
}
