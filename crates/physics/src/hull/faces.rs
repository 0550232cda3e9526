//! Merges a hull's coplanar triangles into the polygons on which it can rest.

use std::collections::BTreeSet;

use arrayvec::ArrayVec;
use glam::Vec3A;

/// A flat side of a hull.
#[derive(Clone, PartialEq)]
pub(crate) struct HullFace {
    pub normal: Vec3A,
    /// The distance of the face's plane from the hull's centre.
    pub offset: f32,
    /// The corners that span the most of the face, anticlockwise from outside.
    pub corners: ArrayVec<Vec3A, 8>,
}

/// The faces of a hull, and for each vertex the faces that it lies in, to within `tolerance` metres.
pub(super) fn merge(
    vertices: &[Vec3A],
    triangles: &[[usize; 3]],
    tolerance: f32,
) -> (Vec<HullFace>, Vec<Vec<usize>>) {
    let area = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|corner| vertices[corner]);
        (b - a).cross(c - a)
    };
    // The largest triangles have the most exact normals, so they go first.
    let mut pending = triangles.to_vec();
    pending.sort_by(|a, b| area(a).length().total_cmp(&area(b).length()));
    let (mut faces, mut faces_at) = (Vec::new(), vec![Vec::new(); vertices.len()]);
    while let Some(triangle) = pending.pop() {
        let Some(normal) = area(&triangle).try_normalize() else { continue };
        let offset = vertices.iter().map(|vertex| vertex.dot(normal)).fold(f32::MIN, f32::max);
        let in_plane =
            (0..vertices.len()).filter(|&vertex| vertices[vertex].dot(normal) >= offset - tolerance);
        let members = BTreeSet::from_iter(in_plane.chain(triangle));
        pending
            .retain(|other| !(other.iter().all(|it| members.contains(it)) && area(other).dot(normal) > 0.0));
        members.iter().for_each(|&vertex| faces_at[vertex].push(faces.len()));
        let corners = outline(members.iter().map(|&vertex| vertices[vertex]).collect(), normal);
        faces.push(HullFace { normal, offset, corners });
    }
    (faces, faces_at)
}

/// Puts the points of a face in order, and cuts off the corners that add the least area until the rest fit.
fn outline(mut points: Vec<Vec3A>, normal: Vec3A) -> ArrayVec<Vec3A, 8> {
    let (middle, (x, y)) =
        (points.iter().sum::<Vec3A>() / points.len() as f32, normal.any_orthonormal_pair());
    let angle = |point: &Vec3A| libm::atan2f((point - middle).dot(y), (point - middle).dot(x));
    points.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    loop {
        let count = points.len();
        let area = |at: usize| {
            let [before, corner, after] = [at + count - 1, at, at + 1].map(|it| points[it % count]);
            (corner - before).cross(after - corner).dot(normal)
        };
        let least = (0..count).min_by(|&a, &b| area(a).total_cmp(&area(b))).expect("a face has corners");
        if count == 3 || count <= 8 && area(least) > 0.0 {
            return points.into_iter().collect();
        }
        points.remove(least);
    }
}
