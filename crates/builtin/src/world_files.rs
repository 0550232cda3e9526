//! The files that a world of rigid bodies may name.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use body::exchange;
use config::folder::{SCENES, TERRAINS};
use config::text::read_text;
use config::{Attachment, Contents, Error, FileType, Kinds};
use rigid::HeightImage;

use crate::body_files::{describe, describe_copy, of_description};
use crate::swarm_files::read_image;

/// An MJCF file of objects.
pub(crate) const SCENE: FileType = FileType {
    key: &["world", "scene"],
    folder: SCENES,
    read: |path, _| {
        let text = read_text(path, exchange::LARGEST_FILE)?;
        of_description(describe(&text, path)?, &text, path, |it| it.objects())
    },
    parse: |text, label, _| {
        Ok(of_description(describe_copy(text, label)?, text, label, |it| it.objects())?.contents)
    },
};

/// The image of a terrain.
pub(crate) const TERRAIN: FileType = FileType {
    key: &["world", "terrain", "path"],
    folder: TERRAINS,
    read: |path, kinds| {
        let copy = read_image(path, kinds)?;
        Ok(Attachment { contents: heights(&copy.text, path, kinds)?, ..copy })
    },
    parse: heights,
};

fn heights(base64: &str, label: &Path, _: &Kinds) -> Result<Contents, Error> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(|why| Error::in_file(label, why))?;
    Ok(Arc::new(HeightImage::decode(&bytes).map_err(|why| Error::in_file(label, why))?))
}
