//! The files that a study names: founders, bodies and maps. A results folder keeps a copy of each, under a name that
//! follows from its contents, so that the study in it is complete and a changed file makes a different study.

use std::collections::BTreeMap;
use std::path::Path;

use base::schema::validate;
use base::{Genetics, Genome, Invalid, Seed, schema_of};
use base64::prelude::{BASE64_STANDARD, Engine};
use body::exchange::{self, Description, Note};
use body::figure::{Bvh, Drawing};
use body::graph::Sketch;
use body::{Loaded, Plan};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::founders::Provenance;
use crate::files::{MEGABYTE, describe, read_bytes, read_text};
use crate::{Champion, Error, Kinds, Source};

/// The folders of the copies.
pub(crate) const FOUNDERS: &str = "founders";
pub(crate) const BODIES: &str = "bodies";
pub(crate) const MAPS: &str = "maps";
const LARGEST_IMAGE: u64 = 32 * MEGABYTE;
const LARGEST_FILE: u64 = 256 * MEGABYTE;

/// Each goes by the path of its copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attachments {
    /// An image is in base64.
    pub texts: BTreeMap<String, String>,
    pub bodies: BTreeMap<String, Loaded>,
    pub founders: BTreeMap<String, Provenance>,
    /// What a body's file asks for and does not get.
    pub warnings: BTreeMap<String, Vec<Note>>,
}

