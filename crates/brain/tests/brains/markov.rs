//! Each type of gate follows its table or its formula, and gates add up.

use base::Seed;
use libm::{cosf, sinf, tanhf};
use rabbitstew_brain::Brain;
use serde_json::json;

use crate::rig::{assert_near, brain, links, step};

/// The genes of a gate. Outputs are counted from the first effector.
fn gate(inputs: &[usize], outputs: &[usize], rule: &[f32]) -> Vec<f32> {
    let four = |nodes: &[usize]| [0, 1, 2, 3].map(|at| nodes.get(at).copied().unwrap_or(0));
    let header = [inputs.len() - 1, outputs.len() - 1].into_iter().chain(four(inputs)).chain(four(outputs));
    header.map(|it| it as f32).chain(rule.iter().copied()).collect()
}

/// Two sensors, two effectors and one hidden node.
fn markov(kind: &str, gates: &[Vec<f32>]) -> Box<dyn Brain> {
    brain(
        json!({ "kind": "markov", "hidden": 1, "gates": [kind], "each": gates.len() }),
        [2, 2],
        json!(gates),
    )
}

#[test]
fn a_deterministic_gate_gives_the_row_of_its_inputs_with_the_first_least_significant() {
    let mut table = [15.0; 16];
    table[..4].copy_from_slice(&[2.0, 1.0, 0.0, 3.0]);
    let mut brain = markov("deterministic", &[gate(&[0, 1], &[0, 1], &table)]);
    let found = [[0.0, -1.0], [0.1, 0.0], [-3.0, 2.0], [1.0, 1.0]].map(|sensors| step(&mut *brain, &sensors));
    assert_eq!(found, [[0.0, 1.0], [1.0, 0.0], [0.0, 0.0], [1.0, 1.0]]);
}

/// If the first sensor is off, its patterns come as 10 : 0 : 30 : 60. Otherwise their chances are all zero.
fn dice() -> Box<dyn Brain> {
    let mut table = [0.0; 256];
    table[..5].copy_from_slice(&[10.0, 0.0, 30.0, 60.0, 255.0]);
    markov("probabilistic", &[gate(&[0], &[0, 1], &table)])
}

fn throws(brain: &mut dyn Brain, seed: u64, sensor: f32) -> Vec<usize> {
    brain.begin(Seed::new(seed).stream());
    (0..10_000).map(|_| step(brain, &[sensor, 0.0])).map(|[low, high]| (low + 2.0 * high) as usize).collect()
}

#[test]
fn a_probabilistic_gate_follows_the_used_part_of_its_row_and_an_empty_row_is_uniform() {
    for (sensor, chances) in [(0.0, [0.1, 0.0, 0.3, 0.6_f32]), (1.0, [0.25; 4])] {
        let throws = throws(&mut *dice(), 1, sensor);
        for (pattern, chance) in chances.into_iter().enumerate() {
            let share = throws.iter().filter(|&&it| it == pattern).count() as f32 / 10_000.0;
            assert_near(share, chance, 4.0 * (chance * (1.0 - chance) / 10_000.0).sqrt());
        }
    }
}

#[test]
fn its_randomness_comes_only_from_the_start_of_the_trial() {
    let mut brain = dice();
    let [first, other, again] = [1, 2, 1].map(|seed| throws(&mut *brain, seed, 0.0));
    assert!(first == again && first != other);
}

#[test]
fn an_arithmetic_gate_has_seven_operations_and_never_overflows() {
    let found = |operation: f32, inputs: &[usize], sensors: [f32; 2]| {
        let gate = gate(inputs, &[0, 1], &[operation, 0.1, -0.9, 0.0, 0.0]);
        step::<2>(&mut *markov("arithmetic", &[gate]), &sensors)
    };
    assert_eq!(found(0.0, &[0, 1], [0.25, -0.5]), [0.1, -0.9]);
    for (operation, expected) in (1..).zip([-0.25, 0.75, -0.125, -0.5, sinf(0.25), cosf(0.25)]) {
        assert_eq!(found(operation as f32, &[0, 1], [0.25, -0.5]), [expected; 2]);
    }
    assert_eq!([found(4.0, &[0, 1], [1.0, 0.0]), found(3.0, &[0, 0, 0, 1], [1e15, 0.0])], [[0.0; 2]; 2]);
}

#[test]
fn a_weighted_gate_has_a_neuron_for_each_output() {
    let mut weights = [5.0; 20];
    weights[..8].copy_from_slice(&[0.5, 1.0, -2.0, 5.0, 5.0, -0.25, 0.0, 1.0]);
    let mut brain = markov("weighted", &[gate(&[1, 0], &[0, 1], &weights)]);
    assert_eq!(step(&mut *brain, &[0.5, 0.25]), [tanhf(0.5 + 0.25 - 1.0), tanhf(-0.25 + 0.5)]);
}

#[test]
fn gates_add_up_and_read_the_nodes_as_they_were() {
    let relay = |from, to| gate(&[from], &[to], &[1.0, 0.0, 0.0, 0.0, 0.0]);
    let mut brain = markov("arithmetic", &[relay(0, 2), relay(1, 2), relay(4, 0), relay(2, 1)]);
    assert_eq!(step(&mut *brain, &[0.25, 0.5]), [0.0; 2]);
    assert_eq!(brain.neurons(), [0.75]);
    assert_eq!([(); 3].map(|()| step(&mut *brain, &[0.0; 2])), [[0.75, 0.0], [0.0, 0.75], [0.0; 2]]);
    // The sensors are 1 and 2, the hidden node 3, the gates 4 to 7, and the effectors 8 and 9.
    assert_eq!(links(&*brain), [[1, 4], [2, 5], [3, 6], [4, 3], [5, 3], [6, 8], [7, 9], [8, 7]]);
}
