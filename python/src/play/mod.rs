//! Trials in which Python takes the place of some brains.

pub(crate) mod soft;
mod trial;

use std::sync::Mutex;

use environment::{LANES, TrialData};
use numpy::ndarray::{Array2, Array3, Axis};
use numpy::{IntoPyArray, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray2};
use picture::{LiveRenderer, View};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;
use rigid::RigidScene;

use self::trial::Trial;
use crate::robot::Robot;
use crate::threads::{in_pool, locked, pool};
use crate::{errors, scene};

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Play {
    trial: Mutex<Trial>,
    is_swarm: bool,
    renderer: Mutex<LiveRenderer>,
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
    #[pyo3(signature = (robots, driven, seed, trial, is_filmed, has_history=false))]
    fn new(
        py: Python,
        robots: Vec<Py<Robot>>,
        driven: usize,
        seed: u32,
        trial: usize,
        is_filmed: bool,
        has_history: bool,
    ) -> PyResult<Self> {
        let robots = Vec::from_iter(robots.iter().map(Py::get));
        let is_swarm = robots.first().ok_or_else(|| errors::refusal("a trial needs a robot"))?.is_swarm();
        let mut trial =
            without_gil(py, is_swarm, || Trial::begin(&robots, driven, (seed, trial), is_filmed))?;
        let scene = trial.play.episode.scene_mut().downcast_mut().filter(|_| has_history);
        scene.into_iter().for_each(RigidScene::keep_history);
        Ok(Self { trial: Mutex::new(trial), is_swarm, renderer: Mutex::default() })
    }

    #[getter]
    fn time(&self, py: Python) -> f64 {
        self.lock(py).seconds()
    }

    #[getter]
    fn steps(&self, py: Python) -> u32 {
        self.lock(py).play.episode.steps()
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
        self.with(py, |trial| {
            Trial::advance(&mut [trial]).map(|()| (trial.rewards(), trial.play.is_truncated()))
        })
    }

    /// The arguments of a robot's `rabbitstew.Trial`, once the trial has ended.
    fn account<'py>(&self, py: Python<'py>, robot: usize) -> PyResult<Bound<'py, PyDict>> {
        let trial = self.lock(py);
        let result = &trial.play.results().ok_or_else(|| errors::refusal("this trial has not ended"))?[robot];
        let (world, scene) = (trial.world(), trial.play.episode.scene());
        let data = TrialData { measures: &world.info.measures, values: &result.measures, scene, robot };
        let fields = scene::fields(py, data)?;
        fields.set_item("score", trial.play.score(result))?;
        fields.set_item("failure", result.outcome.cause().filter(|_| result.measures.is_empty()))?;
        Ok(fields)
    }

    /// A picture of the present state, as rows of red, green and blue.
    fn render<'py>(
        &self,
        py: Python<'py>,
        width: usize,
        height: usize,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        assert!([width, height].iter().all(|it| View::SIDES.contains(it)), "the package checks the size");
        let (snapshot, time) = self.with(py, |trial| Ok((trial.snapshot(), trial.seconds())))?;
        let (view, pool) = (View::of_size([width, height]), pool(None)?);
        let image = py.detach(|| {
            // A thread of the pool must not hold the lock, since it takes up other work while it waits.
            let renderer = &mut *locked(&self.renderer);
            pool.install(|| renderer.draw(&snapshot, time, &view))
        });
        let pixels = image.map_err(errors::refusal)?.pixels.into_flattened();
        let pixels = Array3::from_shape_vec((height, width, 3), pixels);
        Ok(pixels.expect("the image has the view's size").into_pyarray(py))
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
    let step = |(batch, plays): (usize, &[Py<Play>])| {
        let mut trials = Vec::from_iter(plays.iter().map(|play| locked(&play.get().trial)));
        for (row, trial) in (batch * LANES..).zip(&mut trials) {
            trial.act(&[0], commands.row(row).insert_axis(Axis(0)));
        }
        Trial::advance(&mut Vec::from_iter(trials.iter_mut().map(|it| &mut **it)))?;
        Ok(Vec::from_iter(
            trials.iter_mut().map(|it| (it.observe(&[0]), (it.rewards()[0], it.play.is_truncated()))),
        ))
    };
    // A decision takes some microseconds, and waking a thread as long.
    let steps: Vec<Vec<_>> = match plays.len() < 2 * LANES {
        true => without_gil(py, false, || plays.chunks(LANES).enumerate().map(step).collect()),
        false => without_gil(py, true, || plays.par_chunks(LANES).enumerate().map(step).collect()),
    }?;
    let steps = steps.concat();
    let width = steps.first().map_or(0, |step| step.0.ncols());
    let readings = Array2::from_shape_fn((steps.len(), width), |(row, column)| steps[row].0[(0, column)]);
    let (rewards, endings) = steps.into_iter().map(|step| step.1).unzip();
    Ok((readings.into_pyarray(py), rewards, endings))
}
