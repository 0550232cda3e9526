//! `stop_if` ends a trial early, and scores it as if nothing moved again.

use approx::assert_abs_diff_eq;
use serde_json::json;

use crate::fixtures::*;

/// The seconds that a trial's replay lasts, and its results.
fn stopped(world: &Environment, robots: &[&PreparedRobot]) -> (f64, Vec<TrialResult>) {
    let (results, recording) = record_trial(world, robots, TRIAL);
    ((recording.objects[0].poses.len() - 1) as f64 * 0.04, results)
}

#[test]
fn a_robot_that_has_come_to_rest_is_measured_as_if_its_trial_had_gone_on() {
    let [whole, cut] =
        [json!({ "kind": "walk" }), json!({ "kind": "walk", "stop_if": "still > 0.9" })].map(world);
    let robot = scripted(&whole, pioneer_morphology(), |time, _| [if time < 1.0 { 0.5 } else { 0.0 }; 2]);
    let ((all, of_whole), (seconds, of_cut)) = (stopped(&whole, &[&robot]), stopped(&cut, &[&robot]));
    assert!(all == 8.0 && (2.1..2.9).contains(&seconds), "{seconds}");
    assert!(score(&of_whole[0]) > 0.5);
    assert_abs_diff_eq!(of_cut[0].measures[..], of_whole[0].measures[..], epsilon = 1e-3);
}

#[test]
fn the_formula_sees_the_measures_so_far() {
    // The ball covers ½ · 5/7 · t² metres, so it has gone 1 m after 1.67 s.
    let world = world(json!({ "kind": "push", "stop_if": "(distance > 1) * (upright < time)" }));
    let (seconds, results) = stopped(&world, &[&scripted(&world, ball(), |_, _| [1.0, 0.0])]);
    assert_abs_diff_eq!(seconds, 1.8, epsilon = 1e-9);
    assert_abs_diff_eq!(score(&results[0]), 5.0 / 14.0 * 1.8 * 1.8, epsilon = 0.01);
    assert_eq!(measure(&world, &results[0], "late_speed"), 0.0);
}

#[test]
fn a_robot_that_is_stopped_in_the_air_earns_no_more_time_there() {
    let world = world(json!({ "kind": "jump", "drop": 10, "stop_if": "time > 0.9" }));
    assert_abs_diff_eq!(solo(&world, &limp(&world, ball()))("airborne"), 1.0, epsilon = 1e-9);
}

#[test]
fn a_bout_goes_on_while_any_robot_is_worth_it() {
    let world = world(json!({ "seconds": 2, "stop_if": "still > 0.5" }));
    let (idle, busy) = (pioneer(&world, [0.0; 2]), pioneer(&world, [0.2; 2]));
    assert_abs_diff_eq!(stopped(&world, &[&idle, &idle]).0, 0.6, epsilon = 1e-9);
    assert_eq!(stopped(&world, &[&idle, &busy]).0, 2.0);
}

#[test]
fn a_faulty_formula_is_refused_with_its_key() {
    let refusal = refusal(json!({ "stop_if": "stil > 1" }));
    assert!(refusal.starts_with("stop_if: in stop_if") && refusal.contains("\"still\""), "{refusal}");
}
