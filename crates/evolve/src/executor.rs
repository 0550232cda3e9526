//! The threads that play trials, and the means to stop them.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use environment::{Abort, Environment, Interrupt};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::TrialRunner;
use crate::group::{self, Entry};

/// Whether a command may go on, and how many trials it has played.
pub struct RunControl<'a> {
    /// Set when the user asks to stop.
    stop: &'a AtomicBool,
    /// Set when one run has failed, so that the others end too.
    halted: AtomicBool,
    played: AtomicU64,
}

impl<'a> RunControl<'a> {
    /// The control of a command that goes on until `stop` is set.
    pub fn new(stop: &'a AtomicBool) -> Self {
        Self { stop, halted: AtomicBool::new(false), played: AtomicU64::new(0) }
    }

    /// Stops all work, though the user has not asked.
    pub fn halt(&self) {
        self.halted.store(true, Ordering::Relaxed);
    }

    /// Fails once the command has been stopped.
    pub fn check(&self) -> Result<(), Interrupt> {
        let is_stopped = self.stop.load(Ordering::Relaxed) || self.halted.load(Ordering::Relaxed);
        if is_stopped { Err(Interrupt::Stopped) } else { Ok(()) }
    }

    /// Counts some trials, which were played here or on a worker.
    pub fn count(&self, trials: u64) {
        self.played.fetch_add(trials, Ordering::Relaxed);
    }

    /// How many trials have been counted.
    pub fn played(&self) -> u64 {
        self.played.load(Ordering::Relaxed)
    }
}

/// The pool of threads on which one command plays all its trials.
pub struct Executor<'a> {
    /// The threads. A scene that spreads over several threads uses the pool that it is played on.
    pub pool: ThreadPool,
    /// Stops the work, and counts it.
    pub control: RunControl<'a>,
    /// How many runs are assessing robots at this moment. Each sizes its groups for its share of the threads.
    sharing: AtomicUsize,
}

impl<'a> Executor<'a> {
    /// An executor that works until `stop` is set. With no number of `threads`, it has one for each core.
    pub fn new(threads: Option<usize>, stop: &'a AtomicBool) -> Result<Self, Interrupt> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let pool = pool.map_err(|error| Abort::new(format!("cannot start threads: {error}")))?;
        Ok(Self { pool, control: RunControl::new(stop), sharing: AtomicUsize::new(0) })
    }

    /// A runner for a world's trials, which this executor counts and can stop.
    pub fn runner<'r>(&'r self, world: &'r Environment) -> TrialRunner<'r> {
        TrialRunner::new(world).controlled_by(&self.control)
    }

    /// Does each job on the pool, and returns the results in order. Jobs differ in cost, so each is scheduled singly.
    pub fn map<J: Sync, T: Send, E: From<Interrupt> + Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&J) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let checked = |job| self.control.check().map_err(E::from).and_then(|()| work(job));
        self.pool.install(|| jobs.par_iter().with_max_len(1).map(checked).collect())
    }

    /// Does some work for each [group](group::for_each_group) of the entries, on this caller's share of the pool.
    pub(crate) fn for_each_group<T: Copy + Send + Sync>(
        &self,
        world: &Environment,
        entries: &[Entry<T>],
        work: impl Fn(Vec<T>) -> Result<(), Interrupt> + Sync,
    ) -> Result<(), Interrupt> {
        let threads =
            self.pool.current_num_threads().div_ceil(self.sharing.fetch_add(1, Ordering::Relaxed) + 1);
        let checked = |group| self.control.check().and_then(|()| work(group));
        let outcome = self.pool.install(|| group::for_each_group(world, entries, threads, checked));
        self.sharing.fetch_sub(1, Ordering::Relaxed);
        outcome
    }
}
