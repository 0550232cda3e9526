//! Writes a body as URDF, with nothing that the standard lacks.

use std::f32::consts::PI;

use physics::{Body, Collider, Drive, Equality, Joint, JointId, JointKind, Mat3A, Pose, Shape, Vec3A};
use replay::mesh::{to_stl, triangles_of};

use super::link::ENTRIES;
use crate::exchange::names::{Names, WORLD};
use crate::exchange::xml::Node;
use crate::exchange::{Export, SIGNATURE};
use crate::{Morphology, form_of};

/// URDF has one axis to a joint, so a part with more needs links between them. Simulators want those to have
/// mass: this share of the whole body's, as if it lay a tenth of a metre from each axis.
const DUMMY_LINK_MASS: f32 = 1e-7;
/// The format needs a velocity for every limit. No joint of ours is this fast, in rad/s or m/s.
const NO_TOP_SPEED: f32 = 1000.0;

struct Writer<'a> {
    morphology: &'a Morphology,
    names: Names,
    nodes: Vec<Node>,
    /// The folder of the meshes, and the path and contents of each.
    folder: &'a str,
    meshes: Vec<(String, Vec<u8>)>,
}

/// One degree of freedom, or a joint that is fixed or floating.
#[derive(Clone, Copy)]
struct Axis {
    id: JointId,
    /// The axis's number within its joint.
    number: usize,
    /// The joint, which is never a ball, or `None` if the part is fixed.
    joint: Option<Joint>,
}

/// Writes a robot of this name, as it was built and just touching the ground. It hangs from a link called `world`, and any
/// meshes go in `folder`.
pub fn write(morphology: &Morphology, name: &str, folder: &str) -> Export {
    // MuJoCo reads a floating joint from `world` as a free body. PyBullet welds it, but lets a base with mass move.
    let world = Node::new("link")
        .with("name", WORLD)
        .with_children((!morphology.is_anchored()).then(|| negligible(morphology)));
    let mut writer =
        Writer { morphology, names: Names::new(), nodes: vec![world], folder, meshes: Vec::new() };
    writer.part(0, WORLD, morphology.standing());
    let robot = Node::new("robot").with("name", Names::new().claim(name)).with_children(writer.nodes);
    Export { bytes: format!("{SIGNATURE}{robot}").into(), meshes: writer.meshes, losses: losses(morphology) }
}

fn negligible(morphology: &Morphology) -> Node {
    let mass = DUMMY_LINK_MASS * morphology.mass();
    inertial(mass, Vec3A::ZERO, Mat3A::IDENTITY * (mass * 1e-2))
}

/// The follower, the leader, the offset and the multiplier of an equality that URDF can write as `<mimic>`.
fn as_mimic(equality: &Equality) -> Option<(JointId, JointId, f32, f32)> {
    let Equality::Coupling { follower, leader, coefficients: [offset, factor, 0.0, 0.0, 0.0] } = equality
    else {
        return None;
    };
    let ([(follower, 1.0)], [(leader, 1.0)]) = (&follower[..], &leader[..]) else { return None };
    Some((*follower, *leader, *offset, *factor))
}

fn losses(morphology: &Morphology) -> Vec<&'static str> {
    let any_joint =
        |test: fn(&Joint) -> bool| morphology.parts.iter().flat_map(|part| &part.body.joints).any(test);
    let mut motors = morphology.effectors.iter().map(|effector| effector.motor);
    let mut shapes = morphology.parts.iter().flat_map(|part| &part.body.colliders);
    let has_exclusions = morphology.ignores_itself || !morphology.exclusions.is_empty();
    let losses = [
        (any_joint(|it| it.kind == JointKind::Ball), "ball joints (each is three hinges)"),
        (any_joint(|it| it.stiffness > 0.0), "springs"),
        (any_joint(|it| it.armature > 0.0), "armature"),
        (motors.clone().any(|it| it.drive != Drive::Torque), "the gains of servos"),
        (
            motors.any(|it| it.joint_axis().is_none_or(|it| it.1 >= 3)),
            "thrusters, and motors on tendons and sites",
        ),
        (!morphology.linkage.tendons.is_empty(), "tendons"),
        (morphology.linkage.equalities.iter().any(|it| as_mimic(it).is_none()), "closed loops"),
        (
            morphology.parts.iter().any(|it| it.body.gravity_compensation != 0.0),
            "the compensation of gravity",
        ),
        (!morphology.visuals.is_empty(), "visual meshes"),
        (morphology.effectors.iter().any(|it| it.ramp.is_finite()), "ramps of commands"),
        (has_exclusions, "which parts pass through each other"),
        (shapes.any(|it| it.surface.grip == physics::FrictionModel::Slippery), "frictionless shapes"),
    ];
    losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)).collect()
}

