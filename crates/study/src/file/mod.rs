//! The study file: its keys, how it is read and checked, and its documentation.

pub(crate) mod attachments;
pub(crate) mod founders;
pub(crate) mod migration;
mod reference;
mod settings;
mod source;
pub(crate) mod sweep;
mod syntax;

pub use reference::reference_page;
pub use settings::{Analysis, Change, MainOutcome, Yardstick, schema};
pub(crate) use settings::{FORMAT, Learning, MOST_GENERATIONS, PopulationSettings, Replays, Settings};
pub(crate) use source::respell_search;
pub use source::{Override, Source};
