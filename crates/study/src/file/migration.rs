//! Gives the studies, champions and snapshots of format 1 the settings that they had no keys for.

use serde_json::Value;

/// The last format without these keys, for each of those files.
pub(crate) const FIRST_FORMAT: u32 = 1;

const WORLD: [(&str, f64); 4] = [
    ("spinning_friction", 0.0),
    ("rolling_friction", 0.0),
    ("motor_variation", 0.0),
    ("timestep_variation", 0.0),
];
const GRAPH: [(&str, f64); 1] = [("overlap", 1.0)];

/// Completes a `world` table. `has_key` says which keys its kind has.
pub(crate) fn complete_world(table: &mut Value, has_key: impl Fn(&Value, &str) -> bool) {
    let keys = Vec::from_iter(WORLD.into_iter().filter(|(key, _)| has_key(table, key)));
    complete(table, &keys);
}

pub(crate) fn complete_body(table: &mut Value) {
    if table["kind"] == "graph" {
        complete(table, &GRAPH);
    }
}

/// Completes all the tables of a study, if it is of that format.
pub(crate) fn complete_study(study: &mut Value, has_key: impl Fn(&Value, &str) -> bool) {
    if study["format"] == FIRST_FORMAT {
        study.get_mut("world").into_iter().for_each(|world| complete_world(world, &has_key));
        let populations = study.get_mut("populations").and_then(Value::as_object_mut).into_iter().flatten();
        populations.filter_map(|(_, population)| population.get_mut("body")).for_each(complete_body);
    }
}

fn complete(table: &mut Value, keys: &[(&str, f64)]) {
    if let Some(table) = table.as_object_mut() {
        for &(key, value) in keys {
            table.entry(key).or_insert(value.into());
        }
    }
}
