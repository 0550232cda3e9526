//! What MABE calls a multi-generation world: one in which the world itself does the selecting.

use std::collections::BTreeMap;

use base::Genome;
use environment::Measure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::battery::Battery;
use super::side;
use crate::world::GenePool;
use crate::world::task::{SwarmTask, TaskDefaults};
use crate::{GROUND, Pose, Rover, SwarmScene};

/// The share of a battery that a rover starts with, and that a parent gives to its child.
const BIRTH_ENERGY: f64 = 0.5;

/// Rovers eat from the layer `food`, reproduce and die. There is no search, and the score decides nothing. Each generation
/// of the study is a season, which starts from [the survivors of the last](swarms.md#ecology).
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Ecology {
    /// The units of food that grow per second, in random cells, for each 1,000 cells of the map. A cell holds one unit.
    #[schemars(range(min = 0.0, max = 1000.0))]
    growth: f64,
    /// The share of a battery that one unit of food fills. A rover whose battery is full gives half of it to a child.
    #[schemars(range(min = 0.0, max = 1.0))]
    meal: f64,
    /// How much a child's genes differ from its parent's. At 1, a few genes differ.
    #[schemars(range(min = 0.0, max = 100.0))]
    mutation: f64,
    /// The age at which a rover dies, in seconds.
    #[schemars(range(min = 0.1, max = 1e6))]
    lifespan: f64,
    #[serde(flatten)]
    battery: Battery,
}

impl Default for Ecology {
    fn default() -> Self {
        let battery = Battery { idle_seconds: 80.0, drive_metres: 200.0 };
        Self { growth: 2.0, meal: 0.2, mutation: 1.0, lifespan: 100.0, battery }
    }
}

/// The state of one season. Energy is in batteries. A rover's counter is the number of its ancestors in this season.
#[derive(Clone, Default)]
pub(super) struct Season {
    /// The genomes of the rovers that were born in this season, by id.
    genomes: BTreeMap<u32, Genome>,
    /// The part of a unit of food that has yet to grow.
    growing: f64,
    births: u32,
    deaths: u32,
    grown: u64,
    eaten: u64,
    spent: f64,
}

impl Season {
    fn genome<'a>(&'a self, pool: &'a GenePool, rover: &Rover) -> &'a Genome {
        self.genomes.get(&rover.id).unwrap_or(&pool.members[rover.id as usize % pool.members.len()])
    }
}

impl SwarmTask for Ecology {
    type State = Season;

