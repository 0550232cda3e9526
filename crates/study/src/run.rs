//! Runs a study into a results folder, from wherever it had got to.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::analysis::Analyst;
use crate::referee::Referee;
use crate::runner::Runner;
use crate::{Error, Kinds, Results, Run, Study, claim, publish};

/// How often the files of a running study are brought up to date, unless that would take long.
pub(crate) const REFRESH: Duration = Duration::from_secs(15);

/// How to run a study. Nothing here changes its results.
pub struct Options<'a> {
    /// The results folder.
    pub folder: &'a Path,
    /// With none, there is one for each core.
    pub threads: Option<usize>,
    /// Go on with runs that another engine revision began.
    pub across_revisions: bool,
    /// Set this, from any thread, to stop after the trials in hand.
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

/// What all the runs of one command share.
pub(crate) struct Session<'a> {
    pub results: Results<'a>,
    pub kinds: &'a Kinds,
    pub referee: Referee<'a>,
    pub report: &'a (dyn Fn(Progress) + Sync),
    /// Generations.
    pub done: AtomicU64,
    /// When the tables are next due.
    refresh: Mutex<Instant>,
}

/// Runs and analyses a study. `then` is called with whatever there is, stopped or not, while the folder is still
/// locked.
pub fn run<T>(
    study: &Study,
    kinds: &Kinds,
    options: &Options,
    then: impl FnOnce(Results) -> Result<T, Error>,
) -> Result<T, Error> {
    let (results, runs) = (Results { study, root: options.folder }, study.runs());
    let referee = Referee::new(options.threads, options.stop)?;
    let (_lock, done) = claim::claim(results, kinds, options.across_revisions)?;
    (options.report)(Progress::Begun {
        done,
        total: runs.iter().map(|it| u64::from(it.condition.generations())).sum(),
    });

    let refresh = Mutex::new(Instant::now() + REFRESH);
    let session = Session { results, kinds, referee, report: options.report, done: done.into(), refresh };
    let outcome = session.each(&runs, |run| Runner::begin(&session, run)?.finish()).and_then(|()| {
        let (analyst, analysed) = (Analyst::new(&session)?, AtomicUsize::new(0));
        session.each(&runs, |run| {
            let had_work = analyst.analyse(run)?;
            let done = analysed.fetch_add(1, Ordering::Relaxed) + 1;
            if had_work {
                (session.report)(Progress::Analysed { done, total: runs.len() });
            }
            Ok(())
        })
    });
    // What was finished is published even after a stop, but the first error is the one to tell.
    outcome.and(publish::tables(results).and_then(|()| then(results)))
}

impl Session<'_> {
    /// Works through the runs in order, with as many under way as there are threads, so that no core waits while
    /// one run breeds or writes. The trials themselves are all played on the referee's pool.
    fn each<'r>(
        &self,
        runs: &[Run<'r>],
        work: impl Fn(Run<'r>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let next = AtomicUsize::new(0);
        let drive = || {
            let mut queue = std::iter::from_fn(|| runs.get(next.fetch_add(1, Ordering::Relaxed)));
            let outcome = queue.try_for_each(|&run| self.referee.may_go_on().and_then(|()| work(run)));
            outcome.inspect_err(|_| self.referee.halt()).err()
        };
        let mut errors: Vec<Error> = std::thread::scope(|scope| {
            let count = self.referee.pool.current_num_threads().min(runs.len());
            let drivers: Vec<_> = (0..count).map(|_| scope.spawn(drive)).collect();
            drivers
                .into_iter()
                .filter_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        // One failure stops the other runs, and is the news.
        errors.sort_by_key(|error| matches!(error, Error::Stopped));
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    /// Brings the tables up to date if that is due, or if it `is_urgent`. It never takes more than a fiftieth of the
    /// time.
    pub(crate) fn refresh_tables(&self, is_urgent: bool) -> Result<(), Error> {
        let start = Instant::now();
        if let Ok(mut due) = self.refresh.try_lock()
            && (is_urgent || start >= *due)
        {
            publish::tables(self.results)?;
            *due = Instant::now() + REFRESH.max(50 * start.elapsed());
        }
        Ok(())
    }
}
