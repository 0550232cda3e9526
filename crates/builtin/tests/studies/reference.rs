//! Writes the reference of the study file from its schema: a page for each world, and for each other table that has kinds.

use std::collections::BTreeMap;
use std::fmt::Write;

use base::schema::{choices, kinds, shown};
use base::schema_of;
use body::figure::Drawing;
use body::graph::BodySpec;
use environment::Files;
use serde_json::{Value, json};

const MAIN: &str = "study-file.md";
const NOTICE: &str = "<!-- Generated from the settings' types. `UPDATE_DOCS=1 cargo test --test studies docs` writes it again. -->";

const INTRODUCTION: &str = "
A study is a TOML file of at most 1 MB. `rabbitstew init NAME` writes one to start from, and
`rabbitstew check FILE` checks one. Only the `kind`s must be given. An unknown key or a value out of range
is an error. Editors that read JSON Schema can complete and check keys with
[study.schema.json](study.schema.json).

This page has the keys that every study shares. Each kind links to all of its own keys. A body or a figure that you
describe yourself has [a body file](keys/body-file.md) or [a figure file](keys/figure-file.md).
";

const MEASURES: &str = "
## Measures

A measure is a number that a trial records, and that formulas can use by name. The page of each world ends with its
measures, such as those of [`walk`](keys/world-walk.md#measures) and of [`forage`](keys/world-forage.md#measures).
";

/// The text of each page, by its path from `docs`.
pub(crate) fn pages() -> BTreeMap<String, String> {
    let (registries, mut manual) = (rabbitstew_builtin::kinds(), Reference::default());
    manual.begin(MAIN, "The study file");
    manual.page(MAIN).push_str(INTRODUCTION);
    manual.section(MAIN, "Top level", "", &config::schema(&registries));
    manual.page(MAIN).push_str(MEASURES);
    for (name, schema) in [("body", schema_of::<BodySpec>()), ("figure", schema_of::<Drawing>())] {
        let page = format!("keys/{name}-file.md");
        manual.begin(&page, &format!("A {name} file"));
        manual.section(&page, "Top level", "", &schema);
    }
    for kind in registries.worlds.names() {
        let text = manual.page(&page_of("world", kind));
        text.push_str("\n## Measures\n\n");
        let Ok(world) = registries.world(&mut json!({ "kind": kind }), &Files::default()) else {
            text.push_str("It has the measures of [`reach`](world-reach.md#measures).\n");
            continue;
        };
        text.push_str("| Measure | Meaning |\n|---|---|\n");
        for measure in &world.info.measures {
            writeln!(text, "| `{}` | {} |", measure.name, from_keys(measure.meaning)).unwrap();
        }
    }
    manual.0
}

/// Text whose links lead from `docs`, for a page in `docs/keys`.
fn from_keys(words: &str) -> String {
    words.replace("](", "](../").replace("](../#", "](#")
}

/// A world has so many keys that each kind has a page.
fn page_of(key: &str, kind: &str) -> String {
    if key == "world" { format!("keys/world-{kind}.md") } else { format!("keys/{key}.md") }
}

/// The table that a key holds, with its heading in TOML, if it has keys or kinds of its own.
fn table<'a>(path: &str, rules: &'a Value) -> Option<(String, &'a Value)> {
    let forms = [
        (format!("[{path}]"), rules),
        (format!("[{path}.NAME]"), &rules["additionalProperties"]),
        (format!("[[{path}]]"), &rules["items"]),
    ];
    forms.into_iter().find(|(_, it)| it["properties"].is_object() || kinds(it).next().is_some())
}

#[derive(Default)]
struct Reference(BTreeMap<String, String>);

impl Reference {
    /// Begins a page, and says whether it is new.
    fn begin(&mut self, page: &str, title: &str) -> bool {
        let is_new = !self.0.contains_key(page);
        self.0.entry(page.into()).or_insert_with(|| format!("# {title}\n\n{NOTICE}\n"));
        is_new
    }

    fn page(&mut self, page: &str) -> &mut String {
        self.0.get_mut(page).unwrap()
    }

