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
use crate::progress::RunProgress;
use crate::publish;
use crate::results::Results;
use crate::steering::Steering;

/// How often the files of a running study are brought up to date, unless that would take long.
pub(crate) const REFRESH: Duration = Duration::from_secs(15);

/// How to run a study. Nothing here changes its results.
pub struct Options<'a> {
    /// The results folder.
    pub folder: &'a Path,
    /// With none, there is one for each core.
    pub threads: Option<usize>,
    /// The way to workers, which then play nearly all trials.
    pub transport: Option<&'a dyn Transport>,
    /// Go on with runs that another engine revision began.
    pub across_revisions: bool,
    /// Set this, from any thread, to stop.
    pub stop: &'a AtomicBool,
    /// Called from any thread.
    pub report: &'a (dyn Fn(Progress) + Sync),
}

/// What has just happened.
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Progress<'a> {
    /// So many of all the runs' generations were stored by earlier commands.
    Begun { done: u64, total: u64 },
    /// A generation is stored, with each population's best score. This command has played so many trials.
    Stored { run: Run<'a>, generation: u32, best: Vec<(&'a str, f64)>, done: u64, trials: u64 },
    /// The live page has paused a run.
    Paused,
    /// A run has been analysed, and is one of so many that are.
    Analysed { done: usize, total: usize },
}

pub(crate) struct Session<'a> {
    pub results: Results<'a>,
    pub kinds: &'a Kinds,
    pub mode: RunMode,
    pub executor: Executor<'a>,
    pub cluster: Option<Cluster<'a>>,
    pub report: &'a (dyn Fn(Progress) + Sync),
    /// Generations.
    done: AtomicU64,
    /// When the tables are next due.
    refresh: Mutex<Instant>,
}

/// How much of a study is this process's to do.
#[derive(Clone, Copy)]
pub(crate) enum RunMode {
    /// All of it.
    Study,
    /// Some runs and their files, beside other processes. None of them keeps the tables up to date.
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

    /// Says that so many generations of these runs were stored by earlier commands.
    pub(crate) fn begin(&self, runs: &[Run], done: u64) {
        self.done.store(done, Ordering::Relaxed);
        (self.report)(Progress::Begun {
            done,
            total: runs.iter().map(|it| u64::from(it.condition.generations())).sum(),
        });
    }

    /// Whether it writes champions, replays and the like.
    pub(crate) fn publishes(&self) -> bool {
        !matches!(self.mode, RunMode::Slice { .. })
    }

    /// Works through the runs in order, with enough of them under way that no core waits while one breeds or writes.
    /// The trials themselves are all played on the referee's pool, or on the cluster.
    pub(crate) fn each<'r>(
        &self,
        runs: &[Run<'r>],
        work: impl Fn(Run<'r>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let (next, cluster) = (AtomicUsize::new(0), self.cluster.as_ref());
        cluster.inspect(|it| it.expect(runs.len()));
        let take = |&run: &Run<'r>| {
            self.executor.control.check()?;
            work(run)?;
            cluster.inspect(|it| it.strike_off());
            Ok(())
        };
        let drive = || {
            let mut queue = std::iter::from_fn(|| runs.get(next.fetch_add(1, Ordering::Relaxed)));
            let mut guard = HaltOnDrop(Some(&self.executor));
            queue.try_for_each(take).map(|()| guard.0 = None)
        };
        let mut errors: Vec<Error> = std::thread::scope(|scope| {
            let mut drivers = Vec::new();
            loop {
                let wanted = cluster.map_or(self.executor.pool.current_num_threads(), Cluster::breadth);
                drivers.extend((drivers.len()..wanted.min(runs.len())).map(|_| scope.spawn(drive)));
                // More workers may join a cluster.
                if cluster.is_none()
                    || drivers.len() == runs.len()
                    || drivers.iter().any(ScopedJoinHandle::is_finished)
                {
                    break;
                }
                std::thread::sleep(POLL);
            }
            drivers
                .into_iter()
                .filter_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)).err())
                .collect()
        });
        // One failure stops the other runs, and is the news.
        errors.sort_by_key(|error| matches!(error, Error::Stopped));
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    /// Says that a generation is stored, which has completed so many of the run's.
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
        (self.report)(Progress::Stored {
            run,
            generation,
            best,
            done,
            trials: self.executor.control.played(),
        });
        self.refresh_tables(false)
    }

    /// What the live page asks, once that is no pause. A pause begins with `settle`.
    pub(crate) fn wait_while_paused(
        &self,
        settle: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Steering, Error> {
        let mut settle = Some(settle);
        loop {
            let steering = Steering::read(self.results.root);
            if !steering.paused {
                return Ok(steering);
            }
            if let Some(settle) = settle.take() {
                settle().and_then(|()| self.refresh_tables(true))?;
                (self.report)(Progress::Paused);
            }
            self.executor.control.check()?;
            std::thread::sleep(POLL);
        }
    }

    /// Brings the tables up to date if that is due, or if it `is_urgent`. It never takes more than a fiftieth of the
    /// time.
    fn refresh_tables(&self, is_urgent: bool) -> Result<(), Error> {
        let start = Instant::now();
        if let (RunMode::Study, Ok(mut due)) = (self.mode, self.refresh.try_lock())
            && (is_urgent || start >= *due)
        {
            publish::tables(self.results)?;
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
