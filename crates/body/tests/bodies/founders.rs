//! Founders are symmetric and can move, and gentle mutants keep most of what their parents do.

use std::collections::BTreeSet;

use base::{Encoding, Rejection, Seed};
use brain::NeuralGraph;
use brain::graph::{Function, Mutation, Role, Source};
use environment::{Body, Robot};
use physics::{Pose, Vec3A};
use rabbitstew_body::graph::*;
use rabbitstew_body::{Sensor, kinds};
use serde_json::json;

use crate::variation::{lineage, sighted};
use crate::workshop::{RigidRobot, floating};

fn viable_founders(creatures: &GraphEncoding, count: usize) -> Vec<(Genotype, Robot)> {
    let stream = &mut Seed::new(8).stream();
    let all = (0..20 * count).map(|_| creatures.random(stream));
    let viable = Vec::from_iter(
        all.filter_map(|genes| Some((genes.clone(), creatures.develop(&genes).ok()?))).take(count),
    );
    assert_eq!(viable.len(), count);
    viable
}

/// Each decision's commands over three seconds, with the target in one direction from the root and no other reading.
fn commands(robot: &Robot, target: Vec3A) -> Vec<Vec<f32>> {
    let reading = |sensor: &Sensor| match sensor {
        Sensor::Direction { axis, .. } => axis.dot(target),
        _ => 0.0,
    };
    let sensors = Vec::from_iter(robot.morphology().sensors.iter().map(reading));
    let mut brain = robot.brain.as_ref().unwrap().duplicate();
    let decide = |_| {
        let mut effectors = vec![0.0; robot.morphology().effectors.len()];
        brain.think(0.02, &sensors, &mut effectors);
        effectors
    };
    (0..150).map(decide).collect()
}

/// The mean size of the difference.
fn gap(first: &[Vec<f32>], second: &[Vec<f32>]) -> f32 {
    let gaps = Vec::from_iter(first.concat().into_iter().zip(second.concat()).map(|(a, b)| (a - b).abs()));
    gaps.iter().sum::<f32>() / gaps.len() as f32
}

/// Whether the mirror image of every point of the body is in the body too, by a sample of the points near each part.
fn is_own_mirror_image(robot: &Robot) -> bool {
    let (simulation, stream) = (floating(robot.morphology()), &mut Seed::new(1).stream());
    let solid = |(index, part): (usize, &rabbitstew_body::Part)| {
        (part.body.colliders[0].shape.clone(), simulation.pose(index) * part.body.colliders[0].pose)
    };
    let solids: Vec<(physics::Shape, Pose)> =
        robot.morphology().parts.iter().enumerate().map(solid).collect();
    let distance = |point: Vec3A| {
        let each = solids.iter().map(|(shape, pose)| shape.distance_to(pose.inverse_transform_point(point)));
        each.fold(f32::MAX, f32::min)
    };
    solids.iter().all(|(_, pose)| {
        (0..10).all(|_| {
            let point =
                pose.translation + Vec3A::new(stream.normal(), stream.normal(), stream.normal()) * 0.1;
            (distance(point) - distance(point * Vec3A::new(1.0, -1.0, 1.0))).abs() < 1e-4
        })
    })
}

#[test]
fn every_descendant_is_its_own_mirror_image_however_growth_is_cut_short() {
    for (symmetric, most_parts) in [(true, 4), (true, 7), (true, 12), (false, 12)] {
        let creatures =
            GraphEncoding::new(Graph { symmetric, most_parts, ..sighted() }, NeuralGraph::default());
        let robots =
            Vec::from_iter(lineage(&creatures, 400).iter().filter_map(|genes| creatures.develop(genes).ok()));
        let mirrored = robots.iter().filter(|robot| is_own_mirror_image(robot)).count();
        assert!(robots.len() > 80 && robots.iter().all(|robot| robot.morphology().parts.len() <= most_parts));
        assert!(
            if symmetric { mirrored == robots.len() } else { mirrored < robots.len() / 2 },
            "{mirrored} of {}",
            robots.len()
        );
    }
}

#[test]
fn a_body_with_too_few_parts_is_rejected_and_a_least_that_none_can_have_is_refused() {
    let creatures = GraphEncoding::new(Graph { least_parts: 6, ..sighted() }, NeuralGraph::default());
    let grown = Vec::from_iter(lineage(&creatures, 400).iter().map(|genes| creatures.develop(genes)));
    assert_eq!(grown.iter().flatten().map(|robot| robot.morphology().parts.len()).min(), Some(6));
    assert!(grown.iter().any(|it| matches!(it, Err(Rejection::Undersized))));
    let refusal =
        kinds().build(&json!({ "kind": "graph", "least_parts": 9, "most_parts": 8 })).err().unwrap();
    assert!(refusal.to_string().contains("only 8 parts"), "{refusal}");
}

