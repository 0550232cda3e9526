//! Spreads a study over workers that share no disk with its coordinator. `docs/clusters.md` gives the method.
//!
//! An errand is text, and so is its reply. Each is a pure function of the study and the errand, but for where a leg ends,
//! so any may be done twice and on any worker.

mod batch;
pub mod bundle;
pub(crate) mod message;
mod replies;

use std::sync::atomic::{AtomicUsize, Ordering};

use config::{Error, Run, Study};
use serde_json::Value;

use self::message::{Blob, Work};
pub(crate) use self::replies::{POLL, Replies};
use crate::analysis::{Panel, Subject};
use crate::context::Context;

/// Each run that is under way has a thread of the coordinator's.
const MOST_UNDER_WAY: usize = 4096;

/// Takes an errand's reply, on any thread.
pub type Recipient = Box<dyn FnOnce(Result<String, Error>) + Send>;

/// Carries errands to workers, and tries again if one is lost.
pub trait Transport: Sync {
    /// How many errands can be worked on at once, each on one core. It may change.
    fn slots(&self) -> usize;

    /// Has a worker that has this `bundle` do an errand, and does not wait for it.
    fn send(&self, bundle: &str, task: String, recipient: Recipient);
}

/// The workers, as one study's coordinator sees them.
pub(crate) struct Cluster<'a> {
    transport: &'a dyn Transport,
    bundle: String,
    /// The runs that have yet to pass the present stage: evolution, or analysis.
    left: AtomicUsize,
    /// The genomes that are worth a batch, going by the last. No result depends on it.
    fewest: AtomicUsize,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(transport: &'a dyn Transport, study: &Study) -> Self {
        Self {
            transport,
            bundle: bundle::pack(study),
            left: AtomicUsize::new(0),
            fewest: AtomicUsize::new(1),
        }
    }

    /// Begins a stage of so many runs.
    pub(crate) fn expect(&self, runs: usize) {
        self.left.store(runs, Ordering::Relaxed);
    }

    /// One of them has passed it.
    pub(crate) fn strike_off(&self) {
        self.left.fetch_sub(1, Ordering::Relaxed);
    }

    /// How many runs to have under way, so that each seat has its next errand waiting.
    pub(crate) fn breadth(&self) -> usize {
        (2 * self.transport.slots()).clamp(1, MOST_UNDER_WAY)
    }

    /// The seats that each run has to itself. With fewer than two, its work is best kept in one piece.
    pub(crate) fn share(&self) -> usize {
        self.transport.slots() / self.left.load(Ordering::Relaxed).max(1)
    }

    /// Has some findings about a run measured.
    pub(crate) fn analyse<'r>(
        &'r self,
        context: Context<'r>,
        run: Run,
        subjects: &[Subject],
        panel: &Panel,
    ) -> Result<Replies<'r, Vec<(Subject, Value)>>, Error> {
        let store = Blob::of(&context.results.run_path(run))?;
        let each = subjects.len().div_ceil(self.share().max(1));
        let work = |some: &[Subject]| Work::Analysis {
            store: store.clone(),
            panel: panel.clone(),
            subjects: some.to_vec(),
        };
        Ok(Replies::to(subjects.chunks(each).map(work), run, self, context.executor))
    }
}
