//! A solid against a heightfield: its corners on the triangles, and the ridges on its faces and edges.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use glam::Vec3A;

use super::placed::Placed;
use super::plane::Feet;
use super::{SURPRISE_SPEED, SolidFrames, Touch};
use crate::lanes::LaneSet;
use crate::model::{Solid, SolidPack};
use crate::{Heightfield, Plane};

/// Each halves the stretch of a ridge that holds its nearest point to a solid.
const BISECTIONS: usize = 7;
/// An edge is a ridge if the ground falls away from it by this much, in metres over two cells.
const LEAST_BEND: f32 = 1e-5;
/// Features within a cell: 64 for each triangle, and two for each of its three edges.
const FEATURES: usize = 134;

/// Reports, by rising feature, each place where a solid of a pack is near the hills. Level ground is left to a plane.
#[simd]
pub(super) fn touches<S: Simd>(
    simd: S,
    field: &Heightfield,
    pack: &SolidPack,
    frames: &SolidFrames,
    solid: &Solid,
    dt: f32,
    mut report: impl FnMut(Touch),
) {
    let (lanes, margin) = (LaneSet(1 << solid.lane), frames.travel.lane(solid.lane) + dt * SURPRISE_SPEED);
    let solid = &frames.placed(solid);
    if solid.centre.z - solid.form.radius - margin > field.highest {
        return;
    }
    let extent = Vec3A::from(Vec3A::AXES.map(|axis| solid.reach(axis))) + margin;
    let [columns, rows] = field.cells_under(solid.centre - extent, solid.centre + extent);
    for [column, row] in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
        let [a, b, c, d] = field.corners([column, row]);
        let top = a.max(b).max(c.max(d)).z;
        if top <= 0.0 || top < solid.centre.z - extent.z {
            continue;
        }
        let first = field.index([column, row]) * FEATURES;
        let mut report =
            |id: usize, touch: Touch| report(Touch { feature: (first + id) as u32 + touch.feature, ..touch });
        for (id, [a, b, c]) in [(0, [a, b, c]), (64, [a, c, d])] {
            let normal = (b - a).cross(c - a).normalize();
            if (solid.centre - a).dot(normal) - solid.reach(normal) <= margin {
                let plane = Plane { normal, offset: normal.dot(a), surface: field.surface };
                for (_, touch) in &mut Feet::find(simd, &plane, pack, lanes, frames, dt) {
                    let is_inside =
                        |(from, to): (Vec3A, Vec3A)| (to - from).cross(touch.point - from).z >= 0.0;
                    if [(a, b), (b, c), (c, a)].into_iter().all(is_inside) {
                        report(id, touch);
                    }
                }
            }
        }

        // Each edge is the diagonal of a parallelogram, whose other corners say which way it bends.
        let beyond =
            [[column, row.wrapping_sub(1)], [column.wrapping_sub(1), row]].map(|it| field.corner(it).z);
        for (id, ends, flanks) in
            [(128, [a, c], b.z + d.z), (130, [a, b], c.z + beyond[0]), (132, [a, d], c.z + beyond[1])]
        {
            if ends[0].z + ends[1].z > flanks + LEAST_BEND {
                on_ridge(ends, solid, margin, |touch| report(id, touch));
            }
        }
    }
}

/// The distance to a convex solid is convex along a line, so the nearest point is where its slope changes sign.
fn on_ridge([from, to]: [Vec3A; 2], solid: &Placed, margin: f32, mut report: impl FnMut(Touch)) {
    let along = to - from;
    let probe = |share: f32| {
        let point = from + along * share;
        let (gap, outward) = solid.distance_to(point);
        Touch { point, normal: -outward, gap, feature: 0 }
    };
    let (mut low, mut high) = ((0.0, probe(0.0)), (1.0, probe(1.0)));
    let slope = |touch: &Touch| -touch.normal.dot(along);
    let nearest = if slope(&low.1) >= 0.0 {
        low.1
    } else if slope(&high.1) <= 0.0 {
        Touch { feature: 1, ..high.1 }
    } else {
        for _ in 0..BISECTIONS {
            // The tangents at both ends bound the distance from below.
            let (left, right) = (slope(&low.1), slope(&high.1));
            let meeting = (high.1.gap - low.1.gap + left * low.0 - right * high.0) / (left - right);
            if low.1.gap + left * (meeting - low.0) > margin {
                return;
            }
            let middle = (low.0 + high.0) / 2.0;
            let touch = probe(middle);
            *(if slope(&touch) < 0.0 { &mut low } else { &mut high }) = (middle, touch);
        }
        // Across an edge of the solid the direction jumps. Blended so, it is square to the ridge.
        let share = slope(&low.1) / (slope(&low.1) - slope(&high.1));
        let normal = low.1.normal.lerp(high.1.normal, share);
        let gap = (low.1.gap + (high.1.gap - low.1.gap) * share) / normal.length().max(0.5);
        Touch {
            point: low.1.point.lerp(high.1.point, share),
            normal: normal.normalize_or(Vec3A::Z),
            gap,
            feature: 0,
        }
    };
    if nearest.gap < margin && nearest.normal.z > 0.0 {
        report(nearest);
    }
}
