//! Robots meet whom their pairing says, and each champion's file earns its score again.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::desk::{Desk, TINY};

/// Both meet opponents from the first generation. There are 6 of `a`, and 5 of `b`.
fn two_populations() -> Desk {
    let (desk, second) =
        (Desk::new(), "[populations.b]\nsize = 5\nbody.kind = 'quadruped'\nbrain.kind = 'oscillator'\n");
    desk.write(
        "s.toml",
        TINY.replace("warm_up = 3", "warm_up = 0")
            .replace("start_distance = 1", "start_distance = 1.5, settle = false")
            + second,
    );
    desk
}

fn of_a(desk: &Desk, column: &str) -> Vec<f64> {
    desk.numbers("whole/generations.csv", column).into_iter().step_by(2).collect()
}

#[test]
fn every_pairing_resumes_alike_and_costs_what_was_foreseen() {
    let desk = two_populations();
    for (pairing, robots, encounters) in [
        ("kind='all-versus-best'", 2, 6),
        ("kind='all-versus-best',against='b'", 3, 6),
        ("kind='hall-of-fame'", 2, 18),
        ("kind='hall-of-fame',against='b',opponents=2", 2, 12),
        ("kind='random-pairs'", 2, 18),
        ("kind='random-pairs',opponents=1", 4, 6),
        ("kind='random-pairs',against='b',opponents=2", 3, 12),
        ("kind='round-robin'", 2, 30),
        ("kind='round-robin',against='b'", 2, 30),
        ("kind='all-versus-best',solo=0.5", 2, 12),
        ("kind='random-pairs',opponents=1,solo=0.5", 2, 12),
        ("kind='knockout'", 2, 10),
        ("kind='knockout'", 3, 9),
    ] {
        let settings =
            format!("s.toml --set populations.a.pairing={{{pairing}}} --set world.robots={robots}");
        desk.runs_alike_when_resumed(&format!("run {settings}"), 4);
        // Each start is played from both sides, for a second.
        assert_eq!(of_a(&desk, "seconds")[3], f64::from(4 * 2 * encounters), "{pairing}");
        let seats = desk.json("whole/champions/a-r1.json")["schedule"]["bouts"]
            .as_array()
            .unwrap()
            .iter()
            .rfind(|it| it[1].is_number() || it[0].is_number())
            .cloned();
        assert_eq!(seats.unwrap().as_array().unwrap().len(), robots, "{pairing}");
        desk.refuses(
            &format!("run {settings} --set budget.seconds={}", 2 * encounters - 1),
            &format!("already takes {} seconds", 2 * encounters),
        );
    }
}

#[test]
fn a_score_is_the_weighted_mean_of_the_bouts_and_the_solo_trials() {
    let desk = two_populations();
    desk.ok("run s.toml --generations 2 --out r --set populations.a.pairing={kind='hall-of-fame',opponents=2,solo=0.75}");
    // Two opponents and then nobody, each from both sides.
    let scores = Vec::from_iter((1..=6).map(|bout| {
        desk.ok(&format!("export r/champions/a-r1.json -o {bout}.json --bout {bout}"));
        desk.json(&format!("{bout}.json"))["rabbitstew"]["contestants"][0]["score"].as_f64().unwrap()
    }));
    let [opposed, alone] = [&scores[..4], &scores[4..]].map(|it| it.iter().sum::<f64>() / it.len() as f64);
    let score = desk.json("r/champions/a-r1.json")["score"].as_f64().unwrap();
    assert!(
        (opposed - alone).abs() > 1e-3 && (score - (0.25 * opposed + 0.75 * alone)).abs() < 1e-9,
        "{scores:?}"
    );
    desk.ok("verify r");
}

#[test]
fn where_all_bouts_are_shared_the_mean_score_is_a_draw() {
    let desk = two_populations();
    for (kind, robots) in [("round-robin", 2), ("random-pairs", 2), ("random-pairs", 3), ("random-pairs", 6)]
    {
        desk.ok(&format!("run s.toml --out {kind}{robots} --set populations.a.pairing.kind={kind} --set world.robots={robots}"));
        for row in desk
            .table(&format!("{kind}{robots}/generations.csv"))
            .iter()
            .filter(|row| row["population"] == "a")
        {
            let [mean, worst] = ["mean", "worst"].map(|it| row[it].parse::<f64>().unwrap());
            assert!((mean - 1.0).abs() < 1e-12 && worst < 0.999, "{kind}: {row:?}");
        }
    }
}

