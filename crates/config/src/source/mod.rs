//! The text of a study, with the command line's changes, and where each key came from.

mod mistaken;
mod spelling;
mod syntax;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use base::{Invalid, suggestion};
use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::spelling::respell_search;
use crate::built_in::BuiltIn;
use crate::error::Error;
use crate::kinds::Kinds;
use crate::sweep;
use crate::text::{MEGABYTE, read_text};

/// A change to one key, from the command line.
#[derive(Clone, Debug)]
pub struct Override {
    path: Vec<String>,
    value: Value,
    /// The change as the user typed it, for messages.
    typed: String,
}

impl Override {
    /// The change that a flag such as `--seed 3` makes.
    pub fn flag(key: &str, value: i64) -> Self {
        Self { path: vec![key.to_owned()], value: value.into(), typed: format!("--{key} {value}") }
    }

    /// The change that a program makes to a dotted key.
    pub fn of(key: &str, value: Value) -> Self {
        Self { path: path_of(key), typed: format!("{key} = {value}"), value }
    }

    /// The change as it applies to a champion's own tables, which stand under no population.
    pub(crate) fn of_champion(&self) -> Result<Self, Error> {
        let path = self.path.get(if self.path[0] == "populations" { 2.. } else { 0.. }).unwrap_or_default();
        match path.first().map(String::as_str) {
            Some("world" | "body" | "brain" | "cut") => Ok(Self { path: path.to_vec(), ..self.clone() }),
            _ => Err(Error::Input(format!(
                "{}: a champion has only the keys of world, body and brain",
                self.typed
            ))),
        }
    }
}

/// Reads `KEY=VALUE`. The value is TOML, but a word needs no quotes.
impl FromStr for Override {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (key, text) = typed.split_once('=').ok_or("write KEY=VALUE, such as world.seconds=15")?;
        let text = text.trim();
        let toml = DeValue::parse(text).ok();
        let parsed = toml.and_then(|value| Lines::new(text).convert(&value, &mut Vec::new()).ok());
        let word = |word: &str| Value::from(word.trim().trim_matches(['"', '\'']));
        // A shell takes the quotes out of ["a","b"].
        let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let value =
            parsed.or_else(|| Some(list?.split(',').map(word).collect())).unwrap_or_else(|| word(text));
        Ok(Self { path: path_of(key), value, typed: format!("--set {typed}") })
    }
}

fn path_of(key: &str) -> Vec<String> {
    let mut path: Vec<String> = key.split('.').map(|it| it.trim().trim_matches('"').to_owned()).collect();
    // A key of the sweep has dots of its own.
    let start = if path.get(1).is_some_and(|it| sweep::LISTS.contains(&it.as_str())) { 3 } else { 1 };
    if path[0] == "sweep" && path.len() > start {
        let key = path.split_off(start).join(".");
        path.push(key);
    }
    path
}

/// A study as written, not yet checked.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    /// What messages call the study. Paths in the study are relative to the folder of this path.
    label: PathBuf,
    /// The keys and their values, as they were written.
    pub settings: Value,
    lines: BTreeMap<Vec<String>, usize>,
    overrides: Vec<Override>,
}

impl Source {
    /// Finds a study: the file at this path, or else the built-in study of this name, or else the file with `.toml` added,
    /// or else the built-in study whose name differs only in letter case.
    pub fn find(study: &Path) -> Result<Self, Error> {
        let file =
            [study.to_owned(), study.with_added_extension("toml")].into_iter().find(|path| path.is_file());
        let is_meant = |it: &BuiltIn| file.is_none() || (study == it.name && !study.is_file());
        if let Some(built_in) = study.to_str().and_then(BuiltIn::in_any_case).filter(is_meant) {
            return Self::parse(built_in.text, Path::new(built_in.name), built_in.name);
        }
        if file.is_none() && !study.exists() && study.extension().is_none() {
            let hint = suggestion(&study.to_string_lossy(), BuiltIn::ALL.iter().map(|it| it.name));
            return Err(Error::in_file(study, format_args!("no such file, nor built-in study; {hint}")));
        }
        Self::read(file.as_deref().unwrap_or(study))
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let read = read_text(path, MEGABYTE).and_then(|text| Self::parse(&text, path, &name));
        let advice = match &read {
            Ok(source) => mistaken::advice_for_table(&source.settings),
            Err(_) => mistaken::advice(path),
        };
        advice.map_or(read, |advice| Err(Error::in_file(path, advice)))
    }

