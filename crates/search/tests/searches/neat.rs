//! NEAT grows the hidden node that XOR needs, and its species shelter what would otherwise be lost.

use std::sync::Arc;

use genome::cppn::{Activation, CppnSettings, Network};
use serde_json::{Value, json};

use crate::rig::{Points, Rig, points};

#[test]
fn it_solves_xor_from_networks_that_have_no_hidden_node() {
    let outputs = |mut network: Network| {
        Ok([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(|it| network.evaluate(&it)[0].into()).into())
    };
    let networks: Points =
        Arc::new(CppnSettings { activations: vec![Activation::Sigmoid] }.encoding([2, 1], outputs, |_| 0));
    let error =
        |found: &[f64]| found.iter().zip([0.0, 1.0, 1.0, 0.0]).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
    for seed in 0..5 {
        let mut rig = Rig::new(&json!({ "kind": "neat" }), 150, &networks, seed);
        let mut is_solved =
            |_| rig.advance(|it| Some((-error(it), Vec::new()))).iter().any(|it| it.score > -0.1);
        assert!(!is_solved(0) && (1..100).any(is_solved), "{seed}");
    }
}

#[test]
fn species_keep_both_of_two_peaks_where_a_tournament_loses_one() {
    let keeps_both = |search: &Value, seed| {
        let mut rig = Rig::new(search, 60, &points(1, [-5.0, 5.0]), seed);
        let peaks = |point: &[f64]| Some((0.02 * point[0] - (point[0].abs() - 4.0).abs(), Vec::new()));
        let last = (0..25).map(|_| rig.advance(peaks)).last().unwrap();
        [-4.0, 4.0].iter().all(|peak| last.iter().any(|it| (rig.point(&it.genome)[0] - peak).abs() < 0.3))
    };
    assert!(
        (0..5).all(|seed| keeps_both(&json!({ "kind": "neat", "species": 4, "stagnation": 1000 }), seed))
    );
    assert!((0..5).any(|seed| !keeps_both(&json!({ "kind": "tournament" }), seed)));
}
