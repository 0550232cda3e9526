//! Logs: reading them, recording them and showing them.

use std::path::PathBuf;

use pyo3::prelude::*;
use rabbitstew::recorder::{self, Pose, Shape};
use report::viewer::{Contents, Replay, Viewer};

use crate::errors::{raised, refusal};
use crate::threads;

#[pyfunction]
pub(crate) fn read_log(py: Python, path: PathBuf) -> PyResult<String> {
    threads::in_pool(py, || rabbitstew::host::read_log(&path).map_err(raised))
}

/// The viewer's page, with one log in it.
#[pyfunction]
pub(crate) fn page(name: String, log: &str) -> PyResult<String> {
    let (shown, replays) = (vec![name.clone()], vec![Replay::embedded(name, log)]);
    Ok(Viewer::get().map_err(raised)?.page(&Contents { shown, replays, ..Contents::default() }))
}

#[pyclass(module = "rabbitstew._engine")]
pub(crate) struct Recorder(recorder::Recorder);

#[pymethods]
impl Recorder {
    #[new]
    fn new(title: &str, interval: f64) -> PyResult<Self> {
        recorder::Recorder::new(title, interval).map(Self).map_err(refusal)
    }

    fn add(&mut self, name: &str, shape: &str, sizes: Vec<f64>, colour: [f64; 3]) -> PyResult<()> {
        let shape = match (shape, &sizes[..]) {
            ("box", &[x, y, z]) => Shape::Box { sides: [x, y, z] },
            ("sphere", &[radius]) => Shape::Sphere { radius },
            ("cylinder", &[radius, length]) => Shape::Cylinder { radius, length },
            ("capsule", &[radius, length]) => Shape::Capsule { radius, length },
            _ => return Err(refusal(format!("{name:?}: a {shape} cannot have the sizes {sizes:?}"))),
        };
        self.0.add(name, shape, colour).map_err(refusal)
    }

    fn frame(&mut self, poses: Vec<([f64; 3], [f64; 4])>) -> PyResult<()> {
        let poses = poses.into_iter().map(|(position, orientation)| Pose::new(position, orientation));
        self.0.frame(&Vec::from_iter(poses)).map_err(refusal)
    }

    fn log(&self) -> PyResult<String> {
        self.0.log().map_err(refusal)
    }
}
