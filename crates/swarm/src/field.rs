//! A map with rovers on it: all that can be sensed.

use std::sync::Arc;

use base::Seed;
use fearless_simd::Level;
use glam::DVec2;

use crate::corners::Corners;
use crate::occupancy::{FREE, Occupancy};
use crate::spatial_index::SpatialIndex;
use crate::{Cell, Grid, Layer, Map, Neighbour, Rig, Rover};

/// A map with rovers on it. A rover's slot is its place among them, and holds only until the swarm next changes.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) map: Map,
    /// One for each group.
    pub(crate) rigs: Arc<[Rig]>,
    pub(crate) rovers: Vec<Rover>,
    pub(crate) occupancy: Occupancy,
    pub(crate) corners: Corners,
    pub(crate) roll: SpatialIndex,
    /// The last that each rover gave, in rows of `row` numbers.
    pub(crate) commands: Vec<f32>,
    pub(crate) row: usize,
    /// The longest range of any radio.
    pub(crate) earshot: f64,
    /// Whether every rover hears every other that is so near, and is so near only one way round.
    pub(crate) has_plain_radios: bool,
    /// The best that this processor has. They all give the same bits.
    pub(crate) instructions: Level,
    pub(crate) seed: Seed,
    pub(crate) steps: u32,
}

impl Field {
    pub(crate) fn new(map: Map, rigs: Arc<[Rig]>, seed: Seed) -> Self {
        let radio = |rig: &Rig| (rig.model.channel, rig.model.radio_range);
        let radios = rigs.iter().filter(|rig| rig.signal.or(rig.send).is_some());
        let earshot = radios.map(|rig| rig.model.radio_range).fold(0.0, f64::max);
        let is_plain = |rig: &Rig| radio(rig) == radio(&rigs[0]) && rig.model.radio_loss == 0.0;
        let occupancy = Occupancy::new(map.grid.area(), &map.layers[crate::GROUND]);
        Self {
            corners: Corners::new(&map.grid, &map.layers[crate::GROUND], &occupancy),
            occupancy,
            roll: SpatialIndex::new(&map.grid),
            row: rigs.iter().map(|rig| rig.io_spec.effectors.len()).max().unwrap_or(1),
            has_plain_radios: rigs.iter().all(is_plain) && (earshot as f32) < map.grid.half().min_element(),
            earshot,
            instructions: Level::new(),
            rovers: Vec::new(),
            commands: Vec::new(),
            steps: 0,
            map,
            rigs,
            seed,
        }
    }

    /// The shape of its map.
    pub fn grid(&self) -> &Grid {
        &self.map.grid
    }

    /// Those of its map.
    pub fn layers(&self) -> &[Layer] {
        &self.map.layers
    }

    /// By slot.
    pub fn rovers(&self) -> &[Rover] {
        &self.rovers
    }

    /// How many have been taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// One for each group.
    pub fn rigs(&self) -> &[Rig] {
        &self.rigs
    }

    /// That of a rover's group.
    #[inline]
    pub fn rig(&self, rover: &Rover) -> &Rig {
        &self.rigs[usize::from(rover.group)]
    }

    /// That of the rover with this id, if it is there. It takes a search.
    pub fn slot(&self, id: u32) -> Option<usize> {
        self.rovers.iter().position(|rover| rover.id == id)
    }

    /// The last that the rover in a slot gave.
    pub fn commands(&self, slot: usize) -> &[f32] {
        &self.commands[slot * self.row..][..self.rig(&self.rovers[slot]).io_spec.effectors.len()]
    }

    /// Whether neither a wall nor a rover is in a cell.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.occupancy.get(self.grid().place(cell)) == FREE
    }

    /// Passes on each rover that is within `reach` of a point on the map.
    pub fn each_near(&self, point: DVec2, reach: f64, mut visit: impl FnMut(Neighbour)) {
        let (grid, reach) = (self.grid(), reach as f32);
        self.roll.each_run(grid, point.as_vec2(), reach, |ranks, point| {
            ranks.filter_map(|rank| self.roll.neighbour(grid, rank, point, reach)).for_each(&mut visit);
        });
    }

    /// Notes that a cell now has a rover, or no longer has.
    #[inline]
    pub(crate) fn note(&self, cell: Cell, contents: u8) {
        self.occupancy.set(self.grid().place(cell), contents);
        self.roll.flip(cell);
    }

    /// A fair lot for one purpose in this step, which no order of work can change.
    #[inline]
    pub(crate) fn lot(&self, purpose: Lot, ids: [u32; 2]) -> u32 {
        let pair = |[high, low]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
        self.seed.number(pair([purpose as u32, self.steps])).number(pair(ids)).bits()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Lot {
    RightOfWay,
    Loss,
    Reception,
}
