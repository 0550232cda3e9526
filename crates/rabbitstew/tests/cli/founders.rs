//! Saved robots found a population as the robots that they were.

use std::collections::BTreeSet;

use crate::desk::Desk;

const BARE: &str = r#"
generations = 1
records.snapshots = [1]
world = { kind = "walk", seconds = 1, heading_degrees = 0 }
analysis = { trials = 1, audit = false }

[populations.p]
size = 6
body = { kind = "graph" }
brain = { kind = "oscillator" }
"#;

/// With a run in `old`, whose robots have other motors than the default.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", BARE);
    let search = "--set populations.p.search.kind=nsga2";
    desk.ok(&format!("run s.toml --out old --set populations.p.body.motor=position {search}"));
    desk
}

#[test]
fn a_founder_of_any_file_scores_what_it_did_and_without_mutation_is_only_copied() {
    let desk = desk();
    let score = desk.json("old/champions/p-r1.json")["score"].as_f64().unwrap();
    for (folder, file) in [("champions", "p-r1"), ("snapshots", "p-r1-g0001"), ("elites", "p-r1")] {
        let founders = format!("--set populations.p.founders=[old/{folder}/{file}.json]");
        let said =
            desk.ok(&format!("run s.toml --out {folder} {founders} --set populations.p.search.mutation=0"));
        assert!(!said.err.contains("warning"), "{}", said.err);
        assert_eq!(desk.numbers(&format!("{folder}/generations.csv"), "best"), [score]);
    }
    assert_eq!(desk.numbers("champions/snapshots.csv", "score"), [score; 6]);
    assert!(desk.table("champions/snapshots.csv").iter().all(|row| row["operator"] == "loaded"));
    desk.ok("run champions/study.toml --out again");
    assert!(desk.results("champions") == desk.results("again"));
}

#[test]
fn mutants_of_a_founder_are_not_marked_as_loaded() {
    let desk = desk();
    desk.ok("run s.toml --out r --set populations.p.founders=[old/champions/p-r1.json]");
    let marks = BTreeSet::from_iter(
        desk.table("r/snapshots.csv")
            .into_iter()
            .map(|row| (row["id"] == "1000001", row["operator"].clone())),
    );
    assert_eq!(marks, BTreeSet::from([(true, "loaded".to_owned()), (false, "mutation".to_owned())]));
}

#[test]
fn settings_that_differ_from_a_founders_are_named() {
    let desk = desk();
    let check = "check s.toml --set populations.p.founders=[old/champions/p-r1.json] --set";
    for (setting, words) in [
        (
            "populations.p.body.motor=torque",
            "p-r1.json: body.motor was \"position\", and is now \"torque\"\n",
        ),
        ("format=1", "body.motor was \"position\", and is now \"torque\"\n"),
        ("world.control_period=0.04", "world.control_period was 0.02, and is now 0.04\n"),
    ] {
        let said = desk.ok(&format!("{check} {setting}")).err;
        assert!(said.contains(words), "{said}");
    }
    let mut snapshot = desk.json("old/snapshots/p-r1-g0001.json");
    snapshot.as_object_mut().unwrap().remove("body");
    desk.write("bare.json", snapshot.to_string());
    assert!(
        desk.ok("check s.toml --set populations.p.founders=[bare.json]")
            .err
            .contains("does not say what settings")
    );
}
