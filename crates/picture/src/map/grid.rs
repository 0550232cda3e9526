//! Paints cells into pixels. A pixel gets the mean of the cells under it, weighted by their areas, so that edges are smooth
//! and nothing small is lost.

use std::ops::Range;

use glam::{Vec2, Vec3A, Vec4};
use rayon::prelude::*;

use crate::{Image, color};

/// Where a map lies in a picture.
pub(super) struct Placement {
    /// The point of the map's origin, in pixels. The map's Y is up the picture.
    pub origin: Vec2,
    /// Pixels to a metre.
    pub scale: f32,
}

/// Square cells on a map.
pub(super) struct Grid<'a> {
    /// The least and the greatest corner, in metres. The last row and column may be cut short.
    pub corner: Vec2,
    pub end: Vec2,
    /// The side of a cell, in metres.
    pub cell: f32,
    pub columns: usize,
    /// A byte for each cell, in rows from the least Y.
    pub bytes: &'a [u8],
    /// For each byte: red, green and blue, each times the opacity, and then the opacity. The first is clear.
    pub paints: &'a [Vec4],
}

/// The stretch of an axis that is under one pixel, in cells.
#[derive(Clone)]
struct Stretch {
    from: f32,
    to: f32,
    cells: Range<usize>,
}

impl Stretch {
    /// How much of a cell is within the stretch.
    fn overlap(&self, cell: usize) -> f32 {
        self.to.min(cell as f32 + 1.0) - self.from.max(cell as f32)
    }
}

impl Placement {
    /// Paints a rectangle between two corners, which are in metres.
    pub(super) fn fill(&self, image: &mut Image, from: [f32; 2], to: [f32; 2], color: Vec3A) {
        let (corner, end, paints) = (Vec2::from(from), Vec2::from(to), &[Vec4::ZERO, color.extend(1.0)]);
        let cell = (end - corner).max_element();
        self.paint(image, &Grid { corner, end, cell, columns: 1, bytes: &[1], paints });
    }

    pub(super) fn paint(&self, image: &mut Image, grid: &Grid) {
        let (cells_per_pixel, rows) = ((self.scale * grid.cell).recip(), grid.bytes.len() / grid.columns);
        let stretch = |axis: usize, count: usize, pixels_from_origin: f32| {
            let start = (pixels_from_origin / self.scale - grid.corner[axis]) / grid.cell;
            let from = start.max(0.0);
            let to = (start + cells_per_pixel).min((grid.end[axis] - grid.corner[axis]) / grid.cell);
            let cells = if from < to { from as usize..count.min(to.ceil() as usize) } else { 0..0 };
            Stretch { from, to, cells }
        };
        let across =
            Vec::from_iter((0..image.width).map(|x| stretch(0, grid.columns, x as f32 - self.origin.x)));
        image.pixels.par_chunks_mut(image.width).enumerate().for_each(|(y, pixels)| {
            let (down, mut sums) = (stretch(1, rows, self.origin.y - y as f32 - 1.0), Vec::new());
            for row in down.cells.clone() {
                let bytes = &grid.bytes[row * grid.columns..][..grid.columns];
                // Most rows of most layers are empty.
                if bytes.iter().fold(0, |any, byte| any | byte) != 0 {
                    let weight = down.overlap(row) / (cells_per_pixel * cells_per_pixel);
                    sums.resize(grid.columns, Vec4::ZERO);
                    sums.iter_mut()
                        .zip(bytes)
                        .for_each(|(sum, &it)| *sum += grid.paints[usize::from(it)] * weight);
                }
            }
            if sums.is_empty() {
                return;
            }
            for (pixel, stretch) in pixels.iter_mut().zip(&across) {
                let paint: Vec4 = stretch.cells.clone().map(|it| sums[it] * stretch.overlap(it)).sum();
                if paint.w > 0.0 {
                    *pixel = color::to_bytes(
                        Vec3A::from_vec4(paint) + color::from_bytes(*pixel) * (1.0 - paint.w),
                    );
                }
            }
        });
    }
}
