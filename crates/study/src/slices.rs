//! Whole runs on workers. A run's file travels out and back in legs, so that a lost worker or a stop costs at most one.

use config::{Error, Run};

use crate::cluster::Replies;
use crate::cluster::message::{Blob, Work};
use crate::progress::RunProgress;
use crate::publish;
use crate::session::Session;
use crate::steering::Steering;

/// In seconds. The first is short, to show progress, and each lasts twice as long as the last.
const LENGTHS: (f64, f64) = (2.0, 30.0);
/// Is added to that, so that carrying a large file stays a small part of a leg.
const SECONDS_PER_MEGABYTE: f64 = 1.0;

/// Has workers take a run on, to its end or until so few runs are left that each can use several of them.
pub(crate) fn send_away(session: &Session, run: Run) -> Result<(), Error> {
    let (Some(cluster), results) = (&session.cluster, session.results) else { return Ok(()) };
    let (path, mut length, mut granted) = (results.run_path(run), LENGTHS.0, Steering::default());
    let mut progress = prepare(session, run)?;
    while !progress.is_finished() && cluster.share() < 2 {
        let wished = session.wait_while_paused(|| Ok(()))?;
        session.executor.control.check()?;
        // A wish is granted once, so that it undoes no later change.
        let steering = if wished.searches == granted.searches { Steering::default() } else { wished.clone() };
        let store = path.exists().then(|| Blob::of(&path)).transpose()?;
        let seconds = length + SECONDS_PER_MEGABYTE * store.as_ref().map_or(0.0, Blob::megabytes);
        let mut replies =
            Replies::to([Work::Slice { store, seconds, steering }], run, cluster, &session.executor);
        replies.try_for_each(|store: Result<Blob, Error>| store?.unpack(&path))?;

        let done = progress.done();
        progress = RunProgress::of(run.condition, results.store(run)?.as_ref())?;
        session.announce(run, &progress, progress.settled(), progress.done() - done)?;
        (length, granted) = (LENGTHS.1.min(2.0 * length), wished);
    }
    Ok(())
}

/// Opening the file undoes any transaction that a crash cut short. If a population that had ended is to go on, the
/// meetings since will be held again, and their replays go.
fn prepare<'a>(session: &Session, run: Run<'a>) -> Result<RunProgress<'a>, Error> {
    let Some(store) = session.results.store(run)? else { return RunProgress::of(run.condition, None) };
    let progress = RunProgress::of(run.condition, Some(&store))?;
    publish::forget_ending(session.results, run, &progress, &store)?;
    for generation in progress.settled() + 1..=progress.generations().into_iter().max().unwrap_or(0) {
        publish::forget_replays(session.results, run, &store.bouts(generation)?);
    }
    Ok(progress)
}
