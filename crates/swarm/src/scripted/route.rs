//! A scout that describes its way by landmarks, and a follower of the description, after Karpova (2017).

use base::Stream;
use glam::DVec2;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick};
use super::wanderer::Wanderer;
use super::wiring::{Eyes, Missing, Receiver, Transmitter};
use crate::ray::towards;
use crate::social::{Landmarks, Sight};

/// A rover is at a goal that is this near, in metres.
const ARRIVAL: f64 = 1.5;
/// A follower begins to circle a landmark at this distance, in metres.
const FIRST_RADIUS: f64 = 5.0;
/// A follower goes back to earlier landmarks after this many seconds without sight of its current or a later one.
const LOST_AFTER: f64 = 10.0;
/// A follower gives up on a landmark once its circle would have grown to this many times the range of its eyes.
const WIDEST_CIRCLE: f64 = 1.6;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Scout {
    #[serde(flatten)]
    walk: Wanderer,
    /// The colour of the goal.
    #[schemars(range(min = 1, max = 255))]
    goal: u8,
}

impl Default for Scout {
    fn default() -> Self {
        Self { walk: Wanderer::default(), goal: 1 }
    }
}

impl Scout {
    fn goal_in(&self, sights: impl Iterator<Item = Sight>) -> Option<Sight> {
        sights.filter(|it| it.colour == self.goal).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

#[derive(Clone, Default)]
pub(super) struct Journey {
    route: Landmarks,
    /// How many messages the scout has sent since it arrived, if it has.
    told: Option<usize>,
}

impl Script for Scout {
    type Wires = (Eyes, Transmitter<3>);
    type Memory = Journey;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Missing> {
        Ok((Eyes::of(io_spec)?, Transmitter::of(io_spec)?))
    }

    fn begin(&self, _: f64, _: &mut Stream) -> Journey {
        Journey::default()
    }

    fn decide(&self, (eyes, transmitter): &Self::Wires, journey: &mut Journey, tick: &mut Tick) -> Intent {
        if let Some(told) = &mut journey.told {
            transmitter.send(tick, journey.route.words(*told));
            *told += 1;
            return Intent::to(DVec2::ZERO).in_role(1);
        }
        eyes.sights(tick.readings).for_each(|sight| journey.route.see(sight));
        let Some(goal) = self.goal_in(eyes.sights(tick.readings)) else { return self.walk.roam(tick) };
        journey.told = (goal.distance < ARRIVAL).then_some(0);
        Intent::to(towards(goal.bearing))
    }

    fn roles(&self) -> &'static [&'static str] {
        &["searching", "telling"]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Follower {
    #[serde(flatten)]
    search: Scout,
    /// Whether the rover uses the scout's route. If not, it searches just as the scout did.
    follows: bool,
    /// How quickly the rover widens its circle around a landmark while no later landmark is in sight, in m/s.
    #[schemars(range(min = 0.0, max = 10.0))]
    widening: f64,
}

impl Default for Follower {
    fn default() -> Self {
        Self { search: Scout::default(), follows: true, widening: 0.4 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Progress {
    route: Landmarks,
    /// The index of the current landmark in the route.
    index: usize,
    /// The radius of the circle around the current landmark, once the follower has come up to it.
    radius: Option<f64>,
    /// The seconds since the current landmark was last seen.
    blind: f64,
}

impl Script for Follower {
    type Wires = (Eyes, Receiver<3>);
    type Memory = Progress;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Missing> {
        Ok((Eyes::of(io_spec)?, Receiver::of(io_spec)?))
    }

    fn begin(&self, _: f64, _: &mut Stream) -> Progress {
        Progress::default()
    }

    fn decide(&self, (eyes, receiver): &Self::Wires, progress: &mut Progress, tick: &mut Tick) -> Intent {
        if !progress.route.is_whole() {
            progress.route.hear(receiver.heard(tick.readings).map(|message| message.1));
            return Intent::to(DVec2::ZERO);
        }
        if let Some(goal) = self.search.goal_in(eyes.sights(tick.readings)) {
            return Intent::to(towards(goal.bearing)).in_role(2);
        }
        let known = eyes.sights(tick.readings).filter_map(|it| Some((progress.route.find(it.colour)?, it)));
        let latest = known.max_by_key(|it| it.0.0).filter(|it| self.follows && it.0.0 >= progress.index);
        let Some(((index, landmark), sight)) = latest else {
            progress.blind += tick.period;
            if progress.blind > LOST_AFTER {
                (progress.index, progress.radius) = (0, None);
            }
            return self.search.walk.roam(tick).in_role(1);
        };
        progress.radius.take_if(|_| index != progress.index);
        (progress.index, progress.blind) = (index, 0.0);

        // It passes on the side that the scout did, and goes on around until a later landmark comes into sight.
        let (ahead, side) = (towards(sight.bearing), if landmark.sector <= 4 { 1.0 } else { -1.0 });
        progress.radius = match progress.radius {
            Some(radius) => Some(radius + self.widening * tick.period),
            None => (sight.distance < FIRST_RADIUS).then_some(FIRST_RADIUS),
        };
        if progress.radius.is_some_and(|it| it > WIDEST_CIRCLE * eyes.0.range) {
            (progress.index, progress.radius) = (index + 1, None);
        }
        let inward =
            |radius: f64| ((sight.distance - radius.min(0.85 * eyes.0.range)) / 2.0).clamp(-2.0, 2.0);
        let way = progress.radius.map_or(ahead, |radius| ahead * inward(radius) - ahead.perp() * side);
        Intent::to(way).in_role(2)
    }

    fn roles(&self) -> &'static [&'static str] {
        &["waiting", "searching", "following"]
    }
}
