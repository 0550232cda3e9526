//! A robot that learns scores what it learned, pays for each try, and passes that on only if the study says so.

use crate::desk::{Desk, TINY};

const BALL: &str =
    "run ball --set world.seconds=1 --set populations.ball.size=6 --set records.snapshot_every=1";

#[test]
fn learning_raises_scores_and_changes_genes_only_if_it_is_inherited() {
    let desk = Desk::new();
    let founders = |learning: &str| {
        desk.runs_alike_when_resumed(&format!("{BALL} --set populations.ball.learning={{{learning}}}"), 4);
        let mut all =
            desk.json("whole/snapshots/ball-r1-g0001.json")["individuals"].as_array().unwrap().clone();
        all.sort_by_key(|it| it["id"].as_u64());
        let each = all.iter().map(|it| (it["score"].as_f64().unwrap(), it["genome"].clone()));
        let (scores, genomes): (Vec<_>, Vec<_>) = each.unzip();
        (
            scores,
            genomes,
            desk.numbers("whole/generations.csv", "evaluations")[3],
            desk.numbers("whole/generations.csv", "trials")[3],
        )
    };
    let [born, baldwin, lamarck] = ["steps=0", "steps=9", "steps=9,inherited=true"].map(founders);
    assert!(born.0.iter().zip(&baldwin.0).all(|(before, after)| after >= before) && born.0 != baldwin.0);
    assert!(baldwin.0 == lamarck.0 && born.1 == baldwin.1 && born.1 != lamarck.1);
    assert_eq!([born.2, born.3, baldwin.2, baldwin.3], [24.0, 24.0, 240.0, 240.0]);
}

#[test]
fn learning_with_no_steps_is_refused_unless_it_is_the_control_of_a_sweep_or_of_format_1() {
    let desk = Desk::new();
    let learning = "--set populations.ball.learning";
    for change in [".kind=hill-climb", ".kind=cma-es", ".inherited=true"] {
        desk.refuses(&format!("check ball {learning}{change}"), "learning needs steps");
        desk.ok(&format!("check ball {learning}{change} --set format=1"));
    }
    desk.refuses("check ball --set sweep.populations.ball.learning.inherited=[false,true]", "needs steps");
    let cases = "sweep.cases=[{name='none'},{name='some',populations.ball.learning.steps=2}]";
    desk.ok(&format!("{BALL} --generations 1 --out r --set {cases}"));
    desk.ok("check r/study.toml");
}

#[test]
fn learning_is_paid_for_from_the_budget() {
    let desk = Desk::new();
    desk.ok(&format!("{BALL} --out r --set populations.ball.learning.steps=4 --set budget.evaluations=100"));
    assert_eq!(desk.numbers("r/generations.csv", "evaluations"), [30.0, 60.0, 90.0]);
}

#[test]
fn robots_with_evolving_bodies_learn_in_contests_too() {
    let desk = Desk::new();
    desk.write("s.toml", TINY.replace("pioneer", "graph").replace("warm_up = 3", "warm_up = 1"));
    for (pairing, inherited) in [("all-versus-best", false), ("random-pairs", true)] {
        let settings = format!(
            "--set populations.a.pairing.kind={pairing} --set populations.a.learning={{steps=2,inherited={inherited}}}"
        );
        desk.runs_alike_when_resumed(&format!("run s.toml {settings}"), 4);
    }
}

#[test]
fn the_score_before_learning_is_that_of_a_robot_which_does_not_learn() {
    let desk = Desk::new();
    let founders = |name: &str, learning: &str| {
        desk.ok(&format!(
            "{BALL} --generations 1 --out {name} --set populations.ball.learning={{{learning}}}"
        ));
        let mut rows = desk.table(&format!("{name}/snapshots.csv"));
        rows.sort_by_key(|row| row["id"].clone());
        rows
    };
    let born = founders("none", "steps=0");
    assert!(!born[0].contains_key("score_before_learning"));
    for kind in ["hill-climb", "cma-es"] {
        let learned = founders(kind, &format!("kind='{kind}',steps=30"));
        assert!(
            born.iter()
                .zip(&learned)
                .all(|(born, learned)| born["score"] == learned["score_before_learning"])
        );
        let mean = |folder: &str, column| desk.numbers(&format!("{folder}/generations.csv"), column)[0];
        assert!((mean(kind, "mean_before_learning") - mean("none", "mean")).abs() < 1e-9);
        assert!(mean(kind, "mean") > mean("none", "mean"));
    }
}

#[test]
fn cma_es_tunes_a_brain_in_an_evolving_body_and_is_refused_for_one_without_weights() {
    let desk = Desk::new();
    let study = "world = { kind = 'walk', seconds = 1 }\nanalysis = { trials = 1, audit = false }
        [populations.p]\nsize = 2\nbody.kind = 'graph'\nlearning = { kind = 'cma-es', steps = 20, inherited = true }";
    desk.write("s.toml", format!("{study}\nbrain.kind = 'neural-graph'"));
    desk.runs_alike_when_resumed("run s.toml", 3);
    let [before, after] =
        ["mean_before_learning", "mean"].map(|it| desk.numbers("whole/generations.csv", it)[0]);
    assert!(after > before);
    desk.write("s.toml", format!("{study}\nbrain.kind = 'program'"));
    desk.refuses("check s.toml", "cma-es needs a brain with weights");
}
