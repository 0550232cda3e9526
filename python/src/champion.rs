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
    /// From some text, or else from the file at the path.
    #[new]
    fn new(path: PathBuf, text: Option<&str>, fitness: Option<Py<PyAny>>) -> PyResult<Self> {
        let kinds = fitness::kinds(fitness);
        let read = text.map_or_else(
            || config::Champion::read(&path, &kinds),
            |it| config::Champion::parse(it, &path, &kinds),
        );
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
        Robot::grown(Origin::Champion(self.0.clone()), self.0.genome.clone())
    }

    /// The log of one of its bouts, counted from zero.
    fn film(&self, py: Python, trial: usize, seed: Option<u32>, alone: bool) -> PyResult<String> {
        let (pool, selector) = (threads::pool(None)?, TrialSelector { trial, seed, alone });
        let record = || self.0.rerun(selector).map(|it| review::write(&it.recording));
        py.detach(|| pool.install(record)).map_err(raised)
    }
}
