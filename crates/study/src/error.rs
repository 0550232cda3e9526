//! What can go wrong, sorted by whose move it is.

use std::fmt::Display;
use std::path::Path;

/// An error, worded for the person who ran the command.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What the user gave cannot be used, and no work was done.
    #[error("{0}")]
    Input(String),
    /// Something failed along the way.
    #[error("{0}")]
    Failed(String),
    /// The run was asked to stop. What was finished is stored.
    #[error("stopped; the same command resumes")]
    Stopped,
}

impl Error {
    /// A fault in a file or folder as a whole.
    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::Input(format!("{}: {message}", path.display()))
    }

    /// A fault on one line of a file.
    pub fn on_line(path: &Path, line: usize, message: impl Display) -> Self {
        Self::Input(format!("{}:{line}: {message}", path.display()))
    }

    /// A fault in an MJCF or URDF file.
    pub fn noted(note: body::exchange::Note) -> Self {
        Self::Input(note.to_string())
    }

    pub(crate) fn failed(path: &Path, message: impl Display) -> Self {
        Self::Failed(format!("{}: {message}", path.display()))
    }
}
