//! What is in each cell. Threads may change different cells at once.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::Layer;

/// The contents of a cell, which are also its value in the layer `ground`.
pub(crate) const FREE: u8 = 0;
pub(crate) const WALL: u8 = 1;
pub(crate) const ROVER: u8 = 2;
/// Within a step, a free cell is marked once some rover would enter it, and again once several would.
pub(crate) const CLAIMED: u8 = 4;
pub(crate) const CONTESTED: u8 = 8;

/// A byte for each cell, by its index, and one more for the wall around the map.
#[derive(Debug)]
pub(crate) struct Occupancy(Vec<AtomicU8>);

impl Occupancy {
    /// The occupancy of a map with no rovers.
    pub(crate) fn new(area: usize, ground: &Layer) -> Self {
        let cells = Self((0..=area).map(|_| AtomicU8::new(FREE)).collect());
        ground.filled().chain([area]).for_each(|index| cells.set(index, WALL));
        cells
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u8 {
        self.reader()(index)
    }

    /// A function that reads cells. A loop that uses it need not fetch the cells' address each time.
    #[inline]
    pub(crate) fn reader(&self) -> impl Fn(usize) -> u8 {
        let cells = &self.0[..];
        move |index| cells[index].load(Relaxed)
    }

    /// A function that reads the cell at some distance past the index `first`.
    #[inline]
    pub(crate) fn reader_from(&self, first: usize) -> impl Fn(u32) -> u8 {
        let cells = &self.0[first..];
        move |distance| cells[distance as usize].load(Relaxed)
    }

    #[inline]
    pub(crate) fn set(&self, index: usize, contents: u8) {
        self.0[index].store(contents, Relaxed);
    }

    /// Claims a cell for a rover. The result does not depend on the order of the claims.
    #[inline]
    pub(crate) fn claim(&self, index: usize) {
        if self.0[index].swap(CLAIMED, Relaxed) != FREE {
            self.set(index, CONTESTED);
        }
    }
}

impl Clone for Occupancy {
    fn clone(&self) -> Self {
        Self((0..self.0.len()).map(|index| AtomicU8::new(self.get(index))).collect())
    }
}
