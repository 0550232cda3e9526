//! Contacts with a heightfield: a collider's corners on the triangles, and the ridges on the collider's faces
//! and edges.

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::{Vec3, Vec3A, Vec3Swizzles};

use super::plane::{PlaneContacts, near_points};
use super::posed_shape::PosedShape;
use super::{ColliderFrames, ManifoldPoint, SPECULATIVE_SPEED};
use crate::heightfield::Facets;
use crate::lanes::{LaneSet, Lanes, Wide};
use crate::model::{ColliderPack, MountedCollider};
use crate::shape::MinkowskiSum;
use crate::wide::{WideMat3, WideVec3};
use crate::{Heightfield, Hull, Plane};

/// The number of bisections in the search along a ridge for its closest point to a collider.
const BISECTIONS: usize = 7;
/// More than rounding can add to a distance, in metres.
const ROUNDING: f32 = 1e-4;
/// The number of feature ids for a triangle, which is enough for the vertices of a hull.
const OF_TRIANGLE: usize = Hull::MAX_VERTICES;
/// The number of feature ids in a cell: those of its two triangles, and two for each of its three edges.
const FEATURES: usize = 2 * OF_TRIANGLE + 6;

/// The lanes of a pack whose colliders could reach the heightfield within the step, and half of the sides of the boxes that
/// they cannot leave.
#[inline(always)]
pub(super) fn within_reach<S: Simd>(
    simd: S,
    field: &Heightfield,
    pack: &ColliderPack,
    frames: &ColliderFrames,
    dt: f32,
) -> (LaneSet, WideVec3) {
    let (WideMat3 { x, y, z }, margin) =
        (frames.axes.load(simd), frames.travel.load(simd) + dt * SPECULATIVE_SPEED);
    let extents = WideVec3 {
        x: extent(pack, WideVec3 { x: x.x, y: y.x, z: z.x }) + margin,
        y: extent(pack, WideVec3 { x: x.y, y: y.y, z: z.y }) + margin,
        z: extent(pack, WideVec3 { x: x.z, y: y.z, z: z.z }) + margin,
    };
    let lowest = frames.centre.z.load(simd) - extents.z;
    let lowest = lowest.max(frames.centre.z.load(simd) - pack.radius.load(simd) - margin);
    (LaneSet::from_mask(lowest.simd_le(field.max_height)).intersection(pack.filled), extents.store())
}

/// Eight of [`PosedShape::extent`], along a direction in the colliders' own axes.
#[inline(always)]
fn extent<S: Simd>(pack: &ColliderPack, WideVec3 { x, y, z }: WideVec3<Lanes<S>>) -> Lanes<S> {
    let (sides, across) = (pack.half_sides.load(x.simd), (x * x + y * y).sqrt());
    x.abs() * sides.x
        + y.abs() * sides.y
        + z.abs() * sides.z
        + pack.disc.load(x.simd) * across
        + pack.ball.load(x.simd)
}

/// Reports each manifold point between the heightfield and a collider that [stays](within_reach) within `extent` of its
/// centre, by ascending feature id. Level ground is left to a plane.
#[simd]
pub(super) fn collide<S: Simd>(
    simd: S,
    field: &Heightfield,
    (pack, frames, mounted): (&ColliderPack, &ColliderFrames, &MountedCollider),
    (extent, dt): (Vec3A, f32),
    offsets: &mut [WideVec3; 8],
    report: &mut dyn FnMut(ManifoldPoint),
) {
    let (lanes, centre) = (LaneSet(1 << mounted.lane), frames.centre.lane(mounted.lane));
    let [columns, rows] = field.cells_under(centre - extent, centre + extent);
    for cell in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
        let Facets { top, normals, ridges } = field.facets[field.index(cell)];
        if top <= 0.0 || top < centre.z - extent.z {
            continue;
        }
        let (collider, [a, b, c, d]) = (&frames.posed(mounted), field.corners(cell));
        let margin = frames.travel.lane(mounted.lane) + dt * SPECULATIVE_SPEED;
        let gap = |normal: Vec3| (centre - a).dot(normal.into()) - collider.extent(normal.into());
        let (first, gaps) = (field.index(cell) * FEATURES, [gap(normals[0]), gap(normals[1])]);
        let mut report = |id: usize, point: ManifoldPoint| {
            report(ManifoldPoint { feature: (first + id) as u32 + point.feature, ..point })
        };
        for (half, [a, b, c]) in
            [[a, b, c], [a, c, d]].into_iter().enumerate().filter(|it| gaps[it.0] <= margin)
        {
            let normal = Vec3A::from(normals[half]);
            let plane = Plane { normal, offset: normal.dot(a), surface: field.surface };
            let mut report = |point: ManifoldPoint| {
                let is_inside = |from: Vec3A, to: Vec3A| {
                    (to - from).truncate().perp_dot((point.position - from).truncate()) >= 0.0
                };
                if is_inside(a, b) & is_inside(b, c) & is_inside(c, a) {
                    report(half * OF_TRIANGLE, point);
                }
            };
            if collider.geometry.shape.is_primitive() {
                for (_, point) in &mut PlaneContacts::find(simd, &plane, pack, lanes, frames, dt, offsets) {
                    report(point);
                }
            } else {
                near_points(simd, &plane, frames, mounted, dt, &mut report);
            }
        }

        // An edge is no nearer than the plane of a triangle that it belongs to.
        for (edge, (end, gap)) in
            [(c, gaps[0].max(gaps[1])), (b, gaps[0]), (d, gaps[1])].into_iter().enumerate()
        {
            if ridges[edge] && gap < margin + ROUNDING && may_be_near([a, end], collider, margin) {
                on_ridge([a, end], collider, margin, |point| report(2 * (OF_TRIANGLE + edge), point));
            }
        }
    }
}

/// Whether a segment comes within `margin` of the box that bounds a shape, by the separating-axis test.
#[inline(always)]
fn may_be_near([from, to]: [Vec3A; 2], shape: &PosedShape, margin: f32) -> bool {
    let MinkowskiSum { half_sides, disc, ball } = shape.geometry.sum;
    let sides = half_sides + Vec3A::new(disc, disc, 0.0) + (ball + margin + ROUNDING);
    let (middle, half) =
        (shape.to_local(from.midpoint(to) - shape.centre), shape.to_local((to - from) * 0.5));
    let across = sides.yzx() * half.abs().zxy() + sides.zxy() * half.abs().yzx();
    (middle.abs().cmple(sides + half.abs()) & middle.cross(half).abs().cmple(across)).all()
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
