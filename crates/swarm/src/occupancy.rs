//! What is in each cell. Threads may change different cells at once.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::Layer;

/// What a cell has, which is also its value in the ground.
pub(crate) const FREE: u8 = 0;
pub(crate) const WALL: u8 = 1;
pub(crate) const ROVER: u8 = 2;
/// Within a step, a free cell is marked once some rover would enter it, and again once several would.
pub(crate) const CLAIMED: u8 = 4;
pub(crate) const CONTESTED: u8 = 8;

/// A byte for each cell, by its place, and one more for the wall around the map.
#[derive(Debug)]
pub(crate) struct Occupancy(Vec<AtomicU8>);

impl Occupancy {
    /// With no rovers.
    pub(crate) fn new(area: usize, ground: &Layer) -> Self {
        let cells = Self((0..=area).map(|_| AtomicU8::new(FREE)).collect());
        ground.filled().chain([area]).for_each(|place| cells.set(place, WALL));
        cells
    }

    #[inline]
    pub(crate) fn get(&self, place: usize) -> u8 {
        self.reader()(place)
    }

    /// The same for a loop, which then need not fetch the address of the cells for each.
    #[inline]
    pub(crate) fn reader(&self) -> impl Fn(usize) -> u8 {
        let cells = &self.0[..];
        move |place| cells[place].load(Relaxed)
    }

    #[inline]
    pub(crate) fn set(&self, place: usize, contents: u8) {
        self.0[place].store(contents, Relaxed);
    }

    /// However claims are ordered, the marks end up the same.
    #[inline]
    pub(crate) fn claim(&self, place: usize) {
        if self.0[place].swap(CLAIMED, Relaxed) != FREE {
            self.set(place, CONTESTED);
        }
    }
}

impl Clone for Occupancy {
    fn clone(&self) -> Self {
        Self((0..self.0.len()).map(|place| AtomicU8::new(self.get(place))).collect())
    }
}
