//! Contacts with a heightfield: a collider's corners on the triangles, and the ridges on the collider's faces
//! and edges.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use glam::Vec3A;

use super::plane::{PlaneContacts, near_points};
use super::posed_shape::PosedShape;
use super::{ColliderFrames, ManifoldPoint, SPECULATIVE_SPEED};
use crate::lanes::LaneSet;
use crate::model::{ColliderPack, MountedCollider};
use crate::{Heightfield, Hull, Plane};

/// The number of bisections in the search along a ridge for its closest point to a collider.
const BISECTIONS: usize = 7;
/// An edge is a ridge if the ground falls away from it by this much, in metres over two cells.
const MIN_BEND: f32 = 1e-5;
/// The number of feature ids for a triangle, which is enough for the vertices of a hull.
const OF_TRIANGLE: usize = Hull::MAX_VERTICES;
/// The number of feature ids in a cell: those of its two triangles, and two for each of its three edges.
const FEATURES: usize = 2 * OF_TRIANGLE + 6;

/// Reports each manifold point between `collider` and the heightfield, by ascending feature id. Level ground
/// is left to a plane.
#[simd]
pub(super) fn collide<S: Simd>(
    simd: S,
    field: &Heightfield,
    pack: &ColliderPack,
    frames: &ColliderFrames,
    mounted: &MountedCollider,
    dt: f32,
    mut report: impl FnMut(ManifoldPoint),
) {
    let (lanes, margin) =
        (LaneSet(1 << mounted.lane), frames.travel.lane(mounted.lane) + dt * SPECULATIVE_SPEED);
    let collider = &frames.posed(mounted);
    if collider.centre.z - collider.geometry.radius - margin > field.max_height {
        return;
    }
    let extent = Vec3A::from(Vec3A::AXES.map(|axis| collider.extent(axis))) + margin;
    let [columns, rows] = field.cells_under(collider.centre - extent, collider.centre + extent);
    for [column, row] in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
        let [a, b, c, d] = field.corners([column, row]);
        let top = a.max(b).max(c.max(d)).z;
        if top <= 0.0 || top < collider.centre.z - extent.z {
            continue;
        }
        let first = field.index([column, row]) * FEATURES;
        let mut report = |id: usize, point: ManifoldPoint| {
            report(ManifoldPoint { feature: (first + id) as u32 + point.feature, ..point })
        };
        for (id, [a, b, c]) in [(0, [a, b, c]), (OF_TRIANGLE, [a, c, d])] {
            let normal = (b - a).cross(c - a).normalize();
            if (collider.centre - a).dot(normal) - collider.extent(normal) <= margin {
                let plane = Plane { normal, offset: normal.dot(a), surface: field.surface };
                let mut report = |point: ManifoldPoint| {
                    let is_inside =
                        |(from, to): (Vec3A, Vec3A)| (to - from).cross(point.position - from).z >= 0.0;
                    if [(a, b), (b, c), (c, a)].into_iter().all(is_inside) {
                        report(id, point);
                    }
                };
                if collider.geometry.shape.is_primitive() {
                    for (_, point) in &mut PlaneContacts::find(simd, &plane, pack, lanes, frames, dt) {
                        report(point);
                    }
                } else {
                    near_points(simd, &plane, frames, mounted, dt, &mut report);
                }
            }
        }

        // Each edge is the diagonal of a parallelogram, whose other corners say which way it bends.
        let beyond =
            [[column, row.wrapping_sub(1)], [column.wrapping_sub(1), row]].map(|it| field.corner(it).z);
        for (id, ends, flanks) in
            [(0, [a, c], b.z + d.z), (2, [a, b], c.z + beyond[0]), (4, [a, d], c.z + beyond[1])]
        {
            if ends[0].z + ends[1].z > flanks + MIN_BEND {
                on_ridge(ends, collider, margin, |point| report(2 * OF_TRIANGLE + id, point));
            }
        }
    }
}

/// Reports a ridge's closest point to `shape`, if the gap is under `margin`. The distance to a convex
/// shape is convex along a line, so the closest point is where its slope changes sign.
fn on_ridge(ends: [Vec3A; 2], shape: &PosedShape, margin: f32, mut report: impl FnMut(ManifoldPoint)) {
    let [from, to] = ends;
    let along = to - from;
    let probe = |fraction: f32| {
        let position = from + along * fraction;
        let (gap, outward) = shape.distance_to(position);
        ManifoldPoint { position, normal: -outward, gap, feature: 0 }
    };
    let (mut low, mut high) = ((0.0, probe(0.0)), (1.0, probe(1.0)));
    let slope = |point: &ManifoldPoint| -point.normal.dot(along);
    let closest = if slope(&low.1) >= 0.0 {
        low.1
    } else if slope(&high.1) <= 0.0 {
        ManifoldPoint { feature: 1, ..high.1 }
    } else {
        for _ in 0..BISECTIONS {
            // The tangents at both ends bound the distance from below.
            let (left, right) = (slope(&low.1), slope(&high.1));
            let meeting = (high.1.gap - low.1.gap + left * low.0 - right * high.0) / (left - right);
            if low.1.gap + left * (meeting - low.0) > margin {
                return;
            }
            let middle = (low.0 + high.0) / 2.0;
            let point = probe(middle);
            *(if slope(&point) < 0.0 { &mut low } else { &mut high }) = (middle, point);
        }
        // The normal jumps across an edge of the collider. This blend is perpendicular to the ridge.
        let fraction = slope(&low.1) / (slope(&low.1) - slope(&high.1));
        let normal = low.1.normal.lerp(high.1.normal, fraction);
        let gap = (low.1.gap + (high.1.gap - low.1.gap) * fraction) / normal.length().max(0.5);
        let position = low.1.position.lerp(high.1.position, fraction);
        ManifoldPoint { position, normal: normal.normalize_or(Vec3A::Z), gap, feature: 0 }
    };
    if closest.gap < margin && closest.normal.z > 0.0 {
        report(closest);
    }
}
