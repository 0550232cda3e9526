//! Reading text as people save it, and writing files whole or not at all.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use base::is_same_name;
use body::exchange::{self, Description};
use encoding_rs::WINDOWS_1252;

use crate::Error;

/// One megabyte, for stating limits.
pub const MEGABYTE: u64 = 1 << 20;

/// Of byte order.
const MARK: char = '\u{feff}';

/// Reads a text file of at most `limit` bytes: UTF-8, UTF-16 with its mark, or else Windows-1252.
/// Every kind of line ending becomes `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let bytes = read_bytes(path, limit).map_err(|why| Error::in_file(path, why))?;
    let text =
        String::from_utf8(bytes).unwrap_or_else(|other| WINDOWS_1252.decode(other.as_bytes()).0.into_owned());
    if text.contains('\0') {
        return Err(Error::in_file(path, "is not text; save it as UTF-8"));
    }
    if !text.starts_with(MARK) && !text.contains('\r') {
        return Ok(text);
    }
    Ok(text.trim_start_matches(MARK).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Parses the text of an MJCF or URDF file, and reads whatever that includes.
pub fn describe(text: &str, path: &Path) -> Result<Description, Error> {
    let open = |path: &Path| {
        let text = read_text(path, exchange::LARGEST_FILE).map_err(|error| error.to_string())?;
        Ok((path.canonicalize().unwrap_or(path.to_owned()), text))
    };
    Description::parse(text, path, &open).map_err(Error::noted)
}

/// Reads a file of at most `limit` bytes. The error is words to follow the file's name.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let unreadable = |error| unreadable(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    // A pipe has no length to go by.
    let length = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::with_capacity(length.min(limit) as usize);
    if length > limit || file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(format!("is larger than the limit of {} MB", limit / MEGABYTE));
    }
    Ok(bytes)
}

/// Why a file cannot be read, in words to follow its name.
pub fn unreadable(path: &Path, error: &io::Error) -> String {
    let twin = (error.kind() == io::ErrorKind::NotFound).then(|| twin_of(path)).flatten();
    let hint = twin.map(|it| {
        format!(
            "; did you mean \"{}\"? It differs in letter case, or in how its accents are stored",
            it.display()
        )
    });
    format!("cannot be read: {}{}", reason(error), hint.unwrap_or_default())
}

/// The file that macOS or Windows would open for a path that does not exist here.
fn twin_of(path: &Path) -> Option<PathBuf> {
    path.iter().try_fold(PathBuf::new(), |folder, name| {
        if folder.join(name).exists() {
            return Some(folder.join(name));
        }
        let names = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        let twins = names.filter(|it| is_same_name(&it.to_string_lossy(), &name.to_string_lossy()));
        Some(folder.join(twins.min()?))
    })
}

/// A file on its way. Until it is finished, whatever is at its path stays as it was.
pub struct Draft {
    file: BufWriter<File>,
    /// The first failure of a write, which `finish` reports.
    fault: io::Result<()>,
    temporary: PathBuf,
    path: PathBuf,
}

impl Draft {
    /// Makes sure that the file can be written, before any work is spent on its contents.
    pub fn begin(path: &Path) -> Result<Self, Error> {
        let refusal = |why: String| Error::in_file(path, format_args!("cannot be written: {why}"));
        let name =
            path.file_name().filter(|_| !path.is_dir()).ok_or_else(|| refusal("it is a folder".into()))?;
        // Always the same name, so that the next attempt clears away what a killed one left.
        let temporary = path.with_file_name(format!(".{}.partial", name.display()));
        let file = take_turn(&temporary).map_err(|error| refusal(reason(&error)))?;
        Ok(Self { file: BufWriter::new(file), fault: Ok(()), temporary, path: path.to_owned() })
    }

    /// Adds the last of the contents, and puts the file in place.
    pub fn finish(mut self, contents: &[u8]) -> Result<(), Error> {
        std::mem::replace(&mut self.fault, Ok(()))
            .and_then(|()| self.file.write_all(contents))
            .and_then(|()| self.file.flush())
            .and_then(|()| self.file.get_ref().sync_all())
            .and_then(|()| fs::rename(&self.temporary, &self.path))
            .map(|()| self.temporary.clear())
            .map_err(|error| Error::failed(&self.path, format_args!("cannot be written: {}", reason(&error))))
    }
}

/// Opens a temporary file, empty, once no other process is using it: `report` may be run beside `run`.
fn take_turn(temporary: &Path) -> io::Result<File> {
    loop {
        let file = File::options().create(true).append(true).open(temporary)?;
        // Whoever had it may have renamed it since. Some network disks have no locks.
        if file.lock().is_err() || is_at(&file, temporary) {
            return file.set_len(0).map(|()| file);
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|open| fs::metadata(path).is_ok_and(|named| named.ino() == open.ino()))
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}

impl fmt::Write for Draft {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.fault.is_ok() {
            self.fault = self.file.write_all(text.as_bytes());
        }
        Ok(())
    }
}

impl Draft {
    /// Adds a line of CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let cell = |text: &str| {
            let is_formula =
                text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
            let text = if is_formula { format!("'{text}") } else { text.to_owned() };
            // Some spreadsheets split at semicolons.
            if text.contains([',', ';', '"', '\n', '\r']) {
                format!("\"{}\"", text.replace('"', "\"\""))
            } else {
                text
            }
        };
        let cells: Vec<String> = cells.into_iter().map(|it| cell(it.as_ref())).collect();
        fmt::Write::write_str(self, &(cells.join(",") + "\n")).ok();
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // A finished draft has forgotten that name, which may already be another's.
        fs::remove_file(&self.temporary).ok();
    }
}

/// Replaces a file, unless it already has these contents.
pub fn write(path: &Path, contents: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    // If this fails, so does the next line, and with better words.
    path.parent().map(fs::create_dir_all);
    begin_midway(path)?.finish(contents)
}

/// Begins a file once work is under way, when a refusal is no longer the user's doing.
pub fn begin_midway(path: &Path) -> Result<Draft, Error> {
    Draft::begin(path).map_err(|error| Error::Failed(error.to_string()))
}

/// The system's own words, without its error number.
pub fn reason(error: &io::Error) -> String {
    let words = error.to_string().to_lowercase();
    words.split(" (os error").next().unwrap_or_default().to_owned()
}
