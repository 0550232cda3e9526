//! The live report of a results folder, and the steering of its study.

use std::path::PathBuf;
use std::time::SystemTime;

use report::Report;
use serde_json::{Value, json};
use study::results::{is_running, study_in};
use study::{Change, Error, Kinds, Results, Steering, Study};

/// A results folder that is being watched.
pub(super) struct Live {
    root: PathBuf,
    /// Whoever changes anything must show it. It is in the address that the user is given, and in no page, so neither
    /// another site nor another user of this computer can get it.
    pub token: String,
}

impl Live {
    pub(super) fn new(root: PathBuf) -> Result<Self, Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::Failed(format!("cannot draw a token: {error}")))?;
        Ok(Self { root, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub(super) fn is_running(&self) -> bool {
        is_running(&self.root)
    }

    /// Takes as long wherever they differ.
    pub(super) fn accepts(&self, token: &[u8]) -> bool {
        token.len() == self.token.len()
            && token.iter().zip(self.token.bytes()).fold(0, |gap, (a, b)| gap | (a ^ b)) == 0
    }

    /// Read each time, because the study may have been extended.
    fn study(&self) -> Result<Study, Error> {
        study_in(&self.root, &Kinds::default())
    }

    pub(super) fn report(&self) -> Result<String, Error> {
        Ok(Report::of(Results { study: &self.study()?, root: &self.root })?.to_json())
    }

    /// It costs little, and its `version` changes whenever the report would.
    pub(super) fn status(&self) -> Value {
        let files =
            ["runs", "replays"].into_iter().filter_map(|name| self.root.join(name).read_dir().ok()).flatten();
        let latest = files.filter_map(|file| file.and_then(|it| it.metadata()?.modified()).ok()).max();
        let version =
            latest.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or_default();
        json!({ "running": self.is_running(), "steering": Steering::read(&self.root), "version": version.as_nanos().to_string() })
    }

    pub(super) fn steer(&self, wish: &[u8]) -> Result<(), Error> {
        let steering: Steering =
            serde_json::from_slice(wish).map_err(|error| Error::Input(error.to_string()))?;
        if !self.is_running() {
            return Err(Error::Input("the study is not running".into()));
        }
        let study = self.study()?;
        for (population, search) in steering.searches.clone() {
            let change = Change { generation: 1, population, condition: None, replicate: None, search };
            study
                .check_change(&change, &Kinds::default())
                .map_err(|fault| Error::Input(fault.to_string()))?;
        }
        steering.write(&self.root)
    }
}
