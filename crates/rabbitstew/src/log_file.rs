//! Where a command may write a Review log.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use study::Error;
use study::files::Draft;

/// Any JSON object with frames.
#[derive(Deserialize)]
struct Log {
    #[serde(rename = "frames")]
    _frames: IgnoredAny,
}

/// Makes sure that a log can be written here, and would replace nothing but another log.
pub(crate) fn begin(path: &Path) -> Result<Draft, Error> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Err(Error::in_file(path, "the extension picks the format; use .json, for a Review log"));
    }
    if std::fs::read(path)
        .is_ok_and(|bytes| !bytes.is_empty() && serde_json::from_slice::<Log>(&bytes).is_err())
    {
        return Err(Error::in_file(path, "is not a replay, and would be lost; choose another name"));
    }
    Draft::begin(path)
}
