//! Pictures of the layers, taken when they have changed and as often as the budgets allow.

use super::{Holds, Moment, Setting, header};

/// A recording's budget of edges, for all its changing layers. An edge is a byte that differs from the one before, and
/// deflates to most of a byte.
const EDGES: usize = 900_000;
/// A recording's budget of bytes before deflation, for all its changing layers. The viewer holds them in memory.
const BYTES: usize = 24_000_000;
/// Each layer's budget of cells that are read, which takes a nanosecond or so each.
const READS: usize = 60_000_000;
/// Asking for a row costs about as much as reading this many cells.
const READS_PER_ROW: usize = 8;

/// Amounts are rounded to every fifth byte, which the eye does not see and which deflates far better.
const LEVEL: f32 = 5.0;
const DIRECTIONS: f32 = 32.0;

/// A layer at one moment, in rows from Y = 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Picture {
    /// The side of the picture's cells, in metres.
    pub cell: u32,
    pub columns: usize,
    pub values: Vec<u8>,
    /// The direction in each cell of a layer of trails. Other layers have none.
    pub directions: Vec<u8>,
    peak: f32,
}

/// The pictures of one layer.
#[derive(Clone, Debug)]
pub(super) struct LayerHistory {
    index: usize,
    holds: Holds,
    cell: u32,
    /// Each picture, with its frame.
    pub pictures: Vec<(u32, Picture)>,
    /// The frame at which the layer is next sampled.
    due: usize,
}

impl LayerHistory {
    /// An empty history. A still is made many times a second, for a live view, and so has coarser cells.
    pub(super) fn new(setting: &Setting, index: usize, is_still: bool) -> Self {
        let holds = setting.layers[index].holds;
        let most_cells = match (holds, is_still) {
            (Holds::Walls, false) => 2048,
            (Holds::Colours, false) => 1024,
            (Holds::Walls | Holds::Colours, true) | (_, false) => 512,
            (_, true) => 256,
        };
        let cell = setting.size[0].max(setting.size[1]).div_ceil(most_cells).max(1);
        Self { index, holds, cell, pictures: Vec::new(), due: 0 }
    }

    pub(super) fn has_changed(&self) -> bool {
        self.pictures.last().is_some_and(|(frame, _)| *frame > 0)
    }

    /// Samples the layer if that is due, or if this is the last of the `frames`. `sharers` layers divide the budgets.
    pub(super) fn add(
        &mut self,
        moment: &dyn Moment,
        size: [u32; 2],
        frame: usize,
        frames: usize,
        sharers: usize,
    ) {
        if (frame < self.due && frame + 1 != frames) || (self.holds == Holds::Walls && frame > 0) {
            return;
        }
        let filled = (0..size[1]).filter(|&y| !moment.row(self.index, y).is_empty()).count();
        let reads = filled * size[0] as usize + size[1] as usize * READS_PER_ROW;
        let mut wait = reads * frames / READS;
        if filled > 0 || !self.pictures.is_empty() {
            let picture = self.take(moment, size);
            if self.pictures.last().map_or(picture.peak > 0.0, |(_, last)| *last != picture) {
                let planes = [&picture.values, &picture.directions];
                let (edges, bytes) = (planes.map(|it| edges(it)), planes.map(Vec::len));
                wait = wait.max((edges[0] + edges[1]) * sharers * frames / EDGES);
                wait = wait.max((bytes[0] + bytes[1]) * sharers * frames / BYTES);
                self.pictures.push((frame as u32, picture));
            }
        }
        self.due = frame + 1 + wait;
    }

    /// The layer's entry in the log, unless the layer has been empty throughout.
    pub(super) fn header(&self, setting: &Setting) -> Option<header::Layer> {
        (!self.pictures.is_empty()).then(|| header::Layer {
            name: setting.layers[self.index].name.clone(),
            index: self.index,
            holds: self.holds,
            cell: self.cell,
            frames: self.pictures.iter().map(|(frame, _)| *frame).collect(),
            peaks: self.pictures.iter().map(|(_, picture)| picture.peak).collect(),
        })
    }

