//! The convex hull of a set of points, by Quickhull (Barber, Dobkin and Huhdanpaa 1996).
//!
//! The farthest point outside the hull is always added next, so stopping early simplifies the hull where that
//! matters least. Points are rounded to an integer grid, on which the tests of orientation are exact.

use std::collections::BTreeSet;

use glam::{I64Vec3, Vec3A};

/// The cells along the longest side of the points' bounding box. A triple product then fits an `i64`.
const GRID: f32 = (1 << 19) as f32;

struct Face {
    corners: [usize; 3],
    /// The outward normal, times twice the area.
    normal: I64Vec3,
    /// The points that are outside this face. Each point is kept by one face at most.
    outside: Vec<usize>,
    /// The distance to the farthest of `outside`, in cells, and that point.
    farthest: (f64, usize),
}

impl Face {
    fn new(grid: &[I64Vec3], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| grid[corner]);
        Self { corners, normal: (b - a).cross(c - a), outside: Vec::new(), farthest: (0.0, 0) }
    }

    /// A number that is positive if `point` is outside the face's plane, and grows with its distance.
    fn height(&self, grid: &[I64Vec3], point: usize) -> i64 {
        self.normal.dot(grid[point] - grid[self.corners[0]])
    }

    fn edges(&self) -> [[usize; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// The triangles of a hull that has at most `max_vertices` of the `points`, as indices that run anticlockwise
/// from outside. Points within `tolerance` metres of the hull are left out. Returns `None` if the points all
/// lie in one plane.
pub fn convex_hull(points: &[Vec3A], max_vertices: usize, tolerance: f32) -> Option<Vec<[usize; 3]>> {
    let lowest = points.iter().copied().reduce(Vec3A::min)?;
    let scale = GRID / (points.iter().copied().reduce(Vec3A::max)? - lowest).max_element();
    let grid = Vec::from_iter(points.iter().map(|&point| ((point - lowest) * scale).round().as_i64vec3()));

    let [a, b, c, d] = tetrahedron(&grid).filter(|_| scale.is_normal())?;
    let mut faces = Vec::from([[a, b, c], [a, d, b], [b, d, c], [c, d, a]].map(|it| Face::new(&grid, it)));
    assign(&grid, 0..grid.len(), &mut faces);
    for _ in 4..max_vertices {
        let (distance, apex) = faces.iter().map(|face| face.farthest).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if distance <= f64::from(tolerance * scale) {
            break;
        }
        let visible = Vec::from_iter(faces.extract_if(.., |face| face.height(&grid, apex) > 0));
        let edges = BTreeSet::from_iter(visible.iter().flat_map(Face::edges));
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        let first = faces.len();
        faces.extend(horizon.map(|&[from, to]| Face::new(&grid, [from, to, apex])));
        assign(&grid, visible.into_iter().flat_map(|face| face.outside), &mut faces[first..]);
    }
    Some(faces.iter().map(|face| face.corners).collect())
}

/// Four points that are far apart, with the last behind the triangle of the first three.
fn tetrahedron(grid: &[I64Vec3]) -> Option<[usize; 4]> {
    let farthest = |measure: &dyn Fn(I64Vec3) -> i64| (0..grid.len()).max_by_key(|&it| measure(grid[it]));
    let a = farthest(&|point| point.distance_squared(grid[0]))?;
    let b = farthest(&|point| point.distance_squared(grid[a]))?;
    let c = farthest(&|point| (point - grid[a]).cross(grid[b] - grid[a]).abs().max_element())?;
    let base = Face::new(grid, [a, b, c]);
    let d = farthest(&|point| base.normal.dot(point - grid[a]).abs())?;
    // Rounding alone may lift a point of a flat set by a cell or two.
    let height = base.height(grid, d) as f64 / base.normal.as_dvec3().length();
    (height.abs() > 4.0).then_some(if height < 0.0 { [a, b, c, d] } else { [a, c, b, d] })
}

/// Gives each of `points` to the face that it is farthest outside, if there is one.
fn assign(grid: &[I64Vec3], points: impl Iterator<Item = usize>, faces: &mut [Face]) {
    let lengths = Vec::from_iter(faces.iter().map(|face| face.normal.as_dvec3().length()));
    for point in points {
        let distances =
            faces.iter().zip(&lengths).map(|(face, length)| face.height(grid, point) as f64 / length);
        let best = distances.enumerate().filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, distance)) = best {
            let face = &mut faces[index];
            face.outside.push(point);
            if distance > face.farthest.0 {
                face.farthest = (distance, point);
            }
        }
    }
}
