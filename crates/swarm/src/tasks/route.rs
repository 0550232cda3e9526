//! A scout finds a goal, and a second rover must then find it too.

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{sensors, start_patch};
use crate::grid::centre_of;
use crate::world::task::{SwarmTask, TaskDefaults};
use crate::{Rover, SwarmScene};

/// A scout finds a goal and describes its route to a second rover. The group `scout` and the population's rover start in
/// the layer `start_patch`, among pillars that each have a colour. Both look for the layer `goal`, which has colour 1. The trial
/// ends when the population's rover finds it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Route {
    /// The time limit of the population's rover, in seconds. It counts from when the scout arrives or the rover sets out,
    /// whichever is sooner.
    #[schemars(range(min = 0.1, max = 100_000.0))]
    allowance: f64,
}

impl Default for Route {
    fn default() -> Self {
        Self { allowance: 400.0 }
    }
}

/// The times of a trial's events, in seconds from its start.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    /// When the scout arrived, or the population's rover set out if that was sooner.
    begun: Option<f64>,
    arrived: Option<f64>,
}

impl SwarmTask for Route {
    type State = Times;

    const NEEDS: &'static [&'static str] = &["goal"];

    const MEASURES: &'static [Measure] = &[
        Measure::new(
            "search",
            "The seconds that the rover takes to come within a cell of the goal, or else `allowance`.",
        ),
        Measure::new("found", "1 if the rover reached the goal, or else 0."),
        Measure::new(
            "waiting",
            "The seconds until the scout arrived or the rover set out, whichever was sooner.",
        ),
    ];
    const FITNESS: &'static str = "-search";

    fn settings() -> Value {
        let body = json!({ "kind": "rover", "sensors": sensors(eyes()), "effectors": ["role"], "words": 3, "radio_range": 200 });
        let brain = json!({ "kind": "scripted", "script": { "kind": "scout" } });
        json!({
            "seconds": 3000, "robots": 1, "start": "camp", "layers": { "camp": {}, "goal": {} },
            "groups": { "scout": { "count": 1, "start": "camp", "body": body, "brain": brain } },
        })
    }

    fn defaults(robots: usize) -> TaskDefaults {
        let mut own = eyes();
        own["inbox"] = json!({ "kind": "inbox", "messages": 1 });
        TaskDefaults {
            size: [120; 2],
            patches: json!([
                start_patch("camp", robots + 1),
                { "set": { "goal": 1, "colour": 1 }, "size": [3, 3], "ring": [0.8, 0.9] },
                { "set": { "ground": 1, "colour": 2 }, "size": [2, 2], "count": 70, "numbered": true },
            ]),
            rover: json!({ "sensors": sensors(own), "effectors": ["role"], "words": 3, "radio_range": 200 }),
            script: "follower",
            birth_energy: None,
        }
    }

    fn after_step(&self, times: &mut Times, scene: &mut SwarmScene) {
        let (goal, grid) = (scene.layer("goal"), scene.grid());
        let is_at_goal = |rover: &Rover| {
            let position = rover.pose().position;
            let is_clear = |cell| scene.is_clear(position, grid.offset(position, centre_of(cell)));
            grid.around(rover.cell()).any(|cell| goal.value(grid.index(cell)) > 0.0 && is_clear(cell))
        };
        let mut scouts = scene.rovers().iter().filter(|it| it.group == scene.simulator.group("scout"));
        let has_begun = scene.own().any(|rover| rover.travel > 0.0) || scouts.any(is_at_goal);
        times.begun = times.begun.or(has_begun.then(|| scene.seconds()));
        times.arrived = scene.own().any(is_at_goal).then(|| scene.seconds());
    }

    fn is_over(&self, times: &Times, scene: &SwarmScene) -> bool {
        times.arrived.is_some() || times.begun.is_some_and(|it| scene.seconds() - it >= self.allowance)
    }

    fn measure(&self, &Times { begun, arrived }: &Times, scene: &SwarmScene) -> Vec<f64> {
        let waiting = begun.unwrap_or(scene.seconds());
        vec![arrived.map_or(self.allowance, |it| it - waiting), u8::from(arrived.is_some()).into(), waiting]
    }
}

fn eyes() -> Value {
    json!({ "eyes": { "kind": "superlocator", "layer": "colour", "rays": 60, "range": 15 } })
}
