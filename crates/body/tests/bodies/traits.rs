//! Genes can set the numbers of a designed body.

use std::collections::BTreeSet;

use rabbitstew_body::{Morphology, kinds};
use serde_json::{Value, json};

use crate::workshop::*;

fn length(morphology: &Morphology) -> f32 {
    2.0 * morphology.parts[0].body.colliders[0].shape.half_extents().x
}

fn variable() -> Value {
    json!({ "kind": "caterpillar", "stiffness": 100, "evolve": { "parts": [2, 7], "length": [0.25, 2.5] } })
}

#[test]
fn founders_spread_evenly_over_the_ranges_and_keep_the_other_settings() {
    for genome in genome::kinds().names() {
        let (mut counts, mut lengths) = ([0; 6], Vec::new());
        for (_, robot) in founders(&robot_encoding(&variable(), &*brain("dense"), genome).unwrap(), 600) {
            counts[robot.morphology().parts.len() - 2] += 1;
            lengths.push(length(robot.morphology()));
            assert_eq!(robot.morphology().effectors.len(), robot.morphology().parts.len() - 1);
            let drive = physics::Drive::Position { stiffness: 100.0, damping: 5.0 };
            assert_eq!(robot.morphology().effectors[0].motor.drive, drive);
        }
        lengths.sort_by(f32::total_cmp);
        assert!(counts.iter().all(|count| (50..170).contains(count)), "{genome}: {counts:?}");
        assert!((0.25..0.5).contains(&lengths[0]) && (2.25..=2.5).contains(&lengths[599]), "{genome}");
    }
}

#[test]
fn mutation_alone_reaches_every_number_of_parts_and_never_leaves_the_ranges() {
    for genome_kind in genome::kinds().names() {
        let (robots, stream) =
            (robot_encoding(&variable(), &*brain("dense"), genome_kind).unwrap(), &mut stream());
        let (mut genome, mut counts) = (robots.founder(stream), BTreeSet::new());
        // The rate is high because few of a genome's sites are ever read for these two numbers.
        for _ in 0..3000 {
            genome = robots.mutant(&genome, 20.0, stream);
            let morphology = robots.robot(&genome).unwrap().morphology().clone();
            assert!((0.25..=2.5).contains(&length(&morphology)));
            counts.insert(morphology.parts.len());
        }
        assert_eq!(counts, (2..=7).collect(), "{genome_kind}");
    }
}

#[test]
fn a_hinge_keeps_its_part_of_the_brain_when_the_body_gains_parts() {
    let body = json!({ "kind": "caterpillar", "evolve": { "parts": [2, 7] } });
    let robots = robot_encoding(&body, &*brain("dense"), "direct").unwrap();
    let (encoding, founders) = (&*robots, founders(&robots, 20));
    let first_hinge = |genome| {
        let mut genes = encoding.write(&founders[0].0);
        genes["body"] = encoding.write(genome)["body"].take();
        let robot = robots.robot(&encoding.read(&genes).unwrap()).unwrap();
        behaviour(&robot).into_iter().step_by(robot.morphology().effectors.len()).collect::<Vec<_>>()
    };
    assert!(founders.iter().all(|(genome, _)| first_hinge(genome) == first_hinge(&founders[0].0)));
}

#[test]
fn a_bad_range_is_refused_at_its_key() {
    for (key, range, words) in [
        ("prats", [2.0, 7.0], "did you mean \"parts\""),
        ("unit_inertia", [0.0, 1.0], "no number of this body"),
        ("parts", [7.0, 2.0], "the lesser first"),
        ("parts", [3.0, 3.0], "the lesser first"),
        ("parts", [1.0, 7.0], "from 2 to 30"),
        ("parts", [2.5, 7.5], "whole numbers"),
        ("length", [0.25, 6.0], "from 0.05 to 5"),
    ] {
        let fault = kinds().build(&json!({ "kind": "caterpillar", "evolve": { key: range } })).err().unwrap();
        assert!(fault.path == ["evolve", key] && fault.message.contains(words), "{key} {range:?}: {fault}");
    }
}
