//! Rovers use up energy, and die without it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Rover;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub(super) struct Battery {
    /// How long a full battery lasts in a rover that stands still, in seconds.
    #[schemars(range(min = 0.1, max = 1e6))]
    pub idle_seconds: f64,
    /// The distance of driving that uses up one full battery, in metres. This adds to the idle drain.
    #[schemars(range(min = 0.1, max = 1e6))]
    pub drive_metres: f64,
}

impl Battery {
    /// Takes the cost of a rover's last step from its battery, or else all that is left, and returns the amount.
    pub(super) fn drain(self, rover: &mut Rover, timestep: f64) -> f64 {
        let cost = (timestep / self.idle_seconds + f64::from(rover.stride) / self.drive_metres)
            .min(rover.gauges.energy);
        rover.gauges.energy -= cost;
        cost
    }
}
