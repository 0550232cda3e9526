//! A map with rovers on it: all that can be sensed.

use std::sync::Arc;

use base::Seed;
use fearless_simd::Level;
use glam::DVec2;

use crate::corners::Corners;
use crate::occupancy::{FREE, Occupancy};
use crate::spatial_index::SpatialIndex;
use crate::{Cell, GROUND, Grid, Layer, Map, Neighbour, Rover, RoverSpec};

/// A map with rovers on it. A rover's slot is its index among them, which holds only until the swarm next changes.
#[derive(Clone, Debug)]
pub struct SwarmState {
    pub(crate) map: Map,
    /// The specification of each group's rovers.
    pub(crate) specs: Arc<[RoverSpec]>,
    pub(crate) rovers: Vec<Rover>,
    pub(crate) occupancy: Occupancy,
    pub(crate) corners: Corners,
    pub(crate) spatial: SpatialIndex,
    /// Each rover's last commands, in rows of `row` numbers.
    pub(crate) commands: Vec<f32>,
    pub(crate) row: usize,
    /// The longest range of any radio.
    pub(crate) longest_range: f64,
    /// Whether every rover hears every other within the longest range, and that range is under half the side of a torus.
    pub(crate) has_plain_radios: bool,
    /// The best SIMD instructions that this processor has. All levels give the same bits.
    pub(crate) instructions: Level,
    pub(crate) seed: Seed,
    pub(crate) steps: u32,
}

impl SwarmState {
    pub(crate) fn new(map: Map, specs: Arc<[RoverSpec]>, seed: Seed) -> Self {
        let radio = |spec: &RoverSpec| (spec.model.channel, spec.model.radio_range);
        let radios = specs.iter().filter(|spec| spec.signal.or(spec.send).is_some());
        let longest_range = radios.map(|spec| spec.model.radio_range).fold(0.0, f64::max);
        let is_plain = |spec: &RoverSpec| radio(spec) == radio(&specs[0]) && spec.model.radio_loss == 0.0;
        let occupancy = Occupancy::new(map.grid.area(), &map.layers[GROUND]);
        Self {
            corners: Corners::new(&map.grid, &map.layers[GROUND], &occupancy),
            occupancy,
            spatial: SpatialIndex::new(&map.grid),
            row: specs.iter().map(|spec| spec.io_spec.effectors.len()).max().unwrap_or(1),
            has_plain_radios: specs.iter().all(is_plain)
                && (longest_range as f32) < map.grid.half().min_element(),
            longest_range,
            instructions: Level::new(),
            rovers: Vec::new(),
            commands: Vec::new(),
            steps: 0,
            map,
            specs,
            seed,
        }
    }

    /// The shape of the map.
    pub fn grid(&self) -> &Grid {
        &self.map.grid
    }

    /// The layers of the map.
    pub fn layers(&self) -> &[Layer] {
        &self.map.layers
    }

    /// The rovers, by slot.
    pub fn rovers(&self) -> &[Rover] {
        &self.rovers
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The specification of each group's rovers.
    pub fn specs(&self) -> &[RoverSpec] {
        &self.specs
    }

    /// The specification of a rover's group.
    #[inline]
    pub fn spec(&self, rover: &Rover) -> &RoverSpec {
        &self.specs[usize::from(rover.group)]
    }

    /// The slot of the rover with this id, if it is on the map. This is a linear search.
    pub fn slot(&self, id: u32) -> Option<usize> {
        self.rovers.iter().position(|rover| rover.id == id)
    }

    /// The last commands of the rover in a slot.
    pub fn commands(&self, slot: usize) -> &[f32] {
        &self.commands[slot * self.row..][..self.spec(&self.rovers[slot]).io_spec.effectors.len()]
    }

    /// Whether neither a wall nor a rover is in a cell.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.occupancy.get(self.grid().index(cell)) == FREE
    }

    /// Visits each rover that is within `reach` of a point on the map.
    pub(crate) fn each_near(&self, point: DVec2, reach: f64, mut visit: impl FnMut(Neighbour)) {
        let (grid, reach) = (self.grid(), reach as f32);
        self.spatial.each_run(grid, point.as_vec2(), reach, |ranks, point| {
            ranks.filter_map(|rank| self.spatial.neighbour(grid, rank, point, reach)).for_each(&mut visit);
        });
    }

    /// Notes that a cell now has a rover, or no longer has.
    #[inline]
    pub(crate) fn set_cell(&self, cell: Cell, contents: u8) {
        self.occupancy.set(self.grid().index(cell), contents);
        self.spatial.flip(cell);
    }

    /// Random bits for one purpose and one pair of rovers in this step. They do not depend on the order of work.
    #[inline]
    pub(crate) fn draw(&self, purpose: Draw, ids: [u32; 2]) -> u32 {
        let pair = |[high, low]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
        self.seed.number(pair([purpose as u32, self.steps])).number(pair(ids)).bits()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Draw {
    RightOfWay,
    Loss,
    Reception,
}
