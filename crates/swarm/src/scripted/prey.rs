//! What hunters hunt.

use base::Stream;
use glam::DVec2;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Turn};
use super::wiring::{Eyes, Lack, towards};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Prey {
    /// The share of its top speed at which it roams.
    #[schemars(range(min = 0.0, max = 1.0))]
    pace: f64,
    /// About how many radians its heading strays in a second, while it roams.
    #[schemars(range(min = 0.0, max = 10.0))]
    meander: f64,
    /// The colour of its own kind, which it does not fear.
    #[schemars(range(min = 0, max = 255))]
    kin: u8,
}

impl Default for Prey {
    fn default() -> Self {
        Self { pace: 0.15, meander: 0.8, kin: 2 }
    }
}

impl Script for Prey {
    type Wires = Eyes;
    type Memory = ();

    fn wire(&self, io_spec: &IoSpec) -> Result<Eyes, Lack> {
        Eyes::of(io_spec)
    }

    fn begin(&self, _: f64, _: &mut Stream) {}

    fn decide(&self, eyes: &Eyes, (): &mut (), turn: &mut Turn) -> Intent {
        let threats = eyes.sights(turn.readings).filter(|sight| sight.colour != self.kin);
        let dread: DVec2 = threats.map(|it| towards(it.bearing) / (it.distance * it.distance)).sum();
        match dread.try_normalize() {
            Some(danger) => Intent::to(-danger).in_role(1),
            None => Intent::to(turn.roam(self.meander) * self.pace),
        }
    }

    fn roles(&self) -> &'static [&'static str] {
        &["grazing", "fleeing"]
    }
}
