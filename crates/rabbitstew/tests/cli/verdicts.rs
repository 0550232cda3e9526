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
world = { kind = "walk", seconds = 1, heading_degrees = 0, motor_variation = 0, timestep_variation = 0 }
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

/// A ball has one part, so this formula has no value for any other body.
const ONLY_BALLS: &str = "--set world.fitness=ln(2-parts)-5000-energy";

#[test]
fn an_arm_that_always_fails_ranks_last_in_the_tables_as_in_the_report() {
    let rival = "--set populations.q={size=2,body.kind='quadruped',brain.kind='dense'}";
    let (desk, said) = ran(BALLS, &format!("--replicates 4 {ONLY_BALLS} {rival}"));
    assert!(said.starts_with("p does better than q") && said.contains("trials in q (100%)"), "{said}");
    let outcomes = desk.numbers("r/outcomes.csv", "outcome");
    let floor = desk.numbers("r/comparisons.csv", "median_b")[0];
    assert!(outcomes.chunks(2).all(|run| run[1] == floor && floor < run[0]), "{outcomes:?}");
    assert!(floor > -6000.0);
    for (table, columns) in
        [("generations", "best mean median worst"), ("lineage", "score"), ("snapshots", "score")]
    {
        for row in desk.table(&format!("r/{table}.csv")) {
            assert!(columns.split(' ').all(|it| row[it].is_empty() == (row["population"] == "q")), "{row:?}");
        }
    }
    let report = desk.report("r").to_string();
    assert!(!report.contains("e30") && !report.contains("e+30"));
    desk.ok("verify r");
}

#[test]
fn where_every_trial_fails_there_is_no_outcome() {
    let options = "--set populations.p={size=2,body.kind='quadruped',brain.kind='dense'}";
    let (desk, said) = ran(BALLS, &format!("--replicates 6 {ONLY_BALLS} {options}"));
    assert!(said.starts_with("p has no outcome, since no champion finished a fresh trial."), "{said}");
    assert_eq!(column(&desk, "r/outcomes.csv", "outcome"), [""; 6]);
    let audit = desk.ok("audit r/champions/p-r1.json").out;
    assert!(audit.starts_with("Flagged: It fails every trial: the fitness formula or a measure"), "{audit}");
    assert_eq!(audit.matches("Flagged").count(), 1);
}

/// Its robots are blind and the light may be anywhere, so each comes nearer to it in about half its trials.
const GAMBLERS: &str = r#"
generations = 1
world = { kind = "follow", seconds = 1, starts = 1, bearing_degrees = 180, fitness = "approach > 0" }
analysis = { trials = 40, audit = false }
populations.p = { size = 30, body.kind = "ball", brain = { kind = "oscillator", feedback = false } }
"#;

#[test]
fn a_failure_costs_every_arm_on_a_scale_the_same() {
    // A ball scores -1 or fails, and a quadruped never fails.
    let options = "--replicates 3 --set world.fitness=0*ln(approach+99*(parts-1))-parts \
        --set populations.q={size=2,body.kind='quadruped',brain.kind='dense'}";
    let (desk, said) = ran(GAMBLERS, options);
    let [outcomes, failed] = ["outcome", "failed_trials"].map(|it| desk.numbers("r/outcomes.csv", it));
    let lowest = outcomes[1];
    assert!(lowest <= -5.0 && said.contains("Warning: champions fail many fresh trials in p ("), "{said}");
    assert!(said.contains(&format!("Each failure scores {lowest:.2};")), "{said}");
    for ball in [0, 2, 4] {
        let share = failed[ball] / 40.0;
        assert!(share > 0.1 && (outcomes[ball] - (share * lowest - (1.0 - share))).abs() < 1e-4);
    }
    desk.ok("verify r");
}

