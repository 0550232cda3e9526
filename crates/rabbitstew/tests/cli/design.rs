//! What makes a comparison fair: a main outcome that is named beforehand, a body that is kept fixed, and robots alone.

use std::collections::BTreeSet;

use crate::desk::Desk;

const STUDY: &str = r#"
replicates = 6
generations = 2
world = { kind = "contest", seconds = 0.4, start_distance = 0.5 }
analysis = { trials = 2, milestones = 0, audit = false, panel = 2 }
champions = { top = 1, replays = "none" }
main_outcome = { populations = ["c", "a"], measure = "head-to-head" }
populations.a = { size = 4, body.kind = "ball", brain.kind = "dense" }
populations.b = { size = 4, body.kind = "ball", brain.kind = "dense" }
populations.c = { size = 4, body.kind = "ball", brain.kind = "cgp" }
"#;

#[test]
fn the_main_outcome_is_corrected_alone_comes_first_and_cannot_be_changed() {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    assert!(desk.ok("run s.toml --out r").out.starts_with("Main outcome: "));
    let tests = desk.table("r/comparisons.csv");
    let main = Vec::from_iter(tests.iter().filter(|row| row["main"] == "true"));
    assert_eq!((tests.len(), main.len()), (6, 1));
    assert_eq!(
        ["population_a", "population_b", "measure"].map(|it| &*main[0][it]),
        ["a", "c", "head-to-head"]
    );
    assert_eq!(main[0]["p"], main[0]["p_holm"]);
    desk.refuses(
        "run s.toml --out r --set main_outcome.measure=outcome",
        "main_outcome.measure was \"head-to-head\"",
    );
    desk.refuses("check s.toml --set main_outcome.populations=[a,d]", "there is no population \"d\"");
    desk.refuses(
        "check s.toml --set main_outcome.measure=evaluations-to-target",
        "there is no budget.target",
    );
}

#[test]
fn a_champions_arrival_alone_is_when_its_trace_first_comes_near_the_centre() {
    let desk = Desk::new();
    desk.write("s.toml", crate::desk::TINY);
    desk.ok(
        "run s.toml --out r --set world.seconds=3 --set world.heading_degrees=0 --set populations.a.size=30 \
         --set world.motor_variation=0 --set world.timestep_variation=0",
    );
    desk.ok("export r/champions/a-r1.json --alone -o trace.csv");
    let [time, x, y] =
        ["time", "champion.centre.x", "champion.centre.y"].map(|it| desk.numbers("trace.csv", it));
    let first = (0..time.len()).find(|&row| x[row] * x[row] + y[row] * y[row] < 0.25 * 0.25).unwrap();
    let late = desk.numbers("r/outcomes.csv", "alone_arrival")[0] - time[first];
    assert!((-0.005..0.025).contains(&late), "{late}");
}

#[test]
fn each_run_keeps_one_body_of_its_own_while_its_brains_differ() {
    for (brain, search) in [("neural-graph", "sims"), ("recurrent", "afpo")] {
        let desk = Desk::new();
        let own = format!(
            "size = 12\none_body = true\nbody.kind = 'graph'\nbrain.kind = '{brain}'\nsearch.kind = '{search}'"
        );
        let shared = "replicates = 2\nanalysis = { trials = 1, audit = false }\nrecords.snapshot_every = 1";
        desk.write(
            "s.toml",
            format!("{shared}\nworld = {{ kind = 'walk', seconds = 0.5 }}\n[populations.a]\n{own}"),
        );
        desk.runs_alike_when_resumed("run s.toml", 4);
        desk.ok("run s.toml --generations 4 --out r");
        let rows = desk.table("r/snapshots.csv");
        let distinct = |column: &str| {
            BTreeSet::from_iter(rows.iter().map(|row| &row[column]).filter(|it| !it.is_empty())).len()
        };
        assert!(distinct("body") == 2 && distinct("score") > 20, "{} bodies", distinct("body"));
        desk.refuses("check s.toml --set populations.a.body.kind=ball", "one_body has no effect");
    }
}

