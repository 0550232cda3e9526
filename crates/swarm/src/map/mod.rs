//! A map, and the settings that make one.

mod drawing;
mod patch;

use std::sync::Arc;

use base::{Invalid, Stream, suggestion};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::drawing::Drawing;
pub use self::patch::Patch;
use crate::grid::LONGEST_SIDE;
use crate::layer::{COLOUR, GROUND, USUAL};
use crate::{Grid, Layer, Substance};

const MOST_LAYERS: usize = 32;
const MOST_CELLS: u64 = 1 << 26;
/// In any cell. Whole numbers up to it are exact.
const GREATEST: f64 = 1e6;

/// A value for each of some layers, by name.
type Paint = IndexMap<String, f64>;

/// All that decides a map.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Layout {
    /// Of the map, in cells of a metre, along X and Y. A `map` or an `image` is stretched to it. By default it is theirs,
    /// or else the world's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[u32; 2]", inner(range(min = 2, max = LONGEST_SIDE)))]
    pub size: Option<[u32; 2]>,
    /// What is at the edges of the map.
    pub edges: Edges,
    /// A table for each layer of your own. Every map has `ground`, `colour`, `infrared` and `light`, and the world's own.
    pub layers: IndexMap<String, Substance>,
    /// The [map as text](swarms.md#maps), with a character for each cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub map: Option<String>,
    /// The same as a PNG file, with a pixel for each cell, by its path from the study file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub image: Option<String>,
    /// What each character, or each colour such as `"#ff0000"`, puts in the layers, as in `f = { food = 5 }`.
    pub legend: IndexMap<String, Paint>,
    /// Shapes that are put on the map at the start of each trial. By default they are the world's own, unless there is a
    /// `map` or an `image`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<Patch>", length(max = 1000))]
    pub patches: Option<Vec<Patch>>,
}

/// What is at the edges of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Edges {
    /// A wall stands around it.
    #[default]
    Walls,
    /// What leaves at one edge comes in at the other.
    Torus,
}

/// Layers on a grid. A copy costs nothing until it is changed.
#[derive(Clone, Debug)]
pub struct Map {
    /// Its shape.
    pub grid: Arc<Grid>,
    /// The ground, the colours, and then the rest.
    pub layers: Vec<Layer>,
}

impl Layout {
    /// The map without its patches. `image` is the file of that name, and `size` and `patches` are the world's own, which
    /// are filled in if they are needed.
    pub fn draw(
        &mut self,
        image: &[u8],
        size: [u32; 2],
        patches: Vec<Patch>,
        timestep: f64,
    ) -> Result<Map, Invalid> {
        let drawing = match (&self.map, &self.image) {
            (Some(_), Some(_)) => {
                return Err(Invalid::at("image", "a world has a map or an image, and not both"));
            }
            (Some(text), _) => Some(Drawing::of_text(text, &self.legend)?),
            (_, Some(_)) => Some(Drawing::of_png(image, &self.legend)?),
            _ => None,
        };
        let size = *self.size.get_or_insert(drawing.as_ref().map_or(size, |it| it.size));
        check_size(size).map_err(|why| Invalid::at("size", why))?;
        let mut map = self.blank(Grid::new(size, self.edges == Edges::Torus), timestep)?;
        let paint = |(key, paint)| map.resolve(paint).map_err(|fault| fault.within(key).within("legend"));
        let legend: Vec<_> = self.legend.iter().map(paint).collect::<Result<_, _>>()?;
        drawing.as_ref().inspect(|drawing| drawing.paint(&mut map, &legend));

        let are_given = self.patches.is_some();
        let patches = self.patches.get_or_insert(if drawing.is_some() { Vec::new() } else { patches });
        Patch::check_all(patches, &map).map_err(|fault| match are_given {
            true => fault.within("patches"),
            false => Invalid::at(
                "size",
                "the world's own patches do not fit a map of this size; give `patches` of your own",
            ),
        })?;
        Ok(map)
    }

    /// That map as one trial has it.
    pub fn patched(&self, map: &Map, stream: &mut Stream) -> Map {
        let mut map = map.clone();
        self.patches.iter().flatten().for_each(|patch| patch.paint(&mut map, stream));
        map
    }

    fn blank(&self, grid: Grid, timestep: f64) -> Result<Map, Invalid> {
        let mut substances: IndexMap<&str, Substance> = USUAL.map(|it| (it, Substance::default())).into();
        for (name, substance) in &self.layers {
            let (place, _) = substances.insert_full(name, *substance);
            let fault = match place {
                GROUND | COLOUR if *substance != Substance::default() => {
                    Err(format!("\"{name}\" holds no amounts, and so cannot spread, fade or be directed"))
                }
                MOST_LAYERS.. => Err(format!("a map has at most {MOST_LAYERS} layers")),
                _ if substance.diffusion * timestep > 0.25 => Err(format!(
                    "with steps of {timestep} s, diffusion is at most {:.3}; or shorten the timestep",
                    0.25 / timestep
                )),
                _ => check_name("a layer", name),
            };
            fault.map_err(|why| Invalid::at(name, why).within("layers"))?;
        }
        let layers =
            substances.into_iter().map(|(name, substance)| Layer::new(name, substance, &grid)).collect();
        Ok(Map { grid: Arc::new(grid), layers })
    }
}

impl Map {
    /// The place of a layer. The error says which there are.
    pub fn layer(&self, name: &str) -> Result<usize, String> {
        let names = || self.layers.iter().map(|layer| layer.name.as_str());
        let unknown = || format!("the world has no layer \"{name}\"; {}", suggestion(name, names()));
        names().position(|it| it == name).ok_or_else(unknown)
    }

    /// The places of a paint's layers, and its values.
    fn resolve(&self, paint: &Paint) -> Result<Vec<(usize, f32)>, Invalid> {
        let part = |(name, &value): (&String, &f64)| {
            let part = self.layer(name).and_then(|layer| match layer {
                GROUND if value != 0.0 && value != 1.0 => Err("ground is 1 for a wall, or else 0".into()),
                COLOUR if value.fract() != 0.0 || !(0.0..=255.0).contains(&value) => {
                    Err("a colour is a whole number from 0 to 255".into())
                }
                _ if !(0.0..=GREATEST).contains(&value) => {
                    Err(format!("{name} must be from 0 to {GREATEST}"))
                }
                _ => Ok((layer, value as f32)),
            });
            part.map_err(|why| Invalid::at(name, why))
        };
        paint.iter().map(part).collect()
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    let has_sound_sides = [width, height].iter().all(|side| (2..=LONGEST_SIDE).contains(side));
    if has_sound_sides && u64::from(width) * u64::from(height) <= MOST_CELLS {
        return Ok(());
    }
    Err(format!(
        "a map has sides of 2 to {LONGEST_SIDE} cells and at most {MOST_CELLS} cells in all, and this is {width} by {height}"
    ))
}

/// Says what is wrong with the name of a layer or the like, which goes into the names of readings, and into tables.
pub fn check_name(what: &str, name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if is_plain && name.len() <= 40 {
        return Ok(());
    }
    Err(format!(
        "{what} cannot be called {name:?}; its name is up to 40 letters, digits, - and _, and begins with a letter"
    ))
}
