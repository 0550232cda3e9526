//! A rectangle of cells, each of which is empty or a voxel.

use std::collections::BTreeSet;
use std::fmt;

use crate::Material;

/// The side of a voxel, in metres.
pub const VOXEL: f64 = 0.1;
/// The most cells along a side of a robot's grid.
pub(crate) const LONGEST_ROBOT: usize = 32;

/// The materials in the order of Evolution Gym's codes, which begin at 1. The code 0 is an empty cell.
pub(crate) const MATERIALS: [Material; 5] = [
    Material::Rigid,
    Material::Soft,
    Material::HorizontalActuator,
    Material::VerticalActuator,
    Material::Fixed,
];

/// What a cell holds.
pub(crate) type Cell = Option<Material>;

/// The cell that one of Evolution Gym's codes stands for.
pub(crate) fn cell_of(code: f64) -> Result<Cell, String> {
    let known = (0..=MATERIALS.len()).find(|&it| it as f64 == code).ok_or_else(|| {
        format!(
            "{code} is no code of a voxel; they are 0 empty, 1 rigid, 2 soft, 3 horizontal actuator, \
             4 vertical actuator and 5 fixed"
        )
    })?;
    Ok(known.checked_sub(1).map(|it| MATERIALS[it]))
}

/// Evolution Gym's code for a cell.
pub(crate) fn code_of(cell: Cell) -> u8 {
    cell.map_or(0, |material| material as u8)
}

/// A side of a cell. Sides are always listed in this order, which is clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Top,
    Right,
    Bottom,
    Left,
}

impl Side {
    pub(crate) const ALL: [Self; 4] = [Self::Top, Self::Right, Self::Bottom, Self::Left];
}

/// Cells in rows from the top. A cell's index counts along each row in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    cells: Vec<Cell>,
    /// The pairs of voxels that lie side by side and yet are not joined, each with its lower index first.
    cuts: BTreeSet<[usize; 2]>,
}

impl Grid {
    /// A grid whose voxels are joined to all their neighbours. The cells must fill whole rows.
    pub(crate) fn new(width: usize, cells: Vec<Cell>) -> Self {
        Self { width, cells, cuts: BTreeSet::new() }
    }

    /// A grid from rows of Evolution Gym's codes, with the top row first.
    pub fn from_codes(rows: &[Vec<f64>]) -> Result<Self, String> {
        let width = rows.first().map(Vec::len).filter(|&it| it > 0).ok_or("the grid has no cells")?;
        let mut cells = Vec::new();
        for (number, row) in (1..).zip(rows) {
            if row.len() != width {
                return Err(format!(
                    "the rows differ in length: row {number} has {}, and row 1 has {width}",
                    row.len()
                ));
            }
            for (column, &code) in (1..).zip(row) {
                cells.push(cell_of(code).map_err(|why| format!("in row {number}, column {column}: {why}"))?);
            }
        }
        Ok(Self::new(width, cells))
    }

    /// This grid with only these pairs of voxels joined, by their indices.
    pub fn joined_only(mut self, pairs: &[[usize; 2]]) -> Result<Self, String> {
        self.cuts.clear();
        let all = BTreeSet::from_iter(self.joins());
        let kept = BTreeSet::from_iter(pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
        if let Some([a, b]) = kept.difference(&all).next() {
            return Err(format!("cells {a} and {b} are joined, but are not voxels that lie side by side"));
        }
        Ok(Self { cuts: &all - &kept, ..self })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// The rows of Evolution Gym's codes, with the top row first.
    pub fn codes(&self) -> Vec<Vec<u8>> {
        self.cells.chunks(self.width).map(|row| row.iter().copied().map(code_of).collect()).collect()
    }

    /// The pairs of voxels that are joined, each with its lower index first.
    pub fn joins(&self) -> impl Iterator<Item = [usize; 2]> {
        let of_voxel = move |(cell, _)| {
            [Side::Right, Side::Bottom].into_iter().filter_map(move |it| Some([cell, self.joined(cell, it)?]))
        };
        self.voxels().flat_map(of_voxel)
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The index and the material of each voxel.
    pub(crate) fn voxels(&self) -> impl Iterator<Item = (usize, Material)> {
        self.cells.iter().enumerate().filter_map(|(index, cell)| Some((index, (*cell)?)))
    }

    /// The column of a cell, and its row from the top.
    pub(crate) fn place(&self, cell: usize) -> [usize; 2] {
        [cell % self.width, cell / self.width]
    }

    /// The voxel that is joined to one side of a voxel.
    pub(crate) fn joined(&self, cell: usize, side: Side) -> Option<usize> {
        let [column, _] = self.place(cell);
        let other = match side {
            Side::Top => cell.checked_sub(self.width)?,
            Side::Right => (column + 1 < self.width).then_some(cell + 1)?,
            Side::Bottom => cell + self.width,
            Side::Left => cell - (column > 0).then_some(1)?,
        };
        (*self.cells.get(other)?)?;
        (!self.cuts.contains(&[cell.min(other), cell.max(other)])).then_some(other)
    }

    /// The cells of each connected piece, in the order of the pieces' first cells.
    pub(crate) fn pieces(&self) -> Vec<Vec<usize>> {
        let (mut is_found, mut pieces) = (vec![false; self.cells.len()], Vec::new());
        for (first, _) in self.voxels() {
            let (mut piece, mut waiting) = (Vec::new(), vec![first]);
            while let Some(cell) = waiting.pop() {
                if !std::mem::replace(&mut is_found[cell], true) {
                    piece.push(cell);
                    waiting.extend(Side::ALL.into_iter().filter_map(|side| self.joined(cell, side)));
                }
            }
            pieces.extend(Some(piece).filter(|it| !it.is_empty()));
        }
        pieces
    }

    /// Says why the voxels are not one piece.
    pub(crate) fn check_connected(&self) -> Result<(), String> {
        let place = |piece: &[usize]| {
            let [column, row] = self.place(piece[0]);
            format!("row {}, column {}", row + 1, column + 1)
        };
        match &self.pieces()[..] {
            [] => Err("the grid has no voxels".into()),
            [_] => Ok(()),
            [first, second, ..] => Err(format!(
                "the grid is disconnected: the voxel in {} is not joined to the voxel in {}; \
                 voxels join by their sides, not their corners",
                place(second),
                place(first)
            )),
        }
    }

    /// Whether any voxel is an actuator.
    pub(crate) fn has_actuator(&self) -> bool {
        self.voxels().any(|(_, material)| material.is_actuator())
    }

    /// Says why this cannot be a robot.
    pub fn check_robot(&self) -> Result<(), String> {
        let (width, height) = (self.width(), self.height());
        if width.max(height) > LONGEST_ROBOT {
            return Err(format!(
                "a robot's grid has sides of at most {LONGEST_ROBOT}, and this is {width} by {height}"
            ));
        }
        self.check_connected()?;
        let advice = "the grid has no actuator; a robot needs a voxel of code 3 (horizontal) or 4 (vertical)";
        if self.has_actuator() { Ok(()) } else { Err(advice.into()) }
    }
}

/// The rows of codes, with a space after each row but the last.
impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let digits = |row: Vec<u8>| String::from_iter(row.into_iter().map(|code| char::from(b'0' + code)));
        formatter.write_str(&Vec::from_iter(self.codes().into_iter().map(digits)).join(" "))
    }
}
