//! Contact between any two solids: first the direction that separates them best, then the points.

use glam::{Vec3, Vec3A};
use glamx::Pose3;
use parry3d::query::details::contact_support_map_support_map_with_params as closest_points;
use parry3d::query::gjk::{GJKResult, VoronoiSimplex};
use parry3d::shape::SupportMap;

use super::placed::Placed;
use super::{Manifold, Touch, feature};
use crate::Shape;

/// How much is peeled off a box or cylinder to make its core, in metres.
const SKIN: f32 = 0.004;

/// How much deeper than every other the nearest point must be to count as a contact of its own, in metres.
const DISTINCT_DEPTH: f32 = 3e-4;

/// Adds to `manifold` the touches within `margin`. `axis` is a guess at the direction from `a` to `b`,
/// and is left improved.
pub(super) fn touches(a: &Placed, b: &Placed, margin: f32, axis: &mut Vec3A, manifold: &mut Manifold) {
    let (nearest, is_single) = match (a.shape, b.shape) {
        (_, Shape::Sphere { radius }) => (against_sphere(a, b.centre, radius), true),
        (Shape::Sphere { radius }, _) => {
            let touch = against_sphere(b, a.centre, radius);
            (Touch { normal: -touch.normal, ..touch }, true)
        }
        _ => (between_cores(a, b, margin, *axis), false),
    };
    *axis = nearest.normal;
    if nearest.gap >= margin {
        return;
    }
    if !is_single {
        feature::clip(a, b, &nearest, margin, manifold);
    }
    if manifold.iter().all(|touch| touch.gap > nearest.gap + DISTINCT_DEPTH) {
        manifold.push(nearest);
    }
}

fn against_sphere(solid: &Placed, centre: Vec3A, radius: f32) -> Touch {
    let (distance, normal) = solid.distance_to(centre);
    let gap = distance - radius;
    Touch { point: centre - normal * (radius + gap / 2.0), normal, gap, feature: u16::MAX }
}

/// The nearest points of two solids. Resting solids are at distance zero, where the direction between
/// those points is noise; their cores are a skin's thickness apart, where it is not.
fn between_cores(a: &Placed, b: &Placed, margin: f32, guess: Vec3A) -> Touch {
    let cores = [Core::of(a, a.centre), Core::of(b, a.centre)];
    let skins = cores[0].skin + cores[1].skin;
    let mut simplex = VoronoiSimplex::new();
    match closest_points(
        &Pose3::IDENTITY,
        &cores[0],
        &cores[1],
        margin + skins,
        &mut simplex,
        Some(guess.into()),
    ) {
        GJKResult::ClosestPoints(on_a, on_b, normal) if normal.is_normalized() => {
            let [on_a, on_b, normal] = [on_a, on_b, normal].map(Vec3A::from);
            let gap = (on_b - on_a).dot(normal) - skins;
            let point = a.centre + on_a + normal * (cores[0].skin + gap / 2.0);
            Touch { point, normal, gap, feature: u16::MAX }
        }
        GJKResult::NoIntersection(normal) if a.gap_along(normal.into(), b) > 0.0 => {
            Touch { point: a.centre, normal: normal.into(), gap: margin, feature: u16::MAX }
        }
        _ => along_best_axis(a, b, guess),
    }
}

/// For the degenerate cases in which the search gives up, such as two capsules whose axes cross.
#[cold]
fn along_best_axis(a: &Placed, b: &Placed, guess: Vec3A) -> Touch {
    let [own, other] = [a.axes, b.axes].map(|axes| [axes.x_axis, axes.y_axis, axes.z_axis]);
    let crossings = own.into_iter().flat_map(|it| other.map(|other| it.cross(other).normalize_or(guess)));
    let mut best = (f32::MIN, guess);
    for axis in [guess].into_iter().chain(own).chain(other).chain(crossings) {
        let axis = axis * (b.centre - a.centre).dot(axis).signum();
        let gap = a.gap_along(axis, b);
        if gap > best.0 {
            best = (gap, axis);
        }
    }
    let (gap, normal) = best;
    let point = if a.sweep < b.sweep {
        a.centre + normal * a.reach(normal)
    } else {
        b.centre - normal * b.reach(normal)
    };
    Touch { point, normal, gap, feature: u16::MAX }
}

/// A solid less its skin, in world axes about some nearby origin.
struct Core<'a> {
    solid: &'a Placed,
    centre: Vec3A,
    half_sides: Vec3A,
    disc: f32,
    skin: f32,
}

impl<'a> Core<'a> {
    fn of(solid: &'a Placed, origin: Vec3A) -> Self {
        let peeled =
            if solid.sum.ball > 0.0 { 0.0 } else { SKIN.min(solid.shape.half_extents().min_element() / 4.0) };
        Self {
            solid,
            centre: solid.centre - origin,
            half_sides: (solid.sum.half_sides - peeled).max(Vec3A::ZERO),
            disc: (solid.sum.disc - peeled).max(0.0),
            skin: solid.sum.ball + peeled,
        }
    }
}

impl SupportMap for Core<'_> {
    #[inline]
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let local = self.solid.to_local(direction.into());
        let mut point = self.half_sides.copysign(local);
        if self.disc > 0.0 {
            point += local.with_z(0.0).normalize_or_zero() * self.disc;
        }
        (self.centre + self.solid.axes * point).into()
    }

    /// Cores are already in a common frame, so the transform is always the identity.
    #[inline]
    fn support_point(&self, _: &Pose3, direction: Vec3) -> Vec3 {
        self.local_support_point(direction)
    }
}