#[test]
fn a_founder_swings_every_joint_and_answers_to_the_side_that_its_target_is_on() {
    for (_, robot) in viable_founders(&GraphEncoding::new(sighted(), NeuralGraph::default()), 60) {
        let blind = commands(&robot, Vec3A::ZERO);
        let axes =
            robot.morphology().parts[1..].iter().flat_map(|part| &part.body.joints).map(|it| it.kind.dofs());
        assert_eq!(blind[0].len(), axes.sum::<usize>());
        for motor in 0..blind[0].len() {
            let values = blind.iter().map(|commands| commands[motor]);
            assert!(values.clone().fold(-1.0, f32::max) - values.fold(1.0, f32::min) > 0.3);
        }
        assert!(gap(&commands(&robot, Vec3A::Y), &commands(&robot, Vec3A::NEG_Y)) > 0.01);
    }
}

#[test]
fn a_gentle_mutant_with_a_new_shape_gives_the_commands_of_its_parent() {
    for (mutation, expected) in [(Mutation::Gentle, 0.95..=1.0), (Mutation::Sims, 0.0..=0.2)] {
        let creatures = GraphEncoding::new(Graph { mutation, ..sighted() }, NeuralGraph::default());
        let (stream, mut alike) = (&mut Seed::new(2).stream(), Vec::new());
        let layout = |robot: &Robot| robot.body.fingerprint().layout;
        for (genes, parent) in viable_founders(&creatures, 400) {
            let Ok(child) = creatures.develop(&creatures.mutate(&genes, 1.0, stream)) else { continue };
            if child.morphology().fingerprint() != parent.morphology().fingerprint()
                && layout(&child) == layout(&parent)
            {
                alike.push(commands(&child, Vec3A::X) == commands(&parent, Vec3A::X));
            }
        }
        let share = alike.iter().filter(|&&it| it).count() as f32 / alike.len() as f32;
        assert!(alike.len() > 30 && expected.contains(&share), "{share} of {}", alike.len());
    }
}

#[test]
fn a_creature_takes_back_its_own_weights_and_one_more_sets_the_tempo_of_all_its_joints() {
    let creatures = GraphEncoding::new(sighted(), NeuralGraph::default());
    for (genes, robot) in viable_founders(&creatures, 30) {
        let mut weights = creatures.weights(&genes).unwrap();
        assert_eq!(creatures.with_weights(&genes, &weights).unwrap(), genes);
        *weights.last_mut().unwrap() = 1.0;
        let quick = creatures.develop(&creatures.with_weights(&genes, &weights).unwrap()).unwrap();
        assert_eq!(quick.morphology().fingerprint(), robot.morphology().fingerprint());
        // At 2 Hz, 25 decisions make a cycle.
        let commands = commands(&quick, Vec3A::X);
        assert!(
            gap(&commands[25..75], &commands[50..100]) < 1e-3
                && gap(&commands[25..75], &commands[37..87]) > 0.01
        );
    }
}

#[test]
fn weights_give_back_a_brain_whose_oscillators_differ_in_frequency() {
    let (creatures, mut mixed) = (GraphEncoding::new(sighted(), NeuralGraph::default()), 0);
    for (mut genes, _) in viable_founders(&creatures, 30) {
        let mut units = genes.nodes.iter_mut().flat_map(|node| &mut node.brain.0);
        units.find(|unit| unit.role == Role::Neuron(Function::OscillateWave)).unwrap().inputs[0].weight +=
            0.5;
        mixed += usize::from(frequencies(&genes).len() > 1);
        assert_eq!(creatures.with_weights(&genes, &creatures.weights(&genes).unwrap()).unwrap(), genes);
    }
    assert!(mixed > 0);
}

#[test]
fn gentle_mutants_never_have_two_frequencies() {
    let (creatures, stream) =
        (GraphEncoding::new(sighted(), NeuralGraph::default()), &mut Seed::new(3).stream());
    for (mut genes, _) in viable_founders(&creatures, 100) {
        for _ in 0..100 {
            genes = creatures.mutate(&genes, 3.0, stream);
            assert!(frequencies(&genes).len() <= 1);
        }
    }
}

/// The distinct fixed frequencies of a genotype's oscillators, as bits.
fn frequencies(genes: &Genotype) -> BTreeSet<u32> {
    let units = genes.nodes.iter().flat_map(|node| &node.brain.0).chain(&genes.central_brain.0);
    let oscillators = units
        .filter(|unit| matches!(unit.role, Role::Neuron(Function::OscillateWave | Function::OscillateSaw)));
    let fixed =
        oscillators.filter_map(|unit| unit.inputs.first()).filter(|input| input.from == Source::Constant);
    fixed.map(|input| input.weight.to_bits()).collect()
}
