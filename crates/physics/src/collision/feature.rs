//! Spreads one contact over the area where two solids face each other, so that they can rest.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::convex::SKIN;
use super::placed::Placed;
use super::{Manifold, Touch};
use crate::Shape;

/// The cosine of the widest angle at which two rods lie along each other.
const PARALLEL: f32 = 0.95;

/// The cosine of the widest angle between a normal and a face at which a corner still meets that face, and not its edge.
const FACING: f32 = 0.9;

/// The sine of the least tilt at which a cylinder's end has a definite lowest point.
const TILTED: f32 = 0.02;

#[derive(Clone, Copy)]
struct Vertex {
    point: Vec3A,
    id: u32,
}

/// A convex polygon, anticlockwise from outside, or a segment. Clipping an octagon can double its corners.
type Outline = ArrayVec<Vertex, 16>;

/// The part of a solid that faces some direction.
#[expect(clippy::large_enum_variant, reason = "a box would allocate within the step")]
enum Feature {
    Face { normal: Vec3A, outline: ArrayVec<Vertex, 8> },
    Rod(Rod),
}

/// The side of a cylinder or capsule.
struct Rod {
    /// Of its axis.
    ends: [Vec3A; 2],
    radius: f32,
    /// From the axis to the line on the surface that faces the other solid.
    to_surface: Vec3A,
}

/// Adds the touches within `margin`, given the `nearest` one between the solids with their edges rounded.
pub(super) fn clip(a: &Placed, b: &Placed, nearest: &Touch, margin: f32, manifold: &mut Manifold) {
    let normal = nearest.normal;
    let mut keep = |touch: Touch| {
        if touch.gap < margin {
            manifold.push(touch);
        }
    };
    let (of_a, of_b) = (Feature::facing(a, normal), Feature::facing(b, -normal));
    // The margin in favour of `a` keeps the choice, and so the features' ids, from flickering.
    let b_is_reference = of_b.alignment(-normal) > of_a.alignment(normal) + 1e-3;
    let (reference, incident, outward) =
        if b_is_reference { (&of_b, &of_a, -normal) } else { (&of_a, &of_b, normal) };
    match (reference, incident) {
        (Feature::Face { normal: face, outline }, incident) => {
            let slant = 1.0 / face.dot(outward);
            // A corner is sharp against a face, and rounded against an edge. Between the two, its gap must not jump.
            let sharpness = (face.dot(outward) - FACING).max(0.0) / (1.0 - FACING);
            let deepest = nearest.gap - sharpness * SKIN;
            let mut clipped = incident.outline();
            clip_to(outline, outward, &mut clipped);
            for &Vertex { point, id } in &clipped {
                let gap = ((point - outline[0].point).dot(*face) * slant).max(deepest);
                keep(Touch { point: point - outward * (gap / 2.0), normal, gap, feature: id });
            }
        }
        (Feature::Rod(a), Feature::Rod(b)) => along_rods(a, b, normal, keep),
        (Feature::Rod(_), Feature::Face { .. }) => unreachable!("a face is always the better reference"),
    }
}

impl Feature {
    fn facing(solid: &Placed, direction: Vec3A) -> Self {
        let local = solid.to_local(direction);
        match solid.form.shape {
            Shape::Box { half_sides } => {
                let axis = local.abs().max_position();
                let side = local[axis].signum();
                let [out, u, v] = [0, 1, 2].map(|step| Vec3A::AXES[(axis + step) % 3]);
                let corners = [u + v * side, v * side - u, -u - v * side, u - v * side];
                Self::face(solid, out * side, corners.map(|corner| (out * side + corner) * half_sides))
            }
            Shape::Cylinder { radius, half_length } if local.z.abs() > FRAC_1_SQRT_2 => {
                let (out, across) = (Vec3A::Z * local.z.signum(), local.with_z(0.0));
                let u = if across.length() > TILTED { across.normalize() } else { Vec3A::X };
                let v = out.cross(u);
                let (p, q) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
                Self::face(
                    solid,
                    out,
                    [u, p, v, q, -u, -p, -v, -q].map(|spoke| out * half_length + spoke * radius),
                )
            }
            _ => Self::Rod(Rod {
                ends: [-1.0, 1.0].map(|side| solid.to_world(solid.form.sum.half_sides * side)),
                radius: solid.form.sum.disc + solid.form.sum.ball,
                to_surface: solid.axes * local.with_z(0.0).normalize_or_zero() * solid.form.sum.disc
                    + direction * solid.form.sum.ball,
            }),
        }
    }

