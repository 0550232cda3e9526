//! Lets any simulator write replays for the viewer. Lengths are in metres, with Z up.
//!
//! ```
//! use rabbitstew::recorder::{Pose, Recorder, Shape};
//!
//! let mut recorder = Recorder::new("a dropped ball", 0.02)?;
//! recorder.add("ball", Shape::Sphere { radius: 0.1 }, [0.9, 0.6, 0.0])?;
//! for frame in 0..20 {
//!     let time = 0.02 * f64::from(frame);
//!     recorder.frame(&[Pose::at([0.0, 0.0, 1.0 - 4.9 * time * time])])?;
//! }
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("ball.json");
//! std::fs::write(path, recorder.log()?)?;
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

use std::fmt;

use physics::{Quat, Vec3A};
use replay::{Colour, Form, Object, Recording, Role, review};

/// The largest length or coordinate, in metres.
const LARGEST: f64 = 1e6;
/// The least and most seconds between frames.
const INTERVALS: (f64, f64) = (1e-6, 1e6);

/// A shape, centred on its origin. Cylinders and capsules lie along their own Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Shape {
    /// A box with these full side lengths.
    Box {
        sides: [f64; 3],
    },
    Sphere {
        radius: f64,
    },
    Cylinder {
        radius: f64,
        length: f64,
    },
    /// A capsule whose `length` is that of its cylinder, without the caps.
    Capsule {
        radius: f64,
        length: f64,
    },
}

/// Where an object is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The position of the object's centre.
    pub position: [f64; 3],
    /// A quaternion as w, x, y, z, which need not have length 1.
    pub orientation: [f64; 4],
}

impl Pose {
    /// A pose with this position and orientation.
    pub fn new(position: [f64; 3], orientation: [f64; 4]) -> Self {
        Self { position, orientation }
    }

    /// A pose at this position, with no rotation.
    pub fn at(position: [f64; 3]) -> Self {
        Self::new(position, [1.0, 0.0, 0.0, 0.0])
    }
}

/// Why a recorder has refused something. A refused call leaves the recorder unchanged.
#[derive(Clone, Debug)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Refusal {}

/// Takes some objects, and then their poses frame by frame.
#[derive(Clone, Debug)]
pub struct Recorder(Recording);

impl Recorder {
    /// Starts a replay with this title, and `interval` seconds between its frames.
    pub fn new(title: &str, interval: f64) -> Result<Self, Refusal> {
        let (least, most) = INTERVALS;
        if !(least..=most).contains(&interval) {
            return Err(Refusal(format!("frames are from {least} to {most} seconds apart, not {interval}")));
        }
        Ok(Self(Recording { name: title.to_owned(), interval, ..Recording::default() }))
    }

    fn frames(&self) -> usize {
        self.0.objects.first().map_or(0, |object| object.poses.len())
    }

    /// Adds an object, with its red, green and blue from 0 to 1. The camera follows the first object.
    pub fn add(&mut self, name: &str, shape: Shape, colour: [f64; 3]) -> Result<(), Refusal> {
        let refusal = |why: &str| Refusal(format!("{name:?}: {why}"));
        if self.frames() > 0 {
            return Err(refusal("add every object before the first frame"));
        }
        if !colour.iter().all(|it| (0.0..=1.0).contains(it)) {
            return Err(refusal("red, green and blue are from 0 to 1"));
        }
        let size = |metres: f64| match metres as f32 {
            size if size > 0.0 && metres <= LARGEST => Ok(size),
            _ => Err(refusal(&format!("a size is above 0 and at most {LARGEST} m, not {metres}"))),
        };
        let form = match shape {
            Shape::Box { sides: [x, y, z] } => Form::Box { sides: Vec3A::new(size(x)?, size(y)?, size(z)?) },
            Shape::Sphere { radius } => Form::Sphere { radius: size(radius)? },
            Shape::Cylinder { radius, length } => {
                Form::Cylinder { radius: size(radius)?, length: size(length)? }
            }
            Shape::Capsule { radius, length } => {
                Form::Capsule { radius: size(radius)?, length: size(length)? }
            }
        };
        let colour = Colour(colour.map(|it| it as f32));
        self.0.objects.push(Object { colour, ..Object::new(name, form, Role::Prop) });
        Ok(())
    }

    /// Adds a frame: a pose for each object, in the order in which they were added.
    pub fn frame(&mut self, poses: &[Pose]) -> Result<(), Refusal> {
        let (frame, objects) = (self.frames(), &mut self.0.objects);
        if poses.len() != objects.len() {
            let counts = format!("{} objects, and {} poses", objects.len(), poses.len());
            return Err(Refusal(format!("frame {frame}: there are {counts}")));
        }
        let checked = |(pose, object): (&Pose, &Object)| {
            let refusal = |why: String| Err(Refusal(format!("frame {frame}: {:?} {why}", object.name)));
            let [w, x, y, z] = pose.orientation.map(|it| it as f32);
            let rotation = Quat::from_xyzw(x, y, z, w).normalize();
            if !pose.position.iter().all(|it| it.abs() <= LARGEST) {
                return refusal(format!("is at {:?}, which is not within {LARGEST} m", pose.position));
            }
            if !rotation.is_normalized() {
                return refusal(format!("has the orientation {:?}, which is no rotation", pose.orientation));
            }
            Ok(physics::Pose::from_parts(pose.position.map(|it| it as f32).into(), rotation))
        };
        let poses: Vec<_> = poses.iter().zip(&*objects).map(checked).collect::<Result<_, _>>()?;
        objects.iter_mut().zip(poses).for_each(|(object, pose)| object.poses.push(pose));
        Ok(())
    }

    /// The replay so far, as the text of a Review log.
    pub fn log(&self) -> Result<String, Refusal> {
        match self.frames() {
            0 => Err(Refusal("a replay needs an object and a frame".into())),
            _ => Ok(review::write(&self.0)),
        }
    }
}
