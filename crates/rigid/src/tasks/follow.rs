//! Following a light.

use base::Stream;
use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Task;
use super::solo::distance;
use crate::Course;

/// Sims' following: make for a light, which direction sensors know as `target`. It is somewhere else at each start, and
/// the starts of an evaluation share the bearings evenly.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Follow {
    /// From the robot's start to the light, in metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    light_distance: f64,
    /// The light is up to this far to either side of X.
    #[schemars(range(min = 0.0, max = 180.0))]
    bearing_degrees: f64,
    /// Of the light above the ground, in metres.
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
        Measure::new(
            "distance",
            "From its centre of mass to the light at the end, along the ground, in metres.",
        ),
        Measure::signed("approach", "Its mean speed towards the light, in m/s.").steady(),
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
