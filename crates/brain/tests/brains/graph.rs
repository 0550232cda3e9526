//! Neurons compute what the reference says, and signals go where the wiring says.

use rabbitstew_brain::graph::{Circuit, Function, Grown, Input, Part, Role, Source, Unit};
use rabbitstew_brain::{NeuralGraph, graph};
use serde_json::json;

use crate::rig::{PERIOD, encoding, step};

fn unit(tag: u16, role: Role, inputs: &[(Source, f32)]) -> Unit {
    Unit { tag, role, inputs: inputs.iter().map(|&(from, weight)| Input::new(from, weight)).collect() }
}

fn sensor(tag: u16) -> Unit {
    unit(tag, Role::Sensor(format!("s{tag}")), &[])
}

fn effector(source: Source, weight: f32) -> Unit {
    unit(99, Role::Effector(0), &[(source, weight)])
}

/// A neuron's value after reading these inputs for a number of periods.
fn neuron(function: Function, inputs: &[f32], periods: usize) -> f32 {
    let links: Vec<_> = inputs.iter().map(|&value| (Source::Constant, value)).collect();
    let circuit = Circuit(vec![unit(1, Role::Neuron(function), &links), effector(Source::Own(1), 0.125)]);
    circuit.check_local(&[]).unwrap();
    let settings = NeuralGraph { updates: 1, ..NeuralGraph::default() };
    let mut brain = graph::grow(
        &settings,
        &[Part { circuit: &circuit, parent: None, axes: 1, mirrored: false }],
        &Circuit::default(),
    )
    .brain;
    let mut output = [0.0];
    (0..periods).for_each(|_| brain.think(PERIOD, &[], &mut output));
    output[0] * 8.0
}

#[test]
fn each_function_gives_its_documented_value() {
    use Function::*;
    let cases: [(Function, &[f32], usize, f32); 24] = [
        (Weighted, &[0.25, 0.5, -1.0, 0.75], 1, 0.462_117),
        (Sum, &[2.0, -0.5], 1, 1.5),
        (Product, &[2.0, -0.5], 1, -1.0),
        (Divide, &[2.0, -0.5], 1, -4.0),
        (SumThreshold, &[1.0, 1.0, 1.5], 1, 1.0),
        (GreaterThan, &[1.0, 1.5], 1, -1.0),
        (SignOf, &[-0.1], 1, -1.0),
        (Min, &[2.0, -0.5], 1, -0.5),
        (Max, &[2.0, -0.5], 1, 2.0),
        (Abs, &[-3.0], 1, 3.0),
        (If, &[-1.0, 2.0, 3.0], 1, 3.0),
        (Interpolate, &[2.0, 4.0, 0.25], 1, 2.5),
        (Sin, &[1.0], 1, 0.841_471),
        (Cos, &[1.0], 1, 0.540_302),
        (Atan, &[2.0], 1, 1.107_149),
        (Log, &[-3.0], 1, 1.098_612),
        (Expt, &[2.0], 1, 7.389_056),
        (Sigmoid, &[1.0], 1, 0.731_059),
        (Integrate, &[3.0], 25, 1.5),
        (Differentiate, &[0.1], 1, 5.0),
        (Smooth, &[2.7], 1, 0.2),
        (Memory, &[2.0, -1.0], 5, 0.0),
        (OscillateWave, &[0.25, 0.0], 10, 1.0),
        (OscillateSaw, &[0.0, 0.5], 10, 0.9),
    ];
    assert_eq!(cases.map(|case| case.0), Function::ALL);
    for (function, inputs, periods, expected) in cases {
        let found = neuron(function, inputs, periods);
        assert!((found - expected).abs() < 1e-4, "{function:?} gives {found}, not {expected}");
    }
}

#[test]
fn values_stay_finite_where_the_mathematics_does_not() {
    use Function::*;
    assert_eq!(
        [neuron(Divide, &[1.0, 0.0], 1), neuron(Divide, &[0.0, 0.0], 1), neuron(Divide, &[8.0, 1e-40], 1)],
        [0.0, 0.0, 8.0]
    );
    assert_eq!(
        [neuron(Log, &[0.0], 1), neuron(Expt, &[8.0], 1), neuron(Integrate, &[8.0], 500)],
        [-8.0, 8.0, 8.0]
    );
}

/// A root with two children, which share a circuit.
fn family(root: Vec<Unit>, child: Vec<Unit>, central: Vec<Unit>) -> Grown {
    let (root, child) = (Circuit(root), Circuit(child));
    let limb = Part { circuit: &child, parent: Some(0), axes: 1, mirrored: false };
    graph::grow(
        &NeuralGraph::default(),
        &[Part { circuit: &root, parent: None, axes: 0, mirrored: false }, limb, limb],
        &Circuit(central),
    )
}

