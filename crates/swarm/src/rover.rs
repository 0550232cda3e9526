//! One rover's state.

use std::f32::consts::{PI, TAU};

use glam::DVec2;

use crate::Cell;
use crate::grid::cell_of;

/// Where a rover is, and how it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: DVec2,
    heading: f32,
    /// Its cosine and sine.
    facing: [f32; 2],
}

impl Pose {
    /// The heading is in radians, anticlockwise from X.
    #[inline]
    pub fn new(position: DVec2, heading: f32) -> Self {
        let heading = if heading.abs() > PI { heading - TAU * (heading / TAU).round() } else { heading };
        let (sine, cosine) = libm::sincosf(heading);
        Self { position, heading, facing: [cosine, sine] }
    }

    /// From −π to π.
    pub fn heading(&self) -> f32 {
        self.heading
    }

    /// The same to the nearest whole degree, from 0 to 359.
    #[inline]
    pub(crate) fn degrees(&self) -> usize {
        (f64::from(self.heading).to_degrees() + 360.5) as u32 as usize % 360
    }

    /// The unit vector straight ahead.
    #[inline]
    pub fn facing(&self) -> DVec2 {
        DVec2::from(self.facing.map(f64::from))
    }

    /// How far forward and leftward a vector of the world goes.
    #[inline]
    pub(crate) fn seen(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.facing().dot(vector), self.facing().perp_dot(vector))
    }
}

/// What a world keeps on board a rover, for its `state` sensors to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauges {
    /// As a share of a full battery.
    pub energy: f64,
    /// As a share of a full load.
    pub load: f32,
    /// The colour of what it carries.
    pub cargo: f32,
    /// What the world has last told it.
    pub news: [f32; 4],
}

/// One rover.
#[derive(Clone, Debug)]
pub struct Rover {
    pub(crate) pose: Pose,
    pub(crate) signal: f32,
    /// It keeps it for life, and no other ever has it. They count from 0, in order of arrival.
    pub id: u32,
    /// The place of its rig.
    pub group: u8,
    /// The one that it shows.
    pub role: u8,
    /// Whether it is ready to pick things up.
    pub is_gripping: bool,
    /// Whether its last move was blocked.
    pub is_bumped: bool,
    /// How many have been.
    pub bumps: u32,
    /// How many steps it has taken.
    pub age: u32,
    /// How far its last step took it, in metres.
    pub stride: f32,
    /// And all its steps.
    pub travel: f64,
    /// Where it started.
    pub home: DVec2,
    /// Where it is moving to, within a step.
    pub(crate) goal: DVec2,
    /// Its own speed and rate of turning, as shares of its model's.
    pub(crate) build: [f32; 2],
    /// The share of its speed that the world leaves it, at most 1.
    pub vigour: f32,
    /// For the world to use.
    pub tally: u32,
    /// What is on board.
    pub gauges: Gauges,
}

impl Rover {
    pub(crate) fn new(id: u32, group: u8, pose: Pose, build: [f32; 2]) -> Self {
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
            build,
            vigour: 1.0,
            tally: 0,
            gauges: Gauges { energy: 1.0, load: 0.0, cargo: 0.0, news: [0.0; 4] },
        }
    }

    /// Where it is, and how it faces.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The one that it is in.
    #[inline]
    pub fn cell(&self) -> Cell {
        cell_of(self.pose.position)
    }
}
