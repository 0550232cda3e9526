//! A body and its brain, in their world.

use std::any::Any;
use std::sync::Arc;

use base::Genome;
use body::Morphology;
use environment::{Body, Environment, PreparedRobot, RobotEncoding, shape};
use pyo3::prelude::*;
use soft::VoxelBody;
use swarm::SwarmSimulator;

use crate::errors::refusal;

/// What holds a robot's world and its encoding.
#[derive(Clone)]
pub(crate) enum Origin {
    /// A study, with the indices of a condition and a population.
    Study(Arc<config::Study>, usize, usize),
    Champion(Arc<config::Champion>),
}

impl Origin {
    pub(crate) fn world(&self) -> &Environment {
        match self {
            Self::Study(study, condition, _) => &study.conditions[*condition].world,
            Self::Champion(champion) => &champion.world,
        }
    }

    pub(crate) fn encoding(&self) -> &RobotEncoding {
        match self {
            Self::Study(study, condition, population) => {
                &study.conditions[*condition].populations[*population].encoding
            }
            Self::Champion(champion) => &champion.encoding,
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
    body: Arc<dyn Body>,
}

impl Robot {
    pub(crate) fn developed(origin: Origin, genome: Genome) -> PyResult<Self> {
        let robot = origin.encoding().robot(&genome);
        let robot = robot.map_err(|why| refusal(format!("this genome makes no robot: {why}")))?;
        Ok(Self { origin, genome, body: robot.body })
    }

    fn morphology(&self) -> Option<&Morphology> {
        (&*self.body as &dyn Any).downcast_ref()
    }

    fn voxel_body(&self) -> Option<&VoxelBody> {
        (&*self.body as &dyn Any).downcast_ref()
    }

    /// Makes the robot ready for trials in a world, which may be another robot's.
    pub(crate) fn prepare(&self, world: &Environment) -> PyResult<PreparedRobot> {
        if world.accepts(self.origin.encoding()).is_err() {
            return Err(refusal("rovers, soft robots and jointed robots cannot share a world"));
        }
        world.prepare(self.grown()).map_err(|failure| refusal(format!("this robot cannot start: {failure}")))
    }

    /// The body, with a fresh brain.
    pub(crate) fn grown(&self) -> environment::Robot {
        self.origin.encoding().robot(&self.genome).expect("it has grown before")
    }
}

/// Refuses more robots than one trial of a world has room for.
pub(crate) fn check_room(world: &Environment, robots: usize) -> PyResult<()> {
    match world.info.robots {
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
    pub(crate) fn is_swarm(&self) -> bool {
        self.origin.world().simulator::<SwarmSimulator>().is_some()
    }

    /// Refuses a robot whose world's fitness function is not at hand.
    fn check_fitness(&self) -> PyResult<()> {
        self.origin.world().info.fitness.check().map_err(refusal)
    }

    /// How many robots share a trial in the robot's world.
    #[getter]
    fn room(&self) -> usize {
        self.origin.world().info.robots
    }

    /// How many copies of the robot start a trial, if it is a rover.
    #[getter]
    fn rovers(&self) -> usize {
        self.origin.world().simulator().map_or(0, SwarmSimulator::robots)
    }

    /// How many trials make up an evaluation in the robot's world.
    #[getter]
    fn trials(&self) -> usize {
        self.origin.world().trial_count()
    }

    #[getter]
    fn period(&self) -> f64 {
        let clock = self.origin.world().info.clock;
        clock.seconds_of(clock.control)
    }

    #[getter]
    fn sensors(&self) -> Vec<String> {
        self.body.sensor_names()
    }

    /// The name of each sensor, and how many readings it gives.
    #[getter]
    fn instruments(&self) -> Vec<(String, usize)> {
        self.body.sensors()
    }

    #[getter]
    fn effectors(&self) -> Vec<String> {
        self.body.effector_names()
    }

    #[getter]
    fn parts(&self) -> Vec<String> {
        let Some(body) = self.morphology() else { return Vec::new() };
        (0..body.parts.len()).map(|part| body.part_name(part)).collect()
    }

    /// The robot's parts as JSON, with their shapes, joints and motors.
    fn structure(&self) -> String {
        self.morphology().map_or_else(|| "[]".into(), |body| crate::structure::parts(body).to_string())
    }

    /// The name and the value of each measure of shape.
    #[getter]
    fn shape(&self) -> Vec<(&'static str, f64)> {
        if let Some(body) = self.voxel_body() {
            return soft::SHAPE_MEASURES.iter().map(|measure| measure.name).zip(body.shape()).collect();
        }
        let values = self.morphology().into_iter().flat_map(Morphology::descriptors);
        shape::MEASURES.iter().map(|measure| measure.name).zip(values).collect()
    }

    #[getter]
    fn grid(&self) -> Option<Vec<Vec<u32>>> {
        let rows = self.voxel_body()?.grid().codes().into_iter();
        Some(rows.map(|row| row.into_iter().map(u32::from).collect()).collect())
    }

    #[getter]
    fn design(&self) -> Option<String> {
        Some(self.morphology()?.plan.as_ref()?.to_string())
    }

    #[getter]
    fn mass(&self) -> Option<f32> {
        self.morphology().map(|morphology| morphology.mass())
    }
}
