//! Writes a file whole or not at all, by way of a temporary file beside it.

use std::fmt::{self, Display};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use config::Error;
use tempfile::TempPath;

use super::Digest;
#[cfg(unix)]
use super::access;
use crate::lock::{Lock, Mode};

/// A temporary file's name has random letters between this prefix and the suffix, so no two writers share one.
const PREFIX: &str = ".rabbitstew-";
const SUFFIX: &str = ".partial";

/// A file that is being written. Until it is finished, whatever is at its path stays as it was. The new file takes the
/// permissions of the file that it replaces.
pub struct AtomicFile {
    file: BufWriter<File>,
    /// The first failure of a write, which `finish` reports.
    fault: io::Result<()>,
    digest: Digest,
    temporary: TempPath,
    /// Tells [`clear_abandoned`] that the temporary file is in use. Some network disks have no locks.
    _lock: Option<Lock>,
    path: PathBuf,
}

impl AtomicFile {
    /// Makes sure that the file can be written, before any work is spent on its contents.
    pub fn begin(path: &Path) -> Result<Self, Error> {
        if path.file_name().is_none() || path.is_dir() {
            return Err(Error::in_file(path, unwritable("it is a folder")));
        }
        if folder_of(path).try_exists().is_ok_and(|exists| !exists) {
            let why = format!("the folder {} does not exist", folder_of(path).display());
            return Err(Error::in_file(path, unwritable(why)));
        }
        let (file, temporary, lock) =
            create_beside(path).map_err(|error| Error::in_file(path, unwritable(error)))?;
        let (file, digest) = (BufWriter::new(file), Digest::default());
        Ok(Self { file, fault: Ok(()), digest, temporary, _lock: lock, path: path.to_owned() })
    }

    /// Adds a line of CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let cell = |text: &str| {
            let is_formula =
                text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
            if is_formula { format!("'{text}") } else { text.to_owned() }
        };
        // A cell that has the comment mark is quoted, and some spreadsheets split at semicolons.
        let mut line =
            csv::WriterBuilder::new().comment(Some(b';')).buffer_capacity(256).from_writer(Vec::new());
        line.write_record(cells.into_iter().map(|it| cell(it.as_ref()))).expect("memory takes any row");
        self.add(&line.into_inner().expect("memory takes any row"));
    }

    /// Adds the last of the contents, and puts the file in place.
    pub fn finish(mut self, contents: &[u8]) -> Result<(), Error> {
        self.add(contents);
        self.fault
            .and_then(|()| self.file.flush())
            .and_then(|()| self.file.get_ref().sync_all())
            .and_then(|()| Ok(self.temporary.persist(&self.path)?))
            .map_err(|error| Error::failed(&self.path, unwritable(error)))
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.digest.add(bytes);
        if self.fault.is_ok() {
            self.fault = self.file.write_all(bytes);
        }
    }

    /// The digest of the contents so far.
    pub(crate) fn digest(&self) -> &Digest {
        &self.digest
    }

    /// Lets the owner write to the new file, though the old one was read-only.
    pub(crate) fn make_writable(&self) {
        #[cfg(unix)]
        access::make_writable(self.file.get_ref()).ok();
    }

    /// The path of the temporary file, which holds the contents until the file is finished.
    pub(super) fn temporary(&self) -> &Path {
        &self.temporary
    }
}

impl fmt::Write for AtomicFile {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add(text.as_bytes());
        Ok(())
    }
}

fn unwritable(why: impl Display) -> String {
    format!("cannot be written: {why}")
}

/// Creates and locks a temporary file in the folder of a path.
fn create_beside(path: &Path) -> io::Result<(File, TempPath, Option<Lock>)> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(12).suffix(SUFFIX);
    #[cfg(unix)]
    builder.permissions(access::initial(path));
    loop {
        let (file, temporary) = builder.tempfile_in(folder_of(path))?.into_parts();
        let lock = Lock::on(file.try_clone()?, Mode::Exclusive);
        // Until it was locked, another process could take it for abandoned.
        if matches!(lock, Err(TryLockError::WouldBlock)) || !temporary.exists() {
            continue;
        }
        #[cfg(unix)]
        access::inherit(&file, path)?;
        return Ok((file, temporary, lock.ok()));
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Removes the temporary files that killed processes have left in a folder, which are those that nobody has locked.
pub(crate) fn clear_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
            && entry.file_type().is_ok_and(|it| it.is_file())
            && let Ok(file) = File::open(entry.path())
            && let Ok(_lock) = Lock::on(file, Mode::Shared)
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Replaces a file that is the program's own, unless it already has these contents.
pub fn write(path: &Path, contents: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    begin_midway(path)?.finish(contents)
}

/// Begins a file, and makes its folder, once work is under way and a refusal is no longer the user's doing.
pub(crate) fn begin_midway(path: &Path) -> Result<AtomicFile, Error> {
    fs::create_dir_all(folder_of(path)).map_err(|error| Error::failed(path, unwritable(error)))?;
    AtomicFile::begin(path).map_err(|error| Error::Failed(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_writers_of_one_file_never_mix_and_only_an_abandoned_temporary_file_is_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let [path, abandoned] = ["table.csv", ".rabbitstew-a.partial"].map(|name| folder.path().join(name));
        fs::write(&abandoned, "half a table").unwrap();
        let mut files = [AtomicFile::begin(&path).unwrap(), AtomicFile::begin(&path).unwrap()];
        files.iter_mut().for_each(|file| file.row(["heading"]));
        clear_abandoned(folder.path());
        for (file, row) in files.into_iter().zip(["first\n", "second\n"]) {
            file.finish(row.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), format!("heading\n{row}"));
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
