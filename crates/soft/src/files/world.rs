//! A world as Evolution Gym's design tool writes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::grid::{Side, cell_of, code_of};
use crate::object::{LONGEST_SIDE, MOST_VOXELS, Place, extent};
use crate::{Object, Scenery};

#[derive(Serialize, Deserialize)]
struct WorldFile {
    grid_width: usize,
    grid_height: usize,
    objects: BTreeMap<String, ObjectFile>,
}

/// A voxel's index counts along each row in turn, from the bottom of the world.
#[derive(Serialize, Deserialize)]
struct ObjectFile {
    indices: Vec<usize>,
    /// The code of each voxel.
    types: Vec<serde_json::Number>,
    /// For each voxel: the voxels that it is joined to.
    neighbors: BTreeMap<usize, Vec<usize>>,
}

/// Whether some JSON is meant to be a world.
pub fn is_world(file: &Value) -> bool {
    file.get("grid_width").is_some()
}

/// Reads a world's objects.
pub fn read_world(text: &str) -> Result<Scenery, String> {
    let WorldFile { grid_width, grid_height, objects } = serde_json::from_str(text).map_err(|error| {
        format!(
            "line {}: {}, in what should be one of Evolution Gym's worlds",
            error.line(),
            base::json_fault(&error)
        )
    })?;
    if [grid_width, grid_height].iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
        return Err(format!(
            "a world's sides are from 1 to {LONGEST_SIDE} voxels, not {grid_width} by {grid_height}"
        ));
    }
    let voxels: usize = objects.values().map(|it| it.indices.len()).sum();
    if voxels > MOST_VOXELS {
        return Err(format!("a world has at most {MOST_VOXELS} voxels, and this has {voxels}"));
    }
    let object = |(name, file): (&String, &ObjectFile)| {
        file.object(name, [grid_width, grid_height]).map_err(|why| format!("in the object {name:?}: {why}"))
    };
    Scenery::new(objects.iter().map(object))
}

impl ObjectFile {
    fn object(&self, name: &str, [width, height]: [usize; 2]) -> Result<Object, String> {
        let Self { indices, types, neighbors } = self;
        if indices.len() != types.len() {
            return Err(format!("it has {} indices and {} types", indices.len(), types.len()));
        }
        let (place, mut voxels) = (|index: usize| [index % width, index / width], BTreeMap::new());
        for (&index, code) in indices.iter().zip(types) {
            let cell = cell_of(code.as_f64().unwrap_or(f64::NAN))
                .map_err(|why| format!("at index {index}: {why}"))?;
            let material = cell.ok_or_else(|| format!("index {index} has the type 0, which is no voxel"))?;
            if index >= width * height {
                return Err(format!("index {index} is outside the grid of {width} by {height}"));
            } else if voxels.insert(place(index), material).is_some() {
                return Err(format!("index {index} is listed twice"));
            }
        }
        let mut joins = Vec::new();
        for (&index, &other) in
            neighbors.iter().flat_map(|(index, all)| all.iter().map(move |it| (index, it)))
        {
            let [a, b] = [index, other].map(place);
            let distance = a[0].abs_diff(b[0]).saturating_add(a[1].abs_diff(b[1]));
            if distance != 1 || !voxels.contains_key(&a) || !voxels.contains_key(&b) {
                return Err(format!(
                    "{index} and {other} are neighbors, but are not two of its voxels side by side"
                ));
            }
            joins.push([a, b]);
        }
        Object::of_voxels(name, &voxels, Some(&joins))
    }
}

/// Writes some objects as a world.
pub fn write_world(objects: &[Object]) -> String {
    let [[_, right], [_, top]] = extent(objects.iter().flat_map(Object::places)).unwrap_or_default();
    let index = |[x, y]: Place| y * (right + 1) + x;
    let file = |object: &Object| {
        let (grid, index) = (&object.grid, |cell| index(object.place(cell)));
        let neighbors =
            |cell| Side::ALL.into_iter().filter_map(|side| grid.joined(cell, side)).map(index).collect();
        let file = ObjectFile {
            indices: grid.voxels().map(|(cell, _)| index(cell)).collect(),
            types: grid.voxels().map(|(_, material)| code_of(Some(material)).into()).collect(),
            neighbors: grid.voxels().map(|(cell, _)| (index(cell), neighbors(cell))).collect(),
        };
        (object.name.clone(), file)
    };
    let world = WorldFile {
        grid_width: right + 1,
        grid_height: top + 1,
        objects: objects.iter().map(file).collect(),
    };
    serde_json::to_string(&world).expect("a world is plain data") + "\n"
}
