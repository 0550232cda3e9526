//! Runs a study into a results folder, from wherever it had got to.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::analysis::Analyst;
use crate::runner::Runner;
use crate::session::{Duty, Session};
use crate::{Courier, Error, Kinds, Results, Run, Study, claim, cluster};

/// How to run a study. Nothing here changes its results.
pub struct Options<'a> {
    /// The results folder.
    pub folder: &'a Path,
    /// With none, there is one for each core.
    pub threads: Option<usize>,
    /// The way to workers, which then play nearly all trials.
    pub courier: Option<&'a dyn Courier>,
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

/// Runs and analyses a study. `then` is called with whatever there is, stopped or not, while the folder is still
/// locked.
pub fn run<T>(
    study: &Study,
    kinds: &Kinds,
    options: &Options,
    then: impl FnOnce(Results) -> Result<T, Error>,
) -> Result<T, Error> {
    let (session, runs) = (Session::new(study, kinds, options, Duty::Study)?, study.runs());
    options.check_memory(study, &runs)?;
    let (_lock, done) = claim::claim(session.results, kinds, options.across_revisions)?;
    session.begin(&runs, done);

    let evolve = |run| {
        let sent = cluster::send_away(&session, run);
        // After a stop there is no more to evolve, and this only publishes.
        if sent.is_err() {
            session.referee.halt();
        }
        sent.and(Runner::begin(&session, run).and_then(Runner::finish))
    };
    let outcome = session.each(&runs, evolve).and_then(|()| {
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
    outcome.and(session.results.publish(then))
}
