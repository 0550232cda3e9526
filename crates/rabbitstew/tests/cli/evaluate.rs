//! `evaluate`, held-out tests, and champions under other settings.

use serde_json::Value;

use crate::desk::{Desk, SMALL};

const WALKERS: &str = "
generations = 3
replicates = 2
world = { kind = 'walk', seconds = 1, friction = { uniform = [0.5, 1] } }
analysis = { trials = 5, audit = false }
populations.a = { size = 6, body.kind = 'quadruped', brain.kind = 'oscillator' }
";
const CHAMPION: &str = "out/champions/a-r2.json";

fn evaluate(desk: &Desk, words: &str) -> Value {
    serde_json::from_str(&desk.ok(&format!("evaluate --json {words}")).out).unwrap()
}

fn walkers(tests: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", format!("{WALKERS}{tests}"));
    desk.ok("run s.toml --out out");
    desk
}

#[test]
fn with_no_changes_it_gives_the_outcomes_to_the_bit() {
    let desk = walkers("");
    let rows = evaluate(&desk, &format!("out/champions/a-r1.json {CHAMPION}"));
    for (at, outcome) in desk.numbers("out/outcomes.csv", "outcome").into_iter().enumerate() {
        assert_eq!(rows[at]["score"], outcome);
        assert_eq!(rows[at]["measures"]["energy"], desk.numbers("out/outcomes.csv", "energy")[at]);
        assert_eq!(rows[at]["scores"].as_array().unwrap().len(), 5);
    }
    assert_eq!(rows[1]["champion"], CHAMPION);
    assert_ne!(evaluate(&desk, &format!("{CHAMPION} --seed 1"))[0]["score"], rows[1]["score"]);
    assert!(desk.ok(&format!("evaluate {CHAMPION}")).out.contains(" over 5 trials, from "));
}

#[test]
fn in_a_contest_it_gives_the_outcome_against_the_panel_and_the_measures_alone() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out out"));
    let own = "out/champions/holistic-r1.json";
    let opposed = evaluate(&desk, &format!("{own} --against out/champions/conventional-r1.json"));
    assert_eq!(opposed[0]["score"], desk.numbers("out/outcomes.csv", "outcome")[0]);
    let alone = evaluate(&desk, &format!("{own} --alone"));
    assert_eq!(alone[0]["measures"]["distance"], desk.numbers("out/outcomes.csv", "alone_distance")[0]);
    for (flag, company) in [("", "trials against the opponents in its file,"), ("--alone", "trials alone,")] {
        let said = desk.ok(&format!("evaluate {own} {flag}")).out;
        assert!(said.contains(company), "{said}");
    }

    // Its opponents are of its own population, and keep their motors.
    let pioneer = "out/champions/conventional-r1.json";
    let wheels = desk.ok(&format!("audit --json {pioneer}")).out;
    let names =
        Vec::from_iter(wheels.split('"').filter(|it| it.contains(".motor.")).map(|it| format!("--cut {it}")));
    let cut = evaluate(
        &desk,
        &format!("{pioneer} {} --set world.fitness=abs(opponent.x-start(opponent.x))", names.join(" ")),
    );
    assert!(cut[0]["measures"]["effort"] == 0.0 && cut[0]["score"].as_f64() > Some(0.05), "{cut}");
}

#[test]
fn a_held_out_test_is_what_evaluate_gives_under_the_same_changes() {
    let tests = "[tests.same]\n[tests.icy]\nworld.friction = 0.05\nbody.mass = 12\n\
        [tests.lame]\ncut = ['hind-left-thigh.motor.0']\n[tests.leap]\nworld = { kind = 'jump', seconds = 1 }";
    let desk = walkers(tests);
    let flags = [
        "",
        "--set world.friction=0.05 --set populations.a.body.mass=12",
        "--cut Hind-Left-Thigh.motor",
        "--set world.seconds=1 --set world.kind=jump",
    ];
    let outcomes = desk.numbers("out/tests.csv", "outcome");
    for (at, flags) in flags.into_iter().enumerate() {
        assert_eq!(evaluate(&desk, &format!("{CHAMPION} {flags}"))[0]["score"], outcomes[4 + at], "{flags}");
    }
    assert!(
        outcomes[4] == desk.numbers("out/outcomes.csv", "outcome")[1]
            && !outcomes[5..].contains(&outcomes[4])
    );
    assert!(desk.read("out/tests.csv").starts_with("condition,replicate,population,test,outcome,"));
}

