//! A champion's body for other simulators, and its motion for animators.

use body::Friction;
use body::exchange::{self, Export, Start, Surroundings};
use replay::animation::Animation;
use world::{Take, evaluate};

use super::{Champion, Fixture, Occasion};
use crate::trial;

/// Bounds the memory of an animation.
const MOST_FRAMES: f64 = 40_000.0;
const NO_PARTS: &str = "is a rover, which has no parts or bones";

impl Champion {
    /// Its body as MJCF, with the start of one trial. The error says why it has none.
    pub fn mjcf(&self, occasion: Occasion) -> Result<Export, String> {
        let Fixture { trial, entries, own, .. } = self.fixture(occasion, "champion")?;
        let (entrants, trial) = trial::line_up(&entries.iter().collect::<Vec<_>>(), trial);
        let robot = entries[..own].iter().flatten().count();
        let episode = self.world.episode(&entrants, trial);
        let (plan, bout) = entrants[robot].robot.chassis.plan().zip(episode.bout()).ok_or(NO_PARTS)?;
        let simulation = episode.simulation().expect("no step has been taken");
        let start = Start::of(plan, simulation, bout.berth(robot).first_body);

        let world = &self.file.world;
        let number = |key: &str| world[key].as_f64().expect("every world has it, once it is built") as f32;
        let surroundings = Surroundings {
            timestep: simulation.timestep(),
            gravity: number("gravity"),
            friction: Friction {
                sliding: number("friction"),
                spinning: number("spinning_friction"),
                rolling: number("rolling_friction"),
            },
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

    /// Whether its body is a figure.
    pub fn is_figure(&self) -> bool {
        self.breed
            .robot(&self.genome)
            .is_ok_and(|robot| robot.chassis.plan().is_some_and(|it| it.rig.is_some()))
    }

    /// One trial as bones, at so many frames a second. The error says why there is nothing to record.
    pub fn animation(&self, occasion: Occasion, rate: f64) -> Result<Animation, String> {
        let Fixture { trial, entries, names, own } = self.fixture(occasion, &self.file.population)?;
        let (entrants, trial) = trial::line_up(&entries.iter().collect::<Vec<_>>(), trial);
        let names: Vec<&str> =
            names.iter().zip(&entries).filter(|it| it.1.is_ok()).map(|it| it.0.as_str()).collect();
        let (robot, mut episode) =
            (entries[..own].iter().flatten().count(), self.world.episode(&entrants, trial));
        let bout = episode.bout().ok_or(NO_PARTS)?;
        if episode.clock().seconds() * rate > MOST_FRAMES {
            return Err(format!("an animation has at most {MOST_FRAMES} frames; lower --fps"));
        }
        let mut take = Take::of(bout, &names, robot, entrants[robot].robot.plan(), rate);
        evaluate(&mut *episode, &entrants, &mut take);
        Ok(take.finish(self.file.population.clone()))
    }

    /// Its body as URDF. The error says why it has none.
    pub fn urdf(&self) -> Result<Export, String> {
        let robot = self.breed.robot(&self.genome).map_err(|why| format!("makes no robot: {why}"))?;
        Ok(exchange::write_urdf(robot.chassis.plan().ok_or(NO_PARTS)?, &self.file.population))
    }
}
