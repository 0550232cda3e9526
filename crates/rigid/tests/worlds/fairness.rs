//! No robot gains from falling, from its side of the arena, or from being watched.

use approx::assert_abs_diff_eq;
use body::graph::{Graph, MotorType};
use physics::Vec3A;
use serde_json::{Value, json};

use crate::fixtures::*;

/// How far each of some creatures gets with no brain, and how many would not settle.
fn drifts(settings: Value, motor: MotorType, count: usize) -> (Vec<f32>, usize) {
    let world = usual_world(settings);
    let robots = creatures(Graph { motor, ..Graph::default() })
        .take(count)
        .filter_map(|robot| world.prepare(robot).ok());
    let drift = |(seed, prepared): (u32, PreparedRobot)| {
        let mut episode = world.episode(&[&prepared], Trial { seed, ..TRIAL });
        let (start, mut farthest) = (centre(&*episode, 0), 0.0_f32);
        assert!(start.with_z(0.0).abs_diff_eq(Vec3A::new(-2.0, 0.0, 0.0), 1e-6));
        while episode.step().unwrap().is_none() {
            farthest = farthest.max(centre(&*episode, 0).distance(start));
        }
        farthest
    };
    let drifts: Vec<f32> = (0..).zip(robots).map(drift).collect();
    let restless = count - drifts.len();
    (drifts, restless)
}

#[test]
fn a_settled_body_goes_nowhere_with_its_motors_off() {
    let (settled, restless) = drifts(json!({}), MotorType::Torque, 600);
    let farthest = settled.into_iter().fold(0.0, f32::max);
    assert!(farthest < 0.01 && restless < 18, "one drifts {farthest} m, and {restless} never rest");
    let (unsettled, _) = drifts(json!({ "settle": false }), MotorType::Torque, 50);
    assert!(unsettled.iter().filter(|&&drift| drift > 0.02).count() > 20, "without settling, falling pays");
}

#[test]
fn a_body_with_servos_goes_nowhere_in_any_gravity_friction_or_water() {
    let mut worlds = vec![json!({ "water_density": 1000 })];
    for gravity in [1.0, 9.81, 25.0] {
        worlds.extend([0.1, 2.0].map(|friction| json!({ "gravity": gravity, "friction": friction })));
    }
    for settings in worlds {
        let (settled, restless) = drifts(settings.clone(), MotorType::Position, 100);
        let farthest = settled.into_iter().fold(0.0, f32::max);
        assert!(
            farthest < 0.01 && restless < 10,
            "in {settings}, one drifts {farthest} m, and {restless} never rest"
        );
    }
}

#[test]
fn each_start_has_its_own_step_and_motors_and_lasts_as_long() {
    let world = usual_world(json!({ "kind": "push", "starts": 100, "rolling_friction": 0, "seconds": 1 }));
    let (ball, mut steps, mut strengths) =
        (scripted(&world, ball(), |_, _| [1.0, 0.0]), Vec::new(), Vec::new());
    for trial in world.trials(base::Seed::new(1)) {
        let clock = world.episode(&[&ball], trial).clock();
        assert_eq!((clock.seconds(), clock.record), (1.0, 2 * clock.control));
        steps.push(clock.control);
        // A ball of 1 kg that rolls under a force F goes (5/7) F t² / 2.
        strengths.push(score(&play(&world, &[&ball], trial)[0]) / (5.0 / 14.0));
    }
    steps.sort_unstable();
    steps.dedup();
    strengths.sort_by(f64::total_cmp);
    assert_eq!(steps, [4, 5, 6, 7, 8, 9, 10]);
    assert_abs_diff_eq!(
        [strengths[0], strengths[50], strengths[99]][..],
        [0.905, 1.005, 1.105][..],
        epsilon = 0.02
    );
}

#[test]
fn scores_sum_to_two_and_a_robot_draws_with_itself_over_both_sides() {
    let world = usual_world(json!({ "seconds": 4, "start_distance": 0.8 }));
    let robots: Vec<PreparedRobot> =
        creatures(Graph::default()).filter_map(|robot| world.prepare(robot).ok()).take(12).collect();
    let trials = world.trials(base::Seed::new(3));
    for pair in robots.windows(2) {
        let results = play(&world, &[&pair[0], &pair[1]], trials[0]);
        assert_abs_diff_eq!(score(&results[0]) + score(&results[1]), 2.0, epsilon = 1e-12);
        let mirrored = play(&world, &[&pair[1], &pair[0]], trials[1]);
        assert_eq!([&mirrored[1], &mirrored[0]], [&results[0], &results[1]]);
    }
}

