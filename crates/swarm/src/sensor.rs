//! The kinds of sensor, and their settings.

use replay::swarm::{ReadingLayout, SensorSpec};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RoverModel;
use crate::grid::LONGEST_RANGE;

pub(crate) const MOST_SECTORS: usize = 16;

/// One of a rover's sensors. A sensor that finds nothing reads 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(extend("type" = "object"))]
pub(crate) enum Sensor {
    /// One reading: the value of one cell of a layer.
    Detector(Spot),
    /// Three readings of one cell of a directed layer: its value, and the forward and leftward parts of its direction.
    Trail(Spot),
    /// One reading of the nearest thing on a ray, or in a cone.
    Range(Cone),
    /// A reading for each ray of a fan.
    Locator(Locator),
    /// Two readings for each ray of a fan: the value of the nearest thing, and its distance in metres.
    Superlocator(Fan),
    /// Five readings: X and Y from the map's centre, the heading divided by π, its cosine and its sine.
    Position(Scale),
    /// Three readings: the forward and leftward parts of the direction to where the rover started, and the distance.
    Home(Scale),
    /// A reading of the rover's own state, such as its battery or its load.
    State(State),
    /// Two readings for each sector around the rover: the `signal` of the nearest sender heard there, and 1 −
    /// distance / `radio_range`.
    Signals(Sectors),
    /// For each message that the rover hears, nearest first: 1, how far forward and leftward the sender is as shares of
    /// `radio_range`, and the words.
    Inbox(Inbox),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Spot {
    /// The layer that the sensor reads.
    pub layer: String,
    /// The direction in which the sensor points, in degrees anticlockwise from straight ahead.
    #[schemars(range(min = -360, max = 360))]
    pub direction_degrees: i32,
    /// The distance from the rover to the cell that is read, in metres.
    #[schemars(range(min = 0.0, max = LONGEST_RANGE))]
    pub distance: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Beam {
    /// The layer that the sensor reads.
    pub layer: String,
    /// The direction in which the sensor points, in degrees anticlockwise from straight ahead.
    #[schemars(range(min = -360, max = 360))]
    pub direction_degrees: i32,
    /// How far the sensor sees, in metres. Walls hide what is behind them, in every layer.
    #[schemars(range(min = 1.0, max = LONGEST_RANGE))]
    pub range: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Cone {
    #[serde(flatten)]
    pub beam: Beam,
    /// The width of the cone in degrees. It has a ray at each whole degree, so 0 gives a single ray.
    #[schemars(range(min = 0, max = 360))]
    pub aperture_degrees: i32,
    /// What the sensor reports about the nearest thing that it finds.
    pub reads: Report,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Fan {
    #[serde(flatten)]
    pub beam: Beam,
    /// The width of the fan in degrees. Its rays go anticlockwise from its right edge or, in a full circle, from its
    /// direction.
    #[schemars(range(min = 1, max = 360))]
    pub fan_degrees: i32,
    /// The number of rays. They are evenly spread, each to the nearest whole degree.
    #[schemars(range(min = 1, max = 360))]
    pub rays: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Locator {
    #[serde(flatten)]
    pub fan: Fan,
    /// What the sensor reports about the nearest thing that it finds.
    pub reads: Report,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Report {
    /// 1 − distance / `range`.
    #[default]
    Nearness,
    /// The distance, in metres.
    Distance,
    /// The layer's value there. In `ground`, a wall is 1 and a rover is 2.
    Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Scale {
    /// The length that reads as 1, in metres.
    #[schemars(range(min = 0.001, max = 100000.0))]
    pub scale: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct State {
    /// The part of the rover's state that the sensor reads.
    pub of: StateKey,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StateKey {
    /// The share of a full battery that is left.
    #[default]
    Energy,
    /// The share of a full load that the rover carries.
    Load,
    /// The colour of what the rover carries.
    Cargo,
    /// 1 if the rover's last move was blocked, or else 0.
    Bump,
    /// Four readings of what the world last told the rover. In `energy`, they are the base's need of each resource.
    News,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Sectors {
    /// The number of equal sectors. The first is straight ahead, and the others follow anticlockwise.
    #[schemars(range(min = 1, max = MOST_SECTORS))]
    pub sectors: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Inbox {
    /// The most messages that the rover takes in one step. If more arrive, a random selection gets through.
    #[schemars(range(min = 1, max = 64))]
    pub messages: usize,
}

impl Default for Spot {
    fn default() -> Self {
        Self { layer: "light".into(), direction_degrees: 0, distance: 0.0 }
    }
}

impl Default for Beam {
    fn default() -> Self {
        Self { layer: "ground".into(), direction_degrees: 0, range: 20.0 }
    }
}

impl Default for Fan {
    fn default() -> Self {
        Self { beam: Beam::default(), fan_degrees: 360, rays: 8 }
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self { scale: 50.0 }
    }
}

impl Default for Sectors {
    fn default() -> Self {
        Self { sectors: 4 }
    }
}

impl Default for Inbox {
    fn default() -> Self {
        Self { messages: 4 }
    }
}

impl Fan {
    fn degrees(&self) -> Vec<i32> {
        let (width, rays) = (f64::from(self.fan_degrees), f64::from(self.rays));
        let turn = |ray: f64| match (self.fan_degrees, self.rays) {
            (360, _) | (_, 1) => ray * width / rays,
            _ => (ray / (rays - 1.0) - 0.5) * width,
        };
        (0..self.rays).map(|ray| self.beam.direction_degrees + turn(ray.into()).round() as i32).collect()
    }
}

impl Sensor {
    /// The layer that the sensor reads, if any.
    pub(crate) fn layer(&self) -> Option<&str> {
        match self {
            Self::Detector(spot) | Self::Trail(spot) => Some(&spot.layer),
            _ => self.beam().map(|beam| beam.layer.as_str()),
        }
    }

    fn beam(&self) -> Option<&Beam> {
        match self {
            Self::Range(Cone { beam, .. })
            | Self::Locator(Locator { fan: Fan { beam, .. }, .. })
            | Self::Superlocator(Fan { beam, .. }) => Some(beam),
            _ => None,
        }
    }

    /// The sensor's bearings, in whole degrees.
    pub(crate) fn degrees(&self) -> Vec<i32> {
        match self {
            Self::Detector(spot) | Self::Trail(spot) => vec![spot.direction_degrees],
            Self::Range(cone) => vec![cone.beam.direction_degrees],
            Self::Locator(Locator { fan, .. }) | Self::Superlocator(fan) => fan.degrees(),
            &Self::Signals(Sectors { sectors }) => Fan { rays: sectors, ..Fan::default() }.degrees(),
            _ => Vec::new(),
        }
    }

    /// The sensor as a brain sees it. `first` is the index of its first reading.
    pub(crate) fn instrument(&self, name: &str, first: usize, model: &RoverModel) -> SensorSpec {
        let reported = |report: Report| match report {
            Report::Nearness => ReadingLayout::Nearness,
            Report::Distance => ReadingLayout::Distance,
            Report::Value => ReadingLayout::Value,
        };
        let (degrees, reach) = (self.degrees(), self.beam().map_or(model.radio_range, |beam| beam.range));
        let inbox = ReadingLayout::Inbox { words: model.words };
        let (reads, range, count, parts): (_, _, _, &[&str]) = match self {
            Self::Detector(spot) => (ReadingLayout::Point, spot.distance, 1, &[""]),
            Self::Trail(spot) => (ReadingLayout::Trail, spot.distance, 1, &["", ".forward", ".left"]),
            Self::Range(Cone { reads, .. }) | Self::Locator(Locator { reads, .. }) => {
                (reported(*reads), reach, degrees.len(), &[""])
            }
            Self::Superlocator(_) => (ReadingLayout::Sight, reach, degrees.len(), &[".value", ".distance"]),
            Self::Position(it) => {
                (ReadingLayout::Position, it.scale, 1, &[".x", ".y", ".heading", ".cos", ".sin"])
            }
            Self::Home(it) => (ReadingLayout::Home, it.scale, 1, &[".forward", ".left", ".distance"]),
            Self::State(it) => {
                (ReadingLayout::State, 0.0, if it.of == StateKey::News { 4 } else { 1 }, &[""])
            }
            Self::Signals(_) => (ReadingLayout::Signals, reach, degrees.len(), &[".signal", ".nearness"]),
            Self::Inbox(it) => (inbox, reach, it.messages, &[".heard", ".forward", ".left"]),
        };
        let words =
            (1..=model.words).filter(|_| matches!(self, Self::Inbox(_))).map(|it| format!(".word.{it}"));
        let parts: Vec<String> = parts.iter().map(|&part| part.to_owned()).chain(words).collect();
        let stem = |number: usize| if count > 1 { format!("{name}.{number}") } else { name.to_owned() };
        SensorSpec {
            name: name.to_owned(),
            reads,
            first,
            labels: (1..=count).flat_map(|it| parts.iter().map(move |part| stem(it) + part)).collect(),
            bearings: degrees.into_iter().map(|it| f64::from(it).to_radians()).collect(),
            range,
        }
    }
}
