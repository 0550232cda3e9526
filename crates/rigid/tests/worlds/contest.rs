//! The contest's scoring, sensing, objects, and what happens when the physics fails.

use approx::assert_abs_diff_eq;
use base::{Failure, Outcome};
use body::Senses;
use body::designed::Pioneer;
use body::graph::{Graph, MotorType};
use physics::Vec3A;
use serde_json::json;

use crate::fixtures::*;

#[test]
fn the_score_is_the_ratio_of_the_distances_and_is_defined_at_zero() {
    assert_eq!([share(1.0, 3.0), share(3.0, 1.0)], [1.5, 0.5]);
    assert_eq!([share(0.0, 0.0), share(0.0, 1e-30), share(2.0, 0.0)], [1.0, 2.0, 0.0]);
}

#[test]
fn a_robot_alone_is_scored_against_one_that_never_moves() {
    let world = straight(2.0);
    let (driver, parked) = (pioneer(&world, [0.5; 2]), pioneer(&world, [0.0; 2]));
    let alone = score(&play(&world, &[&driver], TRIAL)[0]);
    assert!(alone > 1.3);
    assert_abs_diff_eq!(alone, score(&play(&world, &[&driver, &parked], TRIAL)[0]), epsilon = 1e-4);
}

#[test]
fn direction_sensors_point_at_their_landmarks_in_the_parts_own_axes() {
    let block = json!({ "name": "block", "size": [0.2, 0.2, 0.2], "position": [2, -3] });
    let world = world(json!({ "heading_degrees": 0, "points": { "lamp": [-2, 0, 9] }, "objects": [block] }));
    let senses = Senses {
        sensors: vec![body::Sense::Direction],
        landmarks: ["target", "opponent", "lamp", "block"].map(Into::into).into(),
        ..Senses::default()
    };
    let robot = scripted(&world, Pioneer { senses }.morphology(), |_, _| [0.0; 2]);
    let read = |robots: &[&PreparedRobot], robot| {
        let mut readings = [0.0; 12];
        world.episode(robots, TRIAL).observe(robot, &mut readings);
        [0, 3, 6, 9].map(|start| Vec3A::from_slice(&readings[start..]))
    };
    let close =
        |found: Vec3A, wanted: [f32; 3]| found.abs_diff_eq(Vec3A::from(wanted).normalize_or_zero(), 0.02);
    let [target, opponent, lamp, block] = read(&[&robot, &robot], 0);
    assert!(close(target, [2.0, 0.0, -0.1]) && close(opponent, [1.0, 0.0, 0.0]));
    assert!(close(lamp, [0.0, 0.0, 1.0]) && close(block, [4.0, -3.0, 0.0]));
    assert!(
        close(read(&[&robot, &robot], 1)[3], [0.0, 1.0, 0.0]),
        "from the far side, the block is on the left"
    );
    assert!(close(read(&[&robot], 0)[1], [4.0, 0.0, -0.1]), "an absent opponent is at its start");
}

#[test]
fn a_wall_stops_a_robot_and_a_light_block_gives_way() {
    let distance = |fixed: bool| {
        let object = json!({ "name": "it", "size": [0.3, 0.6, 0.3], "position": [-1, 0], "mass": 0.5, "fixed": fixed });
        let world = world(json!({ "heading_degrees": 0, "seconds": 4, "objects": [object] }));
        let (results, recording) = record_trial(&world, &[&pioneer(&world, [0.4; 2])], TRIAL);
        let object = recording.objects.iter().find(|object| object.name == "it").unwrap();
        (results[0].measures[0], object.poses.last().unwrap().translation.x)
    };
    let ((stopped, wall), (pushing, block)) = (distance(true), distance(false));
    assert!((1.3..1.45).contains(&stopped) && wall == -1.0, "{stopped} {wall}");
    assert!(pushing < 0.6 && block > -0.3, "{pushing} {block}");
}

#[test]
fn a_contact_sensor_fires_when_its_part_is_touched() {
    let world = straight(6.0);
    let backs_off = scripted(&world, pioneer_morphology(), |_, sensors| [-sensors[0]; 2]);
    let rammer = scripted(&world, pioneer_morphology(), |time, _| [f32::from(time < 3.4); 2]);
    let alone = play(&world, &[&backs_off], TRIAL)[0].measures[0];
    let rammed = play(&world, &[&backs_off, &rammer], TRIAL)[0].measures[0];
    assert!((alone - 2.0).abs() < 1e-3 && rammed > 2.1, "{alone} {rammed}");
}

/// A Pioneer whose motors are far too strong for the integrator, and go off when `trigger` says so.
fn bomb(world: &Environment, trigger: fn(f32, &[f32]) -> bool) -> PreparedRobot {
    let mut morphology = pioneer_morphology();
    for effector in &mut morphology.effectors {
        (effector.motor.strength, effector.motor.top_speed, effector.scale, effector.ramp) =
            (1e9, f32::INFINITY, 1e9, f32::INFINITY);
    }
    scripted(world, morphology, move |time, sensors| [f32::from(trigger(time, sensors)); 2])
}

#[test]
fn a_robot_that_runs_away_forfeits_unless_it_was_being_touched() {
    let world = straight(8.0);
    let rammer = pioneer(&world, [1.0; 2]);
    let outcomes = |bomb: PreparedRobot| {
        let (results, recording) = record_trial(&world, &[&bomb, &rammer], TRIAL);
        assert!(
            recording.objects.iter().flat_map(|it| &it.poses).all(|pose| pose.translation.length() < 10.0)
        );
        results.iter().map(|result| result.outcome).collect::<Vec<_>>()
    };
    assert_eq!(
        outcomes(bomb(&world, |time, _| time > 0.5)),
        [Outcome::Failed(Failure::Diverged), Outcome::Scored(2.0)]
    );
    assert_eq!(outcomes(bomb(&world, |_, sensors| sensors[0] > 0.0)), [Outcome::Void; 2]);
}

#[test]
fn a_brain_that_writes_nan_fails_its_trial_and_does_not_hang() {
    let world = straight(8.0);
    let robot = scripted(&world, pioneer_morphology(), |_, _| [f32::NAN; 2]);
    assert_eq!(play(&world, &[&robot], TRIAL)[0].outcome, Outcome::Failed(Failure::Diverged));
}

#[test]
fn halving_the_physics_step_leaves_a_controller_alone() {
    let distance = |timestep: f64| {
        let world = world(json!({ "timestep": timestep, "seconds": 4 }));
        let homing = scripted(&world, pioneer_morphology(), |_, sensors| {
            [0.3 - sensors[2] / 2.0, 0.3 + sensors[2] / 2.0]
        });
        play(&world, &[&homing], TRIAL)[0].measures[0]
    };
    assert_abs_diff_eq!(distance(0.005), distance(0.00125), epsilon = 0.01);
}

#[test]
fn random_creatures_neither_diverge_nor_sink_into_anything() {
    let world = world(json!({ "seconds": 10, "settle": false }));
    for motor in [MotorType::Torque, MotorType::Position, MotorType::Velocity] {
        for robot in creatures(Graph { motor, ..Graph::default() }).take(150) {
            let result = play(&world, &[&world.prepare(robot).unwrap()], TRIAL).remove(0);
            let penetration = measure(&world, &result, "penetration");
            assert!(score(&result).is_finite() && penetration < 0.02, "{motor:?}: {result:?}");
        }
    }
}