    fn take(&self, moment: &dyn Moment, size: [u32; 2]) -> Picture {
        let (grid, row) = (Grid { size, cell: self.cell }, |y| moment.row(self.index, y));
        let pooled = match self.holds {
            Holds::Walls => grid.means(row, |value| f32::from(value != 0.0)),
            Holds::Colours => grid.pooled(row, |value| value, f32::max),
            Holds::Amounts | Holds::Trails => grid.means(row, |value| value),
        };
        let peak = pooled.iter().copied().fold(0.0, f32::max).min(f32::MAX);
        let byte = |&value: &f32| match self.holds {
            _ if value == 0.0 => 0,
            Holds::Walls => (255.0 * value).ceil() as u8,
            Holds::Colours => value as u8,
            _ => ((255.0 / LEVEL * (value / peak).sqrt()).round() * LEVEL) as u8,
        };
        let values: Vec<u8> = pooled.iter().map(byte).collect();
        let mut directions = Vec::new();
        if self.holds == Holds::Trails {
            let [x, y] = [0, 1].map(|axis| grid.means(|y| moment.directions(self.index, y)[axis], |it| it));
            directions
                .extend((0..values.len()).map(|at| if values[at] > 0 { direction(x[at], y[at]) } else { 0 }));
        }
        Picture { cell: self.cell, columns: grid.columns(), values, directions, peak }
    }
}

/// The map, divided into a picture's cells.
struct Grid {
    size: [u32; 2],
    cell: u32,
}

impl Grid {
    fn columns(&self) -> usize {
        self.size[0].div_ceil(self.cell) as usize
    }

    /// The mean in each cell. A cell that reaches past the map has the mean of what lies within the map.
    fn means<'a>(&self, row: impl Fn(u32) -> &'a [f32], of: impl Fn(f32) -> f32) -> Vec<f32> {
        let mut sums = self.pooled(row, of, |sum, value| sum + value);
        let side =
            |axis: usize, index: usize| (self.size[axis] - index as u32 * self.cell).min(self.cell) as f32;
        for (y, sums) in sums.chunks_mut(self.columns()).enumerate().filter(|_| self.cell > 1) {
            sums.iter_mut().enumerate().for_each(|(x, sum)| *sum /= side(0, x) * side(1, y));
        }
        sums
    }

    /// Merges the values in each cell. Whole rows are merged first, so that most of the work is vectorised.
    fn pooled<'a>(
        &self,
        row: impl Fn(u32) -> &'a [f32],
        of: impl Fn(f32) -> f32,
        merge: impl Fn(f32, f32) -> f32,
    ) -> Vec<f32> {
        let mut pooled = vec![0.0; self.columns() * self.size[1].div_ceil(self.cell) as usize];
        let mut band = vec![0.0; self.size[0] as usize];
        for (first, cells) in (0..).step_by(self.cell as usize).zip(pooled.chunks_mut(self.columns())) {
            let rows = (first..self.size[1].min(first + self.cell)).map(&row);
            let mut rows = rows.filter(|row| !row.is_empty()).peekable();
            if rows.peek().is_none() {
                continue;
            }
            band.fill(0.0);
            for row in rows {
                band.iter_mut().zip(row).for_each(|(slot, &value)| *slot = merge(*slot, of(value)));
            }
            for (cell, values) in cells.iter_mut().zip(band.chunks(self.cell as usize)) {
                *cell = values.iter().copied().fold(0.0, &merge);
            }
        }
        pooled
    }
}

/// Encodes a direction: 0 for none, or else 1 plus the number of 32nds of a turn from X.
fn direction(x: f32, y: f32) -> u8 {
    if x == 0.0 && y == 0.0 {
        return 0;
    }
    let notches = (libm::atan2f(y, x) / std::f32::consts::TAU * DIRECTIONS).round();
    1 + notches.rem_euclid(DIRECTIONS) as u8
}

fn edges(bytes: &[u8]) -> usize {
    bytes.windows(2).filter(|pair| pair[0] != pair[1]).count()
}
