//! Finds the keys of a log that would be read if their letter case were right.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::format::schema;

static SCHEMA: LazyLock<Value> = LazyLock::new(schema);

/// Each key as it is written, and as it should be.
type Slips<'a> = BTreeMap<&'a str, &'static str>;

pub(super) fn warning(head: &Map<String, Value>) -> Option<String> {
    let mut slips = Slips::new();
    search_keys(head, &SCHEMA, &mut slips);
    let named =
        Vec::from_iter(slips.iter().take(3).map(|(slip, key)| format!("\"{slip}\" (write \"{key}\")")));
    (!slips.is_empty()).then(|| format!("keys in another letter case are ignored: {}", named.join(", ")))
}

fn search<'a>(value: &'a Value, schema: &'static Value, slips: &mut Slips<'a>) {
    if !value.is_object() && !value[0].is_object() {
        return;
    }
    let target = schema["$ref"].as_str().and_then(|it| SCHEMA.pointer(it.trim_start_matches('#')));
    let branches = ["allOf", "anyOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    branches.chain(target).for_each(|schema| search(value, schema, slips));
    match value {
        Value::Object(keys) => search_keys(keys, schema, slips),
        Value::Array(items) => items.iter().for_each(|item| search(item, &schema["items"], slips)),
        _ => {}
    }
}

fn search_keys<'a>(keys: &'a Map<String, Value>, schema: &'static Value, slips: &mut Slips<'a>) {
    for (known, schema) in schema["properties"].as_object().into_iter().flatten() {
        match keys.get(known) {
            Some(value) => search(value, schema, slips),
            None => slips
                .extend(keys.keys().find(|it| it.eq_ignore_ascii_case(known)).map(|it| (&**it, &**known))),
        }
    }
}
