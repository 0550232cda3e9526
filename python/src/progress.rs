//! Tells Python how a study goes.

use pyo3::prelude::*;
use study::Progress;

/// One step of a study's progress, as `_progress.py` reads it.
#[derive(IntoPyObject)]
pub(crate) enum Event {
    Stage { stage: &'static str, done: u64, total: u64 },
    Generation { done: u64, condition: String, replicate: u32, generation: u32, best: Vec<(String, f64)> },
}

impl Event {
    pub(crate) fn of(progress: Progress) -> Option<Self> {
        Some(match progress {
            Progress::Begun { done, total } => Self::Stage { stage: "evolving", done, total },
            Progress::Analysed { done, total } => {
                Self::Stage { stage: "analysing", done: done as u64, total: total as u64 }
            }
            Progress::Stored { run, generation, best, done, .. } => Self::Generation {
                done,
                condition: run.condition.name.clone(),
                replicate: run.replicate,
                generation,
                best: best.into_iter().map(|(name, score)| (name.to_owned(), score)).collect(),
            },
            Progress::Paused => return None,
        })
    }
}
