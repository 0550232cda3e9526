//! What passes between a coordinator and its workers. Both have the same version, so none of it is kept stable.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use crate::analysis::{Panel, Subject};
use crate::files::{self, reason};
use crate::{Error, Steering};

/// Some work on one run.
#[derive(Serialize, Deserialize)]
pub(super) struct Errand {
    pub condition: String,
    pub replicate: u32,
    pub work: Work,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Work {
    /// Takes the run's file on for about so long, and gives it back.
    Leg { store: Option<Parcel>, seconds: f64, steering: Steering },
    /// Gives the assessment of each genome.
    Batch(Batch),
    /// Gives each subject with its finding.
    Analysis { store: Parcel, panel: Panel, subjects: Vec<Subject> },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply<T> {
    pub result: T,
    /// How many it took.
    pub trials: u64,
}

/// The contents of a file, in base64.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Parcel(String);

impl Parcel {
    pub(super) fn holding(contents: &[u8]) -> Self {
        Self(BASE64_STANDARD.encode(contents))
    }

    pub(super) fn of(path: &Path) -> Result<Self, Error> {
        let contents = fs::read(path)
            .map_err(|it| Error::failed(path, format_args!("cannot be read: {}", reason(&it))))?;
        Ok(Self::holding(&contents))
    }

    pub(super) fn megabytes(&self) -> f64 {
        self.0.len() as f64 / files::MEGABYTE as f64
    }

    pub(super) fn unpack(&self, path: &Path) -> Result<(), Error> {
        files::write(path, &BASE64_STANDARD.decode(&self.0).map_err(garbled)?)
    }
}

pub(super) fn write(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("a message is plain data")
}

pub(super) fn read<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(garbled)
}

pub(super) fn garbled(fault: impl std::fmt::Display) -> Error {
    Error::Failed(format!("a message to or from a worker is garbled: {fault}"))
}
