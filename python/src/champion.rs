//! A champion's file.

use std::path::PathBuf;
use std::sync::Arc;

use config::TrialSelector;
use pyo3::prelude::*;
use replay::review;
use study::files::{Output, Replace};

use crate::errors::raised;
use crate::robot::{Origin, Robot};
use crate::{fitness, threads};

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Champion(Arc<config::Champion>);

#[pymethods]
impl Champion {
    /// Reads a champion from some text, or else from the file at the path.
    #[new]
    fn new(path: PathBuf, text: Option<&str>, fitness: Option<Py<PyAny>>) -> PyResult<Self> {
        let kinds = fitness::kinds(fitness);
        let read = match text {
            Some(text) => config::Champion::parse(text, &path, &kinds),
            None => config::Champion::read(&path, &kinds),
        };
        read.map(|it| Self(Arc::new(it))).map_err(raised)
    }

    fn text(&self) -> String {
        self.0.write()
    }

    fn save(&self, path: PathBuf, force: bool) -> PyResult<()> {
        let file = Output::begin(&path, Replace::given(force, "force=True"));
        file.and_then(|file| file.finish(self.0.write().as_bytes())).map_err(raised)
    }

    fn robot(&self) -> PyResult<Robot> {
        Robot::developed(Origin::Champion(self.0.clone()), self.0.genome.clone())
    }

    /// The log of one of the champion's trials, counted from zero.
    fn film(&self, py: Python, trial: usize, seed: Option<u32>, alone: bool) -> PyResult<String> {
        let selector = TrialSelector { trial, seed, alone };
        threads::in_pool(py, || self.0.rerun(selector).map(|it| review::write(&it.recording)).map_err(raised))
    }
}
