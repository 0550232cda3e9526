//! Turns a study's `[sweep]` into its conditions.

use base::schema::worded;
use base::{Invalid, Seed, suggestion};
use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::names::check_name;
use crate::source::set;
use crate::varying::is_expression;

/// The name of the one condition of a study that sweeps nothing.
pub(crate) const DEFAULT: &str = "default";
/// The keys of a sweep that are not keys of the study.
pub(super) const LISTS: [&str; 2] = [CASES, EXCLUDE];
const CASES: &str = "cases";
const EXCLUDE: &str = "exclude";
/// The factor whose levels are the names of cases.
const CASE: &str = "case";
/// The keys that concern the study as a whole, and so cannot be swept.
const UNSWEPT: [&str; 6] = ["format", "sweep", "analysis", "tests", "main_outcome", "changes"];

const MOST_CONDITIONS: usize = 2000;
/// The limit on a condition's name, in bytes. File names add to it.
const LONGEST_NAME: usize = 100;

/// One combination of a sweep's values, not yet checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    /// Each swept key with its value, and `case` with the name of its case.
    pub levels: IndexMap<String, Value>,
    assignments: Vec<Assignment>,
}

#[derive(Clone, Debug)]
struct Assignment {
    key: String,
    value: Value,
    /// The path of the value in the study file.
    origin: Vec<String>,
}

/// Every combination that is not excluded. The last key varies fastest.
pub(crate) fn variants(settings: &Value) -> Result<Vec<Variant>, Invalid> {
    let Some(sweep) = settings.get("sweep") else { return Ok(vec![Variant::default()]) };
    let sweep = sweep.as_object().ok_or_else(|| Invalid::at("sweep", "sweep must be a table"))?;
    combine(sweep).map_err(|fault| fault.within("sweep"))
}

fn combine(sweep: &Map<String, Value>) -> Result<Vec<Variant>, Invalid> {
    let mut all = vec![Variant::default()];
    for (key, list) in sweep.iter().filter(|(key, _)| *key != EXCLUDE) {
        let factor =
            if key == CASES { cases(list) } else { levels(key, list) }.map_err(|it| it.within(key))?;
        if all.len() * factor.len() > MOST_CONDITIONS {
            return Err(Invalid::at(key, format!("the sweep makes more than {MOST_CONDITIONS} conditions")));
        }
        all = all.iter().flat_map(|variant| factor.iter().map(|level| variant.with(level))).collect();
    }
    all.iter().try_for_each(Variant::check_overlap)?;
    let rules = tables(sweep.get(EXCLUDE), EXCLUDE).map_err(|it| it.within(EXCLUDE))?;
    for (index, rule) in rules.iter().enumerate() {
        exclude(&mut all, rule).map_err(|fault| fault.within(index).within(EXCLUDE))?;
    }
    Ok(all)
}

fn levels(key: &str, list: &Value) -> Result<Vec<Variant>, Invalid> {
    let values = list.as_array().filter(|values| !values.is_empty());
    let values =
        values.ok_or_else(|| Invalid::new(format!("{key} needs a list of values in square brackets")))?;
    if values.len() > MOST_CONDITIONS {
        return Err(Invalid::new(format!("the sweep makes more than {MOST_CONDITIONS} conditions")));
    }
    let level = |(index, value): (usize, &Value)| {
        if values[..index].iter().any(|other| is_same(other, value)) {
            return Err(Invalid::at(index, format!("{key} has the value {value} twice")));
        }
        let origin = vec!["sweep".into(), key.into(), index.to_string()];
        let assignments = vec![Assignment::new(key, value, origin)?];
        Ok(Variant { levels: IndexMap::from([(key.to_owned(), value.clone())]), assignments })
    };
    values.iter().enumerate().map(level).collect()
}

fn cases(list: &Value) -> Result<Vec<Variant>, Invalid> {
    let (mut names, mut cases) = (Vec::new(), Vec::new());
    for (index, case) in tables(Some(list), CASES)?.into_iter().enumerate() {
        let name = case.get("name").and_then(Value::as_str);
        let name = name.ok_or_else(|| Invalid::at(index, "a case needs a name, in quotes"))?;
        check_name("a case", name, &names).map_err(|fault| fault.within("name").within(index))?;
        names.push(name);
        let assignment = |(key, value): (&String, &Value)| {
            let origin = ["sweep", CASES, &index.to_string(), key].map(str::to_owned).into();
            Assignment::new(key, value, origin).map_err(|fault| fault.within(key).within(index))
        };
        let assignments =
            case.iter().filter(|(key, _)| *key != "name").map(assignment).collect::<Result<_, _>>()?;
        cases.push(Variant { levels: IndexMap::from([(CASE.into(), name.into())]), assignments });
    }
    if cases.is_empty() { Err(Invalid::new("cases is empty")) } else { Ok(cases) }
}

