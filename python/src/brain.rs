//! A robot's brain, outside any trial.

use std::sync::Mutex;

use base::Seed;
use brain::Ports;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::errors::{raised, refusal};
use crate::robot::Robot;
use crate::threads::locked;

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Brain {
    brain: Mutex<Box<dyn brain::Brain>>,
    ports: Ports,
    period: f32,
}

#[pymethods]
impl Brain {
    #[new]
    fn new(robot: &Robot, seed: u32) -> PyResult<Self> {
        let environment::Robot { body, brain, .. } = robot.grown();
        let mut brain = brain.ok_or_else(|| refusal("this robot has no brain"))?;
        brain.begin(Seed::new(seed.into()).stream());
        let period = robot.origin.world().info.clock.control_period;
        Ok(Self { brain: Mutex::new(brain), ports: body.ports(), period })
    }

    fn think<'py>(&self, py: Python<'py>, sensors: Vec<f32>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        assert_eq!(sensors.len(), self.ports.sensors, "the package checks the readings");
        let mut effectors = vec![0.0; self.ports.effectors];
        let error = py.detach(|| {
            let mut brain = locked(&self.brain);
            brain.think(self.period, &sensors, &mut effectors);
            brain.error()
        });
        error.map_or_else(|| Ok(effectors.into_pyarray(py)), |it| Err(raised(it)))
    }
}
