//! Contacts between a plane and a pack of primitives, in closed form, or between a plane and any one shape.
//!
//! A primitive has up to eight candidate points on which it could rest. A box's candidates are its corners, and a
//! round shape's are the lowest point of each end. A level rim has no lowest point, so a standing cylinder
//! also has four fixed candidates.

use std::f32::consts::FRAC_1_SQRT_2;
use std::num::NonZero;

use fearless_simd::{Simd, mask32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3A;

use super::{ColliderFrames, ManifoldPoint, SPECULATIVE_SPEED};
use crate::lanes::{LANES, LaneSet, Lanes, Wide};
use crate::model::{ColliderPack, MountedCollider};
use crate::wide::{WideMat3, WideVec3};
use crate::{Plane, Shape};

/// The cosine of the greatest tilt at which a cylinder may be standing on its end.
const UPRIGHT: f32 = 0.95;
/// The sine of the least tilt at which a cylinder's rim has a lowest point.
const LEVEL: f32 = 1e-6;

/// More than rounding can move a collider that is a kilometre from the origin, in metres.
const ROUNDING: f32 = 1e-3;

/// Every candidate of the first lane. A set of candidates has a byte for each candidate, with a bit for each
/// lane.
const ALL: u64 = u64::from_le_bytes([1; 8]);
const LOWER_CORNERS: u64 = u64::from_le_bytes([1, 1, 0, 0, 0, 0, 1, 1]);
/// The candidates that are a round shape's lowest points.
const LOWEST: [usize; 2] = [4, 5];

/// The offsets from the centres of a pack's colliders to each of their candidates.
type Offsets<S> = [WideVec3<Lanes<S>>; 8];

/// An iterator over the candidates that could reach a plane within the step, as lanes and manifold points.
pub(super) struct PlaneContacts<'a> {
    plane: &'a Plane,
    centres: &'a WideVec3,
    /// The candidates' offsets from `centres`.
    offsets: &'a mut [WideVec3; 8],
    /// The set of candidates that have not been yielded yet.
    near: u64,
}

impl<'a> PlaneContacts<'a> {
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        simd: S,
        plane: &'a Plane,
        pack: &ColliderPack,
        lanes: LaneSet,
        frames: &'a ColliderFrames,
        dt: f32,
        offsets: &'a mut [WideVec3; 8],
    ) -> Self {
        let (normal, axes) = (WideVec3::splat(simd, plane.normal), frames.axes.load(simd));
        let (motion, dt) = (frames.motion.load(simd), Lanes::splat(simd, dt));

        // At its present velocity, a candidate ends the step at the height of the centre plus
        // `offset · ahead`.
        let ahead = normal.add_mul(normal.cross(motion.angular), dt);
        let height = frames.centre.load(simd).add_mul(motion.linear, dt).dot(normal) - plane.offset;
        let room = dt * SPECULATIVE_SPEED - height;

        let mut contacts = Self { plane, centres: &frames.centre, offsets, near: 0 };
        if pack.boxes == pack.primitives {
            contacts.test(0, corners(&axes, pack.half_sides.load(simd)), ahead, room);
        } else if pack.boxes.union(pack.cylinders).is_empty() {
            let (ball, sides) = (normal * -pack.ball.load(simd), pack.half_sides.z.load(simd));
            contacts.test(LOWEST[0], [ball.add_mul(axes.z, sides), ball.sub_mul(axes.z, sides)], ahead, room);
            contacts.near &= !(mask_bits(sides.simd_le(0.0)) << (LOWEST[1] * LANES));
        } else {
            let (offsets, present) = mixed_candidates(simd, pack, &axes, normal);
            contacts.test(0, offsets, ahead, room);
            contacts.near &= present;
        }
        contacts.near &= ALL * bits(lanes);
        contacts
    }

    /// Keeps the candidates from number `first` on, and adds to `near` those for which `offset · ahead < room`.
    #[inline(always)]
    fn test<S: Simd, const N: usize>(
        &mut self,
        first: usize,
        offsets: [WideVec3<Lanes<S>>; N],
        ahead: WideVec3<Lanes<S>>,
        room: Lanes<S>,
    ) {
        for (at, offset) in offsets.iter().enumerate() {
            self.offsets[first + at] = offset.store();
            self.near |= mask_bits(offset.dot(ahead).simd_lt(room)) << ((first + at) * LANES);
        }
    }
}

/// The lanes of a pack whose bounding spheres could reach `plane` within the step.
#[inline(always)]
pub(super) fn within_reach<S: Simd>(
    simd: S,
    plane: &Plane,
    pack: &ColliderPack,
    frames: &ColliderFrames,
    dt: f32,
) -> LaneSet {
    let height = frames.centre.load(simd).dot(WideVec3::splat(simd, plane.normal));
    let lowest = height - pack.radius.load(simd) - frames.travel.load(simd);
    LaneSet::from_mask(lowest.simd_lt(plane.offset + dt * SPECULATIVE_SPEED + ROUNDING))
        .intersection(pack.filled)
}

