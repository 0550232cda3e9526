//! What every registered kind of body promises, with every kind of brain and of genome.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use base::{Genome, Seed};
use brain::{Blueprint, Brain, Ports};
use environment::{Body, BuildContext, RobotEncoding};
use genome::{Genes, GenomeKind};
use rabbitstew_body::kinds;
use serde_json::{Value, json};

use crate::workshop::*;

/// Each kind that has parts, with all senses, two designs whose numbers evolve, and the other ways to a modular body.
fn bodies() -> Vec<Value> {
    let mut bodies: Vec<Value> = rigid_kinds().iter().map(|kind| json!({ "kind": kind })).collect();
    bodies.push(json!({ "kind": "caterpillar", "evolve": { "parts": [2, 7], "length": [0.25, 2.5] } }));
    bodies.push(json!({ "kind": "quadruped", "evolve": { "shin": [0.1, 0.4] } }));
    bodies.extend(["cppn", "l-system"].map(|it| json!({ "kind": "modular", "encoding": it })));
    bodies.push(json!({ "kind": "modular", "design": "gecko" }));
    for body in &mut bodies {
        body["sensors"] =
            json!(["contact", "direction", "joint-angle", "range", "tilt", "clock", "offset", "velocity"]);
        body["landmarks"] = json!(["target"]);
    }
    bodies
}

/// Tries each encoding that there can be. The only refusal is of a brain that is its own genome, and is to be read from sites.
fn for_each_encoding(test: impl Fn(&RobotEncoding, &str)) {
    for body in bodies() {
        for brain_kind in &brain_kinds() {
            for genome in genome::kinds().names() {
                let case = format!("{} {}, {brain_kind}, {genome}", body["kind"], body["evolve"]);
                let is_possible =
                    !["neural-graph", "cpg", "program"].contains(&brain_kind.as_str()) || genome == "direct";
                match robot_encoding(&body, &*brain(brain_kind), genome) {
                    Ok(robots) if is_possible => test(&robots, &case),
                    Ok(_) => panic!("{case} should be refused"),
                    Err(fault) => assert!(
                        !is_possible && fault.path == ["genome"] && fault.message.contains("\"direct\""),
                        "{case}: {fault}"
                    ),
                }
            }
        }
    }
}

/// Founders that develop, and their children by each operator, which may not.
fn family(robots: &RobotEncoding) -> Vec<Genome> {
    let (encoding, stream) = (robots, &mut stream());
    let mut family: Vec<Genome> = founders(robots, 4).into_iter().map(|it| it.0).collect();
    for first in 0..4 {
        let [first, second] = [first, (first + 1) % 4].map(|it| family[it].clone());
        family.push(encoding.mutant(&first, 3.0, stream));
        family.push(encoding.crossed(&first, &second, stream));
        family.push(encoding.grafted(&first, &second, stream));
    }
    family
}

#[test]
fn children_develop_as_foretold_into_robots_whose_brains_set_every_effector() {
    for_each_encoding(|robots, case| {
        let mut children = 0;
        for genome in &family(robots)[4..] {
            let robot = robots.robot(genome);
            assert_eq!(robots.viability(genome).err(), robot.as_ref().err().copied(), "{case}");
            let Ok(robot) = robot else { continue };
            let written = behaviour(&robot);
            assert!(!written.is_empty() && written.iter().all(|it| it.abs() <= 1.0), "{case}: {written:?}");

            let mut simulation = floating(robot.morphology());
            for (motor, (effector, value)) in robot.morphology().effectors.iter().zip(written).enumerate() {
                simulation.command(motor, value * effector.scale);
            }
            assert!((0..10).all(|_| simulation.step().is_ok()), "{case}");
            children += 1;
        }
        assert!(children >= 4, "{case}: only {children} of 12 develop");
    });
}

#[test]
fn a_stored_genome_makes_the_same_robot_again() {
    for_each_encoding(|robots, case| {
        let encoding = robots;
        let made =
            |genome| robots.robot(genome).map(|robot| (robot.morphology().fingerprint(), behaviour(&robot)));
        let stored: Vec<(Genome, Genome)> = (family(robots).into_iter().skip(3).take(4))
            .map(|genome| {
                let text = encoding.write(&genome).to_string();
                (genome, encoding.read(&serde_json::from_str(&text).unwrap()).expect(case))
            })
            .collect();
        for (genome, read) in &stored {
            assert_eq!(encoding.write(read), encoding.write(genome), "{case}");
            assert_eq!(made(read), made(genome), "{case}");
        }
        assert!(encoding.read(&json!({ "body": 1 })).is_err(), "{case}");
    });
}

