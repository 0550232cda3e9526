//! Gives kinds and choices the letter case of the schema, before anything is named, seeded or compared by them.

use base::{schema, schema_of, spelling};
use serde_json::{Map, Value};

use crate::kinds::Kinds;
use crate::settings::Settings;
use crate::sweep::LISTS;

/// Respells every kind and choice in a study's settings, its sweep's too. Names, paths and formulas stay as typed, and so
/// does a word that is no choice in any letter case, which is for the checks to refuse.
pub(super) fn respell(settings: &mut Value, kinds: &Kinds) {
    let speller = Speller { kinds, study: schema_of::<Settings>() };
    for (key, value) in settings.as_object_mut().into_iter().flatten() {
        match key.as_str() {
            "sweep" => speller.respell_sweep(value),
            key => speller.respell(value, &[key]),
        }
    }
}

/// Respells the kinds and choices among some keys of a search.
pub fn respell_search(values: &mut Map<String, Value>, kinds: &Kinds) {
    let speller = Speller { kinds, study: Value::Null };
    values.iter_mut().for_each(|(key, value)| speller.respell(value, &["changes", "0", "search", key]));
}

struct Speller<'a> {
    kinds: &'a Kinds,
    /// The schema of the keys that belong to no kind.
    study: Value,
}

impl Speller<'_> {
    fn respell_sweep(&self, sweep: &mut Value) {
        let at_dotted = |key: &str, value: &mut Value| self.respell(value, &Vec::from_iter(key.split('.')));
        for (key, list) in sweep.as_object_mut().into_iter().flatten() {
            for item in list.as_array_mut().into_iter().flatten() {
                match item {
                    Value::Object(case) if LISTS.contains(&key.as_str()) => {
                        case.iter_mut().for_each(|(key, value)| at_dotted(key, value));
                    }
                    level => at_dotted(key, level),
                }
            }
        }
    }

    fn respell(&self, value: &mut Value, path: &[&str]) {
        let inner = |step: &str, value: &mut Value| self.respell(value, &[path, &[step]].concat());
        match value {
            Value::Object(table) => table.iter_mut().for_each(|(key, value)| inner(key, value)),
            // All the items of a list have one schema.
            Value::Array(items) => items.iter_mut().for_each(|item| inner("0", item)),
            Value::String(typed) => {
                if let Some(word) = self.words_at(path).and_then(|words| spelling(typed, words)) {
                    word.clone_into(typed);
                }
            }
            _ => {}
        }
    }

    /// The words that any kind allows at a path, since a sweep may vary the kind too. None if some kind takes any text.
    fn words_at(&self, path: &[&str]) -> Option<Vec<&str>> {
        let Kinds { worlds, bodies, brains, genomes, searches, learners, .. } = self.kinds;
        let (root, steps) = match path {
            ["populations", _, "body", steps @ ..] | ["world", "groups", _, "body", steps @ ..] => {
                (bodies.schema(), steps)
            }
            ["populations", _, "brain", steps @ ..] | ["world", "groups", _, "brain", steps @ ..] => {
                (brains.schema(), steps)
            }
            ["populations", _, "genome", steps @ ..] => (genomes.schema(), steps),
            ["populations" | "changes", _, "search", steps @ ..] => (searches.schema(), steps),
            ["populations", _, "learning", steps @ ..] => (learners.schema(), steps),
            ["world", steps @ ..] => (worlds.schema(), steps),
            steps => (&self.study, steps),
        };
        let schemas = steps.iter().fold(vec![root], |schemas, step| {
            schemas.into_iter().flat_map(|it| schema::within(it, step)).collect()
        });
        let mut words = Vec::new();
        for schema in schemas {
            match (schema["const"].as_str(), schema::choices(schema)) {
                (Some(kind), _) => words.push(kind),
                (_, Some(choices)) => words.extend(choices.into_iter().map(|choice| choice.0)),
                _ if schema["type"] == "string" => return None,
                // A sweep's `exclude` may name a table by its kind alone.
                _ => words.extend(schema::kinds(schema).map(|kind| kind.0)),
            }
        }
        Some(words)
    }
}
