//! A workbench for evolutionary robotics. This crate is the `rabbitstew` command, and the way to give that command kinds
//! of your own.
//!
//! | To add | Implement |
//! |---|---|
//! | a world for one robot, which is judged by its path | [`Task`] |
//! | a world or a contest that sees the whole scene | [`SceneTask`], for a [`RigidScene`] |
//! | a brain | [`Blueprint`], which builds a [`Brain`] from [`Genes`] |
//! | a body that evolves | [`Encoding`], whose phenotype is a [`BoxTree`] |
//! | a search that chooses parents | [`Selection`] |
//! | a search with state of its own | [`Optimiser`] |
//! | a learner | [`LearnerKind`], which starts a [`Learner`] |
//! | a simulator | [`Simulator`], with its [`Scene`] and its [`Body`] |
//!
//! Each is implemented for a struct of [`Settings`], whose fields become keys of the study file. Name each kind in
//! [`Kinds`], and call [`main`]. `docs/extending.md` goes through an example of each.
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
mod evaluate;
mod export;
#[doc(hidden)]
pub mod host;
mod input;
mod kinds;
mod pace;
mod progress;
mod python;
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

pub use base::{
    DynEncoding, Encoding, Failure, Genome, MarkedGene, Outcome, Rejection, Seed, Settings, Stream,
};
pub use body::{BoxTree, Hinge};
pub use brain::{Blueprint, Brain, Ports, dataflow};
pub use environment::{
    Abort, Body, Canvas, CanvasRecorder, Clock, Draw, Flow, Measure, RobotRef, Scene, SceneTask, Simulator,
    Trial,
};
pub use genome::Genes;
pub use rigid::{Course, RigidScene, Task};
pub use search::{Learner, LearnerKind, Member, OffspringFactory, Optimiser, Selection};
pub use swarm::social;

use self::command::{print, say};
pub use self::kinds::Kinds;

static KINDS: OnceLock<config::Kinds> = OnceLock::new();

/// The kinds of this process.
fn kinds() -> &'static config::Kinds {
    KINDS.get_or_init(builtin::kinds)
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
