//! Writes the reference page of the study file from its schema.

use std::fmt::Write;

use base::schema::{choices, kinds, shown};
use base::schema_of;
use body::figure::Drawing;
use body::graph::Sketch;
use config::schema;
use environment::{Files, Measure};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use swarm::SwarmSimulator;

use crate::Kinds;

const INTRODUCTION: &str = "\
# The study file

<!-- Generated from the settings' types. `UPDATE_DOCS=1 cargo test --test studies docs` writes it again. -->

A study is a TOML file of at most 1 MB. `rabbitstew init NAME` writes one to start from, and
`rabbitstew check FILE` checks one. Only the `kind`s must be given. An unknown key or a value out of range
is an error. Editors that read JSON Schema can complete and check keys with
[study.schema.json](study.schema.json).
";

/// The page, in Markdown.
pub fn reference_page(registries: &Kinds) -> String {
    let mut page = INTRODUCTION.to_owned();
    section(&mut page, "Top level", "", &schema(registries));
    section(&mut page, "A body file", "", &schema_of::<Sketch>());
    section(&mut page, "A figure file", "", &schema_of::<Drawing>());
    measures(&mut page, registries);
    page
}

/// Those that many worlds share, and then each one's own.
fn measures(page: &mut String, registries: &Kinds) {
    let built = |name| Some((name, registries.world(&mut json!({ "kind": name }), &Files::default()).ok()?));
    let worlds: Vec<_> = registries.worlds.names().filter_map(built).collect();
    page.push_str("\n## Measures\n\n| World | Measure | Meaning |\n|---|---|---|\n");
    let mut owners = IndexMap::<[&str; 2], Vec<&str>>::new();
    for (kind, world) in &worlds {
        for &Measure { name, meaning, .. } in &world.info.measures {
            owners.entry([name, meaning]).or_default().push(kind);
        }
    }
    let swarms = worlds.iter().filter(|it| it.1.simulator::<SwarmSimulator>().is_some()).count();
    owners.sort_by_cached_key(|_, kinds| std::cmp::Reverse(kinds.len().max(swarms - 1)));
    for ([name, meaning], kinds) in owners {
        let which = match [swarms, worlds.len() - swarms].map(|all| kinds.len() == all) {
            [true, _] => "swarms".into(),
            [_, true] => "rigid bodies".into(),
            _ => format!("`{}`", kinds.join("`, `")),
        };
        writeln!(page, "| {which} | `{name}` | {meaning} |").ok();
    }
}

/// A section for each kind of a table. Keys that several of them have are explained once, before those.
fn kind_sections(page: &mut String, key: &str, path: &str, rules: &Value) {
    let all: Vec<(&str, &Value)> = kinds(rules).collect();
    let owners = |name: &String, own: &Value| -> Vec<&(&str, &Value)> {
        all.iter()
            .filter(|it| {
                name != "kind" && it.1["properties"][name].get("description") == Some(&own["description"])
            })
            .collect()
    };
    let mut groups = IndexMap::<Vec<&str>, Map<String, Value>>::new();
    for (name, own) in all.iter().flat_map(|kind| kind.1["properties"].as_object()).flatten() {
        let owners = owners(name, own);
        if owners.len() > 1 {
            let defaults: Vec<&Value> = owners.iter().map(|it| &it.1["properties"][name]).collect();
            let usual =
                defaults.iter().rev().max_by_key(|one| defaults.iter().filter(|it| it == one).count());
            groups
                .entry(owners.iter().map(|it| it.0).collect())
                .or_default()
                .insert(name.clone(), Value::clone(usual.unwrap_or(&own)));
        }
    }
    for (kind, rules) in &all {
        let (mut rules, shared) = (
            Value::clone(rules),
            groups.iter().filter(|group| group.0.contains(kind)).flat_map(|group| group.1),
        );
        for (name, usual) in shared {
            let own = rules["properties"]
                .as_object_mut()
                .and_then(|keys| keys.shift_remove(name))
                .unwrap_or_default();
            if own != *usual {
                let names = own["default"].as_object().into_iter().flat_map(|table| table.keys());
                let default = match default(&own, false) {
                    none if none.is_empty() => format!("`{}`", Vec::from_iter(names.cloned()).join("`, `")),
                    default => default,
                };
                rules["description"] = format!(
                    "{} Its `{name}` is {default} by default.",
                    rules["description"].as_str().unwrap_or_default()
                )
                .into();
            }
        }
        section(page, &format!("`{key}` of kind `{kind}`"), path, &rules);
    }
    for (owners, keys) in groups {
        let which = if owners.len() == all.len() {
            "every kind".into()
        } else {
            format!("the kinds `{}`", owners.join("`, `"))
        };
        section(page, &format!("`{key}` of {which}"), path, &json!({ "properties": keys }));
    }
}

