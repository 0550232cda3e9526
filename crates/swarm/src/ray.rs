//! The cells along straight lines.

use std::hint::select_unpredictable;

use glam::DVec2;

use crate::grid::MARGIN;
use crate::occupancy::Occupancy;
use crate::{Cell, Grid};

/// How many cells of a line are tested together.
const CHUNK: usize = 4;
/// The most chunks of a short ray.
const SHORT: usize = 8;
/// How many short rays are cast together.
pub(crate) const BUNDLE: usize = 8;

/// The offsets from a cell to the cells on Bresenham's line at an angle. The line has one cell in each column or, if it is
/// steep, in each row: the cell in which it crosses the middle of that column or row.
fn line(degrees: i32) -> impl Iterator<Item = [i32; 2]> {
    let direction = towards(f64::from(degrees).to_radians());
    let step = direction / direction.abs().max_element();
    (1..).map(move |number: i32| (step * f64::from(number)).round().to_array().map(|it| it as i32))
}

/// Bresenham's line at each whole degree, as far as a range may reach from anywhere in its first cell.
#[derive(Clone, Debug)]
pub(crate) struct Rays {
    /// The offset to each cell, plus the margin.
    offsets: Vec<[[u16; 2]; CHUNK]>,
    /// The index of each cell in a layer, counted from the lower left corner of the square that holds all the lines.
    indices: Vec<[u32; CHUNK]>,
    /// The chunks in each line. A short chunk repeats its last cell, so that the processor can predict where lines end.
    length: usize,
    /// Half the side of the square that holds all the lines, less its middle cell.
    reach: u32,
}

/// The rays that start from one cell.
pub(crate) struct RayCaster<'a> {
    rays: &'a Rays,
    grid: &'a Grid,
    cell: Cell,
    /// The index of the corner of the rays' square, unless that square crosses an edge of the map.
    corner: Option<usize>,
}

impl Rays {
    pub(crate) fn new(grid: &Grid, range: f64) -> Self {
        // No point of a cell is further than 0.71 from its centre.
        let (reach, width) = ((range + 0.71) as i32, grid.size()[0] as i32);
        let (length, mut cells) = ((reach as usize).div_ceil(CHUNK), Vec::new());
        for degrees in 0..360 {
            cells.extend(line(degrees).take(reach as usize));
            cells.resize(cells.len().next_multiple_of(CHUNK), cells[cells.len() - 1]);
        }
        let chunks = cells.as_chunks().0;
        let shifted = |offset: [i32; 2]| offset.map(|part| (part + MARGIN as i32) as u16);
        let index = |[x, y]: [i32; 2]| ((y + reach) * width + x + reach) as u32;
        let offsets = chunks.iter().map(|it| it.map(shifted)).collect();
        let indices = chunks.iter().map(|it| it.map(index)).collect();
        Self { offsets, indices, length, reach: reach as u32 }
    }

    #[inline]
    pub(crate) fn at<'a>(&'a self, grid: &'a Grid, cell: Cell) -> RayCaster<'a> {
        let is_inside = |axis: usize| cell[axis] >= self.reach && cell[axis] + self.reach < grid.size()[axis];
        let corner = (is_inside(0) && is_inside(1)).then(|| grid.index(cell.map(|it| it - self.reach)));
        RayCaster { rays: self, grid, cell, corner }
    }
}

impl RayCaster<'_> {
    /// A function that gives, for up to [`BUNDLE`] angles, the offset to the first cell that is not free, or else to one that
    /// is out of range. None, unless the rays are short and keep within the map.
    ///
    /// No processor can predict where a short ray ends, so it is faster to test every cell than to stop at the first.
    #[inline(always)]
    pub(crate) fn bundles<'a>(
        &'a self,
        occupancy: &'a Occupancy,
    ) -> Option<impl Fn([usize; BUNDLE]) -> [[u16; 2]; BUNDLE]> {
        let Rays { offsets, indices, length, .. } = self.rays;
        let contents = occupancy.reader_from(self.corner.filter(|_| *length <= SHORT)?);
        Some(move |angles: [usize; BUNDLE]| {
            let chunks = angles.map(|degrees| {
                let chunks = indices[degrees * length..][..*length].iter().enumerate();
                let is_free =
                    |[a, b, c, d]: [u32; CHUNK]| contents(a) | contents(b) | contents(c) | contents(d) == 0;
                degrees * length
                    + chunks.rfold(0, |first, (at, &it)| select_unpredictable(is_free(it), first, at))
            });
            chunks.map(|chunk| {
                let marks = u32::from_le_bytes(indices[chunk].map(&contents));
                select_unpredictable(
                    marks == 0,
                    [u16::MAX; 2],
                    offsets[chunk][marks.trailing_zeros() as usize / 8 % CHUNK],
                )
            })
        })
    }

    /// The first result of `look` along the ray at an angle, and the offset to that cell. `look` is given only the indices
    /// whose `mark` is not 0.
    #[inline(always)]
    pub(crate) fn find<T>(
        &self,
        degrees: usize,
        mark: impl Fn(usize) -> u8,
        look: impl Fn(usize) -> Option<T>,
    ) -> Option<(T, [i32; 2])> {
        let (mut line, [x, y]) =
            (degrees * self.rays.length..(degrees + 1) * self.rays.length, self.cell.map(|it| it as usize));
        let index = |offset: [u16; 2]| {
            self.grid.wrapped_index([x + usize::from(offset[0]), y + usize::from(offset[1])])
        };
        let has_mark = |[a, b, c, d]: [usize; CHUNK]| mark(a) | mark(b) | mark(c) | mark(d) != 0;
        loop {
            let clear = match self.corner {
                Some(corner) => self.rays.indices[line.clone()]
                    .iter()
                    .position(|it| has_mark(it.map(|it| corner + it as usize))),
                None => {
                    self.rays.offsets[line.clone()].iter().position(|offsets| has_mark(offsets.map(index)))
                }
            };
            let chunk = line.nth(clear?)?;
            let offsets = &self.rays.offsets[chunk];
            let indices = self.corner.map_or_else(
                || offsets.map(index),
                |corner| self.rays.indices[chunk].map(|it| corner + it as usize),
            );
            let mut marks = u32::from_le_bytes(indices.map(&mark));
            while marks != 0 {
                let byte = marks.trailing_zeros() as usize / 8;
                if let Some(found) = look(indices[byte]) {
                    return Some((found, offsets[byte].map(|it| i32::from(it) - MARGIN as i32)));
                }
                marks &= !(0xff << (8 * byte));
            }
        }
    }
}

/// The unit vector at an angle in radians, anticlockwise from X.
pub(crate) fn towards(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}
