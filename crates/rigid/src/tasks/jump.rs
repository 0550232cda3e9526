//! Jumping.

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Task;
use crate::Course;

/// Sims' jumping: get the whole body off the ground. A tower or a somersault that keeps touching the ground earns nothing.
/// Set `gravity` to 1.62 for the Moon, or 3.71 for Mars.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Jump {}

impl Task for Jump {
    const MEASURES: &'static [Measure] = &[
        Measure::new("clearance", "The greatest height that the robot's lowest point reaches, in metres."),
        Measure::new(
            "mean_clearance",
            "The mean height of the robot's lowest point, in metres. It rewards jumping again.",
        )
        .steady(),
        Measure::new("airborne", "The seconds for which the robot touches nothing."),
    ];
    const FITNESS: &'static str = "clearance";

    fn measure(&self, course: &Course) -> Vec<f64> {
        let heights = course.clearances.iter().copied().map(f64::from);
        let samples = course.clearances.len() as f64;
        let airborne = heights.clone().filter(|&it| it > 0.0).count() as f64 / samples * course.seconds();
        vec![heights.clone().fold(0.0, f64::max), heights.sum::<f64>() / samples, airborne]
    }
}