fn outputs(mut grown: Grown, sensors: &[f32]) -> [f32; 2] {
    let mut effectors = [0.0; 2];
    assert_eq!((grown.sensors.len(), &grown.effectors[..]), (sensors.len(), &[(1, 0), (2, 0)][..]));
    grown.brain.think(PERIOD, sensors, &mut effectors);
    effectors
}

#[test]
fn each_copy_of_a_circuit_reads_its_own_part_and_unread_sensors_are_left_out() {
    let grown = family(
        vec![sensor(1), effector(Source::Own(1), 1.0)],
        vec![sensor(2), sensor(3), effector(Source::Own(3), 2.0)],
        vec![],
    );
    assert_eq!(grown.sensors, [(1, "s3".to_owned()), (2, "s3".to_owned())]);
    assert_eq!(outputs(grown, &[0.25, -0.75]), [0.5, -1.0]);
}

#[test]
fn signals_pass_between_neighbours_and_through_the_centre() {
    let relay = |source| unit(5, Role::Neuron(Function::Abs), &[(source, 1.0)]);
    let by_parent =
        family(vec![relay(Source::Child(2))], vec![sensor(2), effector(Source::Parent(5), 1.0)], vec![]);
    assert_eq!(outputs(by_parent, &[0.25, -0.75]), [0.25; 2]);
    let by_centre =
        family(vec![sensor(1)], vec![effector(Source::Central(5), -1.0)], vec![relay(Source::Body(1))]);
    assert_eq!(outputs(by_centre, &[-0.5]), [-0.5; 2]);
    let unexpressed = family(vec![], vec![effector(Source::Central(5), 1.0)], vec![relay(Source::Body(7))]);
    assert_eq!(outputs(unexpressed, &[]), [0.0; 2]);
}

#[test]
fn a_whole_body_has_one_circuit_that_calls_its_sensors_by_number() {
    let encoding = encoding(&json!({ "kind": "neural-graph" }), 3, 2);
    let reads = |tag, sense: &str| unit(tag, Role::Sensor(sense.into()), &[]);
    let units = [
        reads(40, "2"),
        unit(1, Role::Effector(0), &[(Source::Own(40), 0.5), (Source::Own(41), 1.0)]),
        unit(7, Role::Neuron(Function::Product), &[(Source::Own(42), 1.0), (Source::Own(40), 2.0)]),
        reads(41, "2"),
        unit(2, Role::Effector(1), &[(Source::Own(7), 1.0)]),
        reads(42, "0"),
    ];
    let mut brain = encoding.phenotype(&encoding.read(&json!(units)).unwrap()).unwrap();
    assert_eq!(step(&mut *brain, &[-0.25, 9.0, 0.5]), [0.75, -0.25]);
    assert!(encoding.read(&json!(units[..4])).is_err(), "an effector is missing");
    assert!(
        encoding.read(&json!([&units[..], &[reads(43, "3")]].concat())).is_err(),
        "there is no such sensor"
    );
}

#[test]
fn an_oscillator_takes_a_second_phase_and_an_amplitude() {
    let phase = std::f32::consts::TAU * 1.5 * 5.0 * PERIOD + std::f32::consts::PI * (0.25 + 0.125);
    let value = neuron(Function::OscillateWave, &[0.5, 0.25, 0.125, -0.4], 5);
    assert!((value - 0.6 * libm::sinf(phase)).abs() < 1e-5, "{value}");
}

#[test]
fn a_part_knows_its_depth_and_a_mirrored_one_negates_antisymmetric_inputs() {
    let by_side = Input { antisymmetric: true, ..Input::new(Source::Constant, 0.5) };
    let inputs = [vec![Input::new(Source::Depth, 0.03125); 4], vec![by_side]].concat();
    let circuit = Circuit(vec![Unit { tag: 1, role: Role::Effector(0), inputs }]);
    circuit.check_local(&[]).unwrap();
    let part = |parent, mirrored| Part { circuit: &circuit, parent, axes: 1, mirrored };
    let parts = [part(None, false), part(Some(0), false), part(Some(0), true), part(Some(2), true)];
    let mut brain = graph::grow(&NeuralGraph::default(), &parts, &Circuit::default()).brain;
    let mut effectors = [0.0; 4];
    brain.think(PERIOD, &[], &mut effectors);
    assert_eq!(effectors, [0.5, 0.625, -0.375, -0.25]);
}
