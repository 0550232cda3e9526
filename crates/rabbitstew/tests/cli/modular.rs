//! Modular robots in a study: their pictures and family tree, ARIEL's files, and the contest's budget.

use std::collections::BTreeSet;

use crate::desk::Desk;

const SMALL: &str =
    "--set world.seconds=0.5 --set populations.robots.size=10 --set analysis={trials=1,audit=false}";

#[test]
fn bodies_that_evolve_have_pictures_which_follow_a_run_that_is_extended() {
    let desk = Desk::new();
    let search = "{kind='map-elites',axes=[{measure='limbs',range=[0,1],cells=3},{measure='joints',range=[0,12],cells=3}]}";
    desk.runs_alike_when_resumed(&format!("run modular {SMALL} --set populations.robots.search={search}"), 5);
    let stems = |folder: &str| {
        BTreeSet::from_iter(desk.files(folder).into_keys().map(|it| it.replace(".png", ".json")))
    };
    let (pictures, mut replays) = (stems("whole/pictures"), stems("whole/replays"));
    replays.retain(|name| !name.starts_with("robots-r1-g"));
    assert_eq!(pictures, replays);
    assert_eq!(
        pictures.iter().filter(|it| it.starts_with("robots-r1-e")).count(),
        desk.table("whole/elites.csv").len()
    );
    let lineage = desk.table("whole/lineage.csv");
    for end in [lineage.first(), lineage.last()].map(Option::unwrap) {
        assert!(
            pictures.iter().any(|it| it.starts_with(&format!("robots-r1-a{}-", end["id"]))),
            "{pictures:?}"
        );
    }
}

#[test]
fn a_champion_goes_to_ariel_and_comes_back_with_its_shape() {
    let desk = Desk::new();
    desk.ok(&format!("run modular {SMALL} --generations 1 --out a --set populations.robots.body.kit=ariel"));
    desk.ok("export a/champions/robots-r1.json -o Body.Ariel.json");
    let line = format!("run modular {SMALL} --generations 1 --set populations.robots.body=");
    desk.ok(&format!("{line}{{kind='modular',path='Body.Ariel.json'}} --out b"));
    let [before, after] =
        ["a", "b"].map(|it| desk.json(&format!("{it}/champions/robots-r1.json"))["measures"].clone());
    for measure in ["parts", "joints", "limbs", "branching", "coverage", "proportion", "symmetry"] {
        assert_eq!(before[measure], after[measure], "{measure}");
    }
    assert!(!desk.path("b/pictures").exists());
    std::fs::remove_file(desk.path("Body.Ariel.json")).unwrap();
    desk.ok("export b/champions/robots-r1.json -o again.ariel.json");
    desk.refuses(&format!("{line}{{kind='file',path='again.ariel.json'}}"), "use kind = \"modular\"");
    desk.ok("run ball --generations 1 --out ball --set analysis={trials=1,audit=false}");
    desk.refuses("export ball/champions/ball-r1.json -o ball.ariel.json", "is not a modular robot");
}

#[test]
fn in_a_contest_a_modular_body_has_the_budget_unless_the_study_says_otherwise() {
    let desk = Desk::new();
    for (out, more, has_budget) in
        [("a", "", true), ("b", "--set populations.robots.body.budget=false", false)]
    {
        desk.ok(&format!(
            "run modular --set world={{kind='contest'}} {SMALL} --generations 1 --out {out} {more}"
        ));
        assert_eq!(desk.json(&format!("{out}/champions/robots-r1.json"))["body"]["budget"], has_budget);
    }
}

#[test]
fn a_walker_that_founds_a_population_with_a_target_gains_weights_for_steering() {
    let desk = Desk::new();
    desk.ok(&format!("run modular {SMALL} --generations 1 --out a"));
    let steering = format!("run modular {SMALL} --generations 2 --set populations.robots.brain.steering=");
    desk.refuses(&format!("{steering}sides"), "steering needs a body that has a landmark");
    let keys = ["founders=['a/champions/robots-r1.json']", "one_body=true", "body.landmarks=['target']"];
    let keys = keys.map(|it| format!("--set populations.robots.{it}")).join(" ");
    desk.ok(&format!("{steering}weights --set world.kind=follow {keys} --out b"));
    let [before, after] = ["a", "b"].map(|it| desk.json(&format!("{it}/champions/robots-r1.json")));
    let weights =
        |champion: &serde_json::Value| champion["genome"]["brain"].as_object().unwrap().len() as f64;
    assert_eq!(weights(&after), weights(&before) + 2.0 * before["measures"]["joints"].as_f64().unwrap());
}

#[test]
fn a_study_may_give_a_measure_of_its_own_the_name_of_a_measure_of_shape() {
    let desk = Desk::new();
    desk.ok("run gecko --set world.seconds=0.5 --generations 1 --set world.measures={limbs='parts+1',Symmetry='7'}");
    let measures = &desk.json("results/gecko/champions/geckos-r1.json")["measures"];
    assert_eq!(["joints", "limbs", "Symmetry"].map(|it| measures[it].as_f64()), [6.0, 14.0, 7.0].map(Some));
}
