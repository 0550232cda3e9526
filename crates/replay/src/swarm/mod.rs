//! The compact recording of a swarm. `docs/log-format.md` describes its bytes, and the viewer reads them.

mod header;
mod io_spec;
mod layers;
mod readings;
mod rovers;
mod tape;

pub(crate) use self::header::Swarm;
pub use self::io_spec::{IoSpec, ReadingLayout, SensorSpec};
pub(crate) use self::layers::Picture;
pub use self::tape::Tape;

/// All of a swarm's world that holds for the whole recording.
#[derive(Clone, Debug)]
pub struct Setting {
    /// In cells of a metre, along X and Y.
    pub size: [u32; 2],
    /// Whether what leaves at one edge comes in at the other. If not, a wall stands around the map.
    pub is_torus: bool,
    /// The first is the study's own.
    pub groups: Vec<Group>,
    /// The first is the ground.
    pub layers: Vec<Layer>,
}

/// Rovers of one type.
#[derive(Clone, Debug)]
pub struct Group {
    /// The study's name for it.
    pub name: String,
    /// Its sensors and effectors.
    pub io_spec: IoSpec,
    /// What its brain calls each role, from 0. It may name none.
    pub roles: Vec<String>,
}

/// A named value in each cell.
#[derive(Clone, Debug)]
pub struct Layer {
    /// The study's name for it.
    pub name: String,
    /// What its values are.
    pub holds: Holds,
}

/// What a layer's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Any but 0 is a wall. They never change.
    Walls,
    /// Whole numbers from 1 to 255 that tell things apart, or 0.
    Colours,
    /// Amounts, from 0 up.
    Amounts,
    /// Amounts, each with a direction.
    Trails,
}

/// A swarm at one moment.
pub trait Moment {
    /// Every rover, in rising order of id. An id is never used twice, and new ones are greater than all before.
    fn rovers(&self) -> Vec<Sighting>;

    /// The readings that a rover has now, and then its last commands.
    fn signals(&self, id: u32) -> Vec<f32>;

    /// The values in one row of a layer, from X = 0. It is empty if all are 0.
    fn row(&self, layer: usize, y: u32) -> &[f32];

    /// The same of the X and Y parts of a layer of trails. Their length is at most the amount.
    fn directions(&self, layer: usize, y: u32) -> [&[f32]; 2];
}

/// A rover, as it is seen.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    /// It keeps it for life.
    pub id: u32,
    /// Its place among the groups.
    pub group: u8,
    /// In metres, from 0 up to the map's size.
    pub position: [f64; 2],
    /// In radians, anticlockwise from X.
    pub heading: f32,
    /// From 0 to [`IoSpec::ROLES`].
    pub role: u8,
    /// Whether it carries a load.
    pub is_laden: bool,
}