    /// Reads a study from text. Messages call the study `label`, and its results folder takes its `name`.
    pub fn parse(text: &str, label: &Path, name: &str) -> Result<Self, Error> {
        // Web pages and word processors indent with spaces that TOML does not know.
        let text = text.replace('\u{a0}', " ");
        let mut lines = Lines::new(&text);
        let table = DeTable::parse(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = lines.line_at(offset);
            let typed = text.lines().nth(line - 1).unwrap_or_default();
            Error::on_line(label, line, syntax::explain(&error, typed, offset - lines.starts[line - 1]))
        })?;
        let settings = lines.convert_table(table.get_ref(), &mut Vec::new());
        let mut source = Self { lines: lines.found, ..Self::of(Map::new(), label, name) };
        source.settings = settings.map_err(|fault| source.locate(&fault))?;
        for (written, joined) in sweep::join_dotted_keys(&mut source.settings) {
            source.lines.extend(source.lines.get(&written).copied().map(|line| (joined, line)));
        }
        Ok(source)
    }

    /// A study that a program has built. Paths in the study are relative to the folder of `label`.
    pub fn of(table: Map<String, Value>, label: &Path, name: &str) -> Self {
        let (name, label, mut settings) = (name.to_owned(), label.to_owned(), table.into());
        sweep::join_dotted_keys(&mut settings);
        Self { name, label, settings, lines: BTreeMap::new(), overrides: Vec::new() }
    }

    /// The built-in study's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the study names a Python file.
    pub fn names_python(&self, kinds: &Kinds) -> bool {
        crate::attachments::name_python(&self.settings, kinds)
    }

    /// The folder that paths in the study are relative to.
    pub(crate) fn folder(&self) -> &Path {
        self.label.parent().unwrap_or(Path::new(""))
    }

    /// Changes one key. A `*` in place of a population's name changes the key in every population.
    pub fn apply(&mut self, change: Override) -> Result<(), Error> {
        let refusal = |why: String| Error::Input(format!("{}: {why}", change.typed));
        if sweep::varies(&self.settings, &change.path) {
            let key = change.path.join(".");
            let advice = format!("give its values, as in --set 'sweep.{key}=[…]'");
            return Err(refusal(format!("the study sweeps that key; {advice}")));
        }
        for path in sweep::paths(change.path.clone(), &self.settings) {
            set(&mut self.settings, &path, change.value.clone()).map_err(refusal)?;
            self.overrides.push(Override { path, ..change.clone() });
        }
        sweep::join_dotted_keys(&mut self.settings);
        Ok(())
    }

    /// Corrects the letter case of the study's kinds and choices, so that `"Walk"` makes the same study as `"walk"`. Call
    /// this on what a person typed, once every change has been applied.
    pub fn respell(&mut self, kinds: &Kinds) {
        spelling::respell(&mut self.settings, kinds);
    }

    /// Turns a fault into an error that names the flag or the line that caused it.
    pub fn locate(&self, fault: &Invalid) -> Error {
        let is_absent = !fault.path.is_empty() && !self.lines.contains_key(&fault.path);
        let is_cause = |change: &&Override| {
            fault.path.starts_with(&change.path) || (is_absent && change.path.starts_with(&fault.path))
        };
        if let Some(change) = self.overrides.iter().rfind(is_cause) {
            return Error::Input(format!("{}: {fault}", change.typed));
        }
        match (1..=fault.path.len()).rev().find_map(|depth| self.lines.get(&fault.path[..depth])) {
            Some(&line) => Error::on_line(&self.label, line, fault),
            None if self.lines.is_empty() && !fault.path.is_empty() => {
                Error::in_file(&self.label, format_args!("in {}: {fault}", fault.path.join(".")))
            }
            None => Error::in_file(&self.label, fault),
        }
    }
}

