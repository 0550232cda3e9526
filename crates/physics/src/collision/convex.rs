//! The manifold of any two convex shapes: first the best separating axis, then the points.

use glam::Vec3A;

use super::gjk::{self, Closest, Simplex, SupportMap};
use super::posed_shape::PosedShape;
use super::{Manifold, ManifoldPoint, clipping, separation};
use crate::Shape;
use crate::model::Geometry;

/// How far a box or cylinder is shrunk to make its core, in metres. Jolt calls this the convex radius.
pub(super) const SKIN: f32 = 0.004;

/// How much deeper than every clipped point the closest point must be to join the manifold, in metres.
const DISTINCT_DEPTH: f32 = 3e-4;

/// Adds to `manifold` the points of two primitives whose gap is under `margin`. `axis` is a guess at the direction from `a` to
/// `b`, and `simplex` comes from the pair's last call. Both are updated for the next call.
#[inline(always)]
pub(super) fn collide_primitives(
    a: &PosedShape,
    b: &PosedShape,
    margin: f32,
    axis: &mut Vec3A,
    simplex: &mut Simplex,
    manifold: &mut Manifold,
) {
    let (closest, is_single) = match (&a.geometry.shape, &b.geometry.shape) {
        (_, &Shape::Sphere { radius }) => (against_sphere(a, b.centre, radius), true),
        (&Shape::Sphere { radius }, _) => {
            let point = against_sphere(b, a.centre, radius);
            (ManifoldPoint { normal: -point.normal, ..point }, true)
        }
        _ => (Cores::new(a, b, SKIN).contact(simplex, *axis, margin), false),
    };
    *axis = closest.normal;
    if closest.gap < margin {
        if !is_single {
            clipping::clip(a, b, &closest, SKIN, margin, manifold);
        }
        add_if_deepest(closest, manifold);
    }
}

/// Does what [`collide_primitives`] does, for a pair with a hull or an ellipsoid. Returns a lower bound on the gap.
#[inline(never)]
pub(super) fn collide_any(
    a: &PosedShape,
    b: &PosedShape,
    margin: f32,
    axis: &mut Vec3A,
    simplex: &mut Simplex,
    manifold: &mut Manifold,
) -> f32 {
    let closest = separation::closest(a, b, simplex, *axis, margin);
    *axis = closest.normal;
    if closest.gap < margin {
        clipping::clip(a, b, &closest, 0.0, margin, manifold);
        add_if_deepest(closest, manifold);
    }
    closest.gap
}

#[inline(always)]
fn add_if_deepest(closest: ManifoldPoint, manifold: &mut Manifold) {
    if manifold.iter().all(|point| point.gap > closest.gap + DISTINCT_DEPTH) {
        manifold.push(closest);
    }
}

#[inline(always)]
fn against_sphere(shape: &PosedShape, centre: Vec3A, radius: f32) -> ManifoldPoint {
    let (distance, normal) = shape.distance_to(centre);
    let gap = distance - radius;
    ManifoldPoint { position: centre - normal * (radius + gap / 2.0), normal, gap, feature: u32::MAX }
}

/// The contact of shapes that overlap so far that their cores intersect. In place of EPA, a separating-axis
/// test takes the best of some likely directions.
#[cold]
fn deep_contact(a: &PosedShape, b: &PosedShape, guess: Vec3A) -> ManifoldPoint {
    let small_cores = Cores::new(a, b, f32::MAX);
    let closest = small_cores.closest(&mut Simplex::default(), guess, f32::MAX);
    let [own, other] = [a.axes, b.axes].map(|axes| [axes.x_axis, axes.y_axis, axes.z_axis]);
    let crossings = own.into_iter().flat_map(|it| other.map(|other| it.cross(other).normalize_or(guess)));
    let mut best = ManifoldPoint { gap: f32::MIN, ..small_cores.with_skins(closest) };
    for axis in [guess, closest.normal].into_iter().chain(own).chain(other).chain(crossings) {
        let normal = axis * (b.centre - a.centre).dot(axis).signum();
        let gap = a.gap_along(normal, b);
        if gap > best.gap {
            best = ManifoldPoint { normal, gap, ..best };
        }
    }
    best
}

/// Two shapes without their skins.
struct Cores<'a>([Core<'a>; 2]);

struct Core<'a> {
    shape: &'a PosedShape<'a>,
    half_sides: Vec3A,
    disc: f32,
    skin: f32,
}

impl<'a> Cores<'a> {
    /// Shrinks each shape by `thickness`, but by no more than half of its least half extent.
    #[inline(always)]
    fn new(a: &'a PosedShape, b: &'a PosedShape, thickness: f32) -> Self {
        Self([a, b].map(|shape| {
            let &Geometry { sum, inner_radius, .. } = shape.geometry;
            let shrinkage = if sum.ball > 0.0 { 0.0 } else { thickness.min(inner_radius / 2.0) };
            let half_sides = (sum.half_sides - shrinkage).max(Vec3A::ZERO);
            Core { shape, half_sides, disc: (sum.disc - shrinkage).max(0.0), skin: sum.ball + shrinkage }
        }))
    }

    /// The closest point of the whole shapes. Resting shapes are at distance zero, where the direction between
    /// their closest points is noise. Their cores are still apart by the skins, so GJK runs on the cores.
    #[inline(always)]
    fn contact(&self, simplex: &mut Simplex, guess: Vec3A, margin: f32) -> ManifoldPoint {
        let ([a, b], closest) = (&self.0, self.closest(simplex, guess, margin));
        if closest.gap > 0.0 {
            self.with_skins(closest)
        } else {
            deep_contact(a.shape, b.shape, closest.normal)
        }
    }

    #[inline(always)]
    fn closest(&self, simplex: &mut Simplex, guess: Vec3A, margin: f32) -> Closest {
        gjk::closest(self, simplex, guess, margin + self.0[0].skin + self.0[1].skin)
    }

    /// Turns the closest points of the cores into a manifold point of the whole shapes.
    #[inline(always)]
    fn with_skins(&self, Closest { normal, gap, on_a }: Closest) -> ManifoldPoint {
        let [a, b] = &self.0;
        let gap = gap - a.skin - b.skin;
        let position = a.shape.to_world(on_a) + normal * (a.skin + gap / 2.0);
        ManifoldPoint { position, normal, gap, feature: u32::MAX }
    }
}

impl SupportMap for Cores<'_> {
    #[inline(always)]
    fn support(&self, normal: Vec3A) -> [Vec3A; 2] {
        [self.0[0].support(normal), self.0[1].support(-normal)]
    }

    #[inline(always)]
    fn difference(&self, [on_a, on_b]: [Vec3A; 2]) -> Vec3A {
        let [Core { shape: a, .. }, Core { shape: b, .. }] = self.0;
        (b.centre - a.centre) + (b.axes * on_b - a.axes * on_a)
    }
}

impl Core<'_> {
    /// The support point along the world `direction`, in the shape's own axes.
    #[inline(always)]
    fn support(&self, direction: Vec3A) -> Vec3A {
        let local = self.shape.to_local(direction);
        let mut point = self.half_sides.copysign(local);
        if self.disc > 0.0 {
            point += local.with_z(0.0).normalize_or_zero() * self.disc;
        }
        point
    }
}
