//! Reynolds' (1987) three rules, with nothing but a signal and a compass.

use base::Stream;
use glam::DVec2;
use replay::swarm::{IoSpec, ReadingLayout};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick};
use super::wiring::{Fan, Missing, effector, instrument, reading};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Flocker {
    /// The rover's speed while it roams, as a share of its top speed.
    #[schemars(range(min = 0.0, max = 1.0))]
    pace: f64,
    /// Roughly how far the rover's heading strays in a second while it roams, in radians.
    #[schemars(range(min = 0.0, max = 10.0))]
    meander: f64,
    /// How strongly the rover turns to match its neighbours' headings, per second.
    #[schemars(range(min = 0.0, max = 10.0))]
    alignment: f64,
    /// How strongly the rover turns towards neighbours that are too far, and away from those that are too near.
    #[schemars(range(min = 0.0, max = 10.0))]
    cohesion: f64,
    /// The distance that the rover tries to keep from its neighbours, as a share of its radio's range.
    #[schemars(range(min = 0.0, max = 1.0))]
    spacing: f64,
}

impl Default for Flocker {
    fn default() -> Self {
        Self { pace: 1.0, meander: 0.1, alignment: 1.0, cohesion: 1.0, spacing: 0.6 }
    }
}

pub(super) struct Wires {
    heading: usize,
    neighbours: Fan,
    signal: usize,
}

impl Script for Flocker {
    type Wires = Wires;
    type Memory = ();

    fn wire(&self, io_spec: &IoSpec) -> Result<Wires, Missing> {
        Ok(Wires {
            heading: reading(io_spec, "pose", ReadingLayout::Position)? + 2,
            neighbours: Fan::of(instrument(io_spec, "neighbours", ReadingLayout::Signals)?),
            signal: effector(io_spec, "signal")?,
        })
    }

    fn begin(&self, _: f64, _: &mut Stream) {}

    #[inline]
    fn decide(&self, wires: &Wires, (): &mut (), tick: &mut Tick) -> Intent {
        // Headings are in half turns, from −1 to 1. A signal of 0 would be silence.
        let own = tick.readings[wires.heading];
        tick.commands[wires.signal] = if own == 0.0 { f32::MIN_POSITIVE } else { own };

        let mut pull = 0.0;
        for (sector, direction) in wires.neighbours.directions.iter().enumerate() {
            let [heading, nearness] = tick.vector(wires.neighbours.first + 2 * sector).into();
            let apart = heading - f64::from(own);
            let apart = apart - 2_f64.copysign(apart) * f64::from(u8::from(apart.abs() > 1.0));
            let turning = self.alignment * apart * std::f64::consts::PI
                + self.cohesion * (1.0 - nearness - self.spacing) * direction.y;
            pull += turning * f64::from(u8::from(heading != 0.0));
        }
        let way = tick.roam(self.meander) + DVec2::Y * pull * tick.period / 2.0;
        Intent::to(way * self.pace).in_role((own * 4.0 + 8.5) as usize % 8)
    }

    fn roles(&self) -> &'static [&'static str] {
        &["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"]
    }
}
