//! The network of oscillators follows the closed forms of its equations, and steers as it says.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use genome::GenomeKind;
use rabbitstew_brain::{Brain, BrainEncoding, Cpg, MotorLayout, MotorPlace};
use serde_json::{Value, json};

use crate::rig::{PERIOD, assert_near, encoding, step};

fn brain_of(encoding: &BrainEncoding, genes: Value) -> Box<dyn Brain> {
    encoding.phenotype(&encoding.read(&genes).unwrap()).unwrap()
}

/// A root with a motor to its left and one to its right, which senses a direction.
fn two_sided(settings: Value) -> BrainEncoding {
    let motors = vec![MotorPlace { part: 1, cell: [0, 1, 0] }, MotorPlace { part: 2, cell: [0, -1, 0] }];
    let layout =
        MotorLayout { parents: vec![None, Some(0), Some(0)], motors, sensors: 2, bearing: Some([0, 1]) };
    serde_json::from_value::<Cpg>(settings).unwrap().encoding_for(layout, &GenomeKind::default()).unwrap()
}

#[test]
fn a_lone_oscillator_turns_at_its_weight() {
    let mut brain =
        brain_of(&encoding(&json!({ "kind": "cpg", "weight_limit": 2 }), 0, 1), json!({ "0,0,0": -0.75 }));
    for decision in 1..=500 {
        let angle = -1.5 * PERIOD * decision as f32;
        assert_near(step::<1>(&mut *brain, &[])[0], libm::cosf(angle + PI / 4.0), 5e-6);
    }
}

#[test]
fn a_coupling_turns_one_motor_into_the_other() {
    let genes = json!({ "0,0,0": 0, "1,0,0": 0, "0,0,0 to 1,0,0": 1 });
    let mut brain = brain_of(&encoding(&json!({ "kind": "cpg", "weight_limit": 1 }), 0, 2), genes);
    for decision in 1..=300 {
        let ((sine, cosine), [first, second]) =
            (libm::sincosf(PERIOD * decision as f32 + PI / 4.0), step(&mut *brain, &[]));
        assert_near(first, sine, 2e-6);
        assert_near(second, cosine, 2e-6);
    }
}

#[test]
fn siblings_are_coupled_only_on_request_and_a_founder_gains_the_weights_that_it_lacks() {
    let weights = |settings: Value| {
        let encoding = two_sided(settings);
        let founder = encoding.read(&json!({ "0,1,0": 0.5, "0,-1,0": 0 })).unwrap();
        let mutant = encoding.write(&encoding.mutant(&founder, 1.0, &mut base::Seed::new(1).stream()));
        [encoding.brain_weights(&founder).unwrap().len(), mutant.as_object().unwrap().len()]
    };
    assert_eq!(weights(json!({ "steering": "none" })), [2; 2]);
    assert_eq!(weights(json!({ "steering": "none", "siblings": true })), [3; 2]);
    assert_eq!(weights(json!({})), [6; 2]);
    assert_eq!(
        two_sided(json!({})).read(&json!({ "0,1,0": 0 })).err().unwrap(),
        "this body needs a weight \"0,-1,0\""
    );
}

#[test]
fn steering_weakens_the_landmarks_side_or_else_follows_its_weights() {
    let mut sides = brain_of(&two_sided(json!({ "steering": "sides" })), json!({ "0,1,0": 0, "0,-1,0": 0 }));
    assert_eq!(step(&mut *sides, &[1.0, 0.0]), [FRAC_1_SQRT_2; 2]);
    assert_eq!(step(&mut *sides, &[0.0, 1.0]), [FRAC_1_SQRT_2 / 128.0, FRAC_1_SQRT_2]);
    assert_eq!(step(&mut *sides, &[0.0, -1.0]), [FRAC_1_SQRT_2, FRAC_1_SQRT_2 / 128.0]);

    let genes = json!({ "0,1,0": 0, "0,1,0 gain": -1, "0,1,0 offset": 0, "0,-1,0": 0, "0,-1,0 gain": 0, "0,-1,0 offset": -0.5 });
    let [left, right] = step(&mut *brain_of(&two_sided(json!({})), genes), &[1.0, 1.0]);
    assert_near(left, FRAC_1_SQRT_2 * (1.0 - FRAC_PI_2 / 2.0), 1e-6);
    assert_near(right, FRAC_1_SQRT_2 - 0.5 * FRAC_PI_2 / 2.0, 1e-6);
}

#[test]
fn a_cppn_gives_each_weight_from_the_place_of_its_motor() {
    let nodes = [json!({ "id": 7, "activation": "linear" })];
    let by_side = json!({ "nodes": nodes, "links": [{ "from": 2, "to": 7, "weight": 1.5 }] });
    let mut asked = brain_of(&two_sided(json!({ "weights": "cppn", "steering": "none" })), by_side);
    let mut given =
        brain_of(&two_sided(json!({ "steering": "none" })), json!({ "0,1,0": 0.5, "0,-1,0": -0.5 }));
    (0..50).for_each(|_| assert_eq!(step::<2>(&mut *asked, &[0.0; 2]), step(&mut *given, &[0.0; 2])));
}
