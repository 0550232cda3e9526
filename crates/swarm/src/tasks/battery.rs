//! Rovers use up energy, and die without it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Rover;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub(super) struct Battery {
    /// The seconds for which a full battery lasts a rover that stands still.
    #[schemars(range(min = 0.1, max = 1e6))]
    pub idle_seconds: f64,
    /// The metres of driving that use up one, on top of that.
    #[schemars(range(min = 0.1, max = 1e6))]
    pub drive_metres: f64,
}

impl Battery {
    /// Takes what a rover's last step has cost, or else all that it has, and returns that.
    pub(super) fn drain(self, rover: &mut Rover, timestep: f64) -> f64 {
        let cost = (timestep / self.idle_seconds + f64::from(rover.stride) / self.drive_metres)
            .min(rover.gauges.energy);
        rover.gauges.energy -= cost;
        cost
    }
}
