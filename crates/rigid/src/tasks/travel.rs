//! The tasks of locomotion.

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Task;
use super::solo::distance;
use crate::Course;

const ALONG_THE_GROUND: Measure = Measure::new(
    "distance",
    "How far the robot's centre of mass ends from its start, horizontally, in metres.",
);
const LATE_SPEED: Measure = Measure::new(
    "late_speed",
    "The distance gained in the second half of the trial, in m/s. A single fall or lunge earns none.",
)
.steady();

/// The values of the measures `distance` and `late_speed`.
fn progress(course: &Course, coordinates: usize) -> Vec<f64> {
    let path = course.path();
    let [start, middle, end] = [0, (path.len() - 1) / 2, path.len() - 1].map(|sample| path[sample]);
    vec![distance(start, end, coordinates), distance(middle, end, coordinates) / (course.seconds() / 2.0)]
}

/// Sims' walking: travel as far as possible over the ground, in any direction.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Walk {}

impl Task for Walk {
    const MEASURES: &'static [Measure] = &[
        ALONG_THE_GROUND,
        LATE_SPEED,
        Measure::signed(
            "origins_forward",
            "How far the mean of the parts' origins has moved along X, in metres, as Richter measured.",
        ),
        Measure::signed("origins_height", "The final Z of the mean of the parts' origins, in metres.")
            .steady(),
    ];
    const FITNESS: &'static str = "distance";

    fn measure(&self, course: &Course) -> Vec<f64> {
        let [start, end] = course.origins;
        [progress(course, 2), vec![(end.x - start.x).into(), end.z.into()]].concat()
    }
}

/// Sims' swimming: travel as far as possible through water, in any direction. There is no ground and no gravity.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Swim {}

impl Task for Swim {
    const MEASURES: &'static [Measure] =
        &[Measure::new("distance", "How far the centre of mass ends from its start, in metres."), LATE_SPEED];
    const FITNESS: &'static str = "distance";

    fn measure(&self, course: &Course) -> Vec<f64> {
        progress(course, 3)
    }
}

/// Richter's first world, for the `ball`: travel as far as possible along X.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Push {}

impl Task for Push {
    const MEASURES: &'static [Measure] = &[ALONG_THE_GROUND, LATE_SPEED];
    const FITNESS: &'static str = "forward";

    fn measure(&self, course: &Course) -> Vec<f64> {
        progress(course, 2)
    }
}
