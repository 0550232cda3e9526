//! Writes a body as MJCF.

use environment::Body as _;
use physics::{
    Body, Collider, ContactMaterial, Drive, FrictionModel, Joint, JointId, JointKind, Pose, Quat, Shape,
    Simulation, Transmission, Vec3A, turn,
};

use super::RIGID;
use super::write_linkage::{geom_name, site_name};
use crate::exchange::names::Names;
use crate::exchange::xml::Node;
use crate::exchange::{Export, SIGNATURE};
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

pub(super) struct Writer<'a> {
    pub morphology: &'a Morphology,
    start: &'a Start,
    friction: Friction,
    /// The name of each part.
    pub names: Vec<String>,
    /// The sites that tendons, equalities and actuators need.
    pub sites: Vec<physics::Site>,
    /// The `<mesh>` of each hull that has been written so far.
    meshes: Vec<Node>,
    /// MuJoCo's coordinates of the start, for the joints written so far.
    coordinates: Vec<f32>,
}

/// Writes a model of this name, with the body as it was built and just touching the ground. The start is a keyframe.
pub fn write(morphology: &Morphology, name: &str, surroundings: &Surroundings, start: &Start) -> Export {
    let mut taken = Names::new();
    let names = (0..morphology.parts.len()).map(|part| taken.claim(&morphology.part_name(part))).collect();
    let mut writer = Writer {
        morphology,
        start,
        friction: surroundings.friction,
        names,
        sites: Vec::new(),
        meshes: Vec::new(),
        coordinates: Vec::new(),
    };
    let mut taken = Names::new();
    let actuators = morphology.effectors.iter().zip(morphology.effector_names());
    let actuators = Vec::from_iter(actuators.map(|(it, name)| writer.actuator(it, &taken.claim(&name))));
    let (tendons, equalities) = (writer.tendons(), writer.equalities());

    let Surroundings { timestep, gravity, friction, has_ground } = *surroundings;
    let option =
        Node::new("option").with("timestep", timestep).with_numbers("gravity", &[0.0, 0.0, -gravity]);
    let floor = Node::new("geom").with("name", "floor").with("type", "plane").with("size", "0 0 1");
    let light = Node::new("light").with("pos", "0 0 5").with("directional", true);
    let world = [light].into_iter().chain(has_ground.then_some(floor)).chain([writer.body(0)]);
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
            Node::new("equality").with("solref", RIGID),
        ]),
        Node::new("asset").with_children(writer.meshes.clone()),
        Node::new("worldbody").with_children(world),
        Node::new("contact").with_children(writer.pairs().chain(morphology.exclusions.iter().map(exclusion))),
        Node::new("tendon").with_children(tendons),
        Node::new("equality").with_children(equalities),
        Node::new("actuator").with_children(actuators),
        Node::new("keyframe").with_children([key]),
    ];
    let sections = sections.into_iter().filter(|it| it.children.len() + it.attributes.len() > 0);
    let model = Node::new("mujoco").with("model", Names::new().claim(name)).with_children(sections);

    let is_ramped = morphology.effectors.iter().any(|effector| effector.ramp.is_finite());
    let losses = [(is_ramped, "ramps of commands"), (!morphology.visuals.is_empty(), "visual meshes")];
    let losses = losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)).collect();
    Export { bytes: format!("{SIGNATURE}{model}").into(), meshes: Vec::new(), losses }
}

