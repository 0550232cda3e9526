//! Does a coordinator's errands.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::Serialize;
use tempfile::TempDir;

use super::errand::{self, Errand, Parcel, Reply, Work, garbled};
use crate::files::reason;
use crate::runner::Runner;
use crate::session::{Duty, Session};
use crate::store::Store;
use crate::{Error, Kinds, Options, Run, Study};

/// A study on another machine. It may do several errands at once.
pub struct Worker {
    study: Study,
    kinds: Kinds,
}

impl Worker {
    /// From what a [`Courier`](super::Courier) is given.
    pub fn new(dossier: &str, kinds: Kinds) -> Result<Self, Error> {
        Ok(Self { study: Study::from_dossier(dossier, &kinds)?, kinds })
    }

    /// Does an errand on one core, and gives its reply.
    pub fn run(&self, errand: &str) -> Result<String, Error> {
        let Errand { condition, replicate, work } = errand::read(errand)?;
        let condition = self.study.conditions.iter().find(|it| it.name == condition);
        let run = Run {
            condition: condition.ok_or_else(|| garbled("it names no condition of the study"))?,
            replicate,
        };
        match work {
            Work::Batch(batch) => {
                self.within(Path::new(""), 0.0, |session| batch.assess(run, &session.referee))
            }
            Work::Leg { store, seconds, steering } => self.within(scratch()?.path(), seconds, |session| {
                let path = session.results.run_path(run);
                steering.write(session.results.root)?;
                store.map_or(Ok(()), |store| store.unpack(&path))?;
                Runner::begin(session, run)?.finish().and_then(|()| Parcel::of(&path))
            }),
            Work::Analysis { store, panel, subjects } => self.within(scratch()?.path(), 0.0, |session| {
                let path = session.results.run_path(run);
                let store = store.unpack(&path).and_then(|()| Store::begin(&path, run))?;
                let measured =
                    subjects.into_iter().map(|it| Ok((it, it.measure(session, run, &store, &panel)?)));
                measured.collect::<Result<Vec<_>, Error>>()
            }),
        }
    }

    fn within<T: Serialize>(
        &self,
        folder: &Path,
        seconds: f64,
        work: impl FnOnce(&Session) -> Result<T, Error>,
    ) -> Result<String, Error> {
        let stop = &AtomicBool::new(false);
        let options = Options {
            folder,
            threads: Some(1),
            courier: None,
            across_revisions: true,
            stop,
            report: &|_| (),
        };
        let duty = Duty::Leg { until: Instant::now() + Duration::from_secs_f64(seconds) };
        let session = Session::new(&self.study, &self.kinds, &options, duty)?;
        Ok(errand::write(&Reply { result: work(&session)?, trials: session.referee.played() }))
    }
}

/// A temporary folder that other users of the machine cannot read.
pub(super) fn scratch() -> Result<TempDir, Error> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let made = builder.prefix("rabbitstew-").tempdir();
    made.map_err(|error| Error::Failed(format!("cannot make a temporary folder: {}", reason(&error))))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn other_users_cannot_read_a_workers_folder() {
        let folder = super::scratch().unwrap();
        assert_eq!(folder.path().metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}
