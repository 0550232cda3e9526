//! A scout that describes its way by landmarks, and a follower of the description, after Karpova (2017).

use base::Stream;
use glam::DVec2;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Turn};
use super::wanderer::Wanderer;
use super::wiring::{Eyes, Lack, Receiver, Transmitter, towards};
use crate::social::{Landmarks, Sight};

/// A rover is at a goal that is this near, in metres.
const ARRIVAL: f64 = 1.5;
/// A follower begins to circle a landmark at this distance, in metres.
const BERTH: f64 = 5.0;
/// It goes back to earlier landmarks after so many seconds without sight of its own or a later one.
const BLINDNESS: f64 = 10.0;
/// It gives one up once its circle would have grown to this many times its sight.
const HOPELESS: f64 = 1.6;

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
    /// The messages that it has sent since it arrived.
    told: Option<usize>,
}

impl Script for Scout {
    type Wires = (Eyes, Transmitter<3>);
    type Memory = Journey;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Lack> {
        Ok((Eyes::of(io_spec)?, Transmitter::of(io_spec)?))
    }

    fn begin(&self, _: f64, _: &mut Stream) -> Journey {
        Journey::default()
    }

    fn decide(&self, (eyes, transmitter): &Self::Wires, journey: &mut Journey, turn: &mut Turn) -> Intent {
        if let Some(told) = &mut journey.told {
            transmitter.send(turn, journey.route.words(*told));
            *told += 1;
            return Intent::to(DVec2::ZERO).in_role(1);
        }
        eyes.sights(turn.readings).for_each(|sight| journey.route.see(sight));
        let Some(goal) = self.goal_in(eyes.sights(turn.readings)) else { return self.walk.roam(turn) };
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
    /// Whether it uses what it is told. If not, it searches just as the scout did.
    follows: bool,
    /// How quickly its circle around a landmark widens while no later one is in sight, in m/s.
    #[schemars(range(min = 0.0, max = 10.0))]
    widening: f64,
}

impl Default for Follower {
    fn default() -> Self {
        Self { search: Scout::default(), follows: true, widening: 0.4 }
    }
}

#[derive(Clone, Default)]
pub(super) struct GoalTracker {
    route: Landmarks,
    /// How far along the route it is.
    place: usize,
    /// Of its circle around that landmark, once it has come up to it.
    radius: Option<f64>,
    /// The seconds since it saw that.
    blind: f64,
}

impl Script for Follower {
    type Wires = (Eyes, Receiver<3>);
    type Memory = GoalTracker;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Lack> {
        Ok((Eyes::of(io_spec)?, Receiver::of(io_spec)?))
    }

    fn begin(&self, _: f64, _: &mut Stream) -> GoalTracker {
        GoalTracker::default()
    }

    fn decide(&self, (eyes, receiver): &Self::Wires, pursuit: &mut GoalTracker, turn: &mut Turn) -> Intent {
        if !pursuit.route.is_whole() {
            pursuit.route.hear(receiver.heard(turn.readings).map(|message| message.1));
            return Intent::to(DVec2::ZERO);
        }
        if let Some(goal) = self.search.goal_in(eyes.sights(turn.readings)) {
            return Intent::to(towards(goal.bearing)).in_role(2);
        }
        let known = eyes.sights(turn.readings).filter_map(|it| Some((pursuit.route.find(it.colour)?, it)));
        let latest = known.max_by_key(|it| it.0.0).filter(|it| self.follows && it.0.0 >= pursuit.place);
        let Some(((place, landmark), sight)) = latest else {
            pursuit.blind += turn.period;
            if pursuit.blind > BLINDNESS {
                (pursuit.place, pursuit.radius) = (0, None);
            }
            return self.search.walk.roam(turn).in_role(1);
        };
        pursuit.radius.take_if(|_| place != pursuit.place);
        (pursuit.place, pursuit.blind) = (place, 0.0);

        // It passes on the side that the scout did, and goes on around until a later landmark comes into sight.
        let (ahead, side) = (towards(sight.bearing), if landmark.sector <= 4 { 1.0 } else { -1.0 });
        pursuit.radius = match pursuit.radius {
            Some(radius) => Some(radius + self.widening * turn.period),
            None => (sight.distance < BERTH).then_some(BERTH),
        };
        if pursuit.radius.is_some_and(|it| it > HOPELESS * eyes.0.range) {
            (pursuit.place, pursuit.radius) = (place + 1, None);
        }
        let inward =
            |radius: f64| ((sight.distance - radius.min(0.85 * eyes.0.range)) / 2.0).clamp(-2.0, 2.0);
        let way = pursuit.radius.map_or(ahead, |radius| ahead * inward(radius) - ahead.perp() * side);
        Intent::to(way).in_role(2)
    }

    fn roles(&self) -> &'static [&'static str] {
        &["waiting", "searching", "following"]
    }
}
