//! Builds a contact manifold by clipping two colliders' supporting faces against each other, so that they can
//! rest.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::posed_shape::PosedShape;
use super::{Manifold, ManifoldPoint};
use crate::Shape;

/// The cosine of the widest angle at which two segments count as parallel.
const PARALLEL: f32 = 0.95;

/// The cosine of the widest angle between the contact normal and a face's normal at which a corner still
/// touches the face, and not its edge.
const FACING: f32 = 0.9;

/// The cosine of the widest angle between the contact normal and the normal of a face that is clipped against.
const MIN_ALIGNMENT: f32 = 0.5;

/// The sine of the least tilt at which a cylinder's end has a definite lowest point.
const TILTED: f32 = 0.02;

#[derive(Clone, Copy)]
struct Vertex {
    point: Vec3A,
    id: u32,
}

/// A convex polygon, anticlockwise from outside, or a segment. Clipping an octagon can double its corners.
type Polygon = ArrayVec<Vertex, 16>;

/// The part of a shape that faces some direction: Jolt's supporting face.
#[expect(clippy::large_enum_variant, reason = "a box would allocate within the step")]
enum Feature {
    Face { normal: Vec3A, polygon: ArrayVec<Vertex, 8> },
    Segment(Segment),
}

/// The side of a cylinder or capsule.
struct Segment {
    /// The ends of the shape's axis.
    ends: [Vec3A; 2],
    radius: f32,
    /// From the axis to the line on the surface that faces the other collider.
    to_surface: Vec3A,
}

/// Adds to `out` the points whose gap is under `margin`, given the `closest` point between the shapes
/// with their edges rounded to the radius `skin`.
pub(super) fn clip(
    a: &PosedShape,
    b: &PosedShape,
    closest: &ManifoldPoint,
    skin: f32,
    margin: f32,
    out: &mut Manifold,
) {
    let normal = closest.normal;
    let mut keep = |point: ManifoldPoint| {
        if point.gap < margin {
            out.push(point);
        }
    };
    let (Some(of_a), Some(of_b)) = (Feature::facing(a, normal), Feature::facing(b, -normal)) else { return };
    // The bias in favour of `a` keeps the choice, and so the feature ids, from flickering.
    let b_is_reference = of_b.alignment(-normal) > of_a.alignment(normal) + 1e-3;
    let (reference, incident, outward) =
        if b_is_reference { (&of_b, &of_a, -normal) } else { (&of_a, &of_b, normal) };
    match (reference, incident) {
        (Feature::Face { normal: face, .. }, _) if face.dot(outward) < MIN_ALIGNMENT => {}
        (Feature::Face { normal: face, polygon }, incident) => {
            let slant = 1.0 / face.dot(outward);
            // A corner is sharp against a face, and rounded against an edge. Between the two, its gap must not jump.
            let sharpness = (face.dot(outward) - FACING).max(0.0) / (1.0 - FACING);
            let deepest = closest.gap - sharpness * skin;
            let (mut subject, mut spare) = (Polygon::new(), Polygon::new());
            incident.outline(&mut subject);
            for &Vertex { point, id } in clip_to(polygon, outward, &mut subject, &mut spare) {
                let gap = ((point - polygon[0].point).dot(*face) * slant).max(deepest);
                keep(ManifoldPoint { position: point - outward * (gap / 2.0), normal, gap, feature: id });
            }
        }
        (Feature::Segment(a), Feature::Segment(b)) => clip_segments(a, b, normal, keep),
        (Feature::Segment(_), Feature::Face { .. }) => unreachable!("a face is always the better reference"),
    }
}

impl Feature {
    /// The feature of a shape that faces `direction`. A shape that is round all over has none.
    #[inline(always)]
    fn facing(posed: &PosedShape, direction: Vec3A) -> Option<Self> {
        let local = posed.to_local(direction);
        Some(match posed.geometry.shape {
            Shape::Sphere { .. } | Shape::Ellipsoid { .. } => return None,
            Shape::Hull(ref hull) => {
                let face = hull.supporting_face(local)?;
                Self::face(posed, face.normal, face.corners.iter().copied())
            }
            Shape::Box { half_sides } => {
                let axis = local.abs().max_position();
                let side = local[axis].signum();
                let [out, u, v] = [0, 1, 2].map(|step| Vec3A::AXES[(axis + step) % 3]);
                let corners = [u + v * side, v * side - u, -u - v * side, u - v * side];
                Self::face(posed, out * side, corners.map(|corner| (out * side + corner) * half_sides))
            }
            Shape::Cylinder { radius, half_length } if local.z.abs() > FRAC_1_SQRT_2 => {
                let (out, across) = (Vec3A::Z * local.z.signum(), local.with_z(0.0));
                let u = if across.length() > TILTED { across.normalize() } else { Vec3A::X };
                let v = out.cross(u);
                let (p, q) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
                let spokes = [u, p, v, q, -u, -p, -v, -q];
                Self::face(posed, out, spokes.map(|spoke| out * half_length + spoke * radius))
            }
            _ => Self::Segment(Segment {
                ends: [-1.0, 1.0].map(|side| posed.to_world(posed.geometry.sum.half_sides * side)),
                radius: posed.geometry.sum.disc + posed.geometry.sum.ball,
                to_surface: posed.axes * local.with_z(0.0).normalize_or_zero() * posed.geometry.sum.disc
                    + direction * posed.geometry.sum.ball,
            }),
        })
    }

