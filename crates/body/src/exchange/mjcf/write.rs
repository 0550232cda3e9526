//! Writes a body as MJCF.

use environment::Body as _;
use physics::{
    Body, Collider, ContactMaterial, Drive, FrictionModel, Joint, JointId, JointKind, Pose, Quat, Shape,
    Simulation, Vec3A, turn,
};

use super::RIGID;
use crate::exchange::names::Names;
use crate::exchange::xml::Node;
use crate::exchange::{Export, SIGNATURE, inertia};
use crate::{Effector, Friction, Morphology, Part};

/// What an exported body keeps of its world.
pub struct Surroundings {
    /// The time step, in seconds.
    pub timestep: f32,
    /// The downward acceleration, in m/s².
    pub gravity: f32,
    /// The friction between any two surfaces.
    pub friction: Friction,
    /// Whether the world has any ground, which is written as a level plane.
    pub has_ground: bool,
}

/// How a body lies at the start of a trial.
pub struct Start {
    /// The pose of the body's first part.
    pose: Pose,
    /// By part and joint: the position along each axis. A free joint has none.
    positions: Vec<Vec<Vec<f32>>>,
}

impl Start {
    /// Reads the body's current state from a simulation, in which its parts begin at `first`.
    pub fn of(morphology: &Morphology, simulation: &Simulation, first: usize) -> Self {
        let of_joint = |body, (index, joint): (usize, &Joint)| {
            let axes = if joint.kind == JointKind::Free { 0 } else { joint.kind.dofs() };
            (0..axes).map(|axis| simulation.joint_position(JointId { body, index }, axis)).collect()
        };
        let of_part = |(body, part): (usize, &Part)| {
            part.body.joints.iter().enumerate().map(|it| of_joint(body, it)).collect()
        };
        let positions = (first..).zip(&morphology.parts).map(of_part).collect();
        Self { pose: simulation.pose(first), positions }
    }
}

struct Writer<'a> {
    morphology: &'a Morphology,
    start: &'a Start,
    friction: Friction,
    /// The name of each part.
    names: Vec<String>,
    /// MuJoCo's coordinates of the start, for the joints written so far.
    coordinates: Vec<f32>,
}

/// Writes a model of this name, with the body as it was built and just touching the ground. The start is a keyframe.
pub fn write(morphology: &Morphology, name: &str, surroundings: &Surroundings, start: &Start) -> Export {
    let mut taken = Names::new();
    let names = (0..morphology.parts.len()).map(|part| taken.claim(&morphology.part_name(part))).collect();
    let mut writer =
        Writer { morphology, start, friction: surroundings.friction, names, coordinates: Vec::new() };

    let Surroundings { timestep, gravity, friction, has_ground } = *surroundings;
    let option =
        Node::new("option").with("timestep", timestep).with_numbers("gravity", &[0.0, 0.0, -gravity]);
    let floor = Node::new("geom").with("name", "floor").with("type", "plane").with("size", "0 0 1");
    let light = Node::new("light").with("pos", "0 0 5").with("directional", true);
    let world = [light].into_iter().chain(has_ground.then_some(floor)).chain([writer.body(0)]);
    let mut taken = Names::new();
    let actuators = morphology.effectors.iter().zip(morphology.effector_names());
    let exclusion = |pair: &[usize; 2]| {
        Node::new("exclude").with("body1", &writer.names[pair[0]]).with("body2", &writer.names[pair[1]])
    };
    let key = Node::new("key").with("name", "start").with_numbers("qpos", &writer.coordinates);
    let sections = [
        Node::new("compiler").with("angle", "radian"),
        // MuJoCo's nearest to our methods.
        option.with("integrator", "implicitfast").with("cone", "elliptic"),
        Node::new("default").with_children([
            Node::new("joint").with("solreflimit", RIGID),
            Node::new("geom")
                .with_numbers("friction", &[friction.sliding, friction.spinning, friction.rolling])
                .with("solref", RIGID),
        ]),
        Node::new("worldbody").with_children(world),
        Node::new("contact").with_children(morphology.exclusions.iter().map(exclusion)),
        Node::new("actuator")
            .with_children(actuators.map(|(it, name)| writer.actuator(it, &taken.claim(&name)))),
        Node::new("keyframe").with_children([key]),
    ];
    let sections = sections.into_iter().filter(|it| it.children.len() + it.attributes.len() > 0);
    let model = Node::new("mujoco").with("model", Names::new().claim(name)).with_children(sections);

    let is_ramped = morphology.effectors.iter().any(|effector| effector.ramp.is_finite());
    let losses = Vec::from_iter(is_ramped.then_some("ramps of commands"));
    Export { text: format!("{SIGNATURE}{model}"), losses }
}

