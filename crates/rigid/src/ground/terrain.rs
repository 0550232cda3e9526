//! The kinds of terrain, and their settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scenery::Coordinate;

/// The shape of the ground.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(extend("type" = "object"))]
pub(crate) enum Terrain {
    /// Level ground.
    Flat,
    /// Flat ground that rises along X.
    Slope(Slope),
    /// Square stairs. They rise on all sides of a robot that is alone. In a contest, they rise towards the centre.
    Steps(Steps),
    /// A square of random hills (a heightfield) on level ground.
    Rough(Rough),
    /// Fixed blocks, scattered at random over a square.
    Obstacles(Obstacles),
    /// Square trenches, one around another, about the origin.
    Gaps(Gaps),
    /// One oblong hole in level ground. A robot that starts over it starts at its bottom.
    Pit(Pit),
    /// Hills whose heights are the brightness of an image.
    Image(Image),
    /// No ground at all.
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Slope {
    /// The angle of the slope, in degrees. A negative slope falls along X.
    #[schemars(range(min = -45.0, max = 45.0))]
    pub degrees: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Steps {
    /// The height of each step, in metres.
    #[schemars(range(min = 0.005, max = 2.0))]
    pub rise: f64,
    /// The depth of each step, in metres.
    #[schemars(range(min = 0.05, max = 10.0))]
    pub tread: f64,
    /// The number of steps. A contest has as many of them as fit.
    #[schemars(range(min = 1, max = 25))]
    pub count: usize,
    /// The ground is level within this many metres of each start.
    #[schemars(range(min = 0.3, max = 100.0))]
    pub clearing: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Rough {
    /// The greatest height of the hills, in metres. Each corner of a cell has a random height up to this.
    #[schemars(range(min = 0.001, max = 2.0))]
    pub height: f64,
    /// The side of each cell of the heightfield, in metres.
    #[schemars(range(min = 0.1, max = 10.0))]
    pub cell: f64,
    #[serde(flatten)]
    pub area: Area,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Obstacles {
    /// The number of blocks.
    #[schemars(range(min = 1, max = 300))]
    pub count: usize,
    /// The greatest width of a block, in metres. Each side is between half of this and all of it.
    #[schemars(range(min = 0.02, max = 10.0))]
    pub width: f64,
    /// The height of each block, in metres.
    #[schemars(range(min = 0.005, max = 10.0))]
    pub height: f64,
    #[serde(flatten)]
    pub area: Area,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Gaps {
    /// The width of each gap, in metres. At 0 the ground is whole.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub width: f64,
    /// The depth of each gap, in metres.
    #[schemars(range(min = 0.01, max = 10.0))]
    pub depth: f64,
    /// The width of the ground between two gaps, in metres.
    #[schemars(range(min = 0.05, max = 10.0))]
    pub spacing: f64,
    /// The number of gaps.
    #[schemars(range(min = 1, max = 25))]
    pub count: usize,
    /// The distance from the origin to the first gap, in metres.
    #[schemars(range(min = 0.3, max = 100.0))]
    pub clearing: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Pit {
    /// The x and y of the pit's centre, in metres.
    pub position: [Coordinate; 2],
    /// The pit's length along X and its width along Y, in metres.
    #[schemars(inner(range(min = 0.01, max = 100.0)))]
    pub size: [f64; 2],
    /// The depth of the pit, in metres.
    #[schemars(range(min = 0.005, max = 10.0))]
    pub depth: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Image {
    /// The path of a PNG file, relative to the study file. Its top edge is towards +Y. The results folder keeps a copy.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The height of white, in metres. Black is level ground.
    #[schemars(range(min = 0.001, max = 100.0))]
    pub height: f64,
    /// The length of the image's longer side, in metres. Its centre is at the origin.
    #[schemars(range(min = 1.0, max = 1000.0))]
    pub extent: f64,
    /// The ground within this many metres of each start is levelled, at the height of that start.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub clearing: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Area {
    /// The side of the square that the terrain covers, in metres.
    #[schemars(range(min = 2.0, max = 1000.0))]
    pub extent: f64,
    /// The ground is level within this many metres of each start, and of the cube in the `cube` world.
    #[schemars(range(min = 0.3, max = 100.0))]
    pub clearing: f64,
    /// The random seed of the terrain. Another number gives another landscape.
    #[schemars(range(min = 0, max = 4_294_967_295_u32))]
    pub landscape: u32,
}

impl Default for Slope {
    fn default() -> Self {
        Self { degrees: 10.0 }
    }
}

impl Default for Steps {
    fn default() -> Self {
        Self { rise: 0.04, tread: 0.4, count: 10, clearing: 0.8 }
    }
}

impl Default for Rough {
    fn default() -> Self {
        Self { height: 0.1, cell: 0.35, area: Area::default() }
    }
}

impl Default for Obstacles {
    fn default() -> Self {
        Self { count: 60, width: 0.5, height: 0.3, area: Area::default() }
    }
}

impl Default for Gaps {
    fn default() -> Self {
        Self { width: 0.15, depth: 0.5, spacing: 0.9, count: 8, clearing: 0.7 }
    }
}

impl Default for Pit {
    fn default() -> Self {
        Self { position: [2.0, 0.0].map(Coordinate), size: [1.0, 4.0], depth: 0.15 }
    }
}

impl Default for Image {
    fn default() -> Self {
        Self { path: String::new(), height: 0.5, extent: 14.0, clearing: 0.8 }
    }
}

impl Default for Area {
    fn default() -> Self {
        Self { extent: 14.0, clearing: 0.8, landscape: 1 }
    }
}
