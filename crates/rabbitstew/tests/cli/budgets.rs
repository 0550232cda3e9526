//! Arms can be held to equal effort, stop at a target, start from what was saved, and be changed on the way.

use crate::desk::{Desk, TINY};

const SECOND: &str = "\n[populations.b]\nsize = 15\nbody.kind = \"pioneer\"\nbrain.kind = \"recurrent\"\n";

fn with_two() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", TINY.replace("generations = 6", "") + SECOND);
    desk
}

fn column(desk: &Desk, table: &str, name: &str) -> Vec<String> {
    desk.table(table).iter().map(|row| row[name].clone()).collect()
}

#[test]
fn populations_of_different_sizes_get_the_same_evaluations_or_seconds_and_no_more() {
    let desk = with_two();
    desk.ok("run s.toml --out e --set budget.evaluations=64");
    desk.ok("run s.toml --out s --set budget.seconds=120");
    assert_eq!(column(&desk, "e/outcomes.csv", "generations"), ["10", "4"]);
    assert_eq!(column(&desk, "e/outcomes.csv", "evaluations"), ["60", "60"]);
    assert_eq!(column(&desk, "s/outcomes.csv", "seconds"), ["120", "120"]);
    assert_eq!(desk.read("e/generations.csv"), desk.read("s/generations.csv"));
    desk.refuses(
        "run s.toml --set budget.evaluations=10",
        r#"one generation of "b" already takes 15 evaluations"#,
    );
}

#[test]
fn a_raised_budget_gives_what_it_would_have_given_from_the_start() {
    let desk = with_two();
    desk.ok("run s.toml --out grown --set budget.evaluations=60");
    for folder in ["grown", "whole"] {
        desk.ok(&format!("run s.toml --out {folder} --set budget.evaluations=120"));
    }
    assert!(desk.results("grown") == desk.results("whole"));
    desk.refuses(
        "run s.toml --out grown --set budget.evaluations=60",
        "ask for at least as many with the budget",
    );
}

#[test]
fn a_population_stops_at_the_first_generation_that_reaches_the_target() {
    let desk = with_two();
    let line = "run s.toml --generations 12 --replicates 3 --set world.warm_up=99 --set world.warm_up_heading_degrees=0";
    desk.ok(&format!("{line} --out free"));
    assert!(
        desk.ok(&format!("{line} --out aimed --set budget.target=1.42"))
            .out
            .contains("The target was reached by")
    );
    let (free, outcomes) = (desk.table("free/generations.csv"), desk.table("aimed/outcomes.csv"));
    for outcome in &outcomes {
        let mut own =
            free.iter().filter(|row| ["replicate", "population"].iter().all(|&key| row[key] == outcome[key]));
        let first = own.find(|row| row["best"].parse::<f64>().unwrap() >= 1.42);
        let (size, taken) = (
            if outcome["population"] == "a" { 6 } else { 15 },
            outcome["evaluations_to_target"].parse::<u32>(),
        );
        assert_eq!(
            taken.ok().map(|it| it.next_multiple_of(size).to_string()).as_ref(),
            first.map(|row| &row["evaluations"])
        );
        assert_eq!(outcome["generations"], first.map_or("12", |row| &row["generation"]));
    }
    assert!(outcomes.iter().any(|row| !["1", "12"].contains(&&*row["generations"])), "{outcomes:?}");
    assert!(column(&desk, "aimed/comparisons.csv", "measure").contains(&"evaluations-to-target".into()));
    desk.ok(&format!("{line} --out easy --set budget.target=0"));
    assert_eq!(
        column(&desk, "easy/outcomes.csv", "evaluations_to_target"),
        ["1"; 6],
        "size alone makes none sooner"
    );
}

