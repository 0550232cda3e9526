//! Runs a study into a results folder, from wherever it had got to.

use std::sync::atomic::{AtomicUsize, Ordering};

use config::{Error, Kinds, Study};

use crate::analyser::Analyser;
use crate::claim;
use crate::results::Results;
use crate::runner::Runner;
use crate::session::{Options, Progress, RunMode, Session};
use crate::slices::evolve_remotely;

/// Runs and analyses a study. `then` is called with whatever there is, stopped or not, while the folder is still
/// locked.
pub fn run<T>(
    study: &Study,
    kinds: &Kinds,
    options: &Options,
    then: impl FnOnce(Results) -> Result<T, Error>,
) -> Result<T, Error> {
    let (session, runs) = (Session::new(study, kinds, options, RunMode::Study)?, study.runs());
    options.check_memory(study, &runs)?;
    let (_lock, done) = claim::claim(session.results, kinds, options.across_revisions)?;
    session.begin(&runs, done);

    let evolve = |run| {
        let sent = evolve_remotely(&session, run);
        // After a stop there is no more to evolve, and this only publishes.
        if sent.is_err() {
            session.executor.control.halt();
        }
        sent.and(Runner::run(&session, run))
    };
    let outcome = session.each(&runs, evolve).and_then(|()| {
        let (analyser, analysed) = (Analyser::new(&session)?, AtomicUsize::new(0));
        session.each(&runs, |run| {
            let had_work = analyser.analyse(run)?;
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