fn tables<'a>(list: Option<&'a Value>, key: &str) -> Result<Vec<&'a Map<String, Value>>, Invalid> {
    let tables = list.map_or(Some(Vec::new()), |it| it.as_array()?.iter().map(Value::as_object).collect());
    tables.ok_or_else(|| Invalid::new(format!("write each of these as [[sweep.{key}]], with two brackets")))
}

fn exclude(all: &mut Vec<Variant>, rule: &Map<String, Value>) -> Result<(), Invalid> {
    let factors = &all[0].levels;
    if let Some(key) = rule.keys().find(|&key| !factors.contains_key(key)) {
        let hint = suggestion(key, factors.keys().map(String::as_str));
        return Err(Invalid::at(key, format!("\"{key}\" is not swept; {hint}")));
    }
    let before = all.len();
    all.retain(|variant| !rule.iter().all(|(key, value)| is_same(&variant.levels[key], value)));
    let why = match all.len() {
        0 => "this excludes every condition that is left",
        left if left == before => "this excludes no condition that is left; check its values",
        _ => return Ok(()),
    };
    Err(Invalid::new(why))
}

fn is_same(a: &Value, b: &Value) -> bool {
    worded(a) == worded(b)
}

impl Assignment {
    fn new(key: &str, value: &Value, origin: Vec<String>) -> Result<Self, Invalid> {
        if let Some(table) = UNSWEPT.into_iter().find(|it| key.split('.').next() == Some(it)) {
            return Err(Invalid::new(format!("{table} holds for the whole study, and cannot be swept")));
        }
        Ok(Self { key: key.to_owned(), value: value.clone(), origin })
    }
}

/// Whether a key is this path or leads to it. A `*` stands for any one step.
fn covers(key: &str, path: &[impl AsRef<str>]) -> bool {
    let steps: Vec<&str> = key.split('.').collect();
    steps.len() <= path.len()
        && steps.iter().zip(path).all(|(a, b)| *a == b.as_ref() || [*a, b.as_ref()].contains(&"*"))
}

/// Whether every condition has a value of its own for the key at a path.
pub(super) fn varies(settings: &Value, path: &[String]) -> bool {
    settings["sweep"].as_object().is_some_and(|sweep| sweep.keys().any(|key| covers(key, path)))
}

impl Variant {
    fn with(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.levels.extend(other.levels.clone());
        both.assignments.extend(other.assignments.iter().cloned());
        // Tables are set first, so that they do not overwrite a swept key within them.
        both.assignments.sort_by_key(|it| it.key.matches('.').count());
        both
    }

    fn check_overlap(&self) -> Result<(), Invalid> {
        for (index, later) in self.assignments.iter().enumerate() {
            let path: Vec<&str> = later.key.split('.').collect();
            let is_rival =
                |it: &&Assignment| it.key.split('.').count() == path.len() && covers(&it.key, &path);
            if let Some(earlier) = self.assignments[..index].iter().find(is_rival) {
                let message = format!("the sweep already sets {}", earlier.key);
                return Err(Invalid { path: later.origin[1..].to_vec(), message });
            }
        }
        Ok(())
    }

    /// The condition's name, which is safe in a file name and in a spreadsheet. It depends on no other condition, nor on
    /// the order of keys.
    pub(crate) fn name(&self) -> String {
        let mut parts: Vec<(bool, String)> = (self.levels.iter())
            .map(|(key, value)| match value.as_str().filter(|_| key == CASE) {
                Some(name) => (false, name.to_owned()),
                None => (true, format!("{}={}", plain(&key.replace('*', "all")), plain(&worded(value)))),
            })
            .collect();
        parts.sort();
        match parts.into_iter().map(|(_, part)| part).collect::<Vec<_>>().join("+") {
            name if name.is_empty() => DEFAULT.into(),
            name if name.len() <= LONGEST_NAME => name,
            name => format!("{}~{}", &name[..name.floor_char_boundary(LONGEST_NAME - 9)], digest(&name)),
        }
    }

    /// The study's settings with this variant's values, and without the sweep.
    pub(crate) fn settings(&self, study: &Value) -> Result<Value, Invalid> {
        let others = study.as_object().into_iter().flatten().filter(|(key, _)| *key != "sweep");
        let mut settings: Value = others.map(|(key, value)| (key.clone(), value.clone())).collect();
        for Assignment { key, value, origin } in &self.assignments {
            for path in paths(key.split('.').map(str::to_owned).collect(), &settings) {
                set(&mut settings, &path, value.clone())
                    .map_err(|message| Invalid { path: origin.clone(), message })?;
            }
        }
        Ok(settings)
    }

