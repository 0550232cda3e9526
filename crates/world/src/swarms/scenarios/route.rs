//! A scout finds a goal, and a second rover is to find it after.

use body::Robot;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use swarm::{Cell, DVec2, Rover};

use super::{camp, sensors};
use crate::Measure;
use crate::swarms::Crowd;
use crate::swarms::scenario::{Scenario, Usual};

/// The group `scout` and the population's rover start in the layer `camp`, among pillars that each have a colour. Both look
/// for the layer `goal`, which has colour 1. The trial ends when the second finds it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Route {
    /// The most seconds that the population's rover is given, from when the scout arrives or it sets out.
    #[schemars(range(min = 0.1, max = 100_000.0))]
    allowance: f64,
}

impl Default for Route {
    fn default() -> Self {
        Self { allowance: 400.0 }
    }
}

/// In seconds from the start of the trial.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    /// When the scout arrived, or the population's rover set out if that was sooner.
    begun: Option<f64>,
    arrived: Option<f64>,
}

impl Scenario for Route {
    type State = Times;

    const NEEDS: &'static [&'static str] = &["goal"];

    const MEASURES: &'static [Measure] = &[
        Measure::new(
            "search",
            "The seconds that the rover takes to come within a cell of the goal, or else `allowance`.",
        ),
        Measure::new("found", "1 if it arrived."),
        Measure::new(
            "waiting",
            "The seconds before those began: when the scout arrived, or the rover set out if that was sooner.",
        ),
    ];

    fn defaults() -> Value {
        let body = json!({ "kind": "rover", "sensors": sensors(eyes()), "effectors": ["role"], "words": 3, "radio_range": 200 });
        let brain = json!({ "kind": "scripted", "script": { "kind": "scout" } });
        json!({
            "fitness": "-search", "seconds": 3000, "robots": 1, "start": "camp", "layers": { "camp": {}, "goal": {} },
            "groups": { "scout": { "count": 1, "start": "camp", "body": body, "brain": brain } },
        })
    }

    fn usual(robots: usize) -> Usual {
        let mut own = eyes();
        own["inbox"] = json!({ "kind": "inbox", "messages": 1 });
        Usual {
            size: [120; 2],
            patches: json!([
                camp("camp", robots + 1),
                { "set": { "goal": 1, "colour": 1 }, "size": [3, 3], "ring": [0.8, 0.9] },
                { "set": { "ground": 1, "colour": 2 }, "size": [2, 2], "count": 70, "numbered": true },
            ]),
            rover: json!({ "sensors": sensors(own), "effectors": ["role"], "words": 3, "radio_range": 200 }),
            script: "follower",
            dowry: None,
        }
    }

    fn begin(&self, _: &mut Crowd, _: &Robot) -> Times {
        Times::default()
    }

    fn follow(&self, times: &mut Times, crowd: &mut Crowd) {
        let (goal, grid) = (&crowd.layers()[crowd.site.layer("goal")], crowd.grid());
        let is_at_goal = |rover: &Rover| {
            let place = rover.pose().position;
            let is_clear = |cell: Cell| {
                crowd.is_clear(place, grid.offset(place, DVec2::from(cell.map(f64::from)) + 0.5))
            };
            grid.around(rover.cell()).any(|cell| goal.value(grid.place(cell)) > 0.0 && is_clear(cell))
        };
        let mut scouts = crowd.rovers().iter().filter(|it| it.group == crowd.site.group("scout"));
        let has_begun = crowd.own().any(|rover| rover.travel > 0.0) || scouts.any(is_at_goal);
        times.begun = times.begun.or(has_begun.then(|| crowd.seconds()));
        times.arrived = crowd.own().any(is_at_goal).then(|| crowd.seconds());
    }

    fn is_over(&self, times: &Times, crowd: &Crowd) -> bool {
        times.arrived.is_some() || times.begun.is_some_and(|it| crowd.seconds() - it >= self.allowance)
    }

    fn measure(&self, &Times { begun, arrived }: &Times, crowd: &Crowd) -> Vec<f64> {
        let waiting = begun.unwrap_or(crowd.seconds());
        vec![arrived.map_or(self.allowance, |it| it - waiting), u8::from(arrived.is_some()).into(), waiting]
    }
}

fn eyes() -> Value {
    json!({ "eyes": { "kind": "superlocator", "layer": "colour", "rays": 60, "range": 15 } })
}