    const MEASURES: &'static [Measure] = &[
        Measure::new("births", "How many rovers have been born.").total(),
        Measure::new("deaths", "How many rovers have starved, died of old age, or been removed.").total(),
        Measure::new(
            "ancestors",
            "The mean number of generations between a living rover and the season's start.",
        ),
        Measure::new("grown", "The units of food that have grown, or were there at the start.").total(),
        Measure::new("eaten", "The units of food that have been eaten.").total(),
        Measure::new("left", "The units of food that are still on the map.").total(),
        Measure::new("spent", "The energy that rovers have used or died with, in batteries.").total(),
        Measure::new("stored", "The energy that living rovers have, in batteries.").total(),
    ];
    const FITNESS: &'static str = "alive";

    fn settings() -> Value {
        json!({ "seconds": 200, "robots": 150, "edges": "torus", "layers": { "food": {} } })
    }

    fn defaults(robots: usize) -> TaskDefaults {
        let sensors = json!({
            "food": { "kind": "locator", "layer": "food", "rays": 7, "fan_degrees": 150, "range": 8 },
            "bump": { "kind": "state", "of": "bump" },
            "energy": { "kind": "state", "of": "energy" },
        });
        let side = side(robots, 66.0, 20).min(8192);
        TaskDefaults {
            size: [side; 2],
            patches: json!([{ "set": { "food": 1 }, "count": 2 * robots }]),
            rover: json!({ "sensors": sensors }),
            script: "wanderer",
            birth_energy: Some(BIRTH_ENERGY),
        }
    }

    fn reset(&self, scene: &SwarmScene) -> Season {
        Season { grown: scene.layer("food").total() as u64, ..Season::default() }
    }

    fn after_step(&self, season: &mut Season, scene: &mut SwarmScene) {
        let (food, timestep) = (scene.simulator.layer("food"), scene.simulator.clock.timestep);
        let (grid, rovers, layers) = scene.parts();
        for rover in rovers {
            season.spent += self.battery.drain(rover, timestep);
            let is_hungry = rover.is_gripping && rover.gauges.energy < 1.0;
            if is_hungry && layers[food].take_one(grid.index(rover.cell())) {
                (rover.gauges.energy, season.eaten) = (rover.gauges.energy + self.meal, season.eaten + 1);
            }
        }
        scene.despawn(|it| it.gauges.energy <= 0.0 || f64::from(it.age) * timestep >= self.lifespan);
        self.reproduce(season, scene);
        self.grow(season, scene, food);
    }

    fn after_removal(&self, season: &mut Season, rover: &Rover) {
        season.genomes.remove(&rover.id);
        (season.deaths, season.spent) = (season.deaths + 1, season.spent + rover.gauges.energy);
    }

    fn measure(&self, season: &Season, scene: &SwarmScene) -> Vec<f64> {
        let ancestors = scene.own().map(|rover| f64::from(rover.counter)).sum::<f64>();
        vec![
            season.births.into(),
            season.deaths.into(),
            ancestors / scene.own().count().max(1) as f64,
            season.grown as f64,
            season.eaten as f64,
            scene.layer("food").total(),
            season.spent,
            scene.rovers().iter().map(|rover| rover.gauges.energy).sum(),
        ]
    }

    fn survivors(&self, season: &Season, scene: &SwarmScene) -> Option<Value> {
        let (pool, stream) = (scene.gene_pool(), &mut scene.stream.clone());
        let mut survivors: Vec<&Genome> = scene.own().map(|rover| season.genome(&pool, rover)).collect();
        // The next season may have room for only the first of them.
        stream.shuffle(&mut survivors);
        Some(pool.next_genes(&survivors, stream))
    }
}

impl Ecology {
    /// Each of the population's rovers whose battery is full has a child, in a cell beside its own that nobody else takes.
    fn reproduce(&self, season: &mut Season, scene: &mut SwarmScene) {
        let (pool, mut stream, mut births) = (scene.gene_pool(), scene.stream.clone(), BTreeMap::new());
        let is_ready = |rover: &Rover| rover.group == 0 && rover.gauges.energy >= 1.0;
        for (slot, parent) in scene.rovers().iter().enumerate().filter(|it| is_ready(it.1)) {
            let around = scene.grid().around(parent.cell());
            let room: Vec<_> = around.filter(|it| scene.is_free(*it) && !births.contains_key(it)).collect();
            if !room.is_empty() {
                let cell = stream.pick(&room);
                let genome =
                    pool.brains.mutant(season.genome(&pool, parent), self.mutation as f32, &mut stream);
                births.insert(cell, (slot, Pose::somewhere_in(cell, &mut stream), genome));
            }
        }
        let (births, first) = (Vec::from_iter(births.into_values()), scene.rovers().len());
        let brain = |at: usize| pool.brains.phenotype(&births[at].2).expect("every genome makes a brain");
        let born = scene.spawn_children(births.iter().map(|birth| birth.1), brain);
        let rovers = scene.parts().1;
        for (child, (parent, _, genome)) in (first..first + born).zip(births) {
            rovers[parent].gauges.energy -= BIRTH_ENERGY;
            (rovers[child].gauges.energy, rovers[child].counter) = (BIRTH_ENERGY, rovers[parent].counter + 1);
            season.genomes.insert(rovers[child].id, genome);
            season.births += 1;
        }
        scene.stream = stream;
    }

    fn grow(&self, season: &mut Season, scene: &mut SwarmScene, food: usize) {
        let area = scene.grid().area();
        season.growing += self.growth * area as f64 / 1000.0 * scene.simulator.clock.timestep;
        while season.growing >= 1.0 {
            let index = scene.stream.below(area);
            let layers = scene.parts().2;
            if layers[food].value(index) == 0.0 && layers[GROUND].value(index) == 0.0 {
                layers[food].set(index, 1.0);
                season.grown += 1;
            }
            season.growing -= 1.0;
        }
    }
}
