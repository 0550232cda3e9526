//! Shapes that are put on a map, in fixed or random places.

use std::f64::consts::TAU;

use base::{Invalid, Stream};
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Map, Paint};
use crate::grid::{LONGEST_SIDE, cell_of, centre_of};
use crate::ray::towards;
use crate::{COLOUR, Grid};

/// The most random positions that are tried in search of one that is clear.
const TRIES: usize = 50;
/// How many times over the patches may cover the map, together.
const MOST_COVERAGE: u64 = 4;

/// One shape, or several alike.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Patch {
    /// The value that the patch gives each layer in its cells, as in `{ ground = 1, colour = 3 }`.
    set: Paint,
    /// The size of the patch along X and Y, in cells. Any part beyond the map's walls is cut off.
    #[schemars(inner(range(min = 1, max = LONGEST_SIDE)))]
    size: [u32; 2],
    /// Whether the patch is an ellipse rather than a rectangle.
    round: bool,
    /// The centre of the patch, in metres from the lower left corner. Without it, each trial picks a random empty place.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f64; 2]", inner(range(min = 0.0, max = LONGEST_SIDE)))]
    at: Option<[f64; 2]>,
    /// The least and the greatest distance of a random patch from the map's centre, as shares of the distance to the edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f64; 2]", inner(range(min = 0.0, max = 1.0)))]
    ring: Option<[f64; 2]>,
    /// How many copies of the patch there are.
    #[schemars(range(min = 0, max = 10_000_000))]
    count: u32,
    /// Whether each copy has the next colour after the copy before, so that they can be told apart.
    numbered: bool,
}

impl Default for Patch {
    fn default() -> Self {
        let set = Paint::new();
        Self { set, size: [1, 1], round: false, at: None, ring: None, count: 1, numbered: false }
    }
}

impl Patch {
    pub(super) fn check_all(patches: &[Self], map: &Map) -> Result<(), Invalid> {
        let mut cells = 0;
        for (index, patch) in patches.iter().enumerate() {
            patch.check(map).map_err(|fault| fault.within(index))?;
            cells += u64::from(patch.count) * patch.sides(&map.grid).map(u64::from).iter().product::<u64>();
            if cells > (MOST_COVERAGE * map.grid.area() as u64).max(10_000) {
                let message = format!("these patches would cover the map more than {MOST_COVERAGE} times");
                return Err(Invalid::at(index, message));
            }
        }
        Ok(())
    }

    fn check(&self, map: &Map) -> Result<(), Invalid> {
        let (paint, [width, height]) =
            (map.resolve(&self.set).map_err(|it| it.within("set"))?, map.grid.size());
        let first = paint.iter().find(|it| it.0 == COLOUR).map(|it| it.1 as u32);
        let (key, message) = match (self.at, self.ring) {
            _ if paint.is_empty() => {
                ("set", "a patch needs something to set, as in set = { ground = 1 }".into())
            }
            (Some(_), Some(_)) => {
                ("ring", "a patch is at one place, or somewhere in a ring, and not both".into())
            }
            (Some(at), _) if DVec2::from(at).cmpgt(map.grid.extent()).any() => {
                ("at", format!("this is off the map, which is {width} by {height}"))
            }
            (_, Some([least, most])) if least > most => ("ring", "the lesser distance comes first".into()),
            _ if self.numbered && first.is_none_or(|first| first + self.count > 256) => {
                ("numbered", "numbered patches need a first colour, and the last may be at most 255".into())
            }
            _ => return Ok(()),
        };
        Err(Invalid::at(key, message))
    }

    pub(super) fn paint(&self, map: &mut Map, stream: &mut Stream) {
        let (paint, grid) = (map.resolve(&self.set).expect("it has been checked"), map.grid.clone());
        for number in 0..self.count {
            let is_clear = |centre: DVec2| {
                let mut around = indices(&grid, centre, self.sides(&grid).map(|side| side + 2), false);
                around.all(|index| map.layers.iter().all(|layer| layer.value(index) == 0.0))
            };
            let mut centre = self.somewhere(&grid, stream);
            for _ in (1..TRIES).filter(|_| self.at.is_none()) {
                if is_clear(centre) {
                    break;
                }
                centre = self.somewhere(&grid, stream);
            }
            for index in indices(&grid, centre, self.sides(&grid), self.round) {
                for &(layer, value) in &paint {
                    let shift = if self.numbered && layer == COLOUR { number as f32 } else { 0.0 };
                    map.layers[layer].set(index, value + shift);
                }
            }
        }
    }

    /// The patch's size, limited to what covers the map from any position.
    fn sides(&self, grid: &Grid) -> [u32; 2] {
        [0, 1].map(|axis| self.size[axis].min(2 * grid.size()[axis]))
    }

    fn somewhere(&self, grid: &Grid, stream: &mut Stream) -> DVec2 {
        let shares = DVec2::new(stream.unit().into(), stream.unit().into());
        match (self.at, self.ring) {
            (Some(at), _) => at.into(),
            (_, Some([least, most])) => {
                grid.extent() / 2.0 * (towards(TAU * shares.x) * (least + (most - least) * shares.y) + 1.0)
            }
            _ => grid.extent() * shares,
        }
    }
}

/// The indices of the cells of a rectangle, or of the ellipse within it.
fn indices(grid: &Grid, centre: DVec2, sides: [u32; 2], is_round: bool) -> impl Iterator<Item = usize> {
    let half = DVec2::from(sides.map(f64::from)) / 2.0;
    let corner = (centre - half + 0.5).floor();
    let cells = (0..sides[1]).flat_map(move |y| (0..sides[0]).map(move |x| centre_of([x, y])));
    cells
        .filter(move |&cell| !is_round || (cell / half - 1.0).length_squared() <= 1.0)
        .filter_map(move |cell| grid.within(corner + cell))
        .map(|point| grid.index(cell_of(point)))
}
