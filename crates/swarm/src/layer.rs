//! A named number in each cell, which may spread and fade.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Grid;

/// Every map begins with these layers.
pub(crate) const USUAL: [&str; 4] = ["ground", "colour", "infrared", "light"];
/// The index of the layer in which anything but 0 is a wall.
pub const GROUND: usize = 0;
/// The index of the layer in which rovers show their colours.
pub const COLOUR: usize = 1;
/// The index of the layer in which rovers show their signals.
pub(crate) const INFRARED: usize = 2;

/// Smaller amounts are flushed to zero. Subnormal numbers would slow a processor a hundredfold.
const NEGLIGIBLE: f32 = 1e-12;
/// The fewest cells that are worth a thread.
const BAND: usize = 1 << 16;

/// How the contents of a layer behave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LayerSettings {
    /// How quickly the layer's contents spread, in m²/s. They do not enter walls.
    #[schemars(range(min = 0.0, max = 25.0))]
    pub diffusion: f64,
    /// How quickly the layer's contents fade, per second. After `t` seconds, the share `exp(−evaporation × t)` is left.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub evaporation: f64,
    /// Whether the layer stores the headings of the rovers that mark it, for a `trail` sensor to read.
    pub directed: bool,
}

/// A number for each cell, row by row, or empty while all are 0. Trials share a plane until they change it.
type Plane = Arc<Vec<f32>>;

/// One of a map's layers. Cells go by their [indices](Grid::index).
#[derive(Clone, Debug)]
pub struct Layer {
    /// The study's name for the layer.
    pub name: String,
    /// How the layer's contents behave.
    pub settings: LayerSettings,
    area: usize,
    /// The amounts and, in a directed layer, the X and Y of what was laid times its direction (Boissard et al. 2013).
    planes: [Plane; 3],
}

impl Layer {
    pub(crate) fn new(name: &str, settings: LayerSettings, grid: &Grid) -> Self {
        Self { name: name.to_owned(), settings, area: grid.area(), planes: Default::default() }
    }

    /// The amount in every cell. The slice is empty if nothing has ever been in the layer.
    pub fn values(&self) -> &[f32] {
        &self.planes[0]
    }

    /// The X and Y parts of the direction in every cell. The slices are empty if no direction has been laid.
    pub(crate) fn directions(&self) -> [&[f32]; 2] {
        [&self.planes[1], &self.planes[2]]
    }

    /// The amount in one cell, or 0 for an index that is off the map.
    #[inline]
    pub fn value(&self, index: usize) -> f32 {
        self.planes[0].get(index).copied().unwrap_or(0.0)
    }

    /// The mean of the directions that were laid in a cell. It is shorter than 1 if they disagree.
    pub(crate) fn direction(&self, index: usize) -> DVec2 {
        let [amount, x, y] = self.planes.each_ref().map(|it| it.get(index).copied().map_or(0.0, f64::from));
        if amount > 0.0 { DVec2::new(x, y) / amount } else { DVec2::ZERO }
    }

    /// The indices of the cells that have anything.
    pub fn filled(&self) -> impl Iterator<Item = usize> {
        self.values().iter().enumerate().filter(|it| *it.1 != 0.0).map(|it| it.0)
    }

    /// The sum over all cells.
    pub fn total(&self) -> f64 {
        self.values().iter().map(|&value| f64::from(value)).sum()
    }

    /// Changes one cell.
    pub fn set(&mut self, index: usize, value: f32) {
        self.plane(0)[index] = value;
    }

    /// Takes one unit from a cell, and says whether it had that much.
    pub(crate) fn take_one(&mut self, index: usize) -> bool {
        let rest = self.value(index) - 1.0;
        if rest >= 0.0 {
            self.set(index, rest);
        }
        rest >= 0.0
    }

    /// Adds an amount to a cell, as laid by a rover that faces this way.
    pub(crate) fn lay(&mut self, index: usize, amount: f32, facing: DVec2) {
        let parts = [1.0, facing.x as f32, facing.y as f32];
        for (plane, part) in parts.into_iter().enumerate().take(if self.settings.directed { 3 } else { 1 }) {
            self.plane(plane)[index] += amount * part;
        }
    }

    fn plane(&mut self, index: usize) -> &mut [f32] {
        let plane = Arc::make_mut(&mut self.planes[index]);
        plane.resize(self.area, 0.0);
        plane
    }

    /// Applies one step of diffusion and evaporation.
    pub(crate) fn step(&mut self, grid: &Grid, ground: &Self, timestep: f64, spare: &mut Vec<f32>) {
        let LayerSettings { diffusion, evaporation, .. } = self.settings;
        let (rate, kept) = ((diffusion * timestep) as f32, libm::exp(-evaporation * timestep) as f32);
        for plane in self.planes.iter_mut().filter(|it| !it.is_empty() && (rate, kept) != (0.0, 1.0)) {
            let plane = Arc::make_mut(plane);
            if rate > 0.0 {
                diffuse(grid, plane, ground.values(), rate, spare);
                std::mem::swap(plane, spare);
            }
            plane.par_chunks_mut(BAND).for_each(|values| {
                values.iter_mut().for_each(|it| *it = if it.abs() < NEGLIGIBLE { 0.0 } else { *it * kept });
            });
        }
    }
}

/// `after = before + rate Σ (neighbour − before)`, over the four neighbours, between cells that are not walls. What one
/// cell loses another gains. It is stable up to a rate of ¼.
fn diffuse(grid: &Grid, before: &[f32], ground: &[f32], rate: f32, after: &mut Vec<f32>) {
    let [width, height] = grid.size().map(|it| it as usize);
    let open = vec![0.0; width];
    let row = |y: usize| [before, ground].map(|plane| plane.get(y * width..(y + 1) * width).unwrap_or(&open));
    after.resize(before.len(), 0.0);
    after.par_chunks_mut(width).with_min_len(BAND.div_ceil(width)).enumerate().for_each(|(y, after)| {
        let [own, walls] = row(y);
        after.copy_from_slice(own);
        let mut exchange = |at: usize, [others, barriers]: [&[f32]; 2]| {
            let pairs = own[at..].iter().zip(&walls[at..]).zip(others.iter().zip(barriers));
            for (after, ((own, wall), (other, barrier))) in after[at..].iter_mut().zip(pairs) {
                *after += if wall + barrier == 0.0 { rate * (other - own) } else { 0.0 };
            }
        };
        exchange(0, [&own[1..], &walls[1..]]);
        exchange(1, [own, walls]);
        if grid.is_torus() {
            exchange(0, [&own[width - 1..], &walls[width - 1..]]);
            exchange(width - 1, [own, walls]);
        }
        if grid.is_torus() || y > 0 {
            exchange(0, row((y + height - 1) % height));
        }
        if grid.is_torus() || y + 1 < height {
            exchange(0, row((y + 1) % height));
        }
    });
}
