//! The files that a study names: founders, bodies and maps. A results folder keeps a copy of each, under a name that
//! follows from its contents, so that the study in it is complete and a changed file makes a different study.

use std::collections::BTreeMap;
use std::path::Path;

use base::{Genome, Invalid, Seed};
use base64::prelude::{BASE64_STANDARD, Engine};
use environment::Files;
use evolve::Population;
use serde_json::Value;

use crate::error::Error;
use crate::folder::{FOUNDERS, PYTHON};
use crate::founders::Provenance;
use crate::kinds::{FileType, Kinds};
use crate::text::{MEGABYTE, read_text};

const LARGEST_FOUNDERS: u64 = 256 * MEGABYTE;
const NO_POLICY: &str = "ppo trains a policy, and this founder's brain is none; to train a new brain in a champion's body, \
    name its file as body.path";

/// The files that a study names, by the path of each file's copy in the results folder.
#[derive(Clone, Default)]
pub struct Attachments {
    /// The text of each file. An image or an archive is in base64.
    texts: BTreeMap<String, String>,
    pub(crate) contents: Files,
    pub(crate) founders: BTreeMap<String, Provenance>,
    /// For each file: what it asks for that Rabbitstew does not support.
    pub(crate) warnings: BTreeMap<String, Vec<String>>,
}

impl Attachments {
    /// Reads every file that the settings name, the sweep's too, and replaces each path with the path of the file's copy.
    pub(crate) fn gather(settings: &mut Value, folder: &Path, kinds: &Kinds) -> Result<Self, Invalid> {
        Self::default().with_those_in(settings, folder, kinds)
    }

    /// These files, and those that some more settings name.
    pub(crate) fn with_those_in(
        self,
        settings: &mut Value,
        folder: &Path,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        let mut all = self;
        // A study typed on Windows separates folders with backslashes.
        let found = |path: &str| {
            if path.contains(char::is_control) {
                let message = format!("in the path {path:?}, a backslash began an escape; write / for \\");
                return Err(Error::Input(message));
            }
            Ok(folder.join(path.replace('\\', "/")))
        };
        each_text(settings, "", &mut |key, path| {
            let steps = steps_of(key);
            // A sweep may name one item of the list.
            if matches!(steps[..], [.., "populations", _, FOUNDERS] | [.., "populations", _, FOUNDERS, _]) {
                *path = all.add_founders(&found(path)?)?;
            } else if let Some(file_type) = kinds.file_types.iter().find(|it| ends_with(&steps, it.key)) {
                *path = all.add(file_type, &found(path)?, kinds)?;
            }
            Ok(())
        })?;
        Ok(all)
    }

    /// The files whose texts a champion's file carries. A file that is in no known folder is taken for the first type.
    pub(crate) fn of_champion(texts: &BTreeMap<String, String>, kinds: &Kinds) -> Result<Self, Error> {
        let mut all = Self { texts: texts.clone(), ..Self::default() };
        for (copy, text) in texts {
            let file_type = kinds.file_types.iter().find(|it| copy.starts_with(it.folder));
            if let Some(file_type) = file_type.or(kinds.file_types.first()) {
                all.contents.insert(copy.clone(), (file_type.parse)(text, Path::new(copy), kinds)?);
            }
        }
        Ok(all)
    }

    /// Reads a file, and returns the path of its copy.
    fn add(&mut self, file_type: &FileType, path: &Path, kinds: &Kinds) -> Result<String, Error> {
        let file = (file_type.read)(path, kinds)?;
        let copy = format!("{}/{}.{}", file_type.folder, stem(path, &file.identity), file.extension);
        self.texts.insert(copy.clone(), file.text);
        self.contents.insert(copy.clone(), file.contents);
        self.warnings.insert(copy.clone(), file.warnings);
        Ok(copy)
    }

    fn add_founders(&mut self, path: &Path) -> Result<String, Error> {
        let text = read_text(path, LARGEST_FOUNDERS)?;
        let (file, genomes) = parse_founders(&text).map_err(|why| Error::in_file(path, why))?;
        crate::key_order::check_unsorted(&file).map_err(|why| Error::in_file(path, why))?;
        let copy = format!("{FOUNDERS}/{}.json", stem(path, &genomes.into()));
        let label = path.file_name().unwrap_or_default().display().to_string();
        let saved = Provenance::of(&file, label);
        if self.founders.get(&copy).is_some_and(|other| !other.has_settings_of(&saved)) {
            let why = "has the name and the genes of another file of founders, but other settings; rename one of them";
            return Err(Error::in_file(path, why));
        }
        self.founders.insert(copy.clone(), saved);
        self.texts.insert(copy.clone(), text);
        Ok(copy)
    }

    /// The path and the text of each copy that some settings name.
    pub(crate) fn named_in(&self, settings: &Value) -> BTreeMap<String, String> {
        let mut named = BTreeMap::new();
        let mut note = |_: &str, text: &mut String| {
            named.extend(self.texts.get(text).map(|contents| (text.clone(), contents.clone())));
            Ok(())
        };
        each_text(&mut settings.clone(), "", &mut note).expect("nothing is refused");
        named
    }

