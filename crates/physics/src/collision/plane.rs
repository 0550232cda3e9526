//! Each shape against a plane, in closed form, and a pack of them at once.
//!
//! A shape has up to eight feet, which are the points that it could rest on. A box's are its corners. A round shape's
//! are the lowest point of each end. That of a level rim is anywhere, so a standing cylinder has four fixed feet too.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::{Simd, mask32x8, prelude::*};

use super::{SURPRISE_SPEED, SolidFrames, Touch};
use crate::Plane;
use crate::lanes::{LANES, LaneSet, Lanes, Wide};
use crate::model::SolidPack;
use crate::wide::{Matrix, Vector};

/// The cosine of the greatest tilt at which a cylinder may be standing on its end.
const UPRIGHT: f32 = 0.95;

/// A bit for each foot of the solid in the first lane.
const FIRST_LANE: u64 = u64::from_le_bytes([1; 8]);
/// The two feet that are a round shape's lowest points.
const LOWEST: usize = 4;
/// Per foot: the corners of the lower end.
const LOWER_END: u64 = u64::from_le_bytes([1, 1, 0, 0, 0, 0, 1, 1]);

/// The feet that could reach a plane within the step. It yields the lane of each, and its touch.
pub(super) struct Feet<'a> {
    plane: &'a Plane,
    centres: &'a Vector,
    /// From the centres.
    arms: [Vector; 8],
    /// A byte for each foot, and in that a bit for each lane.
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

        let (mut sides, mut allowed) = (pack.half_sides.load(simd), FIRST_LANE * bits(pack.boxes));
        let mut lowest = [normal; 2];
        if pack.boxes != pack.filled {
            let (disc, up) = (pack.disc.load(simd), axes.to_local(normal));
            let tilt = (up.x * up.x).plus(up.y, up.y).sqrt();
            let rim = (axes.x * up.x).plus(axes.y, up.y) * (disc / tilt.max(1e-6));
            let middle = (normal * -pack.ball.load(simd)) - rim;
            lowest = [middle.plus(axes.z, sides.z), middle.minus(axes.z, sides.z)];

            let is_cylinder = disc.simd_gt(0.0);
            let standing = set(is_cylinder & up.z.abs().simd_gt(UPRIGHT));
            let round = bits(pack.filled.without(pack.boxes)) & !set(is_cylinder & tilt.simd_lt(1e-6));
            allowed |= LOWER_END * standing
                | (round | (round & set(sides.z.simd_gt(0.0))) << LANES) << (LOWEST * LANES);
            let inscribed =
                Vector { x: disc * FRAC_1_SQRT_2, y: disc * FRAC_1_SQRT_2, z: sides.z.copysign(up.z) };
            sides = sides.replaced(is_cylinder, inscribed);
        }
        let mut arms = corners(Matrix { x: axes.x * sides.x, y: axes.y * sides.y, z: axes.z * sides.z });
        if pack.boxes != pack.filled {
            let is_round = (pack.disc.load(simd) + pack.ball.load(simd)).simd_gt(0.0);
            arms[LOWEST] = arms[LOWEST].replaced(is_round, lowest[0]);
            arms[LOWEST + 1] = arms[LOWEST + 1].replaced(is_round, lowest[1]);
        }

        let mut feet = Self { plane, centres: &frames.centre, arms: [Vector::default(); 8], near: 0 };
        for (foot, arm) in arms.into_iter().enumerate() {
            feet.arms[foot] = arm.store();
            feet.near |= set(arm.dot(ahead).simd_lt(room)) << (foot * LANES);
        }
        feet.near &= allowed & (FIRST_LANE * bits(lanes));
        feet
    }
}

impl Iterator for Feet<'_> {
    type Item = (usize, Touch);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, Touch)> {
        let feature = (self.near != 0).then_some(self.near.trailing_zeros() % 64)?;
        self.near &= self.near - 1;
        let (foot, lane) = (feature as usize / LANES, feature as usize % LANES);
        let (point, normal) = (self.centres.lane(lane) + self.arms[foot].lane(lane), self.plane.normal);
        Some((lane, Touch { point, normal, gap: point.dot(normal) - self.plane.offset, feature }))
    }
}

/// Of a box with these half axes. Opposite corners of each face are near each other in this order, which the solver
/// converges best on.
#[inline(always)]
fn corners<S: Simd>(Matrix { x, y, z }: Matrix<Lanes<S>>) -> [Vector<Lanes<S>>; 8] {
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
