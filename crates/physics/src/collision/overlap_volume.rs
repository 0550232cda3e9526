//! Estimates how much of one shape's volume is inside another shape.

use fearless_simd::{Level, Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::{Mat3A, Vec3A};

use crate::dispatch::dispatch;
use crate::lanes::{Block, LaneSet, Lanes, Wide};
use crate::shape::MinkowskiSum;
use crate::wide::{WideMat3, WideVec3};
use crate::{Pose, Shape};

/// The centres of the grid's cells along one axis, as fractions of the shape's half extent.
const CELLS: [f32; 4] = [0.125, 0.375, 0.625, 0.875];
/// The signs of the eight octants, one octant to a lane.
const OCTANTS: WideVec3 = WideVec3 {
    x: Block([1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0]),
    y: Block([1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -1.0, -1.0]),
    z: Block([1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0]),
};

/// The fraction of the smaller shape's volume that is inside the other shape, sampled on a grid of 8 × 8 × 8
/// points.
pub fn overlap_fraction(a: (&Shape, Pose), b: (&Shape, Pose)) -> f32 {
    let (small, large) = if a.0.volume() <= b.0.volume() { (a, b) } else { (b, a) };
    dispatch!(Level::new(), simd => fraction(simd, small.0, large.0, large.1.inv_mul(&small.1)))
}

/// The fraction of `small` that is inside `large`, where `pose` places `small` in the frame of `large`.
#[simd]
fn fraction<S: Simd>(simd: S, small: &Shape, large: &Shape, pose: Pose) -> f32 {
    let (axes, origin) =
        (WideMat3::splat(simd, Mat3A::from_quat(pose.rotation)), WideVec3::splat(simd, pose.translation));
    let (own, other) = (small.minkowski_sum(), large.minkowski_sum());
    let (half, mut counts) = (small.half_extents(), [0; 2]);
    for x in CELLS {
        for y in CELLS {
            for z in CELLS {
                let points =
                    OCTANTS.load(simd).component_mul(WideVec3::splat(simd, Vec3A::new(x, y, z) * half));
                let within = inside((small, &own), points);
                counts[0] += within
                    .intersection(inside((large, &other), origin + axes.mul_vec(points)))
                    .0
                    .count_ones();
                counts[1] += within.0.count_ones();
            }
        }
    }
    counts[0] as f32 / counts[1] as f32
}

#[inline(always)]
fn inside<S: Simd>((shape, sum): (&Shape, &MinkowskiSum), points: WideVec3<Lanes<S>>) -> LaneSet {
    let (WideVec3 { x, y, z }, sides) = (points, sum.half_sides);
    let (x, y, z) =
        ((x.abs() - sides.x).max(0.0), (y.abs() - sides.y).max(0.0), (z.abs() - sides.z).max(0.0));
    let across = ((x * x + y * y).sqrt() - sum.disc).max(0.0);
    let mut lanes = LaneSet::from_mask((across * across + z * z).simd_le(sum.ball * sum.ball));
    if !shape.is_primitive() {
        lanes.filter(|&lane| !shape.contains(points.store().lane(lane))).for_each(|lane| lanes.remove(lane));
    }
    lanes
}
