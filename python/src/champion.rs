//! A champion's file.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use replay::review;
use study::Occasion;
use study::files::{Output, Replace};

use crate::errors::{catch, raised, refusal};
use crate::robot::{Origin, Robot};
use crate::{account, threads};

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Champion(Arc<study::Champion>);

#[pymethods]
impl Champion {
    /// From some text, or else from the file at the path.
    #[new]
    fn new(path: PathBuf, text: Option<&str>, fitness: Option<Py<PyAny>>) -> PyResult<Self> {
        let kinds = account::kinds(fitness);
        let read = text.map_or_else(
            || study::Champion::read(&path, &kinds),
            |it| study::Champion::parse(it, &path, &kinds),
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
        let (pool, occasion) = (threads::pool(None)?, Occasion { trial, seed, alone });
        let film = || self.0.rerun(occasion).map(|it| review::write(&it.recording)).map_err(refusal);
        py.detach(|| catch(|| pool.install(film)))
    }
}
