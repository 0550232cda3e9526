//! A verdict depends only on the robots, and the finding says what it rests on.

use std::collections::{BTreeMap, BTreeSet};

use crate::desk::Desk;

/// A desk on which a study has been run into `r`, and what that printed.
fn ran(study: &str, options: &str) -> (Desk, String) {
    let desk = Desk::new();
    desk.write("s.toml", study);
    let said = desk.ok(&format!("run s.toml --out r {options}")).out;
    (desk, said)
}

fn column(desk: &Desk, table: &str, column: &str) -> Vec<String> {
    desk.table(table).into_iter().map(|mut row| row.remove(column).unwrap()).collect()
}

const PANEL: &str = r#"
generations = 2
replicates = 4
world = { kind = "contest", seconds = 1, warm_up = 8, swap_sides = false }
analysis = { trials = 10, audit = false, milestones = 0 }
champions.replays = "none"
populations.p = { size = 4, body.kind = "pioneer", brain.kind = "recurrent" }
"#;

fn outcomes(desk: &Desk, folder: &str) -> BTreeSet<BTreeMap<String, String>> {
    desk.table(&format!("{folder}/outcomes.csv")).into_iter().collect()
}

#[test]
fn the_order_of_a_sweep_changes_no_outcome_and_every_condition_is_on_the_panel() {
    let (desk, _) = ran(PANEL, "--set sweep.world.start_distance=[1,4]");
    desk.ok("run s.toml --out reversed --set sweep.world.start_distance=[4,1]");
    assert_eq!(outcomes(&desk, "r"), outcomes(&desk, "reversed"));
    assert_eq!(column(&desk, "r/comparisons.csv", "p"), column(&desk, "reversed/comparisons.csv", "p"));
    assert_eq!(desk.numbers("r/outcomes.csv", "opponents"), [2.0 * 3.0; 8]);

    // A panel of 12 is sampled, and a folder that is extended is measured against it afresh.
    desk.ok("run s.toml --out r --set sweep.world.start_distance=[1,4,2,3]");
    desk.ok("run s.toml --out whole --set sweep.world.start_distance=[3,4,2,1]");
    assert_eq!(outcomes(&desk, "r"), outcomes(&desk, "whole"));
    assert_eq!(desk.numbers("r/outcomes.csv", "opponents"), [10.0; 16]);
    desk.ok("verify r");
}

#[test]
fn a_contest_has_its_panel_though_the_first_condition_is_no_contest() {
    let (desk, _) = ran(PANEL, "--set sweep.world=[{kind='walk',seconds=1},{kind='contest',seconds=1}]");
    assert_eq!(desk.numbers("r/outcomes.csv", "opponents"), [[0.0; 4], [3.0; 4]].concat());
}

#[test]
fn no_elite_keeps_a_score_from_the_warm_up() {
    let study = r#"
generations = 12
world = { kind = "contest", seconds = 2, warm_up = 8 }
analysis = { trials = 2, audit = false, milestones = 0 }
champions.replays = "none"
populations.p = { size = 12, body.kind = "pioneer", brain.kind = "recurrent" }
sweep."populations.p.search.kind" = ["nsga2", "map-elites"]
"#;
    let (desk, _) = ran(study, "");
    let scored = desk.numbers("r/elites.csv", "generation");
    assert!(scored.len() > 6 && scored.iter().all(|&generation| generation > 8.0), "{scored:?}");
    desk.runs_alike_when_resumed("run s.toml", 12);
}

#[test]
fn where_starts_differ_a_front_is_scored_again_in_every_generation() {
    let study = r#"
generations = 8
world = { kind = "follow", starts = 1, seconds = 1 }
analysis = { trials = 1, audit = false }
populations.p = { size = 12, body.kind = "pioneer", brain.kind = "recurrent", search.kind = "nsga2" }
"#;
    let (desk, _) = ran(study, "");
    let scored = desk.numbers("r/elites.csv", "generation");
    assert!(scored.len() > 1 && scored.iter().all(|&generation| generation == 8.0), "{scored:?}");
}

