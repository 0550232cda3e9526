//! Rovers bring food to a nest.

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{camp, sensors};
use crate::world::task::{SwarmTask, TaskDefaults};
use crate::{Rover, SwarmScene};

/// A rover that grips picks up one unit a step from the layer `food`, and drops all that it has in the layer `nest`. The
/// layer `trail` is a directed pheromone.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Forage {
    /// The units in a full load.
    #[schemars(range(min = 1, max = 1000))]
    capacity: u32,
    /// The share of its speed that a full load costs a rover.
    #[schemars(range(min = 0.0, max = 1.0))]
    burden: f64,
}

impl Default for Forage {
    fn default() -> Self {
        Self { capacity: 2, burden: 0.25 }
    }
}

/// In units of food. A rover's tally is those that it carries.
#[derive(Clone, Default)]
pub(super) struct Haul {
    delivered: u64,
    /// With rovers that were taken away.
    lost: u64,
}

impl SwarmTask for Forage {
    type State = Haul;

    const NEEDS: &'static [&'static str] = &["nest", "food"];

    const MEASURES: &'static [Measure] = &[
        Measure::new("delivered", "The units of food that rovers of any group have brought to the nest.")
            .total(),
        Measure::new("carried", "Those that they carry at the end, or carried when they were taken away.")
            .total(),
        Measure::new("left", "Those that are still on the map.").total(),
    ];
    const FITNESS: &'static str = "delivered";

    fn settings() -> Value {
        let trail = json!({ "directed": true, "diffusion": 0.05, "evaporation": 0.02 });
        json!({
            "seconds": 300, "robots": 40, "start": "nest",
            "layers": { "nest": {}, "food": {}, "trail": trail },
        })
    }

    fn defaults(robots: usize) -> TaskDefaults {
        let trail = |degrees: i32| json!({ "kind": "trail", "layer": "trail", "direction_degrees": degrees, "distance": 1.5 });
        let sensors = sensors(json!({
            "food": { "kind": "locator", "layer": "food", "rays": 12, "range": 4 },
            "nest": { "kind": "detector", "layer": "nest" },
            "left": trail(45),
            "right": trail(-45),
            "home": { "kind": "home" },
            "load": { "kind": "state", "of": "load" },
        }));
        let piles =
            json!({ "set": { "food": 20 }, "size": [5, 5], "round": true, "ring": [0.6, 0.8], "count": 3 });
        TaskDefaults {
            size: [100; 2],
            patches: json!([camp("nest", robots), piles]),
            rover: json!({ "sensors": sensors, "effectors": ["grip", "role"], "marks": ["trail"] }),
            script: "forager",
            birth_energy: None,
        }
    }

    fn reset(&self, _: &mut SwarmScene) -> Haul {
        Haul::default()
    }

    fn after_step(&self, haul: &mut Haul, scene: &mut SwarmScene) {
        let [nest, food] = ["nest", "food"].map(|name| scene.simulator.layer(name));
        let (grid, rovers, layers) = scene.parts();
        for rover in rovers {
            let place = grid.place(rover.cell());
            if layers[nest].value(place) > 0.0 {
                haul.delivered += u64::from(std::mem::take(&mut rover.tally));
            } else if rover.is_gripping && rover.tally < self.capacity && layers[food].take_one(place) {
                rover.tally += 1;
            }
            rover.gauges.load = rover.tally as f32 / self.capacity as f32;
            rover.vigour = 1.0 - self.burden as f32 * rover.gauges.load;
        }
    }

    fn after_removal(&self, haul: &mut Haul, rover: &Rover) {
        haul.lost += u64::from(rover.tally);
    }

    fn measure(&self, haul: &Haul, scene: &SwarmScene) -> Vec<f64> {
        let carried = scene.rovers().iter().map(|rover| u64::from(rover.tally)).sum::<u64>() + haul.lost;
        vec![haul.delivered as f64, carried as f64, scene.layers()[scene.simulator.layer("food")].total()]
    }
}
