//! Each encoding of modular bodies grows what it says, within its limits, and a child keeps the weights of the hinges that
//! it keeps.

use std::collections::BTreeSet;

use environment::RobotEncoding;
use physics::{Pose, overlap};
use serde_json::{Value, json};

use crate::workshop::*;

const ENCODINGS: [&str; 3] = ["tree", "cppn", "l-system"];

fn robots(encoding: &str, mut more: Value) -> RobotEncoding {
    (more["kind"], more["encoding"]) = ("modular".into(), encoding.into());
    robot_encoding(&more, &*brain("cpg"), "direct").unwrap()
}

/// The design that some genes grow into.
fn design(robots: &RobotEncoding, genes: Value) -> String {
    let robot = robots.robot(&robots.read(&json!({ "body": genes, "brain": {} })).unwrap()).unwrap();
    robot.morphology().plan.as_ref().unwrap().to_string()
}

#[test]
fn turning_a_hinge_does_not_turn_what_it_carries() {
    let genes = json!({ "b": "turned-hinge", "bf": "turned-hinge", "bff": "brick", "bffl": "turned-brick", "bfflr": "hinge" });
    assert_eq!(design(&robots("tree", json!({})), genes.clone()), "C(b: H+ H B-(l: B+(r: H)))");
    assert_eq!(design(&robots("tree", json!({ "flat": true })), genes), "C(b: H+ H B-(l: B(r: H)))");
}

#[test]
fn an_l_system_grows_as_it_is_rewritten() {
    // The core puts out a hinge to its left. A hinge gains a brick, and a brick gains a turned hinge to its right.
    let rules = json!([
        ["left", "hinge", "return"],
        ["brick", "right", "turned-hinge", "return"],
        [],
        ["hinge", "brick", "return"],
        ["turned-hinge"]
    ]);
    let grown = |rewritings| {
        design(&robots("l-system", json!({ "least_modules": 2, "rewritings": rewritings })), rules.clone())
    };
    assert_eq!([1, 2, 3].map(grown), ["C(l: H)", "C(l: H B)", "C(l: H B(r: H+))"]);
}

#[test]
fn a_cppn_that_is_even_in_y_grows_a_body_that_is_its_own_mirror_image() {
    // Inputs are the bias, x, y, z, the depth and the kind below; outputs are nothing, a brick, a hinge and a turn.
    let nodes = [(99, "gaussian"), (6, "linear"), (7, "linear"), (8, "linear"), (9, "linear")];
    let links = [(2, 99, 2.0), (99, 6, 1.5), (4, 6, 1.0), (5, 7, 1.0), (5, 8, -1.0)];
    let genes = json!({
        "nodes": nodes.map(|(id, activation)| json!({ "id": id, "activation": activation })),
        "links": links.map(|(from, to, weight)| json!({ "from": from, "to": to, "weight": weight })),
    });
    let side = "H B(f: H, r: H, l: H)";
    assert_eq!(
        design(&robots("cppn", json!({ "most_modules": 11 })), genes),
        format!("C(r: {side}, l: {side})")
    );
}

#[test]
fn descendants_keep_within_their_limits_never_overlap_and_take_many_shapes() {
    for (encoding, kit) in ENCODINGS.into_iter().zip(["v2", "v1", "ariel"]) {
        let (robots, stream) =
            (robots(encoding, json!({ "kit": kit, "least_modules": 4, "most_modules": 18 })), &mut stream());
        let mut family = Vec::from_iter(founders(&robots, 10).into_iter().map(|it| it.0));
        let mut shapes = BTreeSet::new();
        for round in 0..300 {
            let [first, second] = [(); 2].map(|()| &family[stream.below(family.len())]);
            let mated = match round % 3 {
                0 => robots.crossed(first, second, stream),
                1 => robots.grafted(first, second, stream),
                _ => robots.crossed_aligned(first, second, stream),
            };
            let child = robots.read(&robots.write(&robots.mutant(&mated, 2.0, stream))).unwrap();
            let Ok(robot) = robots.robot(&child) else { continue };
            let body = robot.morphology();
            assert!((4..=18).contains(&body.parts.len()) && !body.effectors.is_empty(), "{encoding}");
            let boxes = Vec::from_iter(
                body.colliders(Pose::IDENTITY).into_iter().map(|(it, pose)| (it.shape.clone(), pose)),
            );
            for (at, own) in boxes.iter().enumerate() {
                assert!(
                    boxes[..at].iter().all(|other| overlap(own.clone(), other.clone()) < 1e-3),
                    "{encoding}"
                );
            }
            shapes.insert(robots.viability(&child).unwrap());
            family.push(child);
        }
        assert!(family.len() > 200 && shapes.len() > 50, "{encoding}: {} of {}", shapes.len(), family.len());
    }
}

#[test]
fn a_child_with_a_new_body_has_what_its_parent_learned_wherever_it_has_the_same_hinges() {
    for encoding in ENCODINGS {
        let (robots, stream, mut changed) = (robots(encoding, json!({})), &mut stream(), 0);
        for (born, _) in founders(&robots, 60) {
            let learned =
                Vec::from_iter(robots.brain_weights(&born).unwrap().iter().map(|_| stream.normal() / 2.0));
            let parent = robots.reweighted(&born, &learned);
            let child = robots.mutant(&parent, 3.0, stream);
            let Ok(robot) = robots.robot(&child) else { continue };
            let [old, new] =
                [&parent, &child].map(|it| robots.write(it)["brain"].as_object().unwrap().clone());
            assert_eq!(
                new.keys().filter(|name| !name.contains(' ')).count(),
                robot.morphology().effectors.len()
            );
            if robots.viability(&child) != robots.viability(&parent) {
                assert!(
                    new.iter().all(|(name, weight)| old.get(name).is_none_or(|it| it == weight)),
                    "{encoding}"
                );
                changed += new.keys().filter(|name| old.contains_key(*name)).count();
            }
        }
        assert!(changed > 20, "{encoding}: {changed}");
    }
}

#[test]
fn a_copy_of_a_brain_feels_the_bricks_that_move_with_it() {
    let body = json!({ "kind": "modular", "least_modules": 2, "sensors": ["contact"] });
    let robots = robot_encoding(&body, &*brain("dense"), "direct").unwrap();
    let mut genes = robots.write(&founders(&robots, 1)[0].0);
    genes["body"] = json!({ "f": "hinge", "ff": "brick" });
    let robot = robots.robot(&robots.read(&genes).unwrap()).unwrap();
    let command = |touches: [f32; 3]| {
        let mut effectors = [0.0];
        robot.brain.as_ref().unwrap().duplicate().think(0.02, &touches, &mut effectors);
        effectors[0]
    };
    assert_eq!(command([0.0, 0.0, 1.0]), command([0.0, 1.0, 0.0]));
    assert_ne!(command([0.0, 0.0, 1.0]), command([0.0; 3]));
}
