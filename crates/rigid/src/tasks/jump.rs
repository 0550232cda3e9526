//! Jumping.

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Task;
use crate::Course;

/// Sims' jumping: get all of the body off the ground. A tower or a somersault that keeps touching it earns nothing. Lower
/// the `gravity` for the Moon's 1.62 or Mars' 3.71.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Jump {}

impl Task for Jump {
    const MEASURES: &'static [Measure] = &[
        Measure::new("clearance", "The greatest height of its lowest point above the ground, in metres."),
        Measure::new("mean_clearance", "The mean of that height over the trial. It rewards jumping again.")
            .steady(),
        Measure::new("airborne", "The seconds for which it touches nothing."),
    ];
    const FITNESS: &'static str = "clearance";

    fn measure(&self, course: &Course) -> Vec<f64> {
        let (heights, samples) =
            (course.clearances.iter().copied().map(f64::from), course.clearances.len() as f64);
        let airborne =
            heights.clone().filter(|&height| height > 0.0).count() as f64 / samples * course.seconds();
        vec![heights.clone().fold(0.0, f64::max), heights.sum::<f64>() / samples, airborne]
    }
}
