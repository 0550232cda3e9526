//! The cells along a straight line.

use glam::DVec2;

use crate::Grid;
use crate::grid::{Axis, MARGIN};

/// One, in a number with 32 bits after the point.
const ONE: f64 = (1_u64 << 32) as f64;

/// Bresenham's line, from any point and in any direction. It has one cell in each column or, if it is steep, in each row:
/// the cell in which it crosses the middle of that. Its own column is left out.
pub(crate) struct Ray<'a> {
    /// The one along which it takes whole steps, and the other.
    axes: [&'a Axis; 2],
    /// On each, plus the margin, where it crosses the middle of its own column. The second is in units of [`ONE`].
    start: (usize, i64),
    step: (isize, i64),
    steps: usize,
    /// The distance to that crossing, which may be negative, and from each to the next.
    distances: [f64; 2],
}

impl<'a> Ray<'a> {
    /// `direction` is a unit vector.
    #[inline]
    pub(crate) fn new(grid: &'a Grid, from: DVec2, direction: DVec2, range: f64) -> Self {
        let major = usize::from(direction.y.abs() > direction.x.abs());
        let (from, direction) = (from.to_array(), direction.to_array());
        let (column, along, across) = (from[major] as u32, direction[major], direction[1 - major]);
        let inverse = 1.0 / along;
        let distances = [(f64::from(column) + 0.5 - from[major]) * inverse, inverse.abs()];
        let crossing = from[1 - major] + MARGIN as f64 + distances[0] * across;
        Self {
            axes: [&grid.axes[major], &grid.axes[1 - major]],
            start: (column as usize + MARGIN, (crossing * ONE) as i64),
            step: (if along > 0.0 { 1 } else { -1 }, (distances[1] * across * ONE) as i64),
            // A cell at the very end is left to the caller, who compares the rounded distance with the range.
            steps: ((range - distances[0]) * along.abs() + 1e-3) as u32 as usize,
            distances,
        }
    }

    /// What `look` first makes something of, and its distance. It is given each cell's bit, and a way to get its place.
    #[inline]
    pub(crate) fn find<T>(&self, look: impl Fn(usize, &dyn Fn() -> usize) -> Option<T>) -> Option<(T, f32)> {
        let ([major, minor], (mut column, mut crossing)) = (self.axes, self.start);
        for step in 1..self.steps + 1 {
            (column, crossing) = (column.wrapping_add_signed(self.step.0), crossing + self.step.1);
            let row = (crossing >> 32) as usize;
            let place = || (major.places[column] + minor.places[row]) as usize;
            if let Some(found) = look((major.bits[column] + minor.bits[row]) as usize, &place) {
                return Some((found, (self.distances[0] + step as f64 * self.distances[1]) as f32));
            }
        }
        None
    }
}

/// The unit vector at so many degrees, anticlockwise from X.
pub(crate) fn towards(degrees: i32) -> DVec2 {
    let (sine, cosine) = libm::sincos(f64::from(degrees.rem_euclid(360)).to_radians());
    DVec2::new(cosine, sine)
}
