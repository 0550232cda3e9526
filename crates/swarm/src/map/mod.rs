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
use crate::{Grid, Layer, LayerSettings};

const MOST_LAYERS: usize = 32;
const MOST_CELLS: u64 = 1 << 26;
/// The greatest value in any cell. Whole numbers up to it are exact.
const GREATEST: f64 = 1e6;

/// A value for each of some layers, by name.
type Paint = IndexMap<String, f64>;

/// The settings that make a map.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MapSettings {
    /// The size of the map along X and Y, in cells of one metre. A `map` or an `image` is stretched to fit. The default is
    /// the size of that drawing, or else the world's own size.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[u32; 2]", inner(range(min = 2, max = LONGEST_SIDE)))]
    pub size: Option<[u32; 2]>,
    /// What is at the edges of the map.
    pub edges: Edges,
    /// Extra layers, each as a table under its name. Every map already has `ground`, `colour`, `infrared`, `light` and the
    /// world's own layers.
    pub layers: IndexMap<String, LayerSettings>,
    /// The [map as text](swarms.md#maps), with a character for each cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub map: Option<String>,
    /// The map as a PNG file, with a pixel for each cell. The path is relative to the study file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub image: Option<String>,
    /// What each character of a `map`, or each colour of an `image` such as `"#ff0000"`, puts in the layers, as in `f = {
    /// food = 5 }`.
    pub legend: IndexMap<String, Paint>,
    /// Shapes that are painted on the map at the start of each trial. The default is the world's own patches, or none if
    /// there is a `map` or an `image`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<Patch>", length(max = 1000))]
    pub patches: Option<Vec<Patch>>,
}

/// What is at the edges of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Edges {
    /// A wall surrounds the map.
    #[default]
    Walls,
    /// What leaves at one edge comes in at the other.
    Torus,
}

/// Layers on a grid. A copy costs nothing until it is changed.
#[derive(Clone, Debug)]
pub struct Map {
    /// The shape of the map.
    pub grid: Arc<Grid>,
    /// The ground, the colours, and then the rest.
    pub layers: Vec<Layer>,
}

impl MapSettings {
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
        let misfit = "the world's own patches do not fit a map of this size; give `patches` of your own";
        let blame = |it: Invalid| if are_given { it.within("patches") } else { Invalid::at("size", misfit) };
        Patch::check_all(patches, &map).map_err(blame)?;
        Ok(map)
    }

    /// A copy of a map, with the patches of one trial.
    pub fn patched(&self, map: &Map, stream: &mut Stream) -> Map {
        let mut map = map.clone();
        self.patches.iter().flatten().for_each(|patch| patch.paint(&mut map, stream));
        map
    }

    fn blank(&self, grid: Grid, timestep: f64) -> Result<Map, Invalid> {
        let mut all: IndexMap<&str, LayerSettings> = USUAL.map(|it| (it, LayerSettings::default())).into();
        for (name, settings) in &self.layers {
            let (index, _) = all.insert_full(name, *settings);
            let fault = match index {
                GROUND | COLOUR if *settings != LayerSettings::default() => {
                    Err(format!("\"{name}\" holds no amounts, and so cannot spread, fade or be directed"))
                }
                MOST_LAYERS.. => Err(format!("a map has at most {MOST_LAYERS} layers")),
                _ if settings.diffusion * timestep > 0.25 => Err(format!(
                    "with steps of {timestep} s, diffusion is at most {:.3}; or shorten the timestep",
                    0.25 / timestep
                )),
                _ => check_name("a layer", name),
            };
            fault.map_err(|why| Invalid::at(name, why).within("layers"))?;
        }
        let layers = all.into_iter().map(|(name, settings)| Layer::new(name, settings, &grid)).collect();
        Ok(Map { grid: Arc::new(grid), layers })
    }
}

impl Map {
    /// The index of a layer. The error says which layers there are.
    pub(crate) fn layer(&self, name: &str) -> Result<usize, String> {
        let names = || self.layers.iter().map(|layer| layer.name.as_str());
        let unknown = || format!("the world has no layer \"{name}\"; {}", suggestion(name, names()));
        names().position(|it| it == name).ok_or_else(unknown)
    }

    /// The index and the value of each layer that a paint sets.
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

/// Checks the name of a layer, a sensor or a group, which goes into the names of readings and into tables.
pub(crate) fn check_name(what: &str, name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if is_plain && name.len() <= 40 {
        return Ok(());
    }
    Err(format!(
        "{what} cannot be called {name:?}; its name is up to 40 letters, digits, - and _, and begins with a letter"
    ))
}
