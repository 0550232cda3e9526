//! A study as one text, with the files that it names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::errand::{self, Parcel};
use super::worker::scratch;
use crate::results::STUDY;
use crate::{Error, Kinds, Source, Study};

#[derive(Serialize, Deserialize)]
struct Dossier {
    settings: Map<String, Value>,
    /// By the path of its copy.
    files: BTreeMap<String, Parcel>,
}

impl Study {
    /// All that another process needs to make the same study.
    pub fn dossier(&self) -> String {
        let files = self.files.copies().map(|(path, contents)| (path.to_owned(), Parcel::holding(&contents)));
        let settings = self.settings.as_object().expect("a study is a table").clone();
        errand::write(&Dossier { settings, files: files.collect() })
    }

    /// The reverse.
    pub fn from_dossier(dossier: &str, kinds: &Kinds) -> Result<Self, Error> {
        let (Dossier { settings, files }, folder) = (errand::read(dossier)?, scratch()?);
        files.iter().try_for_each(|(path, contents)| contents.unpack(&folder.path().join(path)))?;
        Self::new(&Source::of(settings, &folder.path().join(STUDY), ""), kinds)
    }
}
