//! A champion's file.

use std::path::PathBuf;
use std::sync::Arc;

use base::Seed;
use config::{Changes, FreshStarts, Kinds, Override, TrialSelector};
use pyo3::prelude::*;
use replay::review;
use study::analysis::{Opposition, audit, evaluate};
use study::files::{Output, Replace};

use crate::errors::{raised, refusal};
use crate::robot::{Origin, Robot};
use crate::{interpreter, threads};

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Champion(Arc<config::Champion>, Kinds);

#[pymethods]
impl Champion {
    /// Reads a champion from some text, or else from the file at the path.
    #[new]
    fn new(path: PathBuf, text: Option<&str>, library: Option<Py<PyAny>>) -> PyResult<Self> {
        let kinds = interpreter::kinds(library);
        let read = match text {
            Some(text) => config::Champion::parse(text, &path, &kinds),
            None => config::Champion::read(&path, &kinds),
        };
        read.map(|it| Self(Arc::new(it), kinds)).map_err(raised)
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

    /// The file of the champion with some changes. Each new value is JSON.
    fn changed(&self, py: Python, set: Vec<(String, String)>, cut: Vec<String>) -> PyResult<String> {
        let change = |(key, value): &(String, String)| {
            Ok(Override::of(key, serde_json::from_str(value).map_err(refusal)?))
        };
        let changes = Changes { set: set.iter().map(change).collect::<PyResult<_>>()?, cut };
        threads::in_pool(py, || Ok(self.0.changed(&changes, &self.1).map_err(raised)?.write()))
    }

    /// The champion's scores on fresh starts, as JSON. Without any `opponents`, it meets those in its file.
    fn evaluate(
        &self,
        py: Python,
        trials: Option<u32>,
        seed: Option<u32>,
        opponents: Option<Vec<Py<Self>>>,
    ) -> PyResult<String> {
        self.0.world.info.fitness.check().map_err(refusal)?;
        let (usual, others) =
            (self.0.fresh_starts(), Vec::from_iter(opponents.iter().flatten().map(|it| &*it.get().0)));
        let starts = FreshStarts {
            seed: seed.map_or(usual.seed, |it| Seed::new(it.into())),
            trials: trials.unwrap_or(usual.trials),
        };
        let opposition = match others[..] {
            _ if opponents.is_none() => Opposition::Own,
            [] => Opposition::None,
            _ => Opposition::Champions(&others),
        };
        let scores = threads::interruptible(
            py,
            |_, ()| Ok(()),
            |stop, _| evaluate(&self.0, opposition, starts, stop).map_err(raised),
        );
        Ok(serde_json::to_string(&scores?).expect("scores are plain data"))
    }

    /// The champion's audit as JSON, which is null if there is nothing to audit.
    fn audit(&self, py: Python) -> PyResult<String> {
        self.0.world.info.fitness.check().map_err(refusal)?;
        let audit = py.detach(|| audit(&self.0)).map_err(raised)?;
        Ok(serde_json::to_string(&audit).expect("an audit is plain data"))
    }

    /// The log of one of the champion's trials, counted from zero.
    fn film(&self, py: Python, trial: usize, seed: Option<u32>, alone: bool) -> PyResult<String> {
        let selector = TrialSelector { trial, seed, alone };
        threads::in_pool(py, || self.0.rerun(selector).map(|it| review::write(&it.recording)).map_err(raised))
    }
}
