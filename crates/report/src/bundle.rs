//! The pages that the build script has made, and how contents go into them.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// The viewer's page. This page and the report's are empty if the build could not bundle them.
pub(crate) const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));
pub(crate) const REPORT: &str = include_str!(concat!(env!("OUT_DIR"), "/report.html"));
/// The start of the element that holds a page's contents.
const SLOT: &str = r#"<script id="contents" type="application/json">"#;

pub(crate) const MISSING: &str = "this build has no viewer or report, because npm could not bundle them; \
    install Node.js 20 or later, run `cargo clean`, and build again";

/// Puts contents into the template of a page.
pub(crate) fn fill(template: &str, contents: &impl Serialize) -> String {
    // Without a `<`, no name can end the element.
    let json = serde_json::to_string(contents).expect("contents are plain data").replace('<', "\\u003c");
    template.replacen(SLOT, &(SLOT.to_owned() + &json), 1)
}

/// Compresses a text with gzip, and encodes it in base64.
pub(crate) fn packed(text: &str) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(4));
    let bytes = encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(bytes.expect("memory takes any write"))
}
