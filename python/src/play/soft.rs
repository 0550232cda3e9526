//! Soft robots' trials in Evolution Gym's own terms: its actions and observations, in double precision.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use soft::SoftScene;

use super::trial::Trial;
use super::{Play, without_gil};
use crate::errors::{raised, refusal};
use crate::threads::locked;

/// A step takes some twenty microseconds, so fewer trials than this gain nothing from more threads.
const FEWEST_FOR_THREADS: usize = 4;

fn scene(trial: &mut Trial) -> PyResult<&mut SoftScene> {
    trial.play.episode.scene_mut().downcast_mut().ok_or_else(|| refusal("this is no soft robot"))
}

/// A trial's observation.
#[pyfunction]
pub(crate) fn soft_observation<'py>(py: Python<'py>, play: &Play) -> PyResult<Bound<'py, PyArray1<f64>>> {
    Ok(scene(&mut play.lock(py))?.observation().into_pyarray(py))
}

/// The positions and then the velocities of an object's points, each as a row of x and a row of y.
#[pyfunction]
pub(crate) fn soft_points<'py>(
    py: Python<'py>,
    play: &Play,
    name: &str,
) -> PyResult<Bound<'py, PyArray3<f64>>> {
    let found = scene(&mut play.lock(py))?.points(name);
    let lists = found.ok_or_else(|| refusal(format!("this world has no object named {name:?}")))?;
    let rows =
        lists.iter().flat_map(|points| (0..2).flat_map(move |axis| points.iter().map(move |it| it[axis])));
    Vec::from_iter(rows).into_pyarray(py).reshape([2, 2, lists[0].len()])
}

/// The observation, the reward and whether the task has ended, for each trial.
type Steps<'py> = (Bound<'py, PyArray2<f64>>, Vec<f64>, Vec<bool>);

/// Takes one step in each of some trials of one robot, with a row of actions for each. As in Evolution Gym, a trial may go on
/// after its end.
#[pyfunction]
pub(crate) fn soft_step<'py>(
    py: Python<'py>,
    plays: Vec<Py<Play>>,
    actions: PyReadonlyArray2<f64>,
) -> PyResult<Steps<'py>> {
    let actions = actions.to_owned_array();
    let step = |(row, play): (usize, &Py<Play>)| {
        let trial = &mut *locked(&play.get().trial);
        scene(trial)?.set_actions(actions.row(row).iter().copied());
        let has_diverged =
            trial.play.episode.step().map_err(raised)?.is_some_and(|it| it[0].measures.is_empty());
        let scene = scene(trial)?;
        Ok((scene.observation(), (scene.reward(), scene.has_ended() || has_diverged)))
    };
    let steps: Vec<_> = match plays.len() < FEWEST_FOR_THREADS {
        true => without_gil(py, false, || plays.iter().enumerate().map(step).collect()),
        false => without_gil(py, true, || plays.par_iter().enumerate().map(step).collect()),
    }?;
    let width = steps.first().map_or(0, |step| step.0.len());
    let observations = Array2::from_shape_fn((steps.len(), width), |(row, column)| steps[row].0[column]);
    let (rewards, endings) = steps.into_iter().map(|step| step.1).unzip();
    Ok((observations.into_pyarray(py), rewards, endings))
}

/// The name of each task, and the steps in its episodes.
#[pyfunction]
pub(crate) fn soft_tasks() -> Vec<(&'static str, u32)> {
    soft::tasks().collect()
}
