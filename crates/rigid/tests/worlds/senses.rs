//! Range, tilt and clock sensors read what geometry says, and noise has the size that is asked for.

use std::f32::consts::TAU;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn each_sonar_measures_its_own_way_to_a_wall() {
    let wall = json!({ "name": "wall", "size": [0.2, 40, 1], "position": [2.1, 0], "fixed": true });
    let world = world(json!({ "kind": "push", "settle": false, "objects": [wall] }));
    let robot = limp(&world, design(json!({ "kind": "pioneer", "sensors": ["range"], "sensor_range": 2.5 })));
    let axle = simulation(&*world.episode(&[&robot], TRIAL)).frame(0).translation.x;
    let sonars = readings(&world, &[&robot], 0, TRIAL);
    for (reading, degrees) in sonars.iter().zip([90.0_f32, 50.0, 30.0, 10.0, -10.0, -30.0, -50.0, -90.0]) {
        let distance = (2.0 - axle) / libm::cosf(degrees.to_radians()).abs() - 0.16;
        assert_abs_diff_eq!(*reading, (1.0 - distance / 2.5).max(0.0), epsilon = 1e-4);
    }
    assert_eq!(sonars.iter().filter(|&&reading| reading > 0.0).count(), 4);
}

#[test]
fn a_ray_sees_an_opponent_and_the_terrain_but_not_its_own_robot() {
    let range = |mut settings: serde_json::Value, robots: usize| {
        (settings["settle"], settings["heading_degrees"]) = (json!(false), json!(0));
        let world = world(settings);
        let robot = limp(&world, design(json!({ "kind": "ball", "sensors": ["range"] })));
        5.0 * (1.0 - readings(&world, &vec![&robot; robots], 0, TRIAL)[0])
    };
    assert_eq!(range(json!({}), 1), 5.0);
    assert_abs_diff_eq!(range(json!({}), 2), 4.0 - 0.3, epsilon = 1e-3);
    // The third step is the first that is higher than the ball's centre.
    let steps = json!({ "kind": "steps", "rise": 0.12, "tread": 0.5, "clearing": 1 });
    assert_abs_diff_eq!(range(json!({ "kind": "walk", "terrain": steps }), 1), 2.0, epsilon = 1e-3);
}

#[test]
fn tilt_sensors_read_the_slope() {
    let world = world(json!({ "kind": "push", "terrain": { "kind": "slope", "degrees": 30 } }));
    let robot = limp(&world, design(json!({ "kind": "caterpillar", "sensors": ["tilt"] })));
    let up = readings(&world, &[&robot], 0, TRIAL);
    assert_abs_diff_eq!(up[..], [0.5, 0.0, 0.75_f32.sqrt()][..], epsilon = 0.01);
}

/// At each decision of a ball with a clock, told to keep still: what it senses, and the force along X.
fn signals(sensor_noise: f64, motor_noise: f64, seed: u32) -> (Vec<f32>, Vec<f32>) {
    let world = world(
        json!({ "kind": "push", "seconds": 60, "sensor_noise": sensor_noise, "motor_noise": motor_noise }),
    );
    let robot = limp(&world, design(json!({ "kind": "ball", "sensors": ["clock"], "clock_period": 2 })));
    let mut episode = world.episode(&[&robot], Trial { seed, ..TRIAL });
    let decide = |decision: usize| {
        let [mut reading, mut again] = [[0.0]; 2];
        episode.observe(0, &mut reading);
        episode.observe(0, &mut again);
        assert_eq!(reading, again, "looking does not use up the noise");
        episode.act(0, &[0.0; 2]);
        (0..4).for_each(|_| drop(episode.step()));
        let sine = libm::sinf(TAU * (decision % 100) as f32 / 100.0);
        (reading[0] - sine, simulation(&*episode).motor_force(0))
    };
    (0..2500).map(decide).unzip()
}

fn mean_product(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() / a.len() as f32
}

#[test]
fn without_noise_the_clock_is_a_sine_and_motors_do_as_they_are_told() {
    let (errors, forces) = signals(0.0, 0.0, 1);
    assert!(errors.iter().all(|error| error.abs() < 1e-4) && forces.iter().all(|&force| force == 0.0));
}

#[test]
fn noise_is_white_has_its_deviation_and_comes_again_with_its_seed() {
    let (errors, forces) = signals(0.3, 0.1, 1);
    // Each bound is about three standard errors of 2500 draws.
    for (noise, deviation) in [(&errors, 0.3), (&forces, 0.1)] {
        assert_relative_eq!(mean_product(noise, noise).sqrt(), deviation, max_relative = 0.05);
        assert!(mean_product(noise, &[1.0; 2500]).abs() < 0.06 * deviation);
        assert!(mean_product(noise, &noise[1..]).abs() < 0.06 * deviation * deviation);
    }
    assert!(mean_product(&errors, &forces).abs() < 0.06 * 0.3 * 0.1);
    assert_eq!((signals(0.3, 0.0, 1).0, signals(0.0, 0.1, 1).1), (errors.clone(), forces));
    assert_ne!(signals(0.3, 0.1, 2).0, errors);
}
