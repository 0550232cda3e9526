//! Writes and removes the files of a results folder, and loses none that the user has changed or put there.
//!
//! Each file that is written leaves a receipt: an empty file in `runs/`, named by its fingerprint. Receipts work on any
//! disk, travel with a copy of the folder, and need no lock among jobs. A file with no receipt is the user's, and is
//! renamed to a numbered backup when it is in the way: a refusal would stop a study for the sake of a table.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use config::Error;

use crate::files::{self, AtomicFile, Digest};
use crate::results::{RECEIPTS, RUNS, Results};

impl Results<'_> {
    /// Writes a file, by its path from the folder, unless it already has these contents.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), Error> {
        if fs::read(self.path(name)).is_ok_and(|present| present == contents) {
            return issue(&self.receipt(name, &Digest::of(contents)));
        }
        let mut file = self.begin(name)?;
        file.add(contents);
        self.finish(name, file)
    }

    /// Begins a file that is written a row at a time, for [`Results::finish`] to put in place.
    pub fn begin(&self, name: &str) -> Result<AtomicFile, Error> {
        files::begin_midway(&self.path(name))
    }

    /// Puts in place the file that was begun under this name, unless the present one has the same contents.
    pub fn finish(&self, name: &str, file: AtomicFile) -> Result<(), Error> {
        let (old, new) = (self.present_receipt(name), self.receipt(name, file.digest()));
        // Both have receipts while one replaces the other, so a crash leaves neither looking like the user's.
        issue(&new)?;
        if old.as_ref() == Some(&new) {
            return Ok(());
        }
        let path = self.path(name);
        if is_the_users(&path, old.as_deref()) {
            back_up(&path)?;
            file.make_writable();
        }
        file.finish(b"")?;
        old.map(fs::remove_file);
        Ok(())
    }

    /// Removes a file that is out of date, if there is one. A file of the user's is backed up instead.
    pub(crate) fn remove(&self, name: &str) {
        let (path, receipt) = (self.path(name), self.present_receipt(name));
        if is_the_users(&path, receipt.as_deref()) {
            back_up(&path).ok();
        } else {
            fs::remove_file(path).ok();
        }
        receipt.map(fs::remove_file);
    }

    fn receipt(&self, name: &str, digest: &Digest) -> PathBuf {
        self.path(RUNS).join(RECEIPTS).join(digest.fingerprint(name))
    }

    /// The path of the receipt for a file's present contents. That receipt exists only if Rabbitstew wrote them.
    fn present_receipt(&self, name: &str) -> Option<PathBuf> {
        Digest::of_file(&self.path(name)).ok().map(|digest| self.receipt(name, &digest))
    }
}

fn issue(receipt: &Path) -> Result<(), Error> {
    if receipt.exists() {
        return Ok(());
    }
    receipt.parent().map(fs::create_dir_all);
    let failure = |error| Error::failed(receipt, format_args!("cannot be written: {error}"));
    File::create(receipt).map(drop).map_err(failure)
}

/// Whether there is something at a path that the user has made, changed or protected. A symbolic link is theirs, and is
/// never written through, since it may lead into another study's folder.
fn is_the_users(path: &Path, receipt: Option<&Path>) -> bool {
    fs::symlink_metadata(path)
        .is_ok_and(|it| !it.is_file() || it.permissions().readonly() || !receipt.is_some_and(Path::exists))
}

/// Renames a file as `mv --backup=numbered` would, and says so.
fn back_up(path: &Path) -> Result<(), Error> {
    let mut names = (1_u64..).map(|number| path.with_added_extension(format!("~{number}~")));
    let backup = names.find(|it| fs::symlink_metadata(it).is_err()).expect("some number is free");
    let failure = |error| Error::failed(path, format_args!("cannot be renamed: {error}"));
    fs::rename(path, &backup).map_err(failure)?;
    let (path, backup) = (path.display(), backup.display());
    let warning = format!("{path} is out of date, and may hold changes of yours; it is now {backup}");
    writeln!(io::stderr(), "warning: {warning}").ok();
    Ok(())
}
