//! A run leaves what it promises, and nothing but the study decides what that is.

use std::time::Duration;

use report::viewer::Viewer;

use crate::desk::{Desk, SMALL};

#[test]
fn a_run_says_who_is_ahead_and_leaves_tables_champions_and_replays() {
    let desk = Desk::new();
    let reply = desk.ok(SMALL);
    assert!(
        reply.out.starts_with("After 7 generations, conventional is ahead of holistic in this run")
            && reply.out.contains("too few to claim anything"),
        "{}",
        reply.out
    );
    assert!(
        reply.err.contains("generation 7/7  best: holistic ")
            && reply.err.contains("trials/s")
            && !reply.err.contains('\x1b')
    );

    let meetings =
        [1, 3, 6, 7].map(|generation| format!("replays/holistic-vs-conventional-r1-g000{generation}.json"));
    let mut expected = vec!["study.toml", "generations.csv", "champion-bouts.csv"];
    expected.extend(["failures.csv", "lineage.csv", "outcomes.csv", "head-to-head.csv", "comparisons.csv"]);
    expected.extend(Viewer::get().map(|_| "report.html"));
    expected.extend(["champions/holistic-r1.json", "champions/conventional-r1.json"]);
    expected.extend(["replays/holistic-r1.json", "replays/conventional-r1.json"]);
    expected.extend(meetings.iter().map(String::as_str));
    expected.sort_unstable();
    let files = desk.results("results/contest");
    let is_of_family = |name: &str| name.starts_with("pictures/") || name.contains("-r1-a");
    assert_eq!(Vec::from_iter(files.keys().filter(|it| !is_of_family(it))), expected);
    assert!(desk.path("results/contest/runs/default-r1.sqlite").is_file());

    assert!(
        desk.read("results/contest/generations.csv")
            .starts_with("condition,replicate,population,generation,evaluations,best,mean,")
    );
    let generations = desk.table("results/contest/generations.csv");
    let last = &generations[12];
    assert_eq!(
        (generations.len(), &*last["population"], &*last["evaluations"], &*last["trials"]),
        (14, "holistic", "70", "140")
    );
    assert_eq!(
        last["best"].parse().ok(),
        desk.json("results/contest/champions/holistic-r1.json")["score"].as_f64()
    );
    assert_eq!(desk.table("results/contest/champion-bouts.csv").len(), 4 * 3 * 3 * 2);
}

#[test]
fn a_recorded_bout_scores_exactly_what_it_scored_unrecorded() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out r --set champions.replays=all --set world.start_distance=0.7"));
    for bout in desk.table("r/champion-bouts.csv") {
        let which =
            format!("-{}v{}-b{}", bout["rank_a"], bout["rank_b"], bout["bout"]).replace("-1v1-b1", "");
        let log = desk
            .json(&format!("r/replays/holistic-vs-conventional-r1-g000{}{which}.json", bout["generation"]));
        let recorded = [0, 1].map(|side| log["rabbitstew"]["contestants"][side]["score"].as_f64());
        assert_eq!(recorded, [bout["score_a"].parse().ok(), bout["score_b"].parse().ok()]);
    }
}

#[test]
fn threads_change_nothing_and_the_seed_changes_everything() {
    let desk = Desk::new();
    for flags in ["--out 1 --threads 1", "--out 2 --threads 2", "--out 5 --threads 5", "--out other --seed 2"]
    {
        desk.ok(&format!("{SMALL} {flags}"));
    }
    assert!(desk.results("1") == desk.results("2") && desk.results("1") == desk.results("5"));
    let other = desk.results("other");
    assert!(desk.results("1").iter().all(|(name, first)| Some(first) != other.get(name)));
}

/// If this fails because results were changed on purpose, raise `ENGINE_REVISION` along with the figure.
#[test]
#[cfg(target_arch = "x86_64")]
fn every_machine_gets_the_pinned_result() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out r"));
    let means: f64 =
        desk.table("r/generations.csv").iter().map(|row| row["mean"].parse::<f64>().unwrap()).sum();
    assert_eq!((base::ENGINE_REVISION, means), (3, 13.968_679_430_711_095));
}

#[test]
fn champion_bouts_and_recording_never_affect_evolution() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out a"));
    desk.ok(&format!(
        "{SMALL} --out b --set champions.every=1 --set champions.top=1 --set world.record_interval=0.5"
    ));
    assert_eq!(desk.read("a/generations.csv"), desk.read("b/generations.csv"));
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let (desk, line) = (Desk::new(), SMALL.replace("--generations 7", "--generations 20 --replicates 2"));
    desk.ok(&format!("{line} --out whole"));
    for pause in [0, 3, 11, 29, 47, 83, 131] {
        let mut run = desk.start(&format!("{line} --out broken"));
        std::thread::sleep(Duration::from_millis(pause));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    assert!(
        !desk.ok(&format!("{line} --out broken")).err.starts_with("replicate"),
        "it says that it resumes"
    );
    assert!(desk.results("whole") == desk.results("broken"));
}

