//! Logs are read as loggers write them, and written as Review needs them. The viewer's tests hold the glTF
//! files and the meshes against independent readers.

mod meshes;
mod reading;
mod recordings;
mod soft;
mod swarms;
mod writing;

use rabbitstew_replay::review;
use rabbitstew_replay::review::{Fault, Log};

/// Reads a log that needs no other file.
fn read(text: &str) -> Result<(Log, Vec<String>), Fault> {
    review::read(text, &|_| Err("is not there".into()))
}
