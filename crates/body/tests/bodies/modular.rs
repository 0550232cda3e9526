//! A brain that is not a neural graph runs as one copy in each part of a graph body.

use std::sync::Arc;

use approx::assert_relative_eq;
use brain::{Blueprint, Brain, Ports};
use environment::Robot;
use genome::Genes;
use rabbitstew_body::{Morphology, Sensor};
use serde_json::json;

use crate::workshop::*;

/// Writes one number to all its outputs. It reads contact, its depth, its side, its parent and its children.
#[derive(Clone)]
struct Reflex(fn(&[f32]) -> f32);

impl Blueprint for Reflex {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        assert_eq!(ports, Ports::new(1 + 2 + 2, 3 + 1));
        genes.weight(1.0);
        Box::new(self.clone())
    }
}

impl Brain for Reflex {
    fn think(&mut self, _: f32, sensors: &[f32], effectors: &mut [f32]) {
        effectors.fill(self.0(sensors));
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}

fn robots(reflex: fn(&[f32]) -> f32) -> impl Iterator<Item = Robot> {
    let body = json!({ "kind": "graph", "sensors": ["contact"] });
    let robots = robot_encoding(&body, &Arc::new(Reflex(reflex)), "direct").unwrap();
    founders(&robots, 60).into_iter().map(|it| it.1)
}

/// The part and the value of each effector after a number of decisions, while one part is touched.
fn response(robot: &Robot, touched: usize, decisions: usize) -> Vec<(usize, f32)> {
    let (morphology, mut brain) = (robot.morphology(), robot.brain.as_ref().unwrap().duplicate());
    let sensors: Vec<f32> =
        morphology.sensors.iter().map(|it| f32::from(*it == Sensor::Contact { part: touched })).collect();
    let mut effectors = vec![f32::NAN; morphology.effectors.len()];
    (0..decisions).for_each(|_| brain.think(0.02, &sensors, &mut effectors));
    morphology.effectors.iter().map(|it| it.motor.joint_axis().unwrap().0.body).zip(effectors).collect()
}

fn depth(morphology: &Morphology, part: usize) -> usize {
    morphology.parts[part].body.parent.map_or(0, |parent| 1 + depth(morphology, parent))
}

#[test]
fn every_axis_has_a_motor_and_the_budget_holds() {
    for robot in robots(|_| 0.0) {
        let morphology = robot.morphology();
        let axes =
            morphology.parts[1..].iter().flat_map(|part| &part.body.joints).map(|joint| joint.kind.dofs());
        assert_eq!(morphology.effectors.len(), axes.sum::<usize>());
        assert_relative_eq!(morphology.mass(), 9.0, max_relative = 1e-4);
        assert_relative_eq!(morphology.power(), 30.75, max_relative = 1e-4);
    }
}

#[test]
fn each_copy_feels_its_own_part_and_drives_its_own_joint() {
    for robot in robots(|inputs| inputs[0]) {
        for touched in 0..robot.morphology().parts.len() {
            assert!(response(&robot, touched, 1).iter().all(|&(part, it)| it == f32::from(part == touched)));
        }
    }
}

#[test]
fn each_copy_knows_its_depth_and_its_side() {
    for robot in robots(|inputs| inputs[1]) {
        let cue = |part| depth(robot.morphology(), part) as f32 / 2.0 - 1.0;
        assert!(response(&robot, 0, 1).iter().all(|&(part, it)| it == cue(part)));
    }
    let sides: Vec<f32> =
        robots(|inputs| inputs[2]).flat_map(|it| response(&it, 0, 1)).map(|it| it.1).collect();
    assert!(sides.contains(&1.0) && sides.contains(&-1.0) && sides.iter().all(|side| side.abs() == 1.0));
}

#[test]
fn a_signal_from_the_root_crosses_one_joint_at_each_decision() {
    for robot in robots(|inputs| inputs[0].max(inputs[3])) {
        for decisions in 1..5 {
            let has_arrived = |part| f32::from(depth(robot.morphology(), part) < decisions);
            assert!(response(&robot, 0, decisions).iter().all(|&(part, it)| it == has_arrived(part)));
        }
    }
}
