//! Runs a study, and tells Python how it goes.

use std::path::PathBuf;

use pyo3::prelude::*;
use study::{Options, Progress, Transport};

use crate::cluster::PythonTransport;
use crate::errors::raised;
use crate::studies::Study;
use crate::threads::attend;

pub(crate) struct Wishes {
    pub folder: PathBuf,
    pub threads: Option<usize>,
    pub across_revisions: bool,
    pub transport: Option<Py<PyAny>>,
    pub report: Py<PyAny>,
}

/// `_progress.py` reads these.
#[derive(IntoPyObject)]
enum News {
    Stage { stage: &'static str, done: u64, total: u64 },
    Generation { done: u64, condition: String, replicate: u32, generation: u32, best: Vec<(String, f64)> },
}

impl News {
    fn of(progress: Progress) -> Option<Self> {
        Some(match progress {
            Progress::Begun { done, total } => Self::Stage { stage: "evolving", done, total },
            Progress::Analysed { done, total } => {
                Self::Stage { stage: "analysing", done: done as u64, total: total as u64 }
            }
            Progress::Stored { run, generation, best, done, .. } => Self::Generation {
                done,
                condition: run.condition.name.clone(),
                replicate: run.replicate,
                generation,
                best: best.into_iter().map(|(name, score)| (name.to_owned(), score)).collect(),
            },
            Progress::Paused => return None,
        })
    }
}

pub(crate) fn run(py: Python, Study { study, kinds, .. }: &Study, wishes: &Wishes) -> PyResult<()> {
    let envoy = wishes.transport.as_ref().map(|it| PythonTransport(it.clone_ref(py)));
    attend(
        py,
        |stop, tell| {
            let options = Options {
                folder: &wishes.folder,
                threads: wishes.threads,
                transport: envoy.as_ref().map(|it| it as &dyn Transport),
                across_revisions: wishes.across_revisions,
                stop,
                report: &|progress| News::of(progress).map_or((), tell),
            };
            study::run(study, kinds, &options, rabbitstew::host::write_report).map(drop).map_err(raised)
        },
        |py, news: News| wishes.report.call1(py, (news,)).map(drop),
    )
}
