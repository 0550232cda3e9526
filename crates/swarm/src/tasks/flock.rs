//! Rovers that are to move together.

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::side;
use crate::world::task::{SwarmTask, TaskDefaults};
use crate::{DVec2, Neighbour, SwarmScene};

/// The cells for each rover: 400 on a map of 150 by 150, as in the usual benchmark of agent-based models.
const ROOM: f64 = 56.25;
/// Rovers within this distance are neighbours, in metres.
const NEAR: f64 = 10.0;

/// Flocking: rovers should move in the same direction as their neighbours. The map is an empty torus, whose size grows with
/// the number of `robots`.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Flock {}

impl SwarmTask for Flock {
    type State = ();

    const MEASURES: &'static [Measure] = &[
        Measure::signed("alignment", "The mean cosine between the final headings of rovers within 10 m.")
            .steady(),
        Measure::new("order", "The length of the mean of all rovers' heading vectors, from 0 to 1.").steady(),
        Measure::new("neighbours", "The mean number of other rovers within 10 m of a rover.").steady(),
    ];
    const FITNESS: &'static str = "alignment";

    fn settings() -> Value {
        json!({ "worst_score": -1, "seconds": 60, "robots": 400, "edges": "torus" })
    }

    fn defaults(robots: usize) -> TaskDefaults {
        let sensors = json!({
            "obstacles": { "kind": "locator", "rays": 8, "range": 20 },
            "neighbours": { "kind": "signals" },
            "pose": { "kind": "position" },
            "bump": { "kind": "state", "of": "bump" },
        });
        TaskDefaults {
            size: [side(robots, ROOM, 40).min(8192); 2],
            patches: json!([]),
            rover: json!({ "sensors": sensors, "effectors": ["signal", "role"] }),
            script: "flocker",
            birth_energy: None,
        }
    }

    fn after_step(&self, (): &mut (), _: &mut SwarmScene) {}

    fn measure(&self, (): &(), scene: &SwarmScene) -> Vec<f64> {
        let (mut count, mut headings, mut pairs, mut agreement) = (0.0_f64, DVec2::ZERO, 0.0_f64, 0.0);
        for rover in scene.own() {
            let pose = rover.pose();
            (count, headings) = (count + 1.0, headings + pose.facing());
            scene.each_near(pose.position, NEAR, |Neighbour { slot, .. }| {
                let other = &scene.rovers()[slot];
                if other.group == 0 && other.id != rover.id {
                    (pairs, agreement) = (pairs + 1.0, agreement + other.pose().facing().dot(pose.facing()));
                }
            });
        }
        vec![agreement / pairs.max(1.0), headings.length() / count.max(1.0), pairs / count.max(1.0)]
    }
}