impl Writer<'_> {
    fn body(&mut self, part: usize) -> Node {
        let morphology = self.morphology;
        let body = &morphology.parts[part].body;
        let pose = if part == 0 { morphology.standing() * body.pose } else { body.pose };
        let mut node = placed(Node::new("body").with("name", &self.names[part]), pose);
        let is_uniform = body.inertial.is_none() && body.colliders.iter().all(|it| it.inertia.is_none());
        node.children.extend((!is_uniform).then(|| inertial(body)));
        for index in 0..body.joints.len() {
            node.children.push(self.joint(JointId { body: part, index }));
        }
        for &collider in &body.colliders {
            node.children.push(geom(&self.friction.on(collider), is_uniform, morphology.ignores_itself));
        }
        for child in morphology.children(part) {
            node.children.push(self.body(child));
        }
        node
    }

    fn joint_name(&self, id: JointId) -> String {
        format!("{}.joint.{}", self.names[id.body], self.morphology.axis_number(id, 0))
    }

    fn joint(&mut self, id: JointId) -> Node {
        let Joint { kind, anchor, range, damping, stiffness, rest, armature } = self.morphology.joint(id);
        let (name, positions) = (self.joint_name(id), &self.start.positions[id.body][id.index]);
        let node = Node::new("joint").with("name", &name);
        let (node, range) = match kind {
            JointKind::Free => {
                self.coordinates.extend(self.start.pose.translation.to_array());
                self.coordinates.extend(scalar_first(self.start.pose.rotation));
                return Node::new("freejoint").with("name", name);
            }
            JointKind::Ball => {
                let (axis, angle) = Vec3A::from_slice(positions).normalize_and_length();
                self.coordinates.extend(scalar_first(turn(axis, angle)));
                (node.with("type", "ball"), range.map(|[_, most]| [0.0, most]))
            }
            JointKind::Hinge(axis) | JointKind::Slider(axis) => {
                self.coordinates.extend(positions);
                let word = if kind == JointKind::Hinge(axis) { "hinge" } else { "slide" };
                let node = node.with("type", word).with_numbers("axis", &axis.to_array());
                (node.with_nonzero("springref", &[rest]), range)
            }
        };
        node.with_nonzero("pos", &anchor.to_array())
            .with_nonzero("range", &range.unwrap_or_default())
            .with_nonzero("damping", &[damping + self.shared_droop(id)])
            .with_nonzero("stiffness", &[stiffness])
            .with_nonzero("armature", &[armature])
            .with_nonzero("frictionloss", &[self.morphology.dry_friction(id)])
    }

    /// Our motors lose torque with speed, and MuJoCo's do not. A damper in the joint takes as much away, but must
    /// be the same on each of its axes.
    fn shared_droop(&self, id: JointId) -> f32 {
        let of_axis = |axis| {
            let mut motors = self.morphology.effectors.iter().map(|effector| effector.motor);
            let Some(motor) = motors.find(|it| it.joint == id && it.axis == axis) else { return 0.0 };
            match motor.drive {
                Drive::Torque => droop(motor),
                Drive::Position { damping: most, .. } | Drive::Velocity { gain: most } => {
                    droop(motor).min(most)
                }
            }
        };
        (0..self.morphology.joint(id).kind.dofs()).map(of_axis).fold(f32::INFINITY, f32::min)
    }

    /// The actuator for an effector. Its control is the brain's output.
    fn actuator(&self, &Effector { motor, centre, scale, .. }: &Effector, name: &str) -> Node {
        let (per_command, stiffness, damping) = match motor.drive {
            Drive::Torque => (1.0, 0.0, droop(motor)),
            Drive::Position { stiffness, damping } => (stiffness, stiffness, damping),
            Drive::Velocity { gain } => (gain, 0.0, gain),
        };
        let bias = [per_command * centre, -stiffness, self.shared_droop(motor.joint) - damping];
        let kind = self.morphology.joint(motor.joint).kind;
        let mut gear = vec![0.0; if kind == JointKind::Free { motor.axis - 2 } else { motor.axis + 1 }];
        let is_plain = bias == [0.0; 3];
        gear.last_mut().into_iter().for_each(|it| *it = if is_plain { per_command * scale } else { 1.0 });

        let node = Node::new(if is_plain { "motor" } else { "general" }).with("name", name);
        let node = node.with("joint", self.joint_name(motor.joint));
        let node = node.with_numbers("gear", &gear).with("ctrlrange", "-1 1");
        if is_plain {
            return node;
        }
        let most =
            if motor.drive != Drive::Torque && motor.strength.is_finite() { motor.strength } else { 0.0 };
        node.with_numbers("gainprm", &[per_command * scale])
            .with("biastype", "affine")
            .with_numbers("biasprm", &bias)
            .with_nonzero("forcerange", &[-most, most])
    }
}

/// The torque that a motor loses per unit of speed.
fn droop(motor: physics::Motor) -> f32 {
    if motor.top_speed.is_finite() { motor.strength / motor.top_speed } else { 0.0 }
}

fn scalar_first(rotation: Quat) -> [f32; 4] {
    [rotation.w, rotation.x, rotation.y, rotation.z]
}

fn placed(node: Node, pose: Pose) -> Node {
    let node = node.with_numbers("pos", &pose.translation.to_array());
    if pose.rotation == Quat::IDENTITY {
        node
    } else {
        node.with_numbers("quat", &scalar_first(pose.rotation))
    }
}

fn inertial(body: &Body) -> Node {
    let whole = inertia::of(body);
    let node = placed(Node::new("inertial"), whole.pose).with("mass", whole.mass);
    node.with_numbers("diaginertia", &whole.moments.to_array())
}

fn geom(collider: &Collider, has_mass: bool, ignores_itself: bool) -> Node {
    let size = match collider.shape {
        Shape::Box { half_sides } => half_sides.to_array().to_vec(),
        Shape::Sphere { radius } => vec![radius],
        Shape::Cylinder { radius, half_length } | Shape::Capsule { radius, half_length } => {
            vec![radius, half_length]
        }
    };
    let mut node = Node::new("geom").with("type", collider.shape.name()).with_numbers("size", &size);
    node = placed(node, collider.pose);
    if has_mass {
        node = node.with("mass", collider.mass);
    }
    let ContactMaterial { layers, mask, grip, .. } = collider.surface;
    if ignores_itself || [layers, mask] != [1, 1] {
        node = node.with("contype", layers).with("conaffinity", if ignores_itself { 0 } else { mask });
    }
    if grip == FrictionModel::Sliding { node } else { node.with("condim", grip as u8) }
}
