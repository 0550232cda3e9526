//! Soft robots from the command line: their files, their audit, and their pictures.

use crate::desk::Desk;

const STUDY: &str = "generations = 2\nanalysis = { trials = 1, audit = false }\n\
    [world]\nkind = 'evogym'\nseconds = 0.3\n\
    [populations.a]\nsize = 4\nbody = { kind = 'voxels' }\nbrain = { kind = 'oscillator' }\n";
const CHAMPION: &str = "r/champions/a-r1.json";

#[test]
fn a_champion_carries_its_own_robot_and_world_and_can_be_shown() {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    desk.ok("run s.toml --out r --set world.task=Carrier-v0");
    for output in ["robot.npz", "world.evogym.json", "a.png", "a.html", "a.glb", "a.csv"] {
        desk.ok(&format!("export {CHAMPION} -o {output}"));
    }
    let own = "--set world.task=Carrier-v0 --set world.path=world.evogym.json --set populations.a.body.path=robot.npz";
    desk.runs_alike_when_resumed(&format!("run s.toml {own}"), 3);
    let (first, second) = (desk.json(CHAMPION), desk.json("whole/champions/a-r1.json"));
    assert_eq!(first["measures"]["voxels"], second["measures"]["voxels"]);
    assert_eq!(
        desk.files("whole/bodies").into_values().next(),
        Some(std::fs::read(desk.path("robot.npz")).unwrap())
    );

    desk.write("alone.json", desk.read("whole/champions/a-r1.json"));
    ["robot.npz", "world.evogym.json"].iter().for_each(|it| std::fs::remove_file(desk.path(it)).unwrap());
    let scores: serde_json::Value =
        serde_json::from_str(&desk.ok("evaluate alone.json --trials 1 --json").out).unwrap();
    assert_eq!(scores[0]["score"], second["score"]);
}

#[test]
fn faults_in_worlds_and_bodies_are_named() {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    let world =
        |object: &str| format!(r#"{{"grid_width": 4, "grid_height": 1, "objects": {{"slab": {object}}}}}"#);
    for (object, words) in [
        (r#"{"indices": [0, 1], "types": [5], "neighbors": {}}"#, "\"slab\": it has 2 indices and 1 types"),
        (r#"{"indices": [0], "types": [9], "neighbors": {}}"#, "at index 0: 9 is no code"),
        (r#"{"indices": [4], "types": [5], "neighbors": {}}"#, "index 4 is outside the grid"),
        (r#"{"indices": [0, 1], "types": [5, 5], "neighbors": {}}"#, "disconnected"),
        (r#"{"indices": [0, 2], "types": [5, 5], "neighbors": {"0": [2]}}"#, "0 and 2 are neighbors, but"),
        (r#"{"indices": [0], "types": [3], "neighbors": {}}"#, "has actuators"),
        (r#"{"indices": [0]"#, "missing field"),
    ] {
        desk.write("w.json", world(object));
        desk.refuses("check s.toml --set world.path=w.json", words);
    }
    desk.write("w.json", world(r#"{"indices": [0], "types": [5], "neighbors": {}}"#));
    desk.write("text.npz", "3 4");
    for (change, words) in [
        ("world.path=w.json --set world.task=Pusher-v0", "needs an object named \"package\""),
        ("populations.a.body.path=w.json", "no actuator"),
        ("populations.a.body.path=text.npz", "is not a NumPy .npz file"),
        ("populations.a.body.size=[9,5] --set world.task=Climber-v0", "a grid of 9 by 5 would start inside"),
        ("populations.a.body.grid=[[3]] --set populations.a.body.size=[3,3]", "size has no effect"),
        ("world.task=Jumper-v0 --set world.finish=1", "has no finishing line"),
        ("populations.a.body.kind=graph", "needs a \"voxels\" body"),
    ] {
        desk.refuses(&format!("check s.toml --set {change}"), words);
    }
}

#[test]
fn a_jumper_that_sinks_into_the_floor_is_flagged_and_gains_nothing_where_contact_is_solid() {
    let desk = Desk::new();
    desk.write("sinker.json", include_str!("sinker.json"));
    let audit: serde_json::Value = serde_json::from_str(&desk.ok("audit sinker.json --json").out).unwrap();
    assert!(audit["flags"].as_array().unwrap().iter().any(|it| it["kind"] == "sinking"), "{audit}");
    let score = |change: &str| {
        let reply = desk.ok(&format!("evaluate sinker.json --trials 1 --json{change}"));
        serde_json::from_str::<serde_json::Value>(&reply.out).unwrap()[0]["score"].as_f64().unwrap()
    };
    let (open, solid) = (score(""), score(" --set world.contact=solid"));
    assert!(open > 100.0 && solid < 15.0, "{open} {solid}");
}
