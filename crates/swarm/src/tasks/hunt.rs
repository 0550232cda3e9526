//! Hunters, and a prey that is faster than they are.

use std::collections::BTreeSet;

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{sensors, start_patch};
use crate::SwarmScene;
use crate::world::task::{SwarmTask, TaskDefaults};

/// The population's rovers start in the layer `den`, and hunt the group `prey`, which is faster but sees less far. A prey
/// that is caught is replaced.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Hunt {
    /// How near to a prey a hunter must come to catch it, in metres, with no wall between.
    #[schemars(range(min = 1.0, max = 100.0))]
    reach: f64,
    /// How many hunters must be within `reach` of a prey at once to catch it.
    #[schemars(range(min = 1, max = 100))]
    captors: usize,
}

impl Default for Hunt {
    fn default() -> Self {
        Self { reach: 2.0, captors: 1 }
    }
}

impl SwarmTask for Hunt {
    /// The number of catches.
    type State = u32;

    const MEASURES: &'static [Measure] =
        &[Measure::new("catches", "How many prey have been caught.").total()];
    const FITNESS: &'static str = "catches";

    fn settings() -> Value {
        let eyes = json!({ "eyes": { "kind": "superlocator", "layer": "colour", "rays": 60, "range": 8 } });
        let body = json!({ "kind": "rover", "speed": 2.4, "colour": 2, "sensors": sensors(eyes), "effectors": ["role"] });
        let prey = json!({ "count": 1, "body": body, "brain": { "kind": "scripted", "script": { "kind": "prey" } } });
        json!({
            "seconds": 300, "robots": 8, "edges": "torus",
            "start": "den", "layers": { "den": {} }, "groups": { "prey": prey },
        })
    }

    fn defaults(robots: usize) -> TaskDefaults {
        let sensors = sensors(json!({
            "eyes": { "kind": "superlocator", "layer": "colour", "rays": 120, "range": 20 },
            "pose": { "kind": "position" },
            "inbox": { "kind": "inbox", "messages": 8 },
        }));
        TaskDefaults {
            size: [80; 2],
            patches: json!([start_patch("den", robots)]),
            rover: json!({ "colour": 1, "sensors": sensors, "effectors": ["role"], "words": 10, "radio_range": 35 }),
            script: "hunter",
            birth_energy: None,
        }
    }

    fn after_step(&self, catches: &mut u32, scene: &mut SwarmScene) {
        let group = scene.simulator.group("prey");
        let is_caught = |prey: &&crate::Rover| {
            let (position, mut hunters) = (prey.pose().position, 0);
            scene.each_near(position, self.reach, |near| {
                let is_hunter = scene.rovers()[near.slot].group == 0;
                hunters += usize::from(is_hunter && scene.is_clear(position, near.offset.as_dvec2()));
            });
            hunters >= self.captors
        };
        let caught: BTreeSet<u32> =
            scene.rovers().iter().filter(|it| it.group == group).filter(is_caught).map(|it| it.id).collect();
        scene.despawn(|rover| caught.contains(&rover.id));
        scene.queue(group.into(), caught.len());
        *catches += caught.len() as u32;
    }

    fn measure(&self, &catches: &u32, _: &SwarmScene) -> Vec<f64> {
        vec![catches.into()]
    }
}
