//! Following a light.

use base::Stream;
use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Task;
use super::solo::distance;
use crate::Course;

/// Sims' following: move towards a light, which direction sensors know as `target`. Each start puts the light somewhere
/// else, and the starts of an evaluation cover the bearings evenly.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Follow {
    /// The distance from the robot's start to the light, in metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    light_distance: f64,
    /// The greatest angle between the X axis and the direction of the light, in degrees either way.
    #[schemars(range(min = 0.0, max = 180.0))]
    bearing_degrees: f64,
    /// The height of the light above the ground, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    light_height: f64,
}

impl Default for Follow {
    fn default() -> Self {
        Self { light_distance: 3.0, bearing_degrees: 90.0, light_height: 0.2 }
    }
}

impl Task for Follow {
    const MEASURES: &'static [Measure] = &[
        Measure::new("distance", "The robot's final horizontal distance from the light, in metres."),
        Measure::signed("approach", "The robot's mean speed towards the light, in m/s.").steady(),
    ];
    const FITNESS: &'static str = "approach";

    fn target(&self, share: f64, _: &mut Stream) -> Option<[f64; 3]> {
        let (sine, cosine) = libm::sincos((2.0 * share - 1.0) * self.bearing_degrees.to_radians());
        Some([self.light_distance * cosine, self.light_distance * sine, self.light_height])
    }

    fn measure(&self, course: &Course) -> Vec<f64> {
        let (path, light) = (course.path(), course.target().expect("there is always a light"));
        let [start, end] = [path[0], path[path.len() - 1]].map(|place| distance(place, light, 2));
        vec![end, (start - end) / course.seconds()]
    }
}