#[test]
fn the_champion_is_the_best_in_the_archive_even_with_no_elites() {
    let study = r#"
generations = 15
world = { kind = "walk", seconds = 1, heading_degrees = 0 }
analysis = { trials = 1, audit = false }
populations.p = { size = 8, body.kind = "quadruped", brain.kind = "oscillator", search = { kind = "map-elites", elites = 0, mutation = 4 } }
"#;
    let (desk, _) = ran(study, "");
    let best = desk.numbers("r/elites.csv", "score").into_iter().fold(f64::MIN, f64::max);
    assert_eq!(desk.json("r/champions/p-r1.json")["score"], best);
    assert_eq!(desk.numbers("r/generations.csv", "best").into_iter().fold(f64::MIN, f64::max), best);
}

const BALLS: &str = r#"
generations = 3
world = { kind = "push", seconds = 1 }
analysis = { trials = 4, audit = false }
records.snapshot_every = 1
populations.p = { size = 20, body.kind = "ball", brain.kind = "dense" }
"#;

#[test]
fn every_score_is_its_formula_however_low() {
    for floor in ["", "--set world.worst_score=-1"] {
        let (desk, _) = ran(BALLS, &format!("--set world.fitness=forward-1e5*energy {floor}"));
        let [scores, forward, energy] =
            ["score", "forward", "energy"].map(|it| desk.numbers("r/snapshots.csv", it));
        assert!(scores.iter().any(|&score| score < -1000.0));
        (0..scores.len()).for_each(|row| assert_eq!(scores[row], forward[row] - 1e5 * energy[row]));
    }
}

#[test]
fn a_failure_ranks_last_and_does_not_swamp_a_mean() {
    for offset in ["-5000", "-0.001"] {
        let (desk, _) = ran(BALLS, &format!("--set world.fitness=sqrt(forward){offset}"));
        let first = &desk.table("r/snapshots.csv")[..20];
        let (real, failed) = first.split_at(first.partition_point(|row| !row["forward"].is_empty()));
        assert!(real.len() > 3 && failed.len() > 3 && failed.iter().all(|row| row["forward"].is_empty()));
        let score = |row: &BTreeMap<String, String>| row["score"].parse::<f64>().unwrap();
        let lowest = score(&real[real.len() - 1]);
        assert!(failed.iter().all(|row| score(row) < lowest && score(row) > lowest - 0.01));
        assert!(desk.numbers("r/generations.csv", "mean")[0] > lowest);
        desk.ok("verify r");
    }
}

#[test]
fn a_champion_that_fails_some_trials_earns_its_score_again() {
    let study = r#"
generations = 2
world = { kind = "follow", seconds = 1, starts = 8, fitness = "sqrt(approach - 0.1) - 7" }
analysis = { trials = 16, audit = false }
populations.p = { size = 8, body.kind = "ball", brain.kind = "oscillator" }
"#;
    let (desk, _) = ran(study, "");
    assert!(desk.numbers("r/outcomes.csv", "failed_trials")[0] > 0.0);
    assert!((-7.0..-6.0).contains(&desk.numbers("r/outcomes.csv", "outcome")[0]));
    assert_eq!(desk.ok("export r/champions/p-r1.json -o again.json").err, "");
    desk.ok("verify r");
}

#[test]
fn an_arm_that_always_fails_loses_to_one_with_very_low_scores() {
    let options = "--replicates 4 --set world.fitness=ln(2-parts)-5000-energy --set populations.q={size=2,body.kind='quadruped',brain.kind='dense'}";
    let (_, said) = ran(BALLS, options);
    assert!(said.starts_with("p does better than q"), "{said}");
}

