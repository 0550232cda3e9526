//! What the live page asks of a running study. It is a file, so the two may be on different machines. A run stores
//! each change as it makes it, and this file is forgotten when the study is next started.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::results::RUNS;
use crate::{Error, files};

/// What the live page asks. Runs look at it before each generation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Steering {
    /// Whether they are to wait.
    pub paused: bool,
    /// By population: new values for keys of its search.
    pub searches: BTreeMap<String, Map<String, Value>>,
}

impl Steering {
    /// What is asked of the study in a folder, which is usually nothing.
    pub fn read(root: &Path) -> Self {
        std::fs::read(path(root))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Asks this instead.
    pub fn write(&self, root: &Path) -> Result<(), Error> {
        files::write(&path(root), &serde_json::to_vec(self).expect("it is plain data"))
    }

    pub(crate) fn forget(root: &Path) {
        std::fs::remove_file(path(root)).ok();
    }
}

fn path(root: &Path) -> PathBuf {
    root.join(RUNS).join("steering.json")
}
