//! What passes between a coordinator and its workers. Both have the same version, so these formats need not be stable.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use config::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::batch::RemoteBatch;
use crate::analysis::{AnalysisTask, Panel};
use crate::files;
use crate::steering::Steering;

/// Some work on one run.
#[derive(Serialize, Deserialize)]
pub(crate) struct RemoteTask {
    pub condition: String,
    pub replicate: u32,
    pub work: Work,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Work {
    /// Advances the run's file for about this many `seconds`. The reply is the new file.
    Slice { store: Option<Blob>, seconds: f64, steering: Steering },
    /// Assesses some genomes. The reply has the assessment of each.
    Batch(RemoteBatch),
    /// Measures some findings. The reply has each of the `subjects` with its finding.
    Analysis { store: Blob, panel: Panel, subjects: Vec<AnalysisTask> },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reply<T> {
    pub result: T,
    /// How many trials the worker played.
    pub trials: u64,
}

/// The contents of a file, in base64.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Blob(String);

impl Blob {
    pub(crate) fn holding(contents: &[u8]) -> Self {
        Self(BASE64_STANDARD.encode(contents))
    }

    pub(crate) fn of(path: &Path) -> Result<Self, Error> {
        let unreadable = |error| Error::failed(path, format_args!("cannot be read: {error}"));
        Ok(Self::holding(&fs::read(path).map_err(unreadable)?))
    }

    pub(crate) fn megabytes(&self) -> f64 {
        self.0.len() as f64 / config::text::MEGABYTE as f64
    }

    pub(crate) fn unpack(&self, path: &Path) -> Result<(), Error> {
        files::write(path, &BASE64_STANDARD.decode(&self.0).map_err(garbled)?)
    }
}

pub(crate) fn write(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("a message is plain data")
}

pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(garbled)
}

pub(crate) fn garbled(fault: impl std::fmt::Display) -> Error {
    Error::Failed(format!("a message to or from a worker is garbled: {fault}"))
}
