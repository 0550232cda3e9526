//! A study as one text, with the files that it names.

use std::collections::BTreeMap;

use config::{Error, Kinds, Source, Study};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::message::{self, Blob};
use crate::files::scratch;
use crate::results::STUDY;

#[derive(Serialize, Deserialize)]
struct StudyBundle {
    settings: Map<String, Value>,
    /// The contents of each file, by the path of its copy.
    files: BTreeMap<String, Blob>,
}

/// Packs all that another process needs to make the same study, as one text.
pub fn pack(study: &Study) -> String {
    let files = study.files.copies().map(|(path, contents)| (path.to_owned(), Blob::holding(&contents)));
    let settings = study.settings.as_object().expect("a study is a table").clone();
    message::write(&StudyBundle { settings, files: files.collect() })
}

/// Makes the study that [`pack`] was given.
pub fn unpack(bundle: &str, kinds: &Kinds) -> Result<Study, Error> {
    let (StudyBundle { settings, files }, folder) = (message::read(bundle)?, scratch()?);
    files.iter().try_for_each(|(path, contents)| contents.unpack(&folder.path().join(path)))?;
    Study::new(&Source::of(settings, &folder.path().join(STUDY), ""), kinds)
}
