//! The places where two walls touch only at a corner. They leave no gap for a ray, as they leave none for a rover.

use std::sync::Arc;

use crate::grid::MARGIN;
use crate::occupancy::{Occupancy, WALL};
use crate::{Grid, Layer};

/// The diagonal of each quadrant, anticlockwise from X.
const DIAGONALS: [[isize; 2]; 4] = [[1, 1], [-1, 1], [-1, -1], [1, -1]];

/// For each cell: a bit for each quadrant in which a ray could enter it only through such a corner. It is empty for the
/// many maps that have no such corners.
#[derive(Clone, Debug)]
pub(crate) struct Corners(Arc<[u8]>);

impl Corners {
    pub(crate) fn new(grid: &Grid, ground: &Layer, occupancy: &Occupancy) -> Self {
        let (mut bits, is_wall) = (Vec::new(), |index: usize| occupancy.get(index) == WALL);
        for [x, y] in ground.filled().map(|index| grid.cell(index).map(|it| it as usize + MARGIN)) {
            let beside = |dx: isize, dy: isize| {
                grid.wrapped_index([x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)])
            };
            for (quadrant, [dx, dy]) in DIAGONALS.into_iter().enumerate() {
                let (entered, left, other_wall) = (beside(dx, 0), beside(0, -dy), beside(dx, -dy));
                if is_wall(other_wall) && !is_wall(entered) && !is_wall(left) {
                    bits.resize(grid.area() + 1, 0);
                    bits[entered] |= 1 << quadrant;
                }
            }
        }
        Self(bits.into())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A test of whether a cell is behind a corner, for a ray at this angle. None, if the map has no such corners.
    #[inline]
    pub(crate) fn facing(&self, degrees: usize) -> Option<impl Fn(usize) -> bool> {
        (!self.0.is_empty()).then_some(move |index: usize| self.0[index] & (1 << (degrees / 90)) != 0)
    }
}