#[test]
fn a_lucky_trial_reaches_no_target() {
    let (desk, said) = ran(GAMBLERS, "--generations 4 --set budget.target=0.95");
    let means = desk.numbers("r/generations.csv", "mean");
    assert!(means.len() == 4 && means.iter().all(|&mean| mean > 0.0), "some are lucky in each generation");
    assert!(said.contains("The target was reached by 0 of 1"), "{said}");
    desk.runs_alike_when_resumed("run s.toml --set budget.target=0.95", 4);
}

#[test]
fn the_robot_that_reaches_a_target_is_the_champion_though_others_were_luckier() {
    // A robot of little effort is sure of 0.9, and any other gambles for 1.
    let fitness = "--set world.fitness=0.9*(effort<0.35)+(effort>0.35)*(approach>0)";
    let (desk, _) = ran(
        GAMBLERS,
        &format!("--generations 9 {fitness} --set budget.target=0.9 --set records.snapshots=[1]"),
    );
    assert_eq!(desk.numbers("r/snapshots.csv", "score")[0], 1.0);
    assert_eq!(desk.numbers("r/generations.csv", "best"), [0.9]);
    assert!((desk.numbers("r/outcomes.csv", "outcome")[0] - 0.9).abs() < 1e-9);
    assert!(desk.numbers("r/outcomes.csv", "evaluations_to_target")[0] <= 30.0);
    desk.ok("verify r");
}

#[test]
fn the_best_score_and_the_best_measures_are_of_one_robot() {
    let options = "--generations 12 --set world.fitness=approach --set populations.p.search.kind=afpo --set records.snapshot_every=1";
    let (desk, _) = ran(GAMBLERS, options);
    let best = desk.numbers("r/generations.csv", "best");
    assert_eq!(best, desk.numbers("r/generations.csv", "best_approach"));
    assert_eq!(desk.json("r/champions/p-r1.json")["score"], best[11]);
    let scores = desk.numbers("r/snapshots.csv", "score");
    assert!(scores.chunks(30).zip(best).any(|(generation, best)| generation[0] > best), "none was luckier");
}

#[test]
fn copies_of_one_robot_in_one_trial_are_not_tested() {
    let (desk, _) = ran(BALLS, "--generations 1 --replicates 2");
    let clones = |name: &str, founder: u32| {
        format!(
            "populations.{name} = {{ size = 2, founders = ['r/champions/p-r{founder}.json'], body.kind = 'ball', \
             brain.kind = 'dense', search = {{ kind = 'sims', mutation = 0 }} }}\n"
        )
    };
    let rest = "generations = 1\nreplicates = 6\nanalysis = { trials = 2, audit = false }\n\
        world = { kind = 'walk', seconds = 1, heading_degrees = 0, motor_variation = 0, timestep_variation = 0 }\n";
    desk.write("clones.toml", [rest, &clones("a", 1), &clones("b", 2)].concat());
    let said = desk.ok("run clones.toml --out same").out;
    assert!(said.contains("in 6 copies of one run.\nNo test is made of a and b, whose runs are"), "{said}");
    assert!(desk.table("same/comparisons.csv").is_empty());

    // Equal outcomes from different trials are evidence.
    desk.ok("run clones.toml --out noisy --set world.motor_noise=0.1 --set world.fitness=parts");
    assert_eq!(desk.numbers("noisy/comparisons.csv", "p"), [1.0]);
}

#[test]
fn an_arm_whose_outcome_beats_a_failure_is_not_said_to_beat_none() {
    // In its one generation a script has one trial, which may well score nothing.
    let study = r#"
analysis = { trials = 1, audit = false }
champions.replays = "none"
world = { kind = "hunt", seconds = 5 }
populations.pack = { body.kind = "rover", brain.kind = "scripted" }
"#;
    let mut kinds = BTreeSet::new();
    for seed in 1..=12 {
        let (desk, said) = ran(study, &format!("--set seed={seed}"));
        let scores = [desk.numbers("r/generations.csv", "best"), desk.numbers("r/outcomes.csv", "outcome")];
        let is_nothing = scores.map(|it| it == [0.0]);
        assert_eq!(said.contains("a higher score than a failed trial"), is_nothing == [true; 2], "{said}");
        kinds.insert(is_nothing);
    }
    assert!(kinds.contains(&[true, false]) && kinds.contains(&[true, true]), "{kinds:?}");
}

