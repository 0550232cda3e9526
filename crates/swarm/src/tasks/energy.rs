//! A group that must keep itself charged, after Malyshev (2017).

use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::battery::Battery;
use super::{sensors, start_patch};
use crate::world::task::{SwarmTask, TaskDefaults};
use crate::{COLOUR, Layer, Rover, SwarmScene};

/// Rovers gather resources to keep their batteries charged. The layer `resource` holds units of several resources, each
/// known by the colour of its cell, from 1 up. A rover that grips carries one unit at a time to the layer `base`. The base
/// turns one unit of each resource into charge, charges rovers, and tells them what it needs. A rover whose battery is
/// empty dies.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Energy {
    /// How many different resources the base needs.
    #[schemars(range(min = 1, max = 4))]
    resources: usize,
    /// The charge that the base makes from one unit of each resource, in batteries.
    #[schemars(range(min = 0.0, max = 1000.0))]
    charge: f64,
    /// How long the base takes to fill an empty battery, in seconds.
    #[schemars(range(min = 0.01, max = 10000.0))]
    charging_seconds: f64,
    #[serde(flatten)]
    battery: Battery,
}

impl Default for Energy {
    fn default() -> Self {
        let battery = Battery { idle_seconds: 600.0, drive_metres: 400.0 };
        Self { resources: 3, charge: 1.5, charging_seconds: 2.0, battery }
    }
}

/// The state of the base. Energy is in batteries. A rover's counter is the resource that it carries, from 1.
#[derive(Clone, Default)]
pub(super) struct Base {
    stock: [u32; 4],
    sets: u32,
    charge: f64,
    spent: f64,
    /// The units that rovers carried when they died or were removed.
    lost: u32,
}

impl SwarmTask for Energy {
    type State = Base;

    const NEEDS: &'static [&'static str] = &["base", "resource"];

    const MEASURES: &'static [Measure] = &[
        Measure::new("survival", "The mean share of the trial that a rover lived, counted from its arrival."),
        Measure::new("sets", "How often the base has made charge from one unit of each resource.").total(),
        Measure::new("stock", "The units that the base has left over.").total(),
        Measure::new("carried", "The units that rovers carry at the end, or carried when they left.").total(),
        Measure::new("left", "The units of resources that are still on the map.").total(),
        Measure::new("spent", "The energy that rovers have used, or left with, in batteries.").total(),
        Measure::new("stored", "The energy that the rovers and the base still have, in batteries.").total(),
    ];
    const FITNESS: &'static str = "survival";

    fn settings() -> Value {
        json!({ "seconds": 900, "robots": 20, "start": "base", "layers": { "base": {}, "resource": {} } })
    }

    fn defaults(robots: usize) -> TaskDefaults {
        let sensors = sensors(json!({
            "eyes": { "kind": "superlocator", "layer": "colour", "rays": 18, "fan_degrees": 180, "range": 14 },
            "base": { "kind": "detector", "layer": "base" },
            "home": { "kind": "home" },
            "energy": { "kind": "state", "of": "energy" },
            "load": { "kind": "state", "of": "load" },
            "needs": { "kind": "state", "of": "news" },
        }));
        let sources = |colour: u8, count: u8, ring: [f64; 2]| {
            let set = json!({ "resource": 50, "colour": colour });
            json!({ "set": set, "size": [4, 4], "count": count, "ring": ring })
        };
        TaskDefaults {
            size: [80; 2],
            patches: json!([
                start_patch("base", robots),
                sources(1, 5, [0.4, 0.6]),
                sources(2, 3, [0.5, 0.8]),
                sources(3, 2, [0.7, 0.9])
            ]),
            rover: json!({ "sensors": sensors, "effectors": ["grip", "role"] }),
            script: "gatherer",
            birth_energy: None,
        }
    }

    fn after_step(&self, base: &mut Base, scene: &mut SwarmScene) {
        let ([home, resource], timestep) =
            (["base", "resource"].map(|it| scene.simulator.layer(it)), scene.simulator.clock.timestep);
        let (grid, rovers, layers) = scene.parts();
        for rover in rovers {
            let index = grid.index(rover.cell());
            base.spent += self.battery.drain(rover, timestep);
            if layers[home].value(index) > 0.0 {
                self.serve(base, rover, timestep);
            } else if rover.is_gripping && rover.counter == 0 {
                rover.counter = self.extract(layers, resource, index);
            }
            (rover.gauges.load, rover.gauges.cargo) = (rover.counter.min(1) as f32, rover.counter as f32);
        }
        scene.despawn(|rover| rover.gauges.energy <= 0.0);
    }

    fn after_removal(&self, base: &mut Base, rover: &Rover) {
        (base.lost, base.spent) = (base.lost + rover.counter.min(1), base.spent + rover.gauges.energy);
    }

    fn is_over(&self, _: &Base, scene: &SwarmScene) -> bool {
        scene.rovers().is_empty() && scene.simulator.events.last().is_none_or(|it| it.step <= scene.steps())
    }

    fn measure(&self, base: &Base, scene: &SwarmScene) -> Vec<f64> {
        let rovers = scene.rovers();
        vec![
            scene.survival(),
            base.sets.into(),
            base.stock.iter().sum::<u32>().into(),
            (base.lost + rovers.iter().map(|it| it.counter.min(1)).sum::<u32>()).into(),
            scene.layer("resource").total(),
            base.spent,
            base.charge + rovers.iter().map(|it| it.gauges.energy).sum::<f64>(),
        ]
    }
}

impl Energy {
    fn serve(&self, base: &mut Base, rover: &mut Rover, timestep: f64) {
        let stock = &mut base.stock[..self.resources];
        (std::mem::take(&mut rover.counter) as usize)
            .checked_sub(1)
            .inspect(|&resource| stock[resource] += 1);
        if stock.iter().all(|&units| units > 0) {
            stock.iter_mut().for_each(|units| *units -= 1);
            (base.sets, base.charge) = (base.sets + 1, base.charge + self.charge);
        }
        let given = (timestep / self.charging_seconds).min(base.charge).min(1.0 - rover.gauges.energy);
        (base.charge, rover.gauges.energy) = (base.charge - given, rover.gauges.energy + given);
        rover.gauges.news.iter_mut().zip(stock).for_each(|(need, units)| *need = 1.0 / (1 + *units) as f32);
    }

    /// Takes a unit from a cell, and returns which resource it is, or 0. A cell that is used up loses its colour.
    fn extract(&self, layers: &mut [Layer], resource: usize, index: usize) -> u32 {
        let colour = layers[COLOUR].value(index) as usize;
        if !(1..=self.resources).contains(&colour) || !layers[resource].take_one(index) {
            return 0;
        }
        if layers[resource].value(index) < 1.0 {
            layers[COLOUR].set(index, 0.0);
        }
        colour as u32
    }
}
