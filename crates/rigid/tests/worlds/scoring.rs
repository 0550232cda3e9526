//! Formulas turn measures into scores, and other crates can add tasks with measures of their own.

use approx::assert_relative_eq;
use base::{Failure, Outcome};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::fixtures::*;

/// The outcome for a ball that is pushed for two seconds, 10/7 m at full thrust.
fn outcome(mut settings: Value, thrust: f32) -> Outcome {
    (settings["kind"], settings["seconds"]) = (json!("push"), json!(2));
    let world = world(settings);
    play(&world, &[&scripted(&world, ball(), move |_, _| [thrust, 0.0])], TRIAL)[0].outcome
}

#[test]
fn the_score_is_the_formula_of_the_measures() {
    let world = world(json!({ "kind": "push", "fitness": "forward / (1 + energy) - 2 * effort" }));
    let measured = solo(&world, &scripted(&world, ball(), |_, _| [0.5, 0.2]));
    assert_eq!(
        measured("score"),
        measured("forward") / (1.0 + measured("energy")) - 2.0 * measured("effort")
    );
    assert_eq!(world.info.main_measures(), ["distance", "late_speed", "forward", "effort", "energy"]);
}

#[test]
fn the_worst_score_is_zero_only_if_the_formula_cannot_be_negative() {
    let worst = |fitness: &str| world(json!({ "kind": "walk", "fitness": fitness })).info.fitness.worst;
    assert_eq!(["distance", "distance / (1 + energy)", "abs(forward)"].map(worst), [Some(0.0); 3]);
    assert_eq!(["forward", "distance - energy"].map(worst), [None; 2]);
}

#[test]
fn a_real_score_is_never_clipped() {
    assert!(matches!(outcome(json!({}), -1.0), Outcome::Scored(score) if (score + 10.0 / 7.0).abs() < 0.02));
    assert_eq!(outcome(json!({ "worst_score": -1 }), -1.0), outcome(json!({}), -1.0));
    assert_eq!(outcome(json!({ "fitness": "-1e9 * parts" }), 1.0), Outcome::Scored(-1e9));
}

#[test]
fn a_formula_without_a_value_fails_the_trial() {
    for fitness in ["1 / energy", "ln(effort)", "sqrt(forward - 1)"] {
        assert_eq!(outcome(json!({ "fitness": fitness }), 0.0), Outcome::Failed(Failure::Undefined));
        assert!(matches!(outcome(json!({ "fitness": fitness }), 1.0), Outcome::Scored(_)));
    }
}

#[test]
fn a_formula_may_name_only_the_measures_of_its_world() {
    let slip = refusal(json!({ "kind": "walk", "fitness": "distanse" }));
    assert!(slip.starts_with("fitness: ") && slip.contains("did you mean \"distance\""), "{slip}");
    assert!(refusal(json!({ "kind": "walk", "fitness": "clearance" })).contains("\"clearance\""));
}

#[test]
fn a_contest_with_its_own_formula_has_no_draw_and_no_walkover() {
    let world = world(json!({ "fitness": "share - energy / 100", "seconds": 1 }));
    let results = play(&world, &[&pioneer(&world, [0.2; 2]), &pioneer(&world, [f32::NAN; 2])], TRIAL);
    assert_eq!((world.info.fitness.draw, results[0].outcome), (None, Outcome::Void));
}

/// Pays for the length of the path, under a name that is free or one that is taken.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Roam<const IS_TAKEN: bool> {}

impl<const IS_TAKEN: bool> Task for Roam<IS_TAKEN> {
    const MEASURES: &'static [Measure] =
        &[Measure::new(if IS_TAKEN { "energy" } else { "mileage" }, "In metres.")];
    const FITNESS: &'static str = "mileage";

    fn measure(&self, course: &Course) -> Vec<f64> {
        vec![course.path().windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).sum()]
    }
}

#[test]
fn an_added_task_sees_the_whole_path_and_its_measure_hides_a_shared_one_of_that_name() {
    let kinds = with_task::<Roam<true>>(with_task::<Roam<false>>(kinds(), "roam"), "clash");
    let out_and_back = |time: f32, _: &[f32]| [if (0.99..2.99).contains(&time) { -1.0 } else { 1.0 }, 0.0];
    for (kind, name) in [("roam", "mileage"), ("clash", "energy")] {
        let table = json!({ "kind": kind, "seconds": 4, "motor_variation": 0, "rolling_friction": 0, "fitness": name });
        let world = kinds.build_in(&table, &WorldContext::default()).unwrap().thing;
        let measured = solo(&world, &scripted(&world, ball(), out_and_back));
        assert_relative_eq!(measured("score"), 4.0 * 0.5 * 5.0 / 7.0, max_relative = 0.02);
        assert!(measured("forward").abs() < 0.02 && measured("parts") == 1.0);
    }
}
