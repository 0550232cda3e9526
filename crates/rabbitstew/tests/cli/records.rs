//! The records of a run agree with snapshots of all that ever lived in it.

use std::collections::{BTreeMap, BTreeSet};

use crate::desk::{Desk, SMALL};

type Row = BTreeMap<String, String>;

fn evolved() -> (Desk, Vec<Row>) {
    let desk = Desk::new();
    desk.ok(&format!(
        "{} --out r --set records.snapshot_every=1",
        SMALL.replace("--generations 7", "--generations 30")
    ));
    let everyone = of_holistic(&desk, "r/snapshots.csv");
    (desk, everyone)
}

fn of_holistic(desk: &Desk, table: &str) -> Vec<Row> {
    desk.table(table).into_iter().filter(|row| row["population"] == "holistic").collect()
}

#[test]
fn the_line_of_descent_is_the_champions_and_all_that_is_kept_besides_leads_to_the_living() {
    let (desk, everyone) = evolved();
    let born = |id: &str| everyone.iter().find(|row| row["id"] == id);
    let line_of = |rank: &str| {
        let last = everyone.iter().find(|row| row["generation"] == "30" && row["rank"] == rank).unwrap();
        std::iter::successors(born(&last["id"]), |row| born(&row["parent"])).cloned().collect::<Vec<_>>()
    };
    let best = &of_holistic(&desk, "r/generations.csv")[29]["best"];
    let champion =
        &everyone.iter().find(|row| row["generation"] == "30" && row["score"] == *best).unwrap()["rank"];
    let line: Vec<Row> = line_of(champion).into_iter().rev().collect();
    assert_eq!(of_holistic(&desk, "r/lineage.csv"), line);
    assert!(line[0]["operator"] == "random" && line.iter().any(|row| !row["mate"].is_empty()));
    assert!(line[1..].iter().all(|row| row["mate"].is_empty() == (row["operator"] == "mutation")));
    let last_change = line.windows(2).rfind(|pair| pair[0]["body"] != pair[1]["body"]).unwrap();
    assert_eq!(of_holistic(&desk, "r/outcomes.csv")[0]["last_body_change"], last_change[1]["generation"]);

    // Two of ten survive.
    let needed: BTreeSet<String> =
        ["1", "2", champion].into_iter().flat_map(line_of).map(|row| row["id"].clone()).collect();
    let store = rusqlite::Connection::open(desk.path("r/runs/default-r1.sqlite")).unwrap();
    let mut query =
        store.prepare("SELECT CAST(id AS TEXT) FROM ancestors WHERE population = 'holistic'").unwrap();
    assert_eq!(
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect::<BTreeSet<String>>(),
        needed
    );
}

#[test]
fn diversity_heredity_and_failures_are_those_of_the_individuals() {
    let (desk, everyone) = evolved();
    let (number, failures) =
        (|text: &String| text.parse::<f64>().unwrap(), of_holistic(&desk, "r/failures.csv"));
    for row in &of_holistic(&desk, "r/generations.csv")[1..] {
        let own: Vec<&Row> = everyone.iter().filter(|it| it["generation"] == row["generation"]).collect();
        let bodies: BTreeSet<_> = own.iter().map(|it| &it["body"]).filter(|it| !it.is_empty()).collect();
        assert_eq!(row["bodies"], bodies.len().to_string());
        let births =
            failures.iter().filter(|it| it["generation"] == row["generation"] && it["stage"] == "birth");
        assert_eq!(births.map(|it| number(&it["count"])).sum::<f64>(), number(&row["rejected"]));

        let score = |id: &String| own.iter().find(|it| it["id"] == *id).map(|it| number(&it["score"]));
        let children =
            own.iter().filter(|it| (number(&it["id"]) / 1e6).floor() == number(&row["generation"]));
        let (parents, children): (Vec<f64>, Vec<f64>) = children
            .map(|it| {
                (
                    score(&it["parent"])
                        .unwrap()
                        .midpoint(score(&it["mate"]).or(score(&it["parent"])).unwrap()),
                    number(&it["score"]),
                )
            })
            .unzip();
        let [x, y] = [parents, children]
            .map(|all| all.iter().map(|it| it - all.iter().sum::<f64>() / 8.0).collect::<Vec<_>>());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        if !row["parent_offspring"].is_empty() {
            assert!(
                (dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt() - number(&row["parent_offspring"])).abs()
                    < 1e-6
            );
        }
    }
}

#[test]
fn verify_passes_a_sound_folder_and_finds_a_changed_bit() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out r"));
    assert!(desk.ok("verify r").out.starts_with("All 58 stored scores from 1 run came out the same"));
    let store = rusqlite::Connection::open(desk.path("r/runs/default-r1.sqlite")).unwrap();
    store.execute("UPDATE champions SET score = score * (1 + 3e-16) WHERE generation = 5 AND population = 'holistic'", []).unwrap();
    let reply = desk.attempt("verify r");
    assert!(
        reply.code == Some(1) && reply.err.contains("holistic-r1, the best of generation 5"),
        "{}",
        reply.err
    );
    desk.refuses("verify r/champions", "is not a results folder");
}

#[test]
fn report_writes_the_same_files_again_and_claims_nothing_of_an_unfinished_study() {
    if report::viewer::Viewer::get().is_err() {
        return assert_eq!(Desk::new().attempt("report nowhere").code, Some(2));
    }
    let desk = Desk::new();
    let (first, before) = (desk.ok(&format!("{SMALL} --out r")), desk.results("r"));
    for name in before.keys().filter(|name| name.ends_with(".csv") || name.ends_with(".html")) {
        std::fs::remove_file(desk.path("r").join(name)).unwrap();
    }
    assert!(desk.ok("report r").out == first.out && desk.results("r") == before);

    desk.write("r/study.toml", desk.read("r/study.toml").replace("replicates = 1", "replicates = 2"));
    assert!(desk.ok("report r").out.starts_with("The study is unfinished, and claims nothing: 7 of its 14"));
    assert!(desk.table("r/comparisons.csv").is_empty());
    desk.write("r/study.toml", desk.read("r/study.toml").replace("seed = 1", "seed = 2"));
    desk.refuses("report r", "its study.toml is not that of its runs");
}
