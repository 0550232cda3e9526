//! Study files and champions' files: reading them, checking them, and building the worlds and populations that they
//! describe. Above this crate, settings are typed. Internal to Rabbitstew: no stable interface.

mod attachments;
mod built_in;
mod champion;
mod condition;
mod error;
mod faults;
pub mod folder;
mod founders;
mod held_out;
mod key_order;
mod kinds;
mod merge;
pub mod migration;
mod names;
mod population;
mod robot;
mod scale;
mod settings;
mod source;
mod study;
mod sweep;
pub mod text;
mod varying;
mod world;

pub use attachments::Attachments;
pub use built_in::BuiltIn;
pub use champion::{Champion, Changes, PreparedTrial, Rerun, TrialSelector};
pub use condition::{Condition, FreshStarts, Run};
pub use error::Error;
pub use held_out::HeldOutTest;
pub use kinds::{Attachment, Contents, FileType, Kinds};
pub use population::changed_search;
pub use scale::Scale;
pub use settings::{Analysis, Change, MainOutcome, Metric, Replays, schema};
pub use source::{Override, Source, respell_search};
pub use study::Study;
