//! Holds settings against their schema, with messages for people. It knows the part of JSON Schema
//! that our settings generate.

use serde_json::{Map, Value};

use crate::{Invalid, spelling, suggestion};

/// Keys that land in the last table when they are added at the end of a file.
const TOP_LEVEL: [&str; 4] = ["format", "seed", "replicates", "generations"];

/// Checks `value`, which is known by `name`. A whole number written as 60.0 becomes 60, and a kind or a choice takes
/// the schema's letter case.
pub fn validate(name: &str, value: &mut Value, schema: &Value) -> Result<(), Invalid> {
    if let Some(choices) = choices(schema) {
        let (typed, words) = (value.as_str().unwrap_or_default(), || choices.iter().map(|choice| choice.0));
        let refusal = || format!("{name} cannot be {}; {}", shown(value), suggestion(typed, words()));
        *value = spelling(typed, words()).ok_or_else(|| Invalid::new(refusal()))?.into();
        return Ok(());
    }
    match (schema["type"].as_str().unwrap_or_default(), value) {
        ("object", Value::Object(table)) if schema["oneOf"].is_array() => kind(name, table, schema),
        ("object", Value::Object(table)) => keys(name, table, schema),
        ("array", Value::Array(items)) => {
            count(name, items.len(), [&schema["minItems"], &schema["maxItems"]], "values")?;
            let name = format!("a value in {name}");
            let mut items = items.iter_mut().enumerate();
            items.try_for_each(|(index, item)| {
                validate(&name, item, &schema["items"]).map_err(|it| it.within(index))
            })
        }
        ("string", Value::String(text)) => {
            count(name, text.chars().count(), [&schema["minLength"], &schema["maxLength"]], "characters")
        }
        ("integer" | "number", value @ Value::Number(_)) => number(name, value, schema),
        ("boolean", Value::Bool(_)) | ("", _) => Ok(()),
        (wanted, value) => Err(wrong_type(name, value, wanted, schema)),
    }
}

/// The words that a schema allows, each with its description, if it is a choice among words.
pub fn choices(schema: &Value) -> Option<Vec<(&str, &str)>> {
    if let Some(words) = schema["enum"].as_array() {
        return words.iter().map(|word| Some((word.as_str()?, ""))).collect();
    }
    let options = schema["oneOf"].as_array()?.iter();
    options.map(|it| Some((it["const"].as_str()?, it["description"].as_str().unwrap_or_default()))).collect()
}

/// The schemas of a table's kinds, by name.
pub fn kinds(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    schema["oneOf"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|kind| Some((kind["properties"]["kind"]["const"].as_str()?, kind)))
}

/// The schemas of a table's key, in each of its kinds, or the schema of a list's items.
pub fn within<'a>(schema: &'a Value, step: &str) -> impl Iterator<Item = &'a Value> {
    let forms = kinds(schema).map(|kind| kind.1).chain([schema]);
    forms.filter_map(move |it| {
        it["properties"].get(step).or(it.get("additionalProperties")).or(it.get("items"))
    })
}

fn kind(name: &str, table: &mut Map<String, Value>, schema: &Value) -> Result<(), Invalid> {
    let (all, names) = (schema, || kinds(schema).map(|kind| kind.0));
    if let Some(usual) = schema["default"].get("kind") {
        table.entry("kind").or_insert_with(|| usual.clone());
    }
    let Some(given) = table.get("kind") else {
        let message = format!("{name} needs a kind; {}", suggestion("", names()));
        // A misspelt `kind` is the likelier fault, and has a line of its own.
        let misspelt = table.keys().find(|key| suggestion(key, ["kind"]).starts_with("did you mean"));
        return Err(misspelt.map_or(Invalid::new(message), |key| unknown_key(key, ["kind"])));
    };
    let meant = given.as_str().and_then(|typed| spelling(typed, names()));
    match kinds(schema).find(|kind| meant == Some(kind.0)) {
        Some((kind, schema)) => {
            table["kind"] = kind.into();
            keys(name, table, schema).map_err(|fault| of_another_kind(fault, name, table, all))
        }
        None => {
            let hint = suggestion(given.as_str().unwrap_or_default(), names());
            Err(Invalid::at("kind", format!("unknown kind of {name} {}; {hint}", shown(given))))
        }
    }
}

