//! The meaning of the numbers that pass between a rover and its brain, which scripts and viewers rely on.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A rover's sensors and effectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IoSpec {
    /// The sensors, in the order of their readings.
    pub instruments: Vec<SensorSpec>,
    /// `forward` and `turn`, and then any of `signal`, `grip`, `role`, `mark.LAYER`, `send` and `word.1` onwards.
    pub effectors: Vec<String>,
    /// The speed when `forward` is 1, in m/s.
    pub speed: f64,
    /// The rate of turn when `turn` is 1, in rad/s, anticlockwise.
    pub turn_rate: f64,
}

/// One sensor, which may give many readings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SensorSpec {
    /// The study's name for the sensor.
    pub name: String,
    /// What the sensor's readings are.
    pub reads: ReadingLayout,
    /// The index of the sensor's first reading among the rover's readings.
    pub first: usize,
    /// A label for each reading.
    pub labels: Vec<String>,
    /// The directions that the sensor looks in, in radians, anticlockwise from straight ahead.
    pub bearings: Vec<f64>,
    /// How far the sensor reaches, in metres.
    pub range: f64,
}

/// The layout of a sensor's readings. A sensor that finds nothing reads 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReadingLayout {
    /// For each bearing: 1 − distance / range, of the first thing that way.
    Nearness,
    /// For each bearing: its distance.
    Distance,
    /// For each bearing: its value.
    Value,
    /// For each bearing: its value, and then its distance.
    Sight,
    /// The value of the cell that is `range` away on its one bearing.
    Point,
    /// The value of the cell that is `range` away, and then the forward and leftward parts of the trail's direction there.
    Trail,
    /// X and Y from the map's centre, divided by `range`; the heading, divided by π; its cosine, and its sine.
    Position,
    /// The forward and leftward parts of the direction to where the rover started, and the distance, divided by `range`.
    Home,
    /// Numbers from on board.
    State,
    /// For the sector about each bearing: the signal of the nearest sender, and 1 − distance / range.
    Signals,
    /// For each message, nearest first: 1, how far forward and leftward its sender is, divided by `range`, and its words.
    Inbox {
        /// The number of words in each message.
        words: usize,
    },
}

impl SensorSpec {
    /// The indices of the sensor's readings among the rover's readings.
    pub fn places(&self) -> Range<usize> {
        self.first..self.first + self.labels.len()
    }
}

impl IoSpec {
    /// The number of roles besides role 0. The effector `role` shows a role as its number divided by this.
    pub const ROLES: u8 = 8;

    /// How many readings there are.
    pub fn readings(&self) -> usize {
        self.instruments.last().map_or(0, |last| last.places().end)
    }

    /// The index of the effector with this name.
    pub fn effector(&self, name: &str) -> Option<usize> {
        self.effectors.iter().position(|it| it == name)
    }
}
