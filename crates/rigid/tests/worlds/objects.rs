//! Objects that are tilted, jointed or slippery, starts on top of them, and ground with holes.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use crate::fixtures::*;

/// A ramp of 20°, and a block that lies on its top.
fn block_on_ramp(ramp_friction: Option<f64>, block_friction: Option<f64>) -> Value {
    let (sine, cosine) = libm::sincos(20_f64.to_radians());
    let object = |name: &str, size: [f64; 3], lift: f64, friction: Option<f64>| {
        let position = [-lift * sine, 3.0, 3.0 + lift * cosine];
        let mut object = json!({ "name": name, "size": size, "position": position, "pitch_degrees": 20 });
        friction.into_iter().for_each(|it| object["friction"] = it.into());
        object["fixed"] = (name == "ramp").into();
        object
    };
    let objects = [
        object("ramp", [8.0, 1.0, 0.2], 0.0, ramp_friction),
        object("block", [0.4, 0.4, 0.1], 0.15, block_friction),
    ];
    json!({ "seconds": 1, "objects": objects })
}

#[test]
fn a_block_slides_down_a_ramp_by_the_lowest_friction_that_either_has_of_its_own() {
    let (sine, cosine) = libm::sincos(20_f64.to_radians());
    for (ramp, block, friction) in
        [(None, None, 1.0), (Some(0.1), None, 0.1), (None, Some(0.2), 0.2), (Some(2.0), Some(0.0), 0.0)]
    {
        let slide = (GRAVITY * (sine - friction * cosine) / 2.0).max(0.0);
        let descent = in_arena(block_on_ramp(ramp, block), 0.0, "start(block.z) - block.z");
        assert_abs_diff_eq!(descent, slide * sine, epsilon = 0.005);
    }
}

#[test]
fn a_sprung_slider_sinks_by_its_weight_and_a_hinge_falls_to_its_limit() {
    let jointed = |joint: Value| {
        let object = json!({ "name": "flap", "size": [1, 0.2, 0.1], "position": [0, 3, 2], "mass": 2, "joint": joint });
        json!({ "seconds": 4, "objects": [object] })
    };
    let slider = jointed(json!({ "kind": "slider", "stiffness": 100, "damping": 20 }));
    assert_abs_diff_eq!(in_arena(slider, 0.0, "flap.joint"), -2.0 * GRAVITY / 100.0, epsilon = 1e-3);
    let hinge = jointed(
        json!({ "kind": "hinge", "axis": [0, 1, 0], "anchor": [-0.5, 0, 0], "range_degrees": [0, 30] }),
    );
    assert_abs_diff_eq!(in_arena(hinge.clone(), 0.0, "flap.tilt_degrees"), 30.0, epsilon = 0.3);
    assert_abs_diff_eq!(in_arena(hinge, 0.0, "flap.z"), 1.75, epsilon = 0.003);
}

#[test]
fn a_robot_starts_at_rest_on_top_of_an_object() {
    let table = |pitch: f64| {
        let table = json!({ "name": "table", "size": [3, 3, 0.1], "position": [1, 1, 1], "pitch_degrees": pitch, "fixed": true });
        json!({ "kind": "arena", "seconds": 1, "heading_degrees": 0, "start": [1, 1], "start_on": "table", "objects": [table] })
    };
    assert_abs_diff_eq!(in_arena(table(0.0), 0.0, "least(robot.z)"), 1.35, epsilon = 0.002);

    // A robot that was not laid along the slope would fall onto it.
    let mut settings = table(10.0);
    settings["fitness"] = json!("greatest(robot.tilt_degrees) + 100 * (start(robot.z) - least(robot.z))");
    let world = world(settings);
    assert!(solo(&world, &pioneer(&world, [0.0; 2]))("score") < 0.5);

    let mut elsewhere = table(0.0);
    elsewhere["start"] = json!([5, 0]);
    assert!(refusal(elsewhere).starts_with("start_on: \"table\" is not under the robot"));
}

#[test]
fn a_ball_falls_into_a_pit_or_a_wide_gap_and_rolls_over_a_narrow_one() {
    let lowest =
        |terrain: Value| in_arena(json!({ "seconds": 3, "terrain": terrain }), 1.0, "least(robot.z)");
    assert_abs_diff_eq!(
        lowest(json!({ "kind": "pit", "size": [2, 2], "depth": 0.5 })),
        0.3 - 0.5,
        epsilon = 0.01
    );
    assert_abs_diff_eq!(
        lowest(json!({ "kind": "gaps", "clearing": 1, "width": 1.5, "depth": 0.4 })),
        0.3 - 0.4,
        epsilon = 0.01
    );
    // It dips no further than onto both edges.
    let over_narrow = lowest(json!({ "kind": "gaps", "clearing": 1, "width": 0.1 }));
    assert!((0.29..0.2999).contains(&over_narrow), "{over_narrow}");
    let in_pit = json!({ "seconds": 1, "terrain": { "kind": "pit", "position": [0, 0] } });
    assert_abs_diff_eq!(in_arena(in_pit, 0.0, "greatest(robot.z)"), 0.3 - 0.15, epsilon = 0.002);
    assert!(
        refusal(json!({ "terrain": { "kind": "gaps", "clearing": 1.9, "width": 0.3 } }))
            .contains("over a gap")
    );
}
