//! The points and springs of a grid of voxels.
//!
//! They are numbered as in Evolution Gym. Observations list the points in that order, and forces are added up in the
//! order of the springs.

use crate::grid::Side::{self, Bottom, Left, Right, Top};
use crate::{Grid, Material, VOXEL};

/// The corners of a voxel, in the order in which they are listed. Side `i` runs from corner `i` to the next.
pub(crate) const TOP_LEFT: usize = 0;
pub(crate) const TOP_RIGHT: usize = 1;
pub(crate) const BOTTOM_RIGHT: usize = 2;
pub(crate) const BOTTOM_LEFT: usize = 3;

/// The stiffness of a voxel's sides, and of its diagonals.
fn stiffness(material: Material) -> [f64; 2] {
    match material {
        Material::Rigid | Material::Fixed => [3e8 / 3.5, 3e8 / 7.0],
        Material::Soft => [5e7, 1.25e7],
        Material::HorizontalActuator | Material::VerticalActuator => [6e7, 3e7],
    }
}

/// A mass of 1 at a corner of one or more voxels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    /// The column of the corner, and its row from the top.
    pub site: [usize; 2],
    pub is_fixed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spring {
    /// On the surface, these run clockwise around the body.
    pub ends: [usize; 2],
    pub stiffness: f64,
    /// The spring's length at the start.
    pub length: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Voxel {
    /// The voxel's index in its grid.
    pub cell: usize,
    pub material: Material,
    /// The points, clockwise from the top left.
    pub corners: [usize; 4],
    /// The springs, clockwise from the top.
    pub sides: [usize; 4],
    /// Whether each side has no voxel joined to it.
    pub is_exposed: [bool; 4],
}

impl Voxel {
    /// Whether any side is exposed.
    pub(crate) fn is_on_surface(&self) -> bool {
        self.is_exposed.contains(&true)
    }

    /// The two springs that the voxel drives, if it is an actuator.
    pub(crate) fn driven(&self) -> Option<[usize; 2]> {
        let sides = if self.material == Material::HorizontalActuator { [Top, Bottom] } else { [Left, Right] };
        self.material.is_actuator().then(|| sides.map(|it| self.sides[it as usize]))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub points: Vec<Point>,
    pub springs: Vec<Spring>,
    /// In the order of their cells.
    pub voxels: Vec<Voxel>,
}

impl Mesh {
    pub(crate) fn of(grid: &Grid) -> Self {
        let mut mesh = Self::default();
        grid.voxels().for_each(|(cell, material)| mesh.add_voxel(grid, cell, material));
        for voxel in mesh.voxels.clone() {
            let [of_side, stiffness] = stiffness(voxel.material);
            // A side is rigid only if no softer voxel has it. Of two softer voxels, the later decides.
            if !matches!(voxel.material, Material::Rigid | Material::Fixed) {
                voxel.sides.iter().for_each(|&side| mesh.springs[side].stiffness = of_side);
            }
            for diagonal in [[TOP_RIGHT, BOTTOM_LEFT], [TOP_LEFT, BOTTOM_RIGHT]] {
                let (ends, length) = (diagonal.map(|it| voxel.corners[it]), (2.0 * (VOXEL * VOXEL)).sqrt());
                mesh.springs.push(Spring { ends, stiffness, length });
            }
            for corner in voxel.corners {
                mesh.points[corner].is_fixed |= voxel.material == Material::Fixed;
            }
        }
        mesh
    }

    /// The voxel in a cell, if it has been added.
    pub(crate) fn voxel_in(&self, cell: usize) -> Option<&Voxel> {
        self.voxels.binary_search_by_key(&cell, |it| it.cell).ok().map(|at| &self.voxels[at])
    }

    /// The actuators, in the order of the actions.
    pub(crate) fn actuators(&self) -> impl Iterator<Item = &Voxel> {
        self.voxels.iter().filter(|it| it.material.is_actuator())
    }

    /// Adds a voxel with its corners and sides, of which it shares what it can with the voxels above it and to its left.
    fn add_voxel(&mut self, grid: &Grid, cell: usize, material: Material) {
        let voxel = |cell: Option<usize>| self.voxel_in(cell?).copied();
        let diagonal = |a: Side, b: Side| {
            let by_way_of = |first, second| grid.joined(grid.joined(cell, first)?, second);
            voxel(by_way_of(a, b).or(by_way_of(b, a)))
        };
        let [top, left] = [Top, Left].map(|side| voxel(grid.joined(cell, side)));
        let (top_left, top_right) = (diagonal(Top, Left), diagonal(Top, Right));

        let [column, row] = grid.place(cell);
        let mut point = |site, owners: &[(Option<Voxel>, usize)]| {
            let shared = owners.iter().find_map(|&(voxel, corner)| Some(voxel?.corners[corner]));
            shared.unwrap_or_else(|| push(&mut self.points, Point { site, is_fixed: false }))
        };
        let mut corners = [0; 4];
        corners[TOP_LEFT] =
            point([column, row], &[(top_left, BOTTOM_RIGHT), (left, TOP_RIGHT), (top, BOTTOM_LEFT)]);
        corners[TOP_RIGHT] = point([column + 1, row], &[(top_right, BOTTOM_LEFT), (top, BOTTOM_RIGHT)]);
        corners[BOTTOM_LEFT] = point([column, row + 1], &[(left, BOTTOM_RIGHT)]);
        corners[BOTTOM_RIGHT] = point([column + 1, row + 1], &[]);

        let is_exposed = Side::ALL.map(|side| grid.joined(cell, side).is_none());
        let mut sides = [0; 4];
        for (side, shared) in [
            (Top, top.map(|it| it.sides[Bottom as usize])),
            (Bottom, None),
            (Left, left.map(|it| it.sides[Right as usize])),
            (Right, None),
        ] {
            let mut ends = [side as usize, (side as usize + 1) % 4].map(|it| corners[it]);
            if side == Bottom && !is_exposed[side as usize] {
                ends.reverse();
            }
            let spring = Spring { ends, stiffness: stiffness(Material::Rigid)[0], length: VOXEL };
            sides[side as usize] = shared.unwrap_or_else(|| push(&mut self.springs, spring));
        }
        self.voxels.push(Voxel { cell, material, corners, sides, is_exposed });
    }
}

/// Adds an item to a list, and returns its index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