/// Whoever changes a kind may leave behind a key of the old one, which is no slip of spelling.
fn of_another_kind(fault: Invalid, name: &str, table: &Map<String, Value>, schema: &Value) -> Invalid {
    let [key] = &fault.path[..] else { return fault };
    let owners: Vec<&str> =
        kinds(schema).filter(|kind| kind.1["properties"].get(key).is_some()).map(|it| it.0).collect();
    if owners.is_empty() || owners.iter().any(|&owner| table["kind"] == owner) {
        return fault;
    }
    Invalid::at(
        key,
        format!(
            "unknown key \"{key}\" for a {name} of kind {1}; it is a key of {}. Leave it out or, with --set, give the whole table, as in {name}={{kind={1}}}",
            owners.join(", "),
            table["kind"]
        ),
    )
}

fn keys(name: &str, table: &mut Map<String, Value>, schema: &Value) -> Result<(), Invalid> {
    let known = schema["properties"].as_object();
    for (key, value) in table.iter_mut() {
        let rules = known.and_then(|known| known.get(key)).unwrap_or(&schema["additionalProperties"]);
        if rules == false {
            let known = known.into_iter().flat_map(Map::keys).map(String::as_str);
            return Err(if TOP_LEVEL.contains(&key.as_str()) {
                misplaced(key)
            } else {
                unknown_key(key, known)
            });
        }
        validate(key, value, rules).map_err(|fault| fault.within(key))?;
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|&key| !table.contains_key(key)) {
        Some(key) => Err(Invalid::new(format!("{name} needs the key \"{key}\""))),
        None => Ok(()),
    }
}

fn misplaced(key: &str) -> Invalid {
    Invalid::at(
        key,
        format!("unknown key \"{key}\"; it belongs at the top of the file, above the first [table]"),
    )
}

fn unknown_key<'a>(key: &str, known: impl IntoIterator<Item = &'a str>) -> Invalid {
    Invalid::at(key, format!("unknown key \"{}\"; {}", key.escape_debug(), suggestion(key, known)))
}

fn number(name: &str, value: &mut Value, schema: &Value) -> Result<(), Invalid> {
    let (least, most) = (&schema["minimum"], &schema["maximum"]);
    let number = value.as_f64().unwrap_or_default();
    if least.as_f64().is_some_and(|least| number < least) || most.as_f64().is_some_and(|most| number > most) {
        return Err(Invalid::new(format!(
            "{name} must be from {} to {}, not {}",
            shown(least),
            shown(most),
            shown(value)
        )));
    }
    if schema["type"] == "integer" && value.is_f64() {
        if number.fract() != 0.0 {
            return Err(Invalid::new(format!("{name} must be a whole number, not {value}")));
        }
        *value = (number as i64).into();
    }
    Ok(())
}

fn count(name: &str, count: usize, bounds: [&Value; 2], things: &str) -> Result<(), Invalid> {
    let wanted = match bounds.map(|bound| bound.as_u64().map(|it| it as usize)) {
        [Some(least), Some(most)] if least == most && count != least => format!("{least}"),
        [Some(least), _] if count < least => format!("{least} or more"),
        [_, Some(most)] if count > most => format!("at most {most}"),
        _ => return Ok(()),
    };
    Err(Invalid::new(format!("{name} must have {wanted} {things}, not {count}")))
}

fn wrong_type(name: &str, value: &Value, wanted: &str, schema: &Value) -> Invalid {
    let wanted = match (wanted, value) {
        ("object", Value::String(kind)) if schema["oneOf"].is_array() => {
            format!("a table, such as {{ kind = {kind:?} }}")
        }
        ("object", _) => "a table".into(),
        ("array", _) => "a list in square brackets".into(),
        ("string", _) => "text in quotes".into(),
        ("boolean", _) => "true or false, without quotes".into(),
        (_, Value::String(_)) => "a number, without quotes or units".into(),
        _ => "a number".into(),
    };
    Invalid::new(format!("{name} must be {wanted}, not {}", shown(value)))
}

/// A value, briefly.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "a table".into(),
        value => value.to_string().trim_end_matches(".0").chars().take(60).collect(),
    }
}

/// A whole value as people would say it: 8.0 is 8, and a table that has only a kind is that kind.
pub fn worded(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(worded).collect::<Vec<_>>().join(", ")),
        Value::Object(table) if table.len() == 1 && table.contains_key("kind") => worded(&table["kind"]),
        Value::Object(table) => {
            let mut entries: Vec<_> =
                table.iter().map(|(key, it)| format!("{key} = {}", worded(it))).collect();
            entries.sort();
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string().trim_end_matches(".0").to_owned(),
    }
}
