//! The designed body has the real robot's figures.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use physics::{Pose, Vec3A};

use crate::fixtures::*;

/// The chassis at every frame, 0.04 s apart.
fn path(seconds: f64, script: fn(f32) -> [f32; 2]) -> Vec<Pose> {
    let world = straight(seconds);
    let robot = scripted(&world, pioneer_morphology(), move |time, _| script(time));
    record_trial(&world, &[&robot], TRIAL).1.objects.swap_remove(0).poses
}

#[test]
fn it_has_the_mass_and_power_that_evolved_bodies_are_given() {
    let morphology = pioneer_morphology();
    assert_relative_eq!(morphology.mass(), 9.0, max_relative = 1e-5);
    assert_relative_eq!(morphology.power(), 2.0 * 5.0 * 12.3 / 4.0, max_relative = 1e-5);
    assert!(morphology.parts[0].body.centre().abs_diff_eq(Vec3A::new(-0.06, 0.0, 0.06), 1e-5));
}

#[test]
fn it_rests_level_on_its_two_wheels_and_its_caster() {
    let (world, mut morphology) = (straight(1.0), pioneer_morphology());
    morphology.sensors = (0..4).map(|part| body::Sensor::Contact { part }).collect();
    let robot = scripted(&world, morphology, |_, _| [0.0; 2]);
    let (mut episode, mut contacts) = (world.episode(&[&robot], TRIAL), [0.0; 4]);
    (0..20).for_each(|_| drop(episode.step()));
    episode.observe(0, &mut contacts);
    assert_eq!(contacts, [0.0, 1.0, 1.0, 1.0]);
    assert!((path(1.0, |_| [0.0; 2])[25].rotation * Vec3A::Z).z > 0.9999);
}

#[test]
fn it_drives_straight_at_its_top_speed() {
    let path = path(4.0, |_| [1.0, 1.0]);
    assert_relative_eq!(path[100].translation.x - path[75].translation.x, 1.2, max_relative = 0.01);
    // The caster may start askew, and gives the chassis a nudge as it swings into line.
    let [early, late] = [25, 100].map(|frame| (path[frame].rotation * Vec3A::X).y);
    assert_abs_diff_eq!(late, early, epsilon = 1e-3);
    assert_abs_diff_eq!(late, 0.0, epsilon = 0.03);
}

#[test]
fn it_turns_on_the_spot_and_to_the_side_of_its_slower_wheel() {
    let path = path(4.0, |_| [-0.4, 0.4]);
    let axle = |pose: &Pose| *pose * Vec3A::new(0.04, 0.0, 0.0);
    let strayed = path.iter().map(|pose| axle(pose).distance(axle(&path[0]))).fold(0.0, f32::max);
    assert!(strayed < 0.1, "its tyres scrub, but it should not stray {strayed} m");
    assert!((path[12].rotation * Vec3A::X).y > 0.3, "it turns left");
    assert!(path.iter().any(|pose| (pose.rotation * Vec3A::X).x < -0.99), "it turns right round");
}

#[test]
fn it_does_not_tip_when_thrown_into_reverse() {
    let path = path(8.0, |time| if time % 4.0 < 2.0 { [1.0, 1.0] } else { [-1.0, -1.0] });
    assert!(path.iter().all(|pose| (pose.rotation * Vec3A::Z).z > 0.999));
}

#[test]
fn by_default_it_still_drives_straight_and_within_a_tenth_of_its_top_speed() {
    let world = usual_world(serde_json::json!({ "kind": "walk", "heading_degrees": 0, "seconds": 6 }));
    for seed in 0..8 {
        let result = play(&world, &[&pioneer(&world, [1.0; 2])], Trial { seed, ..TRIAL }).remove(0);
        let [forward, distance, speed] =
            ["forward", "distance", "late_speed"].map(|it| measure(&world, &result, it));
        assert!(
            forward > 0.99 * distance && (1.05..1.33).contains(&speed),
            "{forward} of {distance} m, at {speed}"
        );
    }
}