impl Writer<'_> {
    /// Adds a part and all that hangs from it. `frame` is that of its parent part, in the link `parent`.
    fn part(&mut self, part: usize, parent: &str, frame: Pose) {
        let morphology = self.morphology;
        let (body, axes) = (&morphology.parts[part].body, axes(morphology, part));
        let name = self.names.claim(&morphology.part_name(part));
        let (mut parent, mut frame) = (parent.to_owned(), frame * body.pose);
        for (count, axis) in axes.iter().enumerate() {
            // A link's origin must be at its joint.
            let anchor = axis.joint.map_or(Vec3A::ZERO, |joint| joint.anchor);
            let (pose, inside) = (frame * Pose::from_translation(anchor), Pose::from_translation(-anchor));
            let (child, contents) = if count + 1 == axes.len() {
                (name.clone(), self.contents(body, inside))
            } else {
                (self.names.claim(&format!("{name}.link.{count}")), vec![negligible(morphology)])
            };
            let end = |tag, link: &str| Node::new(tag).with("link", link);
            let ends = [end("parent", &parent), end("child", &child), origin(pose)];
            let own = morphology.joint_label(axis.id).filter(|_| axis.number == 0 && axis.joint.is_some());
            let joint =
                self.joint(axis, &own.map_or(format!("{name}.joint.{count}"), |it| it.name.clone()), ends);
            self.nodes.extend([Node::new("link").with("name", &child).with_children(contents), joint]);
            (parent, frame) = (child, inside);
        }
        for child in morphology.children(part) {
            self.part(child, &name, frame);
        }
    }

    fn joint(&self, axis: &Axis, name: &str, ends: [Node; 3]) -> Node {
        let node = Node::new("joint").with("name", name).with_children(ends);
        let Some(joint) = axis.joint else { return node.with("type", "fixed") };
        let (word, direction, range) = match joint.kind {
            JointKind::Hinge(it) if joint.range.is_none() => ("continuous", it, None),
            JointKind::Hinge(it) => ("revolute", it, joint.range),
            // The format has no slider without a limit.
            JointKind::Slider(it) => ("prismatic", it, joint.range.or(Some([-1e6, 1e6]))),
            JointKind::Free | JointKind::Ball => return node.with("type", "floating"),
        };
        let (effort, velocity) = self.ratings(axis, range);
        let mut limit = Node::new("limit");
        if let Some([least, most]) = range {
            limit = limit.with("lower", least).with("upper", most);
        }
        let friction = self.morphology.dry_friction(axis.id);
        let mimics =
            self.morphology.linkage.equalities.iter().filter_map(as_mimic).filter(|it| it.0 == axis.id);
        let mimic = mimics.take(1).map(|(_, leader, offset, factor)| {
            Node::new("mimic")
                .with("joint", self.morphology.joint_name(leader, 0))
                .with("multiplier", factor)
                .with("offset", offset)
        });
        node.with("type", word).with_children(mimic).with_children([
            Node::new("axis").with_numbers("xyz", &direction.to_array()),
            limit.with("effort", effort).with("velocity", velocity),
            Node::new("dynamics").with("damping", joint.damping).with("friction", friction),
        ])
    }

    /// The greatest torque and speed of an axis's motor. With no motor, the torque is zero.
    fn ratings(&self, axis: &Axis, range: Option<[f32; 2]>) -> (f32, f32) {
        let mut effectors = self.morphology.effectors.iter();
        let effector = effectors.find(|it| it.motor.joint_axis() == Some((axis.id, axis.number)));
        let Some(&crate::Effector { motor, scale, .. }) = effector else { return (0.0, NO_TOP_SPEED) };
        // A servo with no limit of torque gives the most when it is furthest from its aim.
        let effort = match motor.drive {
            _ if motor.strength.is_finite() => motor.strength,
            Drive::Position { stiffness, .. } => {
                stiffness * range.map_or(2.0 * PI, |[least, most]| most - least)
            }
            Drive::Velocity { gain } => gain * 2.0 * scale.abs(),
            Drive::Torque => scale.abs(),
        };
        (effort, motor.top_speed.min(NO_TOP_SPEED))
    }
}