/// A ball that is to roll 10 cm soon does so if it has two seconds, and never can in a tenth of one.
#[test]
fn the_finding_of_a_sweep_says_which_arm_reaches_the_target_soonest() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        r#"
        replicates = 8
        generations = 1
        budget.target = 0.1
        analysis = { trials = 1, audit = false }
        world = { kind = "walk", seconds = 2 }
        populations.a = { size = 40, body.kind = "ball", brain.kind = "dense" }
        sweep.populations.a.body.force = [0.001, 1, 0.002]
        "#,
    );
    let said = desk.ok("run s.toml --out r").out;
    let times = column(&desk, "r/outcomes.csv", "evaluations_to_target");
    let mut times = Vec::from_iter(times.iter().filter_map(|it| it.parse::<f64>().ok()));
    times.sort_by(f64::total_cmp);
    let median = f64::midpoint(times[3], times[4]);
    assert!(said.contains("by 8 of 24 populations, and the evaluations to it differ in 2 of 3 "), "{said}");
    assert!(said.contains(&format!("force = 1, took a median of {median:.0}.")), "{said}");
}

#[test]
fn a_population_starts_from_champions_or_a_snapshot_and_its_folder_needs_neither_again() {
    let desk = Desk::new();
    desk.write("s.toml", TINY);
    desk.ok("run s.toml --out old --set records.snapshots=[6]");
    let genomes = |name: &str| {
        let individuals = desk.json(name)["individuals"].as_array().unwrap().clone();
        let mut genomes: Vec<String> = individuals.iter().map(|it| it["genome"].to_string()).collect();
        genomes.sort();
        genomes
    };
    let from = |file: &str| {
        format!("run s.toml --set records.snapshots=[1] --set populations.a.founders=[{file}] --out")
    };
    desk.ok(&format!("{} all", from("old/snapshots/a-r1-g0006.json")));
    assert_eq!(genomes("all/snapshots/a-r1-g0001.json"), genomes("old/snapshots/a-r1-g0006.json"));
    desk.ok(&format!("{} one", from("old/champions/a-r1.json")));
    let (founders, champion) = (
        genomes("one/snapshots/a-r1-g0001.json"),
        desk.json("old/champions/a-r1.json")["genome"].to_string(),
    );
    assert!(founders.contains(&champion) && founders.iter().any(|it| *it != champion));
    assert!(["loaded", "mutation"].contains(&&*desk.table("one/lineage.csv")[0]["operator"]));

    desk.refuses(
        &format!("{} x --set populations.a.brain.hidden=1", from("old/champions/a-r1.json")),
        "does not fit this body and brain",
    );
    desk.refuses(&format!("{} x", from("old/replays/a-r1.json")), "is neither a champion nor a snapshot");
    let swept = "--set sweep.populations.a.founders.0=[all/champions/a-r1.json]";
    desk.ok(&format!("{} swept {swept}", from("old/champions/a-r1.json")));
    desk.write("old/champions/a-r1.json", desk.read("all/champions/a-r1.json"));
    desk.refuses(&format!("{} one", from("old/champions/a-r1.json")), "holds a different study");
    std::fs::remove_dir_all(desk.path("old")).unwrap();
    desk.ok("run one/study.toml --out again");
    assert!(desk.results("one") == desk.results("again"));
}

#[test]
fn a_change_to_a_search_holds_from_its_generation_and_cannot_be_made_in_the_past() {
    let desk = Desk::new();
    desk.write("s.toml", TINY);
    desk.write(
        "c.toml",
        format!("{TINY}[[changes]]\ngeneration = 4\npopulation = \"a\"\nsearch.mutation = 9"),
    );
    desk.ok("run s.toml --out plain");
    desk.ok("run c.toml --out changed --generations 5");
    desk.ok("run c.toml --out changed");
    desk.ok("run c.toml --out whole");
    let [plain, changed] =
        ["plain", "changed"].map(|it| column(&desk, &format!("{it}/generations.csv"), "mean"));
    assert!(plain[..3] == changed[..3] && plain[3] != changed[3]);
    assert_eq!(desk.read("changed/generations.csv"), desk.read("whole/generations.csv"));
    desk.refuses("run c.toml --out plain", "without that change");
    desk.refuses("run c.toml --set changes.0.search.mutaton=1", r#"did you mean "mutation"?"#);
    desk.refuses("run c.toml --set sweep.populations.a.search.mutation=[1,2]", "would undo the sweep");
}
