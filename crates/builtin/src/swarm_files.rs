//! The files that a swarm's world may name.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use config::folder::{FOUNDERS, MAPS};
use config::text::{MEGABYTE, read_bytes, read_text};
use config::{Attachment, Champion, Error, FileType, Kinds};
use serde_json::Value;

const LARGEST_IMAGE: u64 = 32 * MEGABYTE;

/// The image of a map.
pub(crate) const IMAGE: FileType = FileType {
    key: &["world", "image"],
    folder: MAPS,
    read: read_image,
    parse: |text, label, _| {
        Ok(Arc::new(BASE64_STANDARD.decode(text).map_err(|why| Error::in_file(label, why))?))
    },
};

/// The champion of which a group's rovers are copies.
pub(crate) const GROUP: FileType = FileType {
    key: &["world", "groups", "*", "champion"],
    folder: FOUNDERS,
    read: read_group,
    parse: |text, label, _| Ok(Arc::new(robot_in(text, label)?)),
};

pub(crate) fn read_image(path: &Path, _: &Kinds) -> Result<Attachment, Error> {
    let bytes = read_bytes(path, LARGEST_IMAGE).map_err(|why| Error::in_file(path, why))?;
    let text = BASE64_STANDARD.encode(&bytes);
    Ok(Attachment {
        identity: text.as_str().into(),
        text,
        extension: "png",
        contents: Arc::new(bytes),
        warnings: Vec::new(),
    })
}

fn read_group(path: &Path, _: &Kinds) -> Result<Attachment, Error> {
    let robot = robot_in(&read_text(path, Champion::LARGEST_FILE)?, path)?;
    let (text, contents) = (format!("{robot:#}\n"), Arc::new(robot.clone()));
    Ok(Attachment { text, extension: "json", identity: robot, contents, warnings: Vec::new() })
}

/// Only what makes the champion's robot is kept, or each in a line of studies would carry all those before it.
fn robot_in(text: &str, label: &Path) -> Result<Value, Error> {
    let file: Value = serde_json::from_str(text).unwrap_or_default();
    let part = |key: &str| Some((key.to_owned(), file.get(key)?.clone()));
    let robot: Option<Value> = ["body", "brain", "encoding", "genome"].into_iter().map(part).collect();
    robot.ok_or_else(|| Error::in_file(label, "is not a champion"))
}
