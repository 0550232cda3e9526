//! Errors and warnings about a file.

use std::fmt;
use std::path::{Path, PathBuf};

/// The most further causes that a refusal spells out.
const MOST_LISTED: usize = 30;

/// An error or a warning, and the place that it is about.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Note {
    /// The file that the note is about: the main file, or one that it includes.
    pub file: PathBuf,
    /// The line, counted from one.
    pub line: usize,
    /// What is wrong.
    pub message: String,
    /// The other causes for which the file is refused.
    pub others: Vec<Note>,
}

impl Note {
    pub(super) fn new(file: &Path, line: usize, message: String) -> Self {
        Self { file: file.to_owned(), line, message, others: Vec::new() }
    }

    /// Fails with all of `faults`, if there are any. A cause that recurs is named once.
    pub(super) fn all(faults: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut causes: Vec<Self> = Vec::new();
        for mut fault in faults {
            let others = std::mem::take(&mut fault.others);
            for cause in [fault].into_iter().chain(others) {
                if causes.len() <= MOST_LISTED + 1
                    && causes.iter().all(|known| known.message != cause.message)
                {
                    causes.push(cause);
                }
            }
        }
        let mut causes = causes.into_iter();
        causes.next().map_or(Ok(()), |first| Err(Self { others: causes.collect(), ..first }))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        write!(text, "{}:{}: {}", self.file.display(), self.line, self.message)?;
        self.others.iter().take(MOST_LISTED).try_for_each(|other| write!(text, "\n{other}"))?;
        if self.others.len() > MOST_LISTED { write!(text, "\nand there are more") } else { Ok(()) }
    }
}
