//! Study files, the generation loop, and the results folder. Internal to Rabbitstew: no stable interface.

mod built_in;
mod champion;
mod error;
mod evolution;
mod file;
pub mod files;
mod folder;
mod meeting;
mod publish;
mod run;
mod store;
mod study;
mod summary;
mod trial;

pub use built_in::BuiltIn;
pub use champion::{Champion, Occasion, Rerun};
pub use error::Error;
pub use file::{Override, Source, reference_page, schema};
pub use run::{Options, Progress, run};
pub use study::{Kinds, Population, Study};
pub use summary::{Finalist, Rivalry, Summary};
