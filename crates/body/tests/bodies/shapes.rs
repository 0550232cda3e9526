//! The measures of shape, worked out by hand: joints, limbs, branching, coverage, proportion and symmetry.

use serde_json::json;

use crate::workshop::*;

#[track_caller]
fn assert_measures(found: [f64; 6], expected: [f64; 6]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}, not {expected:?}");
}

#[test]
fn a_modular_body_is_measured_on_its_grid_whatever_its_kit() {
    for (design, expected) in [
        ("gecko", [6.0, 4.0 / 9.0, 0.0, 13.0 / 25.0, 1.0, 1.0]),
        ("spider", [8.0, 4.0 / 12.0, 1.0 / 5.0, 17.0 / 81.0, 1.0, 1.0]),
        ("snake", [8.0, 1.0 / 11.0, 0.0, 1.0, 1.0 / 16.0, 0.0]),
        // Of the three modules to either side, only the two hinges mirror each other.
        ("C(l: H B, r: H, t: B)", [2.0, 3.0 / 4.0, 0.0, 5.0 / 8.0, 1.0 / 4.0, 2.0 / 3.0]),
        ("C(l: H, r: B)", [1.0, 1.0, 0.0, 1.0, 1.0 / 3.0, 0.0]),
    ] {
        for kit in ["v1", "v2"] {
            assert_measures(
                morphology(json!({ "kind": "modular", "design": design, "kit": kit })).descriptors(),
                expected,
            );
        }
    }
}

#[test]
fn any_other_body_is_measured_by_its_true_sizes() {
    let (trunk, leg) = ([0.4, 0.2, 0.1], json!({ "to": "leg", "position": [0, 1, 0], "paired": true }));
    let nodes =
        json!({ "trunk": { "size": trunk, "connections": [leg] }, "leg": { "size": [0.3, 0.1, 0.1] } });
    let filled = (0.4 * 0.2 + 2.0 * 0.3 * 0.1) / (0.4 * 0.8);
    assert_measures(
        sketched(json!({ "nodes": nodes })).unwrap().descriptors(),
        [2.0, 1.0, 0.0, filled, 0.5, 1.0],
    );

    let [joints, limbs, branching, .., symmetry] = morphology(json!({ "kind": "quadruped" })).descriptors();
    assert_eq!([joints, limbs, branching, symmetry], [8.0, 4.0 / 6.0, 0.5, 1.0]);
}