#[test]
fn half_of_a_knockout_goes_out_in_each_round() {
    let desk = two_populations();
    desk.ok("run s.toml --out r --set populations.a.pairing.kind=knockout --set populations.a.size=8 --set records.snapshots=[1] --set world.fitness=1+0*share");
    let scores = desk.json("r/snapshots/a-r1-g0001.json")["individuals"].as_array().unwrap().clone();
    let rounds: Vec<f64> = scores.iter().map(|it| (it["score"].as_f64().unwrap() * 3.0).round()).collect();
    assert_eq!(rounds, [3.0, 3.0, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn lexicase_has_the_same_cases_for_every_robot_however_many_opponents_it_met() {
    let desk = two_populations();
    for (pairing, cases) in [("knockout", 2), ("round-robin", 2), ("hall-of-fame", 6)] {
        desk.ok(&format!("run s.toml --out {pairing} --set populations.a.search.kind=lexicase --set populations.a.pairing.kind={pairing}"));
        let store =
            rusqlite::Connection::open(desk.path(&format!("{pairing}/runs/default-r1.sqlite"))).unwrap();
        let state: Value = store
            .query_row("SELECT state FROM checkpoints WHERE population = 'a'", [], |row| row.get(0))
            .unwrap();
        for merit in state[0].as_array().unwrap().iter().map(|member| &member["merit"]) {
            let own: Vec<f64> = serde_json::from_value(merit[4].clone()).unwrap();
            assert!(
                own.len() == cases
                    && (own.iter().sum::<f64>() / cases as f64 - merit[0].as_f64().unwrap()).abs() < 1e-12
            );
        }
    }
}

#[test]
fn a_hall_of_fame_holds_the_other_species_champions_with_the_latest_first() {
    let desk = two_populations();
    desk.ok("run s.toml --out r --set populations.a.pairing={kind='hall-of-fame',against='b',opponents=20} --set records.snapshot_every=1");
    let best = |generation: usize| {
        let score = desk.numbers("r/generations.csv", "best")[2 * generation - 1];
        let snapshot = desk.json(&format!("r/snapshots/b-r1-g000{generation}.json"));
        snapshot["individuals"].as_array().unwrap().iter().find(|it| it["score"] == score).unwrap()["genome"]
            .to_string()
    };
    let champion = desk.json("r/champions/a-r1.json");
    let met: Vec<String> =
        champion["schedule"]["opponents"].as_array().unwrap().iter().map(Value::to_string).collect();
    assert!(met[0] == best(5) && champion["rival"]["body"]["kind"] == "quadruped");
    assert_eq!(BTreeSet::from_iter(met), (1..=5).map(best).collect());
    desk.ok("export r/champions/a-r1.json --bout 40 -o last.json");
    desk.refuses("export r/champions/a-r1.json --bout 41 -o last.json", "only 40 bouts");
    assert!(desk.ok("audit r/champions/a-r1.json").out.contains("against its opponent"));
}

#[test]
fn a_pairing_that_cannot_work_is_refused_with_the_reason() {
    let desk = two_populations();
    for (pairing, more, words) in [
        ("against='c'", "seed=1", "there is no population \"c\""),
        ("against='b'", "budget.target=1.5", "could end one before the other"),
        ("against='b'", "budget.evaluations=30", "the budget gives them 5 and 6"),
        ("kind='round-robin'", "world.robots=3", "two robots to a bout"),
        ("kind='round-robin'", "populations.a.size=301", "at most 300"),
        ("kind='random-pairs'", "world.robots=4 --set populations.a.size=3", "cannot fill a bout of 4"),
        ("kind='knockout'", "populations.a.learning.steps=1", "cannot learn in a knockout"),
        ("kind='knockout',against='b'", "seed=1", "it is a key of all-versus-best"),
        ("kind='knockout'", "world={kind='walk'}", "robots are alone in this world"),
    ] {
        desk.refuses(&format!("run s.toml --set populations.a.pairing={{{pairing}}} --set {more}"), words);
    }
}

#[test]
fn a_champion_whose_bouts_make_no_sense_is_refused() {
    let desk = two_populations();
    desk.ok("run s.toml --out r");
    for bouts in ["[]", "[[0]]", "[[null, 1]]", "[[null, null]]", "[[null, 0, 0]]"] {
        let mut champion = desk.json("r/champions/a-r1.json");
        champion["schedule"]["bouts"] = bouts.parse().unwrap();
        desk.write("c.json", champion.to_string());
        desk.refuses("audit c.json", "c.json: in schedule: each of its bouts must list the champion");
    }
}
