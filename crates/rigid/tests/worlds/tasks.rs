//! Pushing, swimming, jumping and following, against closed forms.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use base::Seed;
use body::graph::BodySpec;
use physics::Vec3A;
use replay::Role;
use serde_json::json;

use crate::fixtures::*;

#[test]
fn a_pushed_ball_rolls_at_five_sevenths_of_free_sliding_and_its_energy_is_force_times_distance() {
    let world = world(json!({ "kind": "push" }));
    for (force, mass) in [(1.0, 1.0), (6.0, 2.0)] {
        let morphology = design(json!({ "kind": "ball", "force": force, "mass": mass }));
        let measured = solo(&world, &scripted(&world, morphology, |_, _| [1.0, 0.0]));
        let distance = 0.5 * (5.0 / 7.0 * force / mass) * 4.0 * 4.0;
        assert_relative_eq!(measured("score"), distance, max_relative = 0.02);
        assert_relative_eq!(measured("late_speed"), 0.75 * distance / 2.0, max_relative = 0.02);
        assert_relative_eq!(measured("energy"), force * distance, max_relative = 0.02);
        assert_abs_diff_eq!(measured("height"), 0.3, epsilon = 1e-3);
        assert_eq!([measured("effort"), measured("contact"), measured("parts")], [0.5, 1.0, 1.0]);
    }
}

#[test]
fn braking_earns_no_energy_back() {
    let world = world(json!({ "kind": "push" }));
    let robot = scripted(&world, ball(), |time, _| [if time < 1.99 { 1.0 } else { -1.0 }, 0.0]);
    let (measured, halfway) = (solo(&world, &robot), 0.5 * 5.0 / 7.0 * 2.0 * 2.0);
    assert_relative_eq!(measured("forward"), 2.0 * halfway, max_relative = 0.02);
    assert_relative_eq!(measured("energy"), halfway, max_relative = 0.02);
}

#[test]
fn a_rolling_ball_is_upright_for_its_first_sixty_degrees() {
    let world = world(json!({ "kind": "push", "seconds": 2 }));
    let measured = solo(&world, &scripted(&world, ball(), |_, _| [1.0, 0.0]));
    let seconds = (2.0 * 0.3 * std::f64::consts::FRAC_PI_3 / (5.0 / 7.0)).sqrt();
    assert_abs_diff_eq!(measured("upright"), seconds, epsilon = 0.03);
}

#[test]
fn walking_pays_in_any_direction_and_pushing_only_along_x() {
    let score = |kind: &str, thrust: [f32; 2]| {
        let world = world(json!({ "kind": kind, "seconds": 2 }));
        solo(&world, &scripted(&world, ball(), move |_, _| thrust))("score") / (0.5 * 5.0 / 7.0 * 4.0)
    };
    for thrust in [[-1.0, 0.0], [0.0, 1.0], [0.6, -0.8]] {
        assert_abs_diff_eq!(score("walk", thrust), 1.0, epsilon = 0.02);
        assert_abs_diff_eq!(score("push", thrust), f64::from(thrust[0]), epsilon = 0.02);
    }
}

#[test]
fn a_wave_drives_a_swimmer_against_its_direction_and_without_water_nowhere() {
    let swim = |water_density: f64, lag: f32| {
        let world = world(json!({ "kind": "swim", "water_density": water_density }));
        let eel = design(json!({ "kind": "caterpillar", "length": 0.4, "part_mass": 16 }));
        let wave = move |time: f32, _: &[f32]| {
            [0.0, 1.0, 2.0, 3.0].map(|it| 0.4 * libm::sinf(4.0 * time - lag * it))
        };
        let measured = solo(&world, &scripted(&world, eel, wave));
        assert!(measured("energy") > 10.0, "it flails");
        (measured("distance"), measured("forward"))
    };
    let (dry, tailward, headward) = (swim(0.0, 1.2), swim(1000.0, 1.2), swim(1000.0, -1.2));
    assert!(dry.0 < 1e-5, "{dry:?}");
    assert!(tailward.1 > 1.0 && headward.1 < -1.0, "{tailward:?} {headward:?}");
}

#[test]
fn a_ball_in_water_reaches_the_speed_at_which_drag_meets_thrust() {
    let world = world(json!({ "kind": "swim", "water_linear_speed": 0 }));
    let morphology = design(json!({ "kind": "ball", "force": 50, "mass": 20 }));
    // F = ½ ρ π r² v²
    let speed = (50.0 / (0.5 * 1000.0 * std::f64::consts::PI * 0.09)).sqrt();
    let measured = solo(&world, &scripted(&world, morphology, |_, _| [0.0, 1.0]));
    assert_relative_eq!(measured("late_speed"), speed, max_relative = 0.01);
}

