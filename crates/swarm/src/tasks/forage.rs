//! Rovers bring food to a nest.

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{sensors, start_patch};
use crate::world::task::{SwarmTask, TaskDefaults};
use crate::{Rover, SwarmScene};

/// Rovers bring food to a nest. A rover that grips picks up one unit per step from the layer `food`, and drops all that it
/// carries in the layer `nest`. The layer `trail` is a directed pheromone.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Forage {
    /// The units of food in a full load.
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

/// Counts of food, in units. A rover's counter is the food that it carries.
#[derive(Clone, Default)]
pub(super) struct FoodCounts {
    delivered: u64,
    /// The food that rovers carried when they were removed.
    lost: u64,
}

impl SwarmTask for Forage {
    type State = FoodCounts;

    const NEEDS: &'static [&'static str] = &["nest", "food"];

    const MEASURES: &'static [Measure] = &[
        Measure::new("delivered", "The units of food that rovers of any group have brought to the nest.")
            .total(),
        Measure::new("carried", "The units that rovers carry at the end, or carried when removed.").total(),
        Measure::new("left", "The units of food that are still on the map.").total(),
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
            patches: json!([start_patch("nest", robots), piles]),
            rover: json!({ "sensors": sensors, "effectors": ["grip", "role"], "marks": ["trail"] }),
            script: "forager",
            birth_energy: None,
        }
    }

    fn after_step(&self, counts: &mut FoodCounts, scene: &mut SwarmScene) {
        let [nest, food] = ["nest", "food"].map(|name| scene.simulator.layer(name));
        let (grid, rovers, layers) = scene.parts();
        for rover in rovers {
            let index = grid.index(rover.cell());
            if layers[nest].value(index) > 0.0 {
                counts.delivered += u64::from(std::mem::take(&mut rover.counter));
            } else if rover.is_gripping && rover.counter < self.capacity && layers[food].take_one(index) {
                rover.counter += 1;
            }
            rover.gauges.load = rover.counter as f32 / self.capacity as f32;
            rover.speed_factor = 1.0 - self.burden as f32 * rover.gauges.load;
        }
    }

    fn after_removal(&self, counts: &mut FoodCounts, rover: &Rover) {
        counts.lost += u64::from(rover.counter);
    }

    fn measure(&self, counts: &FoodCounts, scene: &SwarmScene) -> Vec<f64> {
        let carried = scene.rovers().iter().map(|rover| u64::from(rover.counter)).sum::<u64>() + counts.lost;
        vec![counts.delivered as f64, carried as f64, scene.layer("food").total()]
    }
}
