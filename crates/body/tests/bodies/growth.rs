//! From graph to body.

use approx::assert_relative_eq;
use base::{Encoding, Rejection};
use brain::NeuralGraph;
use brain::graph::{Circuit, Input, Role, Source, Unit};
use environment::Robot;
use physics::{Pose, Vec3A};
use rabbitstew_body::graph::*;

use crate::workshop::{RigidRobot, floating};

/// A box whose effectors all push at half strength.
fn node(connections: &[Connection]) -> Node {
    let effector = |axis| Unit {
        tag: axis as u16,
        role: Role::Effector(axis),
        inputs: vec![Input::new(Source::Constant, 0.5)],
    };
    Node {
        shape: ShapeType::Box,
        dimensions: [0.8, 0.5, 0.4],
        brain: Circuit((0..3).map(effector).collect()),
        connections: connections.to_vec(),
    }
}

fn link(to: usize, position: [f32; 3]) -> Connection {
    let (joint, orientation) = (JointType::Hinge, [0.0; 3]);
    Connection {
        to,
        position,
        orientation,
        scale: 0.8,
        joint,
        axis: 1,
        range: 1.0,
        recursion: 1,
        reflection: false,
        terminal_only: false,
    }
}

const AHEAD: [f32; 3] = [1.0, 0.0, 0.0];
const LEFT: [f32; 3] = [0.0, 1.0, 0.0];

fn unlimited() -> Graph {
    Graph {
        budget: false,
        size_ratio: 100.0,
        longest: 10.0,
        symmetric: false,
        wheels: true,
        motor: MotorType::Torque,
        ..Graph::default()
    }
}

fn grow(settings: Graph, nodes: &[Node]) -> Result<Robot, Rejection> {
    GraphEncoding::new(settings, NeuralGraph::default())
        .develop(&Genotype { nodes: nodes.to_vec(), central_brain: Circuit::default() })
}

fn parents(settings: Graph, nodes: &[Node]) -> Vec<usize> {
    grow(settings, nodes).unwrap().morphology().parts.iter().filter_map(|part| part.body.parent).collect()
}

#[test]
fn every_shape_is_normalised_to_one_volume_and_a_child_scales_from_its_parent() {
    for shape in [ShapeType::Box, ShapeType::Sphere, ShapeType::Cylinder] {
        let robot = grow(unlimited(), &[Node { shape, ..node(&[link(0, AHEAD)]) }]).unwrap();
        let volume = |part: usize| robot.morphology().parts[part].body.colliders[0].shape.volume();
        assert_relative_eq!(volume(0), 0.015, max_relative = 1e-5);
        assert_relative_eq!(volume(1), 0.015 * 0.8 * 0.8 * 0.8, max_relative = 1e-5);
    }
}

#[test]
fn a_cycle_repeats_up_to_its_recursion_limit() {
    assert_eq!(parents(unlimited(), &[node(&[Connection { recursion: 3, ..link(0, AHEAD) }])]), [0, 1, 2]);
    let twice = |to| Connection { recursion: 2, ..link(to, AHEAD) };
    assert_eq!(parents(unlimited(), &[node(&[twice(1)]), node(&[twice(0)])]), [0, 1, 2, 3]);
}

#[test]
fn growth_is_breadth_first_and_the_size_ratio_leaves_genes_unexpressed() {
    let spine = Connection { recursion: 3, ..link(0, AHEAD) };
    let nodes = [node(&[spine, Connection { scale: 0.6, ..link(1, LEFT) }]), node(&[])];
    assert_eq!(parents(unlimited(), &nodes), [0, 0, 1, 1, 3, 3, 5]);
    assert_eq!(parents(Graph { size_ratio: 2.0, ..unlimited() }, &nodes), [0, 0, 1]);
    assert_eq!(parents(Graph { size_ratio: 1.0, ..unlimited() }, &nodes), [0]);
    assert_eq!(parents(Graph { most_parts: 3, ..unlimited() }, &nodes), [0, 0]);
}

#[test]
fn a_terminal_only_connection_grows_at_the_end_of_the_chain_alone() {
    let (spine, tip) =
        (Connection { recursion: 3, ..link(0, AHEAD) }, Connection { terminal_only: true, ..link(1, LEFT) });
    assert_eq!(parents(unlimited(), &[node(&[spine, tip]), node(&[])]), [0, 1, 2, 3]);
}

