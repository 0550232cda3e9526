//! Terrain as a square grid of heights, with each cell split into two triangles.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3A};

use crate::ContactMaterial;
use crate::model::BoundingSphere;

/// An edge is a ridge if the ground falls away from it by this much, in metres over two cells.
const MIN_BEND: f32 = 1e-5;
/// More than rounding can add to a height, in metres.
const ROUNDING: f32 = 1e-4;

/// A square of terrain, centred on the origin. Cells and their corners are indexed by column and row, from
/// the least X and Y. A cell's diagonal runs from its least corner to its greatest.
#[derive(Clone, Debug)]
pub struct Heightfield {
    cells: usize,
    half_cells: f32,
    spacing: f32,
    /// The height of each corner in metres, row by row.
    heights: Vec<f32>,
    /// What collision detection needs to know of each cell, by its [index](Self::index).
    pub(crate) facets: Vec<Facets>,
    pub(crate) max_height: f32,
    pub(crate) surface: ContactMaterial,
}

/// The two triangles of a cell, and three of its edges.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facets {
    /// The height of the highest corner.
    pub top: f32,
    /// The normals of the triangles before and after the diagonal, anticlockwise.
    pub normals: [Vec3; 2],
    /// Whether the ground falls away from the diagonal, from the edge along X and from the edge along Y.
    pub ridges: [bool; 3],
}

impl Heightfield {
    /// Samples `height` on a grid of `cells` × `cells` cells, each `spacing` metres wide. Heights below zero,
    /// and heights on the rim, become zero.
    pub fn new(
        cells: usize,
        spacing: f32,
        surface: ContactMaterial,
        mut height: impl FnMut(Vec2) -> f32,
    ) -> Self {
        let mut field = Self {
            cells,
            half_cells: cells as f32 / 2.0,
            spacing,
            heights: Vec::new(),
            facets: Vec::new(),
            max_height: 0.0,
            surface,
        };
        for corner in (0..=cells).flat_map(|row| (0..=cells).map(move |column| [column, row])) {
            let is_rim = corner.iter().any(|&it| it == 0 || it == cells);
            field.heights.push(if is_rim { 0.0 } else { height(field.corner_xy(corner)).max(0.0) });
        }
        field.max_height = field.heights.iter().copied().fold(0.0, f32::max);
        field.facets = (0..field.heights.len())
            .map(|at| field.facets_of([at % (cells + 1), at / (cells + 1)]))
            .collect();
        field
    }

    fn facets_of(&self, [column, row]: [usize; 2]) -> Facets {
        let [a, b, c, d] = self.corners([column, row]);
        let (below, left) =
            (self.corner([column, row.wrapping_sub(1)]), self.corner([column.wrapping_sub(1), row]));
        // Each edge is the diagonal of a parallelogram, whose other corners say which way it bends.
        let is_ridge = |end: Vec3A, flanks: f32| a.z + end.z > flanks + MIN_BEND;
        Facets {
            top: a.max(b).max(c.max(d)).z,
            normals: [(b - a).cross(c - a).normalize().into(), (c - a).cross(d - a).normalize().into()],
            ridges: [is_ridge(c, b.z + d.z), is_ridge(b, c.z + below.z), is_ridge(d, c.z + left.z)],
        }
    }

    fn corner_xy(&self, [column, row]: [usize; 2]) -> Vec2 {
        (Vec2::new(column as i32 as f32, row as i32 as f32) - self.half_cells) * self.spacing
    }

    /// The position of `point` in units of cells, from the least corner.
    fn to_grid(&self, point: Vec3A) -> Vec2 {
        point.truncate() / self.spacing + self.half_cells
    }

    /// The row-major index of a corner, which is also the index of the cell that has it as its least corner.
    #[inline]
    pub(crate) fn index(&self, [column, row]: [usize; 2]) -> usize {
        row * (self.cells + 1) + column
    }

