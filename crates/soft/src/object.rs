//! Grids of voxels that have a name and a place.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use crate::mesh::Mesh;
use crate::{Grid, Material, VOXEL};

/// The most voxels in a world, and the most that a world is wide or high.
pub(crate) const MOST_VOXELS: usize = 10_000;
pub(crate) const LONGEST_SIDE: usize = 2000;
/// The most cells in the boxes around a world's objects.
const MOST_CELLS: usize = 4_000_000;

/// A voxel's column, and its height.
pub(crate) type Place = [usize; 2];

/// A robot, a package or a piece of terrain, as a trial begins.
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) name: String,
    /// The column and the height of the grid's lower left corner, in voxels.
    pub(crate) origin: Place,
    pub(crate) grid: Arc<Grid>,
    pub(crate) mesh: Arc<Mesh>,
}

impl Object {
    pub(crate) fn new(name: &str, origin: Place, grid: Grid) -> Self {
        Self { name: name.into(), origin, mesh: Arc::new(Mesh::of(&grid)), grid: Arc::new(grid) }
    }

    /// An object of at least one voxel, in the smallest grid that holds it. Only the `joins` are joined, if any are listed.
    pub(crate) fn of_voxels(
        name: &str,
        voxels: &BTreeMap<Place, Material>,
        joins: Option<&[[Place; 2]]>,
    ) -> Result<Self, String> {
        let [[left, right], [bottom, top]] = extent(voxels.keys().copied()).ok_or("it has no voxels")?;
        let width = right - left + 1;
        let cell = |[x, y]: Place| (top - y) * width + x - left;
        let mut cells = vec![None; width * (top - bottom + 1)];
        voxels.iter().for_each(|(&place, &material)| cells[cell(place)] = Some(material));
        let mut grid = Grid::new(width, cells);
        if let Some(joins) = joins {
            grid = grid.joined_only(&Vec::from_iter(joins.iter().map(|it| it.map(cell))))?;
        }
        grid.check_connected().map(|()| Self::new(name, [left, bottom], grid))
    }

    /// The object's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The object's voxels.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The place of one of the grid's cells.
    pub(crate) fn place(&self, cell: usize) -> Place {
        let [column, row] = self.grid.place(cell);
        [self.origin[0] + column, self.origin[1] + self.grid.height() - 1 - row]
    }

    /// The place of each voxel.
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> + Clone {
        self.mesh.voxels.iter().map(|it| self.place(it.cell))
    }

    /// Where each point begins. Robots start in exact touch with the ground, so their first contacts depend on how these
    /// sums are rounded, which is as in Evolution Gym.
    pub(crate) fn positions(&self) -> impl Iterator<Item = DVec2> {
        let metres = |voxels: usize| voxels as f64 * VOXEL;
        let (left, top) = (metres(self.origin[0]), metres(self.origin[1]) + metres(self.grid.height()));
        self.mesh.points.iter().map(move |it| DVec2::new(left + metres(it.site[0]), top - metres(it.site[1])))
    }
}

/// The least and the greatest column of some places, and the least and the greatest height.
pub(crate) fn extent(places: impl Iterator<Item = Place> + Clone) -> Option<[[usize; 2]; 2]> {
    let along = |axis: usize| places.clone().map(move |it| it[axis]);
    Some([[along(0).min()?, along(0).max()?], [along(1).min()?, along(1).max()?]])
}

/// Objects that do not overlap, in the order of their names.
#[derive(Clone, Debug)]
pub struct Scenery {
    objects: Vec<Object>,
    /// The index of the object that has each voxel.
    owners: BTreeMap<Place, usize>,
}

impl Scenery {
    /// Puts objects together, unless they overlap or are too many.
    pub(crate) fn new(objects: impl Iterator<Item = Result<Object, String>>) -> Result<Self, String> {
        let (mut all, mut cells) = (Vec::new(), 0);
        for object in objects {
            let object = object?;
            cells += object.grid.cells().len();
            if cells > MOST_CELLS {
                return Err(format!("the boxes around the objects have over {MOST_CELLS} cells in all"));
            }
            all.push(object);
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        let mut owners = BTreeMap::new();
        for (index, object) in all.iter().enumerate() {
            for place @ [x, y] in object.places() {
                if let Some(other) = owners.insert(place, index) {
                    let (first, second) = (&all[other].name, &object.name);
                    return Err(format!("{first:?} and {second:?} both have a voxel at x = {x}, y = {y}"));
                }
            }
        }
        Ok(Self { objects: all, owners })
    }

    /// The objects, in the order of their names.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// An object that is in the way of another, and where.
    pub(crate) fn obstacle_to(&self, other: &Object) -> Option<(&Object, Place)> {
        other.places().find_map(|place| Some((&self.objects[*self.owners.get(&place)?], place)))
    }
}
