//! What can go wrong, sorted by what the user should do next.

use std::fmt::Display;
use std::path::Path;

use environment::{Abort, Interrupt};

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
    /// A task or a fitness function gave an error of its own. What was finished is stored.
    #[error(transparent)]
    Aborted(#[from] Abort),
}

impl From<Interrupt> for Error {
    fn from(interrupt: Interrupt) -> Self {
        match interrupt {
            Interrupt::Stopped => Self::Stopped,
            Interrupt::Aborted(abort) => Self::Aborted(abort),
        }
    }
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

    /// Names the file that a fault in the input is about.
    pub fn about(self, path: &Path) -> Self {
        if let Self::Input(message) = self { Self::in_file(path, message) } else { self }
    }

    /// A failure to use a file along the way.
    pub fn failed(path: &Path, message: impl Display) -> Self {
        Self::Failed(format!("{}: {message}", path.display()))
    }
}
