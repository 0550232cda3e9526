//! The kinds of terrain, and their settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The shape of the ground. It is the same in every trial.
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

impl Default for Area {
    fn default() -> Self {
        Self { extent: 14.0, clearing: 0.8, landscape: 1 }
    }
}
