//! Spreads a study over workers that share no disk with its coordinator. `docs/clusters.md` gives the method.
//!
//! A task is text, and so is its reply. Each reply is a pure function of the study and the task, except for where a time
//! slice ends, so any task may be done twice and on any worker.

mod batch;
pub mod bundle;
pub(crate) mod message;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use config::{Error, Run, Study};
use evolve::Executor;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::message::{Blob, RemoteTask, Reply, Work};
use crate::analysis::{AnalysisTask, Panel};
use crate::context::Context;

/// How often a waiting thread checks whether it may go on.
pub(crate) const POLL: Duration = Duration::from_millis(100);
/// The limit on runs that are under way at once, since each takes a thread of the coordinator's.
const MOST_UNDER_WAY: usize = 4096;

/// A callback that takes a task's reply, on any thread.
pub type ReplyCallback = Box<dyn FnOnce(Result<String, Error>) + Send>;

/// Carries tasks to workers, and tries again if a task is lost.
pub trait Transport: Sync {
    /// How many tasks can be worked on at once, each on one core. The number may change.
    fn slots(&self) -> usize;

    /// Sends a task to a worker that has this study's `bundle`, and does not wait for the reply.
    fn send(&self, bundle: &str, task: String, recipient: ReplyCallback);
}

/// The workers, as one study's coordinator sees them.
pub(crate) struct Cluster<'a> {
    transport: &'a dyn Transport,
    bundle: String,
    /// How many runs have yet to pass the present stage, which is evolution or analysis.
    pub runs_left: AtomicUsize,
    /// The fewest genomes that are worth a batch, going by the last batch's time. No result depends on this.
    smallest_batch: AtomicUsize,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(transport: &'a dyn Transport, study: &Study) -> Self {
        Self { transport, bundle: bundle::pack(study), runs_left: 0.into(), smallest_batch: 1.into() }
    }

    /// How many runs to have under way, so that each slot has its next task waiting.
    pub(crate) fn concurrent_runs(&self) -> usize {
        (2 * self.transport.slots()).clamp(1, MOST_UNDER_WAY)
    }

    /// The slots that each run has to itself. With fewer than two, a run's work is best kept in one piece.
    pub(crate) fn slots_per_run(&self) -> usize {
        self.transport.slots() / self.runs_left.load(Ordering::Relaxed).max(1)
    }

    /// Sends all of some work on a run at once. The iterator waits for the results, in the order in which they come.
    pub(crate) fn dispatch<'e, T: DeserializeOwned>(
        &self,
        run: Run,
        work: &mut dyn Iterator<Item = Work>,
        executor: &'e Executor<'e>,
    ) -> impl Iterator<Item = Result<T, Error>> + use<'e, T> {
        let ((sender, receiver), mut sent) = (mpsc::channel(), 0);
        for work in work {
            let task = RemoteTask { condition: run.condition.name.clone(), replicate: run.replicate, work };
            let sender = sender.clone();
            self.transport.send(
                &self.bundle,
                message::write(&task),
                Box::new(move |it| drop(sender.send(it))),
            );
            sent += 1;
        }
        (0..sent).map(move |_| {
            let text = loop {
                match receiver.recv_timeout(POLL) {
                    Ok(reply) => break reply?,
                    Err(RecvTimeoutError::Timeout) => executor.control.check()?,
                    Err(RecvTimeoutError::Disconnected) => {
                        let message = "the workers have dropped a task; the same command resumes";
                        return Err(Error::Failed(message.into()));
                    }
                }
            };
            let Reply { result, trials } = message::read(&text)?;
            executor.control.count(trials);
            Ok(result)
        })
    }

    /// Has workers measure some findings about a run.
    pub(crate) fn analyse<'c>(
        &self,
        context: Context<'c>,
        run: Run,
        subjects: &[AnalysisTask],
        panel: &Panel,
    ) -> Result<impl Iterator<Item = Result<Vec<(AnalysisTask, Value)>, Error>> + use<'c>, Error> {
        let store = Blob::of(&context.results.run_path(run))?;
        let parts = subjects.chunks(subjects.len().div_ceil(self.slots_per_run().max(1))).map(Vec::from);
        let work = |subjects| Work::Analysis { store: store.clone(), panel: panel.clone(), subjects };
        Ok(self.dispatch(run, &mut parts.map(work), context.executor))
    }
}
