//! Reads files, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::error::Error;
use crate::folder::is_results_folder;

/// One megabyte, for stating limits.
pub const MEGABYTE: u64 = 1 << 20;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads a text file of at most `limit` bytes, in the encoding that a web browser would take it to have.
/// Every kind of line ending becomes `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let bytes = read_bytes(path, limit).map_err(|why| Error::in_file(path, why))?;
    let mut text = String::from_utf8(bytes).unwrap_or_else(|other| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(other.as_bytes(), true);
        detector.guess(None, Utf8Detection::Deny).decode(other.as_bytes()).0.into_owned()
    });
    // Some programs write the zero that ends a string of C's.
    if let Some(end) = text.trim_end().strip_suffix('\0').map(str::len) {
        text.truncate(end);
    }
    if text.contains('\0') {
        return Err(Error::in_file(path, "is not text; save it as UTF-8"));
    }
    if !text.starts_with(BYTE_ORDER_MARK) && !text.contains('\r') {
        return Ok(text);
    }
    Ok(text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Reads a file of at most `limit` bytes. The error is words to follow the file's name.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    if is_results_folder(path) {
        return Err("is a results folder; name a file in it, such as one in its champions folder".into());
    } else if path.is_dir() {
        return Err("is a folder, not a file".into());
    }
    let unreadable = |error: io::Error| format!("cannot be read: {error}");
    let file = File::open(path).map_err(unreadable)?;
    // A pipe has no length to go by.
    let length = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::with_capacity(length.min(limit) as usize);
    if length > limit || file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(format!("is larger than the limit of {} MB", limit / MEGABYTE));
    }
    Ok(bytes)
}
