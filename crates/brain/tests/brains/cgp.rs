//! A CGP brain runs its programs as they are written.

use base::Seed;
use rabbitstew_brain::Brain;
use serde_json::json;

use crate::rig::{assert_near, brain, encoding, step};

/// One instruction, on two sensors.
fn only(operator: &str) -> Box<dyn Brain> {
    brain(
        json!({ "kind": "cgp", "hidden": 0, "instructions": 1, "operators": [operator] }),
        [2, 1],
        json!([[0, 0, 1]]),
    )
}

#[test]
fn each_operator_gives_its_documented_value() {
    let cases = [
        ("sum", [0.25, -0.5], -0.25),
        ("product", [0.25, -0.5], -0.125),
        ("subtract", [0.25, -0.5], 0.75),
        ("divide", [0.25, -0.5], -0.5),
        ("divide", [0.25, 0.0], 0.0),
        ("sin", [1.0, 0.0], 0.841_471),
        ("cos", [1.0, 0.0], 0.540_302),
        ("min", [0.25, -0.5], -0.5),
        ("min", [0.25, 0.5], 0.25),
        ("if", [0.25, -0.5], -0.5),
        ("if", [0.0, -0.5], 0.0),
        ("negate", [0.25, -0.5], -0.25),
    ];
    for (operator, sensors, expected) in cases {
        assert_near(step::<1>(&mut *only(operator), &sensors)[0], expected, 1e-6);
    }
}

#[test]
fn random_is_uniform_between_its_operands_by_the_seed_of_the_trial() {
    let mut brain = only("random");
    let [draws, other, again] = [1, 2, 1].map(|seed| {
        brain.begin(Seed::new(seed).stream());
        (0..4000).map(|_| step::<1>(&mut *brain, &[0.6, -0.2])[0]).collect::<Vec<_>>()
    });
    assert!(draws == again && draws != other && draws.iter().all(|it| (-0.2..=0.6).contains(it)));
    assert_near(draws.iter().filter(|&&it| it < 0.0).count() as f32 / 4000.0, 0.25, 0.03);
}

#[test]
fn dropping_dead_code_leaves_what_a_plain_interpreter_computes() {
    let encoding =
        encoding(&json!({ "kind": "cgp", "operators": ["sum", "product", "subtract", "cos"] }), 2, 3);
    let stream = &mut Seed::new(1).stream();
    for _ in 0..100 {
        let genome = encoding.founder(stream);
        let programs: Vec<Vec<f32>> =
            serde_json::from_value(encoding.write(&genome)["units"].take()).unwrap();
        let (mut brain, mut last) = (encoding.phenotype(&genome).unwrap(), vec![0.0; programs.len()]);
        for _ in 0..8 {
            let sensors = [stream.between(-1.0, 1.0), stream.between(-1.0, 1.0)];
            let run = |program: &Vec<f32>| {
                let mut values = [&sensors[..], &last].concat();
                for genes in program.chunks(3) {
                    let (a, b) = (values[genes[1] as usize], values[genes[2] as usize]);
                    values.push([a + b, a * b, a - b, libm::cosf(a)][genes[0] as usize].clamp(-1e9, 1e9));
                }
                values[values.len() - 1]
            };
            last = programs.iter().map(run).collect();
            assert_eq!(step(&mut *brain, &sensors), [0, 1, 2].map(|it| last[it].clamp(-1.0, 1.0)));
        }
    }
}
