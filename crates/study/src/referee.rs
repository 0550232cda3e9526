//! Plays trials on a pool of threads, counts them, and refuses once asked to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use rayon::ThreadPool;
use rayon::prelude::*;
use world::{Standing, Trial, World};

use crate::Error;
use crate::trial::{self, Entry};

pub(crate) struct Referee<'a> {
    pub pool: ThreadPool,
    /// The user's wish.
    stop: &'a AtomicBool,
    /// Set when one run has failed, so that the others end too.
    halted: AtomicBool,
    played: AtomicU64,
}

impl<'a> Referee<'a> {
    /// With no number of threads, it has one for each core.
    pub(crate) fn new(threads: Option<usize>, stop: &'a AtomicBool) -> Result<Self, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let pool = pool.map_err(|error| Error::Failed(format!("cannot start threads: {error}")))?;
        Ok(Self { pool, stop, halted: AtomicBool::new(false), played: AtomicU64::new(0) })
    }

    pub(crate) fn halt(&self) {
        self.halted.store(true, Ordering::Relaxed);
    }

    pub(crate) fn may_go_on(&self) -> Result<(), Error> {
        if self.stop.load(Ordering::Relaxed) || self.halted.load(Ordering::Relaxed) {
            Err(Error::Stopped)
        } else {
            Ok(())
        }
    }

    pub(crate) fn play(
        &self,
        world: &dyn World,
        entries: &[&Entry],
        trial: Trial,
    ) -> Result<Vec<Standing>, Error> {
        self.may_go_on()?;
        self.played.fetch_add(1, Ordering::Relaxed);
        trial::play_while(world, entries, trial, || self.may_go_on())
    }

    /// Does each job on the pool, and returns the results in order. Jobs differ in cost, so none are bundled.
    pub(crate) fn map<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&J) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        self.pool.install(|| {
            jobs.par_iter().with_max_len(1).map(|job| self.may_go_on().and_then(|()| work(job))).collect()
        })
    }

    /// Does work that plays a trial of a world. A swarm spreads over threads, which must be the pool's.
    pub(crate) fn film<T: Send>(&self, world: &dyn World, work: impl FnOnce() -> T + Send) -> T {
        if world.site().is_some() { self.pool.install(work) } else { work() }
    }

    /// Counts trials that were played elsewhere.
    pub(crate) fn credit(&self, trials: u64) {
        self.played.fetch_add(trials, Ordering::Relaxed);
    }

    pub(crate) fn played(&self) -> u64 {
        self.played.load(Ordering::Relaxed)
    }
}
