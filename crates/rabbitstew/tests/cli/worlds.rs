//! Scores mean what the study's world says.

use crate::desk::Desk;

#[test]
fn the_ball_comes_within_two_percent_of_the_most_that_its_force_allows() {
    let desk = Desk::new();
    desk.ok("run ball --out r");
    let (outcome, rolling) = (desk.numbers("r/outcomes.csv", "outcome")[0], 0.5 * (5.0 / 7.0) * 4.0 * 4.0);
    assert!((outcome / rolling - 1.0).abs() < 0.02, "{outcome} m");
}

#[test]
fn a_score_is_its_formula_of_the_measures_in_the_tables() {
    let desk = Desk::new();
    desk.ok("run ball --out r --generations 2 --set world.fitness=forward-2*energy/parts --set records.snapshot_every=1");
    let [score, forward, energy] =
        ["score", "forward", "energy"].map(|it| desk.numbers("r/snapshots.csv", it));
    assert!(
        (0..200).all(|it| score[it] == forward[it] - 2.0 * energy[it]) && score.iter().any(|&it| it < 0.0)
    );
    desk.refuses("run ball --set world.fitness=froward", "did you mean \"forward\"?");
}

#[test]
fn several_trials_give_their_mean_or_their_worst() {
    let desk = Desk::new();
    for combine in ["mean", "worst"] {
        desk.ok(&format!("run ball --out {combine} --generations 1 --set world.starts=3 --set world.motor_noise=1 --set world.combine={combine}"));
        let trial = |number| {
            desk.ok(&format!("export {combine}/champions/ball-r1.json --bout {number} -o t.json"));
            desk.json("t.json")["rabbitstew"]["contestants"][0]["score"].as_f64().unwrap()
        };
        let [a, b, c] = [1, 2, 3].map(trial);
        let expected = if combine == "mean" { (a + b + c) / 3.0 } else { a.min(b).min(c) };
        assert!(a != b && desk.numbers(&format!("{combine}/generations.csv"), "best") == [expected]);
    }
}

#[test]
fn swimmers_go_nowhere_without_water() {
    let desk = Desk::new();
    let farthest = |density| {
        desk.ok(&format!("run swim --out {density} --generations 3 --set world.seconds=3 --set analysis.audit=false --set world.water_density={density}"));
        desk.numbers(&format!("{density}/generations.csv"), "best")[2]
    };
    assert!(farthest(0) < 1e-5 && farthest(1000) > 0.02);
}

#[test]
fn scores_in_different_units_are_not_compared() {
    let desk = Desk::new();
    let line = "run ball --generations 1 --replicates 4 --set populations.ball.size=2";
    for (folder, sweep) in ["fitness=[distance,100*distance]", "kind=[walk,jump]"].iter().enumerate() {
        let reply = desk.ok(&format!("{line} --out {folder} --set sweep.world.{sweep}"));
        assert!(
            reply.out.starts_with("Arms with different") && reply.out.contains(" are not compared"),
            "{}",
            reply.out
        );
        assert!(desk.table(&format!("{folder}/comparisons.csv")).is_empty());
    }
}

#[test]
fn a_run_in_which_nothing_could_evolve_says_why() {
    let desk = Desk::new();
    for (folder, (changes, words)) in [
        (
            "world.fitness=1/0",
            "100% of the trials of ball failed or were void. Most often, the fitness formula or a measure had no value",
        ),
        (
            "world={kind='contest',start_distance=0.5} --set populations.ball.body.radius=0.6",
            "robots did not fit where they start",
        ),
        ("world.fitness=0*energy", "no robot of ball ends with a higher score than a failed trial gets"),
        ("populations.ball.search={kind='nsga2',objectives=['score','1/0']}", "ball has no elites"),
    ]
    .into_iter()
    .enumerate()
    {
        let reply = desk.ok(&format!(
            "run ball --generations 2 --set populations.ball.size=4 --out {folder} --set {changes}"
        ));
        assert!(reply.out.contains(words), "{}", reply.out);
    }
}