/// Puts a value at a path, with any tables that lead to it.
pub(crate) fn set(settings: &mut Value, path: &[String], value: Value) -> Result<(), String> {
    let mut slot = settings;
    for (depth, key) in path.iter().enumerate() {
        slot = match slot {
            Value::Object(table) => {
                // A whole population may be added, but one key of an unknown one is a slip.
                if depth == 1 && path[0] == "populations" && path.len() > 2 && !table.contains_key(key) {
                    let hint = suggestion(key, table.keys().map(String::as_str));
                    return Err(format!("there is no population \"{key}\"; {hint}"));
                }
                table.entry(key).or_insert_with(|| Map::new().into())
            }
            Value::Array(items) => item(items, key)?,
            _ => return Err(format!("{} is not a table", path[..depth].join("."))),
        };
    }
    *slot = value;
    Ok(())
}

/// The item of a list that has this index or, if it is a table, this name.
pub(crate) fn item<'a>(items: &'a mut [Value], key: &str) -> Result<&'a mut Value, String> {
    let index = key.parse().ok().or_else(|| items.iter().position(|item| item["name"] == key));
    let item = index.and_then(|index: usize| items.get_mut(index));
    item.ok_or_else(|| format!("the list has no item \"{key}\"; give an item's name, or its number from 0"))
}

/// Turns TOML into plain values, and notes the line of each.
struct Lines {
    /// The offset at which each line begins.
    starts: Vec<usize>,
    found: BTreeMap<Vec<String>, usize>,
}

impl Lines {
    fn new(text: &str) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { starts, found: BTreeMap::new() }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    fn convert_table(&mut self, table: &DeTable, path: &mut Vec<String>) -> Result<Value, Invalid> {
        let entry = |(key, value): (&Spanned<_>, _)| {
            let name = ToString::to_string(key.get_ref());
            Ok((name.clone(), self.convert_at(name, key.span().start, value, path)?))
        };
        table.iter().map(entry).collect::<Result<Map<_, _>, _>>().map(Value::Object)
    }

    fn convert_at(
        &mut self,
        step: String,
        offset: usize,
        value: &Spanned<DeValue>,
        path: &mut Vec<String>,
    ) -> Result<Value, Invalid> {
        path.push(step);
        self.found.insert(path.clone(), self.line_at(offset));
        let converted = self.convert(value, path);
        path.pop();
        converted
    }

    fn convert(&mut self, value: &Spanned<DeValue>, path: &mut Vec<String>) -> Result<Value, Invalid> {
        let refusal = |message: &str| Invalid { path: path.clone(), message: message.to_owned() };
        match value.get_ref() {
            DeValue::String(text) => Ok(text.as_ref().into()),
            DeValue::Boolean(truth) => Ok((*truth).into()),
            DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
                .map(Value::from)
                .map_err(|_| refusal("this number is too large")),
            DeValue::Float(digits) => {
                let number = digits.as_str().parse().ok().filter(|number: &f64| number.is_finite());
                number.map(Value::from).ok_or_else(|| refusal("a number must be finite"))
            }
            DeValue::Datetime(_) => Err(refusal("no setting is a date")),
            DeValue::Table(table) => self.convert_table(table, path),
            DeValue::Array(items) => {
                let items = items.iter().enumerate();
                items
                    .map(|(index, item)| self.convert_at(index.to_string(), item.span().start, item, path))
                    .collect()
            }
        }
    }
}
