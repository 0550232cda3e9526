//! What a robot did in a trial, for Python to score or to keep.

use environment::TrialData;
use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray1};
use physics::{Quat, Vec3A};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rigid::{Course, RigidScene};
use soft::SoftScene;
use swarm::SwarmScene;

/// The arguments of `rabbitstew.Trial`.
pub(crate) fn fields<'py>(py: Python<'py>, data: TrialData) -> PyResult<Bound<'py, PyDict>> {
    let (fields, measures) = (PyDict::new(py), PyDict::new(py));
    data.measures.iter().zip(data.values).try_for_each(|(it, value)| measures.set_item(&it.name, value))?;
    fields.set_item("measures", measures)?;
    if let Some(scene) = data.scene.downcast_ref::<RigidScene>() {
        add_trajectory(scene.course(data.robot), &fields)?;
        add_history(scene, data.robot, &fields)?;
    }
    if let Some(scene) = data.scene.downcast_ref() {
        add_rovers(scene, &fields)?;
    }
    if let Some(scene) = data.scene.downcast_ref::<SoftScene>() {
        let path = Vec::from_iter(scene.path().iter().map(|&[x, z]| [x, 0.0, z]));
        fields.set_item("seconds", scene.seconds())?;
        fields.set_item("path", Array2::from(path).into_pyarray(py))?;
    }
    Ok(fields)
}

fn add_trajectory(course: &Course, fields: &Bound<PyDict>) -> PyResult<()> {
    fields.set_item("seconds", course.seconds())?;
    fields.set_item("path", Array2::from(course.path().to_vec()).into_pyarray(fields.py()))?;
    fields.set_item("target", course.target().map(|it| PyArray1::from_slice(fields.py(), &it)))
}

fn add_history(scene: &RigidScene, robot: usize, fields: &Bound<PyDict>) -> PyResult<()> {
    let Some(history) = scene.history() else { return Ok(()) };
    let (py, names, samples) = (fields.py(), scene.body_names(robot), history.times.len());
    let poses = Vec::from_iter(history.poses.iter().flat_map(|&(centre, rotation)| pose(centre, rotation)));
    let poses =
        Array3::from_shape_vec((samples, names.len(), POSE), poses).expect("each body is in each sample");
    let force = |(row, sample): (usize, usize), all: &[&Vec<f32>]| {
        f64::from(all[row].get(sample).copied().unwrap_or(0.0))
    };
    let all = Vec::from_iter(history.contacts.values().map(|it| &it.forces));
    let forces = Array2::from_shape_fn((all.len(), samples), |at| force(at, &all));
    let (times, pairs) =
        (PyArray1::from_slice(py, &history.times), Vec::from_iter(history.contacts.keys().copied()));
    fields.set_item(
        "_history",
        (names, points(scene), times, poses.into_pyarray(py), pairs, forces.into_pyarray(py)),
    )
}

/// The numbers of a pose: a position, and a quaternion as w, x, y, z.
const POSE: usize = 7;

fn pose(centre: Vec3A, rotation: Quat) -> [f64; POSE] {
    [centre.x, centre.y, centre.z, rotation.w, rotation.x, rotation.y, rotation.z].map(f64::from)
}

/// The name and the place of each of a scene's points.
pub(crate) fn points(scene: &RigidScene) -> Vec<(&str, [f32; 3])> {
    scene.points().map(|(name, point)| (name, point.into())).collect()
}

/// A scene as it is now, for a task: the time, a row for each of some `bodies` and then for the whole robot, and the recent
/// contacts. A row is a pose and a velocity.
pub(crate) fn moment<'py>(
    py: Python<'py>,
    scene: &RigidScene,
    bodies: usize,
) -> impl IntoPyObject<'py> + use<'py> {
    let simulation = scene.simulation();
    let row = |centre, body, velocity: Vec3A| {
        pose(centre, simulation.pose(body).rotation).into_iter().chain(velocity.to_array().map(f64::from))
    };
    let each = (0..bodies).flat_map(|body| row(simulation.centre(body), body, simulation.velocity(body).0));
    let rows = each.chain(row(simulation.creature_centre(0), 0, simulation.creature_velocity(0))).collect();
    let rows = Array2::from_shape_vec((bodies + 1, POSE + 3), rows).expect("each has a row");
    (scene.seconds(), rows.into_pyarray(py), scene.recent_contacts())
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