#[test]
#[cfg(unix)]
fn an_interrupt_stops_cleanly_and_publishes_what_was_done() {
    let (desk, line) = (Desk::new(), SMALL.replace("--generations 7", "--generations 100000"));
    let run = desk.start(&format!("{line} --out stopped"));
    let refusal = desk.attempt(&format!("{line} --out stopped"));
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", run.id())])
            .status()
            .unwrap()
            .success()
    );
    let ending = run.wait_with_output().unwrap();
    assert!(refusal.code == Some(2) && refusal.err.contains("another run is using this folder"));
    assert!(
        ending.status.code() == Some(1)
            && String::from_utf8(ending.stderr).unwrap().contains("the same command resumes")
    );

    let reached = desk.json("stopped/champions/holistic-r1.json")["generation"].as_u64().unwrap();
    assert_eq!(desk.table("stopped/generations.csv").len() as u64, 2 * reached);
    let line = line.replace("100000", &(reached + 2).to_string());
    desk.ok(&format!("{line} --out stopped"));
    desk.ok(&format!("{line} --out whole"));
    assert!(desk.results("whole") == desk.results("stopped"));
}

#[test]
fn more_generations_and_replicates_extend_a_study() {
    let (desk, longer) = (Desk::new(), SMALL.replace("--generations 7", "--generations 10 --replicates 2"));
    desk.ok(&format!("{longer} --out whole"));
    desk.ok(&format!("{SMALL} --out grown"));
    assert!(desk.ok(&format!("{longer} --out grown")).out.contains("2 replicates are too few"));
    assert!(desk.results("whole") == desk.results("grown"));
}

#[test]
fn whatever_is_deleted_is_derived_again_from_the_runs() {
    let desk = Desk::new();
    let (first, before) = (desk.ok(&format!("{SMALL} --out r")), desk.results("r"));
    desk.write("copy.toml", desk.read("r/study.toml"));
    before.keys().for_each(|name| std::fs::remove_file(desk.path("r").join(name)).unwrap());
    let second = desk.ok("run copy --out r");
    assert!(
        desk.results("r") == before && second.out == first.out && second.err.contains("already finished")
    );
}

#[test]
fn every_built_in_study_is_listed_can_be_copied_and_runs() {
    let desk = Desk::new();
    let listed = desk.ok("list").out;
    assert_eq!(listed.lines().count(), 35);
    for name in listed.lines().filter_map(|line| line.split(' ').next()) {
        desk.ok(&format!("init {name}"));
        // Bodies that evolve take seconds to settle, however short the trial.
        let size = if desk.read(&format!("{name}.toml")).contains("\"graph\"") {
            "--set populations.*.size=16"
        } else if name.starts_with("soft") {
            "--set populations.*.size=3 --set populations.*.learning.steps=1 --set populations.*.brain.hidden=[2]"
        } else {
            ""
        };
        desk.ok(&format!("run {name}.toml --generations 2 --replicates 1 --set world.seconds=0.2 --set analysis.trials=2 --set analysis.audit=false {size}"));
        let [generations, outcomes] =
            ["generations", "outcomes"].map(|it| desk.table(&format!("results/{name}/{it}.csv")).len());
        let is_fixed = desk.read(&format!("{name}.toml")).contains("\"scripted\"");
        assert!(outcomes > 0 && generations == if is_fixed { outcomes } else { 2 * outcomes }, "{name}");
        assert!(desk.ok(&format!("check {name}")).err.contains("this is the built-in study"));
    }
}

#[test]
fn init_prints_a_command_that_a_shell_can_take() {
    assert!(Desk::new().ok("init r&d").out.ends_with("rabbitstew run 'r&d.toml'\n"));
}

#[test]
fn evolution_takes_both_kinds_of_robot_towards_the_centre() {
    let desk = Desk::new();
    desk.ok(
        "run contest --out r --generations 20 --set populations.*.search={kind='sims'} --set analysis.audit=false \
         --set populations.holistic.size=60 --set populations.conventional.size=20",
    );
    let rows = desk.table("r/generations.csv");
    for (first, last) in rows[..2].iter().zip(&rows[38..]) {
        let [start, end] = [first, last].map(|row| row["mean_distance"].parse::<f64>().unwrap());
        assert!(start > 1.8 && end < start - 0.3, "{} goes from {start} m to {end} m", first["population"]);
    }
}
