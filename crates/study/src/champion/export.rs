//! A champion's body, for other simulators.

use body::exchange::{self, Export, Start, Surroundings};
use world::Entrant;

use super::{Champion, Fixture, Occasion};
use crate::trial;

impl Champion {
    /// Its body as MJCF, with the start of one trial. The error says why it has none.
    pub fn mjcf(&self, occasion: Occasion) -> Result<Export, String> {
        let Fixture { trial, entries, own, .. } = self.fixture(occasion, "champion")?;
        let (entrants, trial) = trial::line_up(&entries.iter().collect::<Vec<_>>(), trial);
        let robot = entries[..own].iter().flatten().count();
        let (episode, Entrant { robot: body::Robot { plan, .. }, .. }) =
            (self.world.episode(&entrants, trial), entrants[robot]);
        let simulation = episode.simulation().expect("no step has been taken");
        let start = Start::of(plan, simulation, episode.berth(robot).first_body);

        let world = &self.file.world;
        let number = |key: &str| world[key].as_f64().expect("every world has it, once it is built") as f32;
        let surroundings = Surroundings {
            timestep: simulation.timestep(),
            gravity: number("gravity"),
            friction: number("friction"),
            has_ground: world["terrain"]["kind"] != "none",
        };
        let mut export = exchange::write_mjcf(plan, &self.file.population, &surroundings, &start);
        let left_out = [
            (
                surroundings.has_ground && world["terrain"]["kind"] != "flat",
                "the terrain (the floor is level)",
            ),
            (number("water_density") > 0.0, "the water"),
            (world["objects"].as_array().is_some_and(|it| !it.is_empty()), "the world's objects"),
        ];
        export.losses.extend(left_out.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)));
        Ok(export)
    }

    /// Its body as URDF. The error says why it has none.
    pub fn urdf(&self) -> Result<Export, String> {
        let robot = self.breed.robot(&self.genome).map_err(|why| format!("makes no robot: {why}"))?;
        Ok(exchange::write_urdf(&robot.plan, &self.file.population))
    }
}
