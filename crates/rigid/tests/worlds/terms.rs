//! What formulas can ask of a scene, against closed forms.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use crate::fixtures::*;

/// A solid ball that rolls under a thrust of 1 N per kg, in m/s².
const ROLLING: f64 = 5.0 / 7.0;

fn with_crate(height: f64) -> Value {
    json!({ "seconds": 2, "objects": [{ "name": "Big crate", "size": [0.2, 0.2, 0.2], "position": [0, 3, height] }] })
}

#[test]
fn a_ball_that_rolls_past_a_point_has_the_distances_of_its_closed_form() {
    let value = |formula| in_arena(json!({ "seconds": 4, "points": { "goal": [2, 1, 0] } }), 1.0, formula);
    let end = ROLLING * 8.0;
    for (formula, expected) in [
        ("robot.x", end),
        ("robot.root.x - goal.x", end - 2.0),
        ("robot.speed", ROLLING * 4.0),
        ("horizontal_distance(robot, goal)", libm::hypot(end - 2.0, 1.0)),
        ("start(distance(robot, goal))", 5.09_f64.sqrt()),
        ("least(distance(goal, robot))", 1.09_f64.sqrt()),
        ("greatest(robot.x * (time <= 2))", ROLLING * 2.0),
        ("mean(robot.x)", end / 3.0),
        ("mean(touching(robot, ground)) + touching(robot)", 2.0),
        ("least(touching(robot, ground)) + start(touching(robot))", 2.0),
        ("greatest(1 - touching(robot, ground))", 0.0),
    ] {
        assert_abs_diff_eq!(value(formula), expected, epsilon = 0.02);
    }
    // It turns by its distance over its radius.
    assert_abs_diff_eq!(
        in_arena(json!({ "seconds": 1 }), 1.0, "robot.tilt_degrees"),
        (ROLLING / 0.6).to_degrees(),
        epsilon = 1.0
    );
}

#[test]
fn a_falling_object_touches_the_ground_from_the_moment_of_its_closed_form() {
    let value = |formula| in_arena(with_crate(5.1), 0.0, formula);
    let fall = (2.0 * 5.0 / GRAVITY).sqrt();
    assert_abs_diff_eq!(value("mean(touching(big_crate, ground))"), 1.0 - fall / 2.0, epsilon = 0.015);
    assert_abs_diff_eq!(value("greatest(Big_Crate.speed)"), GRAVITY * fall, epsilon = 0.25);
    assert_abs_diff_eq!(value("big_crate.z"), 0.1, epsilon = 0.002);
    assert_eq!(value("greatest(touching(big_crate, robot))"), 0.0);
}

#[test]
fn a_measure_of_the_studys_own_serves_later_formulas_and_a_stop_rule() {
    let mut settings = with_crate(5.1);
    settings["measures"] = json!({ "fallen": "start(big_crate.z) - big_crate.z", "twice": "2 * fallen" });
    assert_abs_diff_eq!(in_arena(settings.clone(), 0.0, "twice"), 10.0, epsilon = 0.01);
    settings["stop_if"] = json!("fallen > 1");
    // The rule is checked every 0.2 s, and first holds at 0.6 s.
    assert_abs_diff_eq!(in_arena(settings, 0.0, "fallen"), GRAVITY * 0.18, epsilon = 0.03);
}

#[test]
fn after_a_trial_has_stopped_time_goes_on_and_nothing_moves() {
    let value = |formula| in_arena(json!({ "seconds": 4, "stop_if": "time > 0.9" }), 1.0, formula);
    // The mean speed is the distance over the whole time.
    assert_abs_diff_eq!(value("mean(robot.speed)"), ROLLING / 2.0 / 4.0, epsilon = 0.003);
    assert_abs_diff_eq!(value("mean(robot.x)"), (ROLLING / 6.0 + 3.0 * ROLLING / 2.0) / 4.0, epsilon = 0.005);
    assert_abs_diff_eq!(value("mean(time)"), 2.0, epsilon = 0.02);
}

#[test]
fn each_robot_of_a_contest_has_its_own_terms() {
    let world = world(
        json!({ "seconds": 1, "heading_degrees": 0, "fitness": "robot.x * distance(robot, opponent)" }),
    );
    let still = pioneer(&world, [0.0; 2]);
    let results = play(&world, &[&still, &still], TRIAL);
    assert_abs_diff_eq!(score(&results[0]), -8.0, epsilon = 0.02);
    assert_abs_diff_eq!(score(&results[1]), 8.0, epsilon = 0.02);
}

#[test]
fn a_formula_that_names_nothing_is_refused() {
    for (formula, words) in [
        ("distance(robot, big_crat)", "no object or point \"big_crat\"; did you mean \"Big_crate\"?"),
        ("big_crate.w", "has no \"w\""),
        ("big_crate.joint", "no hinge or slider"),
        ("big_crate.lid.x", "there is no part \"lid\""),
        ("target.x", "no object or point \"target\""),
        ("ground.z", "only touching takes it"),
        ("distance(robot)", "takes two names"),
        ("mean(least(robot.x))", "cannot be inside"),
        ("mean(energy)", "has no value at each moment"),
        ("distnace(robot, big_crate)", "did you mean \"distance\"?"),
    ] {
        let mut settings = with_crate(1.0);
        (settings["kind"], settings["fitness"]) = (json!("arena"), json!(formula));
        let refusal = refusal(settings);
        assert!(refusal.starts_with("fitness: ") && refusal.contains(words), "{formula}: {refusal}");
    }
    assert!(refusal(json!({ "measures": { "trials": "1" } })).contains("already taken"));
    assert!(refusal(json!({ "measures": { "a": "b", "b": "1" } })).starts_with("measures.a: "));
}
