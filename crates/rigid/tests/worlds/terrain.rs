//! The ground is where its settings say, and nothing starts inside it.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use body::graph::Graph;
use physics::Vec3A;
use replay::{Form, Object};
use serde_json::{Value, json};

use crate::fixtures::*;

/// What a replay shows of a terrain.
fn scenery(kind: &str, terrain: Value) -> Vec<Object> {
    let world = world(json!({ "kind": kind, "seconds": 0.04, "terrain": terrain }));
    let objects = record_trial(&world, &[&limp(&world, ball())], TRIAL).1.objects;
    objects.into_iter().filter(|object| ["hills", "block"].contains(&object.name.as_str())).collect()
}

#[test]
fn a_ball_rolls_down_a_slope_at_five_sevenths_of_free_sliding() {
    for degrees in [10.0_f64, -25.0] {
        let world = world(
            json!({ "kind": "push", "seconds": 2, "terrain": { "kind": "slope", "degrees": degrees } }),
        );
        let (measured, (sine, cosine)) =
            (solo(&world, &limp(&world, ball())), libm::sincos(degrees.to_radians()));
        let downhill = 0.5 * (5.0 / 7.0 * GRAVITY * sine) * 2.0 * 2.0;
        assert_relative_eq!(measured("forward"), -downhill * cosine, max_relative = 0.01);
        assert_abs_diff_eq!(measured("height"), 0.3 / cosine, epsilon = 1e-3);
    }
}

#[test]
fn stairs_rise_alike_on_all_four_sides_of_a_robot_that_is_alone() {
    let terrain = json!({ "kind": "steps", "rise": 0.02, "tread": 0.5, "count": 4, "clearing": 1 });
    let world = world(json!({ "kind": "walk", "seconds": 1.6, "terrain": terrain }));
    for thrust in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
        let robot = scripted(&world, design(json!({ "kind": "ball", "force": 4 })), move |_, _| thrust);
        let (results, recording) = record_trial(&world, &[&robot], TRIAL);
        let path = &recording.contestants[0].centre;
        for centre in path {
            let steps = ((centre.with_z(0.0).length() - 1.0) / 0.5).ceil().clamp(0.0, 4.0);
            assert!(centre.z > 0.298 + 0.02 * steps, "it is inside step {steps} at {centre}");
        }
        assert!((2.5..3.5).contains(&score(&results[0])), "it is over the top: {results:?}");
        let height = measure(&world, &results[0], "height");
        assert_abs_diff_eq!(height, f64::from(path[40].z) - 0.08, epsilon = 1e-5);
    }
}

#[test]
fn in_a_contest_stairs_rise_towards_the_centre() {
    let tiers = scenery("contest", json!({ "kind": "steps", "rise": 0.1, "tread": 0.4, "clearing": 0.8 }));
    assert_eq!(tiers.len(), 3);
    for (tier, (side, top)) in tiers.iter().zip([(2.4, 0.1), (1.6, 0.2), (0.8, 0.3)]) {
        assert!(
            matches!(tier.form, Form::Box { sides } if sides.abs_diff_eq(Vec3A::new(side, side, top), 1e-5))
        );
        assert!(tier.poses[0].translation.abs_diff_eq(Vec3A::Z * top / 2.0, 1e-5));
    }
}

#[test]
fn hills_fill_their_square_up_to_their_height_and_leave_the_clearings_level() {
    let hills = |landscape: u32| {
        let terrain =
            json!({ "kind": "rough", "height": 0.3, "cell": 0.5, "extent": 10, "landscape": landscape });
        let Form::Mesh(triangles) = scenery("contest", terrain).remove(0).form else { panic!() };
        triangles.concat()
    };
    let most = hills(1).into_iter().fold(Vec3A::ZERO, |most, corner| most.max(corner.abs()));
    assert!(most.abs_diff_eq(Vec3A::new(5.0, 5.0, 0.295), 0.005), "{most}");
    assert!(hills(1).iter().all(|it| it.abs().with_z(0.0).distance(Vec3A::X * 2.0) >= 0.8));
    assert!(hills(1) == hills(1) && hills(1) != hills(2));
}

