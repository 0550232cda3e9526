//! A sweep is run, resumed and extended as a whole.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Duration;

use base::Seed;

use crate::desk::{Desk, TINY};

fn with_sweep(sweep: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", format!("{TINY}\n[sweep]\n{sweep}"));
    desk
}

fn conditions(desk: &Desk) -> Vec<String> {
    let listed = desk.ok("check s.toml").out;
    listed.lines().filter_map(|line| line.strip_suffix(": 1 replicate")).map(str::to_owned).collect()
}

#[test]
fn keys_are_crossed_cases_are_listed_and_some_combinations_are_excluded() {
    let desk = with_sweep(
        r#"world.seconds = [1, 2.0]
        "populations.*.size" = [4, 5]
        [[sweep.cases]]
        name = "moon"
        world.gravity = 1.6
        [[sweep.cases]]
        name = "earth"
        [[sweep.exclude]]
        case = "moon"
        world.seconds = 2"#,
    );
    let names =
        [("moon", 4, 1), ("earth", 4, 1), ("moon", 5, 1), ("earth", 5, 1), ("earth", 4, 2), ("earth", 5, 2)];
    let names = names
        .map(|(case, size, seconds)| format!("{case}+populations.all.size={size}+world.seconds={seconds}"));
    assert_eq!(conditions(&desk), names);

    desk.ok("run s.toml --out r");
    let champion = desk.json(&format!("r/champions/{}+a-r1.json", names[2]));
    assert_eq!(
        (champion["world"]["gravity"].as_f64(), champion["world"]["seconds"].as_f64()),
        (Some(1.6), Some(1.0))
    );
    let (outcomes, levels) = (desk.table("r/outcomes.csv"), desk.table("r/conditions.csv"));
    assert_eq!((&*outcomes[5]["evaluations"], &*outcomes[5]["seconds"]), ("30", "120"));
    assert_eq!((&*levels[5]["case"], &*levels[5]["populations.*.size"]), ("earth", "5"));
    // Each pair that differs in one thing.
    assert_eq!(desk.table("r/comparisons.csv").len(), 7);

    desk.ok("run r/study.toml --out again");
    assert!(desk.results("r") == desk.results("again"));
}

#[test]
fn a_whole_table_can_be_swept_with_its_kind() {
    let desk = with_sweep(
        r#"[[sweep.cases]]
        name = "designed"
        [[sweep.cases]]
        name = "evolved"
        populations.a.body = { kind = "graph" }
        populations.a.brain = { kind = "neural-graph" }"#,
    );
    desk.ok("run s.toml --out r");
    desk.ok("run r/study.toml --out again");
    assert_eq!(desk.json("again/champions/evolved+a-r1.json")["body"]["kind"], "graph");
    assert!(desk.results("r") == desk.results("again"));
}

