//! The added kinds work in the commands, and with the built-in kinds.

use std::path::Path;
use std::process::Command;

const STUDY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fetch.toml");

/// Whether it succeeded, and all that it printed.
fn command(folder: &Path, words: &[&str]) -> (bool, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_extension")).current_dir(folder).args(words).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_ball_learns_to_fetch_and_its_results_can_be_checked() {
    let folder = tempfile::tempdir().unwrap();
    for words in [
        &["run", STUDY, "--generations=20"][..],
        &["run", STUDY],
        &["verify", "results/fetch"],
        &["audit", "results/fetch/champions/balls-r1.json"],
    ] {
        let (succeeded, text) = command(folder.path(), words);
        assert!(succeeded, "{text}");
    }
    let table = std::fs::read_to_string(folder.path().join("results/fetch/outcomes.csv")).unwrap();
    let cells: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    for measure in ["miss", "stray"] {
        let metres: f64 = cells[1][cells[0].iter().position(|&it| it == measure).unwrap()].parse().unwrap();
        assert!(metres < 0.15, "{measure} is {metres}");
    }
}

#[test]
fn they_mix_with_built_in_kinds_and_their_keys_are_checked() {
    let folder = tempfile::tempdir().unwrap();
    let mixed = [
        "populations.balls.body.kind=graph",
        "populations.balls.genome.kind=circular",
        "world.terrain.kind=rough",
    ];
    let sets = mixed.map(|it| format!("--set={it}"));
    let (succeeded, text) =
        command(folder.path(), &["run", STUDY, "--generations=2", &sets[0], &sets[1], &sets[2]]);
    assert!(succeeded, "{text}");

    let (succeeded, text) = command(folder.path(), &["check", STUDY, "--set=world.reach=1000"]);
    assert!(!succeeded && text.contains("reach must be from 0.1 to 100"), "{text}");
    let (succeeded, text) =
        command(folder.path(), &["check", STUDY, "--set=populations.balls.brain.slowest=2"]);
    assert!(!succeeded && text.contains("fetch.toml:10: slowest must not exceed fastest"), "{text}");
}

/// Runs one of the example's studies in two parts and in one, which must agree, and gives columns of `generations.csv`.
fn resumed<const N: usize>(folder: &Path, name: &str, columns: [&str; N]) -> [Vec<f64>; N] {
    let (study, results) = (format!("{}/{name}.toml", env!("CARGO_MANIFEST_DIR")), format!("results/{name}"));
    let unaudited = "--set=analysis.audit=false";
    for words in [
        &["run", &study, unaudited, "--generations=3", "--threads=1"][..],
        &["run", &study, unaudited],
        &["run", &study, unaudited, "--out=unbroken"],
        &["verify", &results],
    ] {
        let (succeeded, text) = command(folder, words);
        assert!(succeeded, "{text}");
    }
    let table = std::fs::read_to_string(folder.join(results).join("generations.csv")).unwrap();
    assert_eq!(table, std::fs::read_to_string(folder.join("unbroken/generations.csv")).unwrap());
    let cells: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    columns.map(|column| {
        let place = cells[0].iter().position(|&it| it == column).unwrap();
        cells[1..].iter().map(|row| row[place].parse().unwrap()).collect()
    })
}

#[test]
fn wrestlers_meet_in_the_ring_and_push() {
    let [pushing] = resumed(tempfile::tempdir().unwrap().path(), "sumo", ["mean_pushing"]);
    assert!(pushing[9] > 0.5 && pushing[9] > 2.0 * pushing[0], "{pushing:?}");
}

#[test]
fn spines_differ_and_learn_to_crawl_under_a_search_whose_state_is_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let [bodies, best, born] = resumed(folder.path(), "spine", ["bodies", "mean", "mean_before_learning"]);
    assert!(bodies[0] > 8.0 && bodies[7] > 1.0, "{bodies:?}");
    assert!(
        best.iter().zip(&born).all(|(after, before)| after > before) && best[7] > 0.2,
        "{best:?} {born:?}"
    );
}

#[test]
fn a_cart_learns_to_balance_its_pole_and_has_a_replay_and_an_audit() {
    let folder = tempfile::tempdir().unwrap();
    let [mean] = resumed(folder.path(), "cart-pole", ["mean"]);
    assert!(mean[0] < 2.0 && mean[19] > 5.0, "{mean:?}");
    let champion = "results/cart-pole/champions/carts-r1.json";
    let (_, text) = command(folder.path(), &["audit", champion]);
    assert!(text.starts_with("Passed") && text.contains("spin"), "{text}");
    let (_, text) = command(folder.path(), &["export", champion, "-o", "pole.glb"]);
    assert!(text.contains("with balanced "), "{text}");

    let study = concat!(env!("CARGO_MANIFEST_DIR"), "/cart-pole.toml");
    let (_, text) = command(folder.path(), &["check", study, "--set=populations.carts.body.kind=ball"]);
    assert!(
        text.contains(r#"a "ball" body cannot live in this world, which needs a body of the kind "cart""#),
        "{text}"
    );
}
