//! A body and its brain, in their world.

use std::sync::Arc;

use base::Genome;
use body::Breed;
use pyo3::prelude::*;
use world::{Entrant, World};

use crate::errors::refusal;

/// What holds a robot's world and its breed.
#[derive(Clone)]
pub(crate) enum Origin {
    /// With the places of a condition and a population.
    Study(Arc<study::Study>, usize, usize),
    Champion(Arc<study::Champion>),
}

impl Origin {
    pub(crate) fn world(&self) -> &dyn World {
        match self {
            Self::Study(study, condition, _) => &*study.conditions[*condition].world,
            Self::Champion(champion) => &*champion.world,
        }
    }

    pub(crate) fn breed(&self) -> &Breed {
        match self {
            Self::Study(study, condition, population) => {
                &study.conditions[*condition].populations[*population].breed
            }
            Self::Champion(champion) => &champion.breed,
        }
    }

    fn population(&self) -> &str {
        match self {
            Self::Study(study, condition, population) => {
                &study.conditions[*condition].populations[*population].name
            }
            Self::Champion(champion) => champion.population(),
        }
    }
}

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Robot {
    pub origin: Origin,
    genome: Genome,
    chassis: body::Chassis,
}

impl Robot {
    pub(crate) fn grown(origin: Origin, genome: Genome) -> PyResult<Self> {
        let robot = origin
            .breed()
            .robot(&genome)
            .map_err(|why| refusal(format!("this genome makes no robot: {why}")))?;
        Ok(Self { origin, genome, chassis: robot.chassis })
    }

    /// Makes it ready for trials in a world, which may be another's.
    pub(crate) fn enter(&self, world: &dyn World) -> PyResult<Entrant> {
        if world.site().is_some() != self.is_swarm() {
            return Err(refusal("rovers and jointed robots cannot share a world"));
        }
        let robot = self.origin.breed().robot(&self.genome).expect("it has grown before");
        world.enter(robot).map_err(|failure| refusal(format!("this robot cannot start: {failure}")))
    }
}

/// Refuses more robots than one trial of a world has room for.
pub(crate) fn check_room(world: &dyn World, robots: usize) -> PyResult<()> {
    match world.robots(u32::MAX) {
        room if robots <= room => Ok(()),
        1 => Err(refusal("robots are alone in this world, so they have no opponents")),
        room => Err(refusal(format!(
            "a bout in this world has at most {room} robots, not {robots}; see world.robots"
        ))),
    }
}

#[pymethods]
impl Robot {
    #[getter]
    pub(crate) fn name(&self) -> &str {
        self.origin.population()
    }

    #[getter]
    fn is_swarm(&self) -> bool {
        self.chassis.rover().is_some()
    }

    /// Refuses if its world's fitness function is not at hand.
    fn check_fitness(&self) -> PyResult<()> {
        study::can_score(self.origin.world()).map_err(refusal)
    }

    /// How many robots share a trial in its world.
    #[getter]
    fn room(&self) -> usize {
        self.origin.world().robots(u32::MAX)
    }

    /// How many copies of it start a trial, if it is a rover.
    #[getter]
    fn rovers(&self) -> usize {
        self.origin.world().site().map_or(0, world::Site::robots)
    }

    /// How many trials make up an evaluation there.
    #[getter]
    fn trials(&self) -> usize {
        self.origin.world().trials(base::Seed::new(0), false).len()
    }

    #[getter]
    fn period(&self) -> f64 {
        let clock = self.origin.world().clock();
        world::Clock { steps: clock.control, ..clock }.seconds()
    }

    #[getter]
    fn sensors(&self) -> Vec<String> {
        self.chassis.sensor_names()
    }

    /// The name of each, and how many readings it gives.
    #[getter]
    fn instruments(&self) -> Vec<(String, usize)> {
        self.chassis.instruments()
    }

    #[getter]
    fn effectors(&self) -> Vec<String> {
        self.chassis.effector_names()
    }

    #[getter]
    fn parts(&self) -> Vec<String> {
        self.chassis
            .plan()
            .iter()
            .flat_map(|plan| (0..plan.parts.len()).map(|part| plan.part_name(part)))
            .collect()
    }

    #[getter]
    fn mass(&self) -> Option<f32> {
        self.chassis.plan().map(|plan| plan.mass())
    }
}