#[test]
fn a_bad_sweep_is_refused_with_its_line() {
    for (sweep, words) in [
        ("world.secnds = [1]", r#"s.toml:12: unknown key "secnds"; did you mean "seconds"?"#),
        ("\"world.seconds\" = [\n1,\n-1]", "s.toml:14: seconds must be from"),
        ("world.seconds = 3", "s.toml:12: world.seconds needs a list"),
        ("world.seconds = [1, 1.0]", "has the value 1.0 twice"),
        ("populations.b.size = [4]", r#"there is no population "b""#),
        ("populations.a.size = [4]\n\"populations.*.size\" = [5]", "already sets populations.a.size"),
        ("analysis.panel = [2, 3]", "cannot be swept"),
        ("seed = [1]\nexclude = [{ sed = 1 }]", r#""sed" is not swept; did you mean "seed"?"#),
        ("seed = [1]\nexclude = [{ seed = 2 }]", "excludes no condition"),
        ("seed = [1]\nexclude = [{ seed = 1 }]", "excludes every condition"),
        ("cases = [{ name = \"=cmd\" }]", "a case cannot be called"),
        (
            "world.timestep = [0.005, 0.003]",
            "s.toml:12: control_period (0.02) must be a whole number of steps",
        ),
        (&format!("seed = {0:?}\ngenerations = {0:?}", Vec::from_iter(1..99)), "more than 2000 conditions"),
    ] {
        with_sweep(sweep).refuses("run s.toml", words);
    }
    with_sweep("world.seconds = [1]")
        .refuses("run s.toml --set world.seconds=3", "the study sweeps that key");
}

#[test]
fn more_values_and_replicates_keep_what_is_done_and_fewer_are_refused() {
    let (desk, more) =
        (with_sweep("world.seconds = [1, 2]"), "--set sweep.world.seconds=[1,1.5,2] --replicates 2");
    desk.ok("run s.toml --out grown");
    assert!(desk.ok(&format!("run s.toml --out grown {more}")).err.starts_with("resuming, with 12 of 36"));
    desk.ok(&format!("run s.toml --out whole {more} --threads 1"));
    assert!(desk.results("grown") == desk.results("whole"));
    desk.refuses(
        "run s.toml --out grown --replicates 2",
        "holds the condition world.seconds=1.5, which this study lacks",
    );

    let founders = desk.table("whole/generations.csv").into_iter().filter(|row| row["generation"] == "1");
    assert_eq!(
        founders.map(|row| row["mean_distance"].clone()).collect::<BTreeSet<_>>().len(),
        6,
        "no two runs share a seed"
    );
}

#[test]
fn a_sweep_that_is_killed_at_any_moment_ends_as_an_unbroken_one() {
    let desk = with_sweep("world.seconds = [1, 2]");
    let line = "run s.toml --replicates 3 --generations 25 --set analysis.audit=true --set records.snapshot_every=10";
    desk.ok(&format!("{line} --out whole"));
    let mut stream = Seed::new(4).stream();
    for _ in 0..25 {
        let mut run = desk
            .command(&format!("{line} --out broken"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(stream.below(200) as u64));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    desk.ok(&format!("{line} --out broken"));
    assert!(desk.results("whole") == desk.results("broken"));
}

#[test]
#[cfg(unix)]
fn a_full_disk_stops_a_sweep_which_then_resumes() {
    let (desk, line) =
        (with_sweep("world.seconds = [1, 2]"), "run s.toml --generations 60 --set champions.replays=none");
    desk.ok(&format!("{line} --out whole"));
    for kilobytes in [20, 150, 250] {
        let reply = desk.attempt_with_room(&format!("{line} --out full"), kilobytes);
        assert!(
            reply.code == Some(1) && reply.err.contains("make room, and the same command resumes"),
            "{}",
            reply.err
        );
    }
    assert!(desk.ok(&format!("{line} --out full")).err.contains("resuming, with"));
    assert!(desk.results("whole") == desk.results("full"));
}

#[test]
fn what_was_evaluated_of_a_long_generation_survives_a_kill() {
    let desk = Desk::new();
    desk.write("s.toml", TINY);
    let line = "run s.toml --generations 1 --set populations.a.size=200 --set world.seconds=40 --out";
    desk.ok(&format!("{line} whole"));
    let mut run = desk
        .command(&format!("{line} broken --threads 1"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let saved = || {
        let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY;
        let store = rusqlite::Connection::open_with_flags(desk.path("broken/runs/default-r1.sqlite"), flags)?;
        store.query_row("SELECT count(*) FROM pending", [], |row| row.get::<_, u32>(0))
    };
    while saved().unwrap_or(0) == 0 && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(50));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert!((1..200).contains(&saved().unwrap()));
    desk.ok(&format!("{line} broken"));
    assert!(desk.results("whole") == desk.results("broken"));
}

#[test]
fn text_from_a_study_stays_text_in_file_names_and_tables() {
    let desk = Desk::new();
    let names = ["=HYPERLINK(\"x\");@1,2", "../'); DROP TABLE run;--", "<b>"];
    let sweep = format!("world.objects.0.name = {names:?}");
    let study = TINY.replace(
        "start_distance = 1",
        "start_distance = 1, objects = [{ name = \"x\", size = [0.2, 0.2, 0.2], position = [0, 2] }]",
    );
    desk.write("s.toml", format!("{study}\n[sweep]\n{sweep}"));
    desk.ok("run s.toml --out r");
    assert!(
        desk.files("")
            .keys()
            .all(|name| name.chars().all(|it| it.is_alphanumeric() || "/.-_=+~".contains(it)))
    );
    assert_eq!(desk.files("r/runs").keys().filter(|name| name.ends_with(".sqlite")).count(), names.len());
    let cells: Vec<String> =
        desk.table("r/conditions.csv").iter().map(|row| row["world.objects.0.name"].clone()).collect();
    assert_eq!(cells, [&format!("'{}", names[0]), names[1], names[2]]);
}

#[test]
fn all_conditions_meet_the_same_opponents_and_too_few_replicates_allows_for_holm() {
    let desk = with_sweep("world.seconds = [0.5, 1, 1.5]");
    desk.ok("run s.toml --out r");
    assert!(desk.table("r/outcomes.csv").iter().all(|row| row["opponents"] == "3"));
    // The least p of four runs against four is 2 / 70, and there are three tests.
    assert!(
        desk.ok("run s.toml --out r --replicates 4")
            .out
            .starts_with("4 replicates are too few to claim anything; that takes at least 5")
    );
}

#[test]
fn reports_can_be_written_while_a_study_runs() {
    let desk = with_sweep("world.seconds = [0.5, 1]");
    desk.ok("run s.toml --out r");
    for generations in 7..15 {
        let mut run = desk.command(&format!("run s.toml --out r --generations {generations}"));
        let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while run.try_wait().unwrap().is_none() {
            assert!(!desk.attempt("report r").err.contains("cannot be written"));
        }
        assert!(run.wait().unwrap().success());
    }
}

#[test]
fn a_finding_names_the_few_arms_that_differ() {
    let desk = Desk::new();
    let said = desk
        .ok("run ball --generations 3 --replicates 6 --set sweep.populations.ball.body.force=[0.1,2,4]")
        .out;
    let leads = "force = 2 does better than force = 0.1; ";
    assert!(said.contains(&format!("3 of 3 comparisons, after Holm's correction: {leads}")), "{said}");
}
