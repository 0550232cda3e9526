//! Lays changes over settings that are complete, as held-out tests and changed champions do.

use base::{Invalid, schema_of, suggestion};
use serde_json::{Value, json};

use crate::source::item;
use crate::varying::{Variables, is_expression};

/// A robot's `world`, `body` or `brain`, as `key` says, under the changes of all three.
pub(crate) fn changed(key: &str, usual: &Value, changes: &Value) -> Result<Value, Invalid> {
    let mut table = usual.clone();
    if let Some(own) = changes.get(key) {
        let merged = check_points(usual, own, changes).and_then(|()| merge(&mut table, own));
        merged.map_err(|fault| fault.within(key))?;
    }
    Ok(table)
}

/// The `cut` of an evolved robot with some more. If either is a choice, the result is a choice of each pair of lists.
pub(crate) fn further_cut(usual: &Value, more: &Value) -> Result<Value, Invalid> {
    let is_nothing = |cut: &Value| cut.is_null() || *cut == json!([]);
    if is_nothing(usual) || is_nothing(more) {
        return Ok(if is_nothing(more) { usual } else { more }.clone());
    }
    let check = |cut: &Value| Variables::extract(&mut cut.clone(), &schema_of::<Vec<String>>());
    check(usual).and(check(more)).map_err(|fault| fault.within("cut"))?;
    Ok(joined(usual, more))
}

fn joined(first: &Value, second: &Value) -> Value {
    match (first, second) {
        (Value::Array(first), Value::Array(second)) => first.iter().chain(second).cloned().collect(),
        (Value::Object(varied), other) | (other, Value::Object(varied)) => match varied.get("choice") {
            Some(Value::Array(lists)) => {
                json!({ "choice": Value::from_iter(lists.iter().map(|it| joined(it, other))) })
            }
            _ => joined(&varied["to"], other),
        },
        // Whichever is no list is refused later.
        (Value::Array(_), fault) | (fault, _) => fault.clone(),
    }
}

/// Refuses a new point that no other change names. Nothing would use it, so its name must be a slip.
fn check_points(usual: &Value, own: &Value, changes: &Value) -> Result<(), Invalid> {
    let names =
        |table: &Value| table["points"].as_object().into_iter().flat_map(|it| it.keys().cloned()).collect();
    let [known, given]: [Vec<String>; 2] = [usual, own].map(names);
    let text = changes.to_string().to_lowercase();
    let is_unused = |name: &&String| !known.contains(name) && text.matches(&name.to_lowercase()).count() == 1;
    match given.iter().find(is_unused).filter(|_| own.get("python").is_none()) {
        Some(name) => {
            let hint = suggestion(name, known.iter().map(String::as_str));
            let message =
                format!("the world has no point \"{name}\", and nothing would use a new one; {hint}");
            Err(Invalid::at(name, message).within("points"))
        }
        None => Ok(()),
    }
}

/// Changes some settings. A table changes only the keys that it has, or the items of a list that it names. It replaces a
/// table of another kind, since that table's defaults would not suit it.
fn merge(settings: &mut Value, changes: &Value) -> Result<(), Invalid> {
    let kind = |table: &Value| table["kind"].as_str().map(str::to_lowercase);
    let is_alike = kind(changes).is_none_or(|new| kind(settings) == Some(new));
    let is_within = is_alike && !is_expression(changes) && (settings.is_object() || settings.is_array());
    let Some(table) = changes.as_object().filter(|_| is_within) else {
        changes.clone_into(settings);
        return Ok(());
    };
    for (key, change) in table {
        let slot = match &mut *settings {
            Value::Array(items) => item(items, key).map_err(|why| Invalid::at(key, why))?,
            table => &mut table[key],
        };
        merge(slot, change).map_err(|fault| fault.within(key))?;
    }
    Ok(())
}
