//! The body of a rigid robot: its parts, joints, sensors and motors.

use std::sync::Arc;

use base::{Diagram, Link};
use brain::{Input, Ports};
use environment::Fingerprint;
use physics::{Body, Collider, Drive, Joint, JointId, JointKind, Motor, Pose, Posture, Scene, Vec3A};

use crate::figure::Rig;

/// The fastest that a joint slips while dry friction holds it, in rad/s or m/s.
const CREEP: f32 = 1e-4;

/// A body. It faces along X, with Y to its left. Parts go by their indices here, and the first is the root.
#[derive(Clone, Debug, Default)]
pub struct Morphology {
    /// Parents before children.
    pub parts: Vec<Part>,
    /// In the order in which the brain reads them.
    pub sensors: Vec<Sensor>,
    /// In the order in which the brain writes them.
    pub effectors: Vec<Effector>,
    /// Whether its parts pass through each other.
    pub ignores_itself: bool,
    /// Pairs of parts that do so in any case.
    pub exclusions: Vec<[usize; 2]>,
    /// The joints that have dry friction.
    pub brakes: Vec<Brake>,
    /// The effectors' values that take it forward, and to the left, if it is as simple as that.
    pub steering: Option<[[f32; 2]; 2]>,
    /// Only a figure has one.
    pub rig: Option<Arc<Rig>>,
    /// How the body lies at the start of a trial, over the origin and facing along X, once a world has prepared it. A body
    /// that is anchored has none, and starts as it was built.
    pub start: Option<Posture>,
}

/// One rigid piece of a robot.
#[derive(Clone, Debug)]
pub struct Part {
    /// What replays call it.
    pub name: String,
    /// Its parent is an index among the parts.
    pub body: Body,
}

/// The source of one number that a brain reads.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Sensor {
    /// Whether a part presses on anything.
    Contact { part: usize },
    /// The component, along an axis of a part, of the unit vector from the part's origin to a landmark.
    Direction { part: usize, landmark: String, axis: Vec3A },
    /// The same component of the whole way there, in metres.
    Offset { part: usize, landmark: String, axis: Vec3A },
    /// The velocity of a part's centre along one of its axes, in m/s.
    Velocity { part: usize, axis: Vec3A },
    /// The position of a part's joint along one axis, less a centre and times a scale.
    Joint { joint: JointId, axis: usize, centre: f32, scale: f32 },
    /// How near the first thing is along a ray: 1 at its origin, and 0 at the end of its reach or beyond. The ray is in
    /// the part's frame.
    Range { part: usize, name: String, origin: Vec3A, direction: Vec3A, reach: f32 },
    /// The upward component of an axis of a part.
    Tilt { part: usize, axis: Vec3A },
    /// The sine of the time, times so many radians a second.
    Clock { rate: f32 },
    /// Always zero, as for an axis that the joint does not have.
    Numb,
}

impl Sensor {
    /// The input with which a module reads this sensor. It is added to a body's `sensors`, unless they have it already.
    pub(crate) fn input_among(self, sensors: &mut Vec<Self>) -> Input {
        match sensors.iter().position(|it| *it == self) {
            _ if self == Self::Numb => Input::Constant(0.0),
            Some(shared) => Input::Sensor(shared),
            None => {
                sensors.push(self);
                Input::Sensor(sensors.len() - 1)
            }
        }
    }
}

/// What one number that a brain writes does.
#[derive(Clone, Copy, Debug)]
pub struct Effector {
    /// Its joint's body is an index among the parts.
    pub motor: Motor,
    /// The motor's command when the brain writes 0.
    pub centre: f32,
    /// How much greater that is when it writes 1.
    pub scale: f32,
    /// How much the number may change per second. May be infinite.
    pub ramp: f32,
}

impl Effector {
    /// One that is centred on zero, and may change at any rate.
    pub fn new(motor: Motor, scale: f32) -> Self {
        Self { motor, centre: 0.0, scale, ramp: f32::INFINITY }
    }
}

/// Dry friction in a joint.
#[derive(Clone, Copy, Debug)]
pub struct Brake {
    /// Its body is an index among the parts.
    pub joint: JointId,
    /// What it takes to move the joint along any one axis.
    pub torque: f32,
}

