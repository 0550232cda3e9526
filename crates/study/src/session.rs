//! What all the runs of one command share.

use std::panic::resume_unwind;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use config::{Error, Kinds, Run, Study};
use evolve::{Executor, shown};

use crate::cluster::{Cluster, POLL, Transport};
use crate::context::Context;
use crate::progress::{RunProgress, total_generations};
use crate::results::Results;
use crate::steering::Steering;

/// How often the files of a running study are brought up to date, unless that would take long.
pub(crate) const REFRESH: Duration = Duration::from_secs(15);

/// How to run a study. Nothing here changes its results.
pub struct Options<'a> {
    /// The results folder.
    pub folder: &'a Path,
    /// How many threads play trials. With no number, there is one for each core.
    pub threads: Option<usize>,
    /// The connection to a cluster's workers, which then play nearly all trials.
    pub transport: Option<&'a dyn Transport>,
    /// Whether to go on with runs that another engine revision began.
    pub across_revisions: bool,
    /// A flag that any thread may set to stop the study.
    pub stop: &'a AtomicBool,
    /// A callback for progress, which may be called from any thread.
    pub report: &'a (dyn Fn(Progress) + Sync),
}

/// What has just happened in a running study.
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Progress<'a> {
    /// The command has begun. Earlier commands stored `done` of the `total` generations of all runs.
    Begun { done: u64, total: u64 },
    /// A generation is stored, with each population's `best` score. This command has played this many `trials`.
    Stored { run: Run<'a>, generation: u32, best: Vec<(&'a str, f64)>, done: u64, trials: u64 },
    /// The live page has paused a run.
    Paused,
    /// A run has been analysed, which makes `done` of the `total` runs.
    Analysed { done: usize, total: usize },
}

pub(crate) struct Session<'a> {
    pub results: Results<'a>,
    pub kinds: &'a Kinds,
    pub mode: RunMode,
    pub executor: Executor<'a>,
    pub cluster: Option<Cluster<'a>>,
    pub report: &'a (dyn Fn(Progress) + Sync),
    /// How many generations are stored, over all runs.
    done: AtomicU64,
    /// When the tables are next to be written.
    refresh: Mutex<Instant>,
}

/// How much of a study is this process's to do.
#[derive(Clone, Copy)]
pub(crate) enum RunMode {
    /// The whole study.
    Study,
    /// Some runs and their files, beside other processes. No job keeps the tables up to date.
    Job,
    /// On a worker: one run's generations, up to the first that ends after a time, and no file but the run's own.
    Slice { until: Instant },
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        study: &'a Study,
        kinds: &'a Kinds,
        options: &Options<'a>,
        mode: RunMode,
    ) -> Result<Self, Error> {
        study.check_fitness()?;
        Ok(Self {
            results: Results { study, root: options.folder },
            kinds,
            mode,
            executor: Executor::new(options.threads, options.stop)?,
            cluster: options.transport.map(|transport| Cluster::new(transport, study)),
            report: options.report,
            done: AtomicU64::new(0),
            refresh: Mutex::new(Instant::now() + REFRESH),
        })
    }

    pub(crate) fn context(&self) -> Context<'_> {
        Context { results: self.results, kinds: self.kinds, executor: &self.executor }
    }

    /// Reports that earlier commands stored `done` generations of these runs.
    pub(crate) fn begin(&self, runs: &[Run], done: u64) {
        self.done.store(done, Ordering::Relaxed);
        (self.report)(Progress::Begun { done, total: total_generations(runs) });
    }

    /// Whether this process writes champions, replays and snapshots.
    pub(crate) fn publishes(&self) -> bool {
        !matches!(self.mode, RunMode::Slice { .. })
    }

    /// Works through the runs in order, with enough of them under way that no core waits while one mutates or writes.
    /// The trials themselves are all played on the executor's pool, or on the cluster.
    pub(crate) fn each<'r>(
        &self,
        runs: &[Run<'r>],
        work: impl Fn(Run<'r>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let (next, cluster) = (AtomicUsize::new(0), self.cluster.as_ref());
        cluster.inspect(|it| it.runs_left.store(runs.len(), Ordering::Relaxed));
        let drive = || {
            let mut guard = HaltOnDrop(Some(&self.executor));
            while let Some(&run) = runs.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.executor.control.check()?;
                work(run)?;
                cluster.map(|it| it.runs_left.fetch_sub(1, Ordering::Relaxed));
            }
            guard.0 = None;
            Ok(())
        };
        let errors: Vec<Error> = std::thread::scope(|scope| {
            let mut drivers = Vec::new();
            loop {
                let threads = self.executor.pool.current_num_threads();
                let wanted = cluster.map_or(threads, Cluster::concurrent_runs).min(runs.len());
                drivers.extend((drivers.len()..wanted).map(|_| scope.spawn(drive)));
                // More workers may join a cluster.
                let may_grow = cluster.is_some() && drivers.len() < runs.len();
                if !may_grow || drivers.iter().any(ScopedJoinHandle::is_finished) {
                    break;
                }
                std::thread::sleep(POLL);
            }
            let ended = drivers.into_iter().map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)));
            ended.filter_map(Result::err).collect()
        });
        // One failure stops the other runs, and is the error to report.
        errors.into_iter().min_by_key(|error| matches!(error, Error::Stopped)).map_or(Ok(()), Err)
    }

    /// Reports that a generation is stored, which has added `gained` to the run's count of generations done.
    pub(crate) fn announce(
        &self,
        run: Run,
        progress: &RunProgress,
        generation: u32,
        gained: u32,
    ) -> Result<(), Error> {
        let latest = progress.last.iter().flatten();
        let best = latest.filter_map(|last| Some((last.population.as_str(), shown(last.best)?))).collect();
        let done = self.done.fetch_add(gained.into(), Ordering::Relaxed) + u64::from(gained);
        let trials = self.executor.control.played();
        (self.report)(Progress::Stored { run, generation, best, done, trials });
        self.refresh_tables(false)
    }

    /// Waits until the live page no longer pauses the study, and returns what it then asks. A pause begins with `on_pause`.
    pub(crate) fn wait_while_paused(
        &self,
        on_pause: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Steering, Error> {
        let mut on_pause = Some(on_pause);
        loop {
            let steering = Steering::read(self.results.root);
            if !steering.paused {
                return Ok(steering);
            }
            if let Some(on_pause) = on_pause.take() {
                on_pause().and_then(|()| self.refresh_tables(true))?;
                (self.report)(Progress::Paused);
            }
            self.executor.control.check()?;
            std::thread::sleep(POLL);
        }
    }

    /// Writes the tables if they are due, or if that `is_urgent`. Their interval keeps this under a fiftieth of the time.
    fn refresh_tables(&self, is_urgent: bool) -> Result<(), Error> {
        let start = Instant::now();
        if let (RunMode::Study, Ok(mut due)) = (self.mode, self.refresh.try_lock())
            && (is_urgent || start >= *due)
        {
            self.results.publish(|_| Ok(()))?;
            *due = Instant::now() + REFRESH.max(50 * start.elapsed());
        }
        Ok(())
    }
}

/// Stops the other runs when one ends by an error, or by a bug.
struct HaltOnDrop<'a>(Option<&'a Executor<'a>>);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.inspect(|executor| executor.control.halt());
    }
}
