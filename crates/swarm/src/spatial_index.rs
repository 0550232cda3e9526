//! The rovers in order of where they are, so that neighbours are found at once.
//!
//! The map is cut into tiles of 8 by 8 cells, each of which is one word with a bit for each cell. A cell holds one rover at
//! most. So a rover's rank is the count of bits before its own, and the rovers of a run of tiles have consecutive ranks.
//! No cell needs an index, and nothing is ever sorted.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use glam::{BVec2, Vec2};
use rayon::prelude::*;

use crate::swarm::BATCH;
use crate::{Cell, Grid, Rover};

/// The side of a tile, in cells.
const SIDE: usize = 8;
/// How many entries of a column may be read at once, from any rank.
pub(crate) const LANES: usize = 8;

#[derive(Debug)]
pub(crate) struct SpatialIndex {
    /// The tiles, row by row. Threads may flip bits at once, since the order of flips makes no difference.
    tiles: Vec<AtomicU64>,
    /// How many tiles are in a row.
    across: usize,
    /// For each tile, and one more: how many rovers are in the tiles before it.
    ranks: Vec<u32>,
    /// Each rover's slot, by rank. Each is written by one thread.
    slots: Vec<AtomicU32>,
    /// Each rover's X, Y and signal, by rank.
    pub columns: [Vec<f32>; 3],
}

/// A rover that is near a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    /// The rover's slot.
    pub slot: usize,
    /// The shortest vector from the point to the rover.
    pub offset: Vec2,
}

impl SpatialIndex {
    /// An index with no rovers.
    pub(crate) fn new(grid: &Grid) -> Self {
        let [across, up] = grid.size().map(|side| (side as usize).div_ceil(SIDE));
        let tiles = (0..across * up).map(|_| AtomicU64::new(0)).collect();
        let ranks = vec![0; across * up + 1];
        Self { tiles, across, ranks, slots: Vec::new(), columns: Default::default() }
    }

    /// The tile of a cell, and its bit there.
    #[inline]
    fn address(&self, cell: Cell) -> (usize, u64) {
        let [x, y] = cell.map(|it| it as usize);
        (y / SIDE * self.across + x / SIDE, 1 << (y % SIDE * SIDE + x % SIDE))
    }

    /// Notes that a rover has entered a cell, or left it.
    #[inline]
    pub(crate) fn flip(&self, cell: Cell) {
        let (tile, bit) = self.address(cell);
        self.tiles[tile].fetch_xor(bit, Relaxed);
    }

    /// Recomputes the ranks. Call it once rovers have moved, come, gone or changed slots.
    pub(crate) fn rebuild(&mut self, rovers: &[Rover]) {
        let mut count = 0;
        for (rank, tile) in self.ranks[1..].iter_mut().zip(&mut self.tiles) {
            count += tile.get_mut().count_ones();
            *rank = count;
        }
        self.slots.resize_with(rovers.len(), AtomicU32::default);
        rovers.par_chunks(BATCH).enumerate().for_each(|(batch, rovers)| {
            for (slot, rover) in (batch * BATCH..).zip(rovers) {
                self.slots[self.rank(rover.cell())].store(slot as u32, Relaxed);
            }
        });

        self.columns.iter_mut().for_each(|column| column.resize(rovers.len() + LANES, 0.0));
        let [x, y, signals] = self.columns.each_mut().map(|column| column.par_chunks_mut(BATCH));
        self.slots.par_chunks(BATCH).zip(x).zip(y).zip(signals).for_each(|(((slots, x), y), signals)| {
            for (((slot, x), y), signal) in slots.iter().zip(x).zip(y).zip(signals) {
                let rover = &rovers[slot.load(Relaxed) as usize];
                ([*x, *y], *signal) = (rover.pose.position.as_vec2().into(), rover.signal);
            }
        });
    }

    #[inline]
    fn rank(&self, cell: Cell) -> usize {
        let (tile, bit) = self.address(cell);
        (self.ranks[tile] + (self.tiles[tile].load(Relaxed) & (bit - 1)).count_ones()) as usize
    }

    #[inline]
    pub(crate) fn slot_of_rank(&self, rank: usize) -> usize {
        self.slots[rank].load(Relaxed) as usize
    }

    /// The slot of the rover that is in a cell.
    pub(crate) fn slot_at(&self, cell: Cell) -> usize {
        self.slot_of_rank(self.rank(cell))
    }

    /// Visits runs of ranks that include all the rovers within `reach` of a point on the map. Each run comes with the point
    /// to measure from, which on a torus may be an image of the given point.
    #[inline(always)]
    pub(crate) fn each_run(
        &self,
        grid: &Grid,
        point: Vec2,
        reach: f32,
        mut visit: impl FnMut(Range<usize>, Vec2),
    ) {
        let (last, sides) = (grid.extent().as_vec2() - 1.0, grid.half().min(Vec2::splat(reach)));
        for point in images(grid, point, sides) {
            let corners = [(point - sides).max(Vec2::ZERO), (point + sides).min(last)];
            let [[left, bottom], [right, top]] =
                corners.map(|it| [it.x, it.y].map(|it| it as u16 as usize / SIDE));
            for tile in (bottom..top + 1).map(|row| row * self.across) {
                visit(self.ranks[tile + left] as usize..self.ranks[tile + right + 1] as usize, point);
            }
        }
    }

    /// The rover of a rank, if it is within `reach` of a point. On a small torus it may be so both ways round, and only the
    /// shorter way counts.
    #[inline]
    pub(crate) fn neighbour(&self, grid: &Grid, rank: usize, point: Vec2, reach: f32) -> Option<Neighbour> {
        let offset = Vec2::new(self.columns[0][rank], self.columns[1][rank]) - point;
        let is_near = offset.length_squared() <= reach * reach
            && (offset.cmpge(-grid.half()) & offset.cmplt(grid.half())).all();
        is_near.then(|| Neighbour { slot: self.slot_of_rank(rank), offset })
    }
}

/// A point and, on a torus, its images beyond the edges that are within `reach`.
#[inline]
fn images(grid: &Grid, point: Vec2, reach: Vec2) -> impl Iterator<Item = Vec2> {
    let extent = grid.extent().as_vec2();
    let (is_low, is_high) = (point.cmple(reach), (point + reach).cmpge(extent));
    let axes = if grid.is_torus() { (is_low | is_high).bitmask() } else { 0 };
    let shift = Vec2::select(is_low, extent, -extent);
    // Each subset of those axes.
    let subsets = std::iter::successors(Some(axes), move |&subset| (subset > 0).then(|| (subset - 1) & axes));
    subsets.map(move |subset| {
        point + Vec2::select(BVec2::new(subset & 1 != 0, subset & 2 != 0), shift, Vec2::ZERO)
    })
}

impl Clone for SpatialIndex {
    fn clone(&self) -> Self {
        let tiles = self.tiles.iter().map(|tile| AtomicU64::new(tile.load(Relaxed))).collect();
        let slots = self.slots.iter().map(|slot| AtomicU32::new(slot.load(Relaxed))).collect();
        Self { tiles, slots, ranks: self.ranks.clone(), columns: self.columns.clone(), ..*self }
    }
}