impl Brake {
    /// Adds it as stiff servos that nobody commands, to a scene in which the parts begin at `first`.
    pub(crate) fn add_to(&self, scene: &mut Scene, first: usize) {
        let joint = JointId { body: first + self.joint.body, ..self.joint };
        let (strength, drive) = (self.torque, Drive::Velocity { gain: self.torque / CREEP });
        for axis in 0..scene.bodies[joint.body].joints[joint.index].kind.dofs() {
            scene.motors.push(Motor { joint, axis, drive, strength, top_speed: f32::INFINITY });
        }
    }
}

impl Morphology {
    /// A single shape with no motors, loose or fixed in place.
    pub fn passive(collider: Collider, is_fixed: bool) -> Self {
        let joints = if is_fixed { Vec::new() } else { vec![Joint::new(JointKind::Free)] };
        let body = Body { joints, colliders: vec![collider], ..Body::default() };
        Self { parts: vec![Part { name: String::new(), body }], ..Self::default() }
    }

    /// Adds the parts and motors to a scene, in order, with the root's frame moved by `pose`.
    pub fn add_to(&self, scene: &mut Scene, pose: Pose) {
        let first = scene.bodies.len();
        for Part { body, .. } in &self.parts {
            let placed = if body.parent.is_none() { pose * body.pose } else { body.pose };
            scene.add(Body {
                parent: body.parent.map(|parent| first + parent),
                pose: placed,
                ..body.clone()
            });
        }
        if self.ignores_itself {
            // A layer that no other robot has, and that this one does not feel.
            let layer = (0..u32::BITS).map(|bit| 1 << bit).find(|bit| {
                *bit > 1 && colliders(&scene.bodies[..first]).all(|it| it.surface.layers != *bit)
            });
            for collider in scene.bodies[first..].iter_mut().flat_map(|body| &mut body.colliders) {
                collider.surface.layers = layer.expect("a bout has few robots");
                collider.surface.mask = !collider.surface.layers;
            }
        }
        for Effector { mut motor, .. } in self.effectors.iter().copied() {
            motor.joint.body += first;
            scene.motors.push(motor);
        }
        self.brakes.iter().for_each(|brake| brake.add_to(scene, first));
        scene.exclusions.extend(self.exclusions.iter().map(|pair| pair.map(|part| first + part)));
    }

    /// Whether its root is held to the world, as by the rails of a robot that moves in a plane.
    pub fn is_anchored(&self) -> bool {
        self.parts[0].body.joints.first().is_none_or(|joint| joint.kind != JointKind::Free)
    }

    /// How to move the root's frame for the body to just touch the ground, unless it is anchored.
    pub(crate) fn standing(&self) -> Pose {
        let lift = if self.is_anchored() { 0.0 } else { -self.lowest_point(Pose::IDENTITY) };
        Pose::translation(0.0, 0.0, lift)
    }

    pub(crate) fn children(&self, part: usize) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(move |&child| self.parts[child].body.parent == Some(part))
    }

    pub(crate) fn joint(&self, id: JointId) -> Joint {
        self.parts[id.body].body.joints[id.index]
    }

    pub(crate) fn dry_friction(&self, joint: JointId) -> f32 {
        self.brakes.iter().find(|brake| brake.joint == joint).map_or(0.0, |brake| brake.torque)
    }

    /// Names count the axes of a part through all its joints.
    pub(crate) fn axis_number(&self, joint: JointId, axis: usize) -> usize {
        let before = &self.parts[joint.body].body.joints[..joint.index];
        before.iter().map(|it| it.kind.dofs()).sum::<usize>() + axis
    }

    /// What people call a part.
    pub fn part_name(&self, part: usize) -> String {
        let name = &self.parts[part].name;
        if name.starts_with(char::is_numeric) { format!("part-{name}") } else { name.clone() }
    }

    /// The part of that name.
    pub fn part_named(&self, name: &str) -> Option<usize> {
        (0..self.parts.len()).find(|&part| self.parts[part].name == name || self.part_name(part) == name)
    }

    /// The far end of a figure's bone, or else the centre of a part, in its own frame.
    pub fn tip(&self, part: usize) -> Vec3A {
        self.rig.as_ref().map_or_else(|| self.parts[part].body.centre(), |rig| rig.tips[part])
    }

    /// How many earlier effectors drive the same axis as this one.
    pub(crate) fn motors_before(&self, effector: usize) -> usize {
        let place = |it: &Effector| (it.motor.joint, it.motor.axis);
        self.effectors[..effector].iter().filter(|it| place(it) == place(&self.effectors[effector])).count()
    }

    /// The mass, in kg.
    pub fn mass(&self) -> f32 {
        self.parts.iter().map(|part| part.body.mass()).sum()
    }

    /// The most power that the motors can give together, in watts. Each peaks at half its top speed.
    pub fn power(&self) -> f32 {
        self.effectors.iter().map(|it| it.motor.strength * it.motor.top_speed / 4.0).sum()
    }

    /// The height of the lowest point, with every joint at zero and the root's frame moved by `pose`.
    pub fn lowest_point(&self, pose: Pose) -> f32 {
        let (mut poses, mut lowest) = (Vec::<Pose>::new(), f32::MAX);
        for Part { body, .. } in &self.parts {
            let pose = body.parent.map_or(pose, |parent| poses[parent]) * body.pose;
            for collider in &body.colliders {
                let placed = pose * collider.pose;
                lowest = lowest.min(
                    placed.translation.z - collider.shape.reach(placed.inverse_transform_vector(Vec3A::Z)),
                );
            }
            poses.push(pose);
        }
        lowest
    }
}

