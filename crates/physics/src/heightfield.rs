//! Terrain as a square grid of heights, with each cell split into two triangles.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3A};

use crate::ContactMaterial;

/// A square of terrain, centred on the origin. Cells and their corners are indexed by column and row, from
/// the least X and Y. A cell's diagonal runs from its least corner to its greatest.
#[derive(Clone, Debug)]
pub struct Heightfield {
    cells: usize,
    spacing: f32,
    /// The height of each corner in metres, row by row.
    heights: Vec<f32>,
    pub(crate) max_height: f32,
    pub(crate) surface: ContactMaterial,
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
        let mut field = Self { cells, spacing, heights: Vec::new(), max_height: 0.0, surface };
        for corner in (0..=cells).flat_map(|row| (0..=cells).map(move |column| [column, row])) {
            let is_rim = corner.iter().any(|&it| it == 0 || it == cells);
            field.heights.push(if is_rim { 0.0 } else { height(field.corner_xy(corner)).max(0.0) });
        }
        field.max_height = field.heights.iter().copied().fold(0.0, f32::max);
        field
    }

    fn corner_xy(&self, [column, row]: [usize; 2]) -> Vec2 {
        (Vec2::new(column as f32, row as f32) - self.cells as f32 / 2.0) * self.spacing
    }

    /// The position of `point` in units of cells, from the least corner.
    fn to_grid(&self, point: Vec3A) -> Vec2 {
        point.truncate() / self.spacing + self.cells as f32 / 2.0
    }

    /// The row-major index of a corner, which is also the index of the cell that has it as its least corner.
    #[inline]
    pub(crate) fn index(&self, [column, row]: [usize; 2]) -> usize {
        row * (self.cells + 1) + column
    }

    /// The position of a corner. Beyond the rim, the ground is level.
    #[inline]
    pub(crate) fn corner(&self, [column, row]: [usize; 2]) -> Vec3A {
        let is_within = column <= self.cells && row <= self.cells;
        let height = if is_within { self.heights[self.index([column, row])] } else { 0.0 };
        self.corner_xy([column, row]).extend(height).into()
    }

    /// The corners of a cell, anticlockwise from the least.
    #[inline]
    pub(crate) fn corners(&self, [column, row]: [usize; 2]) -> [Vec3A; 4] {
        [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[right, up]| self.corner([column + right, row + up]))
    }

    /// The columns and the rows that lie under a box.
    #[inline]
    pub(crate) fn cells_under(&self, lower: Vec3A, upper: Vec3A) -> [RangeInclusive<usize>; 2] {
        let (lower, upper) = (self.to_grid(lower), self.to_grid(upper));
        [0, 1].map(|axis| lower[axis] as usize..=(upper[axis] as usize).min(self.cells - 1))
    }

    /// The height of the ground under a point.
    pub fn height(&self, point: Vec3A) -> f32 {
        let at = self.to_grid(point);
        if at.min_element() <= 0.0 || at.max_element() >= self.cells as f32 {
            return 0.0;
        }
        let [a, b, c, d] = self.corners([at.x as usize, at.y as usize]).map(|corner| corner.z);
        let Vec2 { x, y } = at - at.floor();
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
