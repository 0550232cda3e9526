//! What the numbers mean that pass between a rover and its brain. Scripts are wired by it, and viewers draw by it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A rover's sensors and effectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IoSpec {
    /// In the order of their readings.
    pub instruments: Vec<SensorSpec>,
    /// `forward` and `turn`, and then any of `signal`, `grip`, `role`, `mark.LAYER`, `send` and `word.1` onwards.
    pub effectors: Vec<String>,
    /// When `forward` is 1, in m/s.
    pub speed: f64,
    /// When `turn` is 1, in rad/s, anticlockwise.
    pub turn_rate: f64,
}

/// One sensor, which may give many readings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SensorSpec {
    /// The study's name for it.
    pub name: String,
    /// What its readings are.
    pub reads: ReadingLayout,
    /// The place of the first of them among the rover's.
    pub first: usize,
    /// What people call each of them.
    pub labels: Vec<String>,
    /// In radians, anticlockwise from straight ahead.
    pub bearings: Vec<f64>,
    /// In metres.
    pub range: f64,
}

/// The layout of an instrument's readings. Whatever finds nothing reads 0.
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
    /// The same, and then the forward and leftward parts of the direction of what has been laid there.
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
        /// In each message.
        words: usize,
    },
}

impl SensorSpec {
    /// The places of its readings among the rover's.
    pub fn places(&self) -> Range<usize> {
        self.first..self.first + self.labels.len()
    }
}

impl IoSpec {
    /// The effector `role` shows one of so many roles besides role 0, as its number divided by this.
    pub const ROLES: u8 = 8;

    /// How many readings there are.
    pub fn readings(&self) -> usize {
        self.instruments.last().map_or(0, |last| last.places().end)
    }

    /// The place of an effector.
    pub fn effector(&self, name: &str) -> Option<usize> {
        self.effectors.iter().position(|it| it == name)
    }
}
