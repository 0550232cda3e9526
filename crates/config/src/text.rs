//! Reads files, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base::is_same_name;
use encoding_rs::WINDOWS_1252;

use crate::error::Error;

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

/// The system's own words, without its error number.
pub fn reason(error: &io::Error) -> String {
    let words = error.to_string().to_lowercase();
    words.split(" (os error").next().unwrap_or_default().to_owned()
}
