//! The description of a world to simulate, as plain data.

use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use crate::spatial::RigidInertia;
use crate::{ContactMaterial, Fluid, Heightfield, Inertial, Linkage, Medium, Motor, Pose, Shape, turn};

/// A whole world at time zero. Bodies and motors are identified by their indices here.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Seconds per step.
    pub timestep: f32,
    /// Each step is split into substeps that are no longer than this, in seconds. It may be infinite.
    pub max_substep: f32,
    /// The acceleration of gravity, in m/s².
    pub gravity: Vec3A,
    /// The ground, and any other infinite wall.
    pub planes: Vec<Plane>,
    /// Uneven terrain, which stands on level ground at height zero.
    pub heightfield: Option<Arc<Heightfield>>,
    /// The fluid that fills all of space, if any.
    pub fluid: Option<Fluid>,
    /// A fluid that drags on bodies by their inertia, and not by their shapes.
    pub medium: Option<Medium>,
    /// The rigid bodies. Every parent comes before its children.
    pub bodies: Vec<Body>,
    /// The motors, each of which takes one command.
    pub motors: Vec<Motor>,
    /// Pairs of bodies that pass through each other.
    pub exclusions: Vec<[usize; 2]>,
    /// Pairs of colliders that always collide, whatever their layers and the exclusions.
    pub pairs: Vec<ExplicitPair>,
    /// Whether bodies that are joined to each other collide too.
    pub collides_adjacent: bool,
    /// The equalities and tendons.
    pub linkage: Linkage,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            timestep: 0.005,
            gravity: Vec3A::new(0.0, 0.0, -9.81),
            planes: Vec::new(),
            heightfield: None,
            fluid: None,
            bodies: Vec::new(),
            motors: Vec::new(),
            exclusions: Vec::new(),
            max_substep: f32::INFINITY,
            medium: None,
            pairs: Vec::new(),
            collides_adjacent: false,
            linkage: Linkage::default(),
        }
    }
}

impl Scene {
    /// Adds a body and returns its index.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    /// The least number of substeps in a step.
    pub(crate) fn substeps(&self) -> u32 {
        // A step that is too long only by rounding is not split.
        (self.timestep / self.max_substep - 1e-3).ceil().max(1.0) as u32
    }
}

/// Two colliders that meet with a surface of their own.
#[derive(Clone, Copy, Debug)]
pub struct ExplicitPair {
    /// The two colliders.
    pub colliders: [ColliderId; 2],
    /// The friction and restitution between them.
    pub surface: ContactMaterial,
}

/// Identifies one plane or collider of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum ColliderId {
    /// An index into [`Scene::planes`].
    Plane(usize),
    /// An index into [`Scene::bodies`], and one into that body's colliders.
    OfBody { body: usize, index: usize },
}

/// The boundary of the solid half-space `normal · x ≤ offset`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// The unit normal, which points out of the half-space.
    pub normal: Vec3A,
    /// The distance from the origin along `normal`, in metres.
    pub offset: f32,
    /// The plane's friction, restitution and collision layers.
    pub surface: ContactMaterial,
}

impl Plane {
    /// Level ground at height zero.
    pub fn ground(surface: ContactMaterial) -> Self {
        Self { normal: Vec3A::Z, offset: 0.0, surface }
    }
}

/// A rigid body. Each moving body needs mass, in itself or in a body welded to it.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The index of the parent body. `None` is the world.
    pub parent: Option<usize>,
    /// The body's pose in its parent's frame, with every joint at zero.
    pub pose: Pose,
    /// The joints to the parent, applied in order. A body with no joint is welded to its parent, and a body
    /// that is welded to the world is scenery.
    pub joints: Vec<Joint>,
    /// The body's shapes, which also give the body its mass unless it has an `inertial`.
    pub colliders: Vec<Collider>,
    /// The body's mass properties, if they are stated apart from its colliders.
    pub inertial: Option<Inertial>,
    /// The fraction of the body's weight that an upward force at its centre of mass cancels.
    pub gravity_compensation: f32,
}

impl Body {
    /// The body's pose in its parent's frame at time zero, with each joint at its `start`.
    pub fn start_pose(&self) -> Pose {
        self.joints.iter().filter(|it| it.start != Vec3A::ZERO).fold(self.pose, |pose, joint| {
            let rotation = match joint.kind {
                JointKind::Free => return pose,
                JointKind::Slider(axis) => return pose * Pose::from_translation(axis * joint.start.x),
                JointKind::Hinge(axis) => turn(axis, joint.start.x),
                JointKind::Ball => turn(joint.start.normalize(), joint.start.length()),
            };
            pose * Pose::from_parts(joint.anchor - rotation * joint.anchor, rotation)
        })
    }