    #[inline(always)]
    fn face(posed: &PosedShape, normal: Vec3A, corners: impl IntoIterator<Item = Vec3A>) -> Self {
        let polygon = (0..).zip(corners).map(|(id, corner)| Vertex { point: posed.to_world(corner), id });
        Self::Face { normal: posed.axes * normal, polygon: polygon.collect() }
    }

    fn alignment(&self, direction: Vec3A) -> f32 {
        match self {
            Self::Face { normal, .. } => normal.dot(direction),
            Self::Segment(_) => -1.0,
        }
    }

    /// Adds the feature's vertices to a polygon.
    #[inline(always)]
    fn outline(&self, out: &mut Polygon) {
        match self {
            Self::Face { polygon, .. } => polygon.iter().for_each(|&vertex| out.push(vertex)),
            Self::Segment(Segment { ends, to_surface, .. }) => {
                (0..).zip(ends).for_each(|(id, end)| out.push(Vertex { point: end + to_surface, id }));
            }
        }
    }
}

/// The part of `subject` that lies over `window`, seen along `outward` (Sutherland-Hodgman clipping). Each cut is written to
/// whichever of the two polygons is `spare`.
#[inline(always)]
fn clip_to<'a>(
    window: &[Vertex],
    outward: Vec3A,
    mut subject: &'a mut Polygon,
    mut spare: &'a mut Polygon,
) -> &'a [Vertex] {
    let mut from = window[window.len() - 1];
    for &to in window {
        let inward = outward.cross(to.point - from.point);
        // Slightly generous, so that equal faces lying flush keep their corners.
        let slack = 1e-4 * inward.length_squared();
        let inside = |point: Vec3A| (point - from.point).dot(inward) + slack;
        if subject.iter().fold(false, |is_cut, vertex| is_cut | (inside(vertex.point) < 0.0)) {
            cut(subject, to.id, inside, spare);
            std::mem::swap(&mut subject, &mut spare);
        }
        from = to;
    }
    subject
}

/// Replaces `kept` with the part of `polygon` where `inside` is not negative. New vertices take their ids from `edge`.
#[inline(always)]
fn cut(polygon: &[Vertex], edge: u32, inside: impl Fn(Vec3A) -> f32, kept: &mut Polygon) {
    kept.clear();
    let Some(&last) = polygon.last() else { return };
    let mut from = (last, inside(last.point));
    for (index, &vertex) in polygon.iter().enumerate() {
        let to = (vertex, inside(vertex.point));
        // A segment has one edge, not two.
        let is_edge = index > 0 || polygon.len() > 2;
        if is_edge && (from.1 >= 0.0) != (to.1 >= 0.0) {
            let point = from.0.point.lerp(vertex.point, from.1 / (from.1 - to.1));
            let id = (1 + 2 * edge + u32::from(to.1 >= 0.0)) << 3;
            // Rounding can make a polygon very slightly concave, and so give it more vertices than fit.
            kept.try_push(Vertex { point, id }).ok();
        }
        if to.1 >= 0.0 {
            kept.try_push(vertex).ok();
        }
        from = to;
    }
}

/// Two parallel segments touch at both ends of the interval that they share.
fn clip_segments(a: &Segment, b: &Segment, normal: Vec3A, mut keep: impl FnMut(ManifoldPoint)) {
    let (axis, length) = (a.ends[1] - a.ends[0]).normalize_and_length();
    let [from, to] = b.ends.map(|end| (end - a.ends[0]).dot(axis));
    let side_by_side = axis.dot(normal).abs() < 1.0 - PARALLEL;
    if !side_by_side || (to - from).abs() <= PARALLEL * b.ends[0].distance(b.ends[1]) {
        return;
    }
    let interval = [from.min(to).max(0.0), from.max(to).min(length)];
    if interval[0] < interval[1] {
        for (feature, along) in (0..).zip(interval) {
            let on_a = a.ends[0] + axis * along;
            let apart = b.ends[0].lerp(b.ends[1], (along - from) / (to - from)) - on_a;
            let (normal, gap) = (apart.normalize_or(normal), apart.length() - a.radius - b.radius);
            keep(ManifoldPoint { position: on_a + normal * (a.radius + gap / 2.0), normal, gap, feature });
        }
    }
}
