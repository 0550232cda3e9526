//! A random walk.

use base::Stream;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick};
use super::wiring::Missing;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Wanderer {
    /// The rover's speed while it roams, as a share of its top speed.
    #[schemars(range(min = 0.0, max = 1.0))]
    pace: f64,
    /// Roughly how far the rover's heading strays in a second while it roams, in radians.
    #[schemars(range(min = 0.0, max = 10.0))]
    meander: f64,
}

impl Default for Wanderer {
    fn default() -> Self {
        Self { pace: 1.0, meander: 0.3 }
    }
}

impl Wanderer {
    pub(super) fn roam(&self, tick: &mut Tick) -> Intent {
        Intent::to(tick.roam(self.meander) * self.pace)
    }
}

impl Script for Wanderer {
    type Wires = ();
    type Memory = ();

    fn wire(&self, _: &IoSpec) -> Result<(), Missing> {
        Ok(())
    }

    fn begin(&self, _: f64, _: &mut Stream) {}

    fn decide(&self, (): &(), (): &mut (), tick: &mut Tick) -> Intent {
        self.roam(tick)
    }
}
