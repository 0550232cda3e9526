//! The objects of each task.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base::Stream;

use super::{Chance, Task};
use crate::grid::MATERIALS;
use crate::{Object, Scenery};

/// A code, and then the left, the bottom, the width and the height of the voxels that have it.
type Rectangle = [usize; 5];

static WORLDS: LazyLock<BTreeMap<String, BTreeMap<String, Vec<Rectangle>>>> =
    LazyLock::new(|| toml::from_str(include_str!("worlds.toml")).expect("the worlds are valid"));

impl Task {
    /// The task's own world.
    pub(crate) fn scenery(&self) -> Scenery {
        let object = |(name, rectangles): (&String, &Vec<Rectangle>)| {
            let mut voxels = BTreeMap::new();
            for &[code, left, bottom, width, height] in rectangles {
                let places =
                    (left..left + width).flat_map(|x| (bottom..bottom + height).map(move |y| [x, y]));
                voxels.extend(places.map(|place| (place, MATERIALS[code - 1])));
            }
            Object::of_voxels(name, &voxels, None)
        };
        let world = &WORLDS[if self.size.is_some() { "ShapeChange" } else { self.name }];
        Scenery::new(world.iter().map(object)).expect("the worlds are valid")
    }

    /// Moves the objects of the task's own world to where they are in one episode.
    pub(crate) fn arrange(&self, objects: &mut [Object], stream: &mut Stream) {
        if self.chance == Chance::Drop {
            // The shift is from 6 voxels left to 4 right, and up to 5 up.
            let (right, up) = (stream.below(11), stream.below(6));
            for Object { origin, .. } in objects.iter_mut().filter(|it| it.name != "ground") {
                *origin = [origin[0] + right - 6, origin[1] + up];
            }
        }
    }
}
