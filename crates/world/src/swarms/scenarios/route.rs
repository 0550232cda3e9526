//! A scout finds a goal, and a second rover is to find it after.

use body::Robot;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{camp, sensors};
use crate::Measure;
use crate::swarms::Crowd;
use crate::swarms::scenario::{Scenario, Usual};

/// The group `scout` and the population's rover start in the layer `camp`, among pillars that each have a colour. Both look
/// for the layer `goal`, which has colour 1. The trial ends when the second finds it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Route {
    /// The most seconds that the population's rover is given, from when the scout arrives.
    #[schemars(range(min = 0.1, max = 100_000.0))]
    allowance: f64,
}

impl Default for Route {
    fn default() -> Self {
        Self { allowance: 400.0 }
    }
}

/// When each first came within a cell of the goal.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrivals {
    scout: Option<f64>,
    own: Option<f64>,
}

impl Scenario for Route {
    type State = Arrivals;

    const MEASURES: &'static [Measure] = &[
        Measure::new(
            "search",
            "The seconds from the scout's arrival at the goal to the rover's own, or else `allowance`.",
        ),
        Measure::new("found", "1 if it arrived."),
        Measure::new("scouting", "The seconds that the scout took, or had."),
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
            has_breeding: false,
        }
    }

    fn begin(&self, _: &mut Crowd, _: &Robot) -> Arrivals {
        Arrivals::default()
    }

    fn follow(&self, arrivals: &mut Arrivals, crowd: &mut Crowd) {
        let (goal, grid) = (&crowd.layers()[crowd.site.layer("goal")], crowd.grid());
        let arrival = |group: u8| {
            let mut cells =
                crowd.rovers().iter().filter(|it| it.group == group).flat_map(|it| grid.around(it.cell()));
            cells.any(|cell| goal.value(grid.place(cell)) > 0.0).then(|| crowd.seconds())
        };
        arrivals.scout = arrivals.scout.or_else(|| arrival(crowd.site.group("scout")));
        arrivals.own = arrivals.own.or_else(|| arrival(0));
    }

    fn is_over(&self, arrivals: &Arrivals, crowd: &Crowd) -> bool {
        arrivals.own.is_some() || arrivals.scout.is_some_and(|it| crowd.seconds() - it >= self.allowance)
    }

    fn measure(&self, &Arrivals { scout, own }: &Arrivals, crowd: &Crowd) -> Vec<f64> {
        let scouting = scout.unwrap_or(crowd.seconds());
        vec![own.map_or(self.allowance, |own| own - scouting), u8::from(own.is_some()).into(), scouting]
    }
}

fn eyes() -> Value {
    json!({ "eyes": { "kind": "superlocator", "layer": "colour", "rays": 60, "range": 15 } })
}