#[test]
fn tuning_changes_the_genes_and_leaves_the_body_alone() {
    for_each_encoding(|robots, case| {
        let (encoding, stream) = (robots, &mut stream());
        let (founder, robot) = founders(robots, 1).remove(0);
        let mut genome = founder.clone();
        for _ in 0..10 {
            let tuned = encoding.tuned(&genome, stream);
            // A neural graph may lose its last effector.
            let Ok(pupil) = robots.robot(&tuned) else { continue };
            assert_eq!(pupil.morphology().fingerprint(), robot.morphology().fingerprint(), "{case}");
            assert_eq!(encoding.viability(&tuned), encoding.viability(&founder), "{case}");
            genome = tuned;
        }
        assert_ne!(encoding.write(&genome), encoding.write(&founder), "{case}");
    });
}

#[test]
fn a_new_brain_keeps_the_body_and_owes_nothing_to_the_old_brain() {
    for_each_encoding(|robots, case| {
        let (founder, robot) = founders(robots, 1).remove(0);
        let relative = (0..10).fold(founder.clone(), |genome, _| robots.tuned(&genome, &mut stream()));
        let [first, second] = [&founder, &relative].map(|it| robots.with_new_brain(it, &mut stream()));
        assert_eq!(robots.write(&first), robots.write(&second), "{case}");
        let again = robots.with_new_brain(&first, &mut Seed::new(7).stream());
        assert_ne!(robots.write(&again), robots.write(&first), "{case}");
        let renewed = robots.robot(&first).expect(case);
        assert_eq!(renewed.morphology().fingerprint(), robot.morphology().fingerprint(), "{case}");
    });
}

/// Notes the ports that it was built for, and those that it is given.
#[derive(Clone, Default)]
struct Witness(Arc<Mutex<BTreeSet<(usize, usize)>>>);

impl Blueprint for Witness {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        genes.weight(1.0);
        self.0.lock().unwrap().insert((ports.sensors, ports.effectors));
        Box::new(self.clone())
    }
}

impl Brain for Witness {
    fn think(&mut self, _: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.0.lock().unwrap().insert((sensors.len(), effectors.len()));
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}

#[test]
fn a_brain_is_always_given_the_ports_that_it_was_built_for() {
    for body in bodies() {
        let witness = Witness::default();
        let robots = robot_encoding(&body, &Arc::new(witness.clone()), "direct").unwrap();
        founders(&robots, 20).iter().for_each(|(_, robot)| drop(behaviour(robot)));
        assert_eq!(witness.0.lock().unwrap().len(), 1, "{body}");
    }
}

#[test]
fn no_two_sensors_or_effectors_have_one_name() {
    for body in bodies() {
        for (_, robot) in founders(&robot_encoding(&body, &*brain("dense"), "direct").unwrap(), 10) {
            for names in [robot.morphology().sensor_names(), robot.morphology().effector_names()] {
                assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), names.len(), "{body}: {names:?}");
            }
        }
    }
}

#[test]
fn a_body_with_no_senses_works_with_every_brain() {
    for kind in rigid_kinds() {
        for brain_kind in &brain_kinds() {
            let robots =
                robot_encoding(&json!({ "kind": kind, "sensors": [] }), &*brain(brain_kind), "direct")
                    .unwrap();
            for (_, robot) in founders(&robots, 3) {
                assert!(robot.morphology().sensors.is_empty(), "{kind}, {brain_kind}");
                assert!(behaviour(&robot).iter().all(|it| it.abs() <= 1.0), "{kind}, {brain_kind}");
            }
        }
    }
}

#[test]
fn a_file_body_asks_for_its_path() {
    let (brain, genome) = (brain("dense"), GenomeKind::default());
    let context = BuildContext::new(&*brain, &genome);
    let fault = kinds().build(&json!({ "kind": "file" })).unwrap().thing.encoding(context).err().unwrap();
    assert!(fault.path == ["body"] && fault.message.contains("\"path\""), "{fault}");
}
