//! What there is to simulate, as plain data.

use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use crate::spatial::RigidInertia;
use crate::{Fluid, Heightfield, Motor, Pose, Shape, Surface};

/// A whole world at time zero. Bodies and motors are known by their indices here.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Seconds per step.
    pub timestep: f32,
    /// m/s².
    pub gravity: Vec3A,
    /// The ground, and any other endless wall.
    pub planes: Vec<Plane>,
    /// Hills, which stand on level ground at height zero.
    pub heightfield: Option<Arc<Heightfield>>,
    /// What fills all of space.
    pub fluid: Option<Fluid>,
    /// Every parent comes before its children.
    pub bodies: Vec<Body>,
    /// Each takes one command.
    pub motors: Vec<Motor>,
    /// Pairs of bodies that pass through each other.
    pub exclusions: Vec<[usize; 2]>,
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
        }
    }
}

impl Scene {
    /// Adds a body and returns its index.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }
}

/// The boundary of the solid half-space `normal · x ≤ offset`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// A unit vector.
    pub normal: Vec3A,
    /// Metres from the origin.
    pub offset: f32,
    /// How it meets other surfaces.
    pub surface: Surface,
}

impl Plane {
    /// Level ground at height zero.
    pub fn ground(surface: Surface) -> Self {
        Self { normal: Vec3A::Z, offset: 0.0, surface }
    }
}

/// A rigid body. Each moving body needs mass, in itself or in a body welded to it.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// `None` is the world.
    pub parent: Option<usize>,
    /// In the parent's frame, with every joint at zero.
    pub pose: Pose,
    /// Applied in order. With none, the body is welded to its parent; welded to the world, it is scenery.
    pub joints: Vec<Joint>,
    /// Its shapes, which also give it its mass unless it has an `inertial`.
    pub colliders: Vec<Collider>,
    /// Its mass, if that is stated apart from its shapes.
    pub inertial: Option<Inertial>,
}

impl Body {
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
        self.inertials().map(RigidInertia::from).fold(RigidInertia::ZERO, RigidInertia::joined).rotational
    }

    /// All that has mass.
    pub(crate) fn inertials(&self) -> impl Iterator<Item = Inertial> {
        let of_shapes = self.colliders.iter().filter(|_| self.inertial.is_none()).map(|collider| Inertial {
            mass: collider.mass,
            pose: collider.pose,
            moments: collider.inertia.unwrap_or(collider.shape.unit_inertia() * collider.mass),
        });
        self.inertial.into_iter().chain(of_shapes)
    }
}

/// A mass, and how it is spread.
#[derive(Clone, Copy, Debug)]
pub struct Inertial {
    /// kg.
    pub mass: f32,
    /// Its centre and its principal axes, in the body's frame.
    pub pose: Pose,
    /// About those axes, in kg·m².
    pub moments: Vec3A,
}

impl From<Inertial> for RigidInertia {
    fn from(Inertial { mass, pose, moments }: Inertial) -> Self {
        let principal = Self { mass, centre: Vec3A::ZERO, rotational: Mat3A::from_diagonal(moments.into()) };
        Self { centre: pose.translation, ..principal.turned(Mat3A::from_quat(pose.rotation)) }
    }
}

/// A solid, fixed to a body.
#[derive(Clone, Copy, Debug)]
pub struct Collider {
    /// What solid it is.
    pub shape: Shape,
    /// In the body's frame.
    pub pose: Pose,
    /// kg.
    pub mass: f32,
    /// The principal moments about its centre, in kg·m², if not those of a uniform density.
    pub inertia: Option<Vec3A>,
    /// How it meets other surfaces.
    pub surface: Surface,
}

impl Collider {
    /// A shape at the body's origin, with the default surface.
    pub fn new(shape: Shape, mass: f32) -> Self {
        Self { shape, pose: Pose::IDENTITY, mass, inertia: None, surface: Surface::default() }
    }
}

/// The motion that a joint allows. Axes are unit vectors in the body's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// All six degrees of freedom. It must be the only joint of a child of the world.
    Free,
    /// A turn about an axis.
    Hinge(Vec3A),
    /// A shift along an axis.
    Slider(Vec3A),
    /// Any turn. Its position is a rotation vector, and its rates are about the body's own axes.
    Ball,
}

impl JointKind {
    /// One word for it.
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

/// What joins a body to its parent. A free joint has no use for anything but its kind.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// The motion allowed.
    pub kind: JointKind,
    /// The pivot, in the body's frame.
    pub anchor: Vec3A,
    /// The least and greatest position. A ball has only the latter, a bound on its whole turn.
    pub range: Option<[f32; 2]>,
    /// Force per unit of speed.
    pub damping: f32,
    /// Force per unit of distance from `rest`.
    pub stiffness: f32,
    /// Where the spring of a hinge or slider is slack. A ball's is slack at zero.
    pub rest: f32,
    /// The inertia of a motor's rotor, as the joint feels it.
    pub armature: f32,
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
        }
    }
}

/// Names one joint of a scene.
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
