//! Gathering several resources for a base, after Malyshev (2017).
//!
//! A source in sight is worth `f = c_t f_t + c_n f_n + c_g f_g`, which is equation 1 of Rovbo and Ovsyannikova (2018). They
//! do not give the three functions. Here `f_t` is the share of its patience that the rover has used, `f_n` is the base's
//! need of that resource when the rover left, and `f_g` is 1 for the resource that is the rover's own goal.

use base::Stream;
use glam::DVec2;
use replay::swarm::{IoSpec, ReadingLayout};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick};
use super::wanderer::Wanderer;
use super::wiring::{Eyes, Missing, effector, instrument, reading};
use crate::ray::towards;
use crate::social::Sight;

/// The rover grips within this distance of the source that it has chosen, in metres.
const REACH: f64 = 2.0;
/// While it is being charged, the rover waits at the base until its battery is this full.
const CHARGED: f64 = 0.95;
const RESOURCES: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Gatherer {
    #[serde(flatten)]
    walk: Wanderer,
    /// `c_t`: the weight of the time that the rover has spent searching. The three weights count as shares of their sum.
    #[schemars(range(min = 0.0, max = 1.0))]
    time: f64,
    /// `c_n`: the weight of the base's needs.
    #[schemars(range(min = 0.0, max = 1.0))]
    need: f64,
    /// `c_g`: the weight of the rover's own goal, which is one resource, chosen at random for life.
    #[schemars(range(min = 0.0, max = 1.0))]
    goal: f64,
    /// The least worth at which the rover takes from a source that it sees.
    #[schemars(range(min = 0.0, max = 1.0))]
    threshold: f64,
    /// The seconds of searching after which time counts in full.
    #[schemars(range(min = 0.1, max = 3600.0))]
    patience: f64,
    /// The rover turns home when its battery is down to this share.
    #[schemars(range(min = 0.0, max = 1.0))]
    reserve: f64,
}

impl Default for Gatherer {
    fn default() -> Self {
        let walk = Wanderer::default();
        Self { walk, time: 1.0, need: 1.0, goal: 1.0, threshold: 0.5, patience: 20.0, reserve: 0.25 }
    }
}

pub(super) struct Wires {
    eyes: Eyes,
    base: usize,
    home: usize,
    energy: usize,
    load: usize,
    needs: usize,
    grip: usize,
}

#[derive(Clone)]
pub(super) struct Trip {
    /// The rover's goal, as a position from 0 to 1 among the resources that the base needs.
    goal: f64,
    seconds: f64,
    /// The rover's charge at the last step, and when it was last at the base.
    energy: [f64; 2],
}

impl Script for Gatherer {
    type Wires = Wires;
    type Memory = Trip;

    fn wire(&self, io_spec: &IoSpec) -> Result<Wires, Missing> {
        let needs = Some(instrument(io_spec, "needs", ReadingLayout::State)?)
            .filter(|it| it.labels.len() == RESOURCES);
        Ok(Wires {
            eyes: Eyes::of(io_spec)?,
            base: reading(io_spec, "base", ReadingLayout::Point)?,
            home: reading(io_spec, "home", ReadingLayout::Home)?,
            energy: reading(io_spec, "energy", ReadingLayout::State)?,
            load: reading(io_spec, "load", ReadingLayout::State)?,
            needs: needs.ok_or("its sensor \"needs\" to be of \"news\"")?.first,
            grip: effector(io_spec, "grip")?,
        })
    }

    fn begin(&self, _: f64, stream: &mut Stream) -> Trip {
        Trip { goal: stream.unit().into(), seconds: 0.0, energy: [1.0; 2] }
    }

    fn decide(&self, wires: &Wires, trip: &mut Trip, tick: &mut Tick) -> Intent {
        let (energy, is_at_base) = (tick.read(wires.energy), tick.read(wires.base) > 0.0);
        let is_charging = energy > std::mem::replace(&mut trip.energy[0], energy) && energy < CHARGED;
        (trip.seconds, trip.energy[1]) =
            if is_at_base { (0.0, energy) } else { (trip.seconds + tick.period, trip.energy[1]) };
        if is_charging {
            return Intent::to(DVec2::ZERO).in_role(2);
        }
        // There is no use in going back to a base that had no charge to give.
        let is_low = energy < self.reserve && trip.energy[1] > 2.0 * self.reserve;
        if tick.read(wires.load) > 0.0 || is_low {
            return Intent::to(tick.vector(wires.home)).in_role(1);
        }
        let needs = &tick.readings[wires.needs..][..RESOURCES];
        let rated =
            wires.eyes.sights(tick.readings).filter_map(|it| Some((self.worth(it, needs, trip)?, it)));
        let best = rated
            .filter(|it| it.0 >= self.threshold)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.distance.total_cmp(&a.1.distance)));
        let Some((_, source)) = best else { return self.walk.roam(tick) };
        tick.commands[wires.grip] = u8::from(source.distance < REACH).into();
        Intent::to(towards(source.bearing))
    }

    fn roles(&self) -> &'static [&'static str] {
        &["searching", "homing", "charging"]
    }
}

impl Gatherer {
    /// The worth of a source. A colour that the base has no need of at all is no resource, and has none.
    fn worth(&self, source: Sight, needs: &[f32], trip: &Trip) -> Option<f64> {
        let (resource, resources) =
            (usize::from(source.colour) - 1, needs.iter().filter(|&&it| it > 0.0).count());
        let need = f64::from(*needs.get(resource).filter(|&&it| it > 0.0)?);
        let is_goal = resource == (trip.goal * resources as f64) as usize;
        let sum = self.time * (trip.seconds / self.patience).min(1.0)
            + self.need * need
            + self.goal * f64::from(u8::from(is_goal));
        Some(sum / (self.time + self.need + self.goal).max(f64::MIN_POSITIVE))
    }
}
