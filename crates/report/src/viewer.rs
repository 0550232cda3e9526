//! The replay viewer: one page that needs no other file.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// Empty if the build could not bundle it.
const TEMPLATE: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));
/// The start of the element that holds the page's contents.
const SLOT: &str = r#"<script id="contents" type="application/json">"#;

/// The replays that a page offers. `web/src/log/source.ts` reads this.
#[derive(Debug, Default, Serialize)]
pub struct Contents {
    /// In the order of the page's list.
    pub replays: Vec<Replay>,
    /// The names of those that it opens with.
    pub shown: Vec<String>,
}

/// One item of the page's list.
#[derive(Debug, Serialize)]
pub struct Replay {
    name: String,
    #[serde(flatten)]
    source: Source,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Source {
    Url(String),
    /// In base64.
    Gzip(String),
}

impl Replay {
    /// A log that the page fetches when it is asked for.
    pub fn linked(name: String, url: String) -> Self {
        Self { name, source: Source::Url(url) }
    }

    /// A log that the page carries.
    pub fn embedded(name: String, log: &str) -> Self {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        let packed = packer.write_all(log.as_bytes()).and_then(|()| packer.finish());
        Self { name, source: Source::Gzip(BASE64_STANDARD.encode(packed.expect("memory takes any write"))) }
    }

    /// About how many bytes it adds to the page.
    pub fn size(&self) -> u64 {
        let (Source::Url(text) | Source::Gzip(text)) = &self.source;
        text.len() as u64
    }
}

/// Proof that this build has the viewer.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    before: &'static str,
    after: &'static str,
}

impl Viewer {
    /// The viewer, or what to do to get it.
    pub fn get() -> Result<Self, &'static str> {
        let (before, after) = TEMPLATE.split_once(SLOT).ok_or(concat!(
            "this build has no viewer, because npm could not bundle it; ",
            "install Node.js 20 or later, run `cargo clean`, and build again"
        ))?;
        Ok(Self { before, after })
    }

    /// Whether a file is such a page.
    pub fn has_made(file: &[u8]) -> bool {
        String::from_utf8_lossy(file).contains(SLOT)
    }

    /// The page, with these contents.
    pub fn page(self, contents: &Contents) -> String {
        // Without a `<`, no name can end the element.
        let json = serde_json::to_string(contents).expect("contents are plain data").replace('<', "\\u003c");
        [self.before, SLOT, &json, self.after].concat()
    }
}
