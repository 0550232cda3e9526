//! A file at a path that the user has named, which replaces nothing of theirs.
//!
//! Each output carries its own fingerprint in an extended attribute, which no reader of its format sees. A file whose
//! fingerprint is missing or wrong is the user's. So is every file on a disk that keeps no such attributes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use config::Error;

use super::atomic::folder_of;
use super::{AtomicFile, Digest, clear_abandoned};

const ATTRIBUTE: &str = "user.rabbitstew.fingerprint";

/// What an [`Output`] may replace.
#[derive(Clone, Copy)]
pub enum Replace {
    /// Only an empty file, or an earlier output that is unchanged since it was written.
    Own {
        /// The flag or argument that allows more, such as `--force`, for a refusal to name.
        unless: &'static str,
    },
    /// Any regular file.
    Any,
}

impl Replace {
    /// What a flag such as `--force` allows, by whether it was given.
    pub fn given(is_given: bool, flag: &'static str) -> Self {
        if is_given { Self::Any } else { Self::Own { unless: flag } }
    }
}

/// A file that the user has asked for, and that is being written.
pub struct Output {
    file: AtomicFile,
    /// The path with any symbolic link followed, so that the link stays a link.
    path: PathBuf,
    replace: Replace,
}

impl Output {
    /// Makes sure that the file can and may be written, before any work is spent on its contents.
    pub fn begin(path: &Path, replace: Replace) -> Result<Self, Error> {
        let broken = |error| Error::in_file(path, format_args!("is a broken link: {error}"));
        let path = if path.is_symlink() { path.canonicalize().map_err(broken)? } else { path.to_owned() };
        check(&path, replace)?;
        Ok(Self { file: AtomicFile::begin(&path)?, path, replace })
    }

    /// Adds a line of CSV.
    pub fn row(&mut self, cells: &[String]) {
        self.file.row(cells);
    }

    /// Adds the last of the contents, and puts the file in place.
    pub fn finish(mut self, contents: &[u8]) -> Result<(), Error> {
        self.file.add(contents);
        xattr::set(self.file.temporary(), ATTRIBUTE, &fingerprint(self.file.digest(), &self.path)).ok();
        // The user may have saved a file there while the contents were being made.
        check(&self.path, self.replace)?;
        clear_abandoned(folder_of(&self.path));
        self.file.finish(b"")
    }
}

/// Adds to the contents. It never fails, since [`Output::finish`] reports any failure.
impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn fingerprint(digest: &Digest, path: &Path) -> Vec<u8> {
    digest.fingerprint(path.file_name().unwrap_or_default()).into_bytes()
}

/// Refuses to replace a file that may hold the user's work.
fn check(path: &Path, replace: Replace) -> Result<(), Error> {
    let Some(present) = fs::metadata(path).ok().filter(|it| !it.is_dir()) else { return Ok(()) };
    if !present.is_file() {
        return Err(Error::in_file(path, "is a device or a pipe, and not a file; choose another name"));
    }
    let Replace::Own { unless } = replace else { return Ok(()) };
    let why = match xattr::get(path, ATTRIBUTE).ok().flatten() {
        _ if present.permissions().readonly() => "is read-only",
        _ if present.len() == 0 => return Ok(()),
        None => "is not marked as written by Rabbitstew",
        Some(mark) if Digest::of_file(path).is_ok_and(|it| fingerprint(&it, path) == mark) => return Ok(()),
        Some(_) => "has been changed or renamed since Rabbitstew wrote it",
    };
    let advice = format!("choose another name, or replace it with {unless}");
    Err(Error::in_file(path, format_args!("{why}, and would be lost; {advice}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_saved_while_an_output_is_being_made_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.csv");
        let output = Output::begin(&path, Replace::given(false, "--force")).unwrap();
        fs::write(&path, "mine").unwrap();
        assert!(output.finish(b"time").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    }

    #[test]
    #[cfg(unix)]
    fn the_temporary_file_is_no_more_open_than_the_file_that_it_replaces() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.csv");
        fs::write(&path, "private").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        let output = Output::begin(&path, Replace::Any).unwrap();
        assert_eq!(fs::metadata(output.file.temporary()).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
