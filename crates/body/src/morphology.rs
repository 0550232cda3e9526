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
    /// The parts, parents before children.
    pub parts: Vec<Part>,
    /// The sensors, in the order in which the brain reads them.
    pub sensors: Vec<Sensor>,
    /// The effectors, in the order in which the brain writes them.
    pub effectors: Vec<Effector>,
    /// Whether all the body's parts pass through each other.
    pub ignores_itself: bool,
    /// Pairs of parts that always pass through each other.
    pub exclusions: Vec<[usize; 2]>,
    /// The joints that have dry friction.
    pub frictions: Vec<DryFriction>,
    /// The effectors' values that drive the body forward, and those that steer it left, if it is that simple to drive.
    pub steering: Option<[[f32; 2]; 2]>,
    /// What an animation needs to know of the body, if it is a figure.
    pub rig: Option<Arc<Rig>>,
    /// How the body lies at the start of a trial, over the origin and facing along X, once a world has prepared it. A body
    /// that is anchored has none, and starts as it was built.
    pub start: Option<Posture>,
}

/// One rigid piece of a robot.
#[derive(Clone, Debug)]
pub struct Part {
    /// The part's name in replays.
    pub name: String,
    /// The part's rigid body, whose parent is an index among the parts.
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
    /// The component, along an axis of a part, of the vector from the part's origin to a landmark, in metres.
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
    /// The sine of the time multiplied by `rate`, which is in rad/s.
    Clock { rate: f32 },
    /// A number that the task gives.
    Observation { name: String },
    /// Always zero, as for an axis that the joint does not have.
    Zero,
}

impl Sensor {
    /// The input with which a module reads this sensor. Adds the sensor to `sensors`, unless it is there already.
    pub(crate) fn input_among(self, sensors: &mut Vec<Self>) -> Input {
        match sensors.iter().position(|it| *it == self) {
            _ if self == Self::Zero => Input::Constant(0.0),
            Some(shared) => Input::Sensor(shared),
            None => {
                sensors.push(self);
                Input::Sensor(sensors.len() - 1)
            }
        }
    }
}

/// The motor that one output of a brain commands.
#[derive(Clone, Copy, Debug)]
pub struct Effector {
    /// The motor, whose joint's body is an index among the parts.
    pub motor: Motor,
    /// The motor's command when the brain writes 0.
    pub centre: f32,
    /// How much greater the command is when the brain writes 1.
    pub scale: f32,
    /// How much the brain's output may change per second. May be infinite.
    pub ramp: f32,
}

impl Effector {
    /// An effector that is centred on zero, and may change at any rate.
    pub fn new(motor: Motor, scale: f32) -> Self {
        Self { motor, centre: 0.0, scale, ramp: f32::INFINITY }
    }
}

/// Dry friction in a joint.
#[derive(Clone, Copy, Debug)]
pub struct DryFriction {
    /// The joint, whose body is an index among the parts.
    pub joint: JointId,
    /// The torque that it takes to move the joint along any one axis.
    pub torque: f32,
}

impl DryFriction {
    /// Adds the friction as stiff servos that nobody commands, to a scene in which the parts begin at `first`.
    pub(crate) fn add_to(&self, scene: &mut Scene, first: usize) {
        let joint = JointId { body: first + self.joint.body, ..self.joint };
        let (strength, drive) = (self.torque, Drive::Velocity { gain: self.torque / CREEP });
        for axis in 0..scene.bodies[joint.body].joints[joint.index].kind.dofs() {
            scene.motors.push(Motor { joint, axis, drive, strength, top_speed: f32::INFINITY });
        }
    }
}

/// A root body, on a free joint.
pub(crate) fn free_body(colliders: Vec<Collider>) -> Body {
    Body { joints: vec![Joint::new(JointKind::Free)], colliders, ..Body::default() }
}

