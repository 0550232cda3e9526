//! Every kind that a study file may name.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use base::{Invalid, Registry};
use brain::BrainKind;
use environment::{BodyKind, Environment, Files, Interpreter, WorldKinds};
use genome::GenomeKind;
use search::{Learning, SearchKind};
use serde_json::Value;

use crate::error::Error;
use crate::varying::Draws;

/// The registries from which a study's tables are built.
#[derive(Clone)]
#[expect(missing_docs, reason = "each registry is of the table that it is named after")]
pub struct Kinds {
    pub worlds: WorldKinds,
    pub bodies: Registry<dyn BodyKind>,
    pub brains: Registry<dyn BrainKind>,
    pub genomes: Registry<GenomeKind>,
    pub searches: Registry<dyn SearchKind>,
    pub learners: Registry<Learning>,
    /// The types of file that the kinds' keys may name.
    pub file_types: &'static [FileType],
    /// What finds the Python code that a study names. Without it, no such code is run.
    pub interpreter: Option<Arc<dyn Interpreter>>,
}

impl Kinds {
    /// These kinds, with another interpreter or none.
    pub fn with_interpreter(&self, interpreter: Option<Arc<dyn Interpreter>>) -> Self {
        Self { interpreter, ..self.clone() }
    }

    /// Makes the world that a table describes, and fills in the table's defaults.
    pub fn world(&self, table: &mut Value, files: &Files) -> Result<Environment, Invalid> {
        crate::world::build(table, files, self, Draws::Check)
    }
}

/// The parsed contents of a file. A kind finds them again in [`Files`], by their type.
pub type Contents = Arc<dyn Any + Send + Sync>;

/// A sort of file that a key of a study may name.
pub struct FileType {
    /// The last steps of the key's path. A `*` stands for any one name.
    pub key: &'static [&'static str],
    /// Where a results folder keeps its copies of such files.
    pub folder: &'static str,
    /// Reads a file that a study names.
    pub read: fn(&Path, &Kinds) -> Result<Attachment, Error>,
    /// Reads the text of a copy that a champion's file carries, under the path of that copy.
    pub parse: fn(&str, &Path, &Kinds) -> Result<Contents, Error>,
}

/// A file that has been read.
pub struct Attachment {
    /// The text of the file's copy, which needs no other file. An image or an archive is in base64.
    pub text: String,
    /// The extension of the copy's name.
    pub extension: &'static str,
    /// Everything in the file that can affect a result. The copy is named after a digest of this value.
    pub identity: Value,
    /// What the file describes.
    pub contents: Contents,
    /// What the file asks for that Rabbitstew does not support.
    pub warnings: Vec<String>,
}