impl Attachments {
    /// Reads every file that the settings name, the sweep's too, and has them name the copies instead.
    pub(crate) fn gather(settings: &mut Value, folder: &Path, kinds: &Kinds) -> Result<Self, Invalid> {
        let mut all = Self::default();
        // A study typed on Windows parts its folders with backslashes.
        let found = |path: &str| {
            if path.contains(char::is_control) {
                return Err(Error::Input(format!(
                    "in the path {path:?}, a backslash began an escape; write / for \\"
                )));
            }
            Ok(folder.join(path.replace('\\', "/")))
        };
        each_text(settings, "", &mut |key, path| {
            match key.split('.').collect::<Vec<_>>()[..] {
                // A sweep may name one item of the list.
                [.., "populations", _, FOUNDERS] | [.., "populations", _, FOUNDERS, _] => {
                    *path = all.add_founders(&found(path)?)?
                }
                [.., "populations", _, "body", "path"] => *path = all.add_body(&found(path)?, kinds)?,
                [.., "world", "image"] => *path = all.add_image(&found(path)?)?,
                [.., "world", "groups", _, "champion"] => *path = all.add_group(&found(path)?)?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(all)
    }

    /// Those that a champion's file carries.
    pub(crate) fn of_champion(texts: &BTreeMap<String, String>, kinds: &Kinds) -> Result<Self, Error> {
        let plan =
            |(copy, text): (&String, &String)| Ok((copy.clone(), body(text, Path::new(copy), kinds)?.0));
        Ok(Self {
            bodies: texts
                .iter()
                .filter(|it| ![MAPS, FOUNDERS].iter().any(|folder| it.0.starts_with(folder)))
                .map(plan)
                .collect::<Result<_, Error>>()?,
            texts: texts.clone(),
            ..Self::default()
        })
    }

    fn add_founders(&mut self, path: &Path) -> Result<String, Error> {
        let text = read_text(path, LARGEST_FILE)?;
        let (file, genomes) = founders(&text).map_err(|why| Error::in_file(path, why))?;
        let copy = format!("{FOUNDERS}/{}.json", stem(path, &genomes.into()));
        let label = path.file_name().unwrap_or_default().display().to_string();
        self.founders.insert(copy.clone(), Provenance::of(&file, label));
        self.texts.insert(copy.clone(), text);
        Ok(copy)
    }

    fn add_image(&mut self, path: &Path) -> Result<String, Error> {
        let text =
            BASE64_STANDARD.encode(read_bytes(path, LARGEST_IMAGE).map_err(|why| Error::in_file(path, why))?);
        let copy = format!("{MAPS}/{}.png", stem(path, &text.as_str().into()));
        self.texts.insert(copy.clone(), text);
        Ok(copy)
    }

    /// Only what makes the champion's robot is kept, or each in a line of studies would carry all those before it.
    fn add_group(&mut self, path: &Path) -> Result<String, Error> {
        let file: Value = serde_json::from_str(&read_text(path, Champion::LARGEST_FILE)?).unwrap_or_default();
        let part = |key: &str| Some((key.to_owned(), file.get(key)?.clone()));
        let robot: Option<Value> = ["body", "brain", "encoding", "genome"].into_iter().map(part).collect();
        let robot = robot.ok_or_else(|| Error::in_file(path, "is not a champion"))?;
        let copy = format!("{FOUNDERS}/{}.json", stem(path, &robot));
        self.texts.insert(copy.clone(), format!("{robot:#}\n"));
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
    pub(crate) fn copies(&self) -> impl Iterator<Item = (&str, Vec<u8>)> {
        self.texts.iter().map(|(path, text)| {
            let image =
                path.starts_with(MAPS).then(|| BASE64_STANDARD.decode(text).expect("it was just encoded"));
            (path.as_str(), image.unwrap_or_else(|| text.clone().into_bytes()))
        })
    }

    fn add_body(&mut self, path: &Path, kinds: &Kinds) -> Result<String, Error> {
        let mut text = read_text(path, Champion::LARGEST_FILE)?;
        if is_xml(&text) {
            return self.add_robot(text, path);
        }
        // Or each champion in a line of studies would carry all those before it.
        if is_json(&text)
            && let Some(inner) = Champion::parse(&text, path, kinds)?.robot_file()
        {
            text = inner.to_owned();
        }
        let (loaded, essence, extension) = body(&text, path, kinds)?;
        if let Loaded::Bvh(bvh) = &loaded {
            text = bvh.to_text();
        }
        Ok(self.keep(text, loaded, &stem(path, &essence), extension))
    }

    /// The copy of an MJCF or URDF file holds all that the file includes.
    fn add_robot(&mut self, text: String, path: &Path) -> Result<String, Error> {
        let description = describe(&text, path)?;
        let ((plan, warnings), flattened) =
            (description.robot().map_err(Error::noted)?, description.flattened());
        let stem = stem(path, &flattened.as_str().into());
        let text = if description.has_includes() { flattened } else { text };
        if text.len() as u64 > exchange::LARGEST_FILE {
            return Err(Error::in_file(path, "is too large to copy with all that it includes"));
        }
        let copy = self.keep(text, Loaded::Robot(plan), &stem, description.extension());
        self.warnings.insert(copy.clone(), warnings);
        Ok(copy)
    }

    fn keep(&mut self, text: String, loaded: Loaded, stem: &str, extension: &str) -> String {
        let copy = format!("{BODIES}/{stem}.{extension}");
        self.texts.insert(copy.clone(), text);
        self.bodies.insert(copy.clone(), loaded);
        copy
    }

    /// The genomes in these copies, for a population that has these genetics.
    pub(crate) fn stock(&self, copies: &[String], genetics: &dyn Genetics) -> Result<Vec<Genome>, Invalid> {
        let mut stock = Vec::new();
        for (index, copy) in copies.iter().enumerate() {
            // Where an ecology's community does not fit as a whole, its members may.
            let members = |genes: Value| match genes["members"].as_array() {
                Some(members) if genetics.read(&genes).is_err() => members.clone(),
                _ => vec![genes],
            };
            let (_, genomes) = founders(&self.texts[copy]).expect("it was checked when it was read");
            for genes in genomes.into_iter().flat_map(members) {
                let genome = genetics.read(&genes).and_then(|genome| match genetics.viability(&genome) {
                    Ok(_) => Ok(genome),
                    Err(rejection) => Err(rejection.to_string()),
                });
                let misfit = |why| format!("a founder in this file does not fit this body and brain: {why}");
                stock.push(genome.map_err(|why| Invalid::at(index, misfit(why)).within(FOUNDERS))?);
            }
        }
        Ok(stock)
    }
}

type Visitor<'a> = &'a mut dyn FnMut(&str, &mut String) -> Result<(), Error>;

/// Passes on each text among some settings, with the dotted keys that lead to it.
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

/// That of a file's copy, given all in it that matters.
fn stem(path: &Path, essence: &Value) -> String {
    let digest = Seed::new(0).name(&essence.to_string()).digest();
    let stem =
        path.file_stem().unwrap_or_default().to_string_lossy().replace(|it: char| !it.is_alphanumeric(), "-");
    let stem = stem.trim_end_matches(&format!("-{digest}"));
    format!("{}-{digest}", &stem[..stem.floor_char_boundary(100)])
}

/// A champion's file or a snapshot, and the genes in it.
fn founders(text: &str) -> Result<(Value, Vec<Value>), String> {
    let file: Value = serde_json::from_str(text)
        .map_err(|error| format!("line {}: {}", error.line(), base::json_fault(&error)))?;
    let holders = file["individuals"].as_array().map_or(std::slice::from_ref(&file), Vec::as_slice);
    let genomes: Option<Vec<Value>> = holders.iter().map(|holder| holder.get("genome").cloned()).collect();
    Ok((file, genomes.filter(|all| !all.is_empty()).ok_or("is neither a champion nor a snapshot")?))
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// The body in a text that needs no other file, all in the text that decides it, and the extension of its format.
fn body(text: &str, label: &Path, kinds: &Kinds) -> Result<(Loaded, Value, &'static str), Error> {
    if is_xml(text) {
        // A champion from a stranger must not draw in files from this computer.
        let description =
            Description::parse(text, label, &|_| Err("a champion's body includes no other file".into()))
                .map_err(Error::noted)?;
        return Ok((
            Loaded::Robot(description.robot().map_err(Error::noted)?.0),
            description.flattened().into(),
            description.extension(),
        ));
    }
    if is_json(text) {
        let champion = Champion::parse(text, label, kinds)?;
        let robot = champion.breed.robot(&champion.genome);
        let robot = robot.map_err(|why| Error::in_file(label, format_args!("makes no robot: {why}")))?;
        let plan =
            robot.chassis.plan().ok_or_else(|| Error::in_file(label, "is a rover, which has no parts"))?;
        return Ok((Loaded::Robot(Plan::clone(plan)), champion.essence(), "json"));
    }
    if text.trim().is_empty() {
        return Err(Error::in_file(label, "is empty"));
    }
    if Bvh::is(text) {
        let bvh = Bvh::parse(text).map_err(|(line, why)| Error::on_line(label, line, why))?;
        let essence = bvh.to_text().into();
        return Ok((Loaded::Bvh(bvh), essence, "bvh"));
    }
    if text.len() as u64 > MEGABYTE {
        return Err(Error::in_file(
            label,
            "is no body file: those are MJCF, URDF, BVH, TOML of at most 1 MB, or champions",
        ));
    }
    let source = Source::parse(text, label, "")?;
    let made = if source.settings.get("bones").is_some() {
        written(&source, "a figure file", |it: Drawing| it.check().map(|()| Loaded::Drawing(it)))
    } else {
        written(&source, "a body file", |it: Sketch| it.plan().map(Loaded::Robot))
    };
    made.map(|(loaded, essence)| (loaded, essence, "toml")).map_err(|fault| source.locate(&fault))
}

/// The body in a TOML file that is known by `name`, and its settings with every default.
fn written<T: Serialize + DeserializeOwned + JsonSchema>(
    source: &Source,
    name: &str,
    load: impl Fn(T) -> Result<Loaded, Invalid>,
) -> Result<(Loaded, Value), Invalid> {
    let mut settings = source.settings.clone();
    validate(name, &mut settings, &schema_of::<T>())?;
    let description: T = serde_json::from_value(settings).map_err(|error| Invalid::new(error.to_string()))?;
    let essence = serde_json::to_value(&description).expect("a body's description is plain data");
    Ok((load(description)?, essence))
}
