//! The designed bodies have the figures of their sources.

use std::f32::consts::PI;

use approx::assert_relative_eq;
use environment::Body;
use physics::{Drive, JointKind, Pose, Scene, Shape, Simulation, Vec3A};
use rabbitstew_body::{Morphology, Sensor};
use serde_json::json;

use crate::workshop::*;

#[test]
fn the_caterpillar_has_richters_figures() {
    let morphology = morphology(json!({ "kind": "caterpillar" }));
    let simulation = floating(&morphology);
    assert_eq!((morphology.parts.len(), morphology.effectors.len(), morphology.mass()), (5, 4, 5.0));
    for (index, part) in morphology.parts.iter().enumerate() {
        assert_eq!(part.body.colliders[0].shape, Shape::Box { half_sides: Vec3A::new(0.5, 0.1, 0.1) });
        // Hinges are 1.2 m apart, and each box starts 0.1 m past its own.
        let hinge = Vec3A::NEG_X * 1.2 * index as f32;
        assert!(simulation.frame(index).translation.abs_diff_eq(hinge, 1e-5));
        assert!(simulation.centre(index).abs_diff_eq(hinge + Vec3A::NEG_X * 0.6, 1e-5));
    }
    for effector in &morphology.effectors {
        let joint = morphology.parts[effector.motor.joint_axis().unwrap().0.body].body.joints[0];
        assert_eq!((joint.kind, joint.range), (JointKind::Hinge(Vec3A::Y), Some([-1.5, 1.5])));
        assert_eq!(effector.motor.drive, Drive::Position { stiffness: 255.0, damping: 5.0 });
        assert_eq!((effector.scale, effector.motor.strength), (1.5, f32::INFINITY));
    }
}

#[test]
fn the_caterpillar_senses_only_a_sine_which_can_be_richters() {
    let morphology = morphology(json!({ "kind": "caterpillar", "clock_period": std::f64::consts::TAU }));
    assert_eq!(morphology.sensors, [Sensor::Clock { rate: 1.0 }]);
}

#[test]
fn unit_inertia_stands_in_for_that_of_a_box() {
    // Two parts that spin as one about Y, each 0.6 m from the middle: E = ½ · 2 (I + m 0.6²) ω².
    let inertia = |unit_inertia: bool| {
        let mut simulation =
            floating(&morphology(json!({ "kind": "caterpillar", "parts": 2, "unit_inertia": unit_inertia })));
        simulation.set_velocity(0, Vec3A::ZERO, Vec3A::Y);
        simulation.kinetic_energy() - 0.36
    };
    assert_relative_eq!(inertia(true), 1.0, max_relative = 1e-4);
    assert_relative_eq!(inertia(false), (1.0 + 0.2 * 0.2) / 12.0, max_relative = 1e-4);
}

#[test]
fn a_curled_caterpillar_passes_through_itself_unless_told_not_to() {
    let touches = |self_collision: bool| {
        let morphology =
            morphology(json!({ "kind": "caterpillar", "parts": 6, "self_collision": self_collision }));
        let mut simulation = floating(&morphology);
        (0..5).for_each(|motor| simulation.command(motor, 1.5));
        (0..600).any(|_| simulation.step().is_ok() && simulation.contact_forces().count() > 0)
    };
    assert_eq!([touches(false), touches(true)], [false, true]);
}

#[test]
fn caterpillars_that_pass_through_themselves_still_meet_each_other() {
    let (morphology, mut scene) =
        (morphology(json!({ "kind": "caterpillar", "parts": 2 })), Scene::default());
    (0..6).for_each(|it| morphology.add_to(&mut scene, Pose::translation(0.0, 0.01 * it as f32, 0.0)));
    let pairs = Simulation::new(&scene).overlapping(0.01).into_iter().map(|pair| {
        let [a, b] = pair.map(|body| body.unwrap() / 2);
        [a.min(b), a.max(b)]
    });
    assert_eq!(pairs.collect::<std::collections::BTreeSet<_>>().len(), 6 * 5 / 2);
}

