//! The shape of a map, and where each cell is kept.

use std::ops::Range;

use glam::DVec2;

/// Of a map, in cells.
pub(crate) const LONGEST_SIDE: u32 = 16_000;
/// Of any sensor or radio, in metres.
pub(crate) const LONGEST_RANGE: f64 = 500.0;
/// How far past each edge an [`Axis`] goes.
pub(crate) const MARGIN: usize = LONGEST_RANGE as usize + 2;
/// Cells are kept in square tiles of this side, so that a tile is one 64-bit word and neighbours are near in memory.
pub(crate) const TILE: usize = 8;
/// Added to any other part of a place in a layer, it is still past the layer's end.
const OUTSIDE: u32 = 1 << 30;

/// X and Y.
pub type Cell = [u32; 2];

/// A rectangle of cells, either walled or a torus.
#[derive(Debug)]
pub struct Grid {
    size: [u32; 2],
    is_torus: bool,
    pub(crate) axes: [Axis; 2],
    /// Along each axis. They include one more column and row than the map has, which are all that lies beyond its walls.
    pub(crate) tiles: [usize; 2],
}

/// For each coordinate plus [`MARGIN`]: its part of a cell's address. The parts of X and Y add up to the whole, so a ray
/// needs to know nothing of tiles or edges.
#[derive(Debug)]
pub(crate) struct Axis {
    /// Among the bits of the tiles.
    pub bits: Vec<u32>,
    /// In a layer, which is kept row by row.
    pub places: Vec<u32>,
}

impl Grid {
    /// Each side is from 1 to [`LONGEST_SIDE`].
    pub(crate) fn new(size: [u32; 2], is_torus: bool) -> Self {
        let tiles = size.map(|side| side as usize / TILE + 1);
        let axis = |side: u32, [per_tile, per_bit, per_place]: [usize; 3]| {
            let address = |index: usize| {
                let (given, side) = (index as i64 - MARGIN as i64, i64::from(side));
                let is_inside = is_torus || (0..side).contains(&given);
                let at = if is_inside { given.rem_euclid(side) } else { side } as usize;
                let place = if is_inside { (at * per_place) as u32 } else { OUTSIDE };
                ((at / TILE * per_tile + at % TILE * per_bit) as u32, place)
            };
            let (bits, places) = (0..side as usize + 2 * MARGIN).map(address).unzip();
            Axis { bits, places }
        };
        let axes = [axis(size[0], [64, 1, 1]), axis(size[1], [64 * tiles[0], TILE, size[0] as usize])];
        Self { size, is_torus, axes, tiles }
    }

    /// In cells, along X and Y.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The same in metres.
    pub fn extent(&self) -> DVec2 {
        DVec2::from(self.size.map(f64::from))
    }

    /// Whether what leaves at one edge comes in at the other.
    pub fn is_torus(&self) -> bool {
        self.is_torus
    }

    /// How many cells it has.
    pub fn area(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// Where a cell is in a layer.
    #[inline]
    pub fn place(&self, [x, y]: Cell) -> usize {
        y as usize * self.size[0] as usize + x as usize
    }

    /// The reverse.
    pub fn cell(&self, place: usize) -> Cell {
        [place % self.size[0] as usize, place / self.size[0] as usize].map(|it| it as u32)
    }

    #[inline]
    pub(crate) fn bit(&self, [x, y]: Cell) -> usize {
        (self.axes[0].bits[x as usize + MARGIN] + self.axes[1].bits[y as usize + MARGIN]) as usize
    }

    /// A point on the map, unless it lies beyond the walls.
    #[inline]
    pub fn within(&self, point: DVec2) -> Option<DVec2> {
        let extent = self.extent();
        if point.cmpge(DVec2::ZERO).all() && point.cmplt(extent).all() {
            return Some(point);
        }
        // The remainder of a number just below zero is rounded up to the side itself.
        let wrapped = point.rem_euclid(extent);
        (self.is_torus && point.is_finite())
            .then(|| DVec2::select(wrapped.cmplt(extent), wrapped, DVec2::ZERO))
    }

    /// A cell, and those on the map that touch it.
    pub fn around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let middle = DVec2::from(cell.map(f64::from)) + 0.5;
        (0..9)
            .filter_map(move |it| self.within(middle + DVec2::new((it % 3 - 1).into(), (it / 3 - 1).into())))
            .map(cell_of)
    }

    /// The shortest way between two points on the map.
    #[inline]
    pub fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        let (way, extent) = (to - from, self.extent());
        if self.is_torus && way.abs().cmpgt(extent / 2.0).any() {
            return DVec2::select(way.abs().cmpgt(extent / 2.0), way - extent.copysign(way), way);
        }
        way
    }

    /// The columns or rows of tiles that come within `reach` of a coordinate, each once.
    #[inline]
    pub(crate) fn tiles_near(&self, axis: usize, centre: f64, reach: f64) -> [Range<usize>; 2] {
        let side = f64::from(self.size[axis]);
        let span =
            |low: f64, high: f64| low as u32 as usize / TILE..high.min(side - 0.5) as u32 as usize / TILE + 1;
        let (low, high) = (centre - reach, centre + reach);
        if !self.is_torus || (low >= 0.0 && high < side) {
            return [span(low, high), 0..0];
        }
        let (low, high) = if low < 0.0 { (low + side, high) } else { (low, high - side) };
        let (first, last) = (span(0.0, high), span(low, side));
        if first.end > last.start { [span(0.0, side), 0..0] } else { [first, last] }
    }
}

/// That of a point on the map.
#[inline]
pub(crate) fn cell_of(point: DVec2) -> Cell {
    [point.x as u32, point.y as u32]
}
