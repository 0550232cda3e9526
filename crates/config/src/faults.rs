//! The error for a study that cannot be built, which lists every mistyped key and value at once.

use base::Invalid;
use serde_json::Value;

use crate::error::Error;
use crate::kinds::Kinds;
use crate::settings::schema;
use crate::source::Source;
use crate::{sweep, varying};

/// Bounds the length of the error, and the time to find its faults.
const MOST_FAULTS: usize = 20;

/// Gives a line to the fault that stopped the build, and one to each other fault that the schema shows.
pub(crate) fn refusal(first: Invalid, source: &Source, kinds: &Kinds) -> Error {
    // The keys of a newer format are unknown, but they are no mistakes.
    let mut others =
        if first.path == ["format"] { Vec::new() } else { schema_faults(&source.settings, kinds) };
    others.retain(|other| other.path != first.path);
    let line = |fault| source.locate(&if_misplaced(fault, &source.settings["world"], kinds)).to_string();
    Error::Input(Vec::from_iter(std::iter::once(first).chain(others).map(line)).join("\n"))
}

/// The faults in the first condition that no other fault can have caused. Each is found by taking out the one before.
fn schema_faults(study: &Value, kinds: &Kinds) -> Vec<Invalid> {
    let Some(variant) = sweep::variants(study).ok().and_then(|all| all.into_iter().next()) else {
        return Vec::new();
    };
    let Ok(mut settings) = variant.settings(study) else { return Vec::new() };
    let (schema, mut faults) = (schema(kinds), Vec::new());
    for _ in 0..MOST_FAULTS {
        let mut filled = settings.clone();
        let Err(fault) = varying::validate("the study", &[], &mut filled, &schema) else { break };
        let Some((_, table)) = fault.path.split_last() else { break };
        // A table may lack only what was taken out, and one that names no kind may get another from the world.
        let is_certain = at(&settings, &fault.path)
            .is_some_and(|it| !it.is_object() || is_unknown_key(&fault))
            && at(&settings, table).map(|it| it.get("kind").is_some())
                == at(&filled, table).map(|it| it.get("kind").is_some());
        remove(&mut settings, &fault.path);
        faults.extend(is_certain.then(|| variant.blame(fault, study)));
    }
    faults
}

fn at<'a>(settings: &'a Value, path: &[String]) -> Option<&'a Value> {
    settings.pointer(&pointer(path))
}

/// Takes a key out. An item takes its list with it, and a kind takes its table, whose keys depend on it.
fn remove(settings: &mut Value, path: &[String]) {
    let Some((key, outer)) = path.split_last() else { return };
    match settings.pointer_mut(&pointer(outer)) {
        Some(Value::Object(table)) if key != "kind" => drop(table.shift_remove(key)),
        _ => remove(settings, outer),
    }
}

/// A path as a JSON pointer, by RFC 6901.
fn pointer(path: &[String]) -> String {
    path.iter().flat_map(|step| ["/".into(), step.replace('~', "~0").replace('/', "~1")]).collect()
}

fn is_unknown_key(fault: &Invalid) -> bool {
    fault.path.last().is_some_and(|key| fault.message.starts_with(&format!("unknown key \"{key}\";")))
}

/// Says where an unknown key belongs, if the `world` has it. A line added at the end of a file lands in the last table.
fn if_misplaced(fault: Invalid, world: &Value, kinds: &Kinds) -> Invalid {
    let Some(key) = fault.path.last().filter(|key| kinds.worlds.has_key(world, key)) else { return fault };
    if !is_unknown_key(&fault) || fault.path.iter().any(|it| it.starts_with("world")) {
        return fault;
    }
    Invalid { message: format!("unknown key \"{key}\"; it belongs in [world], as world.{key}"), ..fault }
}
