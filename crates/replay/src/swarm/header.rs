//! A swarm as a log stores it. The comments are the text of the published schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Holds, ReadingLayout};

/// The compact recording of a swarm, on a flat map whose X is to the right and whose Y is up the page.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Swarm {
    /// In metres, along X and Y.
    pub size: [u32; 2],
    /// Whether what leaves at one edge comes in at the other. If not, a wall stands around the map.
    pub torus: bool,
    /// Positions are whole numbers of steps.
    pub steps_per_metre: u32,
    /// Rovers name theirs by its place in the list.
    pub groups: Vec<Group>,
    /// Those that are not empty throughout.
    pub layers: Vec<Layer>,
    /// The length of `data` once it is inflated.
    pub bytes: usize,
    /// The rovers, their readings and the layers' pictures, as a zlib stream in base64. `log-format.md` has the layout.
    pub data: String,
}

/// Rovers of one type.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Group {
    /// Its label.
    pub name: String,
    /// The names of its roles, from role 0. Some or all may have none.
    pub roles: Vec<String>,
    /// In the order of their readings.
    pub sensors: Vec<Sensor>,
    /// The names of its commands.
    pub effectors: Vec<String>,
}

/// One sensor, which may give many readings.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sensor {
    /// Its label.
    pub name: String,
    /// What its readings are, such as `"nearness"` or `{"inbox": {"words": 2}}`. `log-format.md` lists the kinds.
    #[schemars(with = "Value")]
    pub reads: ReadingLayout,
    /// One for each reading.
    pub labels: Vec<String>,
    /// In radians, anticlockwise from straight ahead.
    pub bearings: Vec<f32>,
    /// In metres.
    pub range: f32,
}

/// A value at each place of the map, as a series of pictures.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Layer {
    /// Its label.
    pub name: String,
    /// Its place among all the world's layers, the empty ones included.
    pub index: usize,
    pub holds: Holds,
    /// The side of a picture's cells, in metres.
    pub cell: u32,
    /// The frame of each picture, in rising order. The layer is empty before the first.
    pub frames: Vec<u32>,
    /// The greatest value in each picture.
    pub peaks: Vec<f32>,
}

impl From<&super::Group> for Group {
    fn from(super::Group { name, io_spec, roles }: &super::Group) -> Self {
        let sensor = |spec: &super::SensorSpec| Sensor {
            name: spec.name.clone(),
            reads: spec.reads,
            labels: spec.labels.clone(),
            bearings: spec.bearings.iter().map(|&it| it as f32).collect(),
            range: (spec.range as f32).min(f32::MAX),
        };
        Self {
            name: name.clone(),
            roles: roles.clone(),
            sensors: io_spec.instruments.iter().map(sensor).collect(),
            effectors: io_spec.effectors.clone(),
        }
    }
}
