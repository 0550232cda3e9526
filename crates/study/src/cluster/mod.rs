//! Spreads a study over workers that share no disk with its coordinator. `docs/clusters.md` gives the method.
//!
//! An errand is text, and so is its reply. Each is a pure function of the study and the errand, but for where a leg ends,
//! so any may be done twice and on any worker.

mod batch;
mod dossier;
mod errand;
mod leg;
mod replies;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use self::errand::{Parcel, Work};
pub(crate) use self::leg::send_away;
use self::replies::Replies;
pub use self::worker::Worker;
use crate::analysis::{Panel, Subject};
use crate::session::Session;
use crate::{Error, Run, Study};

/// Each run that is under way has a thread of the coordinator's.
const MOST_UNDER_WAY: usize = 4096;

/// Takes an errand's reply, on any thread.
pub type Recipient = Box<dyn FnOnce(Result<String, Error>) + Send>;

/// Carries errands to workers, and tries again if one is lost.
pub trait Courier: Sync {
    /// How many errands can be worked on at once, each on one core. It may change.
    fn seats(&self) -> usize;

    /// Has a [`Worker`] with this dossier do an errand, and does not wait for it.
    fn send(&self, dossier: &str, errand: String, recipient: Recipient);
}

/// The workers, as one study's coordinator sees them.
pub(crate) struct Cluster<'a> {
    courier: &'a dyn Courier,
    dossier: String,
    /// The runs that have yet to pass the present stage: evolution, or analysis.
    left: AtomicUsize,
    /// The genomes that are worth a batch, going by the last. No result depends on it.
    fewest: AtomicUsize,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(courier: &'a dyn Courier, study: &Study) -> Self {
        Self { courier, dossier: study.dossier(), left: AtomicUsize::new(0), fewest: AtomicUsize::new(1) }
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
        (2 * self.courier.seats()).clamp(1, MOST_UNDER_WAY)
    }

    /// The seats that each run has to itself. With fewer than two, its work is best kept in one piece.
    fn share(&self) -> usize {
        self.courier.seats() / self.left.load(Ordering::Relaxed).max(1)
    }

    /// Has some findings about a run measured.
    pub(crate) fn analyse<'r>(
        &'r self,
        session: &'r Session,
        run: Run,
        subjects: &[Subject],
        panel: &Panel,
    ) -> Result<Replies<'r, Vec<(Subject, Value)>>, Error> {
        let store = Parcel::of(&session.results.run_path(run))?;
        let each = subjects.len().div_ceil(self.share().max(1));
        let work = |some: &[Subject]| Work::Analysis {
            store: store.clone(),
            panel: panel.clone(),
            subjects: some.to_vec(),
        };
        Ok(Replies::to(subjects.chunks(each).map(work), run, self, &session.referee))
    }
}
