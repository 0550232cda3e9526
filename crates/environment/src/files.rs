//! The files that a study names, as its kinds see them.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What was read from each file that a study names, by the path that its settings give. No kind opens a file itself.
#[derive(Clone, Default)]
pub struct Files(BTreeMap<String, Arc<dyn Any + Send + Sync>>);

impl Files {
    /// Keeps what was read from a file.
    pub fn insert(&mut self, path: String, contents: Arc<dyn Any + Send + Sync>) {
        self.0.insert(path, contents);
    }

    /// What was read from a file, if that is a `T`.
    pub fn get<T: Any>(&self, path: &str) -> Option<&T> {
        self.0.get(path)?.downcast_ref()
    }
}
