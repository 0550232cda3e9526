//! The body of a rigid robot: its parts, joints, sensors and motors.

use std::sync::Arc;

use base::{Diagram, Link};
use brain::{Input, MotorLayout, Ports};
use environment::Fingerprint;
use physics::{
    Body, Collider, ColliderId, Drive, ExplicitPair, Joint, JointId, JointKind, Linkage, Motor, Pose,
    Posture, Scene, Tie, Vec3A,
};

use crate::figure::Rig;
use crate::{Labels, Plan, Visual};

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
    /// Pairs of shapes that always collide.
    pub pairs: Vec<ExplicitPair>,
    /// The closed loops, couplings and tendons.
    pub linkage: Linkage,
    /// The meshes that show some parts.
    pub visuals: Vec<Visual>,
    /// The names that the body's own file gives, if it comes from MJCF or URDF.
    pub labels: Option<Arc<Labels>>,
    /// Whether the body is meant to start as it is built, and so does not settle.
    pub holds_pose: bool,
    /// The longest physics step that suits the body, in seconds, if there is a limit.
    pub max_timestep: Option<f32>,
    /// The joints that have dry friction.
    pub frictions: Vec<DryFriction>,
    /// The effectors' values that drive the body forward, and those that steer it left, if it is that simple to drive.
    pub steering: Option<[[f32; 2]; 2]>,
    /// What an animation needs to know of the body, if it is a figure.
    pub rig: Option<Arc<Rig>>,
    /// The modules that the parts are, if the body is modular.
    pub plan: Option<Arc<Plan>>,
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
    /// The velocity of a part's joint along one axis, times a scale.
    JointVelocity { joint: JointId, axis: usize, scale: f32 },
    /// The angular velocity of a part about one of its axes, in rad/s.
    Gyro { part: usize, axis: Vec3A },
    /// The acceleration of a part's centre along one of its axes since the last decision, less gravity, in units of
    /// 9.81 m/s².
    Accelerometer { part: usize, axis: Vec3A },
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
    /// What an accelerometer reads as 1, in m/s².
    pub const UNIT_ACCELERATION: f32 = 9.81;
    /// What a sensor of a joint's velocity reads as 1, in rad/s or m/s.
    pub(crate) const UNIT_JOINT_VELOCITY: f32 = 10.0;

    /// The sensor of the velocity of the joint whose position this sensor reads, with the same sign.
    pub(crate) fn of_velocity(self) -> Self {
        let Self::Joint { joint, axis, scale, .. } = self else { return Self::Zero };
        Self::JointVelocity { joint, axis, scale: scale.signum() / Self::UNIT_JOINT_VELOCITY }
    }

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
    /// The least and the greatest command, which may cut the effector's range short.
    pub bounds: [f32; 2],
    /// How much the brain's output may change per second. May be infinite.
    pub ramp: f32,
}

impl Effector {
    /// An effector that is centred on zero, and may change at any rate.
    pub fn new(motor: Motor, scale: f32) -> Self {
        Self { motor, centre: 0.0, scale, bounds: [f32::MIN, f32::MAX], ramp: f32::INFINITY }
    }

    /// The motor's command when the effector is at `level`, from −1 to 1.
    #[inline]
    pub fn command(&self, level: f32) -> f32 {
        (self.centre + level * self.scale).clamp(self.bounds[0], self.bounds[1])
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
            scene.motors.push(Motor::on_joint(joint, axis, drive, strength, f32::INFINITY));
        }
    }
}

/// A root body, on a free joint.
pub(crate) fn free_body(colliders: Vec<Collider>) -> Body {
    Body { joints: vec![Joint::new(JointKind::Free)], colliders, ..Body::default() }
}

/// A body of one collider, at `pose` in its parent's frame.
pub(crate) fn child_body(parent: usize, pose: Pose, joints: Vec<Joint>, collider: Collider) -> Body {
    Body { parent: Some(parent), pose, joints, colliders: vec![collider], ..Body::default() }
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
        scene
            .motors
            .extend(self.effectors.iter().map(|it| it.motor.shifted(first, scene.linkage.tendons.len())));
        scene.linkage.equalities.extend(self.linkage.equalities.iter().map(|it| it.shifted(first)));
        scene.linkage.tendons.extend(self.linkage.tendons.iter().map(|it| it.shifted(first)));
        let shifted = |id| {
            if let ColliderId::OfBody { body, index } = id {
                ColliderId::OfBody { body: first + body, index }
            } else {
                id
            }
        };
        scene.pairs.extend(
            self.pairs.iter().map(|&pair| ExplicitPair { colliders: pair.colliders.map(shifted), ..pair }),
        );
        scene.max_substep = scene.max_substep.min(self.max_timestep.unwrap_or(f32::INFINITY));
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

    /// The far end of a figure's bone, or else the centre of a part, in its own frame.
    pub fn tip(&self, part: usize) -> Vec3A {
        self.rig.as_ref().map_or_else(|| self.parts[part].body.centre(), |rig| rig.tips[part])
    }

    /// How many earlier effectors drive the same axis as this one.
    pub(crate) fn motors_before(&self, effector: usize) -> usize {
        let place = |it: &Effector| it.motor.transmission;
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

    /// The height of the lowest point, with every joint at its start and the root's frame moved by `pose`.
    pub fn lowest_point(&self, pose: Pose) -> f32 {
        let lowest = |(collider, placed): (&Collider, Pose)| collider.shape.lowest(placed, Vec3A::Z);
        self.colliders(pose).into_iter().map(lowest).reduce(f32::min).unwrap_or(0.0)
    }

    /// Each part's pose in the world, with every joint at its start and the root's frame moved by `pose`.
    pub(crate) fn poses(&self, pose: Pose) -> Vec<Pose> {
        let mut poses = Vec::<Pose>::new();
        for Part { body, .. } in &self.parts {
            poses.push(body.parent.map_or(pose, |parent| poses[parent]) * body.start_pose());
        }
        poses
    }

    /// Each collider and its pose in the world, with every joint at its start and the root's frame moved by `pose`.
    pub fn colliders(&self, pose: Pose) -> Vec<(&Collider, Pose)> {
        let parts = self.parts.iter().zip(self.poses(pose));
        parts
            .flat_map(|(part, pose)| part.body.colliders.iter().map(move |it| (it, pose * it.pose)))
            .collect()
    }

    /// Whether any part has a joint.
    pub fn can_move(&self) -> bool {
        self.parts.iter().any(|part| !part.body.joints.is_empty())
    }
}

impl environment::Body for Morphology {
    fn sensor_names(&self) -> Vec<String> {
        self.sensors.iter().map(|sensor| self.sensor_name(sensor)).collect()
    }

    fn effector_names(&self) -> Vec<String> {
        (0..self.effectors.len()).map(|index| self.effector_name(index)).collect()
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

    fn motor_layout(&self) -> MotorLayout {
        self.motor_places()
    }

    fn fingerprint(&self) -> Fingerprint {
        let [layout, exact] = self.digests().map(base::Seed::digest);
        Fingerprint { layout, exact }
    }
}
