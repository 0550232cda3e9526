//! Goals measure what their names say, style sets in as it is told to, and a chain is one unbroken trial.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use base::Seed;
use physics::Vec3A;
use serde_json::{Value, json};

use crate::fixtures::*;

/// The acceleration of the ball when it rolls under its full thrust, in m/s².
const ACCELERATION: f64 = 5.0 / 7.0;

fn rolling(world: &Environment) -> PreparedRobot {
    scripted(world, ball(), |_, _| [1.0, 0.0])
}

fn arm(world: &Environment, degrees: f32) -> PreparedRobot {
    let morphology =
        design(json!({ "kind": "arm", "motor": "position", "sensors": ["offset"], "landmarks": ["target"] }));
    scripted(world, morphology, move |_, _| [-degrees / 170.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
}

#[test]
fn a_ball_that_rolls_towards_a_target_has_the_measures_of_uniform_acceleration() {
    let world = world(json!({ "kind": "hop", "targets": [[2, 0]], "seconds": 2 }));
    let measure = solo(&world, &rolling(&world));
    assert_relative_eq!(measure("miss"), 2.0 - ACCELERATION * 2.0, max_relative = 0.01);
    // The integral of 1 − a t² / 4.
    assert_relative_eq!(measure("delay"), 2.0 - ACCELERATION * 8.0 / 12.0, max_relative = 0.01);
    assert_relative_eq!(measure("motion"), ACCELERATION * 1.9, max_relative = 0.01);
    assert!(measure("jerk") < 0.5 && measure("bumps") == 0.0 && measure("airborne") == 0.0);
    assert_eq!([measure("score"), measure("nearest")], [-measure("miss"), measure("miss")]);
}

#[test]
fn jerk_is_the_rate_at_which_acceleration_changes() {
    let world = world(json!({ "kind": "hop", "seconds": 4 }));
    let swaying = scripted(&world, ball(), |time, _| [libm::sinf(std::f32::consts::TAU * time), 0.0]);
    // The mean of |cos| is 2 / π.
    assert_relative_eq!(solo(&world, &swaying)("jerk"), 4.0 * ACCELERATION, max_relative = 0.03);
}

#[test]
fn an_arm_that_is_held_out_reaches_the_point_at_its_length_and_ends_in_that_pose() {
    let settings = json!({ "kind": "reach", "gravity": 0, "seconds": 4, "targets": [[0.73, 0, 1.4]], "end_pose": { "upper-arm": [-90, 0, 0] } });
    let world = world(settings);
    let (held_out, hanging) = (solo(&world, &arm(&world, 90.0)), solo(&world, &arm(&world, 0.0)));
    assert!(["miss", "pose_error", "motion"].iter().all(|name| held_out(name) < 1e-3));
    assert_abs_diff_eq!(hanging("miss"), 0.73 * 2.0_f64.sqrt(), epsilon = 1e-4);
    assert_abs_diff_eq!(hanging("pose_error"), 90.0_f64.to_radians() / 3.0_f64.sqrt(), epsilon = 1e-4);
    assert!(hanging("tilt") < 1e-4 && (1.3..1.58).contains(&held_out("tilt")));
    let sensed = Vec3A::from_slice(&readings(&world, &[&arm(&world, 0.0)], 0, TRIAL));
    assert!(sensed.distance(Vec3A::new(0.73, 0.0, 0.73)) < 1e-5, "{sensed}");
}

#[test]
fn touching_an_object_is_a_bump_and_so_is_a_head_on_the_floor() {
    let wall = json!([{ "name": "wall", "size": [0.2, 2, 1], "position": [0.9, 0], "fixed": true }]);
    let walled = world(json!({ "kind": "hop", "seconds": 2, "objects": wall }));
    let pressing = 2.0 - (2.0 * 0.5 / ACCELERATION).sqrt();
    assert_abs_diff_eq!(solo(&walled, &rolling(&walled))("bumps"), pressing / 0.02, epsilon = 2.0);

    let (open, lamp) = (world(json!({ "kind": "hop" })), design(json!({ "kind": "lamp" })));
    let bumps =
        |bow: f32| solo(&open, &scripted(&open, lamp.clone(), move |_, _| [bow, bow / 2.0, 0.0]))("bumps");
    assert!(bumps(0.0) == 0.0 && bumps(1.0) > 50.0, "{}", bumps(1.0));
}

#[test]
fn each_style_point_costs_its_weight_times_its_measure_as_far_as_it_is_phased_in() {
    let bar = json!([{ "name": "bar", "size": [0.1, 2, 0.1], "position": [0.5, 0, 1.2], "fixed": true }]);
    let points = [
        ("obstacles", "bumps"),
        ("early", "delay"),
        ("rest", "motion"),
        ("pose", "pose_error"),
        ("smooth", "jerk"),
        ("upright", "tilt"),
    ];
    for (point, fault) in points {
        let style = json!({ point: 0.5, "from_generation": 10, "full_generation": 20 });
        let world = world(json!({ "kind": "reach", "seconds": 0.5, "style": style, "objects": bar }));
        let arm = arm(&world, 120.0);
        for (generation, share) in
            [(Some(1), 0.0), (Some(10), 0.0), (Some(14), 0.4), (Some(99), 1.0), (None, 1.0)]
        {
            let result = play(&world, &[&arm], Trial { generation, ..TRIAL }).remove(0);
            let [miss, fault] = ["miss", fault].map(|name| measure(&world, &result, name));
            assert!(fault > 0.0, "{point}");
            assert_relative_eq!(score(&result), -miss - share * 0.5 * fault, max_relative = 1e-12);
        }
        let digest =
            |generation| world.trial_digest(&[&arm], Trial { generation: Some(generation), ..TRIAL });
        assert!(digest(11) != digest(12) && digest(20) == digest(21));
    }
}

#[test]
fn each_start_meets_each_target_somewhere_within_its_spread() {
    let world = world(
        json!({ "kind": "reach", "targets": [[1, 0, 0.67], [0, 1, 0.67]], "spread": 0.2, "starts": 100 }),
    );
    let (arm, trials) = (arm(&world, 0.0), world.trials(Seed::new(1)));
    let shift = |trial: &Trial| {
        Vec3A::from_slice(&readings(&world, &[&arm], 0, *trial))
            .distance(Vec3A::AXES[trial.start as usize % 2])
    };
    assert!(trials.len() == 200 && trials.iter().all(|trial| shift(trial) <= 0.2001));
    // In a ball, the mean distance from the centre is three quarters of the radius.
    assert_abs_diff_eq!(trials.iter().map(shift).sum::<f32>() / 200.0, 0.15, epsilon = 0.01);
}

fn chain(more: Value) -> Environment {
    let goal = |x: f64| json!({ "goal": "hop", "targets": [[x, 0]], "seconds": 1, "generations": 5 });
    let mut settings = json!({ "kind": "chain", "goals": [goal(1.0), goal(2.0), goal(3.0)] });
    settings.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    world(settings)
}

#[test]
fn a_chain_goes_as_far_as_its_generation_and_measures_each_goal_at_its_own_end() {
    let world = chain(json!({}));
    let misses = [1.0, 2.0, 3.0].map(|it: f64| (it - ACCELERATION * it * it / 2.0).abs());
    for (generation, goals) in [(Some(5), 1), (Some(6), 2), (Some(11), 3), (None, 3)] {
        let (results, recording) = record_trial(&world, &[&rolling(&world)], Trial { generation, ..TRIAL });
        assert_eq!(recording.frames(), 25 * goals + 1);
        assert_abs_diff_eq!(
            score(&results[0]),
            -misses[..goals].iter().sum::<f64>() / goals as f64,
            epsilon = 0.01
        );
        assert_abs_diff_eq!(measure(&world, &results[0], "worst_miss"), misses[0], epsilon = 0.01);
    }
}

#[test]
fn a_chain_that_is_stopped_early_misses_its_later_goals_from_where_it_is() {
    let world = chain(json!({ "stop_if": "still > 0.3" }));
    assert_abs_diff_eq!(solo(&world, &limp(&world, ball()))("miss"), 2.0, epsilon = 1e-4);
}

#[test]
fn being_stopped_is_not_coming_to_rest() {
    let world = world(json!({ "kind": "hop", "stop_if": "time > 0.9" }));
    assert_relative_eq!(solo(&world, &rolling(&world))("motion"), ACCELERATION, max_relative = 0.02);
}

#[test]
fn a_goal_that_makes_no_sense_is_refused_at_its_key() {
    let link = json!([{ "goal": "reach", "targets": [[1, 0]] }]);
    for (settings, words) in [
        (json!({ "kind": "hop", "targets": [[1, 0], [1, 0, 0]] }), "targets.1: a target to hop to is [x, y]"),
        (json!({ "kind": "chain", "goals": link }), "goals.0.targets.0: a target to reach is [x, y, z]"),
        (
            json!({ "kind": "hop", "fitness": "-miss", "style": { "rest": 1 } }),
            "style: style points would count for nothing",
        ),
        (
            json!({ "kind": "hop", "style": { "from_generation": 30 } }),
            "style.from_generation: full_generation (30)",
        ),
    ] {
        let refusal = refusal(settings);
        assert!(refusal.starts_with(words), "{refusal}");
    }
}