#[test]
fn the_rate_of_recording_changes_no_score_and_no_audit_and_a_replay_ends_where_its_trial_did() {
    let study = r#"
generations = 1
world = { kind = "walk", seconds = 1.9, stop_if = "time > 0.3", settle = false, drop = 0.2, terrain = { kind = "slope", degrees = 20 } }
analysis.trials = 2
populations.p = { size = 4, body.kind = "quadruped", brain.kind = "oscillator" }
"#;
    let (desk, _) = ran(study, "");
    let ending = |folder: &str| {
        let audit = desk.ok(&format!("audit {folder}/champions/p-r1.json --json")).out;
        desk.ok(&format!("export {folder}/replays/p-r1.json -o {folder}.csv"));
        let mut pose = desk.table(&format!("{folder}.csv")).pop().unwrap();
        pose.remove("time");
        (
            desk.read(&format!("{folder}/generations.csv")),
            desk.read(&format!("{folder}/outcomes.csv")),
            audit,
            pose,
        )
    };
    for interval in ["1", "0.035"] {
        desk.ok(&format!("run s.toml --out every-{interval} --set world.record_interval={interval}"));
        assert_eq!(ending("r"), ending(&format!("every-{interval}")));
    }
}

#[test]
fn a_win_that_rests_on_flagged_champions_says_so_in_the_same_sentence() {
    let study = r#"
generations = 1
replicates = 4
world = { kind = "walk", seconds = 1, settle = false, terrain = { kind = "slope", degrees = 20 } }
analysis = { trials = 2, milestones = 0 }
populations.ball = { size = 2, body = { kind = "ball", force = 0.001 }, brain.kind = "dense" }
populations.worm = { size = 2, body = { kind = "quadruped" }, brain.kind = "oscillator" }
"#;
    let (desk, said) = ran(study, "");
    let claim = said.lines().next().unwrap();
    assert!(claim.starts_with("ball does better than worm"), "{said}");
    assert!(
        claim.contains(
            "but that win rests on flagged champions: the audit flags all 4 champions of ball (drift"
        ),
        "{said}"
    );
    assert_eq!(column(&desk, "r/comparisons.csv", "rests_on_flagged"), ["true"]);
}

#[test]
fn outcomes_on_different_scales_are_not_ranked() {
    for (options, reason) in [
        ("--set sweep.world.seconds=[0.2,1]", "trials of different lengths"),
        ("--set world.starts=2 --set sweep.world.combine=[mean,worst]", "different ways to combine"),
        (
            "--set world={kind='hop',seconds=0.2} --set sweep.world.style.rest=[0.1,9]",
            "different style points",
        ),
    ] {
        let (desk, said) = ran(BALLS, &format!("--generations 1 --replicates 4 {options}"));
        assert!(said.contains(reason) && !said.contains("better") && !said.contains("highest"), "{said}");
        assert!(desk.table("r/comparisons.csv").is_empty());
    }
    let (desk, _) =
        ran(BALLS, "--generations 1 --set world.fitness=late_speed --set sweep.world.seconds=[0.2,1]");
    assert_eq!(desk.table("r/comparisons.csv").len(), 1);
}

#[test]
fn a_target_that_is_reached_against_an_opponent_decides_no_race() {
    let study = format!("budget.target = 1.01\n{PANEL}");
    let options = "--set populations.q={size=8,body.kind='pioneer',brain.kind='dense'}";
    for (warm_up, races) in [(0, 0), (1, 1)] {
        let (desk, _) = ran(&study, &format!("{options} --set world.warm_up={warm_up}"));
        let measures = column(&desk, "r/comparisons.csv", "measure");
        assert_eq!(measures.iter().filter(|it| *it == "evaluations-to-target").count(), races);
    }
}

#[test]
fn other_differences_are_named_after_the_main_outcome() {
    let study = r#"
generations = 1
replicates = 6
world = { kind = "push", seconds = 1 }
analysis = { trials = 1, audit = false }
main_outcome.populations = ["a", "b"]
populations.a = { size = 20, body.kind = "ball", brain.kind = "dense" }
populations.b = { size = 20, body.kind = "ball", brain.kind = "dense" }
populations.weak = { size = 20, body = { kind = "ball", force = 0.001 }, brain.kind = "dense" }
"#;
    let (_, said) = ran(study, "");
    let lines = Vec::from_iter(said.lines());
    assert!(lines[0].starts_with("Main outcome: no difference was shown between a and b"), "{said}");
    // The p of six against six that do not overlap is 2 / 924, and there are two such tests.
    assert_eq!(lines[1..3], ["a", "b"].map(|it| format!("Also, {it} does better than weak (p = 0.004).")));
}
