//! The closest points of two convex sets, by the algorithm of Gilbert, Johnson and Keerthi (GJK).
//!
//! The search closes in from two sides. A simplex in the Minkowski difference `B − A` bounds the distance
//! from above, and the gap along any direction bounds it from below. The answer is the direction with the
//! best lower bound, so rounding can make the answer less tight but never wrong.

use glam::{Vec3A, Vec3Swizzles, Vec4};

/// The search ends when its bounds are this close, in metres.
const TOLERANCE: f32 = 2e-5;
const MAX_ITERATIONS: usize = 24;

/// The outcome of a search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closest {
    /// The unit normal, from `A` towards `B`.
    pub normal: Vec3A,
    /// The gap along `normal`. It is the distance if it is positive; otherwise the sets overlap.
    pub gap: f32,
    /// The point of `A` that is closest to `B`, in the axes of `A`.
    pub on_a: Vec3A,
}

/// The support mapping of two convex sets, each with axes of its own.
pub(super) trait SupportMap {
    /// The support points of `A` along `normal` and of `B` against `normal`, each in its set's own axes.
    fn support(&self, normal: Vec3A) -> [Vec3A; 2];

    /// The point of `B − A` that a pair of support points makes, in the axes that the sets share.
    fn difference(&self, points: [Vec3A; 2]) -> Vec3A;
}

/// Up to three points of `B − A`. They move with the sets, so one step's simplex is a good warm start for the
/// next.
#[derive(Clone, Debug, Default)]
pub(super) struct Simplex {
    points: [[Vec3A; 2]; 4],
    size: usize,
}

impl Simplex {
    pub(super) fn is_empty(&self) -> bool {
        self.size == 0
    }
}

/// Searches from `simplex`, or along `guess` if the simplex is empty. Ends early if the gap exceeds
/// `max_gap`.
#[inline(always)]
pub(super) fn closest(sets: &impl SupportMap, simplex: &mut Simplex, guess: Vec3A, max_gap: f32) -> Closest {
    let mut best = Closest { normal: guess, gap: f32::MIN, on_a: Vec3A::ZERO };
    let Simplex { points, size } = simplex;
    let mut vertices =
        [sets.difference(points[0]), sets.difference(points[1]), sets.difference(points[2]), Vec3A::ZERO];
    let (mut normal, mut distance, mut count) = (guess, f32::MAX, *size);
    for _ in 0..MAX_ITERATIONS {
        if count > 0 {
            let (weights, point) = closest_to_origin(vertices, count);
            let length = point.length();
            if !(TOLERANCE..distance).contains(&length) {
                break;
            }
            (normal, distance, best.on_a, *size) = (point / length, length, Vec3A::ZERO, 0);
            for (index, weight) in weights.to_array().into_iter().enumerate() {
                best.on_a += points[index][0] * weight;
                (points[*size], vertices[*size]) = (points[index], vertices[index]);
                *size += usize::from(weight > 0.0);
            }
        }
        let support = sets.support(normal);
        let vertex = sets.difference(support);
        let gap = vertex.dot(normal);
        if gap > best.gap {
            (best.normal, best.gap) = (normal, gap);
        }
        if best.gap > max_gap || distance - best.gap < TOLERANCE {
            break;
        }
        (points[*size], vertices[*size], count) = (support, vertex, *size + 1);
        if count == 4 && best.gap <= 0.0 && contains_origin(vertices) {
            break;
        }
    }
    best
}

/// The barycentric weights and the position of the point on a simplex's surface that is closest to the
/// origin.
#[inline(always)]
fn closest_to_origin([a, b, c, d]: [Vec3A; 4], size: usize) -> (Vec4, Vec3A) {
    match size {
        1 => (Vec4::X, a),
        2 => {
            let (t, point) = on_segment(a, b);
            (Vec4::new(1.0 - t, t, 0.0, 0.0), point)
        }
        3 => {
            let (weights, point) = on_triangle(a, b, c);
            (weights.extend(0.0), point)
        }
        _ => {
            // The face without the newest vertex has already been searched.
            let [(abd, p), (acd, q), (bcd, r)] =
                [on_triangle(a, b, d), on_triangle(a, c, d), on_triangle(b, c, d)];
            let faces =
                [(abd.xyzz().with_z(0.0), p), (acd.xyyz().with_y(0.0), q), (bcd.xxyz().with_x(0.0), r)];
            closer(closer(faces[0], faces[1]), faces[2])
        }
    }
}

#[inline(always)]
fn closer<T>(a: (T, Vec3A), b: (T, Vec3A)) -> (T, Vec3A) {
    if b.1.length_squared() < a.1.length_squared() { b } else { a }
}

#[inline(always)]
fn on_segment(a: Vec3A, b: Vec3A) -> (f32, Vec3A) {
    let edge = b - a;
    let t = (-a.dot(edge) / (edge.length_squared() + f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (t, a + edge * t)
}

/// The barycentric weights and the position of a triangle's closest point to the origin. `c` is the newest
/// vertex, so the edge `ab` has already been searched.
#[inline(always)]
fn on_triangle(a: Vec3A, b: Vec3A, c: Vec3A) -> (Vec3A, Vec3A) {
    let (from_a, from_b) = (c - a, c - b);
    let normal = from_a.cross(from_b);
    let (area, of_a, of_b) =
        (normal.length_squared(), c.cross(from_b).dot(normal), from_a.cross(c).dot(normal));
    if of_a > 0.0 && of_b > 0.0 && of_a + of_b < area {
        // The point is found along the normal, which is far more exact than weighting the vertices.
        return (Vec3A::new(of_a, of_b, area - of_a - of_b) / area, normal * (normal.dot(c) / area));
    }
    let [(s, p), (t, q)] = [on_segment(a, c), on_segment(b, c)];
    closer((Vec3A::new(1.0 - s, 0.0, s), p), (Vec3A::new(0.0, 1.0 - t, t), q))
}

fn contains_origin([a, b, c, d]: [Vec3A; 4]) -> bool {
    let volumes = [b.dot(c.cross(d)), -a.dot(c.cross(d)), a.dot(b.cross(d)), -a.dot(b.cross(c))];
    volumes.iter().all(|&it| it > 0.0) || volumes.iter().all(|&it| it < 0.0)
}
