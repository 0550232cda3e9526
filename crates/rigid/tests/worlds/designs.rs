//! The quadruped, the hexapod and the caterpillar do on the ground what they were designed to do.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn the_quadruped_starts_and_stays_on_its_four_feet_with_its_effectors_at_zero() {
    for settle in [true, false] {
        let world = world(json!({ "kind": "walk", "seconds": 4, "settle": settle }));
        let morphology = design(json!({ "kind": "quadruped", "sensors": ["contact"] }));
        let robot = scripted(&world, morphology, |_, _| [0.0; 8]);
        let (mut episode, mut contacts) = (world.episode(&[&robot], TRIAL), [0.0; 9]);
        let trunk = |episode: &dyn Episode| simulation(episode).frame(0).translation.z;
        let start = trunk(&*episode);
        let result = finish(&mut *episode, &[&robot], &mut ()).remove(0);
        episode.observe(0, &mut contacts);
        assert_eq!(contacts, [0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0], "{settle}");
        // A shin, and the round end of it.
        assert_abs_diff_eq!([start, trunk(&*episode)][..], [0.222; 2][..], epsilon = 0.003);
        assert!(score(&result) < 1e-3 && measure(&world, &result, "upright") == 4.0, "{result:?}");
    }
}

#[test]
fn a_quadruped_of_any_build_is_still_standing_once_it_has_settled() {
    let world = world(json!({ "kind": "walk" }));
    for (key, value) in [("shin", 0.1), ("shin", 0.5), ("thigh", 0.5), ("mass", 40.0), ("length", 1.5)] {
        let robot = limp(&world, design(json!({ "kind": "quadruped", key: value })));
        let trunk = simulation(&*world.episode(&[&robot], TRIAL)).frame(0).translation.z;
        let shin = if key == "shin" { value } else { 0.2 };
        assert!((trunk - 0.022 - shin).abs() < 0.02 * shin, "{key} = {value}: {trunk}");
    }
}

#[test]
fn the_quadruped_can_walk_by_a_trot() {
    let world = world(json!({ "kind": "walk" }));
    let trot = |time: f32, _: &[f32]| {
        let (swing, lift) = libm::sincosf(6.0 * time);
        [swing, lift, -swing, -lift, -swing, -lift, swing, lift].map(|it| 0.7 * it)
    };
    let measured = solo(&world, &scripted(&world, design(json!({ "kind": "quadruped" })), trot));
    assert!(measured("distance") > 0.5 && measured("upright") == 8.0, "{}", measured("distance"));
    assert!(measured("energy") < 30.75 * 8.0, "it keeps within its power");
}

#[test]
fn the_hexapod_gains_a_stride_for_each_foot_that_it_puts_down() {
    // Each side puts down six feet in a turn, so it rolls as a hexagon does whose sides are as long as a leg.
    let (speed, leg, seconds) = (0.4 * 6.0, 0.15, 8.0);
    let world = world(json!({ "kind": "walk" }));
    let robot = scripted(&world, design(json!({ "kind": "hexapod" })), |_, _| [0.4; 2]);
    let strides = 6.0 * speed * seconds / std::f64::consts::TAU;
    assert_relative_eq!(solo(&world, &robot)("distance"), strides * leg, max_relative = 0.1);
}

#[test]
fn the_hexapod_climbs_steps_that_stop_the_pioneer() {
    let world = world(json!({ "kind": "walk", "seconds": 6, "terrain": { "kind": "steps", "rise": 0.08 } }));
    let [legs, wheels] = ["hexapod", "pioneer"].map(|kind| {
        solo(&world, &scripted(&world, design(json!({ "kind": kind })), |_, _| [0.7; 2]))("distance")
    });
    assert!(legs > 2.0 && wheels < 0.8, "{legs} m and {wheels} m");
}

#[test]
fn the_caterpillars_springs_reach_the_angles_that_are_set() {
    const SET: [f32; 4] = [0.5, -0.9, 0.2, 0.0];
    for unit_inertia in [false, true] {
        let world = world(json!({ "kind": "swim", "water_density": 0 }));
        let morphology = design(
            json!({ "kind": "caterpillar", "sensors": ["joint-angle"], "unit_inertia": unit_inertia }),
        );
        let robot = scripted(&world, morphology, |_, _| SET);
        let (mut episode, mut angles) = (world.episode(&[&robot], TRIAL), [0.0; 4]);
        finish(&mut *episode, &[&robot], &mut ());
        episode.observe(0, &mut angles);
        assert_abs_diff_eq!(angles[..], SET[..], epsilon = 0.01);
    }
}

#[test]
fn a_spring_that_holds_a_part_up_sags_by_its_weight_over_its_stiffness() {
    let world = world(json!({ "kind": "walk", "seconds": 4 }));
    let morphology = design(json!({ "kind": "caterpillar", "sensors": ["joint-angle"] }));
    let robot = scripted(&world, morphology, |_, _| [0.0, 0.0, 0.0, 0.5]);
    let (mut episode, mut angles) = (world.episode(&[&robot], TRIAL), [0.0; 4]);
    finish(&mut *episode, &[&robot], &mut ());
    episode.observe(0, &mut angles);
    // The tail's centre is 0.6 m from its hinge.
    let angle = 1.5 * f64::from(angles[3]);
    assert_relative_eq!(255.0 * (0.75 - angle), GRAVITY * 0.6 * libm::cos(angle), max_relative = 0.03);
}

#[test]
fn a_wave_moves_the_caterpillar_in_richters_world_by_his_measure_as_by_ours() {
    let settings = json!({ "kind": "walk", "friction": 5, "settle": false, "drop": 0.4, "seconds": 10 });
    let world = world(settings);
    let wave = |time: f32, _: &[f32]| {
        [0.0, 1.0, 2.0, 3.0].map(|it| 0.4 * libm::sinf(3.0 * time + 1.5 * it) * (9.0 - time).clamp(0.0, 1.0))
    };
    let measured = solo(&world, &scripted(&world, design(json!({ "kind": "caterpillar" })), wave));
    assert!(measured("forward").abs() > 1.0, "{}", measured("forward"));
    assert_abs_diff_eq!(measured("origins_forward"), measured("forward"), epsilon = 0.01);
    assert_abs_diff_eq!(measured("origins_height"), 0.1, epsilon = 0.005);
}
