//! A random walk.

use base::Stream;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Turn};
use super::wiring::Lack;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Wanderer {
    /// The share of its top speed at which it roams.
    #[schemars(range(min = 0.0, max = 1.0))]
    pace: f64,
    /// About how many radians its heading strays in a second, while it roams.
    #[schemars(range(min = 0.0, max = 10.0))]
    meander: f64,
}

impl Default for Wanderer {
    fn default() -> Self {
        Self { pace: 1.0, meander: 0.3 }
    }
}

impl Wanderer {
    pub(super) fn roam(&self, turn: &mut Turn) -> Intent {
        Intent::to(turn.roam(self.meander) * self.pace)
    }
}

impl Script for Wanderer {
    type Wires = ();
    type Memory = ();

    fn wire(&self, _: &IoSpec) -> Result<(), Lack> {
        Ok(())
    }

    fn begin(&self, _: f64, _: &mut Stream) {}

    fn decide(&self, (): &(), (): &mut (), turn: &mut Turn) -> Intent {
        self.roam(turn)
    }
}
