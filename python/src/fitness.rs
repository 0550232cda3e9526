//! What a robot did in a trial, for Python to score or to keep.

use std::sync::{Arc, LazyLock};

use config::Kinds;
use environment::{Abort, FitnessCallback, TrialData};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rigid::{Course, RigidScene};
use swarm::SwarmScene;

/// The arguments of `rabbitstew.Trial`.
pub(crate) fn fields<'py>(py: Python<'py>, data: TrialData) -> PyResult<Bound<'py, PyDict>> {
    let (fields, measures) = (PyDict::new(py), PyDict::new(py));
    data.measures.iter().zip(data.values).try_for_each(|(it, value)| measures.set_item(it.name, value))?;
    fields.set_item("measures", measures)?;
    if let Some(scene) = data.scene.downcast_ref::<RigidScene>() {
        add_trajectory(scene.course(data.robot), &fields)?;
    }
    if let Some(scene) = data.scene.downcast_ref() {
        add_rovers(scene, &fields)?;
    }
    Ok(fields)
}

fn add_trajectory(course: &Course, fields: &Bound<PyDict>) -> PyResult<()> {
    fields.set_item("seconds", course.seconds())?;
    fields.set_item("path", Array2::from(course.path().to_vec()).into_pyarray(fields.py()))?;
    fields.set_item("target", course.target().map(|it| PyArray1::from_slice(fields.py(), &it)))
}

fn add_rovers(scene: &SwarmScene, fields: &Bound<PyDict>) -> PyResult<()> {
    let (py, mut rovers) = (fields.py(), Vec::from_iter(scene.own()));
    rovers.sort_unstable_by_key(|rover| rover.id);
    let positions = Vec::from_iter(rovers.iter().map(|it| it.pose().position.to_array()));
    fields.set_item("seconds", scene.seconds())?;
    fields.set_item("positions", Array2::from(positions).into_pyarray(py))?;
    let headings = rovers.iter().map(|it| f64::from(it.pose().heading()));
    fields.set_item("headings", PyArray1::from_iter(py, headings))?;
    fields.set_item("roles", PyArray1::from_iter(py, rovers.iter().map(|it| i64::from(it.role))))
}

/// The built-in kinds, with any fitness function. The function takes the arguments of `rabbitstew.Trial` as a dict.
pub(crate) fn kinds_with(fitness: Option<Py<PyAny>>) -> Kinds {
    let wrap = |function: Py<PyAny>| -> FitnessCallback {
        Arc::new(move |data| {
            Python::attach(|py| function.call1(py, (fields(py, data)?,))?.extract(py)).map_err(Abort::new)
        })
    };
    Kinds { fitness: fitness.map(wrap), ..builtin::kinds() }
}

/// The kinds that [`kinds_with`] gives. Their schemas take some time to make, so kinds with no function are shared.
pub(crate) fn kinds(fitness: Option<Py<PyAny>>) -> Arc<Kinds> {
    static PLAIN: LazyLock<Arc<Kinds>> = LazyLock::new(|| Arc::new(builtin::kinds()));
    if fitness.is_some() { Arc::new(kinds_with(fitness)) } else { PLAIN.clone() }
}
