//! The genes from which a grid of voxels grows.

use base::{Encoding, Rejection, Stream};
use genome::cppn::{CppnEncoding, CppnSettings, Network};
use serde::{Deserialize, Serialize};

use super::seed_of;
use crate::Grid;
use crate::grid::{Cell, MATERIALS, cell_of};

/// The codes that a cell is drawn from, each with equal chance, as in Evolution Gym.
const DRAWS: [u8; 7] = [0, 0, 0, 1, 2, 3, 4];
/// The chance that a mutation draws a cell again, in a grid of up to [`USUAL_CELLS`]. A larger grid has as many draws in all.
const REDRAW: f32 = 0.1;
const USUAL_CELLS: usize = 25;
/// How often a draw is repeated for a robot that is connected as it stands.
const ATTEMPTS: usize = 100;

/// The grids that evolution may make.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    pub size: [usize; 2],
    pub least_voxels: usize,
}

impl Canvas {
    fn cells(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// The robot that is the largest connected piece of some cells.
    fn robot(&self, cells: Vec<Cell>) -> Result<Grid, Rejection> {
        let whole = Grid::new(self.size[0], cells);
        let piece = whole.pieces().into_iter().rev().max_by_key(Vec::len).unwrap_or_default();
        let mut cells = vec![None; self.cells()];
        piece.iter().for_each(|&cell| cells[cell] = whole.cells()[cell]);
        match Grid::new(self.size[0], cells) {
            _ if piece.len() < self.least_voxels => Err(Rejection::Undersized),
            grid if grid.has_actuator() => Ok(grid),
            _ => Err(Rejection::Motorless),
        }
    }

    /// The encoding in which a CPPN is given each cell's x, y and distance from the centre. Its first output says whether
    /// there is a voxel, and the greatest of the other four chooses the material.
    pub(super) fn cppn(self, settings: &CppnSettings) -> CppnEncoding<Grid> {
        let decode = move |mut network: Network| {
            let cell = |cell: usize| {
                let [x, y] = coordinates([cell % self.size[0], cell / self.size[0]], self.size);
                let (presence, materials) =
                    network.evaluate(&[x, y, (x * x + y * y).sqrt()]).split_first()?;
                let best = (0..materials.len()).max_by(|&a, &b| materials[a].total_cmp(&materials[b]))?;
                (*presence > 0.0).then_some(MATERIALS[best])
            };
            self.robot((0..self.cells()).map(cell).collect())
        };
        settings.encoding([3, 5], decode, |grid| seed_of(grid).bits())
    }
}

/// The x and the y of a cell's column and row, each from −1 to 1 across a grid of this size.
pub(super) fn coordinates(place: [usize; 2], size: [usize; 2]) -> [f32; 2] {
    let [x, down] = [0, 1]
        .map(|axis| (2.0 * place[axis] as f32 + 1.0 - size[axis] as f32) / (size[axis] - 1).max(1) as f32);
    [x, -down]
}

/// The genes of the direct encoding.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Codes {
    /// The rows of Evolution Gym's codes, from the top.
    grid: Vec<Vec<u8>>,
}

/// The encoding in which the genes are the grid itself.
pub(super) struct Direct(pub Canvas);

impl Direct {
    /// The first of some drawn genes that are connected and make a robot. Few large grids are, so the last draw is trimmed to
    /// its largest piece.
    fn connected(&self, mut draw: impl FnMut() -> Codes) -> Codes {
        let trimmed = |genes: &Codes| self.develop(genes).map(|it| Codes { grid: it.codes() });
        let whole = (1..ATTEMPTS).map(|_| draw()).find(|genes| trimmed(genes).as_ref() == Ok(genes));
        whole.unwrap_or_else(|| {
            let genes = draw();
            trimmed(&genes).unwrap_or(genes)
        })
    }
}

impl Encoding for Direct {
    type Genes = Codes;
    type Phenotype = Grid;

    fn random(&self, stream: &mut Stream) -> Codes {
        let [width, height] = self.0.size;
        self.connected(|| Codes {
            grid: (0..height).map(|_| (0..width).map(|_| stream.pick(&DRAWS)).collect()).collect(),
        })
    }

    /// A mutant that is the same as its parent is drawn again, unless the rate is 0.
    fn mutate(&self, genes: &Codes, rate: f32, stream: &mut Stream) -> Codes {
        let chance = rate * REDRAW * (USUAL_CELLS as f32 / self.0.cells() as f32).min(1.0);
        let mut mutant = || {
            let mut mutant = genes.clone();
            for code in mutant.grid.iter_mut().flatten() {
                *code = if stream.chance(chance) { stream.pick(&DRAWS) } else { *code };
            }
            mutant
        };
        self.connected(|| {
            (0..ATTEMPTS).map(|_| mutant()).find(|it| it != genes).unwrap_or_else(|| genes.clone())
        })
    }

    /// Takes the first parent's cells on one side of a straight cut, and the second's on the other.
    fn cross(&self, first: &Codes, second: &Codes, stream: &mut Stream) -> Codes {
        self.connected(|| {
            let axis = stream.below(2);
            let (cut, is_after) = (stream.below(self.0.size[axis] + 1), stream.chance(0.5));
            mixed(first, second, |place| (place[axis] >= cut) == is_after)
        })
    }

    /// Takes a rectangle of cells from the second parent.
    fn graft(&self, first: &Codes, second: &Codes, stream: &mut Stream) -> Codes {
        self.connected(|| {
            let spans = self
                .0
                .size
                .map(|side| [stream.below(side), stream.below(side)])
                .map(|[a, b]| a.min(b)..=a.max(b));
            mixed(first, second, |[column, row]| spans[0].contains(&column) && spans[1].contains(&row))
        })
    }

    fn tune(&self, genes: &Codes, _: &mut Stream) -> Codes {
        genes.clone()
    }

    fn check(&self, genes: &Codes) -> Result<(), String> {
        let [width, height] = self.0.size;
        if genes.grid.len() != height || genes.grid.iter().any(|row| row.len() != width) {
            return Err(format!("these settings need a grid of {height} rows and {width} columns"));
        }
        genes.grid.iter().flatten().try_for_each(|&code| cell_of(code.into()).map(drop))
    }

    fn develop(&self, genes: &Codes) -> Result<Grid, Rejection> {
        self.0.robot(genes.grid.iter().flatten().map(|&code| cell_of(code.into()).ok().flatten()).collect())
    }

    fn shape(&self, grid: &Grid) -> u32 {
        seed_of(grid).bits()
    }
}

/// The first parent's cells, but for those whose column and row pass a test.
fn mixed(first: &Codes, second: &Codes, is_second: impl Fn([usize; 2]) -> bool) -> Codes {
    let mut child = first.clone();
    for (row, codes) in child.grid.iter_mut().enumerate() {
        for (column, code) in codes.iter_mut().enumerate().filter(|&(column, _)| is_second([column, row])) {
            *code = second.grid[row][column];
        }
    }
    child
}
