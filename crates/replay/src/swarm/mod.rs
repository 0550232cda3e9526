//! The compact recording of a swarm. `docs/log-format.md` describes its bytes, and the viewer reads them.

mod header;
mod io_spec;
mod layers;
mod playback;
mod readings;
mod rovers;
mod tape;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::header::Swarm;
pub use self::io_spec::{IoSpec, ReadingLayout, SensorSpec};
pub(crate) use self::layers::Picture;
pub use self::playback::{LayerPictures, SwarmPlayback};
pub use self::tape::SwarmRecording;

/// All of a swarm's world that holds for the whole recording.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The size of the map, in cells of a metre, along X and Y.
    pub size: [u32; 2],
    /// Whether what leaves at one edge comes in at the other. If not, a wall stands around the map.
    pub is_torus: bool,
    /// The groups of rovers. The first is the study's own.
    pub groups: Vec<Group>,
    /// The layers of the map. The first is the ground.
    pub layers: Vec<Layer>,
}

/// Rovers of one type.
#[derive(Clone, Debug)]
pub struct Group {
    /// The study's name for the group.
    pub name: String,
    /// The sensors and effectors of the group's rovers.
    pub io_spec: IoSpec,
    /// What the group's brain calls each role, from 0. It may name none.
    pub roles: Vec<String>,
}

/// A named value in each cell.
#[derive(Clone, Debug)]
pub struct Layer {
    /// The study's name for the layer.
    pub name: String,
    /// What the layer's values are.
    pub holds: Holds,
}

/// `walls` never change. `colours` are whole numbers that tell things apart. `trails` are `amounts` with directions.
// That is the text of the published schema. Any value but 0 is a wall, colours go up to 255, and no amount is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Content", rename_all = "lowercase")]
#[expect(missing_docs, reason = "the schema of the log explains them")]
pub enum Holds {
    Walls,
    Colours,
    Amounts,
    Trails,
}

/// A swarm at one moment.
pub trait Moment {
    /// Every rover, in rising order of id. An id is never used twice, and new ones are greater than all before.
    fn rovers(&self) -> Vec<RoverState>;

    /// The readings that a rover has now, and then its last commands.
    fn signals(&self, id: u32) -> Vec<f32>;

    /// The values in one row of a layer, from X = 0. It is empty if all are 0.
    fn row(&self, layer: usize, y: u32) -> &[f32];

    /// The X and Y parts of the directions in one row of a layer of trails. A direction's length is at most the amount.
    fn directions(&self, layer: usize, y: u32) -> [&[f32]; 2];
}

/// The state of a rover in one frame.
#[derive(Clone, Copy, Debug)]
pub struct RoverState {
    /// The rover's id, which it keeps for life.
    pub id: u32,
    /// The index of the rover's group.
    pub group: u8,
    /// The rover's position, in metres, from 0 up to the map's size.
    pub position: [f64; 2],
    /// The rover's heading, in radians, anticlockwise from X.
    pub heading: f32,
    /// The rover's role, from 0 to [`IoSpec::ROLES`].
    pub role: u8,
    /// Whether the rover carries a load.
    pub is_laden: bool,
}