    /// A table of keys, and then the tables among them. One that several worlds or bodies share has a page of its own.
    fn section(&mut self, page: &str, title: &str, path: &str, schema: &Value) {
        let keys =
            || schema["properties"].as_object().into_iter().flatten().filter(|(key, _)| *key != "kind");
        let (text, folder) = (self.page(page), if page == MAIN { "keys/" } else { "" });
        let (within, stays) = (
            |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned(),
            page == MAIN || page == "keys/modules.md" || page.ends_with("-file.md"),
        );
        let meaning = |rules: &Value| {
            let words = rules["description"].as_str().unwrap_or_default().replace('\n', " ");
            if page == MAIN { words } else { from_keys(&words) }
        };
        writeln!(text, "\n## {title}").unwrap();
        if !path.is_empty() && schema["description"].is_string() {
            writeln!(text, "\n{}", meaning(schema)).unwrap();
        }
        if keys().next().is_some() {
            text.push_str("\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n");
        }
        for (key, rules) in keys() {
            let is_required = schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key));
            let link = |(kind, _)| match &**key {
                "world" => format!("[`{kind}`]({folder}world-{kind}.md)"),
                _ => format!("[`{kind}`]({folder}{key}.md#{kind})"),
            };
            let allowed = match table(key, rules) {
                Some((_, it)) if kinds(it).next().is_some() => {
                    format!("{} of kind {}", allowed(rules), Vec::from_iter(kinds(it).map(link)).join(", "))
                }
                Some(_) if !stays => format!("[{}]({key}.md)", allowed(rules)),
                _ => allowed(rules),
            };
            writeln!(text, "| `{key}` | {} | {allowed} | {} |", default(rules, is_required), meaning(rules))
                .unwrap();
        }
        for (key, rules) in keys() {
            let words = choices(rules).or_else(|| choices(&rules["items"])).unwrap_or_default();
            if words.iter().any(|(_, meaning)| !meaning.is_empty()) {
                writeln!(text, "\n| `{key}` | Meaning |\n|---|---|").unwrap();
                for (word, description) in words {
                    writeln!(text, "| `{word}` | {} |", meaning(&json!({ "description": description })))
                        .unwrap();
                }
            }
        }
        for (key, rules) in keys() {
            let Some((heading, rules)) = table(&within(key), rules) else { continue };
            let (path, own) = (heading.trim_matches(['[', ']']), format!("keys/{key}.md"));
            if key == "world" {
                for (kind, rules) in kinds(rules) {
                    self.begin(&page_of(key, kind), &format!("The world `{kind}`"));
                    self.section(&page_of(key, kind), "Keys", path, rules);
                }
            } else if stays && kinds(rules).next().is_none() {
                self.section(page, &format!("`{heading}`"), path, rules);
            } else if self.begin(&own, &format!("`{heading}`")) {
                match kinds(rules).next() {
                    Some(_) => kinds(rules)
                        .for_each(|(kind, rules)| self.section(&own, &format!("`{kind}`"), path, rules)),
                    None => self.section(&own, "Keys", path, rules),
                }
            }
        }
    }
}

fn default(rules: &Value, is_required: bool) -> String {
    let every_choice = choices(&rules["items"]).map(|all| all.len());
    match &rules["default"] {
        Value::Null => if is_required { "required" } else { "none" }.into(),
        Value::Object(table) if table.contains_key("kind") => format!("kind `{}`", table["kind"]),
        Value::Object(table) if rules["properties"].is_null() => {
            Vec::from_iter(table.keys().map(|it| format!("`{it}`"))).join(", ")
        }
        Value::Object(table) => {
            let unusual = table.iter().filter(|(key, value)| rules["properties"][key]["default"] != **value);
            Vec::from_iter(unusual.map(|(key, value)| format!("`{key} = {value}`"))).join(", ")
        }
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) if Some(items.len()) == every_choice => "all".into(),
        Value::String(text) if text.is_empty() => "none".into(),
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
        (_, "object") => "a table".into(),
        (_, "array") if rules["items"]["type"] == "object" => format!("up to {} tables", rules["maxItems"]),
        (_, "array") => format!("a list: {}", allowed(&rules["items"])),
        (_, "boolean") => "`true`, `false`".into(),
        (_, "string") => "text".into(),
        (_, "integer") if rules["maximum"].is_null() => "whole numbers".into(),
        _ => format!("{} to {}", shown(&rules["minimum"]), shown(&rules["maximum"])),
    }
}
