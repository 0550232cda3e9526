//! The kinds of terrain, and their settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The lie of the land. It is the same in every trial.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(extend("type" = "object"))]
pub(crate) enum Terrain {
    /// A level plain.
    Flat,
    /// A plain that rises along X.
    Slope(Slope),
    /// Square stairs. They rise on all sides of a robot that is alone, and in a contest towards the centre.
    Steps(Steps),
    /// A square of random hills on a level plain: a heightfield.
    Rough(Rough),
    /// Fixed blocks, strewn at random over a square.
    Obstacles(Obstacles),
    /// No ground at all.
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Slope {
    /// Its steepness. A negative one falls.
    #[schemars(range(min = -45.0, max = 45.0))]
    pub degrees: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Steps {
    /// The height of each, in metres.
    #[schemars(range(min = 0.005, max = 2.0))]
    pub rise: f64,
    /// The depth of each, in metres.
    #[schemars(range(min = 0.05, max = 10.0))]
    pub tread: f64,
    /// How many there are. In a contest, as many of them as fit.
    #[schemars(range(min = 1, max = 25))]
    pub count: usize,
    /// The ground is level within this many metres of each start.
    #[schemars(range(min = 0.3, max = 100.0))]
    pub clearing: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Rough {
    /// The corners of its cells are at heights from 0 to this, in metres.
    #[schemars(range(min = 0.001, max = 2.0))]
    pub height: f64,
    /// The side of a cell, in metres.
    #[schemars(range(min = 0.1, max = 10.0))]
    pub cell: f64,
    #[serde(flatten)]
    pub field: Field,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Obstacles {
    /// How many there are.
    #[schemars(range(min = 1, max = 300))]
    pub count: usize,
    /// Their sides are from half of this to all of it, in metres.
    #[schemars(range(min = 0.02, max = 10.0))]
    pub width: f64,
    /// Of each, in metres.
    #[schemars(range(min = 0.005, max = 10.0))]
    pub height: f64,
    #[serde(flatten)]
    pub field: Field,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Field {
    /// The side of the square, in metres.
    #[schemars(range(min = 2.0, max = 1000.0))]
    pub extent: f64,
    /// The ground is level within this many metres of each start, and of Sims' cube.
    #[schemars(range(min = 0.3, max = 100.0))]
    pub clearing: f64,
    /// Another number gives another landscape.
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
        Self { height: 0.1, cell: 0.35, field: Field::default() }
    }
}

impl Default for Obstacles {
    fn default() -> Self {
        Self { count: 60, width: 0.5, height: 0.3, field: Field::default() }
    }
}

impl Default for Field {
    fn default() -> Self {
        Self { extent: 14.0, clearing: 0.8, landscape: 1 }
    }
}