    /// The position of a corner. Beyond the rim, the ground is level.
    #[inline(always)]
    pub(crate) fn corner(&self, [column, row]: [usize; 2]) -> Vec3A {
        let is_within = column <= self.cells && row <= self.cells;
        let height = if is_within { self.heights[self.index([column, row])] } else { 0.0 };
        self.corner_xy([column, row]).extend(height).into()
    }

    /// The corners of a cell, anticlockwise from the least.
    #[inline(always)]
    pub(crate) fn corners(&self, [column, row]: [usize; 2]) -> [Vec3A; 4] {
        let (right, up) = (column + 1, row + 1);
        [
            self.corner([column, row]),
            self.corner([right, row]),
            self.corner([right, up]),
            self.corner([column, up]),
        ]
    }

    /// The columns and the rows that lie under a box.
    #[inline]
    pub(crate) fn cells_under(&self, lower: Vec3A, upper: Vec3A) -> [Range<usize>; 2] {
        let (lower, upper) = (self.to_grid(lower), self.to_grid(upper));
        let range =
            |lower: f32, upper: f32| lower as u32 as usize..(upper as u32 as usize + 1).min(self.cells);
        [range(lower.x, upper.x), range(lower.y, upper.y)]
    }

    /// Whether the ground is at height zero everywhere under a sphere.
    #[inline]
    pub(crate) fn is_level_under(&self, &BoundingSphere { centre, radius }: &BoundingSphere) -> bool {
        let [columns, mut rows] = self.cells_under(centre - radius, centre + radius);
        rows.all(|row| columns.clone().all(|column| self.facets[self.index([column, row])].top <= 0.0))
    }

    /// The height of the ground under a point.
    pub fn height(&self, point: Vec3A) -> f32 {
        let at = self.to_grid(point);
        if at.min_element() <= 0.0 || at.max_element() >= self.cells as f32 {
            return 0.0;
        }
        let [column, row] = [at.x as u32, at.y as u32];
        let (least, across) = (self.index([column as usize, row as usize]), self.cells + 1);
        let [a, b, c, d] = [least, least + 1, least + across + 1, least + across].map(|it| self.heights[it]);
        let Vec2 { x, y } = at - Vec2::new(column as f32, row as f32);
        if x > y { a + (b - a) * x + (c - b) * y } else { a + (d - a) * y + (c - d) * x }
    }

    /// Every triangle that rises above level ground, anticlockwise from above.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3A; 3]> {
        let cells = (0..self.cells * self.cells).map(|at| self.corners([at % self.cells, at / self.cells]));
        cells
            .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
            .filter(|it| it.iter().any(|corner| corner.z > 0.0))
    }

    /// The distance along a ray to the terrain, if it is less than `max_distance`. The ray's height above the
    /// terrain is linear between the places where the ray crosses a column, a row or a diagonal.
    pub(crate) fn cast_ray(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> Option<f32> {
        if origin.z.min(origin.z + direction.z * max_distance) > self.max_height + ROUNDING {
            return None;
        }
        let (start, rate) = (self.to_grid(origin), direction.truncate() / self.spacing);
        let mut crossings = [(start.x, rate.x), (start.y, rate.y), (start.x - start.y, rate.x - rate.y)].map(
            |(start, rate)| {
                let ahead = if rate > 0.0 { start.floor() + 1.0 - start } else { start - start.ceil() + 1.0 };
                (ahead / rate.abs(), 1.0 / rate.abs())
            },
        );
        let above = |distance: f32| {
            let point = origin + direction * distance;
            point.z - self.height(point)
        };
        let mut last = (0.0, above(0.0));
        while last.1 > 0.0 && last.0 < max_distance {
            let next = crossings.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are three");
            let (distance, height) = (next.0.min(max_distance), above(next.0.min(max_distance)));
            if height <= 0.0 {
                return Some(last.0 + (distance - last.0) * last.1 / (last.1 - height));
            }
            (last, next.0) = ((distance, height), next.0 + next.1);
        }
        (last.1 <= 0.0).then_some(0.0)
    }
}