    /// Moves a fault in this variant's settings to the sweep, if a swept value caused it.
    pub(crate) fn blame(&self, fault: Invalid, study: &Value) -> Invalid {
        let is_written = fault.path.iter().try_fold(study, |value, step| value.get(step)).is_some();
        let is_cause = |it: &&Assignment| {
            let leads_to_it = covers(&fault.path.join("."), &it.key.split('.').collect::<Vec<_>>());
            covers(&it.key, &fault.path) || (leads_to_it && !is_written)
        };
        match self.assignments.iter().rfind(is_cause) {
            Some(assignment) => Invalid { path: assignment.origin.clone(), ..fault },
            None if self.levels.is_empty() => fault,
            None => {
                Invalid { message: format!("{} (in the condition {})", fault.message, self.name()), ..fault }
            }
        }
    }
}

/// The paths that a key stands for: one for each population, if it has `*` for the name.
pub(super) fn paths(steps: Vec<String>, settings: &Value) -> Vec<Vec<String>> {
    if !matches!(&steps[..], [table, name, _, ..] if table == "populations" && name == "*") {
        return vec![steps];
    }
    let names = settings["populations"].as_object().into_iter().flat_map(Map::keys);
    names.map(|name| [&[steps[0].clone(), name.clone()], &steps[2..]].concat()).collect()
}

/// A text reduced to lower-case letters, digits, `.`, `-` and `_`. If that loses anything, a digest keeps it unique.
fn plain(text: &str) -> String {
    let is_plain = |it: char| (it.is_alphanumeric() && !it.is_uppercase()) || ".-_".contains(it);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let lower = text.to_lowercase();
    let words = lower.split(|it| !is_plain(it)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    format!("{}~{}", &words[..words.floor_char_boundary(40)], digest(text))
}

fn digest(text: &str) -> String {
    Seed::new(0).name(text).digest()
}

/// Joins the sweep's nested tables into dotted keys, and returns the old and the new path of each key. TOML reads
/// `world.seconds = [8, 15]`, without quotes, as a table within a table.
pub(super) fn join_dotted_keys(settings: &mut Value) -> Vec<(Vec<String>, Vec<String>)> {
    let mut moves = Vec::new();
    let Some(sweep) = settings.get_mut("sweep").and_then(Value::as_object_mut) else { return moves };
    for list in LISTS {
        let items = sweep.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for (index, table) in items.enumerate().filter_map(|(index, it)| Some((index, it.as_object_mut()?))) {
            join(table, &["sweep".into(), list.into(), index.to_string()], &mut moves);
        }
    }
    join(sweep, &["sweep".into()], &mut moves);
    moves
}

fn join(table: &mut Map<String, Value>, at: &[String], moves: &mut Vec<(Vec<String>, Vec<String>)>) {
    let mut pending: Vec<_> =
        std::mem::take(table).into_iter().map(|(key, value)| (vec![key], value)).rev().collect();
    while let Some((steps, value)) = pending.pop() {
        let is_value = value["kind"].is_string() || is_expression(&value);
        match value {
            // A table with a kind is a value: it replaces the study's whole table. So is a setting that varies.
            Value::Object(inner) if !is_value && !LISTS.contains(&&*steps[0]) => {
                let inner = inner.into_iter().map(|(key, value)| ([&steps[..], &[key]].concat(), value));
                pending.extend(inner.rev());
            }
            value => {
                moves.push(([at, &steps].concat(), [at, &[steps.join(".")]].concat()));
                table.insert(steps.join("."), value);
            }
        }
    }
}

/// Adds to a study's own settings every default on which all its conditions agree.
pub(crate) fn fill_in(given: &Value, conditions: &[&Value]) -> Value {
    let Some(first) = conditions[0].as_object() else { return given.clone() };
    let mut filled = Map::new();
    for (key, value) in first {
        let all: Vec<&Value> = conditions.iter().map(|condition| &condition[key]).collect();
        if all.iter().all(|other| *other == value) {
            filled.insert(key.clone(), value.clone());
        } else if all.iter().all(|other| other.is_object() && !is_expression(other)) {
            filled.insert(key.clone(), fill_in(&given[key], &all));
        }
    }
    for (key, value) in given.as_object().into_iter().flatten() {
        filled.entry(key).or_insert_with(|| value.clone());
    }
    filled.into()
}