#[test]
fn the_methods_say_what_was_run_and_what_tells_the_arms_apart() {
    let brief = "--replicates 1 --generations 1 --set analysis.trials=1 --set analysis.audit=false";
    let few = "--set populations.*.size=4";
    let cases: [(&str, &str, &[&str], &[&str]); 5] = [
        (
            "hunt",
            "--set world.seconds=1",
            &["by brain.script.pack = true.", "by brain.script.pack = false."],
            &[],
        ),
        (
            "route",
            "--set world.seconds=1",
            &["brain.script.follows = true", "brain.script.follows = false"],
            &[],
        ),
        (
            "cube",
            &format!("{few} --set world.seconds=0.2"),
            &["after 1 generation.", "alone in every generation", "mean over 2 trials from 1 start."],
            &["pairing", "set apart"],
        ),
        (
            "cube",
            &format!("{few} --set world.seconds=0.2 --set world.warm_up=0"),
            &["Its pairing was all-versus-best, against \"green\"."],
            &["scored alone"],
        ),
        (
            "chain",
            few,
            &[
                "hop from generation 1, reach from generation 51 and hop from generation 101.",
                "Style points were phased in over generations 1 to 30 of a goal",
                "goal 2 begins to evolve in generation 51, and the study ends with 1",
            ],
            &[],
        ),
    ];
    for (study, options, said, unsaid) in cases {
        let desk = Desk::new();
        desk.ok(&format!("run {study} --out r {brief} {options}"));
        let methods = desk.report("r")["methods"].as_str().unwrap().to_owned();
        assert!(said.iter().all(|words| methods.contains(words)), "{methods}");
        assert!(!unsaid.iter().any(|words| methods.contains(words)), "{methods}");
    }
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
            "but that win rests on flagged champions: the audit flags all 4 champions of ball (idle-brain"
        ),
        "{said}"
    );
    assert_eq!(column(&desk, "r/comparisons.csv", "rests_on_flagged"), ["true"]);
}

#[test]
fn outcomes_on_different_scales_are_not_ranked() {
    for (options, reason) in [
        ("--set sweep.world.seconds=[0.2,1]", "trials of different lengths"),
        ("--set sweep.world.stop_if=['time>0.1','time>0.9']", "different rules for stopping a trial"),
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
    for sweep in ["seconds=[0.2,1]", "stop_if=['time>0.1','time>0.9']"] {
        let (desk, _) =
            ran(BALLS, &format!("--generations 1 --set world.fitness=late_speed --set sweep.world.{sweep}"));
        assert_eq!(desk.table("r/comparisons.csv").len(), 1);
    }
}

#[test]
fn swarms_of_different_sizes_are_compared_by_a_mean_and_not_by_a_total() {
    let study = r#"
generations = 1
analysis = { trials = 1, audit = false }
champions.replays = "none"
world.seconds = 1
populations.p = { body.kind = "rover", brain.kind = "scripted" }
sweep."world.robots" = [5, 20]
"#;
    for (kind, fitness, is_total) in [
        ("ecology", "alive", true),
        ("forage", "delivered", true),
        ("hunt", "catches", true),
        ("forage", "travel", false),
        ("energy", "survival", false),
    ] {
        let brain = if kind == "ecology" { "dense" } else { "scripted" };
        let options = format!(
            "--set world.kind={kind} --set world.fitness={fitness} --set populations.p.brain.kind={brain}"
        );
        let (desk, said) = ran(study, &options);
        assert_eq!(
            said.contains("Arms with different numbers of rovers are not compared"),
            is_total,
            "{said}"
        );
        assert_eq!(desk.table("r/comparisons.csv").is_empty(), is_total);
    }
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