impl environment::Body for Morphology {
    fn sensor_names(&self) -> Vec<String> {
        let letter = |axis: &Vec3A| ["x", "y", "z"][axis.abs().max_position()];
        let name = |sensor: &Sensor| match sensor {
            Sensor::Contact { part } => format!("{}.contact", self.part_name(*part)),
            Sensor::Direction { part, landmark, axis } => {
                format!("{}.{landmark}.{}", self.part_name(*part), letter(axis))
            }
            Sensor::Offset { part, landmark, axis } => {
                format!("{}.to-{landmark}.{}", self.part_name(*part), letter(axis))
            }
            Sensor::Velocity { part, axis } => format!("{}.velocity.{}", self.part_name(*part), letter(axis)),
            Sensor::Joint { joint, axis, .. } => {
                format!("{}.joint.{}", self.part_name(joint.body), self.axis_number(*joint, *axis))
            }
            Sensor::Range { part, name, .. } => format!("{}.{name}", self.part_name(*part)),
            Sensor::Tilt { part, axis } => {
                format!("{}.tilt.{}", self.part_name(*part), letter(axis))
            }
            Sensor::Clock { .. } => "clock".into(),
            Sensor::Numb => "numb".into(),
        };
        self.sensors.iter().map(name).collect()
    }

    fn effector_names(&self) -> Vec<String> {
        let name = |(index, effector): (usize, &Effector)| {
            let Motor { joint, axis, .. } = effector.motor;
            let name = match self.joint(joint).kind {
                JointKind::Free => {
                    format!("{}.thrust.{}", self.part_name(joint.body), ["x", "y", "z"][axis - 3])
                }
                _ => format!("{}.motor.{}", self.part_name(joint.body), self.axis_number(joint, axis)),
            };
            match self.motors_before(index) {
                0 => name,
                before => format!("{name}-{}", before + 1),
            }
        };
        self.effectors.iter().enumerate().map(name).collect()
    }

    fn diagram(&self) -> Diagram {
        let joint = |(index, Part { body, .. }): (usize, &Part)| {
            let kinds: Vec<&str> = body.joints.iter().map(|joint| joint.kind.name()).collect();
            Some(Link::labelled(
                body.parent?,
                index,
                if kinds.is_empty() { "fixed".into() } else { kinds.join(", ") },
            ))
        };
        let nodes = (0..self.parts.len()).map(|part| self.part_name(part)).collect();
        Diagram { nodes, links: self.parts.iter().enumerate().filter_map(joint).collect() }
    }

    fn ports(&self) -> Ports {
        Ports::new(self.sensors.len(), self.effectors.len())
    }

    fn fingerprint(&self) -> Fingerprint {
        let [layout, exact] = self.digests().map(base::Seed::digest);
        Fingerprint { layout, exact }
    }
}

fn colliders(bodies: &[Body]) -> impl Iterator<Item = &Collider> {
    bodies.iter().flat_map(|body| &body.colliders)
}
