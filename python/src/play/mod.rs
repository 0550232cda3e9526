//! Trials in which Python takes the place of some brains.

mod trial;

use std::sync::Mutex;

use environment::TrialData;
use numpy::ndarray::{Array2, Axis};
use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;

use self::trial::Trial;
use crate::robot::Robot;
use crate::threads::{in_pool, locked};
use crate::{errors, fitness};

/// The fewest trials that a thread takes. A decision takes some microseconds, and waking a thread as long.
const BATCH: usize = 8;

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Play {
    trial: Mutex<Trial>,
    is_swarm: bool,
}

/// Does some work without the GIL, and in the thread pool if it `is_parallel`, as a swarm's is.
fn without_gil<T: Send>(
    py: Python,
    is_parallel: bool,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    if is_parallel { in_pool(py, work) } else { py.detach(work) }
}

impl Play {
    fn with<T: Send>(&self, py: Python, work: impl FnOnce(&mut Trial) -> PyResult<T> + Send) -> PyResult<T> {
        without_gil(py, self.is_swarm, || work(&mut locked(&self.trial)))
    }

    /// Locks the trial. The GIL is released meanwhile, since the lock's holder may need it to call a fitness function.
    fn lock(&self, py: Python) -> std::sync::MutexGuard<'_, Trial> {
        pyo3::sync::MutexExt::lock_py_attached(&self.trial, py)
            .unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

#[pymethods]
impl Play {
    #[new]
    fn new(
        py: Python,
        robots: Vec<Py<Robot>>,
        driven: usize,
        seed: u32,
        trial: usize,
        is_filmed: bool,
    ) -> PyResult<Self> {
        let robots = Vec::from_iter(robots.iter().map(Py::get));
        let is_swarm = robots.first().ok_or_else(|| errors::refusal("a trial needs a robot"))?.is_swarm();
        let trial = without_gil(py, is_swarm, || Trial::begin(&robots, driven, (seed, trial), is_filmed))?;
        Ok(Self { trial: Mutex::new(trial), is_swarm })
    }

    #[getter]
    fn time(&self, py: Python) -> f64 {
        self.lock(py).seconds()
    }

    fn rovers(&self, py: Python) -> Vec<usize> {
        self.lock(py).rovers()
    }

    fn observe<'py>(&self, py: Python<'py>, robots: Vec<usize>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        Ok(self.with(py, |trial| Ok(trial.observe(&robots)))?.into_pyarray(py))
    }

    fn act(&self, py: Python, robots: Vec<usize>, commands: PyReadonlyArray2<f32>) {
        self.lock(py).act(&robots, commands.as_array());
    }

    /// Goes on to the next decision, and returns each robot's reward and any ending.
    fn advance(&self, py: Python) -> PyResult<(Vec<f64>, Option<bool>)> {
        self.with(py, |trial| trial.advance().map(|()| (trial.rewards(), trial.ending())))
    }

    /// The arguments of a robot's `rabbitstew.Trial`, once the trial has ended.
    fn account<'py>(&self, py: Python<'py>, robot: usize) -> PyResult<Bound<'py, PyDict>> {
        let trial = self.lock(py);
        let result =
            &trial.results.as_ref().ok_or_else(|| errors::refusal("this trial has not ended"))?[robot];
        let (world, scene) = (trial.world(), trial.episode.scene());
        let data = TrialData { measures: &world.info.measures, values: &result.measures, scene, robot };
        let fields = fitness::fields(py, data)?;
        fields.set_item("score", trial::score(world, result))?;
        fields.set_item("failure", result.outcome.cause().filter(|_| result.measures.is_empty()))?;
        Ok(fields)
    }

    fn log(&self, py: Python) -> PyResult<Option<String>> {
        self.with(py, |trial| Ok(trial.log()))
    }
}

/// The readings, the reward and any ending of each trial.
type Steps<'py> = (Bound<'py, PyArray2<f32>>, Vec<f64>, Vec<Option<bool>>);

/// Has the first robot of each trial act on its row, and takes each trial to its next decision. The robots must be alike.
#[pyfunction]
pub(crate) fn advance_all<'py>(
    py: Python<'py>,
    plays: Vec<Py<Play>>,
    commands: PyReadonlyArray2<f32>,
) -> PyResult<Steps<'py>> {
    let commands = commands.to_owned_array();
    let step = |(row, play): (usize, &Py<Play>)| {
        let mut trial = locked(&play.get().trial);
        trial.act(&[0], commands.row(row).insert_axis(Axis(0)));
        trial.advance().map(|()| (trial.observe(&[0]), (trial.rewards()[0], trial.ending())))
    };
    let steps: Vec<_> = match plays.len() < 2 * BATCH {
        true => without_gil(py, false, || plays.iter().enumerate().map(step).collect()),
        false => {
            without_gil(py, true, || plays.par_iter().enumerate().with_min_len(BATCH).map(step).collect())
        }
    }?;
    let width = steps.first().map_or(0, |step| step.0.ncols());
    let readings = Array2::from_shape_fn((steps.len(), width), |(row, column)| steps[row].0[(0, column)]);
    let (rewards, endings) = steps.into_iter().map(|step| step.1).unzip();
    Ok((readings.into_pyarray(py), rewards, endings))
}
