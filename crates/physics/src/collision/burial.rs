//! How much of one shape is inside another.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use glam::{Mat3A, Vec3A};

use crate::lanes::{Block, LaneSet, Lanes};
use crate::shape::MinkowskiSum;
use crate::wide::{Matrix, Vector};
use crate::{Pose, Shape};

/// The centres of the cells of a grid, from the middle of a shape's box to one side.
const CELLS: [f32; 4] = [0.125, 0.375, 0.625, 0.875];
/// One octant to a lane.
const OCTANTS: Vector = Vector {
    x: Block([1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0]),
    y: Block([1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -1.0, -1.0]),
    z: Block([1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0]),
};

/// The share of the smaller shape's volume that is inside the other, by a grid of 8 × 8 × 8 points.
pub fn buried_share(a: (Shape, Pose), b: (Shape, Pose)) -> f32 {
    let (small, large) = if a.0.volume() <= b.0.volume() { (a, b) } else { (b, a) };
    dispatch!(Level::new(), simd => share(simd, small.0, large.0, large.1.inv_mul(&small.1)))
}

/// `pose` is that of `small` in the frame of `large`.
#[simd]
fn share<S: Simd>(simd: S, small: Shape, large: Shape, pose: Pose) -> f32 {
    let (axes, origin) =
        (Matrix::splat(simd, Mat3A::from_quat(pose.rotation)), Vector::splat(simd, pose.translation));
    let (half, own, other, mut counts) = (small.half_extents(), small.as_sum(), large.as_sum(), [0; 2]);
    for x in CELLS {
        for y in CELLS {
            for z in CELLS {
                let points = OCTANTS.load(simd).scaled_by(Vector::splat(simd, Vec3A::new(x, y, z) * half));
                let within = inside(&own, points);
                counts[0] += within.among(inside(&other, origin + axes.times(points))).0.count_ones();
                counts[1] += within.0.count_ones();
            }
        }
    }
    counts[0] as f32 / counts[1] as f32
}

#[inline(always)]
fn inside<S: Simd>(sum: &MinkowskiSum, Vector { x, y, z }: Vector<Lanes<S>>) -> LaneSet {
    let sides = sum.half_sides;
    let (x, y, z) =
        ((x.abs() - sides.x).max(0.0), (y.abs() - sides.y).max(0.0), (z.abs() - sides.z).max(0.0));
    let across = ((x * x + y * y).sqrt() - sum.disc).max(0.0);
    LaneSet::of((across * across + z * z).simd_le(sum.ball * sum.ball))
}
