//! The copies in a modular brain read their own modules, and signals pass one joint in each decision.

use base::Seed;
use rabbitstew_brain::{Brain, Input, ModularBrain, Module, Ports};
use serde_json::json;

use crate::rig::{brain, encoding, links, step};

/// Signals what it senses. Its two effectors show what it hears of its parent and of its children.
#[derive(Clone)]
struct Gossip;

impl Brain for Gossip {
    fn think(&mut self, _: f32, sensors: &[f32], effectors: &mut [f32]) {
        effectors.copy_from_slice(&[sensors[1], sensors[2], sensors[0]]);
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(Self)
    }
}

/// A chain in which each module has one sensor and one effector.
fn chain(length: usize) -> Vec<Module> {
    let module = |at: usize| Module {
        sensors: vec![Input::Sensor(at)],
        effectors: vec![Some(at)],
        parent: at.checked_sub(1),
    };
    (0..length).map(module).collect()
}

#[test]
fn a_copy_hears_its_parent_and_the_mean_of_its_children_a_decision_later() {
    let module = |source, effectors: [_; 2], parent| Module {
        sensors: vec![source],
        effectors: effectors.into(),
        parent,
    };
    let modules = vec![
        module(Input::Sensor(2), [Some(0), Some(1)], None),
        module(Input::Sensor(0), [Some(2), Some(3)], Some(0)),
        module(Input::Constant(-0.5), [Some(4), None], Some(0)),
        module(Input::Sensor(1), [Some(5), Some(6)], Some(1)),
    ];
    assert_eq!(ModularBrain::ports(Ports::new(1, 2), 1), Ports::new(3, 3));
    let mut modular = ModularBrain::new(&Gossip, modules, 3, 1);
    assert_eq!(step(&mut modular, &[0.25, 0.75, 1.0]), [0.0; 7]);
    assert_eq!(modular.neurons(), [1.0, 0.25, -0.5, 0.75]);
    for modular in [&mut *modular.duplicate(), &mut modular] {
        assert_eq!(step(modular, &[0.0; 3]), [0.0, (0.25 - 0.5) / 2.0, 1.0, 0.75, 1.0, 0.25, 0.0]);
    }
}

#[test]
fn without_signals_each_copy_is_the_brain_alone_and_scrambling_keeps_them_alike() {
    let (encoding, stream) = (encoding(&json!({ "kind": "recurrent" }), 1, 1), &mut Seed::new(1).stream());
    let alone = encoding.phenotype(&encoding.founder(stream)).unwrap();
    let mut modular = ModularBrain::new(&*alone, chain(2), 2, 0);
    let mut scrambled = modular.duplicate();
    let expected = [0.3, -0.6].map(|sensor| step::<1>(&mut *alone.duplicate(), &[sensor])[0]);
    assert_eq!(step(&mut modular, &[0.3, -0.6]), expected);
    assert_eq!(links(&modular), [[1, 3], [2, 4], [3, 5], [4, 6]]);
    assert!(scrambled.scramble(stream));
    let [first, second] = step(&mut *scrambled, &[0.3; 2]);
    assert!(first == second && first != expected[0]);
}

#[test]
fn each_copy_has_its_own_random_stream() {
    let settings = json!({ "kind": "cgp", "hidden": 0, "instructions": 1, "operators": ["random"] });
    let mut modular = ModularBrain::new(&*brain(settings, [1, 1], json!([[0, 0, 1]])), chain(2), 2, 0);
    modular.begin(Seed::new(1).stream());
    let [first, second] = step(&mut modular, &[1.0; 2]);
    assert_ne!(first, second);
}