    fn face<const N: usize>(solid: &Placed, normal: Vec3A, corners: [Vec3A; N]) -> Self {
        let outline = (0..).zip(corners).map(|(id, corner)| Vertex { point: solid.to_world(corner), id });
        Self::Face { normal: solid.axes * normal, outline: outline.collect() }
    }

    fn alignment(&self, direction: Vec3A) -> f32 {
        match self {
            Self::Face { normal, .. } => normal.dot(direction),
            Self::Rod(_) => -1.0,
        }
    }

    fn outline(&self) -> Outline {
        match self {
            Self::Face { outline, .. } => outline.iter().copied().collect(),
            Self::Rod(rod) => {
                (0..).zip(rod.ends).map(|(id, end)| Vertex { point: end + rod.to_surface, id }).collect()
            }
        }
    }
}

/// Keeps the part of `subject` that lies over `window`, seen along `outward` (Sutherland and Hodgman).
fn clip_to(window: &[Vertex], outward: Vec3A, subject: &mut Outline) {
    let mut from = window[window.len() - 1];
    for &to in window {
        let inward = outward.cross(to.point - from.point);
        // Slightly generous, so that equal faces lying flush keep their corners.
        let slack = 1e-4 * inward.length_squared();
        let inside = |point: Vec3A| (point - from.point).dot(inward) + slack;
        if subject.iter().any(|vertex| inside(vertex.point) < 0.0) {
            *subject = cut(subject, to.id, inside);
        }
        from = to;
    }
}

/// The part of an outline where `inside` is positive.
#[inline]
fn cut(outline: &Outline, edge: u32, inside: impl Fn(Vec3A) -> f32) -> Outline {
    let mut kept = Outline::new();
    let Some(&last) = outline.last() else { return kept };
    let mut from = (last, inside(last.point));
    for (index, &vertex) in outline.iter().enumerate() {
        let to = (vertex, inside(vertex.point));
        // A segment has one edge, not two.
        let is_edge = index > 0 || outline.len() > 2;
        if is_edge && (from.1 >= 0.0) != (to.1 >= 0.0) {
            let point = from.0.point.lerp(vertex.point, from.1 / (from.1 - to.1));
            let id = (1 + 2 * edge + u32::from(to.1 >= 0.0)) << 3;
            // Rounding can make an outline very slightly concave, and so give it corners to spare.
            kept.try_push(Vertex { point, id }).ok();
        }
        if to.1 >= 0.0 {
            kept.try_push(vertex).ok();
        }
        from = to;
    }
    kept
}

/// Two rods that lie along each other touch at both ends of their common stretch.
fn along_rods(a: &Rod, b: &Rod, normal: Vec3A, mut keep: impl FnMut(Touch)) {
    let (axis, length) = (a.ends[1] - a.ends[0]).normalize_and_length();
    let [from, to] = b.ends.map(|end| (end - a.ends[0]).dot(axis));
    let side_by_side = axis.dot(normal).abs() < 1.0 - PARALLEL;
    if !side_by_side || (to - from).abs() <= PARALLEL * b.ends[0].distance(b.ends[1]) {
        return;
    }
    let stretch = [from.min(to).max(0.0), from.max(to).min(length)];
    if stretch[0] < stretch[1] {
        for (feature, along) in (0..).zip(stretch) {
            let on_a = a.ends[0] + axis * along;
            let apart = b.ends[0].lerp(b.ends[1], (along - from) / (to - from)) - on_a;
            let (normal, gap) = (apart.normalize_or(normal), apart.length() - a.radius - b.radius);
            keep(Touch { point: on_a + normal * (a.radius + gap / 2.0), normal, gap, feature });
        }
    }
}
