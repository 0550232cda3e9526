//! The program within which the command runs. The Python package is one, and this module is its way in.

use std::ffi::OsString;
use std::path::Path;

use config::{Error, TrialSelector};
use study::Transport;

pub use crate::command::{carry_out, main};
use crate::input;
use crate::input::Opened;
pub use crate::results::write_report;

/// Reaches the Dask scheduler at an address, and lends the way to its workers to some work.
pub type Dask = fn(&str, &(dyn Fn(&dyn Transport) -> Result<String, Error> + Sync)) -> Result<String, Error>;

/// What the command must know of the program that it is in.
#[derive(Default)]
pub struct Host {
    /// The arguments, after the program's own path, that start the command again.
    pub arguments: Vec<OsString>,
    /// That path, if it is not this process's.
    pub program: Option<OsString>,
    /// If the program is Python.
    pub dask: Option<Dask>,
    /// Whether it has kinds that no other Rabbitstew has.
    pub is_extended: bool,
}

/// The text of a log, checked and with any meshes inside it, or else of a champion's first bout.
pub fn read_log(path: &Path) -> Result<String, Error> {
    Ok(Opened::read(path, input::folder_of(path), TrialSelector::default())?.for_viewer())
}
