//! Statistics, and the web pages that show them, from stored results. The pages' sources are in `web/`, which the
//! build script bundles. Internal to Rabbitstew: no stable interface.

mod bundle;
mod comparison;
mod data;
mod figures;
mod finding;
mod gallery;
mod held_out;
mod methods;
mod page;
pub mod statistics;
mod tables;
pub mod viewer;
mod words;

pub use page::{Report, live_page};
pub use words::counted;
