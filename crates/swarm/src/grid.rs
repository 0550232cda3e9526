//! The shape of a map.

use glam::{DVec2, Vec2};

/// The longest side of a map, in cells.
pub(crate) const LONGEST_SIDE: u32 = 16_000;
/// The longest range of any sensor or radio, in metres.
pub(crate) const LONGEST_RANGE: f64 = 500.0;
/// How far past each edge a ray may go.
pub(crate) const MARGIN: usize = LONGEST_RANGE as usize + 2;
/// The part of an index for a coordinate beyond a wall. Added to any other part, it is still past a layer's end.
const OUTSIDE: u32 = 1 << 30;

/// The X and Y of a cell.
pub type Cell = [u32; 2];

/// A rectangle of cells, either walled or a torus.
#[derive(Debug)]
pub struct Grid {
    size: [u32; 2],
    extent: DVec2,
    is_torus: bool,
    /// For each axis, and each coordinate plus [`MARGIN`]: its part of a cell's index. The two parts add up to the index,
    /// so a ray needs to know nothing of edges.
    parts: [Vec<u32>; 2],
}

impl Grid {
    /// A grid whose sides are from 1 to [`LONGEST_SIDE`] cells.
    pub(crate) fn new(size: [u32; 2], is_torus: bool) -> Self {
        let axis = |side: u32, stride: u32| {
            let (side, margin) = (side as i32, MARGIN as i32);
            let is_inside = |at: i32| is_torus || (0..side).contains(&at);
            let part = |at: i32| if is_inside(at) { at.rem_euclid(side) as u32 * stride } else { OUTSIDE };
            (-margin..side + margin).map(part).collect()
        };
        let parts = [axis(size[0], 1), axis(size[1], size[0])];
        Self { size, extent: size.map(f64::from).into(), is_torus, parts }
    }

    /// The size in cells, along X and Y.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The size in metres, along X and Y.
    #[inline]
    pub fn extent(&self) -> DVec2 {
        self.extent
    }

    /// The furthest that two points can be apart along each axis of a torus. It is infinite on a walled map.
    #[inline]
    pub(crate) fn half(&self) -> Vec2 {
        if self.is_torus { self.extent().as_vec2() / 2.0 } else { Vec2::INFINITY }
    }

    /// Whether what leaves at one edge comes in at the other.
    pub fn is_torus(&self) -> bool {
        self.is_torus
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// The index of a cell in a layer.
    #[inline]
    pub fn index(&self, [x, y]: Cell) -> usize {
        y as usize * self.size[0] as usize + x as usize
    }

    /// The cell that has this index in a layer.
    pub fn cell(&self, index: usize) -> Cell {
        [index as u32 % self.size[0], index as u32 / self.size[0]]
    }

    /// The index of a cell that may be off the map, given with the margin added. All cells beyond a wall share one index,
    /// just after the last.
    #[inline]
    pub(crate) fn wrapped_index(&self, [x, y]: [usize; 2]) -> usize {
        ((self.parts[0][x] + self.parts[1][y]) as usize).min(self.area())
    }

    /// The point, wrapped onto the map if that is a torus. None, if it lies beyond the walls.
    #[inline]
    pub(crate) fn within(&self, point: DVec2) -> Option<DVec2> {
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
    pub(crate) fn around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let neighbour = move |it: i32| centre_of(cell) + DVec2::new((it % 3 - 1).into(), (it / 3 - 1).into());
        (0..9).filter_map(move |it| self.within(neighbour(it))).map(cell_of)
    }

    /// The shortest vector between two points on the map.
    #[inline]
    pub fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        let (offset, extent) = (to - from, self.extent());
        if self.is_torus && offset.abs().cmpgt(extent / 2.0).any() {
            return DVec2::select(offset.abs().cmpgt(extent / 2.0), offset - extent.copysign(offset), offset);
        }
        offset
    }
}

/// The cell that contains a point on the map.
#[inline]
pub(crate) fn cell_of(point: DVec2) -> Cell {
    [point.x as i32 as u32, point.y as i32 as u32]
}

#[inline]
pub(crate) fn centre_of(cell: Cell) -> DVec2 {
    DVec2::from(cell.map(f64::from)) + 0.5
}