#[test]
fn the_defaults_of_a_body_that_evolves_depend_on_its_world_and_on_the_format() {
    let desk = Desk::new();
    for (format, world, body, shapes, search, mutation) in [
        (2, "walk", "graph", Some(1), "tournament", "gentle"),
        (2, "follow", "graph", Some(3), "sims", "gentle"),
        (1, "walk", "graph", Some(3), "sims", "sims"),
        (2, "walk", "pioneer", None, "sims", "sims"),
    ] {
        let name = format!("{world}-{body}-{format}");
        desk.write(
            "s.toml",
            format!(
                "format = {format}\ngenerations = 1\nanalysis = {{ trials = 2, audit = false }}\n\
                 world = {{ kind = '{world}', seconds = 0.2 }}\n\
                 populations.a = {{ size = 3, body.kind = '{body}', brain.kind = 'neural-graph' }}"
            ),
        );
        desk.ok(&format!("run s.toml --out {name}"));
        let champion = desk.json(&format!("{name}/champions/a-r1.json"));
        assert_eq!(champion["body"]["shapes"].as_array().map(Vec::len), shapes, "{name}");
        assert_eq!(champion["brain"]["mutation"], mutation, "{name}");
        assert!(desk.read(&format!("{name}/study.toml")).contains(&format!("kind = \"{search}\"")), "{name}");
    }
}

#[test]
fn new_brains_keep_a_champions_body_and_lose_its_gait() {
    let desk = Desk::new();
    let shared = "analysis = { trials = 1, audit = false }\nrecords.snapshots = [1]";
    let own = "size = 20\nbody.kind = 'graph'\nbrain.kind = 'neural-graph'";
    desk.write(
        "s.toml",
        format!("{shared}\nworld = {{ kind = 'walk', seconds = 2 }}\n[populations.a]\n{own}"),
    );
    desk.ok("run s.toml --generations 12 --out evolved");
    let again = "run s.toml --set populations.a.founders=[evolved/champions/a-r1.json] --set populations.a.one_body=true";
    desk.ok(&format!("{again} --generations 1 --out kept"));
    let renewed = format!("{again} --set populations.a.new_brains=true");
    desk.ok(&format!("{renewed} --generations 1 --out renewed"));
    desk.runs_alike_when_resumed(&renewed, 3);

    let [kept, renewed] = ["kept", "renewed"].map(|it| desk.table(&format!("{it}/snapshots.csv")));
    assert!(renewed.iter().all(|row| row["body"] == kept[0]["body"] && row["operator"] == "random"));
    let [kept, renewed] =
        ["kept", "renewed"].map(|it| desk.numbers(&format!("{it}/generations.csv"), "median")[0]);
    assert!(renewed < kept / 2.0, "{renewed} against {kept}");
    desk.refuses("check s.toml --set populations.a.new_brains=true", "new_brains has no effect");
}

#[test]
fn a_founder_reads_its_sensors_in_the_order_that_it_evolved_with() {
    let desk = Desk::new();
    let study = |sensors: [&str; 2]| {
        let sensors =
            sensors.map(|it| format!("sensors.{it} = {{ kind = 'state', of = '{it}' }}")).join(", ");
        format!(
            "generations = 1\nworld = {{ kind = 'flock', seconds = 0.2, robots = 2 }}\nanalysis.trials = 1
            populations.a = {{ size = 2, body = {{ kind = 'rover', {sensors} }}, brain.kind = 'dense' }}"
        )
    };
    desk.write("first.toml", study(["load", "bump"]));
    desk.write("second.toml", study(["bump", "load"]));
    desk.ok("run first.toml --out r");
    let founded =
        |study: &str, file: &str| format!("check {study}.toml --set populations.a.founders=[{file}]");
    for study in ["first", "second"] {
        let command = format!("run {study}.toml --set populations.a.founders=[r/champions/a-r1.json]");
        assert!(!desk.ok(&format!("{command} --out {study}")).err.contains("warning"));
        let champion = desk.json(&format!("{study}/champions/a-r1.json"));
        let sensors = champion["body"]["sensors"].as_object().unwrap();
        assert_eq!(Vec::from_iter(sensors.keys()), ["obstacles", "load", "bump"]);
    }
    // Founders that disagree cannot all have their order.
    desk.ok("run second.toml --out other");
    let mixed = founded("first", "r/champions/a-r1.json,other/champions/a-r1.json");
    desk.refuses(&mixed, "has the name and the genes of another file of founders");
    desk.write("renamed.json", desk.json("other/champions/a-r1.json").to_string());
    let mixed = founded("first", "r/champions/a-r1.json,renamed.json");
    assert!(desk.ok(&mixed).err.contains("body.sensors is in another order"));

    let mut champion = desk.json("r/champions/a-r1.json");
    champion.sort_all_objects();
    desk.write("sorted.json", champion.to_string());
    desk.refuses("evaluate sorted.json", "loses the order of body.sensors");
    desk.refuses(&founded("first", "sorted.json"), "loses the order of body.sensors");
}
