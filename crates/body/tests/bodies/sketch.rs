//! A body that is written by hand comes out as written, or is refused at the node to blame.

use approx::assert_relative_eq;
use physics::{JointKind, Shape, Vec3A};
use rabbitstew_body::Morphology;
use serde_json::{Value, json};

use crate::workshop::*;

fn body(nodes: Value) -> Morphology {
    sketched(json!({ "nodes": nodes })).unwrap()
}

fn names(morphology: &Morphology) -> Vec<&str> {
    morphology.parts.iter().map(|part| part.name.as_str()).collect()
}

fn sides(morphology: &Morphology, part: usize) -> Vec3A {
    2.0 * morphology.parts[part].body.colliders[0].shape.half_extents()
}

#[test]
fn sizes_and_places_are_in_metres_and_the_mass_follows_from_the_density() {
    let nodes = json!({
        "trunk": { "size": [0.6, 0.3, 0.1], "connections": [{ "to": "neck" }] },
        "neck": { "shape": "cylinder", "size": [0.4, 0.05], "connections": [{ "to": "head" }] },
        "head": { "shape": "sphere", "size": [0.2] },
    });
    let morphology = sketched(json!({ "density": 500, "power": 12, "nodes": nodes })).unwrap();
    assert_eq!(names(&morphology), ["trunk", "neck", "head"]);
    for (part, (size, x)) in
        [([0.6, 0.3, 0.1], 0.0), ([0.05, 0.05, 0.4], 0.5), ([0.2; 3], 0.8)].iter().enumerate()
    {
        assert!(
            sides(&morphology, part).abs_diff_eq(Vec3A::from(*size), 1e-5),
            "{}",
            sides(&morphology, part)
        );
        assert!(floating(&morphology).centre(part).abs_diff_eq(Vec3A::X * *x, 1e-5));
    }
    assert!(matches!(morphology.parts[2].body.colliders[0].shape, Shape::Sphere { .. }));
    assert_relative_eq!(morphology.mass(), 500.0 * (0.018 + 0.000_785_4 + 0.004_188_8), max_relative = 1e-4);
    assert_relative_eq!(morphology.power(), 12.0, max_relative = 1e-5);
}

#[test]
fn a_pair_grows_as_mirror_images_and_a_positive_pitch_points_down() {
    let legs =
        json!({ "to": "leg", "position": [0.5, 1, 0], "orientation_degrees": [0, 30, 0], "paired": true });
    let morphology = body(json!({
        "trunk": { "size": [0.4, 0.2, 0.1], "connections": [legs] },
        "leg": { "size": [0.2, 0.04, 0.04] },
    }));
    assert_eq!(names(&morphology), ["trunk", "leg-1", "leg-2"]);
    for (part, side) in [(1, 1.0), (2, -1.0)] {
        let centre = Vec3A::new(0.1, side * (0.1 + 0.1 * 0.75_f32.sqrt()), -0.05);
        assert!(floating(&morphology).centre(part).abs_diff_eq(centre, 1e-5));
    }
}

#[test]
fn recursion_repeats_a_node_at_its_scale_and_a_terminal_part_ends_the_chain() {
    let connections =
        json!([{ "to": "link", "recursion": 3, "scale": 0.5 }, { "to": "tip", "terminal_only": true }]);
    let morphology = body(json!({
        "link": { "size": [0.8, 0.4, 0.4], "connections": connections },
        "tip": { "shape": "sphere", "size": [0.4] },
    }));
    assert_eq!(names(&morphology), ["link-1", "link-2", "link-3", "link-4", "tip"]);
    for (part, length) in [0.8, 0.4, 0.2, 0.1, 0.05].into_iter().enumerate() {
        assert_relative_eq!(sides(&morphology, part).x, length, max_relative = 1e-4);
    }
}

#[test]
fn each_degree_of_freedom_has_a_motor_and_its_range() {
    let joined = |mut stem: Value| {
        stem["to"] = json!("link");
        let morphology = body(json!({ "link": { "size": [0.4, 0.1, 0.1], "connections": [stem] } }));
        let joint = morphology.parts[1].body.joints[0];
        (joint.kind, joint.range.map(|range| (range[1] * 1e3).round() / 1e3), morphology.effectors.len())
    };
    assert_eq!(joined(json!({})), (JointKind::Hinge(Vec3A::Y), Some(0.785), 1));
    assert_eq!(
        joined(json!({ "axis": "z", "range_degrees": 90 })),
        (JointKind::Hinge(Vec3A::Z), Some(1.571), 1)
    );
    assert_eq!(joined(json!({ "axis": "x" })), (JointKind::Hinge(Vec3A::X), None, 1));
    assert_eq!(joined(json!({ "joint": "ball" })), (JointKind::Ball, Some(0.785), 3));
    let slider = json!({ "joint": "slider", "range_degrees": 57.3 });
    assert_eq!(joined(slider), (JointKind::Slider(Vec3A::X), Some(0.1), 1));
}

#[test]
fn a_fault_is_named_with_its_place() {
    let link = |connections: Value| json!({ "size": [0.2, 0.1, 0.1], "connections": connections });
    let cases = [
        (json!({}), "nodes", "needs a node"),
        (json!({ "a": { "size": [1] } }), "nodes.a.size", "[length, width, height]"),
        (json!({ "a": { "shape": "sphere", "size": [1, 1] } }), "nodes.a.size", "[diameter]"),
        (json!({ "a": { "shape": "cylinder", "size": [1] } }), "nodes.a.size", "[length, diameter]"),
        (json!({ "link": link(json!([{ "to": "lnik" }])) }), "nodes.link.connections.0.to", "mean \"link\""),
        (json!({ "a": link(json!([{ "to": "a" }])), "b": link(json!([])) }), "nodes.b", "never grows"),
        (json!({ "a": link(json!([{ "to": "a", "recursion": 100 }])) }), "nodes", "more than 100 parts"),
        (json!({ "a": link(json!([{ "to": "a", "scale": 0.1 }])) }), "nodes.a", "\"a-2\" thinner than 0.024"),
        (json!({ "a": link(json!([{ "to": "a", "scale": 10, "recursion": 3 }])) }), "nodes.a", "longer than"),
        (
            json!({ "a": link(json!([{ "to": "b", "paired": true }])), "b": link(json!([])) }),
            "nodes.b",
            "\"b-2\" grows inside \"b-1\"",
        ),
        (json!({ "a": link(json!([])) }), "nodes", "no joint"),
        (json!({ "a": link(json!([{ "to": "a", "joint": "fixed" }])) }), "nodes", "no joint"),
    ];
    for (nodes, path, words) in cases {
        let fault = sketched(json!({ "nodes": nodes })).unwrap_err();
        assert!(
            fault.path.join(".") == path && fault.message.contains(words),
            "wanted {words}, got {fault:?}"
        );
    }
}
