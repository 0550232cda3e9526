//! The replay viewer: one page that needs no other file.

use base64::prelude::{BASE64_STANDARD, Engine};
use config::Error;
use serde::Serialize;

use crate::bundle;
use crate::bundle::{MISSING, VIEWER};

/// The replays that a page offers. `web/src/log/source.ts` reads this.
#[derive(Debug, Default, Serialize)]
pub struct Contents {
    /// The replays, in the order of the page's list.
    pub replays: Vec<Replay>,
    /// The names of the replays that the page opens with.
    pub shown: Vec<String>,
    /// Whether the page's server has a report too.
    pub report: bool,
    /// The robot that the server has for a person to drive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drive: Option<Vehicle>,
    /// The trial that the server runs live.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Live>,
    /// The cards that the page opens on, in place of a replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gallery: Option<Gallery>,
}

/// Champions that were picked to be shown. `web/src/gallery/cards.ts` reads this.
#[derive(Clone, Debug, Serialize)]
pub struct Gallery {
    /// How many runs the champions were picked from, in all.
    pub runs: u32,
    /// The cards, in the order of the page.
    pub cards: Vec<Card>,
}

/// One champion of a gallery.
#[derive(Clone, Debug, Serialize)]
pub struct Card {
    /// The card's title, which is also the name of its replay.
    pub name: String,
    /// The heading that the card comes under.
    pub group: &'static str,
    /// A sentence on what the champion had to do.
    pub task: &'static str,
    /// A sentence on how well the champion did.
    pub result: String,
    /// The command line that evolved the champion.
    pub command: String,
    /// Which of the command's runs the champion comes from, counted from 1.
    pub replicate: u32,
    /// How many runs the command makes.
    pub runs: u32,
    /// The champion's picture in the light theme.
    pub light: Picture,
    /// The champion's picture in the dark theme.
    pub dark: Picture,
}

/// An image, as a `data:` address.
#[derive(Clone, Debug, Serialize)]
pub struct Picture(String);

impl Picture {
    /// Wraps the bytes of a WebP file.
    pub fn webp(file: &[u8]) -> Self {
        Self(format!("data:image/webp;base64,{}", BASE64_STANDARD.encode(file)))
    }
}

/// A trial that runs as it is watched.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Live {
    /// The length of the trial, in seconds.
    pub seconds: f64,
    /// The length of a time step, in seconds.
    pub timestep: f64,
}

/// A robot to be driven. `web/src/drive/server.ts` reads this.
#[derive(Clone, Debug, Serialize)]
pub struct Vehicle {
    /// The name of each effector.
    pub effectors: Vec<String>,
    /// The name of each sensor.
    pub sensors: Vec<String>,
    /// The length of a trial, in seconds.
    pub seconds: f64,
    /// What the arrow keys do, if the body can be steered with them.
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
    /// The log, compressed and in base64.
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

    /// About how many bytes the replay adds to the page.
    pub fn size(&self) -> u64 {
        let (Source::Url(text) | Source::Gzip(text)) = &self.source;
        text.len() as u64
    }
}

/// Proof that this build has the viewer.
#[derive(Clone, Copy, Debug)]
pub struct Viewer(());

impl Viewer {
    /// The viewer, or an error that says how to get a build that has it.
    pub fn get() -> Result<Self, Error> {
        if VIEWER.is_empty() { Err(Error::Failed(MISSING.into())) } else { Ok(Self(())) }
    }

    /// The viewer's page, with these contents.
    pub fn page(self, contents: &Contents) -> String {
        bundle::fill(VIEWER, contents)
    }
}