#[test]
fn a_dropped_ball_is_clear_by_its_drop_and_airborne_for_as_long_as_gravity_allows() {
    for gravity in [GRAVITY, 1.62] {
        let world = world(json!({ "kind": "jump", "drop": 2, "gravity": gravity, "seconds": 4 }));
        let (measured, fall) = (solo(&world, &limp(&world, ball())), (2.0 * 2.0 / gravity).sqrt());
        assert_abs_diff_eq!(measured("score"), 2.0, epsilon = 0.005);
        assert_abs_diff_eq!(measured("peak"), 2.3, epsilon = 0.005);
        assert_abs_diff_eq!(measured("airborne"), fall, epsilon = 0.03);
        assert_relative_eq!(measured("mean_clearance"), 2.0 / 3.0 * 2.0 * fall / 4.0, max_relative = 0.04);
    }
}

#[test]
fn a_tower_earns_no_clearance_however_it_stretches() {
    let mast = json!({ "to": "mast", "position": [0, 0, 1], "joint": "slider" });
    let nodes = json!({
        "foot": { "size": [1, 1, 0.2], "connections": [mast] },
        "mast": { "size": [2, 0.2, 0.2] },
    });
    let sketch: BodySpec = serde_json::from_value(json!({ "power": 200, "nodes": nodes })).unwrap();
    let world = world(json!({ "kind": "jump", "settle": false, "seconds": 3 }));
    let start = solo(&world, &limp(&world, sketch.morphology().unwrap()))("height");
    let measured = solo(&world, &scripted(&world, sketch.morphology().unwrap(), |time, _| [time.min(1.0)]));
    assert!(measured("peak") > start + 0.08, "{start} {}", measured("peak"));
    assert_eq!([measured("score"), measured("airborne")], [0.0; 2]);
}

#[test]
fn each_start_has_its_light_in_its_own_share_of_the_bearings_and_sensors_point_at_it() {
    let world = world(json!({ "kind": "follow", "starts": 6, "seconds": 0.04, "heading_degrees": 0 }));
    let morphology = design(json!({ "kind": "ball", "sensors": ["direction"], "landmarks": ["target"] }));
    // Settling would leave the ball turned a little.
    let robot = limp(&crate::fixtures::world(json!({ "settle": false })), morphology);
    let mut firsts = Vec::new();
    for seed in 0..5 {
        for (trial, start) in world.trials(Seed::new(seed)).into_iter().zip(0..) {
            let objects = record_trial(&world, &[&robot], trial).1.objects;
            let light = objects.iter().find(|it| it.role == Role::Target).unwrap().poses[0].translation;
            let bearing = libm::atan2f(light.y, light.x).to_degrees();
            assert_eq!(((bearing + 90.0) / 30.0) as i32, start);
            assert_abs_diff_eq!(light.with_z(0.0).length(), 3.0, epsilon = 1e-5);
            let sensed = Vec3A::from_slice(&readings(&world, &[&robot], 0, trial));
            assert!(sensed.abs_diff_eq((light - Vec3A::Z * 0.3).normalize(), 1e-4), "{sensed} {light}");
            firsts.extend((start == 0).then_some(bearing));
        }
    }
    assert!(firsts.windows(2).all(|pair| pair[0] != pair[1]), "each generation has its own lights");
}

#[test]
fn steering_by_the_light_pays_at_every_start_and_driving_blind_does_not() {
    let world = world(json!({ "kind": "follow", "seconds": 6 }));
    let homing = scripted(&world, pioneer_morphology(), |_, it| [0.35 - it[2] / 2.0, 0.35 + it[2] / 2.0]);
    let worst = |robot: &PreparedRobot| {
        let trials = world.trials(Seed::new(1)).into_iter();
        let approach = |trial| {
            let result = play(&world, &[robot], trial).remove(0);
            let distance = measure(&world, &result, "distance");
            assert_abs_diff_eq!(score(&result), (3.0 - distance) / 6.0, epsilon = 1e-5);
            score(&result)
        };
        trials.map(approach).fold(f64::MAX, f64::min)
    };
    let [steering, blind] = [worst(&homing), worst(&pioneer(&world, [0.35; 2]))];
    assert!(steering > 0.3 && blind < 0.15, "{steering} {blind}");
}