#[test]
fn a_ball_rolls_over_hills_and_never_through_them() {
    let world = world(json!({ "kind": "push", "terrain": { "kind": "rough" } }));
    let robot = scripted(&world, design(json!({ "kind": "ball", "force": 3 })), |_, _| [1.0, 0.0]);
    let (results, recording) = record_trial(&world, &[&robot], TRIAL);
    let hills = recording.objects.iter().find(|object| object.name == "hills").unwrap();
    let Form::Mesh(triangles) = &hills.form else { panic!() };
    let (path, corners) = (&recording.contestants[0].centre, triangles.concat());
    assert!(path.iter().all(|centre| corners.iter().all(|corner| corner.distance(*centre) > 0.29)));
    let on_the_flat = 0.5 * 3.0 * 5.0 / 7.0 * 16.0;
    assert!((2.0..0.95 * on_the_flat).contains(&score(&results[0])), "{results:?}");
}

#[test]
fn obstacles_are_as_many_and_as_large_as_asked_and_outside_the_clearing() {
    let terrain =
        json!({ "kind": "obstacles", "count": 40, "width": 0.6, "height": 0.2, "extent": 6, "clearing": 1 });
    let blocks = scenery("walk", terrain);
    assert_eq!(blocks.len(), 40);
    for block in blocks {
        let (Form::Box { sides }, pose) = (block.form, block.poses[0]) else { panic!() };
        assert!((0.3..=0.6).contains(&sides.x) && (0.3..=0.6).contains(&sides.y) && sides.z == 0.2);
        assert!(pose.translation.z == 0.1 && pose.translation.abs().max_element() <= 3.0);
        let start = pose.inverse_transform_point(Vec3A::Z * 0.1);
        assert!((start.abs() - sides / 2.0).max(Vec3A::ZERO).length() >= 1.0);
    }
}

#[test]
fn a_robot_that_is_too_large_for_its_clearing_starts_on_top_of_the_terrain() {
    for terrain in [
        json!({ "kind": "steps", "rise": 0.1, "clearing": 0.3 }),
        json!({ "kind": "rough", "height": 0.5, "cell": 0.15, "clearing": 0.3 }),
        json!({ "kind": "obstacles", "count": 200, "extent": 6, "clearing": 0.3 }),
    ] {
        let world = world(json!({ "kind": "walk", "heading_degrees": 180, "terrain": terrain }));
        let long = limp(&world, design(json!({ "kind": "caterpillar" })));
        assert!(centre(&*world.episode(&[&long], TRIAL), 0).z > 0.3, "{terrain}");
        let others = creatures(Graph::default()).take(20).filter_map(|robot| world.prepare(robot).ok());
        for (robot, seed) in others.chain([long]).zip(0..) {
            let mut episode = world.episode(&[&robot], Trial { seed, ..TRIAL });
            assert!(simulation(&*episode).penetration() <= 1e-3, "{terrain}");
            assert_eq!(episode.step().unwrap(), None, "{terrain}");
        }
    }
}

#[test]
fn a_loose_object_rests_on_top_of_any_terrain() {
    for kind in ["slope", "steps", "rough", "obstacles"] {
        let objects = json!([{ "name": "raft", "size": [3, 3, 0.1], "position": [2.5, 0] }]);
        let world = world(json!({ "kind": "walk", "terrain": { "kind": kind }, "objects": objects }));
        let mut episode = world.episode(&[&limp(&world, ball())], TRIAL);
        assert!(simulation(&*episode).penetration() <= 1e-3, "{kind}");
        assert_eq!(episode.step().unwrap(), None, "{kind}");
    }
}

#[test]
fn a_terrain_that_cannot_be_made_is_refused_at_its_key() {
    let sunk = json!([{ "name": "raft", "size": [3, 3, 0.1], "position": [0, 3, 0.05] }]);
    for (settings, start) in [
        (json!({ "terrain": { "kind": "none" } }), "settle: a body cannot settle"),
        (json!({ "gravity": 0 }), "settle: a body cannot settle"),
        (json!({ "terrain": { "kind": "steps", "clearing": 2 } }), "terrain.clearing: no step fits"),
        (json!({ "terrain": { "kind": "rough", "cell": 0.1 } }), "terrain.cell: the extent must be"),
        (
            json!({ "terrain": { "kind": "rough", "clearing": 20 } }),
            "terrain.clearing: the clearing leaves no",
        ),
        (
            json!({ "terrain": { "kind": "obstacles", "clearing": 20 } }),
            "terrain.clearing: the clearing leaves no",
        ),
        (
            json!({ "terrain": { "kind": "rough" }, "objects": sunk }),
            "objects.0.position: \"raft\" is loose and sunk",
        ),
    ] {
        let refusal = refusal(settings);
        assert!(refusal.starts_with(start), "{refusal}");
    }
}
