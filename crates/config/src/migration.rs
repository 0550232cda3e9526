//! Gives the studies, champions and snapshots of format 1 the settings that were usual then.

use serde_json::{Value, json};

/// The format number of the studies, champions and snapshots that had the old defaults.
pub(crate) const FIRST_FORMAT: u32 = 1;

/// Completes a `world` table. `has_key` says which keys its kind has.
pub(crate) fn complete_world(table: &mut Value, has_key: impl Fn(&Value, &str) -> bool) {
    for key in ["spinning_friction", "rolling_friction", "motor_variation", "timestep_variation"] {
        if has_key(table, key) {
            complete(table, json!({ key: 0.0 }));
        }
    }
}

/// Completes a `body` or a `brain` table.
pub(crate) fn complete_robot(table: &mut Value) {
    let settings = match table["kind"].as_str() {
        Some("graph") => json!({
            "overlap": 1.0, "symmetric": false, "least_parts": 2, "mutation": "sims",
            "wheels": true, "motor": "torque", "size_ratio": 3.0, "shapes": ["box", "sphere", "cylinder"],
        }),
        Some("file") => json!({
            "keyframe": "none", "about_pose": false, "effort": 0.0, "base": "omitted", "own_friction": false,
            "max_timestep": 0.02,
        }),
        Some("neural-graph") => json!({ "rhythm": false, "mutation": "sims" }),
        _ => return,
    };
    complete(table, settings);
}

/// Completes all the tables of a study, if the study is of format 1.
pub fn complete_study(study: &mut Value, has_key: impl Fn(&Value, &str) -> bool) {
    if study["format"] != FIRST_FORMAT {
        return;
    }
    study.get_mut("world").into_iter().for_each(|world| complete_world(world, &has_key));
    let populations = study.get_mut("populations").and_then(Value::as_object_mut).into_iter().flatten();
    for (_, population) in populations {
        complete(population, json!({ "search": { "kind": "sims" } }));
        for (key, table) in population.as_object_mut().into_iter().flatten() {
            match key.as_str() {
                "body" | "brain" => complete_robot(table),
                "learning" => complete(table, json!({ "kind": "hill-climb" })),
                _ => {}
            }
        }
    }
}

fn complete(table: &mut Value, settings: Value) {
    if let (Value::Object(table), Value::Object(settings)) = (table, settings) {
        for (key, value) in settings {
            table.entry(key).or_insert(value);
        }
    }
}
