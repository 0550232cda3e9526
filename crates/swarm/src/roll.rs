//! The rovers in order of where they are, so that neighbours are found at once.
//!
//! The map is cut into tiles of 8 by 8 cells, each of which is one word with a bit for each cell. A cell holds one rover at
//! most. So a rover's rank is the count of bits before its own, and the rovers of a run of tiles have consecutive ranks.
//! No cell needs an index, and nothing is ever sorted.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use glam::{BVec2, BVec4A, Vec2, Vec4};
use rayon::prelude::*;

use crate::swarm::BATCH;
use crate::{Cell, Grid, Rover};

/// Of a tile, in cells.
const SIDE: usize = 8;

#[derive(Debug)]
pub(crate) struct Roll {
    /// Row by row. Threads may flip bits at once, since the order of that makes no difference.
    tiles: Vec<AtomicU64>,
    /// How many are in a row.
    across: usize,
    /// For each, and one more: how many rovers are in those before it.
    ranks: Vec<u32>,
    /// By rank, and three more: the bits of each rover's X, Y and signal, and its slot. Each is written by one thread.
    columns: [Vec<AtomicU32>; 4],
}

/// A rover that is near a point.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// Its own.
    pub slot: usize,
    /// The shortest from the point to it.
    pub way: Vec2,
}

/// Four rovers of consecutive ranks, some of which may be near a point.
pub(crate) struct Four {
    first: usize,
    pub is_near: BVec4A,
    /// The X and the Y of the ways to them.
    pub ways: [Vec4; 2],
    /// Of their lengths.
    pub squares: Vec4,
    pub signals: Vec4,
}

impl Roll {
    /// With no rovers.
    pub(crate) fn new(grid: &Grid) -> Self {
        let [across, up] = grid.size().map(|side| (side as usize).div_ceil(SIDE));
        let tiles = (0..across * up).map(|_| AtomicU64::new(0)).collect();
        Self { tiles, across, ranks: vec![0; across * up + 1], columns: Default::default() }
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

    /// To be called once rovers have moved, come, gone or changed slots.
    pub(crate) fn call(&mut self, rovers: &[Rover]) {
        let mut count = 0;
        for (rank, tile) in self.ranks[1..].iter_mut().zip(&mut self.tiles) {
            count += tile.get_mut().count_ones();
            *rank = count;
        }
        self.columns.iter_mut().for_each(|column| column.resize_with(rovers.len() + 3, AtomicU32::default));
        rovers.par_chunks(BATCH).enumerate().for_each(|(batch, rovers)| {
            for (slot, rover) in (batch * BATCH..).zip(rovers) {
                let (rank, place) = (self.rank(rover.cell()), rover.pose.position.as_vec2());
                let entry = [place.x.to_bits(), place.y.to_bits(), rover.signal.to_bits(), slot as u32];
                self.columns.iter().zip(entry).for_each(|(column, bits)| column[rank].store(bits, Relaxed));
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
        self.columns[3][rank].load(Relaxed) as usize
    }

    /// Of the rover that is in a cell.
    pub(crate) fn slot_at(&self, cell: Cell) -> usize {
        self.slot_of_rank(self.rank(cell))
    }

    /// Passes on all the rovers that are within `reach` of a point on the map, each once, among some that are not.
    #[inline(always)]
    pub(crate) fn each_four(&self, grid: &Grid, point: Vec2, reach: f32, mut visit: impl FnMut(Four)) {
        let (extent, columns) = (grid.extent().as_vec2(), self.columns.each_ref().map(|it| &it[..]));
        // On a small torus a rover may be in reach both ways round, and only the shorter counts.
        let half = if grid.is_torus() { extent / 2.0 } else { Vec2::INFINITY };
        let (sides, is_far_reaching) = (half.min(Vec2::splat(reach)), reach >= half.min_element());
        let is_shorter =
            |ways: Vec4, half: f32| ways.cmpge(Vec4::splat(-half)) & ways.cmplt(Vec4::splat(half));
        for point in images(grid, point, sides) {
            let (low, high) = ((point - sides).max(Vec2::ZERO), (point + sides).min(extent - 1.0));
            let [[left, bottom], [right, top]] =
                [low, high].map(|it| [it.x, it.y].map(|it| it as u16 as usize / SIDE));
            for tile in (bottom..top + 1).map(|row| row * self.across) {
                let (mut first, end) =
                    (self.ranks[tile + left] as usize, self.ranks[tile + right + 1] as usize);
                while first < end {
                    let four = |column: usize| {
                        let entries = &columns[column][first..first + 4];
                        Vec4::from_array(std::array::from_fn(|it| f32::from_bits(entries[it].load(Relaxed))))
                    };
                    let ways = [four(0) - point.x, four(1) - point.y];
                    let squares = ways[0] * ways[0] + ways[1] * ways[1];
                    let is_in_run =
                        Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat((end - first) as i32 as f32));
                    let mut is_near = is_in_run & squares.cmple(Vec4::splat(reach * reach));
                    if is_far_reaching {
                        is_near &= is_shorter(ways[0], half.x) & is_shorter(ways[1], half.y);
                    }
                    visit(Four { first, is_near, ways, squares, signals: four(2) });
                    first += 4;
                }
            }
        }
    }

    /// Those of four that are near, each with its place among them.
    #[inline]
    pub(crate) fn neighbours(&self, four: &Four) -> impl Iterator<Item = (usize, Neighbour)> {
        let (first, near, [x, y]) = (four.first, four.is_near.bitmask(), four.ways.map(|it| it.to_array()));
        let neighbour = move |lane: usize| Neighbour {
            slot: self.slot_of_rank(first + lane),
            way: Vec2::new(x[lane], y[lane]),
        };
        (0..4).filter(move |lane| near >> lane & 1 != 0).map(move |lane| (lane, neighbour(lane)))
    }
}

/// A point and, on a torus, its images beyond those edges that are so near to it.
#[inline]
fn images(grid: &Grid, point: Vec2, reach: Vec2) -> impl Iterator<Item = Vec2> {
    let extent = grid.extent().as_vec2();
    let (is_low, is_high) = (point.cmple(reach), (point + reach).cmpge(extent));
    let (axes, shift) = (
        if grid.is_torus() { (is_low | is_high).bitmask() } else { 0 },
        Vec2::select(is_low, extent, -extent),
    );
    // Each subset of those axes.
    let subsets = std::iter::successors(Some(axes), move |&subset| (subset > 0).then(|| (subset - 1) & axes));
    subsets.map(move |subset| {
        point + Vec2::select(BVec2::new(subset & 1 != 0, subset & 2 != 0), shift, Vec2::ZERO)
    })
}

impl Clone for Roll {
    fn clone(&self) -> Self {
        let column =
            |column: &Vec<AtomicU32>| column.iter().map(|it| AtomicU32::new(it.load(Relaxed))).collect();
        let tiles = self.tiles.iter().map(|tile| AtomicU64::new(tile.load(Relaxed))).collect();
        Self { tiles, ranks: self.ranks.clone(), columns: self.columns.each_ref().map(column), ..*self }
    }
}
