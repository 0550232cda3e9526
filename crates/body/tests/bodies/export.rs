//! A body that is written and read again is the same body. `tests/test_export.py` loads the files in MuJoCo.

use physics::{JointKind, Pose, Scene, Simulation, Vec3A};
use rabbitstew_body::Morphology;
use rabbitstew_body::exchange::{Export, RobotOptions, Start, Surroundings, write_mjcf, write_urdf};
use serde_json::json;

use crate::mjcf::{parse, read};
use crate::workshop::*;

const SPACE: Surroundings = Surroundings {
    timestep: 2e-4,
    gravity: 0.0,
    friction: rabbitstew_body::Friction { sliding: 1.0, ..rabbitstew_body::Friction::NONE },
    has_ground: false,
};

pub(crate) fn text_of(export: &Export) -> String {
    String::from_utf8(export.bytes.clone()).unwrap()
}

fn mjcf(morphology: &Morphology, name: &str) -> String {
    text_of(&write_mjcf(morphology, name, &SPACE, &Start::of(morphology, &floating(morphology), 0)))
}

/// One of each kind, and graphs with each motor.
fn morphologies() -> Vec<Morphology> {
    let mut morphologies: Vec<Morphology> =
        rigid_kinds().iter().map(|kind| morphology(json!({ "kind": kind }))).collect();
    for motor in ["torque", "position", "velocity"] {
        let robots =
            robot_encoding(&json!({ "kind": "graph", "motor": motor }), &*brain("dense"), "direct").unwrap();
        morphologies.extend(founders(&robots, 15).into_iter().map(|(_, robot)| robot.morphology().clone()));
    }
    morphologies
}

/// How far each part's centre of mass moves in a twentieth of a second.
fn shifts(mut simulation: Simulation, parts: usize) -> Vec<Vec3A> {
    let before: Vec<Vec3A> = (0..parts).map(|part| simulation.centre(part)).collect();
    (0..250).for_each(|_| simulation.step().unwrap());
    (0..parts).map(|part| simulation.centre(part) - before[part]).collect()
}

#[test]
fn the_controls_of_an_mjcf_move_it_as_the_effectors_moved_the_body() {
    let mut servo_errors = Vec::new();
    for morphology in morphologies() {
        let mut stream = stream();
        let (text, parts) = (mjcf(&morphology, "robot"), morphology.parts.len());
        let document = read(&text).unwrap();
        assert!(document.warnings.is_empty() && document.body_names.len() == parts, "{text}");
        let mut scene = Scene { timestep: SPACE.timestep, gravity: Vec3A::ZERO, ..Scene::default() };
        morphology.add_to(&mut scene, Pose::IDENTITY);
        let (mut original, mut copy) = (Simulation::new(&scene), Simulation::new(&document.scene));
        for (motor, (effector, actuator)) in morphology.effectors.iter().zip(&document.actuators).enumerate()
        {
            let level = stream.between(-1.0, 1.0);
            original.command(motor, effector.centre + level * effector.scale);
            actuator.control(&mut copy, level);
        }
        let (wanted, found) = (shifts(original, parts), shifts(copy, parts));
        let furthest = wanted.iter().map(|shift| shift.length()).fold(0.0, f32::max);
        let error = |(name, shift): (&String, Vec3A)| {
            let part = (0..parts).find(|&part| morphology.part_name(part) == *name).unwrap();
            (shift.distance(wanted[part]) - 1e-5) / furthest
        };
        let worst = document.body_names.iter().zip(found).map(error).fold(0.0, f32::max);
        if morphology.effectors.iter().any(|it| it.motor.drive != physics::Drive::Torque) {
            servo_errors.push(worst);
        } else {
            assert!(worst < 0.01, "{worst} in\n{text}");
        }
    }
    // An exported servo can brake harder, which shows in the few bodies whose joints drive each other backwards.
    servo_errors.sort_by(f32::total_cmp);
    let (median, worst) = (servo_errors[servo_errors.len() / 2], servo_errors[servo_errors.len() - 1]);
    assert!(median < 0.02 && worst < 0.6, "{servo_errors:?}");
    assert!(servo_errors.iter().filter(|&&it| it > 0.15).count() <= 2, "{servo_errors:?}");
}

#[test]
fn a_urdf_keeps_each_parts_mass_and_each_axis() {
    let axes = |morphology: &Morphology| -> usize {
        morphology.parts.iter().flat_map(|part| &part.body.joints).map(|joint| joint.kind.dofs()).sum()
    };
    // A thruster has no joint to be the motor of.
    let is_jointed = |morphology: &Morphology| morphology.parts.len() > 1;
    for morphology in morphologies().into_iter().filter(is_jointed) {
        let export = write_urdf(&morphology, "robot", "meshes");
        let (copy, _) = parse(&text_of(&export)).unwrap().robot(&RobotOptions::default()).unwrap();
        assert_eq!((axes(&copy), copy.effectors.len()), (axes(&morphology), morphology.effectors.len()));
        for (index, part) in morphology.parts.iter().enumerate() {
            let twin = copy.parts.iter().find(|it| it.name == morphology.part_name(index)).unwrap();
            let (tensor, tolerance) = (part.body.inertia(), 1e-4 * part.body.inertia().x_axis.x);
            assert_eq!(twin.body.mass(), part.body.mass());
            assert!(twin.body.inertia().abs_diff_eq(tensor, tolerance), "{}", text_of(&export));
        }
        let has_ball =
            morphology.parts.iter().flat_map(|part| &part.body.joints).any(|it| it.kind == JointKind::Ball);
        assert_eq!(export.losses.iter().any(|loss| loss.starts_with("ball joints")), has_ball);
    }
}

#[test]
fn names_stay_text_and_stay_apart() {
    let (mut morphology, odd) = (morphology(json!({ "kind": "caterpillar" })), "a\"/><b c='&amp; ß -->");
    for (part, name) in morphology.parts.iter_mut().zip([odd, odd, "world", "bell\u{7}", "${x}"]) {
        part.name = name.into();
    }
    for text in [mjcf(&morphology, odd), text_of(&write_urdf(&morphology, odd, "meshes"))] {
        let (copy, _) = parse(&text).unwrap().robot(&RobotOptions::default()).unwrap();
        let names: Vec<&str> = copy.parts.iter().map(|part| &*part.name).collect();
        assert_eq!(names, [odd, &format!("{odd}-2"), "world-2", "bell_", "${x}"]);
    }
}
