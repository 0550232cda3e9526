//! The replay viewer: one page that needs no other file.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use crate::bundle;
use crate::bundle::{MISSING, VIEWER};

/// The replays that a page offers. `web/src/log/source.ts` reads this.
#[derive(Debug, Default, Serialize)]
pub struct Contents {
    /// In the order of the page's list.
    pub replays: Vec<Replay>,
    /// The names of those that it opens with.
    pub shown: Vec<String>,
    /// Whether its server has a report too.
    pub report: bool,
    /// The robot that its server has for a person to drive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drive: Option<Vehicle>,
    /// The swarm that its server runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Live>,
    /// The cards that it opens on, in place of a replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gallery: Option<Gallery>,
}

/// Champions that were picked to be shown. `web/src/gallery/cards.ts` reads this.
#[derive(Clone, Debug, Serialize)]
pub struct Gallery {
    /// How many runs they were picked from, in all.
    pub runs: u32,
    /// In the order of the page.
    pub cards: Vec<Card>,
}

/// One champion of a gallery.
#[derive(Clone, Debug, Serialize)]
pub struct Card {
    /// Its title, which is also the name of its replay.
    pub name: String,
    /// The heading that it comes under.
    pub group: &'static str,
    /// A sentence on what it had to do.
    pub task: &'static str,
    /// A sentence on how well it did.
    pub result: String,
    /// The command line that made it.
    pub command: String,
    /// Which of that command's runs it comes from, counted from 1.
    pub replicate: u32,
    /// How many runs the command makes.
    pub runs: u32,
    /// Its picture in the light theme.
    pub light: Picture,
    /// Its picture in the dark theme.
    pub dark: Picture,
}

/// An image, as a `data:` address.
#[derive(Clone, Debug, Serialize)]
pub struct Picture(String);

impl Picture {
    /// From the bytes of a WebP file.
    pub fn webp(file: &[u8]) -> Self {
        Self(format!("data:image/webp;base64,{}", BASE64_STANDARD.encode(file)))
    }
}

/// A swarm that runs as it is watched.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Live {
    /// The length of its trial.
    pub seconds: f64,
    /// And of a step.
    pub timestep: f64,
}

/// A robot to be driven. `web/src/drive/server.ts` reads this.
#[derive(Clone, Debug, Serialize)]
pub struct Vehicle {
    /// Their names.
    pub effectors: Vec<String>,
    /// Likewise.
    pub sensors: Vec<String>,
    /// The length of a trial.
    pub seconds: f64,
    /// What the arrow keys do, if the body is as simple as that.
    pub arrows: Option<Arrows>,
}

/// What the up and left arrows add to each effector.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Arrows {
    pub forward: [f32; 2],
    pub left: [f32; 2],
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
        Self { name, source: Source::Gzip(bundle::packed(log)) }
    }

    /// About how many bytes it adds to the page.
    pub fn size(&self) -> u64 {
        let (Source::Url(text) | Source::Gzip(text)) = &self.source;
        text.len() as u64
    }
}

/// Proof that this build has the viewer.
#[derive(Clone, Copy, Debug)]
pub struct Viewer(());

impl Viewer {
    /// The viewer, or what to do to get it.
    pub fn get() -> Result<Self, &'static str> {
        if VIEWER.is_empty() { Err(MISSING) } else { Ok(Self(())) }
    }

    /// The page, with these contents.
    pub fn page(self, contents: &Contents) -> String {
        bundle::fill(VIEWER, contents)
    }
}
