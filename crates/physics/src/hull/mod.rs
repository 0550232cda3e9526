//! Convex hulls: the collision shapes of meshes.

mod faces;
mod quickhull;

use std::collections::BTreeSet;
use std::fmt;

use glam::Vec3A;

pub(crate) use self::faces::HullFace;
pub use self::quickhull::convex_hull;
use crate::Pose;
use crate::lanes::{Block, LANES, max};
use crate::mass::{Filling, Inertial};
use crate::wide::WideVec3;

/// Vertices lie in one face if they are within this fraction of the hull's radius from its plane.
const COPLANAR: f32 = 2e-4;
/// Simplifying ends when no point is outside the hull by this fraction of its size, or by [`MAX_TOLERANCE`].
const TOLERANCE: f32 = 1e-3;
/// In metres.
const MAX_TOLERANCE: f32 = 5e-4;

/// A convex polyhedron, centred on its centroid and turned to its principal axes. Unlike the other shapes, it
/// is not symmetric about its centre.
#[derive(Clone, PartialEq)]
pub struct Hull {
    vertices: Vec<Vec3A>,
    /// The vertices, eight to a pack. Spare lanes hold the centre, which is never a support point.
    pub(crate) packs: Vec<WideVec3>,
    triangles: Vec<[usize; 3]>,
    pub(crate) faces: Vec<HullFace>,
    /// For each vertex: the faces that it lies in.
    faces_at: Vec<Vec<usize>>,
    pub(crate) volume: f32,
    /// The principal moments of one kilogram.
    pub(crate) unit_inertia: Vec3A,
}

impl Hull {
    /// The most vertices that a hull keeps.
    pub const MAX_VERTICES: usize = 128;

    /// The `points` that their simplified hull keeps. Returns `None` if they all lie in one plane.
    pub fn simplify(points: &[Vec3A]) -> Option<Vec<Vec3A>> {
        let kept = BTreeSet::from_iter(simplified(points)?.into_iter().flatten());
        Some(kept.into_iter().map(|index| points[index]).collect())
    }

    /// The simplified hull of `points`, and the pose that puts it over them. Returns `None` if they all lie in one
    /// plane.
    pub fn around(points: &[Vec3A]) -> Option<(Self, Pose)> {
        let triangles = simplified(points)?;
        let surface = Vec::from_iter(triangles.iter().map(|it| it.map(|corner| points[corner])));
        let Inertial { mass: volume, pose, moments } = Inertial::of_mesh(&surface, Filling::Solid)?;
        let kept = Vec::from_iter(BTreeSet::from_iter(triangles.iter().flatten().copied()));
        let vertices = kept.iter().map(|&index| pose.inverse_transform_point(points[index])).collect();
        let triangles = triangles.iter().map(|it| it.map(|corner| kept.partition_point(|&it| it < corner)));
        Some((Self::new(vertices, triangles.collect(), volume, moments / volume), pose))
    }

    fn new(vertices: Vec<Vec3A>, triangles: Vec<[usize; 3]>, volume: f32, unit_inertia: Vec3A) -> Self {
        let mut packs = vec![<WideVec3>::default(); vertices.len().div_ceil(LANES)];
        vertices.iter().enumerate().for_each(|(index, &vertex)| packs[index / LANES].set(index, vertex));
        let radius = vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max);
        let (faces, faces_at) = faces::merge(&vertices, &triangles, COPLANAR * radius);
        Self { vertices, packs, triangles, faces, faces_at, volume, unit_inertia }
    }

    /// The vertices, in the hull's own axes.
    pub fn vertices(&self) -> &[Vec3A] {
        &self.vertices
    }

    /// The surface, as triangles that run anticlockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3A; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.vertices[corner]))
    }

    pub(crate) fn scaled(&self, factor: f32) -> Self {
        let (vertices, squared) =
            (self.vertices.iter().map(|vertex| vertex * factor).collect(), factor * factor);
        Self::new(
            vertices,
            self.triangles.clone(),
            self.volume * squared * factor,
            self.unit_inertia * squared,
        )
    }

    /// The vertex that is farthest along `direction`.
    #[inline]
    pub(crate) fn support(&self, direction: Vec3A) -> Vec3A {
        self.vertices[self.support_index(direction)]
    }

    /// The face that looks most nearly along `direction`, of those that have the support point.
    pub(crate) fn supporting_face(&self, direction: Vec3A) -> Option<&HullFace> {
        let faces = self.faces_at[self.support_index(direction)].iter().map(|&face| &self.faces[face]);
        faces.max_by(|a, b| a.normal.dot(direction).total_cmp(&b.normal.dot(direction)))
    }

    /// Searches every vertex, in loops that the compiler vectorises. For so few, that beats walking the edges.
    #[inline]
    fn support_index(&self, direction: Vec3A) -> usize {
        let (mut highest, mut packs) = (Block::ZERO, [0; LANES]);
        for (index, WideVec3 { x, y, z }) in (0_u32..).zip(&self.packs) {
            for (lane, pack) in packs.iter_mut().enumerate() {
                let height = x.0[lane] * direction.x + y.0[lane] * direction.y + z.0[lane] * direction.z;
                *pack = if height > highest.0[lane] { index } else { *pack };
                highest.0[lane] = max(height, highest.0[lane]);
            }
        }
        let lane =
            (1..LANES).fold(0, |best, lane| if highest.0[lane] > highest.0[best] { lane } else { best });
        packs[lane] as usize * LANES + lane
    }
}

impl fmt::Debug for Hull {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // All the rest follows from the vertices.
        formatter
            .debug_list()
            .entries(self.vertices.iter().flat_map(Vec3A::to_array).map(f32::to_bits))
            .finish()
    }
}

fn simplified(points: &[Vec3A]) -> Option<Vec<[usize; 3]>> {
    let sides = points.iter().copied().reduce(Vec3A::max)? - points.iter().copied().reduce(Vec3A::min)?;
    convex_hull(points, Hull::MAX_VERTICES, (TOLERANCE * sides.max_element()).min(MAX_TOLERANCE))
}
