//! Each shape against a plane, in closed form, and a pack of them at once.
//!
//! A shape has up to eight feet, which are the points that it could rest on. A box's are its corners. A round shape's
//! are the lowest point of each end. That of a level rim is anywhere, so a standing cylinder has four fixed feet too.

use std::f32::consts::FRAC_1_SQRT_2;
use std::num::NonZero;

use fearless_simd::{Simd, mask32x8, prelude::*};

use super::{SURPRISE_SPEED, SolidFrames, Touch};
use crate::Plane;
use crate::lanes::{LANES, LaneSet, Lanes, Wide};
use crate::model::SolidPack;
use crate::wide::{Matrix, Vector};

/// The cosine of the greatest tilt at which a cylinder may be standing on its end.
const UPRIGHT: f32 = 0.95;
/// The sine of the least tilt at which its rim has a lowest point.
const LEVEL: f32 = 1e-6;

/// Sets of feet have a byte for each foot, and in that a bit for each lane. These are the first lane's.
const ALL: u64 = u64::from_le_bytes([1; 8]);
const LOWER_CORNERS: u64 = u64::from_le_bytes([1, 1, 0, 0, 0, 0, 1, 1]);
/// The feet that are a round shape's lowest points.
const LOWEST: [usize; 2] = [4, 5];

/// From the centres of a pack's solids to each of their feet.
type Arms<S> = [Vector<Lanes<S>>; 8];

/// The feet that could reach a plane within the step. It yields the lane of each, and its touch.
pub(super) struct Feet<'a> {
    plane: &'a Plane,
    centres: &'a Vector,
    /// From the centres.
    arms: [Vector; 8],
    /// Those still to come.
    near: u64,
}

impl<'a> Feet<'a> {
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        simd: S,
        plane: &'a Plane,
        pack: &SolidPack,
        lanes: LaneSet,
        frames: &'a SolidFrames,
        dt: f32,
    ) -> Self {
        let (normal, axes) = (Vector::splat(simd, plane.normal), frames.axes.load(simd));
        let (motion, dt) = (frames.motion.load(simd), Lanes::splat(simd, dt));

        // At its present velocity, the foot at `arm` ends the step at the height of the centre plus `arm · ahead`.
        let ahead = normal.plus(normal.cross(motion.angular), dt);
        let height = frames.centre.load(simd).plus(motion.linear, dt).dot(normal) - plane.offset;
        let room = dt * SURPRISE_SPEED - height;

        let (arms, present) = if pack.boxes == pack.filled {
            (corners(&axes, pack.half_sides.load(simd)), ALL * bits(pack.boxes))
        } else {
            feet_of_any_shape(simd, pack, &axes, normal)
        };
        let mut feet = Self { plane, centres: &frames.centre, arms: [Vector::default(); 8], near: 0 };
        for (foot, arm) in arms.into_iter().enumerate() {
            feet.arms[foot] = arm.store();
            feet.near |= set(arm.dot(ahead).simd_lt(room)) << (foot * LANES);
        }
        feet.near &= present & (ALL * bits(lanes));
        feet
    }
}

impl Iterator for Feet<'_> {
    type Item = (usize, Touch);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, Touch)> {
        let feature = NonZero::new(self.near)?.trailing_zeros();
        self.near &= self.near - 1;
        let (foot, lane) = (feature as usize / LANES, feature as usize % LANES);
        let (point, normal) = (self.centres.lane(lane) + self.arms[foot].lane(lane), self.plane.normal);
        Some((lane, Touch { point, normal, gap: point.dot(normal) - self.plane.offset, feature }))
    }
}

/// With the set of those that each shape has.
#[inline(always)]
fn feet_of_any_shape<S: Simd>(
    simd: S,
    pack: &SolidPack,
    axes: &Matrix<Lanes<S>>,
    normal: Vector<Lanes<S>>,
) -> (Arms<S>, u64) {
    let (sides, disc, ball) = (pack.half_sides.load(simd), pack.disc.load(simd), pack.ball.load(simd));
    let (up, is_cylinder, is_round) = (axes.to_local(normal), disc.simd_gt(0.0), (disc + ball).simd_gt(0.0));

    // A cylinder's fixed feet are the lower corners of the box inside it.
    let inscribed = Vector { x: disc * FRAC_1_SQRT_2, y: disc * FRAC_1_SQRT_2, z: sides.z.copysign(up.z) };
    let mut arms = corners(axes, sides.replaced(is_cylinder, inscribed));
    let standing = set(is_cylinder & up.z.abs().simd_gt(UPRIGHT));

    let tilt = (up.x * up.x).plus(up.y, up.y).sqrt();
    let middle = normal * -ball - (axes.x * up.x).plus(axes.y, up.y) * (disc / tilt.max(LEVEL));
    arms[LOWEST[0]] = arms[LOWEST[0]].replaced(is_round, middle.plus(axes.z, sides.z));
    arms[LOWEST[1]] = arms[LOWEST[1]].replaced(is_round, middle.minus(axes.z, sides.z));
    let one_end = set(is_round) & !set(is_cylinder & tilt.simd_lt(LEVEL));
    let other_end = one_end & set(sides.z.simd_gt(0.0));

    let ends = (one_end << (LOWEST[0] * LANES)) | (other_end << (LOWEST[1] * LANES));
    (arms, (ALL * bits(pack.boxes)) | (LOWER_CORNERS * standing) | ends)
}

/// Opposite corners of each face are near each other in this order, which the solver converges best on.
#[inline(always)]
fn corners<S: Simd>(axes: &Matrix<Lanes<S>>, half_sides: Vector<Lanes<S>>) -> Arms<S> {
    let (x, y, z) = (axes.x * half_sides.x, axes.y * half_sides.y, axes.z * half_sides.z);
    let (sum, difference, minus_z) = (x + y, x - y, z * Lanes::splat(x.x.simd, -1.0));
    [
        minus_z - sum,
        sum - z,
        z + difference,
        z - difference,
        z + sum,
        z - sum,
        minus_z - difference,
        difference - z,
    ]
}

#[inline(always)]
fn bits(lanes: LaneSet) -> u64 {
    u64::from(lanes.0)
}

#[inline(always)]
fn set<S: Simd>(mask: mask32x8<S>) -> u64 {
    bits(LaneSet::of(mask))
}
