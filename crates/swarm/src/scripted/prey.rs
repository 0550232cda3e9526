//! A prey that grazes and flees.

use base::Stream;
use glam::DVec2;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick};
use super::wiring::{Eyes, Missing};
use crate::ray::towards;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Prey {
    /// The rover's speed while it roams, as a share of its top speed.
    #[schemars(range(min = 0.0, max = 1.0))]
    pace: f64,
    /// Roughly how far the rover's heading strays in a second while it roams, in radians.
    #[schemars(range(min = 0.0, max = 10.0))]
    meander: f64,
    /// The colour of the prey's own kind, from which it does not flee.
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

    fn wire(&self, io_spec: &IoSpec) -> Result<Eyes, Missing> {
        Eyes::of(io_spec)
    }

    fn begin(&self, _: f64, _: &mut Stream) {}

    fn decide(&self, eyes: &Eyes, (): &mut (), tick: &mut Tick) -> Intent {
        let threats = eyes.sights(tick.readings).filter(|sight| sight.colour != self.kin);
        let threat: DVec2 = threats.map(|it| towards(it.bearing) / (it.distance * it.distance)).sum();
        match threat.try_normalize() {
            Some(danger) => Intent::to(-danger).in_role(1),
            None => Intent::to(tick.roam(self.meander) * self.pace),
        }
    }

    fn roles(&self) -> &'static [&'static str] {
        &["grazing", "fleeing"]
    }
}
