//! Locks on files. The system releases one when its process ends, however it ends.
//!
//! On Linux they are `fcntl`'s, which a cluster's disk shares among its nodes, and not `flock`'s, which GPFS keeps
//! within each node. They are open file description locks: a classic POSIX lock belongs to the process, so it would not
//! keep apart two studies in one Python, and would be dropped when any thread closed the file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use config::Error;

/// The wait before a second try. The live page holds a lock for an instant, to see whether anyone else does.
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// Whom a lock keeps out.
#[derive(Clone, Copy)]
pub(crate) enum Mode {
    /// Keeps out only those who want an exclusive lock. The file must be open for reading.
    Shared,
    /// Keeps out everyone. The file must be open for writing.
    Exclusive,
}

/// A lock on a whole file, which is held until this is dropped.
pub(crate) struct Lock(File);

impl Lock {
    /// Locks an open file, without waiting.
    pub(crate) fn on(file: File, mode: Mode) -> Result<Self, TryLockError> {
        set(&file, Some(mode)).map(|()| Self(file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file would not do while a process that was forked meanwhile has it open, as Python's workers may.
        set(&self.0, None).ok();
    }
}

/// Opens a file that exists only to be locked, in either mode.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    File::options().create(true).read(true).append(true).open(path)
}

/// Locks the file at a path, unless someone else has it.
pub(crate) fn take(path: &Path, mode: Mode) -> Result<Option<Lock>, Error> {
    let attempt = || Lock::on(open(path).map_err(TryLockError::Error)?, mode);
    let retry = |_| {
        std::thread::sleep(RETRY_DELAY);
        attempt()
    };
    match attempt().or_else(retry) {
        Ok(lock) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(why)) => Err(Error::in_file(path, format_args!("cannot be locked: {why}"))),
    }
}

/// Takes an exclusive lock on the file at a path, as soon as nobody else has it.
pub(crate) fn wait_for(path: &Path) -> Result<Lock, Error> {
    loop {
        if let Some(lock) = take(path, Mode::Exclusive)? {
            return Ok(lock);
        }
    }
}

/// Whether someone has an exclusive lock on the file at a path.
pub(crate) fn is_taken(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(Lock::on(file, Mode::Shared), Err(TryLockError::WouldBlock)))
}

/// Locks a file, or with no mode unlocks it.
#[cfg(target_os = "linux")]
fn set(file: &File, mode: Option<Mode>) -> Result<(), TryLockError> {
    use nix::errno::Errno;
    use nix::fcntl::{FcntlArg, fcntl};
    use nix::libc::{F_RDLCK, F_UNLCK, F_WRLCK, SEEK_SET, flock};

    let kind = match mode {
        Some(Mode::Shared) => F_RDLCK,
        Some(Mode::Exclusive) => F_WRLCK,
        None => F_UNLCK,
    };
    let whole_file = flock { l_type: kind as _, l_whence: SEEK_SET as _, l_start: 0, l_len: 0, l_pid: 0 };
    match fcntl(file, FcntlArg::F_OFD_SETLK(&whole_file)) {
        Ok(_) => Ok(()),
        Err(Errno::EAGAIN | Errno::EACCES) => Err(TryLockError::WouldBlock),
        Err(errno) => Err(TryLockError::Error(errno.into())),
    }
}

/// Locks a file, or with no mode unlocks it.
#[cfg(not(target_os = "linux"))]
fn set(file: &File, mode: Option<Mode>) -> Result<(), TryLockError> {
    match mode {
        Some(Mode::Shared) => file.try_lock_shared(),
        Some(Mode::Exclusive) => file.try_lock(),
        None => file.unlock().map_err(TryLockError::Error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_keeps_out_its_own_process_and_outlasts_other_descriptors_of_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("lock");
        let lock = take(path, Mode::Exclusive).unwrap().unwrap();
        std::fs::read(path).unwrap();
        assert!(is_taken(path) && take(path, Mode::Shared).unwrap().is_none());

        drop(lock);
        let shared = [take(path, Mode::Shared).unwrap(), take(path, Mode::Shared).unwrap()];
        assert!(shared.iter().all(Option::is_some) && !is_taken(path));
        assert!(take(path, Mode::Exclusive).unwrap().is_none());
    }
}
