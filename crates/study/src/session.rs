//! What all the runs of one command share.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use crate::cluster::Cluster;
use crate::referee::Referee;
use crate::{Error, Headway, Kinds, Options, Progress, Results, Run, Steering, Study, publish, shown};

/// How often the files of a running study are brought up to date, unless that would take long.
pub(crate) const REFRESH: Duration = Duration::from_secs(15);
/// How often a thread that waits looks whether it may go on.
pub(crate) const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Session<'a> {
    pub results: Results<'a>,
    pub kinds: &'a Kinds,
    pub duty: Duty,
    pub referee: Referee<'a>,
    pub cluster: Option<Cluster<'a>>,
    pub report: &'a (dyn Fn(Progress) + Sync),
    /// Generations.
    done: AtomicU64,
    /// When the tables are next due.
    refresh: Mutex<Instant>,
}

/// How much of a study is this process's to do.
#[derive(Clone, Copy)]
pub(crate) enum Duty {
    /// All of it.
    Study,
    /// Some runs and their files, beside other processes. None of them keeps the tables up to date.
    Job,
    /// On a worker: one run's generations, up to the first that ends after a time, and no file but the run's own.
    Leg { until: Instant },
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        study: &'a Study,
        kinds: &'a Kinds,
        options: &Options<'a>,
        duty: Duty,
    ) -> Result<Self, Error> {
        study.check_fitness()?;
        Ok(Self {
            results: Results { study, root: options.folder },
            kinds,
            duty,
            referee: Referee::new(options.threads, options.stop)?,
            cluster: options.courier.map(|courier| Cluster::new(courier, study)),
            report: options.report,
            done: AtomicU64::new(0),
            refresh: Mutex::new(Instant::now() + REFRESH),
        })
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
        !matches!(self.duty, Duty::Leg { .. })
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
            self.referee.may_go_on().and_then(|()| work(run))?;
            cluster.inspect(|it| it.strike_off());
            Ok(())
        };
        let drive = || {
            let mut queue = std::iter::from_fn(|| runs.get(next.fetch_add(1, Ordering::Relaxed)));
            let outcome = catch_unwind(AssertUnwindSafe(|| queue.try_for_each(take)));
            if !matches!(outcome, Ok(Ok(()))) {
                self.referee.halt();
            }
            outcome
        };
        let mut errors: Vec<Error> = std::thread::scope(|scope| {
            let mut drivers = Vec::new();
            loop {
                let wanted = cluster.map_or(self.referee.pool.current_num_threads(), Cluster::breadth);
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
            let error = |driver: ScopedJoinHandle<std::thread::Result<Result<(), Error>>>| match driver
                .join()
                .flatten()
            {
                Ok(outcome) => outcome.err(),
                Err(panic) => resume_unwind(panic),
            };
            drivers.into_iter().filter_map(error).collect()
        });
        // One failure stops the other runs, and is the news.
        errors.sort_by_key(|error| matches!(error, Error::Stopped));
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    /// Says that a generation is stored, which has completed so many of the run's.
    pub(crate) fn announce(
        &self,
        run: Run,
        headway: &Headway,
        generation: u32,
        gained: u32,
    ) -> Result<(), Error> {
        let latest = headway.last.iter().flatten();
        let best = latest.filter_map(|last| Some((last.population.as_str(), shown(last.best)?))).collect();
        let done = self.done.fetch_add(gained.into(), Ordering::Relaxed) + u64::from(gained);
        (self.report)(Progress::Stored { run, generation, best, done, trials: self.referee.played() });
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
            self.referee.may_go_on()?;
            std::thread::sleep(POLL);
        }
    }

    /// Brings the tables up to date if that is due, or if it `is_urgent`. It never takes more than a fiftieth of the
    /// time.
    fn refresh_tables(&self, is_urgent: bool) -> Result<(), Error> {
        let start = Instant::now();
        if let (Duty::Study, Ok(mut due)) = (self.duty, self.refresh.try_lock())
            && (is_urgent || start >= *due)
        {
            publish::tables(self.results)?;
            *due = Instant::now() + REFRESH.max(50 * start.elapsed());
        }
        Ok(())
    }
}
