//! Whatever is read is written as a log that Review opens, and with the same motion.

use serde_json::{Value, json};

use crate::read;

fn rewritten(log: &Value) -> Value {
    serde_json::from_str(&read(&log.to_string()).unwrap().0.write()).unwrap()
}

#[test]
fn frame_0_gains_all_that_moves_later_and_the_rest_becomes_static() {
    let log = rewritten(&json!({
        "timeStep": 1,
        "objects": [{ "name": "late", "mesh": "cube", "scale": [2, 2, 2] }, { "name": "idle", "mesh": "cube" }],
        "frames": [{}, {}, { "late": { "s": [3, 3, 3] } }, { "late": { "s": [3, 3, 3] } }],
    }));
    let scale = |side: f64| json!({ "late": { "s": [side, side, side] } });
    assert_eq!(log["frames"], json!([scale(2.0), {}, scale(3.0), {}]));
    assert_eq!((&log["objects"][0]["static"], &log["objects"][1]["static"]), (&Value::Null, &json!(true)));
    assert!(read(&log.to_string()).unwrap().1.is_empty(), "nothing is left to warn of");
}

#[test]
fn unsafe_names_are_replaced_and_kept_as_labels() {
    let names = ["a.1", "a_1", "a 1", "", "wheel"];
    let objects = names.map(|name| json!({ "name": name, "mesh": "cube" }));
    let frame: Value = (0..).zip(names).map(|(x, name)| (name, json!({ "t": [x, 0, 0] }))).collect();
    let log = rewritten(&json!({ "timeStep": 1, "objects": objects, "frames": [frame] }));
    for (index, safe) in ["a_1-2", "a_1", "a_1-3", "-2", "wheel"].into_iter().enumerate() {
        let object = &log["objects"][index];
        assert_eq!(object["name"], safe);
        assert_eq!(object["rabbitstew"]["label"].as_str().unwrap_or(safe), names[index]);
        assert_eq!(log["frames"][0][safe]["t"][0], index as f64);
    }
}

#[test]
fn other_peoples_keys_are_kept_and_a_finish_of_zero_stays_near_zero() {
    let log = rewritten(&json!({
        "timeStep": 1,
        "author": { "lab": 7 },
        "objects": [{ "name": "a", "mesh": "cube", "mass": 2, "material": { "metallic": 0, "map": "x" } }],
        "frames": [{}],
    }));
    assert_eq!((&log["author"]["lab"], &log["objects"][0]["mass"]), (&json!(7), &json!(2)));
    assert_eq!(log["objects"][0]["material"], json!({ "metallic": 0.001, "map": "x" }));
    assert_eq!(rewritten(&log), log);
}
