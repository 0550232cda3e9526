//! Writes the reference page of the study file from its schema.

use std::fmt::Write;

use serde_json::Value;

use super::validate::{choices, kinds, shown};

const INTRODUCTION: &str = "\
# The study file

<!-- Generated from the settings' types. `UPDATE_DOCS=1 cargo test --test docs` writes it again. -->

A study is a TOML file of at most 1 MB. `rabbitstew init NAME` writes one to start from, and
`rabbitstew check FILE` checks one. Only the `kind`s must be given. An unknown key or a value out of range
is an error. Editors that read JSON Schema can complete and check keys with
[study.schema.json](study.schema.json).
";

/// The page, in Markdown.
pub fn reference_page(schema: &Value) -> String {
    let mut page = INTRODUCTION.to_owned();
    section(&mut page, "Top level", "", schema);
    page
}

/// A table of keys, followed by a section for each table among them.
fn section(page: &mut String, title: &str, path: &str, schema: &Value) {
    writeln!(page, "\n## {title}\n").ok();
    if let (false, Some(description)) = (path.is_empty(), schema["description"].as_str()) {
        writeln!(page, "{description}\n").ok();
    }
    page.push_str("| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n");
    let keys = || schema["properties"].as_object().into_iter().flatten().filter(|(key, _)| *key != "kind");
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
        for (kind, rules) in kinds(rules) {
            section(page, &format!("`{key}` of kind `{kind}`"), &path, rules);
        }
        let named = format!("{path}.NAME");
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