/// A table of keys, followed by a section for each table among them.
fn section(page: &mut String, title: &str, path: &str, schema: &Value) {
    let keys = || schema["properties"].as_object().into_iter().flatten().filter(|(key, _)| *key != "kind");
    writeln!(page, "\n## {title}").ok();
    if let (false, Some(description)) = (path.is_empty(), schema["description"].as_str()) {
        writeln!(page, "\n{description}").ok();
    }
    if keys().next().is_some() {
        page.push_str("\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n");
    }
    for (key, rules) in keys() {
        let is_required = schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key));
        let meaning = rules["description"].as_str().unwrap_or_default().replace('\n', " ");
        writeln!(page, "| `{key}` | {} | {} | {meaning} |", default(rules, is_required), allowed(rules)).ok();
    }
    for (key, rules) in keys() {
        let words = choices(rules).or_else(|| choices(&rules["items"])).unwrap_or_default();
        if words.iter().any(|(_, meaning)| !meaning.is_empty()) {
            writeln!(page, "\n| `{key}` | Meaning |\n|---|---|").ok();
            for (word, meaning) in words {
                writeln!(page, "| `{word}` | {} |", meaning.replace('\n', " ")).ok();
            }
        }
    }
    for (key, rules) in keys() {
        let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        kind_sections(page, key, &path, rules);
        let named = format!("{path}.NAME");
        kind_sections(page, &format!("{key}.NAME"), &named, &rules["additionalProperties"]);
        let tables = [
            (format!("`[{path}]`"), &path, rules),
            (format!("`[{named}]`"), &named, &rules["additionalProperties"]),
            (format!("`[[{path}]]`"), &path, &rules["items"]),
        ];
        for (title, path, rules) in tables.into_iter().filter(|table| table.2["properties"].is_object()) {
            section(page, &title, path, rules);
        }
    }
}

fn default(rules: &Value, is_required: bool) -> String {
    let every_choice = choices(&rules["items"]).map(|all| all.len());
    match &rules["default"] {
        Value::Null => if is_required { "required" } else { "none" }.into(),
        Value::Object(table) => table.get("kind").map_or(String::new(), |kind| format!("kind `{kind}`")),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) if Some(items.len()) == every_choice => "all".into(),
        list @ Value::Array(_) => format!("`{list}`"),
        value => format!("`{}`", shown(value)),
    }
}

fn allowed(rules: &Value) -> String {
    let listed =
        |words: Vec<&str>| words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
    match (choices(rules), rules["type"].as_str().unwrap_or_default()) {
        (Some(words), _) if words.len() > 6 => "those below".into(),
        (Some(words), _) => listed(words.iter().map(|word| word.0).collect()),
        (_, "object") if rules["oneOf"].is_array() => {
            format!("kind {}", listed(kinds(rules).map(|kind| kind.0).collect()))
        }
        (_, "object") => "a table".into(),
        (_, "array") if rules["items"]["type"] == "object" => format!("up to {} tables", rules["maxItems"]),
        (_, "array") => format!("a list: {}", allowed(&rules["items"])),
        (_, "boolean") => "`true`, `false`".into(),
        (_, "string") => "text".into(),
        _ => format!("{} to {}", shown(&rules["minimum"]), shown(&rules["maximum"])),
    }
}
