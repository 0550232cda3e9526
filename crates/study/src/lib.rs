//! Runs a study into a results folder, alone or on a cluster, and analyses what was run. It knows no simulator. Internal
//! to Rabbitstew: no stable interface.
//!
//! A module imports only from its own group and the groups below, and no two modules import each other.

// Commands.
pub mod estimate;
mod evaluator;
mod job;
mod run;
mod verify;
mod worker;

// The runs of one command.
mod analyser;
mod runner;
mod session;
mod slices;

// The steps of a run.
pub mod analysis;
mod champion_bouts;
mod cluster;
mod context;
mod pending;
mod publish;
mod search_changes;

// The results folder.
mod claim;
mod progress;
pub mod results;
mod steering;
pub mod store;

// Files.
pub mod files;
mod lock;

pub use claim::study_in;
pub use cluster::{ReplyCallback, Transport, bundle};
pub use evaluator::Evaluator;
pub use job::Job;
pub use progress::RunProgress;
pub use results::Results;
pub use run::run;
pub use session::{Options, Progress};
pub use steering::Steering;
pub use verify::{Verification, verify};
pub use worker::Worker;