#[test]
fn headings_fill_the_allowed_spread_on_both_sides() {
    let world = world(json!({ "seconds": 0.04, "starts": 100 }));
    let robot = pioneer(&world, [0.0; 2]);
    for (is_warm_up, spread) in [(false, 20.0), (true, 60.0)] {
        let mut shares = Vec::new();
        for trial in world.trials(base::Seed::new(1)) {
            let trial = Trial { is_warm_up, ..trial };
            let chassis = record_trial(&world, &[&robot], trial).1.objects[0].poses[0];
            assert_eq!(chassis.translation.x > 0.0, trial.swapped);
            let ahead = chassis.rotation * Vec3A::X * -chassis.translation.x.signum();
            shares.push(libm::atan2f(ahead.y, ahead.x).to_degrees() / spread);
        }
        shares.sort_by(f32::total_cmp);
        assert!((-1.02..-0.9).contains(&shares[0]) && (0.9..1.02).contains(&shares[199]), "{shares:?}");
    }
}

#[test]
fn a_bout_scores_the_same_recorded_at_any_interval_repeated_or_cloned() {
    let worlds = [0.005, 0.04, 1.0]
        .map(|interval| world(json!({ "record_interval": interval, "start_distance": 0.8 })));
    for robot in creatures(Graph::default()).take(8) {
        let Ok(creature) = worlds[0].prepare(robot) else { continue };
        let robots = [&creature, &pioneer(&worlds[0], [0.5, 0.5])];
        let unrecorded = play(&worlds[0], &robots, TRIAL);
        for (world, frames) in worlds.iter().zip([1601, 201, 9]) {
            let (recorded, recording) = record_trial(world, &robots, TRIAL);
            assert_eq!((&recorded, recording.frames()), (&unrecorded, frames));
        }
        assert_eq!(finish(&mut *worlds[0].episode(&robots, TRIAL).duplicate(), &robots, &mut ()), unrecorded);
    }
}

#[test]
fn a_robot_that_would_start_inside_a_wall_forfeits() {
    // The wall is behind the first side only, and just clear of the room that every start must have.
    let wall = json!({ "name": "wall", "size": [0.5, 3, 1], "position": [-2.56, 0], "fixed": true });
    let (world, mut forfeits) = (world(json!({ "seconds": 1, "objects": [wall] })), 0);
    for mut robot in creatures(Graph { mass: 30.0, motor: MotorType::Torque, ..Graph::default() }).take(40) {
        robot.brain = None;
        let Ok(prepared) = world.prepare(robot) else { continue };
        match play(&world, &[&prepared], TRIAL)[0].outcome {
            base::Outcome::Scored(score) => assert_abs_diff_eq!(score, 1.0, epsilon = 1e-3),
            outcome => forfeits += usize::from(outcome == base::Outcome::Failed(base::Failure::Obstructed)),
        }
        assert_abs_diff_eq!(
            score(&play(&world, &[&prepared], Trial { swapped: true, ..TRIAL })[0]),
            1.0,
            epsilon = 1e-3
        );
    }
    assert!((5..35).contains(&forfeits), "{forfeits}");
}

#[test]
fn a_part_that_is_driven_into_its_parent_stops_at_the_allowed_overlap() {
    let world = usual_world(json!({ "kind": "walk", "seconds": 1, "settle": false }));
    let deepest = |overlap| {
        let buried = |robot: Robot| {
            let (mut telemetry, prepared) = (Telemetry::default(), world.prepare(robot).unwrap());
            finish(&mut *world.episode(&[&prepared], TRIAL), &[&prepared], &mut telemetry);
            telemetry.joined_overlap
        };
        creatures(Graph { overlap, ..Graph::default() }).take(200).map(buried).fold(0.0, f32::max)
    };
    let [stopped, free] = [0.25, 1.0].map(deepest);
    assert!((0.2..0.35).contains(&stopped) && free > 0.5, "{stopped} and {free}");
}
