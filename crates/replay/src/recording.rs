//! Shapes and their poses over time, in metres with Z up.

use glam::Vec3A;
use glamx::Pose3A;
use serde_json::{Map, Value};

use crate::soft::SoftBody;
use crate::swarm::SwarmRecording;

/// A trial or any other motion, sampled at even intervals.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// A title for people.
    pub name: String,
    /// Seconds between poses.
    pub interval: f64,
    /// The objects. A camera should follow the first.
    pub objects: Vec<Object>,
    /// The soft bodies. A robot comes first.
    pub soft_bodies: Vec<SoftBody>,
    /// The robots among the objects and the soft bodies.
    pub contestants: Vec<Contestant>,
    /// Whether the scene is in empty space, where a viewer should draw no ground.
    pub is_groundless: bool,
    /// Whether water fills all of space.
    pub is_under_water: bool,
    /// The rovers and the map of a swarm, whose recording has no objects.
    pub swarm: Option<SwarmRecording>,
    /// The trial that was recorded.
    pub origin: Origin,
}

impl Recording {
    /// The number of frames.
    pub fn frames(&self) -> usize {
        let taped = self.swarm.as_ref().map(|tape| tape.frames().max(1));
        let deformed = self.soft_bodies.iter().map(|body| body.points.len().max(body.actuation.len()));
        self.objects.iter().map(|object| object.poses.len()).chain(deformed).chain(taped).max().unwrap_or(1)
    }

    /// Drops the plots and contacts, which make up most of a log's size, and keeps the motion and scores.
    pub fn lightened(mut self) -> Self {
        self.objects.iter_mut().for_each(|object| object.touches.clear());
        self.contestants.iter_mut().for_each(|contestant| contestant.signals.clear());
        self
    }
}

/// One shape and where it went.
#[derive(Clone, Debug)]
pub struct Object {
    /// The object's name, which may be any text. Writers make it safe and unique for their format.
    pub name: String,
    /// The object's shape.
    pub form: Form,
    /// The object's colour.
    pub colour: Colour,
    /// The object's pose in each frame, or just one pose if it never moves.
    pub poses: Vec<Pose3A>,
    /// What the object is there for.
    pub role: Role,
    /// The contacts on the object, in order of time.
    pub touches: Vec<Contact>,
}

impl Object {
    /// An object in its role's colour, which has no poses yet.
    pub fn new(name: &str, form: Form, role: Role) -> Self {
        let colour = match role {
            Role::Part(contestant) => Colour::of_contestant(contestant),
            Role::Target => Colour::YELLOW,
            Role::Prop => Colour::GREY,
        };
        Self { name: name.to_owned(), form, colour, role, poses: Vec::new(), touches: Vec::new() }
    }
}

/// What an object is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A part of the contestant with this index.
    Part(usize),
    /// A mark on the place that the contestants make for.
    Target,
    /// Anything else.
    Prop,
}

/// The sum of an object's contacts since the frame before, either with the ground or with other moving bodies.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The frame that ends the interval.
    pub frame: usize,
    /// Whether the contacts are with the ground. Whatever cannot move counts as ground.
    pub is_ground: bool,
    /// The mean point of contact, weighted by force.
    pub point: Vec3A,
    /// The mean force over the whole interval, in newtons.
    pub force: Vec3A,
}

/// A robot, and what was measured of it.
#[derive(Clone, Debug, Default)]
pub struct Contestant {
    /// The robot's name, for people.
    pub name: String,
    /// The robot's score, if it has one.
    pub score: Option<f64>,
    /// The figures behind the score, by name.
    pub measures: Map<String, Value>,
    /// The robot's centre of mass in each frame.
    pub centre: Vec<Vec3A>,
    /// The robot's other quantities over time.
    pub signals: Vec<Signal>,
}

impl Contestant {
    /// A robot of which nothing has been measured yet.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

/// A quantity with a value in each frame.
#[derive(Clone, Debug)]
pub struct Signal {
    /// The quantity's name. Signals of one name are plotted together.
    pub name: String,
    /// The joint that the signal belongs to, if any.
    pub part: Option<String>,
    /// The SI unit of the values.
    pub unit: &'static str,
    /// The value in each frame.
    pub values: Vec<f32>,
}

/// What it takes to find a recording's trial again.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "the schema of the log explains them")]
pub struct Origin {
    pub engine: Option<u32>,
    pub seed: Option<u32>,
    pub swapped: Option<bool>,
    pub replicate: Option<u32>,
    pub generation: Option<u32>,
}

/// A shape, centred on its origin. Cylinders and capsules lie along Z.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Form {
    Box {
        sides: Vec3A,
    },
    Sphere {
        radius: f32,
    },
    Cylinder {
        radius: f32,
        length: f32,
    },
    Capsule {
        radius: f32,
        length: f32,
    },
    /// Triangles, anticlockwise from outside.
    Mesh(Vec<[Vec3A; 3]>),
}

/// Red, green and blue as displayed, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [f32; 3]);

impl Colour {
    /// The colour of an object that belongs to no contestant.
    pub const GREY: Self = Self([0.6, 0.6, 0.6]);
    /// The colour of a target.
    const YELLOW: Self = Self([0.94, 0.89, 0.26]);

    /// Colours that stay distinct under colour blindness (Okabe and Ito's palette), repeating after six.
    pub(crate) fn of_contestant(index: usize) -> Self {
        const PALETTE: [[f32; 3]; 6] = [
            [0.9, 0.62, 0.0],
            [0.0, 0.45, 0.7],
            [0.0, 0.62, 0.45],
            [0.8, 0.47, 0.65],
            [0.34, 0.71, 0.91],
            [0.84, 0.37, 0.0],
        ];
        Self(PALETTE[index % PALETTE.len()])
    }
}
