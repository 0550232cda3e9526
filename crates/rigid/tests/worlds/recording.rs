//! What a replay says of contacts and signals agrees with mechanics, and with its own poses.

use physics::Vec3A;
use replay::{Recording, Role};
use serde_json::json;

use crate::fixtures::*;

fn signal<'a>(recording: &'a Recording, robot: usize, name: &str) -> &'a [f32] {
    &recording.contestants[robot].signals.iter().find(|signal| signal.name == name).unwrap().values
}

#[test]
fn the_contact_forces_on_a_robot_are_what_changes_its_momentum() {
    let world = world(json!({ "heading_degrees": 0, "seconds": 6 }));
    let (_, recording) =
        record_trial(&world, &[&pioneer(&world, [1.0; 2]), &pioneer(&world, [0.6; 2])], TRIAL);
    let (mass, interval) = (pioneer_morphology().mass(), recording.interval as f32);
    let impulse = |robot: usize, is_ground: bool| -> Vec3A {
        let parts = recording.objects.iter().filter(|object| object.role == Role::Part(robot));
        let touches = parts.flat_map(|part| &part.touches).filter(|touch| touch.is_ground == is_ground);
        touches.map(|touch| touch.force * interval).sum()
    };
    for robot in 0..2 {
        let momentum = impulse(robot, true) + impulse(robot, false) + Vec3A::NEG_Z * mass * 9.81 * 6.0;
        let speed = signal(&recording, robot, "speed").last().unwrap();
        assert!((momentum.length() / mass - speed).abs() < 0.01, "{momentum} {speed}");
    }
    assert!(impulse(0, false).length() > 1.0, "they have met");
    assert!((impulse(0, false) + impulse(1, false)).length() < 1e-3);
}

#[test]
fn a_rolling_pioneer_stands_on_its_wheels_which_turn_as_it_goes() {
    let world = world(json!({ "heading_degrees": 0, "seconds": 3 }));
    let (results, recording) = record_trial(&world, &[&pioneer(&world, [0.3; 2])], TRIAL);
    let wheel = recording.objects.iter().find(|object| object.name == "first-left-wheel").unwrap();
    assert_eq!(wheel.touches.len(), recording.frames() - 1);
    for touch in &wheel.touches {
        let below_axle = wheel.poses[touch.frame].translation.with_z(0.0);
        assert!(touch.is_ground && touch.point.distance(below_axle) < 0.04, "{touch:?}");
    }
    assert!(recording.objects[0].touches.is_empty(), "the chassis is clear of the ground");

    let (robot, interval) = (&recording.contestants[0], recording.interval as f32);
    let travel = robot.centre[50].distance(robot.centre[49]);
    assert!((signal(&recording, 0, "speed")[50] - travel / interval).abs() < 1e-3);
    let angle = &robot.signals.iter().find(|it| it.part.as_ref() == Some(&wheel.name)).unwrap().values;
    let turn = (angle[50] - angle[49]).rem_euclid(std::f32::consts::TAU);
    assert!((turn * 0.0975 / travel - 1.0).abs() < 0.02, "{turn} {travel}");
    assert_eq!(f64::from(*signal(&recording, 0, "distance").last().unwrap()), results[0].measures[0]);
}

#[test]
fn a_replay_shows_each_terrain_and_level_ground_only_where_there_is_some() {
    for (kind, scenery, is_groundless) in [
        ("flat", None, false),
        ("slope", Some("slope"), true),
        ("steps", Some("block"), false),
        ("rough", Some("hills"), false),
        ("obstacles", Some("block"), false),
        ("none", None, true),
    ] {
        let world = world(json!({ "kind": "swim", "seconds": 0.1, "terrain": { "kind": kind } }));
        let (_, recording) = record_trial(&world, &[&limp(&world, ball())], TRIAL);
        let prop = recording.objects.iter().find(|object| object.role == Role::Prop);
        assert_eq!((prop.map(|it| it.name.as_str()), recording.is_groundless), (scenery, is_groundless));
    }
}

#[test]
fn a_replay_is_under_water_in_a_liquid_but_not_in_air() {
    for (density, is_under_water) in [(1000.0, true), (1.2, false), (0.0, false)] {
        let world = world(json!({ "kind": "swim", "seconds": 0.1, "water_density": density }));
        let (_, recording) = record_trial(&world, &[&limp(&world, ball())], TRIAL);
        assert_eq!(recording.is_under_water, is_under_water, "{density}");
    }
}

#[test]
fn the_mark_of_a_target_lies_along_a_slope_and_over_hills() {
    let objects = |terrain| {
        let world = world(json!({ "seconds": 0.1, "terrain": terrain }));
        let (_, recording) = record_trial(&world, &[&pioneer(&world, [0.0; 2])], TRIAL);
        let named = |name| recording.objects.iter().find(|it| it.name == name).cloned();
        (named("target").unwrap().poses[0], named("slope").or(named("hills")).unwrap())
    };
    let (mark, slope) = objects(json!({ "kind": "slope" }));
    assert_eq!(mark.rotation, slope.poses[0].rotation);

    let (mark, hills) = objects(json!({ "kind": "rough", "height": 0.2 }));
    let replay::Form::Mesh(triangles) = hills.form else { panic!() };
    let under = triangles.iter().flatten().filter(|it| it.with_z(0.0).length() <= 0.15).map(|it| it.z);
    let under = Vec::from_iter(under);
    assert!(under.iter().all(|&z| z < mark.translation.z + 0.002), "{under:?} {mark:?}");
    assert!(under.iter().any(|&z| z < mark.translation.z - 0.005), "the hills are not level there");
}