#[test]
fn a_further_cut_is_added_to_each_draw_of_the_populations_own() {
    let desk = Desk::new();
    let own = "cut.choice = [['front-left-thigh'], ['hind-left-thigh']], size = 6";
    desk.write("s.toml", WALKERS.replace("size = 6", own) + "tests.more.cut = ['front-right-shin']");
    desk.ok("run s.toml --out out");
    let both =
        "cut={choice=[['front-left-thigh','front-right-shin'],['hind-left-thigh','front-right-shin']]}";
    let [by_flag, by_key, intact] = ["--cut front-right-shin", &format!("--set {both}"), ""]
        .map(|flags| evaluate(&desk, format!("{CHAMPION} {flags}").trim())[0]["score"].clone());
    assert!(by_flag == by_key && by_flag != intact, "{by_flag} {by_key} {intact}");
    assert_eq!(by_flag, desk.numbers("out/tests.csv", "outcome")[1]);
    desk.refuses(
        &format!("evaluate {CHAMPION} --set world.points.gaol=[1,1,0]"),
        "nothing would use a new one",
    );
}

#[test]
fn tests_never_affect_evolution_and_can_be_added_changed_and_removed_afterwards() {
    let (with, without) = (walkers("tests.icy.world.friction = 0.05"), walkers(""));
    assert_eq!(with.read("out/lineage.csv"), without.read("out/lineage.csv"));
    without.ok("run s.toml --out out --set tests.icy.world.friction=0.3");
    assert_ne!(without.read("out/tests.csv"), with.read("out/tests.csv"));
    assert!(
        without
            .ok("run s.toml --out out --set tests.icy.world.friction=0.05")
            .out
            .contains("In the test icy, the median")
    );
    assert_eq!(without.read("out/tests.csv"), with.read("out/tests.csv"));
    without.ok("run s.toml --out out");
    assert!(!without.path("out/tests.csv").exists());
}

#[test]
fn arms_are_compared_in_each_test() {
    let desk = Desk::new();
    let arms = "populations.b = { size = 6, body.kind = 'quadruped', brain.kind = 'oscillator', cut = ['front-left-thigh'] }\n\
        tests.weigh.world.fitness = 'start(robot.z) + effort'\ntests.own = { populations = ['b'], cut = [] }";
    desk.write("s.toml", format!("{WALKERS}{arms}"));
    desk.ok("run s.toml --out out --replicates 5");
    let rows = desk.table("out/comparisons.csv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row["measure"])), ["outcome", "test weigh"]);
    let tests = desk.table("out/tests.csv");
    let of = |arm: &str| {
        Vec::from_iter(tests.iter().filter(|it| it["test"] == "weigh" && it["population"] == arm))
    };
    let number = |row: &&std::collections::BTreeMap<String, String>| row["outcome"].parse::<f64>().unwrap();
    let wins: usize = of("a").iter().map(|a| of("b").iter().filter(|b| number(a) > number(b)).count()).sum();
    assert_eq!((rows[1]["a12"].parse::<f64>().unwrap(), tests.len()), (wins as f64 / 25.0, 15));
}

#[test]
fn audit_and_export_take_the_same_changes() {
    let desk = walkers("");
    let legs = ["front-left", "front-right", "hind-left", "hind-right"]
        .map(|it| format!("--cut {it}-thigh --cut {it}-shin"));
    let audit = desk.ok(&format!("audit --json {CHAMPION} {}", legs.join(" ")));
    let audit: Value = serde_json::from_str(&audit.out).unwrap();
    assert!(audit["tests"][0]["alone"]["score"].as_f64() < Some(1e-3), "{audit}");

    let reply = desk.ok(&format!("export {CHAMPION} --set world.seconds=2 -o long.json"));
    let log = desk.json("long.json");
    assert!(
        (log["frames"].as_array().unwrap().len() as f64 * log["timeStep"].as_f64().unwrap() - 2.0).abs()
            < 0.1
    );
    assert_eq!(reply.err, "");
    assert!(desk.ok("export out --cut clock -o all.html").out.contains("2 replays"));
}

#[test]
fn a_change_that_makes_no_sense_is_refused() {
    let desk = walkers("");
    for (flags, words) in [
        (
            "--set world.frictoin=1",
            "--set world.frictoin=1: unknown key \"frictoin\"; did you mean \"friction\"?",
        ),
        ("--set generations=3", "only the keys of world, body and brain"),
        ("--set body.kind=pioneer", "genome"),
        ("--set world.fitness=robot.tail.z", "there is no part \"tail\""),
        ("--cut front-left-thigh.motor.1", "did you mean \"front-left-thigh.motor.0\"?"),
        ("--against out/champions/a-r1.json", "robots are alone in this world"),
    ] {
        desk.refuses(&format!("evaluate {CHAMPION} {flags}"), words);
    }
    desk.refuses("export out/replays/a-r1.json --cut clock -o x.html", "are for champions");
    desk.refuses("run s.toml --set tests.x.world.frictoin=1", "did you mean \"friction\"?");
    desk.refuses("run s.toml --set tests.x.body.kind=pioneer", "do not fit this test's body");
}
