//! One rover's state.

use std::f32::consts::{PI, TAU};

use glam::DVec2;

use crate::Cell;
use crate::grid::cell_of;

/// Where a rover is, and how it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The position, in metres.
    pub position: DVec2,
    heading: f32,
    /// The cosine and sine of the heading.
    facing: [f32; 2],
}

impl Pose {
    /// A pose with a heading in radians, anticlockwise from X.
    #[inline]
    pub fn new(position: DVec2, heading: f32) -> Self {
        let heading = if heading.abs() > PI { heading - TAU * (heading / TAU).round() } else { heading };
        let (sine, cosine) = libm::sincosf(heading);
        Self { position, heading, facing: [cosine, sine] }
    }

    /// The heading in radians, from −π to π.
    pub fn heading(&self) -> f32 {
        self.heading
    }

    /// The heading to the nearest whole degree, from 0 to 359.
    #[inline]
    pub(crate) fn degrees(&self) -> usize {
        (f64::from(self.heading).to_degrees() + 360.5) as u32 as usize % 360
    }

    /// The unit vector straight ahead.
    #[inline]
    pub fn facing(&self) -> DVec2 {
        DVec2::from(self.facing.map(f64::from))
    }

    /// A vector of the world in the rover's own axes: forward and leftward.
    #[inline]
    pub(crate) fn seen(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.facing().dot(vector), self.facing().perp_dot(vector))
    }
}

/// What a task keeps on board a rover, for its `state` sensors to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauges {
    /// The rover's charge, as a share of a full battery.
    pub energy: f64,
    /// What the rover carries, as a share of a full load.
    pub load: f32,
    /// The colour of what the rover carries.
    pub cargo: f32,
    /// What the task last told the rover.
    pub news: [f32; 4],
}

/// One rover.
#[derive(Clone, Debug)]
pub struct Rover {
    pub(crate) pose: Pose,
    pub(crate) signal: f32,
    /// The rover's number, which is never reused. Ids count from 0, in order of arrival.
    pub id: u32,
    /// The index of the rover's group.
    pub group: u8,
    /// The role that the rover shows.
    pub role: u8,
    /// Whether the rover is ready to pick things up.
    pub(crate) is_gripping: bool,
    /// Whether the rover's last move was blocked.
    pub is_bumped: bool,
    /// How many of the rover's moves have been blocked.
    pub bumps: u32,
    /// How many steps the rover has taken.
    pub(crate) age: u32,
    /// The length of the rover's last step, in metres.
    pub stride: f32,
    /// The length of the rover's whole path, in metres.
    pub travel: f64,
    /// Where the rover started.
    pub home: DVec2,
    /// Where the rover is moving to, within a step.
    pub(crate) goal: DVec2,
    /// The rover's own speed and rate of turning, as shares of its model's.
    pub(crate) gains: [f32; 2],
    /// The share of its speed that the task leaves the rover, at most 1.
    pub(crate) speed_factor: f32,
    /// A counter for the task to use.
    pub(crate) counter: u32,
    /// The rover's battery, load and news.
    pub gauges: Gauges,
}

impl Rover {
    pub(crate) fn new(id: u32, group: u8, pose: Pose, gains: [f32; 2]) -> Self {
        Self {
            pose,
            signal: 0.0,
            id,
            group,
            role: 0,
            is_gripping: false,
            is_bumped: false,
            bumps: 0,
            age: 0,
            stride: 0.0,
            travel: 0.0,
            home: pose.position,
            goal: pose.position,
            gains,
            speed_factor: 1.0,
            counter: 0,
            gauges: Gauges { energy: 1.0, load: 0.0, cargo: 0.0, news: [0.0; 4] },
        }
    }

    /// Where the rover is, and how it faces.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The cell that the rover is in.
    #[inline]
    pub fn cell(&self) -> Cell {
        cell_of(self.pose.position)
    }
}