    /// The path and the contents of each copy.
    pub fn copies(&self) -> impl Iterator<Item = (&str, Vec<u8>)> {
        self.texts.iter().map(|(path, text)| {
            let decode = || BASE64_STANDARD.decode(text).expect("it was just encoded");
            (
                path.as_str(),
                if path.ends_with(".png") || path.ends_with(".npz") {
                    decode()
                } else {
                    text.clone().into_bytes()
                },
            )
        })
    }

    /// The genomes in these copies, for a population.
    pub(crate) fn saved_genomes(
        &self,
        copies: &[String],
        population: &Population,
    ) -> Result<Vec<Genome>, Invalid> {
        let (encoding, is_policy) = (&*population.encoding, population.policy().is_some());
        let mut saved = Vec::new();
        for (index, copy) in copies.iter().enumerate() {
            // Where an ecology's community does not fit as a whole, its members may.
            let members = |genes: Value| match genes["members"].as_array() {
                Some(members) if encoding.read(&genes).is_err() => members.clone(),
                _ => vec![genes],
            };
            let (file, genomes) = parse_founders(&self.texts[copy]).expect("it was checked when it was read");
            for genes in genomes.into_iter().flat_map(members) {
                let viable =
                    |genome| encoding.viability(&genome).map(|_| genome).map_err(|it| it.to_string());
                let genome = encoding.read(&genes).and_then(viable);
                let misfit = |why| match is_policy && file["brain"]["policy"] != true {
                    true => NO_POLICY.to_owned(),
                    false => format!("a founder in this file does not fit this body and brain: {why}"),
                };
                saved.push(genome.map_err(|why| Invalid::at(index, misfit(why)).within(FOUNDERS))?);
            }
        }
        Ok(saved)
    }
}

/// Whether some settings name a Python file.
pub(crate) fn name_python(settings: &Value, kinds: &Kinds) -> bool {
    let (mut found, types) = (false, || kinds.file_types.iter().filter(|it| it.folder == PYTHON));
    let mut note = |key: &str, _: &mut String| {
        found |= types().any(|it| ends_with(&steps_of(key), it.key));
        Ok(())
    };
    each_text(&mut settings.clone(), "", &mut note).expect("nothing is refused");
    found
}

/// The steps of a dotted key, without those under which a setting that varies has its values.
fn steps_of(key: &str) -> Vec<&str> {
    let mut steps = Vec::from_iter(key.split('.'));
    while steps.pop_if(|step| ["choice", "from", "to"].contains(step)).is_some() {}
    steps
}

type Visitor<'a> = &'a mut dyn FnMut(&str, &mut String) -> Result<(), Error>;

/// Visits each string among some settings, with the dotted keys that lead to it.
fn each_text(value: &mut Value, keys: &str, visit: Visitor) -> Result<(), Invalid> {
    match value {
        Value::String(text) => visit(keys, text).map_err(|error| Invalid::new(error.to_string())),
        Value::Array(items) => (items.iter_mut().enumerate())
            .try_for_each(|(index, item)| each_text(item, keys, visit).map_err(|fault| fault.within(index))),
        Value::Object(table) => table.iter_mut().try_for_each(|(key, item)| {
            each_text(item, &format!("{keys}.{key}"), visit).map_err(|fault| fault.within(key))
        }),
        _ => Ok(()),
    }
}

/// The file stem of a copy: the original's stem, and a digest of the `identity`, which is all that can affect a result.
fn stem(path: &Path, identity: &Value) -> String {
    let digest = Seed::new(0).name(&identity.to_string()).digest();
    let stem =
        path.file_stem().unwrap_or_default().to_string_lossy().replace(|it: char| !it.is_alphanumeric(), "-");
    let stem = stem.trim_end_matches(&format!("-{digest}"));
    format!("{}-{digest}", &stem[..stem.floor_char_boundary(100)])
}

/// Reads a champion's file or a snapshot, and returns the whole file and the genes of each robot in it.
fn parse_founders(text: &str) -> Result<(Value, Vec<Value>), String> {
    let file: Value = serde_json::from_str(text)
        .map_err(|error| format!("line {}: {}", error.line(), base::json_fault(&error)))?;
    let holders = file["individuals"].as_array().map_or(std::slice::from_ref(&file), Vec::as_slice);
    let genomes: Option<Vec<Value>> = holders.iter().map(|holder| holder.get("genome").cloned()).collect();
    Ok((file, genomes.filter(|all| !all.is_empty()).ok_or("is neither a champion nor a snapshot")?))
}

/// Whether a key's path ends with a pattern, in which `*` stands for any one step.
fn ends_with(steps: &[&str], pattern: &[&str]) -> bool {
    steps.len() >= pattern.len()
        && steps.iter().rev().zip(pattern.iter().rev()).all(|(step, it)| it == step || *it == "*")
}
