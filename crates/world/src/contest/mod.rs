//! Jucovy's contest: two robots, and whoever ends nearer the centre wins.

mod bout;

use base::{Failure, Invalid, Seed};
use body::Robot;
use physics::{Pose, Shape, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::bout::Bout;
pub use self::bout::score;
use crate::scenery::{Prop, Scenery};
use crate::{Clock, Entrant, Episode, Timing, Trial, World, settle};

const TARGET: &str = "target";
const OPPONENT: &str = "opponent";

/// The radius around each start that objects must leave clear, in metres.
const START_CLEARANCE: f32 = 0.3;

/// Jucovy's contest. Two robots start on opposite sides of the centre. If their centres of mass end `d₁`
/// and `d₂` from it, along the ground, the first scores `1 + (d₂ − d₁) / (d₁ + d₂)` and the second the
/// rest of 2. Each robot meets the best of its population's last generation.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Contest {
    /// How long a bout lasts.
    #[serde(flatten)]
    pub timing: Timing,
    /// From the centre to each robot's centre of mass at the start, in metres.
    #[schemars(range(min = 0.5, max = 100.0))]
    pub start_distance: f64,
    /// Each robot starts facing the centre, give or take up to this much.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub heading_degrees: f64,
    /// The sets of starting poses in an evaluation. They are drawn anew for each generation, which shares them.
    #[schemars(range(min = 1, max = 100))]
    pub starts: u32,
    /// Whether each start is played twice, with the sides swapped.
    pub swap_sides: bool,
    /// Whether bodies come to rest before the clock starts, so that they gain nothing from falling.
    pub settle: bool,
    /// For this many generations at first, each robot is alone, and is scored as if its opponent never moved.
    #[schemars(range(min = 0, max = 1000000))]
    pub warm_up: u32,
    /// Stands in for `heading_degrees` during the warm-up. Only a wide spread makes steering pay.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub warm_up_heading_degrees: f64,
    /// The ground, and what stands on it.
    #[serde(flatten)]
    pub scenery: Scenery,
}

impl Default for Contest {
    fn default() -> Self {
        Self {
            timing: Timing::default(),
            start_distance: 2.0,
            heading_degrees: 20.0,
            starts: 1,
            swap_sides: true,
            settle: true,
            warm_up: 0,
            warm_up_heading_degrees: 60.0,
            scenery: Scenery::default(),
        }
    }
}

impl Contest {
    /// The world with these settings.
    pub fn build(self) -> Result<impl World, Invalid> {
        let props = self.scenery.props(&[TARGET, OPPONENT])?;
        for (index, prop) in props.iter().enumerate() {
            let blocks = |side: f32| {
                let start = Vec3A::new(side * self.start_distance as f32, 0.0, START_CLEARANCE);
                let room = (Shape::Sphere { radius: START_CLEARANCE }, Pose::from_translation(start));
                physics::overlap(room, (prop.shape, prop.pose)) > 0.0
            };
            if blocks(-1.0) || blocks(1.0) {
                let message = format!(
                    "\"{}\" is where a robot starts, at x = ±{}, y = 0",
                    prop.name, self.start_distance
                );
                return Err(Invalid::at("position", message).within(index).within("objects"));
            }
        }
        Ok(Rules { clock: self.timing.clock()?, props, settings: self })
    }
}

struct Rules {
    settings: Contest,
    clock: Clock,
    props: Vec<Prop>,
}

impl World for Rules {
    fn landmarks(&self) -> Vec<&str> {
        let points = self.settings.scenery.points().map(|(name, _)| name);
        [TARGET, OPPONENT]
            .into_iter()
            .chain(points)
            .chain(self.props.iter().map(|prop| prop.name.as_str()))
            .collect()
    }

    fn measures(&self) -> &'static [&'static str] {
        &["distance", "parts", "penetration"]
    }

    fn clock(&self) -> Clock {
        self.clock
    }

    fn worst_score(&self) -> f64 {
        0.0
    }

    fn has_opponent(&self, generation: u32) -> bool {
        generation > self.settings.warm_up
    }

    fn enter(&self, robot: Robot) -> Result<Entrant, Failure> {
        let posture =
            if self.settings.settle { settle::at_rest(&robot.plan)? } else { settle::as_built(&robot.plan) };
        Ok(Entrant { robot, posture })
    }

    fn trials(&self, seed: Seed, is_warm_up: bool) -> Vec<Trial> {
        let sides: &[bool] = if self.settings.swap_sides { &[false, true] } else { &[false] };
        let seeds = (0..self.settings.starts).map(|start| seed.number(start.into()).stream().bits());
        seeds.flat_map(|seed| sides.iter().map(move |&swapped| Trial { seed, swapped, is_warm_up })).collect()
    }

    fn episode(&self, entrants: &[&Entrant], trial: Trial) -> Box<dyn Episode> {
        Box::new(Bout::new(self, entrants, trial))
    }
}
