//! Shapes and their poses over time, in metres with Z up.

use glam::Vec3A;
use glamx::Pose3A;
use serde_json::{Map, Value};

/// Something that happened, sampled at even intervals.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// A title for people.
    pub name: String,
    /// Seconds between poses.
    pub interval: f64,
    /// The first is the one that a camera should follow.
    pub objects: Vec<Object>,
    /// Facts about it, such as the seed and the scores.
    pub notes: Map<String, Value>,
}

impl Recording {
    /// The number of moments sampled.
    pub fn frames(&self) -> usize {
        self.objects.iter().map(|object| object.poses.len()).max().unwrap_or(1)
    }
}

/// One shape and where it went.
#[derive(Clone, Debug)]
pub struct Object {
    /// Any text. Writers make it safe and unique for their format.
    pub name: String,
    /// Its shape.
    pub form: Form,
    /// Its colour.
    pub colour: Colour,
    /// One per frame, or just one if it never moves.
    pub poses: Vec<Pose3A>,
}

/// A shape, centred on its origin. Cylinders and capsules lie along Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Form {
    Box { sides: Vec3A },
    Sphere { radius: f32 },
    Cylinder { radius: f32, length: f32 },
    Capsule { radius: f32, length: f32 },
}

/// Red, green and blue as displayed, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [f32; 3]);

impl Colour {
    /// For what takes no side.
    pub const GREY: Self = Self([0.6, 0.6, 0.6]);
    /// For a goal.
    pub const YELLOW: Self = Self([0.94, 0.89, 0.26]);

    /// Colours that stay distinct under colour blindness (Okabe and Ito's palette), repeating after six.
    pub fn of_contestant(index: usize) -> Self {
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
