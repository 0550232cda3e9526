//! The cells along straight lines.

use glam::DVec2;

use crate::grid::MARGIN;
use crate::{Cell, Grid};

/// So many cells of a line are looked at together.
const STRETCH: usize = 4;

/// The ways from a cell to those on Bresenham's line at so many degrees. It has one in each column or, if it is steep, in
/// each row: that in which it crosses the middle of it.
fn line(degrees: i32) -> impl Iterator<Item = [i32; 2]> {
    let step = towards(degrees) / towards(degrees).abs().max_element();
    (1..).map(move |number: i32| (step * f64::from(number)).round().to_array().map(|it| it as i32))
}

/// Such a line at each whole degree, as far as a range may reach from anywhere in its first cell.
#[derive(Clone, Debug)]
pub(crate) struct Rays {
    /// The way to each cell, plus the margin.
    ways: Vec<[[u16; 2]; STRETCH]>,
    /// The same in a layer, counted from the lower left corner of the square that holds all the lines.
    places: Vec<[u32; STRETCH]>,
    /// The stretches in each line. A short one repeats its last cell, so that a processor can foresee where all end.
    length: usize,
    /// Half the side of that square, less its middle cell.
    reach: u32,
}

/// The same from one cell.
pub(crate) struct Star<'a> {
    rays: &'a Rays,
    grid: &'a Grid,
    cell: Cell,
    /// The place of the corner of its square, unless that crosses an edge of the map.
    corner: Option<usize>,
}

impl Rays {
    pub(crate) fn new(grid: &Grid, range: f64) -> Self {
        // No point of a cell is further than 0.71 from its centre.
        let (reach, width) = ((range + 0.71) as i32, grid.size()[0] as i32);
        let (length, mut cells) = ((reach as usize).div_ceil(STRETCH), Vec::new());
        for degrees in 0..360 {
            cells.extend(line(degrees).take(reach as usize));
            cells.resize(cells.len().next_multiple_of(STRETCH), cells[cells.len() - 1]);
        }
        let stretches = cells.as_chunks().0.iter();
        Self {
            ways: stretches
                .clone()
                .map(|it| it.map(|way| way.map(|part| (part + MARGIN as i32) as u16)))
                .collect(),
            places: stretches.map(|it| it.map(|[x, y]| ((y + reach) * width + x + reach) as u32)).collect(),
            length,
            reach: reach as u32,
        }
    }

    #[inline]
    pub(crate) fn from<'a>(&'a self, grid: &'a Grid, cell: Cell) -> Star<'a> {
        let is_inside = |axis: usize| cell[axis] >= self.reach && cell[axis] + self.reach < grid.size()[axis];
        let corner = (is_inside(0) && is_inside(1)).then(|| grid.place(cell.map(|it| it - self.reach)));
        Star { rays: self, grid, cell, corner }
    }
}

impl Star<'_> {
    /// What `look` first makes something of at so many degrees, and the way to that cell.
    /// It is given only places that have a `mark` other than 0.
    #[inline(always)]
    pub(crate) fn find<T>(
        &self,
        degrees: usize,
        mark: impl Fn(usize) -> u8,
        look: impl Fn(usize) -> Option<T>,
    ) -> Option<(T, [i32; 2])> {
        let (mut line, [x, y]) =
            (degrees * self.rays.length..(degrees + 1) * self.rays.length, self.cell.map(|it| it as usize));
        let place =
            |way: [u16; 2]| self.grid.wrapped_place([x + usize::from(way[0]), y + usize::from(way[1])]);
        let has_mark = |[a, b, c, d]: [usize; STRETCH]| mark(a) | mark(b) | mark(c) | mark(d) != 0;
        loop {
            let clear = match self.corner {
                Some(corner) => self.rays.places[line.clone()]
                    .iter()
                    .position(|it| has_mark(it.map(|it| corner + it as usize))),
                None => self.rays.ways[line.clone()].iter().position(|ways| has_mark(ways.map(place))),
            };
            let stretch = line.nth(clear?)?;
            let ways = &self.rays.ways[stretch];
            let places = self.corner.map_or_else(
                || ways.map(place),
                |corner| self.rays.places[stretch].map(|it| corner + it as usize),
            );
            let mut marks = u32::from_le_bytes(places.map(&mark));
            while marks != 0 {
                let byte = marks.trailing_zeros() as usize / 8;
                if let Some(found) = look(places[byte]) {
                    return Some((found, ways[byte].map(|it| i32::from(it) - MARGIN as i32)));
                }
                marks &= !(0xff << (8 * byte));
            }
        }
    }
}

/// The unit vector at so many degrees, anticlockwise from X.
pub(crate) fn towards(degrees: i32) -> DVec2 {
    let (sine, cosine) = libm::sincos(f64::from(degrees.rem_euclid(360)).to_radians());
    DVec2::new(cosine, sine)
}
