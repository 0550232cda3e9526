//! Dense and recurrent networks compute what their weights say.

use base::Seed;
use libm::tanhf;
use serde_json::json;

use crate::rig::{assert_near, brain, encoding, links, step};

#[test]
fn a_dense_network_is_its_layers_in_turn_and_remembers_nothing() {
    // The widths fall on either side of the four neurons that are summed at once.
    let encoding = encoding(&json!({ "kind": "dense", "hidden": [6, 4] }), 3, 5);
    let genome = encoding.founder(&mut Seed::new(1).stream());
    let units: Vec<Vec<f32>> = serde_json::from_value(encoding.write(&genome)["units"].take()).unwrap();
    let layer = |units: &[Vec<f32>], inputs: Vec<f32>| -> Vec<f32> {
        let sum = |unit: &[f32]| unit[0] + unit[1..].iter().zip(&inputs).map(|(a, b)| a * b).sum::<f32>();
        units.iter().map(|unit| tanhf(sum(unit))).collect()
    };
    let mut brain = encoding.phenotype(&genome).unwrap();
    for sensors in [[0.3, -0.8, 0.1], [-1.0, 0.0, 2.0]] {
        let expected = layer(&units[10..], layer(&units[6..10], layer(&units[..6], sensors.to_vec())));
        for (found, expected) in step::<5>(&mut *brain, &sensors).into_iter().zip(expected) {
            assert_near(found, expected, 1e-5);
        }
    }
}

#[test]
fn a_recurrent_network_remembers_and_its_duplicate_goes_on_alone() {
    let weights = json!([[0.0, 1.0, 0.5], [0.1, -1.0, 2.0]]);
    let mut brain = brain(json!({ "kind": "recurrent", "hidden": 1 }), [1, 1], weights);
    let hidden = tanhf(1.0);
    assert_eq!(step(&mut *brain, &[1.0]), [tanhf(0.1 - 1.0 + 2.0 * hidden)]);
    assert_eq!(brain.neurons(), [hidden]);
    for brain in [&mut brain.duplicate(), &mut brain] {
        assert_eq!(step(&mut **brain, &[0.0]), [tanhf(0.1 + 2.0 * tanhf(0.5 * hidden))]);
    }
    assert_eq!(links(&*brain), [[0, 2], [0, 3], [1, 2], [1, 3], [2, 2], [2, 3]]);
}

#[test]
fn scrambling_moves_weights_about_and_keeps_their_sizes() {
    for kind in ["dense", "recurrent"] {
        let (encoding, stream) = (encoding(&json!({ "kind": kind }), 3, 5), &mut Seed::new(2).stream());
        let mut brain = encoding.phenotype(&encoding.founder(stream)).unwrap();
        let [mut before, mut after] = [(); 2].map(|()| {
            let sizes: Vec<String> =
                brain.diagram().links.iter().map(|it| format!("{:?}", it.weight).replace('-', "")).collect();
            brain.scramble(stream);
            sizes
        });
        assert_ne!(before, after);
        before.sort();
        after.sort();
        assert_eq!(before, after);
    }
}