/// A body of one collider, at `pose` in its parent's frame.
pub(crate) fn child_body(parent: usize, pose: Pose, joints: Vec<Joint>, collider: Collider) -> Body {
    Body { parent: Some(parent), pose, joints, colliders: vec![collider], inertial: None }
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
            let pose = if body.parent.is_none() { pose * body.pose } else { body.pose };
            scene.add(Body { parent: body.parent.map(|parent| first + parent), pose, ..body.clone() });
        }
        if self.ignores_itself {
            // A layer that no other robot has, and that this one does not feel.
            let others = scene.bodies[..first].iter().flat_map(|body| &body.colliders);
            let is_unused = |bit: &u32| others.clone().all(|it| it.surface.layers != *bit);
            let layer = (1..u32::BITS).map(|bit| 1 << bit).find(is_unused);
            for collider in scene.bodies[first..].iter_mut().flat_map(|body| &mut body.colliders) {
                collider.surface.layers = layer.expect("a bout has few robots");
                collider.surface.mask = !collider.surface.layers;
            }
        }
        for Effector { mut motor, .. } in self.effectors.iter().copied() {
            motor.joint.body += first;
            scene.motors.push(motor);
        }
        self.frictions.iter().for_each(|friction| friction.add_to(scene, first));
        scene.exclusions.extend(self.exclusions.iter().map(|pair| pair.map(|part| first + part)));
    }

    /// Whether the body's root is held to the world, as by the rails of a robot that moves in a plane.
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
        self.frictions.iter().find(|friction| friction.joint == joint).map_or(0.0, |friction| friction.torque)
    }

    /// An axis's number in names, which count the axes of a part through all its joints.
    pub(crate) fn axis_number(&self, joint: JointId, axis: usize) -> usize {
        let before = &self.parts[joint.body].body.joints[..joint.index];
        before.iter().map(|it| it.kind.dofs()).sum::<usize>() + axis
    }

    /// A part's name, as messages and tables show it.
    pub fn part_name(&self, part: usize) -> String {
        let name = &self.parts[part].name;
        if name.starts_with(char::is_numeric) { format!("part-{name}") } else { name.clone() }
    }

    /// The index of the part with this name.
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
        let lowest = |(collider, placed): (Collider, Pose)| {
            placed.translation.z - collider.shape.reach(placed.inverse_transform_vector(Vec3A::Z))
        };
        self.colliders(pose).into_iter().map(lowest).fold(f32::MAX, f32::min)
    }

    /// Each collider and its pose in the world, with every joint at zero and the root's frame moved by `pose`.
    pub fn colliders(&self, pose: Pose) -> Vec<(Collider, Pose)> {
        let (mut poses, mut colliders) = (Vec::<Pose>::new(), Vec::new());
        for Part { body, .. } in &self.parts {
            let pose = body.parent.map_or(pose, |parent| poses[parent]) * body.pose;
            colliders.extend(body.colliders.iter().map(|&collider| (collider, pose * collider.pose)));
            poses.push(pose);
        }
        colliders
    }

    /// Whether any part has a joint.
    pub fn can_move(&self) -> bool {
        self.parts.iter().any(|part| !part.body.joints.is_empty())
    }
}

impl environment::Body for Morphology {
    fn sensor_names(&self) -> Vec<String> {
        let letter = |axis: &Vec3A| ["x", "y", "z"][axis.abs().max_position()];
        let name = |sensor: &Sensor| {
            let (part, sense) = match sensor {
                Sensor::Contact { part } => (part, "contact".into()),
                Sensor::Direction { part, landmark, axis } => (part, format!("{landmark}.{}", letter(axis))),
                Sensor::Offset { part, landmark, axis } => (part, format!("to-{landmark}.{}", letter(axis))),
                Sensor::Velocity { part, axis } => (part, format!("velocity.{}", letter(axis))),
                Sensor::Joint { joint, axis, .. } => {
                    (&joint.body, format!("joint.{}", self.axis_number(*joint, *axis)))
                }
                Sensor::Range { part, name, .. } => (part, name.clone()),
                Sensor::Tilt { part, axis } => (part, format!("tilt.{}", letter(axis))),
                Sensor::Clock { .. } => return "clock".into(),
                Sensor::Observation { name } => return format!("task.{name}"),
                Sensor::Zero => return "numb".into(),
            };
            format!("{}.{sense}", self.part_name(*part))
        };
        self.sensors.iter().map(name).collect()
    }

    fn effector_names(&self) -> Vec<String> {
        let name = |(index, effector): (usize, &Effector)| {
            let Motor { joint, axis, .. } = effector.motor;
            let part = self.part_name(joint.body);
            let name = match self.joint(joint).kind {
                JointKind::Free => format!("{part}.thrust.{}", ["x", "y", "z"][axis - 3]),
                _ => format!("{part}.motor.{}", self.axis_number(joint, axis)),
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
            let label = if kinds.is_empty() { "fixed".into() } else { kinds.join(", ") };
            Some(Link::labelled(body.parent?, index, label))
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
