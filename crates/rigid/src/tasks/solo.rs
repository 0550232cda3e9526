//! The simplest sort of task: one robot, which is judged by where it goes.

use base::Stream;
use environment::{Measure, SceneTask};
use physics::Vec3A;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::{Course, RigidScene};

/// The settings of a world for one robot, which starts at the origin and faces along X. It is given terrain, water,
/// objects, noise, several trials, fitness formulas and the measures that all worlds share.
pub trait Task: Send + Sync + 'static {
    /// The task's own measures.
    const MEASURES: &'static [Measure];

    /// The formula that scores a trial, unless a study gives another.
    const FITNESS: &'static str;

    /// The value of each of the task's own measures, in their order.
    fn measure(&self, course: &Course) -> Vec<f64>;

    /// Says why these settings cannot work together, before a study runs.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// The place that direction sensors know as `target`, with its height counted from the ground. A task has one in every
    /// trial or in none. `share` is from 0 to 1, and evenly spread over the starts of an evaluation.
    fn target(&self, _share: f64, _stream: &mut Stream) -> Option<[f64; 3]> {
        None
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Solo<T>(T);

impl<T: Task> Setup for Solo<T> {
    fn target(&self, share: f64, stream: &mut Stream) -> Option<Vec3A> {
        self.0.target(share, stream).map(|place| place.map(|it| it as f32).into())
    }
}

impl<T: Task> SceneTask<RigidScene> for Solo<T> {
    type State = ();

    const MEASURES: &'static [Measure] = T::MEASURES;
    const FITNESS: &'static str = T::FITNESS;
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, _: &mut RigidScene, _: &mut Stream) {}

    fn measure(&self, (): &(), scene: &RigidScene, robot: usize) -> Vec<f64> {
        self.0.measure(scene.course(robot))
    }

    fn check(&self) -> Result<(), String> {
        self.0.check()
    }
}

/// The distance between two points, over their first two coordinates or all three.
pub(super) fn distance(a: [f64; 3], b: [f64; 3], coordinates: usize) -> f64 {
    a.iter().zip(b).take(coordinates).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}
