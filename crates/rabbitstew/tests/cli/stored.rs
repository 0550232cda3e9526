//! What users stored with any release opens whole. `tests/stored/` has a folder for each release that changed a format,
//! which is never edited: a study as it was typed, and the results folder that it gave, less its report.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::desk::Desk;

/// A desk with a copy of each stored study, as `study.toml` and `results`.
fn desks() -> Vec<Desk> {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let within = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let studies = within(&stored).flat_map(|release| within(&release).collect::<Vec<_>>());
    let desks: Vec<Desk> = studies
        .map(|study| {
            let desk = Desk::new();
            desk.files(study.to_str().unwrap()).iter().for_each(|(name, bytes)| desk.write(name, bytes));
            desk
        })
        .collect();
    assert!(desks.len() >= 2);
    desks
}

/// A later release may add columns.
#[test]
fn stored_runs_give_every_cell_of_their_tables_again() {
    for desk in desks() {
        let names = desk.files("results").into_keys().filter(|name| name.ends_with(".csv"));
        let tables: Vec<_> =
            names.map(|it| format!("results/{it}")).map(|it| (desk.table(&it), it)).collect();
        assert!(tables.len() >= 4);
        tables.iter().for_each(|(_, name)| fs::remove_file(desk.path(name)).unwrap());

        desk.ok("report results");
        for (old, name) in tables {
            let new = desk.table(&name);
            assert_eq!(old.len(), new.len(), "{name}");
            for (old, new) in old.iter().zip(&new) {
                assert!(old.iter().all(|(column, cell)| new[column] == *cell), "{name}: {old:?} is {new:?}");
            }
        }
    }
}

#[test]
fn a_stored_study_goes_on_from_where_it_ended() {
    for desk in desks() {
        let before = desk.numbers("results/generations.csv", "best");
        desk.ok("check results/study.toml");
        desk.ok("run study.toml --out results --generations 6 --across-revisions");
        desk.ok("verify results");
        let after = desk.numbers("results/generations.csv", "best");
        assert!(after.len() > before.len() && before.iter().all(|score| after.contains(score)));
    }
}

#[test]
fn stored_champions_are_played_again_and_stored_replays_keep_their_frames() {
    for desk in desks() {
        for (folder, is_played_again) in [("champions", true), ("replays", false)] {
            let names: Vec<String> = desk.files(&format!("results/{folder}")).into_keys().collect();
            assert!(!names.is_empty());
            for name in names {
                let path = format!("results/{folder}/{name}");
                let warnings = desk.ok(&format!("export {path} -o log.json")).err;
                assert!(warnings.is_empty() || warnings.contains("engine revision"), "{path}: {warnings}");
                let frames = |path: &str| desk.json(path)["frames"].as_array().unwrap().len();
                assert!(frames("log.json") > 1 && (is_played_again || frames("log.json") == frames(&path)));
            }
        }
    }
}

#[test]
fn stored_snapshots_found_a_population_with_all_their_robots() {
    let mut formats = BTreeSet::new();
    for desk in desks().iter().filter(|desk| desk.path("results/snapshots").exists()) {
        let names = Vec::from_iter(desk.files("results/snapshots").into_keys());
        let population = |name: &str| name.split_once("-r1-").unwrap().0.to_owned();
        let founders = |name: &String| {
            format!("--set populations.{}.founders=[results/snapshots/{name}]", population(name))
        };
        let founders = Vec::from_iter(names.iter().map(founders)).join(" ");
        desk.ok(&format!(
            "run study.toml --out again --generations 1 --set records.snapshots=[1] {founders}"
        ));

        let loaded = desk.table("again/snapshots.csv");
        // A population with `new_brains` takes only their bodies.
        for name in names.iter().filter(|name| population(name) != "retrained") {
            let stored = desk.json(&format!("results/snapshots/{name}"));
            let own = loaded
                .iter()
                .filter(|row| row["population"] == population(name) && row["operator"] == "loaded");
            assert_eq!(own.count(), stored["individuals"].as_array().unwrap().len(), "{name}");
            formats.insert(stored["format"].as_u64().unwrap());
        }
    }
    assert_eq!(formats, [1, 2].into());
}

#[test]
fn what_was_stored_keeps_its_own_settings_where_the_defaults_have_changed() {
    let desk = Desk::new();
    let study =
        "generations = 1\nworld = { kind = 'walk', seconds = 0.2 }\nanalysis = { trials = 1, audit = false }
                 populations.p = { size = 2, body.kind = 'graph', brain.kind = 'oscillator' }";
    let keys = ["motor_variation", "timestep_variation", "rolling_friction", "spinning_friction"];
    for (format, world, overlap) in [(1, [0.0; 4], 1.0), (2, [0.1, 1.5, 0.001, 0.005], 0.25)] {
        desk.write("s.toml", format!("format = {format}\n{study}"));
        desk.ok(&format!("run s.toml --out {format}"));
        let champion = desk.json(&format!("{format}/champions/p-r1.json"));
        assert_eq!(keys.map(|key| champion["world"][key].as_f64().unwrap()), world);
        assert_eq!(champion["body"]["overlap"], overlap);
        let found = json!(["symmetric", "wheels", "motor", "mutation"].map(|key| &champion["body"][key]));
        let expected = [json!([false, true, "torque", "sims"]), json!([true, false, "position", "gentle"])];
        assert_eq!(found, expected[format - 1]);
    }
    desk.write("s.toml", study);
    desk.refuses("run s.toml --out 1", "write format = 1");

    // A champion as format 1 had it earns the score of those settings.
    let mut champion = desk.json("1/champions/p-r1.json");
    champion["world"].as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
    let new_keys = ["overlap", "symmetric", "least_parts", "mutation"];
    champion["body"].as_object_mut().unwrap().retain(|key, _| !new_keys.contains(&key.as_str()));
    champion["format"] = 1.into();
    desk.write("old.json", champion.to_string());
    desk.ok("export old.json -o log.json");
    assert_eq!(desk.json("log.json")["rabbitstew"]["contestants"][0]["score"], champion["score"]);
}

/// Its motor cannot be told to stop.
#[test]
fn a_champion_that_an_earlier_engine_let_start_is_played_even_if_it_never_comes_to_rest() {
    let desk = Desk::new();
    desk.write(
        "r.xml",
        r#"<mujoco><worldbody><body pos="0 0 0.5"><freejoint/><geom type="box" size="0.2 0.2 0.5" mass="50"/>
        <body pos="0 0.3 0.3"><joint name="j" axis="0 1 0"/>
        <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.02" mass="0.2"/></body>
        </body></worldbody><actuator><velocity joint="j" kv="1" ctrlrange="1 3"/></actuator></mujoco>"#,
    );
    desk.write(
        "s.toml",
        "generations = 1\nworld = { kind = 'walk', seconds = 0.2, settle = false }
        analysis = { trials = 1, audit = false }
        populations.p = { size = 2, body = { kind = 'file', path = 'r.xml' }, brain.kind = 'oscillator' }",
    );
    desk.ok("run s.toml --out out");
    let mut champion = desk.json("out/champions/p-r1.json");
    champion["world"]["settle"] = true.into();
    desk.write("new.json", champion.to_string());
    desk.refuses("export new.json -o log.json", "cannot start");
    champion["engine"] = 2.into();
    desk.write("old.json", champion.to_string());
    desk.ok("export old.json -o log.json");
    assert!(desk.json("log.json")["frames"].as_array().unwrap().len() > 1);
}
