//! The program within which the command runs. The Python package is such a host, and calls the command from here.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use config::{Error, TrialSelector};
use environment::Interpreter;
use study::Transport;

pub use crate::command::{carry_out, main};
use crate::input;
use crate::input::Opened;
pub use crate::results::write_report;

/// Connects to the Dask scheduler at an address, and does some work with the transport to its workers.
pub type Dask = fn(&str, &(dyn Fn(&dyn Transport) -> Result<String, Error> + Sync)) -> Result<String, Error>;

/// What the command must know of the program that it runs in.
#[derive(Default)]
pub struct Host {
    /// The arguments, after the program's own path, that start the command again.
    pub arguments: Vec<OsString>,
    /// The program's path, if that is not this process's executable.
    pub program: Option<OsString>,
    /// How to connect to Dask, if the program is Python.
    pub dask: Option<Dask>,
    /// What runs the Python that a study names, if the program is Python.
    pub interpreter: Option<Arc<dyn Interpreter>>,
    /// Whether the program has kinds besides the built-in ones.
    pub is_extended: bool,
}

/// The text of a log, checked and with any meshes inside it, or else of a champion's first bout.
pub fn read_log(path: &Path) -> Result<String, Error> {
    Ok(Opened::read(path, input::folder_of(path), TrialSelector::default(), &Default::default())?
        .for_viewer())
}