    /// The mass properties of the whole body.
    pub fn whole_inertial(&self) -> Inertial {
        match Vec::from_iter(self.inertials())[..] {
            [only] => only,
            ref pieces => Inertial::combined(pieces.iter().copied()),
        }
    }

    /// The mass, in kg.
    pub fn mass(&self) -> f32 {
        self.inertials().fold(0.0, |sum, inertial| sum + inertial.mass)
    }

    /// The centre of mass, in the body's frame.
    pub fn centre(&self) -> Vec3A {
        let moment: Vec3A = self.inertials().map(|it| it.pose.translation * it.mass).sum();
        if self.mass() > 0.0 { moment / self.mass() } else { Vec3A::ZERO }
    }

    /// The inertia tensor about the centre of mass, in the body's axes and in kg·m².
    pub fn inertia(&self) -> Mat3A {
        self.inertials().map(RigidInertia::from).fold(RigidInertia::ZERO, RigidInertia::combined).rotational
    }

    /// The body's `inertial` if it has one, and otherwise the mass properties of each collider.
    pub fn inertials(&self) -> impl Iterator<Item = Inertial> {
        let of_shapes = self.colliders.iter().filter(|_| self.inertial.is_none()).map(|collider| Inertial {
            mass: collider.mass,
            pose: collider.pose,
            moments: collider.inertia.unwrap_or(collider.shape.unit_inertia() * collider.mass),
        });
        self.inertial.into_iter().chain(of_shapes)
    }
}

/// A collision shape, fixed to a body.
#[derive(Clone, Debug)]
pub struct Collider {
    /// The kind and size of the shape.
    pub shape: Shape,
    /// The shape's pose in the body's frame.
    pub pose: Pose,
    /// The mass, in kg.
    pub mass: f32,
    /// The principal moments about the shape's centre, in kg·m². `None` means a uniform density.
    pub inertia: Option<Vec3A>,
    /// The collider's friction, restitution and collision layers.
    pub surface: ContactMaterial,
}

impl Collider {
    /// A shape at the body's origin, with the default surface.
    pub fn new(shape: Shape, mass: f32) -> Self {
        Self { shape, pose: Pose::IDENTITY, mass, inertia: None, surface: ContactMaterial::default() }
    }
}

/// The motion that a joint allows. Axes are unit vectors in the body's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// All six degrees of freedom. A free joint must be the only joint of a child of the world.
    Free,
    /// Rotation about an axis: a revolute joint.
    Hinge(Vec3A),
    /// Translation along an axis: a prismatic joint.
    Slider(Vec3A),
    /// Any rotation: a spherical joint. Its position is a rotation vector, and its rates are about the body's
    /// own axes.
    Ball,
}

impl JointKind {
    /// The kind's name, as one lower-case word.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Hinge(_) => "hinge",
            Self::Slider(_) => "slider",
            Self::Ball => "ball",
        }
    }

    /// The number of degrees of freedom.
    pub fn dofs(&self) -> usize {
        match self {
            Self::Free => 6,
            Self::Hinge(_) | Self::Slider(_) => 1,
            Self::Ball => 3,
        }
    }
}

/// The connection between a body and its parent. A free joint ignores every field but `kind`.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// The motion allowed.
    pub kind: JointKind,
    /// The pivot, in the body's frame.
    pub anchor: Vec3A,
    /// The lower and upper limits of the position. A ball uses only the upper, as a bound on its whole angle.
    pub range: Option<[f32; 2]>,
    /// The damper's force or torque per unit of joint rate.
    pub damping: f32,
    /// The spring's force or torque per unit of displacement from `rest`.
    pub stiffness: f32,
    /// The position at which the spring of a hinge or slider is slack. A ball's spring is slack at zero.
    pub rest: f32,
    /// The inertia of a motor's rotor, reflected to the joint.
    pub armature: f32,
    /// The position at time zero: along X for a hinge or slider, and a rotation vector for a ball.
    pub start: Vec3A,
}

impl Joint {
    /// An ideal joint without limits, at the body's origin.
    pub fn new(kind: JointKind) -> Self {
        Self {
            kind,
            anchor: Vec3A::ZERO,
            range: None,
            damping: 0.0,
            stiffness: 0.0,
            rest: 0.0,
            armature: 0.0,
            start: Vec3A::ZERO,
        }
    }
}

/// Identifies one joint of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointId {
    /// An index into [`Scene::bodies`].
    pub body: usize,
    /// An index into [`Body::joints`].
    pub index: usize,
}

impl JointId {
    /// The first, and usually only, joint of a body.
    pub fn of(body: usize) -> Self {
        Self { body, index: 0 }
    }
}
