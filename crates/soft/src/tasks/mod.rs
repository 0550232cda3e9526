//! Evolution Gym's tasks: where a robot starts, what it observes, what is rewarded, and when an episode ends.

mod catalogue;
mod geometry;
mod observation;
mod progress;
mod worlds;

use std::f64::consts::PI;

use glam::DVec2;

pub(crate) use self::catalogue::TASKS;
pub(crate) use self::observation::Channel;
pub(crate) use self::progress::{Ending, Progress};
use crate::VOXEL;
use crate::object::Place;

#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub name: &'static str,
    /// The steps in an episode that does not end early.
    pub steps: u32,
    /// The lower left corner of the robot's grid.
    pub start: Place,
    pub observation: &'static [Channel],
    /// The reward for a step, from the states before and after it.
    reward: fn(&Pose, &Pose) -> f64,
    /// A line that finishes the task.
    pub finish: Option<Finish>,
    failures: &'static [Failure],
    /// The name of the object that the robot must move.
    pub object: Option<&'static str>,
    /// What gives the robot's [`Pose::size`].
    size: Option<fn(&[DVec2]) -> f64>,
    pub chance: Chance,
}

/// A test that ends an episode without success, and the reward that it then adds.
type Failure = (fn(&Pose) -> bool, f64);

/// What is drawn at random for each episode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Chance {
    Nothing,
    /// A series of places to walk to.
    Goals,
    /// One shift of the package and the pegs.
    Drop,
}

#[derive(Clone, Copy)]
pub(crate) struct Finish {
    /// How far the line is from the origin, in metres.
    pub line: f64,
    is_crossed: fn(&Pose, f64) -> bool,
    bonus: f64,
}

/// All that a reward may depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    /// The robot's centre.
    pub x: f64,
    pub y: f64,
    /// The robot's angle, if the task observes that.
    angle: f64,
    /// The centre of the task's object.
    object: DVec2,
    /// The area, the width or the height of the robot, for the tasks that change its shape.
    size: f64,
}

impl Pose {
    /// Whether the robot has turned by more than this angle, either way.
    fn has_turned(&self, angle: f64) -> bool {
        self.angle > angle && self.angle < 2.0 * PI - angle
    }
}

impl Task {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        TASKS.iter().find(|it| it.name == name)
    }

    /// Whether the corner of the robot's grid has crossed the finishing line already.
    pub(crate) fn starts_beyond_its_finish(&self) -> bool {
        let [x, y] = self.start.map(|it| it as f64 * VOXEL);
        let start = Pose { x, y, object: DVec2::INFINITY, ..Pose::default() };
        self.finish.is_some_and(|it| (it.is_crossed)(&start, it.line))
    }

    /// Whether constant actions are a proper answer to the task.
    pub(crate) fn asks_for_a_pose(&self) -> bool {
        self.size.is_some() || self.name == "Balancer-v0"
    }
}
