//! The log format of Review (Clark and Moore 2018), which has Y up. `docs/log-format.md` describes it.
//!
//! The viewer has a reader of its own, in TypeScript. `tests/logs.json` holds both to the same answers.

mod extension;
mod format;
mod frames;
mod from_recording;
mod from_soft;
mod from_tape;
mod numbers;
mod playback;
mod read;
mod stand_in;
mod syntax;
mod trace;
mod track;
mod write;

use std::collections::BTreeMap;

pub use self::extension::{Ground, Scene};
pub(crate) use self::format::Object;
pub use self::format::schema;
pub use self::numbers::Color;
pub use self::playback::Part;
pub use self::read::read;
pub(crate) use self::track::{Motion, Track};
use crate::Recording;
use crate::mesh::Mesh;
use crate::soft::Deformation;

/// A log that is known to be sound, with the meshes that it names.
#[derive(Clone, Debug)]
pub struct Log {
    pub(crate) head: format::Head,
    /// The motion of each object.
    pub(crate) motions: Vec<Motion>,
    pub(crate) frames: usize,
    /// Every mesh but the three primitives, by the name that objects give it.
    pub(crate) meshes: BTreeMap<String, Mesh>,
    /// The soft bodies, by the index of the object that carries each.
    pub(crate) soft_bodies: BTreeMap<usize, Deformation>,
}

impl Log {
    /// Each object with its motion and any soft body that it carries. The pieces of a soft body, which are only for
    /// Review, are left out.
    pub(crate) fn contents(&self) -> impl Iterator<Item = (&Object, &Motion, Option<&Deformation>)> {
        let mut is_owner_soft = false;
        self.head.objects.iter().zip(&self.motions).enumerate().filter_map(
            move |(index, (object, motion))| {
                let soft = self.soft_bodies.get(&index);
                if !object.is_piece() {
                    is_owner_soft = soft.is_some();
                }
                (soft.is_some() || !is_owner_soft).then_some((object, motion, soft))
            },
        )
    }

    /// Whether any object is a soft body.
    pub fn has_soft_bodies(&self) -> bool {
        !self.soft_bodies.is_empty()
    }

    /// Whether any object is more than a cube, sphere or cylinder.
    pub fn has_meshes(&self) -> bool {
        !self.meshes.is_empty()
    }

    /// Whether the log is of a swarm whose rovers are not among its objects, so that only a picture can show them.
    pub fn has_only_compact_swarm(&self) -> bool {
        self.head.rabbitstew.as_ref().is_some_and(|notes| notes.swarm.is_some())
            && !self.head.objects.iter().any(|object| object.name.starts_with(from_tape::ROVER))
    }

    /// Gives the log a title, unless it has one.
    pub fn name_if_unnamed(&mut self, name: &str) {
        self.head.name.get_or_insert_with(|| name.to_owned());
    }
}

/// Why a text is not a log.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The line on which the JSON breaks, if that is what is wrong.
    pub line: Option<usize>,
    /// What is wrong, with the frame and the object.
    pub message: String,
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { line: None, message }
    }
}

/// A recording as the text of a log.
pub fn write(recording: &Recording) -> String {
    Log::from(recording).write()
}

/// A piece of a log, fit for a message: on one line, short, and harmless to a terminal.
fn quoted(value: impl serde::Serialize) -> String {
    const LONGEST: usize = 60;
    let text = serde_json::to_string(&value).expect("it came from JSON").replace(char::is_control, " ");
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
