//! Does a coordinator's tasks.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use config::{Error, Kinds, Run, Study};
use serde::Serialize;

use crate::analysis::AnalysisTask;
use crate::cluster::message::{self, Blob, RemoteTask, Reply, Work, garbled};
use crate::files::scratch;
use crate::runner::Runner;
use crate::session::{Options, RunMode, Session};

/// A study on another machine. A worker may do several tasks at once.
pub struct Worker {
    study: Study,
    kinds: Kinds,
}

impl Worker {
    /// Makes a worker from the bundle that a [`Transport`](crate::Transport) is given.
    pub fn new(bundle: &str, kinds: Kinds) -> Result<Self, Error> {
        Ok(Self { study: crate::cluster::bundle::unpack(bundle, &kinds)?, kinds })
    }

    /// Does a task on one core, and returns the reply.
    pub fn run(&self, task: &str) -> Result<String, Error> {
        let RemoteTask { condition, replicate, work } = message::read(task)?;
        let condition = self.study.condition(&condition);
        let condition = condition.ok_or_else(|| garbled("it names no condition of the study"))?;
        let run = Run { condition, replicate };
        match work {
            Work::Batch(batch) => self.within(Path::new(""), 0.0, |it| batch.assess(run, &it.executor)),
            Work::Slice { store, seconds, steering } => self.within(scratch()?.path(), seconds, |session| {
                let path = session.results.run_path(run);
                steering.write(session.results.root)?;
                store.map_or(Ok(()), |store| store.unpack(&path))?;
                Runner::run(session, run).and_then(|()| Blob::of(&path))
            }),
            Work::Analysis { store, panel, subjects } => self.within(scratch()?.path(), 0.0, |session| {
                store.unpack(&session.results.run_path(run))?;
                let stored = session.results.open_or_begin(run)?;
                let measure = |it: AnalysisTask| Ok((it, it.measure(session.context(), &stored, &panel)?));
                subjects.into_iter().map(measure).collect::<Result<Vec<_>, Error>>()
            }),
        }
    }

    fn within<T: Serialize>(
        &self,
        folder: &Path,
        seconds: f64,
        work: impl FnOnce(&Session) -> Result<T, Error>,
    ) -> Result<String, Error> {
        let (stop, threads) = (&AtomicBool::new(false), Some(1));
        let options =
            Options { folder, threads, transport: None, across_revisions: true, stop, report: &|_| () };
        let mode = RunMode::Slice { until: Instant::now() + Duration::from_secs_f64(seconds) };
        let session = Session::new(&self.study, &self.kinds, &options, mode)?;
        Ok(message::write(&Reply { result: work(&session)?, trials: session.executor.control.played() }))
    }
}
