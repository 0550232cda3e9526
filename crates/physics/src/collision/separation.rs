//! The separation of any two convex shapes, from their support points alone. Hulls and ellipsoids take this path.
//!
//! GJK needs shapes that are apart, and a hull has no core to stand for it. So one shape is moved along the present
//! normal until the two are [`STANDOFF`] apart, and GJK finds a better normal between them. The true gap along each
//! normal is no less than along the last, and the rounds end at a direction of least penetration, as EPA would. The
//! last step's normal is usually right at once.

use glam::{Affine3A, Vec3A};

use super::ManifoldPoint;
use super::gjk::{self, Simplex, SupportMap};
use super::posed_shape::PosedShape;
use crate::Shape;
use crate::model::Geometry;

/// The least distance across which GJK gives a good normal, in metres.
const STANDOFF: f32 = 1e-3;
/// The search ends when a round widens the gap by less than this, in metres.
const TOLERANCE: f32 = 1e-5;
const MAX_ROUNDS: usize = 12;

/// Two shapes without the radii of spheres and capsules, of which the second is moved by `shift`.
struct Shifted<'a> {
    a: &'a PosedShape<'a>,
    b: &'a PosedShape<'a>,
    shift: Vec3A,
}

impl SupportMap for Shifted<'_> {
    #[inline]
    fn support(&self, normal: Vec3A) -> [Vec3A; 2] {
        let Self { a, b, .. } = self;
        [a.geometry.shape.support(a.to_local(normal)), b.geometry.shape.support(b.to_local(-normal))]
    }

    #[inline]
    fn difference(&self, [on_a, on_b]: [Vec3A; 2]) -> Vec3A {
        (self.b.centre - self.a.centre + self.shift) + (self.b.axes * on_b - self.a.axes * on_a)
    }
}

impl Shifted<'_> {
    fn gap_along(&self, normal: Vec3A) -> f32 {
        self.difference(self.support(normal)).dot(normal)
    }

    /// A better normal than a `guess` along which the shapes overlap deeply. Trying every face is slow, so it is
    /// done only at a pair's first meeting.
    #[cold]
    fn best_axis(&self, guess: Vec3A, tries_faces: bool) -> Vec3A {
        let apart = gjk::closest(self, &mut Simplex::default(), guess, f32::MAX);
        if apart.gap > 0.0 {
            return apart.normal;
        }
        let mut axes = vec![guess, apart.normal];
        for (shape, sign) in [(self.a, 1.0), (self.b, -1.0)] {
            axes.extend(Vec3A::AXES.iter().flat_map(|&axis| [shape.axes * axis, shape.axes * -axis]));
            if let Shape::Hull(hull) = &shape.geometry.shape
                && tries_faces
            {
                axes.extend(hull.faces.iter().map(|face| shape.axes * face.normal * sign));
            }
        }
        let gaps = axes.into_iter().map(|axis| (self.gap_along(axis), axis));
        gaps.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(guess, |best| best.1)
    }
}

/// The closest point of two shapes, or the deepest if they overlap. If the gap exceeds `margin`, only the normal and
/// a lower bound on the gap are found.
pub(super) fn closest(
    a: &PosedShape,
    b: &PosedShape,
    simplex: &mut Simplex,
    guess: Vec3A,
    margin: f32,
) -> ManifoldPoint {
    let (shapes, radii) = (Shifted { a, b, shift: Vec3A::ZERO }, a.geometry.sum.ball + b.geometry.sum.ball);
    let (mut normal, mut gap, mut on_a) = (guess, shapes.gap_along(guess), Vec3A::ZERO);
    if gap < -STANDOFF {
        normal = shapes.best_axis(guess, simplex.is_empty());
        gap = shapes.gap_along(normal);
    }
    for _ in 0..MAX_ROUNDS {
        if gap - radii >= margin {
            break;
        }
        let shift = normal * (STANDOFF - gap).max(0.0);
        let found = gjk::closest(
            &Shifted { shift, ..shapes },
            simplex,
            normal,
            (margin + radii).max(0.0) + shift.length() + STANDOFF,
        );
        let gain = found.gap - shift.dot(found.normal) - gap;
        on_a = found.on_a;
        if gain > -TOLERANCE {
            (normal, gap) = (found.normal, gap + gain);
        }
        if gain < TOLERANCE || shift == Vec3A::ZERO {
            break;
        }
    }
    let gap = gap - radii;
    // On a curved surface, the support point is far more exact than GJK's mean of points around it.
    let position = match (&a.geometry.shape, &b.geometry.shape) {
        (shape @ Shape::Ellipsoid { .. }, _) => {
            a.to_world(shape.support(a.to_local(normal))) + normal * (gap / 2.0)
        }
        (_, shape @ Shape::Ellipsoid { .. }) => {
            b.to_world(shape.support(b.to_local(-normal))) - normal * (gap / 2.0)
        }
        _ => a.to_world(on_a) + normal * (a.geometry.sum.ball + gap / 2.0),
    };
    ManifoldPoint { position, normal, gap, feature: u32::MAX }
}

/// The signed distance from the surface of a hull or an ellipsoid to `point`, and its gradient.
pub(super) fn distance_to(shape: &PosedShape, point: Vec3A) -> (f32, Vec3A) {
    let dot = Geometry::new(Shape::Sphere { radius: 0.0 });
    let dot = PosedShape::new(&dot, Affine3A::from_translation(point.into()));
    let guess = (point - shape.centre).normalize_or(Vec3A::Z);
    let ManifoldPoint { gap, normal, .. } = closest(shape, &dot, &mut Simplex::default(), guess, f32::MAX);
    (gap, normal)
}
