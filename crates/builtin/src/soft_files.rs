//! Evolution Gym's files, which a soft world or a soft body may name.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use config::folder::WORLDS;
use config::text::{read_bytes, read_text};
use config::{Attachment, Error, FileType};
use serde_json::json;
use soft::Grid;
use soft::files::{LARGEST_FILE, read_robot, read_world, write_robot, write_world};

/// A world in Evolution Gym's JSON.
pub(crate) const WORLD: FileType = FileType {
    key: &["world", "path"],
    folder: WORLDS,
    read: |path, _| {
        let scenery = read_world(&read_text(path, LARGEST_FILE)?).map_err(|why| Error::in_file(path, why))?;
        let text = write_world(scenery.objects());
        let (identity, contents) = (text.as_str().into(), Arc::new(scenery));
        Ok(Attachment { text, extension: "json", identity, contents, warnings: Vec::new() })
    },
    parse: |text, label, _| Ok(Arc::new(read_world(text).map_err(|why| Error::in_file(label, why))?)),
};

/// Whether a body's file is named as NumPy's archives are.
pub(crate) fn is_npz(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("npz"))
}

/// Reads a robot's `.npz`.
pub(crate) fn read_npz(path: &Path) -> Result<Attachment, Error> {
    let bytes = read_bytes(path, LARGEST_FILE).map_err(|why| Error::in_file(path, why))?;
    read_robot(&bytes).map(attachment).map_err(|why| Error::in_file(path, why))
}

/// Reads the copy of a robot's `.npz`, which is in base64.
pub(crate) fn parse_npz(text: &str, label: &Path) -> Result<Attachment, Error> {
    let bytes = BASE64_STANDARD.decode(text).map_err(|why| Error::in_file(label, why))?;
    read_robot(&bytes).map(attachment).map_err(|why| Error::in_file(label, why))
}

/// Reads a robot that Evolution Gym's design tool has saved, as a world of one object.
pub(crate) fn robot_in_world(text: &str, label: &Path) -> Result<Attachment, Error> {
    let robot = read_world(text).and_then(|scenery| match scenery.objects() {
        [only] => only.grid().check_robot().map(|()| only.grid().clone()),
        all => Err(format!("a robot's file has one object, and this has {}", all.len())),
    });
    robot.map(attachment).map_err(|why| Error::in_file(label, why))
}

/// A robot, whose copy is always an `.npz`.
pub(crate) fn attachment(grid: Grid) -> Attachment {
    let (text, identity) =
        (BASE64_STANDARD.encode(write_robot(&grid)), json!([grid.codes(), Vec::from_iter(grid.joins())]));
    Attachment { text, extension: "npz", identity, contents: Arc::new(grid), warnings: Vec::new() }
}