impl Iterator for PlaneContacts<'_> {
    type Item = (usize, ManifoldPoint);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, ManifoldPoint)> {
        let feature = NonZero::new(self.near)?.trailing_zeros();
        self.near &= self.near - 1;
        let (candidate, lane) = (feature as usize / LANES, feature as usize % LANES);
        let position = self.centres.lane(lane) + self.offsets[candidate].lane(lane);
        let Plane { normal, offset, .. } = *self.plane;
        Some((lane, ManifoldPoint { position, normal, gap: position.dot(normal) - offset, feature }))
    }
}

/// Reports each vertex of a hull, or the lowest point of an ellipsoid, that could reach `plane` within the step. A
/// vertex's index is its feature id.
#[simd]
pub(super) fn near_points<S: Simd>(
    simd: S,
    plane: &Plane,
    frames: &ColliderFrames,
    collider: &MountedCollider,
    dt: f32,
    report: &mut dyn FnMut(ManifoldPoint),
) {
    let (posed, motion, normal) = (frames.posed(collider), frames.motion.lane(collider.lane), plane.normal);
    let ahead = posed.to_local(normal + normal.cross(motion.angular) * dt);
    let room = dt * SPECULATIVE_SPEED - ((posed.centre + motion.linear * dt).dot(normal) - plane.offset);
    let mut report = |point: Vec3A, feature: usize| {
        let position = posed.to_world(point);
        report(ManifoldPoint {
            position,
            normal,
            gap: position.dot(normal) - plane.offset,
            feature: feature as u32,
        });
    };
    match &collider.geometry.shape {
        _ if -collider.geometry.sum.support_distance(ahead) >= room => {}
        Shape::Hull(hull) => {
            for (at, pack) in hull.packs.iter().enumerate() {
                let near =
                    LaneSet::from_mask(pack.load(simd).dot(WideVec3::splat(simd, ahead)).simd_lt(room));
                for index in near.map(|lane| at * LANES + lane).take_while(|&it| it < hull.vertices().len()) {
                    report(hull.vertices()[index], index);
                }
            }
        }
        shape => {
            let lowest = shape.support(posed.to_local(-normal));
            if lowest.dot(ahead) < room {
                report(lowest, 0);
            }
        }
    }
}

/// The candidates of a pack of mixed shapes, and the set of the candidates that each shape has.
#[inline(always)]
fn mixed_candidates<S: Simd>(
    simd: S,
    pack: &ColliderPack,
    axes: &WideMat3<Lanes<S>>,
    normal: WideVec3<Lanes<S>>,
) -> (Offsets<S>, u64) {
    let (sides, disc, ball) = (pack.half_sides.load(simd), pack.disc.load(simd), pack.ball.load(simd));
    let (up, is_cylinder, is_round) = (axes.to_local(normal), disc.simd_gt(0.0), (disc + ball).simd_gt(0.0));

    // A cylinder's fixed candidates are the lower corners of its inscribed box.
    let inscribed = WideVec3 { x: disc * FRAC_1_SQRT_2, y: disc * FRAC_1_SQRT_2, z: sides.z.copysign(up.z) };
    let mut offsets = corners(axes, sides.blend(is_cylinder, inscribed));
    let standing = mask_bits(is_cylinder & up.z.abs().simd_gt(UPRIGHT));

    let tilt = (up.x * up.x).add_mul(up.y, up.y).sqrt();
    let middle = normal * -ball - (axes.x * up.x).add_mul(axes.y, up.y) * (disc / tilt.max(LEVEL));
    offsets[LOWEST[0]] = offsets[LOWEST[0]].blend(is_round, middle.add_mul(axes.z, sides.z));
    offsets[LOWEST[1]] = offsets[LOWEST[1]].blend(is_round, middle.sub_mul(axes.z, sides.z));
    let one_end = mask_bits(is_round) & !mask_bits(is_cylinder & tilt.simd_lt(LEVEL));
    let other_end = one_end & mask_bits(sides.z.simd_gt(0.0));

    let ends = (one_end << (LOWEST[0] * LANES)) | (other_end << (LOWEST[1] * LANES));
    (offsets, (ALL * bits(pack.boxes)) | (LOWER_CORNERS * standing) | ends)
}

/// The corners of a pack of boxes. Opposite corners of each face are near each other in this order, on which
/// the solver converges best.
#[inline(always)]
fn corners<S: Simd>(axes: &WideMat3<Lanes<S>>, half_sides: WideVec3<Lanes<S>>) -> Offsets<S> {
    let (x, y, z) = (axes.x * half_sides.x, axes.y * half_sides.y, axes.z * half_sides.z);
    let (sum, diff, minus_z) = (x + y, x - y, z * Lanes::splat(x.x.simd, -1.0));
    [minus_z - sum, sum - z, z + diff, z - diff, z + sum, z - sum, minus_z - diff, diff - z]
}

#[inline(always)]
fn bits(lanes: LaneSet) -> u64 {
    u64::from(lanes.0)
}

#[inline(always)]
fn mask_bits<S: Simd>(mask: mask32x8<S>) -> u64 {
    bits(LaneSet::from_mask(mask))
}
