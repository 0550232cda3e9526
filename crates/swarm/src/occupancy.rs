//! Which cells are taken, and by whom.
//!
//! A cell holds one rover at most. So a rover's rank, in the order of the cells' bits, is the count of bits before its
//! own, and the rovers of a run of tiles have consecutive ranks. No cell needs an index, and nothing is ever sorted.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use rayon::prelude::*;

use crate::swarm::BATCH;
use crate::{Grid, Layer, Rover};

/// One for each cell. Threads may set and clear them at once, since the order of that makes no difference.
#[derive(Debug)]
pub(crate) struct Bits(Vec<AtomicU64>);

impl Bits {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self((0..grid.tiles[0] * grid.tiles[1]).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn word(&self, tile: usize) -> u64 {
        self.0[tile].load(Relaxed)
    }

    #[inline]
    pub(crate) fn has(&self, bit: usize) -> bool {
        self.word(bit / 64) >> (bit % 64) & 1 != 0
    }

    /// Says whether it was set before.
    #[inline]
    pub(crate) fn set(&self, bit: usize) -> bool {
        self.0[bit / 64].fetch_or(1 << (bit % 64), Relaxed) >> (bit % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn clear(&self, bit: usize) {
        self.0[bit / 64].fetch_and(!(1 << (bit % 64)), Relaxed);
    }
}

impl Clone for Bits {
    fn clone(&self) -> Self {
        Self((0..self.0.len()).map(|tile| AtomicU64::new(self.word(tile))).collect())
    }
}

#[derive(Debug)]
pub(crate) struct Occupancy {
    pub walls: Arc<Bits>,
    /// Walls and rovers.
    pub solids: Bits,
    /// For each tile, and one more: how many rovers are in those before it.
    ranks: Vec<u32>,
    /// By rank: a rover's slot.
    roll: Vec<AtomicU32>,
}

impl Occupancy {
    /// With no rovers.
    pub(crate) fn new(grid: &Grid, ground: &Layer) -> Self {
        let (walls, [width, height]) = (Bits::new(grid), grid.size());
        let beyond = (0..=width).map(|x| [x, height]).chain((0..height).map(|y| [width, y]));
        for cell in ground.filled().map(|place| grid.cell(place)).chain(beyond.filter(|_| !grid.is_torus())) {
            walls.set(grid.bit(cell));
        }
        Self {
            solids: walls.clone(),
            ranks: vec![0; walls.0.len() + 1],
            walls: Arc::new(walls),
            roll: Vec::new(),
        }
    }

    /// To be called once rovers have moved, come, gone or changed slots.
    pub(crate) fn call_roll(&mut self, grid: &Grid, rovers: &[Rover]) {
        let mut count = 0;
        for tile in 0..self.ranks.len() - 1 {
            count += self.rovers_in(tile).count_ones();
            self.ranks[tile + 1] = count;
        }
        self.roll.resize_with(rovers.len(), AtomicU32::default);
        rovers.par_chunks(BATCH).enumerate().for_each(|(batch, rovers)| {
            for (slot, rover) in (batch * BATCH..).zip(rovers) {
                self.roll[self.rank(grid.bit(rover.cell()))].store(slot as u32, Relaxed);
            }
        });
    }

    #[inline]
    fn rovers_in(&self, tile: usize) -> u64 {
        self.solids.word(tile) & !self.walls.word(tile)
    }

    #[inline]
    fn rank(&self, bit: usize) -> usize {
        (self.ranks[bit / 64] + (self.rovers_in(bit / 64) & ((1 << (bit % 64)) - 1)).count_ones()) as usize
    }

    #[inline]
    pub(crate) fn slot_of_rank(&self, rank: usize) -> usize {
        self.roll[rank].load(Relaxed) as usize
    }

    /// Of the rover that is in a cell.
    #[inline]
    pub(crate) fn slot_at(&self, bit: usize) -> usize {
        self.slot_of_rank(self.rank(bit))
    }

    /// Those of the rovers in a run of tiles.
    #[inline]
    pub(crate) fn slots_in(&self, tiles: Range<usize>) -> impl Iterator<Item = usize> {
        let ranks = self.ranks[tiles.start] as usize..self.ranks[tiles.end] as usize;
        self.roll[ranks].iter().map(|slot| slot.load(Relaxed) as usize)
    }
}

impl Clone for Occupancy {
    fn clone(&self) -> Self {
        let roll = self.roll.iter().map(|slot| AtomicU32::new(slot.load(Relaxed))).collect();
        Self { walls: self.walls.clone(), solids: self.solids.clone(), ranks: self.ranks.clone(), roll }
    }
}
