//! Whole runs on workers. A run's file goes out and back once for each time slice, so that a lost worker or a stop costs
//! at most one slice.

use config::{Error, Run};

use crate::cluster::message::{Blob, Work};
use crate::progress::RunProgress;
use crate::publish;
use crate::session::Session;
use crate::steering::Steering;

/// The seconds of the first slice, which is short to show progress. Each slice lasts twice as long as the last.
const SHORTEST: f64 = 2.0;
const LONGEST: f64 = 30.0;
/// A slice is lengthened at this rate, so that carrying a large file stays a small part of it.
const SECONDS_PER_MEGABYTE: f64 = 1.0;

/// Has workers evolve a run, to its end or until so few runs are left that each can use several workers.
pub(crate) fn evolve_remotely(session: &Session, run: Run) -> Result<(), Error> {
    let (Some(cluster), results) = (&session.cluster, session.results) else { return Ok(()) };
    let (path, mut length, mut applied) = (results.run_path(run), SHORTEST, Steering::default());
    let mut progress = prepare(session, run)?;
    while !progress.is_finished() && cluster.slots_per_run() < 2 {
        let asked = session.wait_while_paused(|| Ok(()))?;
        session.executor.control.check()?;
        // A request is applied once, so that it undoes no later change.
        let steering = if asked.searches == applied.searches { Steering::default() } else { asked.clone() };
        let store = path.exists().then(|| Blob::of(&path)).transpose()?;
        let seconds = length + SECONDS_PER_MEGABYTE * store.as_ref().map_or(0.0, Blob::megabytes);
        let mut work = std::iter::once(Work::Slice { store, seconds, steering });
        cluster.dispatch::<Blob>(run, &mut work, &session.executor).try_for_each(|it| it?.unpack(&path))?;

        let done = progress.done();
        progress = results.progress(run)?;
        session.announce(run, &progress, progress.completed(), progress.done() - done)?;
        (length, applied) = (LONGEST.min(2.0 * length), asked);
    }
    Ok(())
}

/// Readies a run's file to be sent. Opening it undoes any transaction that a crash cut short. If a population that had
/// ended is to go on, the champion bouts since its end will be played again, so their replays are removed.
fn prepare<'a>(session: &Session, run: Run<'a>) -> Result<RunProgress<'a>, Error> {
    let Some(stored) = session.results.open(run)? else { return RunProgress::of(run.condition, None) };
    publish::remove_final_replays(session.results, &stored)?;
    let furthest = stored.progress.generations().into_iter().max().unwrap_or(0);
    for generation in stored.progress.completed() + 1..=furthest {
        publish::remove_replays(session.results, run, &stored.store.bouts(generation)?);
    }
    Ok(stored.progress)
}