#[test]
fn the_quadruped_has_the_mass_and_power_that_it_is_given_and_is_its_own_mirror_image() {
    let figures = |morphology: &Morphology| {
        Vec3A::new(morphology.mass(), morphology.power(), morphology.effectors.len() as f32)
    };
    let heavy = morphology(json!({ "kind": "quadruped", "mass": 20, "power": 100, "top_speed": 2 }));
    assert!(figures(&heavy).abs_diff_eq(Vec3A::new(20.0, 100.0, 8.0), 1e-4));
    let usual = morphology(json!({ "kind": "quadruped" }));
    assert!(
        figures(&usual).abs_diff_eq(figures(&morphology(json!({ "kind": "pioneer" }))).with_z(8.0), 1e-4)
    );
    assert_relative_eq!(usual.lowest_point(Pose::IDENTITY), -0.222, max_relative = 1e-4);

    let mut simulation = floating(&usual);
    (0..8).for_each(|motor| simulation.command(motor, 0.3));
    (0..100).for_each(|_| simulation.step().unwrap());
    for [left, right] in [[1, 3], [2, 4], [5, 7], [6, 8]] {
        let mirrored = simulation.centre(right) * Vec3A::new(1.0, -1.0, 1.0);
        assert!(mirrored.y > 0.125 && simulation.centre(left).abs_diff_eq(mirrored, 1e-3));
    }
}

#[test]
fn the_hexapod_has_the_pioneers_mass_and_power_and_each_motor_turns_the_legs_of_one_side() {
    let [hexapod, pioneer] = ["hexapod", "pioneer"].map(|kind| morphology(json!({ "kind": kind })));
    assert_relative_eq!(hexapod.mass(), pioneer.mass(), max_relative = 1e-5);
    assert_relative_eq!(hexapod.power(), pioneer.power(), max_relative = 1e-5);
    assert_relative_eq!(hexapod.lowest_point(Pose::IDENTITY), -0.15, max_relative = 1e-4);

    let mut simulation = floating(&hexapod);
    simulation.command(0, 1.0);
    (0..100).for_each(|_| simulation.step().unwrap());
    let turned = |leg: usize| simulation.frame(0).x_axis.distance(simulation.frame(leg).x_axis);
    assert!(turned(1) > 0.3 && [2, 3].iter().all(|&leg| (turned(leg) - turned(1)).abs() < 0.01));
    assert!([4, 5, 6].iter().all(|&leg| turned(leg) < 0.05));
}

#[test]
fn the_pioneers_eight_sonars_fan_out_level_from_left_to_right() {
    let morphology = morphology(json!({ "kind": "pioneer", "sensors": ["range"], "sensor_range": 3 }));
    let degrees = |sensor: &Sensor| {
        let Sensor::Range { part: 0, origin, direction, reach: 3.0, .. } = *sensor else {
            panic!("{sensor:?}")
        };
        assert!(direction.is_normalized() && direction.z == 0.0);
        assert!(origin.with_z(0.0).normalize().abs_diff_eq(direction, 1e-6));
        (libm::atan2f(direction.y, direction.x) * 180.0 / PI).round() as i32
    };
    assert_eq!(
        morphology.sensors.iter().map(degrees).collect::<Vec<_>>(),
        [90, 50, 30, 10, -10, -30, -50, -90]
    );
    assert_eq!(morphology.sensor_names()[0], "chassis.sonar.left90");
}

#[test]
fn a_design_senses_contact_on_every_part_and_the_angle_of_every_driven_joint() {
    let names =
        |kind| morphology(json!({ "kind": kind, "sensors": ["contact", "joint-angle"] })).sensor_names();
    assert_eq!(names("ball"), ["ball.contact"]);
    assert_eq!(names("quadruped").len(), 9 + 8);
    assert_eq!(
        names("file")[2..],
        ["tail-2.contact", "tail-1.joint.0", "tail-2.joint.1", "tail-2.joint.2", "tail-2.joint.0"]
    );
}