#[test]
fn a_reflected_limb_is_and_moves_as_the_mirror_image_of_its_twin() {
    for (joint, axis) in [
        (JointType::Hinge, 0),
        (JointType::Hinge, 1),
        (JointType::Hinge, 2),
        (JointType::Ball, 0),
        (JointType::Slider, 0),
    ] {
        let arm = Connection {
            orientation: [0.7, 0.3, -0.4],
            scale: 0.6,
            joint,
            axis,
            range: 0.4,
            ..link(1, [0.3, 1.0, 0.2])
        };
        let hand = Connection {
            orientation: [-0.2, 0.5, 0.3],
            joint,
            axis,
            range: 0.4,
            ..link(2, [1.0, 0.3, -0.4])
        };
        let nodes = [node(&[arm.clone(), Connection { reflection: true, ..arm }]), node(&[hand]), node(&[])];
        let robot = grow(unlimited(), &nodes).unwrap();
        let (mut simulation, before) = (floating(robot.morphology()), floating(robot.morphology()).centre(3));
        for (motor, effector) in robot.morphology().effectors.iter().enumerate() {
            simulation.command(motor, 0.5 * effector.scale);
        }
        (0..20).for_each(|_| simulation.step().unwrap());
        assert!(simulation.centre(3).distance(before) > 0.002);
        for [left, right] in [[1, 2], [3, 4]] {
            let mirrored = simulation.centre(right) * Vec3A::new(1.0, -1.0, 1.0);
            assert!(
                simulation.centre(left).y > 0.05 && simulation.centre(left).abs_diff_eq(mirrored, 3e-4),
                "{joint:?} {axis}"
            );
        }
    }
}

#[test]
fn a_joint_sits_on_the_surface_of_every_shape_of_parent() {
    for shape in [ShapeType::Box, ShapeType::Sphere, ShapeType::Cylinder] {
        for position in [AHEAD, LEFT, [-0.9, 0.2, 0.5], [0.1, -0.6, -0.7], [0.0; 3]] {
            let robot =
                grow(unlimited(), &[Node { shape, ..node(&[link(1, position)]) }, node(&[])]).unwrap();
            let (parent, child) =
                (&robot.morphology().parts[0].body.colliders[0], &robot.morphology().parts[1].body);
            let probe = (
                physics::Shape::Sphere { radius: 0.01 },
                Pose::from_translation(child.pose * child.joints[0].anchor),
            );
            assert_relative_eq!(
                physics::overlap((parent.shape.clone(), parent.pose), probe),
                0.01,
                max_relative = 1e-3
            );
        }
    }
}

#[test]
fn bad_bodies_are_rejected_with_their_cause() {
    let cause = |settings: Graph, nodes: &[Node]| grow(settings, nodes).err();
    for joint in [JointType::Hinge, JointType::Fixed] {
        let twin = Connection { joint, ..link(1, AHEAD) };
        assert_eq!(
            cause(unlimited(), &[node(&[twin.clone(), twin, link(1, LEFT)]), node(&[])]),
            Some(Rejection::Overlapping)
        );
    }
    let dwindling = Connection { scale: 0.4, recursion: 3, ..link(0, AHEAD) };
    assert_eq!(cause(unlimited(), &[node(&[dwindling])]), Some(Rejection::Degenerate));
    assert_eq!(
        cause(Graph { longest: 0.5, ..unlimited() }, &[node(&[link(0, AHEAD)])]),
        Some(Rejection::Oversized)
    );
    assert_eq!(
        cause(unlimited(), &[node(&[Connection { joint: JointType::Fixed, ..link(0, AHEAD) }])]),
        Some(Rejection::Motorless)
    );
}

#[test]
fn without_a_budget_a_ball_joint_has_no_more_power_than_a_hinge() {
    let power = |joint| {
        grow(unlimited(), &[node(&[Connection { joint, ..link(0, AHEAD) }])]).unwrap().morphology().power()
    };
    for joint in [JointType::Hinge, JointType::Ball, JointType::Slider] {
        assert_relative_eq!(power(joint), 250.0 * libm::powf(0.015, 2.0 / 3.0), max_relative = 1e-4);
    }
}

/// A square plate that turns by θ about the middle of one edge, on a wide face, buries a triangle of `tan θ / 8` of itself.
#[test]
fn a_joint_stops_where_the_allowed_share_of_its_part_is_buried() {
    let cube = |connections: &[Connection]| Node { dimensions: [0.5; 3], ..node(connections) };
    for joint in [JointType::Hinge, JointType::Ball] {
        let nodes = [cube(&[Connection { joint, scale: 0.4, range: 1.5, ..link(1, AHEAD) }]), cube(&[])];
        let reach = |overlap| {
            grow(Graph { overlap, ..unlimited() }, &nodes).unwrap().morphology().parts[1].body.joints[0]
                .range
                .unwrap()[1]
        };
        assert_eq!(reach(1.0), 1.5);
        for overlap in [0.125, 0.25] {
            assert_relative_eq!(reach(overlap), libm::atanf(8.0 * overlap as f32), max_relative = 0.12);
        }
    }
    let leaning =
        [cube(&[Connection { orientation: [0.0, 1.0, 0.0], scale: 0.4, ..link(1, AHEAD) }]), cube(&[])];
    assert_eq!(grow(Graph { overlap: 0.1, ..unlimited() }, &leaning).err(), Some(Rejection::Overlapping));
}
