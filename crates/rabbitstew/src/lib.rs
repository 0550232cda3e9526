//! A workbench for evolutionary robotics. This crate is the `rabbitstew` command, and the way to give that command
//! worlds, brains and searches of your own.
//!
//! | To add | Implement | For a struct that |
//! |---|---|---|
//! | a world | [`Task`] | holds its settings |
//! | a brain | [`Blueprint`] | holds its settings, and builds a [`Brain`] from [`Genes`] |
//! | a search | [`Selection`] | holds its settings |
//!
//! Name each in [`Kinds`], and call [`main`]. The struct's fields become keys of the study file, with their
//! documentation, defaults and ranges. `docs/extending.md` goes through an example.
//!
//! A brain for rovers can be built from the mechanisms in [`social`]. Any other simulator can write replays for the viewer
//! with a [`recorder`].
//!
//! What these pages show is stable. Items that they hide are internal, and may change in any release.

mod audit;
mod catalogue;
mod command;
mod dask;
mod drive;
mod export;
#[doc(hidden)]
pub mod host;
mod input;
mod pace;
mod progress;
pub mod recorder;
mod results;
mod ros;
mod run;
mod serve;
mod serving;
mod simulate;
mod slurm;
mod studies;
mod swarms;
mod view;
mod watch;

use std::process::ExitCode;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use base::Stream;
pub use brain::{Blueprint, Brain, Ports, social};
pub use genome::Genes;
pub use search::{Member, Selection};
pub use world::{Course, Measure, Task};

use self::command::{print, say};

static KINDS: OnceLock<study::Kinds> = OnceLock::new();

/// Those of this process.
fn kinds() -> &'static study::Kinds {
    KINDS.get_or_init(study::Kinds::default)
}

/// The kinds that a study file may name. The default has the built-in ones. One that is added takes the place of any
/// that has its name.
#[derive(Default)]
pub struct Kinds {
    all: study::Kinds,
    is_extended: bool,
}

/// A struct with named fields that derives `Serialize`, `Deserialize`, `JsonSchema` and `Default`.
pub trait Settings: Serialize + DeserializeOwned + JsonSchema + Default {}

impl<S: Serialize + DeserializeOwned + JsonSchema + Default> Settings for S {}

impl Kinds {
    /// Adds a `world.kind`.
    pub fn with_world<T: Task + Settings>(self, name: &'static str) -> Self {
        Self::extended(study::Kinds { worlds: world::with_task::<T>(self.all.worlds, name), ..self.all })
    }

    /// Adds a `brain.kind`.
    pub fn with_brain<B: Blueprint + Settings>(self, name: &'static str) -> Self {
        Self::extended(study::Kinds {
            brains: self.all.brains.with::<B>(name, brain::BrainKind::read),
            ..self.all
        })
    }

    /// Adds a `search.kind`.
    pub fn with_search<S: Selection + Settings>(self, name: &'static str) -> Self {
        Self::extended(study::Kinds {
            searches: search::with_selection::<S>(self.all.searches, name),
            ..self.all
        })
    }

    fn extended(all: study::Kinds) -> Self {
        Self { all, is_extended: true }
    }
}

/// Carries out the process's command line, as `rabbitstew` does, and gives its exit code.
///
/// # Panics
///
/// If it is called twice.
pub fn main(kinds: Kinds) -> ExitCode {
    assert!(KINDS.set(kinds.all).is_ok(), "a process has one command line");
    let host = host::Host { is_extended: kinds.is_extended, ..host::Host::default() };
    command::main(std::env::args_os(), &host).into()
}