impl Writer<'_> {
    fn body(&mut self, part: usize) -> Node {
        let morphology = self.morphology;
        let body = &morphology.parts[part].body;
        let pose = if part == 0 { morphology.standing() * body.pose } else { body.pose };
        let mut node = placed(Node::new("body").with("name", &self.names[part]), pose)
            .with_nonzero("gravcomp", &[body.gravity_compensation]);
        let is_uniform = body.inertial.is_none() && body.colliders.iter().all(|it| it.inertia.is_none());
        node.children.extend((!is_uniform).then(|| inertial(body)));
        for index in 0..body.joints.len() {
            node.children.push(self.joint(JointId { body: part, index }));
        }
        for index in 0..body.colliders.len() {
            node.children.push(self.geom(part, index, is_uniform));
        }
        let sites = self.sites.iter().enumerate().filter(|it| it.1.body == Some(part));
        node.children.extend(
            sites.map(|(index, site)| placed(Node::new("site").with("name", site_name(index)), site.pose)),
        );
        for child in morphology.children(part) {
            node.children.push(self.body(child));
        }
        node
    }

    pub(super) fn joint_name(&self, id: JointId) -> String {
        let own = self.morphology.joint_label(id).map(|label| label.name.clone());
        own.unwrap_or_else(|| format!("{}.joint.{}", self.names[id.body], self.morphology.axis_number(id, 0)))
    }

    fn joint(&mut self, id: JointId) -> Node {
        let Joint { kind, anchor, range, damping, stiffness, rest, armature, .. } = self.morphology.joint(id);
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
            motors.find(|it| it.joint_axis() == Some((id, axis))).map_or(0.0, droop)
        };
        (0..self.morphology.joint(id).kind.dofs()).map(of_axis).fold(f32::INFINITY, f32::min)
    }

    /// The actuator for an effector. Its control is the brain's output.
    fn actuator(&mut self, &Effector { motor, centre, scale, bounds, .. }: &Effector, name: &str) -> Node {
        let (per_command, stiffness, damping) = match motor.drive {
            Drive::Torque => (1.0, 0.0, droop(motor)),
            Drive::Position { stiffness, damping } => (stiffness, stiffness, damping),
            Drive::Velocity { gain } => (gain, 0.0, gain),
        };
        // The attribute and the name of what is driven, a gear of one, and the length that MuJoCo does not count.
        let (attribute, target, gear, offset) = match motor.transmission {
            Transmission::Joint { joint, axis } => {
                let axis = if self.morphology.joint(joint).kind == JointKind::Free { axis - 3 } else { axis };
                ("joint", self.joint_name(joint), [vec![0.0; axis], vec![1.0]].concat(), 0.0)
            }
            Transmission::Tendon(index) => (
                "tendon",
                format!("tendon.{index}"),
                vec![1.0],
                self.morphology.linkage.tendons[index].offset,
            ),
            Transmission::Site { body, force, torque } => {
                let site = self.site(physics::Site { body: Some(body), pose: Pose::IDENTITY });
                ("site", site, [force.to_array(), torque.to_array()].concat(), 0.0)
            }
        };
        let shared = motor.joint_axis().map_or(0.0, |(joint, _)| self.shared_droop(joint));
        // MuJoCo may take a positive third number for a damping ratio.
        let bias = [per_command * centre - stiffness * offset, -stiffness, (shared - damping).min(0.0)];
        let is_plain = bias == [0.0; 3] && motor.time_constant == 0.0;
        let gear =
            Vec::from_iter(gear.iter().map(|it| if is_plain { it * per_command * scale } else { *it }));
        let [a, b] = bounds.map(|end| ((end - centre) / scale).clamp(-1.0, 1.0));

        let mut node =
            Node::new(if is_plain { "motor" } else { "general" }).with("name", name).with(attribute, target);
        node = node.with_numbers("gear", &gear).with_numbers("ctrlrange", &[a.min(b), a.max(b)]);
        if is_plain {
            return node;
        } else if motor.time_constant > 0.0 {
            node = node.with("dyntype", "filterexact").with("dynprm", motor.time_constant);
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
    let whole = body.whole_inertial();
    let node = placed(Node::new("inertial"), whole.pose).with("mass", whole.mass);
    node.with_numbers("diaginertia", &whole.moments.to_array())
}

impl Writer<'_> {
    fn geom(&mut self, part: usize, index: usize, has_mass: bool) -> Node {
        let morphology = self.morphology;
        let Collider { shape, pose, mass, surface, .. } = &morphology.parts[part].body.colliders[index];
        let ContactMaterial { layers, mask, grip, friction, spinning_friction, rolling_friction, .. } =
            self.friction.on(shape, *surface);
        let mut node = Node::new("geom").with("type", shape.name());
        node = match *shape {
            Shape::Box { half_sides: size } | Shape::Ellipsoid { radii: size } => {
                node.with_numbers("size", &size.to_array())
            }
            Shape::Sphere { radius } => node.with_numbers("size", &[radius]),
            Shape::Cylinder { radius, half_length } | Shape::Capsule { radius, half_length } => {
                node.with_numbers("size", &[radius, half_length])
            }
            Shape::Hull(ref hull) => {
                let vertices = Vec::from_iter(hull.vertices().iter().flat_map(Vec3A::to_array));
                self.meshes.push(
                    Node::new("mesh").with("name", geom_name(part, index)).with_numbers("vertex", &vertices),
                );
                node.with("mesh", geom_name(part, index))
            }
        };
        node = placed(node, *pose);
        if !morphology.pairs.is_empty() {
            node = node.with("name", geom_name(part, index));
        }
        if has_mass {
            node = node.with("mass", mass);
        }
        if morphology.ignores_itself || [layers, mask] != [1, 1] {
            node = node
                .with("contype", layers)
                .with("conaffinity", if morphology.ignores_itself { 0 } else { mask });
        }
        let (own, Friction { sliding, spinning, rolling }) =
            ([friction, spinning_friction, rolling_friction], self.friction);
        if own != [sliding, spinning, rolling] {
            node = node.with_numbers("friction", &own).with("priority", 1);
        }
        if grip == FrictionModel::Sliding { node } else { node.with("condim", grip as u8) }
    }
}