/// The axes of a part's joints. A ball is three hinges, about X, the new Y and the newest Z.
fn axes(morphology: &Morphology, part: usize) -> Vec<Axis> {
    let mut axes = Vec::new();
    for (index, &joint) in morphology.parts[part].body.joints.iter().enumerate() {
        let id = JointId { body: part, index };
        if joint.kind == JointKind::Ball {
            let range = joint.range.map(|[_, most]| [-most, most]);
            let hinge = |number: usize| Joint { kind: JointKind::Hinge(Vec3A::AXES[number]), range, ..joint };
            axes.extend((0..3).map(|number| Axis { id, number, joint: Some(hinge(number)) }));
        } else {
            axes.push(Axis { id, number: 0, joint: Some(joint) });
        }
    }
    if axes.is_empty() { vec![Axis { id: JointId::of(part), number: 0, joint: None }] } else { axes }
}

impl Writer<'_> {
    /// The mass and shapes of a body whose frame is at `frame` in its link. Even no mass is stated, or simulators would
    /// guess one.
    fn contents(&mut self, body: &Body, frame: Pose) -> Vec<Node> {
        let mut nodes = vec![inertial(body.mass(), frame.transform_point(body.centre()), body.inertia())];
        for Collider { shape, pose, surface, .. } in &body.colliders {
            let tags: &[&str] =
                if surface.layers | surface.mask == 0 { &["visual"] } else { &["visual", "collision"] };
            let pieces = self.pieces(shape);
            for tag in tags {
                nodes.extend(pieces.iter().map(|(piece, height)| {
                    let origin = origin(frame * *pose * Pose::translation(0.0, 0.0, *height));
                    Node::new(tag)
                        .with_children([origin, Node::new("geometry").with_children([piece.clone()])])
                }));
            }
        }
        nodes
    }

    /// The shapes that make up one of our shapes in URDF, and how far along Z each lies.
    fn pieces(&mut self, shape: &Shape) -> Vec<(Node, f32)> {
        let ball = |radius: f32| Node::new("sphere").with("radius", radius);
        let tube =
            |radius: f32, half: f32| Node::new("cylinder").with("radius", radius).with("length", 2.0 * half);
        match *shape {
            Shape::Box { half_sides } => {
                vec![(Node::new("box").with_numbers("size", &(half_sides * 2.0).to_array()), 0.0)]
            }
            Shape::Sphere { radius } => vec![(ball(radius), 0.0)],
            Shape::Cylinder { radius, half_length } => vec![(tube(radius, half_length), 0.0)],
            Shape::Capsule { radius, half_length } => {
                vec![
                    (tube(radius, half_length), 0.0),
                    (ball(radius), half_length),
                    (ball(radius), -half_length),
                ]
            }
            Shape::Ellipsoid { .. } | Shape::Hull(_) => {
                let path = format!("{}/{}.stl", self.folder, self.meshes.len());
                self.meshes.push((path.clone(), to_stl(triangles_of(&form_of(shape)))));
                vec![(Node::new("mesh").with("filename", path), 0.0)]
            }
        }
    }
}

fn inertial(mass: f32, centre: Vec3A, tensor: Mat3A) -> Node {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = tensor;
    let entries = ENTRIES.into_iter().zip([x.x, y.y, z.z, x.y, x.z, y.z]);
    let inertia = entries.fold(Node::new("inertia"), |node, (name, entry)| node.with_numbers(name, &[entry]));
    let mass = Node::new("mass").with("value", mass);
    Node::new("inertial").with_children([origin(Pose::from_translation(centre)), mass, inertia])
}

fn origin(pose: Pose) -> Node {
    // Once any yaw is taken out, the rest is a pitch after a roll. That holds even with X straight up or down.
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_quat(pose.rotation.normalize());
    let yaw = libm::atan2f(x.y, x.x);
    let (sine, cosine) = libm::sincosf(yaw);
    let pitch = libm::atan2f(-x.z, cosine * x.x + sine * x.y);
    let roll = libm::atan2f(sine * z.x - cosine * z.y, cosine * y.y - sine * y.x);
    let position = pose.translation.to_array();
    Node::new("origin").with_numbers("xyz", &position).with_numbers("rpy", &[roll, pitch, yaw])
}
