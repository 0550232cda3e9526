//! Does a coordinator's tasks.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use config::{Error, Kinds, Run, Study};
use serde::Serialize;

use crate::cluster::message;
use crate::cluster::message::{Blob, RemoteTask, Reply, Work, garbled};
use crate::files::scratch;
use crate::runner::Runner;
use crate::session::{Options, RunMode, Session};
use crate::store::Store;

/// A study on another machine. It may do several errands at once.
pub struct Worker {
    study: Study,
    kinds: Kinds,
}

impl Worker {
    /// From what a [`Transport`](crate::Transport) is given.
    pub fn new(bundle: &str, kinds: Kinds) -> Result<Self, Error> {
        Ok(Self { study: crate::cluster::bundle::unpack(bundle, &kinds)?, kinds })
    }

    /// Does an errand on one core, and gives its reply.
    pub fn run(&self, task: &str) -> Result<String, Error> {
        let RemoteTask { condition, replicate, work } = message::read(task)?;
        let condition = self.study.conditions.iter().find(|it| it.name == condition);
        let run = Run {
            condition: condition.ok_or_else(|| garbled("it names no condition of the study"))?,
            replicate,
        };
        match work {
            Work::Batch(batch) => {
                self.within(Path::new(""), 0.0, |session| batch.assess(run, &session.executor))
            }
            Work::Slice { store, seconds, steering } => self.within(scratch()?.path(), seconds, |session| {
                let path = session.results.run_path(run);
                steering.write(session.results.root)?;
                store.map_or(Ok(()), |store| store.unpack(&path))?;
                Runner::begin(session, run)?.finish().and_then(|()| Blob::of(&path))
            }),
            Work::Analysis { store, panel, subjects } => self.within(scratch()?.path(), 0.0, |session| {
                let path = session.results.run_path(run);
                let store = store.unpack(&path).and_then(|()| Store::begin(&path, run))?;
                let measured = subjects
                    .into_iter()
                    .map(|it| Ok((it, it.measure(session.context(), run, &store, &panel)?)));
                measured.collect::<Result<Vec<_>, Error>>()
            }),
        }
    }

    fn within<T: Serialize>(
        &self,
        folder: &Path,
        seconds: f64,
        work: impl FnOnce(&Session) -> Result<T, Error>,
    ) -> Result<String, Error> {
        let stop = &AtomicBool::new(false);
        let options = Options {
            folder,
            threads: Some(1),
            transport: None,
            across_revisions: true,
            stop,
            report: &|_| (),
        };
        let mode = RunMode::Slice { until: Instant::now() + Duration::from_secs_f64(seconds) };
        let session = Session::new(&self.study, &self.kinds, &options, mode)?;
        Ok(message::write(&Reply { result: work(&session)?, trials: session.executor.control.played() }))
    }
}
