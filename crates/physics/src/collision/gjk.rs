//! The nearest points of two convex sets, by the method of Gilbert, Johnson and Keerthi.
//!
//! The search closes in from two sides. A simplex of points of `B − A` bounds the distance from above,
//! and the gap along any direction bounds it from below. The answer is the direction with the best
//! lower bound, so rounding can make it less sharp but never wrong.

use glam::{Vec3A, Vec3Swizzles, Vec4};

/// The search ends when its bounds are this close, in metres.
const TOLERANCE: f32 = 2e-5;
const MOST_ITERATIONS: usize = 24;

/// The outcome of a search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nearest {
    /// From `A` towards `B`.
    pub normal: Vec3A,
    /// The gap along `normal`. It is the distance if it is positive; otherwise the sets overlap.
    pub gap: f32,
    /// The point of `A` that is nearest to `B`, in its own axes.
    pub on_a: Vec3A,
}

/// Two convex sets, each with axes of its own.
pub(super) trait Sets {
    /// The point of `A` farthest along `normal` and the point of `B` farthest against it, each in its own axes.
    fn facing(&self, normal: Vec3A) -> [Vec3A; 2];

    /// From such a point of `A` to one of `B`, in the axes that they share.
    fn across(&self, points: [Vec3A; 2]) -> Vec3A;
}

/// Up to three points of `B − A`. They move with the sets, so one step's simplex is nearly right for the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Simplex {
    points: [[Vec3A; 2]; 4],
    size: usize,
}

/// Goes on from `simplex`, or along `guess` if that is empty. Ends early if the gap exceeds `far`.
#[inline(always)]
pub(super) fn nearest(sets: &impl Sets, simplex: &mut Simplex, guess: Vec3A, far: f32) -> Nearest {
    let mut best = Nearest { normal: guess, gap: f32::MIN, on_a: Vec3A::ZERO };
    let Simplex { points, size } = simplex;
    let mut corners = [sets.across(points[0]), sets.across(points[1]), sets.across(points[2]), Vec3A::ZERO];
    let (mut normal, mut distance, mut count) = (guess, f32::MAX, *size);
    for _ in 0..MOST_ITERATIONS {
        if count > 0 {
            let (weights, point) = nearest_to_origin(corners, count);
            let length = point.length();
            if !(TOLERANCE..distance).contains(&length) {
                break;
            }
            (normal, distance, best.on_a, *size) = (point / length, length, Vec3A::ZERO, 0);
            for (index, weight) in weights.to_array().into_iter().enumerate() {
                best.on_a += points[index][0] * weight;
                (points[*size], corners[*size]) = (points[index], corners[index]);
                *size += usize::from(weight > 0.0);
            }
        }
        let facing = sets.facing(normal);
        let corner = sets.across(facing);
        let gap = corner.dot(normal);
        if gap > best.gap {
            (best.normal, best.gap) = (normal, gap);
        }
        if best.gap > far || distance - best.gap < TOLERANCE {
            break;
        }
        (points[*size], corners[*size], count) = (facing, corner, *size + 1);
        if count == 4 && best.gap <= 0.0 && holds_origin(corners) {
            break;
        }
    }
    best
}

/// The point of a simplex's surface that is nearest the origin, and the weights of the corners that make it.
#[inline(always)]
fn nearest_to_origin([a, b, c, d]: [Vec3A; 4], size: usize) -> (Vec4, Vec3A) {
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
            // The face without the newest corner was already known.
            let [(abd, p), (acd, q), (bcd, r)] =
                [on_triangle(a, b, d), on_triangle(a, c, d), on_triangle(b, c, d)];
            let faces =
                [(abd.xyzz().with_z(0.0), p), (acd.xyyz().with_y(0.0), q), (bcd.xxyz().with_x(0.0), r)];
            nearer(nearer(faces[0], faces[1]), faces[2])
        }
    }
}

#[inline(always)]
fn nearer<T>(a: (T, Vec3A), b: (T, Vec3A)) -> (T, Vec3A) {
    if b.1.length_squared() < a.1.length_squared() { b } else { a }
}

#[inline(always)]
fn on_segment(a: Vec3A, b: Vec3A) -> (f32, Vec3A) {
    let edge = b - a;
    let t = (-a.dot(edge) / (edge.length_squared() + f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (t, a + edge * t)
}

/// `c` is the newest corner, so the edge without it was already known.
#[inline(always)]
fn on_triangle(a: Vec3A, b: Vec3A, c: Vec3A) -> (Vec3A, Vec3A) {
    let (from_a, from_b) = (c - a, c - b);
    let normal = from_a.cross(from_b);
    let (area, of_a, of_b) =
        (normal.length_squared(), c.cross(from_b).dot(normal), from_a.cross(c).dot(normal));
    if of_a > 0.0 && of_b > 0.0 && of_a + of_b < area {
        // Along the normal, which is far more exact than the weighted corners are.
        return (Vec3A::new(of_a, of_b, area - of_a - of_b) / area, normal * (normal.dot(c) / area));
    }
    let [(s, p), (t, q)] = [on_segment(a, c), on_segment(b, c)];
    nearer((Vec3A::new(1.0 - s, 0.0, s), p), (Vec3A::new(0.0, 1.0 - t, t), q))
}

fn holds_origin([a, b, c, d]: [Vec3A; 4]) -> bool {
    let volumes = [b.dot(c.cross(d)), -a.dot(c.cross(d)), a.dot(b.cross(d)), -a.dot(b.cross(c))];
    volumes.iter().all(|&it| it > 0.0) || volumes.iter().all(|&it| it < 0.0)
}
