//! Foraging by directed pheromone, with two roles, after Rovbo and Malyshev (2017).

use base::Stream;
use glam::DVec2;
use replay::swarm::{IoSpec, ReadingLayout};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick};
use super::wanderer::Wanderer;
use super::wiring::{Fan, Missing, effector, instrument, reading};
use crate::social::Switching;

const SCOUT: usize = 0;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Forager {
    #[serde(flatten)]
    walk: Wanderer,
    /// How much pheromone the rover lays per second, on its way home with food.
    #[schemars(range(min = 0.0, max = 1.0))]
    marking: f64,
    /// The least pheromone that a forager follows. Scouts follow none.
    #[schemars(range(min = 0.0, max = 10.0))]
    faintest: f64,
    /// The share of a full load that a scout takes. A forager takes a full load.
    #[schemars(range(min = 0.01, max = 1.0))]
    scout_load: f64,
    /// How long a scout searches before it gives up and goes home, in seconds.
    #[schemars(range(min = 0.0, max = 3600.0))]
    scout_patience: f64,
    /// How long a forager searches before it gives up and goes home, in seconds.
    #[schemars(range(min = 0.0, max = 3600.0))]
    forager_patience: f64,
    /// The chance that a scout which comes home with food becomes a forager.
    #[schemars(range(min = 0.0, max = 1.0))]
    full_scout_switches: f64,
    /// The chance that a scout which comes home without food becomes a forager.
    #[schemars(range(min = 0.0, max = 1.0))]
    empty_scout_switches: f64,
    /// The chance that a forager which comes home with food becomes a scout.
    #[schemars(range(min = 0.0, max = 1.0))]
    full_forager_switches: f64,
    /// The chance that a forager which comes home without food becomes a scout.
    #[schemars(range(min = 0.0, max = 1.0))]
    empty_forager_switches: f64,
}

impl Default for Forager {
    fn default() -> Self {
        Self {
            walk: Wanderer::default(),
            marking: 1.0,
            faintest: 0.005,
            scout_load: 0.5,
            scout_patience: 90.0,
            forager_patience: 40.0,
            full_scout_switches: 0.9,
            empty_scout_switches: 0.5,
            full_forager_switches: 0.05,
            empty_forager_switches: 0.5,
        }
    }
}

pub(super) struct Wires {
    food: Fan,
    nest: usize,
    /// The trail sensors on the left and on the right.
    trails: [usize; 2],
    home: usize,
    load: usize,
    grip: usize,
    mark: usize,
}

#[derive(Clone)]
pub(super) struct Trip {
    role: Switching,
    seconds: f64,
    is_homing: bool,
    has_food: bool,
}

impl Script for Forager {
    type Wires = Wires;
    type Memory = Trip;

    fn wire(&self, io_spec: &IoSpec) -> Result<Wires, Missing> {
        let trail = |name| reading(io_spec, name, ReadingLayout::Trail);
        Ok(Wires {
            food: Fan::of(instrument(io_spec, "food", ReadingLayout::Nearness)?),
            nest: reading(io_spec, "nest", ReadingLayout::Point)?,
            trails: [trail("left")?, trail("right")?],
            home: reading(io_spec, "home", ReadingLayout::Home)?,
            load: reading(io_spec, "load", ReadingLayout::State)?,
            grip: effector(io_spec, "grip")?,
            mark: effector(io_spec, "mark.trail")?,
        })
    }

    fn begin(&self, _: f64, stream: &mut Stream) -> Trip {
        let chances = [
            [self.empty_scout_switches, self.full_scout_switches],
            [self.empty_forager_switches, self.full_forager_switches],
        ];
        let role = Switching::new(chances.map(|of_role| of_role.map(|it| it as f32)), stream.below(2));
        Trip { role, seconds: 0.0, is_homing: false, has_food: false }
    }

    fn decide(&self, wires: &Wires, trip: &mut Trip, tick: &mut Tick) -> Intent {
        if trip.is_homing && tick.read(wires.nest) > 0.0 {
            trip.role.conclude(trip.has_food, tick.stream);
            (trip.seconds, trip.is_homing) = (0.0, false);
        }
        let (role, load) = (trip.role.role(), tick.read(wires.load));
        let (full, patience) =
            if role == SCOUT { (self.scout_load, self.scout_patience) } else { (1.0, self.forager_patience) };
        let food = wires.food.rays(tick).filter(|ray| ray.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        trip.seconds += tick.period;
        trip.has_food = load > 0.0;
        trip.is_homing |= load >= full || (food.is_none() && (trip.has_food || trip.seconds > patience));
        tick.commands[wires.grip] = if load < full { 1.0 } else { -1.0 };
        tick.commands[wires.mark] = if trip.is_homing && trip.has_food { self.marking as f32 } else { 0.0 };

        let intent = match (food, self.outward(wires, tick).filter(|_| role != SCOUT)) {
            _ if trip.is_homing => Intent::to(tick.vector(wires.home)),
            (Some((direction, _)), _) => Intent::to(direction),
            (_, Some(way)) => Intent::to(way),
            _ => self.walk.roam(tick),
        };
        intent.in_role(role)
    }

    fn roles(&self) -> &'static [&'static str] {
        &["scout", "forager"]
    }
}

impl Forager {
    /// The direction that leads out along a trail, which points home, and towards the trail's stronger side.
    fn outward(&self, wires: &Wires, tick: &Tick) -> Option<DVec2> {
        let [left, right] = wires.trails.map(|first| (tick.read(first), tick.vector(first + 1)));
        let amount = Some(left.0 + right.0).filter(|&amount| amount > 2.0 * self.faintest)?;
        let homeward = (left.1 * left.0 + right.1 * right.0).try_normalize()?;
        (DVec2::Y * 0.5 * (left.0 - right.0) / amount - homeward).try_normalize()
    }
}
