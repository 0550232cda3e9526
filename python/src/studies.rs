//! A study that has been checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use config::{BuiltIn, Kinds, Override, Source};
use pyo3::prelude::*;
use study::{Options, Transport};

use crate::cluster::PythonTransport;
use crate::errors::{raised, refusal};
use crate::progress::Event;
use crate::{interpreter, threads};

/// What messages and the results folder call a study that has no file.
const UNNAMED: &str = "study";

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Study {
    pub study: Arc<config::Study>,
    pub kinds: Arc<Kinds>,
    #[pyo3(get)]
    name: String,
}

#[pymethods]
impl Study {
    /// Reads a study from a path or a built-in name, or else from a table. The table and each change's value are JSON.
    #[new]
    fn new(
        path: Option<PathBuf>,
        table: &str,
        changes: Vec<(String, String)>,
        library: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let mut source = match path {
            Some(path) => Source::find(&path).map_err(raised)?,
            None => Source::of(serde_json::from_str(table).map_err(refusal)?, Path::new(UNNAMED), UNNAMED),
        };
        for (key, value) in changes {
            let change = Override::of(&key, serde_json::from_str(&value).map_err(refusal)?);
            source.apply(change).map_err(raised)?;
        }
        let kinds = Arc::new(interpreter::kinds(library));
        source.respell(&kinds);
        let study = config::Study::new(&source, &kinds).map_err(raised)?;
        Ok(Self { study: Arc::new(study), kinds, name: source.name().to_owned() })
    }

    #[staticmethod]
    fn from_bundle(bundle: &str, name: String, library: Option<Py<PyAny>>) -> PyResult<Self> {
        let kinds = Arc::new(interpreter::kinds(library));
        Ok(Self { study: Arc::new(study::bundle::unpack(bundle, &kinds).map_err(raised)?), kinds, name })
    }

    fn bundle(&self) -> String {
        study::bundle::pack(&self.study)
    }

    fn settings(&self) -> String {
        self.study.settings.to_string()
    }

    fn toml(&self) -> String {
        self.study.to_toml()
    }

    fn warnings(&self) -> Vec<String> {
        self.study.warnings().collect()
    }

    fn conditions(&self) -> Vec<&str> {
        self.study.conditions.iter().map(|it| it.name.as_str()).collect()
    }

    fn run(
        &self,
        py: Python,
        folder: PathBuf,
        threads: Option<usize>,
        across_revisions: bool,
        transport: Option<Py<PyAny>>,
        report: Py<PyAny>,
    ) -> PyResult<()> {
        let transport = transport.map(PythonTransport);
        let on_event = |py: Python, event: Event| report.call1(py, (event,)).map(drop);
        threads::interruptible(py, on_event, |stop, send| {
            let options = Options {
                folder: &folder,
                threads,
                transport: transport.as_ref().map(|it| it as &dyn Transport),
                across_revisions,
                stop,
                report: &|progress| Event::of(progress).map_or((), send),
            };
            let finding = study::run(&self.study, &self.kinds, &options, rabbitstew::host::write_report);
            finding.map(drop).map_err(raised)
        })
    }
}

/// The name and the description of each built-in study.
#[pyfunction]
pub(crate) fn built_in_studies() -> Vec<(&'static str, String)> {
    BuiltIn::ALL.iter().map(|study| (study.name, study.description().to_string())).collect()
}
