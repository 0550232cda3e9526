//! The study file: its keys, how it is read and checked, and its documentation.

mod reference;
mod settings;
mod source;
mod validate;

pub use reference::reference_page;
pub use settings::schema;
pub(crate) use settings::{FORMAT, PopulationSettings, Replays, Settings};
pub use source::{Override, Source};
pub(crate) use validate::validate;
