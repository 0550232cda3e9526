//! Writes files whole or not at all.

#[cfg(unix)]
mod access;
mod atomic;
mod digest;
mod output;
mod scratch;

pub use self::atomic::{AtomicFile, write};
pub(crate) use self::atomic::{begin_midway, clear_abandoned};
pub(crate) use self::digest::Digest;
pub use self::output::{Output, Replace};
pub(crate) use self::scratch::scratch;
