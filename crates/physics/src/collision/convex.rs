//! Contact between any two solids: first the direction that separates them best, then the points.

use glam::Vec3A;

use super::gjk::{self, Nearest, Sets, Simplex};
use super::placed::Placed;
use super::{Manifold, Touch, feature};
use crate::Shape;

/// How much is peeled off a box or cylinder to make its core, in metres.
pub(super) const SKIN: f32 = 0.004;

/// How much deeper than every other the nearest point must be to count as a contact of its own, in metres.
const DISTINCT_DEPTH: f32 = 3e-4;

/// Adds to `manifold` the touches within `margin`. `axis` is a guess at the direction from `a` to `b`,
/// and `simplex` is that of the last call. Both are left improved.
#[inline(always)]
pub(super) fn touches(
    a: &Placed,
    b: &Placed,
    margin: f32,
    axis: &mut Vec3A,
    simplex: &mut Simplex,
    manifold: &mut Manifold,
) {
    let (nearest, is_single) = match (a.form.shape, b.form.shape) {
        (_, Shape::Sphere { radius }) => (against_sphere(a, b.centre, radius), true),
        (Shape::Sphere { radius }, _) => {
            let touch = against_sphere(b, a.centre, radius);
            (Touch { normal: -touch.normal, ..touch }, true)
        }
        _ => (between_cores(a, b, margin, *axis, simplex), false),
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

#[inline(always)]
fn against_sphere(solid: &Placed, centre: Vec3A, radius: f32) -> Touch {
    let (distance, normal) = solid.distance_to(centre);
    let gap = distance - radius;
    Touch { point: centre - normal * (radius + gap / 2.0), normal, gap, feature: u32::MAX }
}

/// The nearest points of two solids. Resting solids are at distance zero, where the direction between
/// those points is noise; their cores are a skin's thickness apart, where it is not.
#[inline(always)]
fn between_cores(a: &Placed, b: &Placed, margin: f32, guess: Vec3A, simplex: &mut Simplex) -> Touch {
    let cores = Cores::new(a, b, SKIN);
    let nearest = cores.nearest(simplex, guess, margin);
    if nearest.gap > 0.0 { cores.touch(nearest) } else { deep_touch(a, b, nearest.normal) }
}

/// For solids so far into each other that their cores meet: the best of some likely directions.
#[cold]
fn deep_touch(a: &Placed, b: &Placed, guess: Vec3A) -> Touch {
    let small_cores = Cores::new(a, b, f32::MAX);
    let nearest = small_cores.nearest(&mut Simplex::default(), guess, f32::MAX);
    let [own, other] = [a.axes, b.axes].map(|axes| [axes.x_axis, axes.y_axis, axes.z_axis]);
    let crossings = own.into_iter().flat_map(|it| other.map(|other| it.cross(other).normalize_or(guess)));
    let mut best = Touch { gap: f32::MIN, ..small_cores.touch(nearest) };
    for axis in [guess, nearest.normal].into_iter().chain(own).chain(other).chain(crossings) {
        let normal = axis * (b.centre - a.centre).dot(axis).signum();
        let gap = a.gap_along(normal, b);
        if gap > best.gap {
            best = Touch { normal, gap, ..best };
        }
    }
    best
}

/// Two solids less their skins.
struct Cores<'a>([Core<'a>; 2]);

struct Core<'a> {
    solid: &'a Placed<'a>,
    half_sides: Vec3A,
    disc: f32,
    skin: f32,
}

impl<'a> Cores<'a> {
    /// Peels off `thickness`, but no more than half of a solid's least half extent.
    #[inline(always)]
    fn new(a: &'a Placed, b: &'a Placed, thickness: f32) -> Self {
        Self([a, b].map(|solid| {
            let peeled =
                if solid.form.sum.ball > 0.0 { 0.0 } else { thickness.min(solid.form.least_radius / 2.0) };
            Core {
                solid,
                half_sides: (solid.form.sum.half_sides - peeled).max(Vec3A::ZERO),
                disc: (solid.form.sum.disc - peeled).max(0.0),
                skin: solid.form.sum.ball + peeled,
            }
        }))
    }

    #[inline(always)]
    fn nearest(&self, simplex: &mut Simplex, guess: Vec3A, margin: f32) -> Nearest {
        gjk::nearest(self, simplex, guess, margin + self.0[0].skin + self.0[1].skin)
    }

    /// Puts the skins back on.
    #[inline(always)]
    fn touch(&self, Nearest { normal, gap, on_a }: Nearest) -> Touch {
        let [a, b] = &self.0;
        let gap = gap - a.skin - b.skin;
        Touch {
            point: a.solid.to_world(on_a) + normal * (a.skin + gap / 2.0),
            normal,
            gap,
            feature: u32::MAX,
        }
    }
}

impl Sets for Cores<'_> {
    #[inline(always)]
    fn facing(&self, normal: Vec3A) -> [Vec3A; 2] {
        [self.0[0].farthest(normal), self.0[1].farthest(-normal)]
    }

    #[inline(always)]
    fn across(&self, [on_a, on_b]: [Vec3A; 2]) -> Vec3A {
        let [Core { solid: a, .. }, Core { solid: b, .. }] = self.0;
        (b.centre - a.centre) + (b.axes * on_b - a.axes * on_a)
    }
}

impl Core<'_> {
    /// The point farthest along `direction`, in its own axes.
    #[inline(always)]
    fn farthest(&self, direction: Vec3A) -> Vec3A {
        let local = self.solid.to_local(direction);
        let mut point = self.half_sides.copysign(local);
        if self.disc > 0.0 {
            point += local.with_z(0.0).normalize_or_zero() * self.disc;
        }
        point
    }
}
