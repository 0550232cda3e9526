//! The live report of a results folder, and the steering of its study.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use config::{Error, Study};
use report::Report;
use serde_json::{Value, json};
use study::results::is_running;
use study::{Results, Steering, study_in};

use crate::serving::parse;

/// A results folder that is being watched.
pub(super) struct Live {
    root: PathBuf,
    /// Held while the steering is read, changed and written, so that two tabs lose nothing of each other's.
    steering: Mutex<()>,
}

impl Live {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root, steering: Mutex::new(()) }
    }

    pub(super) fn is_running(&self) -> bool {
        is_running(&self.root)
    }

    /// Reads the study anew, because it may have been extended.
    fn study(&self) -> Result<Study, Error> {
        study_in(&self.root, crate::kinds())
    }

    pub(super) fn report(&self) -> Result<String, Error> {
        Report::of(Results { study: &self.study()?, root: &self.root })?.to_json()
    }

    /// The log of the replay with this name, as the report shows it.
    pub(super) fn in_arm_colours(&self, name: &str, log: String) -> Result<String, Error> {
        Ok(Report::in_arm_colours(&self.study()?, name, log))
    }

    /// The study's status, which is cheap to find. Its `version` changes whenever the report would.
    pub(super) fn status(&self) -> Value {
        let files =
            ["runs", "replays"].into_iter().filter_map(|name| self.root.join(name).read_dir().ok()).flatten();
        let latest = files.filter_map(|file| file.and_then(|it| it.metadata()?.modified()).ok()).max();
        let version =
            latest.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or_default();
        json!({ "running": self.is_running(), "steering": Steering::read(&self.root), "version": version.as_nanos().to_string() })
    }

    /// Adds a request to what the study has been asked, and gives the status.
    pub(super) fn steer(&self, request: &[u8]) -> Result<String, Error> {
        let request = parse(request)?;
        let _turn = self.steering.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.is_running() {
            return Err(Error::Input("the study is not running".into()));
        }
        Steering::amend(Results { study: &self.study()?, root: &self.root }, request, crate::kinds())?;
        Ok(self.status().to_string())
    }
}
