//! Locks on files. The system releases one when its process ends, however it ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use crate::Error;
use crate::files::reason;

/// The live page holds a lock for an instant, to see whether anyone else does.
const PATIENCE: Duration = Duration::from_millis(100);

/// It is held until this is dropped.
pub(crate) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file would not do while a process that was forked meanwhile has it open, as Python's workers may.
        self.0.unlock().ok();
    }
}

/// NFS gives a shared lock only to a reader, and any other only to a writer.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    File::options().create(true).read(true).append(true).open(path)
}

/// The lock, unless another process has it.
pub(crate) fn take(
    path: &Path,
    attempt: fn(&File) -> Result<(), TryLockError>,
) -> Result<Option<Lock>, Error> {
    let refusal = |error| Error::in_file(path, format_args!("cannot be locked: {}", reason(&error)));
    let file = open(path).map_err(refusal)?;
    let second_try = |_| {
        std::thread::sleep(PATIENCE);
        attempt(&file)
    };
    match attempt(&file).or_else(second_try) {
        Ok(()) => Ok(Some(Lock(file))),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(refusal(error)),
    }
}
