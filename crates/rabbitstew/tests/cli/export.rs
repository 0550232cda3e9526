//! A champion's file is all that it takes to see its bouts again, and a bad input costs nothing.

use serde_json::Value;

use crate::desk::{Desk, SMALL};

const LOG: &str = r#"{"name": "n", "timeStep": 1, "objects": [{"name": "it", "mesh": "cube"}], "frames": [
    {"it": {"t": [0, 0, 0]}},
    {"it": {"t": [1, 2, 3]}}
]}"#;

/// A desk with nothing on it but one champion.
fn with_champion(population: &str) -> Desk {
    let (origin, desk) = (Desk::new(), Desk::new());
    origin.ok(&format!("{SMALL} --out r"));
    desk.write("c.json", origin.read(&format!("r/champions/{population}-r1.json")));
    desk
}

/// What Review's viewer needs, or it refuses the log or drops some of its motion.
pub(crate) fn assert_opens_in_review(log: &Value) {
    assert!(log["name"].is_string() && log["timeStep"].as_f64().unwrap() > 0.0);
    let mut names = std::collections::BTreeSet::new();
    for object in log["objects"].as_array().unwrap() {
        let name = object["name"].as_str().unwrap();
        assert!(
            names.insert(name) && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)),
            "{name}"
        );
        assert!(["cube", "sphere", "cylinder"].contains(&object["mesh"].as_str().unwrap()));
        let first = &log["frames"][0][name];
        assert!(
            object["static"] == true || (first["t"].is_array() && first["r"].is_array()),
            "{name} is not in frame 0"
        );
    }
    assert!(!names.is_empty());
}

#[test]
fn a_champions_bouts_add_up_to_the_score_in_its_file() {
    for population in ["holistic", "conventional"] {
        let desk = with_champion(population);
        let scores = [1, 2].map(|bout| {
            assert_eq!(desk.ok(&format!("export c.json -o log.json --bout {bout}")).err, "");
            let log = desk.json("log.json");
            assert_opens_in_review(&log);
            assert_eq!(log["frames"].as_array().unwrap().len(), 51);
            log["rabbitstew"]["contestants"][0]["score"].as_f64().unwrap()
        });
        assert_eq!(Some((scores[0] + scores[1]) / 2.0), desk.json("c.json")["score"].as_f64());
    }
}

#[test]
fn a_champion_can_be_seen_alone_from_new_headings() {
    let desk = with_champion("conventional");
    let logs = [1, 2].map(|seed| {
        desk.ok(&format!("export c.json -o log.json --alone --seed {seed}"));
        desk.json("log.json")
    });
    assert_eq!(logs[0]["rabbitstew"]["contestants"].as_array().unwrap().len(), 1);
    assert_ne!(logs[0]["frames"][0], logs[1]["frames"][0]);

    // Y is up, and a wheel is a cylinder along its own Y with its axle level.
    let wheel = logs[0]["objects"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "conventional-left-wheel")
        .unwrap();
    assert_eq!(wheel["scale"], serde_json::json!([0.0975, 0.048, 0.0975]));
    let [x, _, z, _]: [f64; 4] = serde_json::from_value(wheel["rotation"].clone()).unwrap();
    assert!(
        (wheel["translation"][1].as_f64().unwrap() - 0.0975).abs() < 1e-3
            && (1.0 - 2.0 * (x * x + z * z)).abs() < 0.01
    );
}

#[test]
fn a_broken_champion_or_a_bad_destination_is_refused() {
    let desk = with_champion("holistic");
    let text = desk.read("c.json");
    desk.ok("export c.json -o log.json");
    desk.refuses("export log.json -o ./log.json", "is an input, and would be lost");
    desk.refuses("export c.json log.json -o out.glb", "holds one replay");
    desk.refuses("export c.json -o c.json", "is an input, and would be lost");
    desk.refuses("export c.json -o out.mp3", "use .html, .png, .gif, .mp4, .webm, .glb, .gltf, .bvh");
    desk.refuses("export c.json -o nowhere/out.json", "cannot be written");
    desk.refuses("export c.json -o out.json --bout 3", "only 2 bouts");
    for (damaged, words) in [
        (text[..text.len() / 2].to_owned(), "the file is cut short"),
        (String::new(), "is empty"),
        (text.replacen("\"format\": 2", "\"format\": 3", 1), "needs a newer Rabbitstew"),
        (text.replacen("\"seconds\": 2.0", "\"seconds\": 1e9", 1), "in world.seconds: seconds must be from"),
        (text.replacen("\"to\": ", "\"to\": 9", 1), "in genome: node"),
    ] {
        desk.write("bad.json", damaged);
        desk.refuses("export bad.json -o log.json", words);
    }
    desk.write("edited.json", text.replacen("\"score\": ", "\"score\": -", 1));
    assert!(desk.ok("export edited.json -o out.json").err.contains("no longer earns the score"));
}

#[test]
fn a_broken_log_is_refused_with_its_frame_and_object() {
    let desk = Desk::new();
    desk.write("a.json", LOG.replace("[1, 2, 3]", "[1, 2]"));
    desk.write("b.json", LOG.replace("[1, 2, 3]", "[1, NaN, 3]"));
    desk.write("kept.glb", "precious");
    for command in ["export FILE -o kept.glb --force", "view FILE"] {
        desk.refuses(
            &command.replace("FILE", "a.json"),
            r#"a.json: frame 1, object "it": t: expected 3 numbers"#,
        );
        desk.refuses(
            &command.replace("FILE", "b.json"),
            r#"b.json:3: frame 1, object "it": JSON has no NaN"#,
        );
        desk.refuses(&command.replace("FILE", "c.json"), "c.json: cannot be read: No such file");
    }
    desk.write("empty/notes.json", "{}");
    desk.refuses("view empty", "holds no replay or champion");
}

#[test]
fn a_log_past_the_limit_is_refused_unread() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("huge.json")).unwrap().set_len(1 << 40).unwrap();
    assert!(desk.attempt("export huge.json -o a.glb").err.contains("larger than the limit of 256 MB"));
}

#[test]
fn a_log_cannot_draw_in_a_mesh_from_outside_its_folder() {
    let desk = Desk::new();
    desk.write("m.stl", "solid\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendsolid");
    desk.write("beside.json", LOG.replace("cube", "m.stl"));
    desk.ok("export beside.json -o out.glb");
    for address in ["../m.stl".into(), "%2e%2e/m.stl".into(), desk.path("m.stl").display().to_string()] {
        desk.write("logs/a.json", LOG.replace("cube", &address));
        desk.refuses("export logs/a.json -o out.glb", "is outside the log's folder");
    }
    std::fs::rename(desk.path("out.glb"), desk.path("m.glb")).unwrap();
    desk.write("uses.json", LOG.replace("cube", "m.glb"));
    assert!(desk.attempt("export uses.json -o m.glb --force").err.contains("is an input, and would be lost"));
}
