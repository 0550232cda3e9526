//! The shape of a map.

use glam::{DVec2, Vec2};

/// Of a map, in cells.
pub(crate) const LONGEST_SIDE: u32 = 16_000;
/// Of any sensor or radio, in metres.
pub(crate) const LONGEST_RANGE: f64 = 500.0;
/// How far past each edge a ray may go.
pub(crate) const MARGIN: usize = LONGEST_RANGE as usize + 2;
/// Added to any other part of a place in a layer, it is still past the layer's end.
const OUTSIDE: u32 = 1 << 30;

/// X and Y.
pub type Cell = [u32; 2];

/// A rectangle of cells, either walled or a torus.
#[derive(Debug)]
pub struct Grid {
    size: [u32; 2],
    extent: DVec2,
    is_torus: bool,
    /// For each axis, and each coordinate plus [`MARGIN`]: its part of a cell's place. The two parts add up to the whole, so
    /// a ray needs to know nothing of edges.
    parts: [Vec<u32>; 2],
}

impl Grid {
    /// Each side is from 1 to [`LONGEST_SIDE`].
    pub(crate) fn new(size: [u32; 2], is_torus: bool) -> Self {
        let parts = |side: u32, stride: u32| {
            let (side, margin) = (side as i32, MARGIN as i32);
            let part = |at: i32| {
                if is_torus || (0..side).contains(&at) {
                    at.rem_euclid(side) as u32 * stride
                } else {
                    OUTSIDE
                }
            };
            (-margin..side + margin).map(part).collect()
        };
        Self {
            size,
            extent: size.map(f64::from).into(),
            is_torus,
            parts: [parts(size[0], 1), parts(size[1], size[0])],
        }
    }

    /// In cells, along X and Y.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The same in metres.
    #[inline]
    pub fn extent(&self) -> DVec2 {
        self.extent
    }

    /// The furthest that two points can be apart along each axis, if that is less than its length.
    #[inline]
    pub(crate) fn half(&self) -> Vec2 {
        if self.is_torus { self.extent().as_vec2() / 2.0 } else { Vec2::INFINITY }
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
        [place as u32 % self.size[0], place as u32 / self.size[0]]
    }

    /// That of a cell that may be off the map, given with the margin added. All that is beyond a wall has one place, just
    /// after the last.
    #[inline]
    pub(crate) fn wrapped_place(&self, [x, y]: [usize; 2]) -> usize {
        ((self.parts[0][x] + self.parts[1][y]) as usize).min(self.area())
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
}

/// That of a point on the map.
#[inline]
pub(crate) fn cell_of(point: DVec2) -> Cell {
    [point.x as i32 as u32, point.y as i32 as u32]
}
