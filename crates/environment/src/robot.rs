//! A body with its brain.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use base::{Diagram, Genome, Seed};
use brain::{Brain, MotorLayout, Ports};
use serde::{Deserialize, Serialize};

use crate::{RobotChange, Varying};

/// A robot's body. Each simulator has its own type of body, and this trait is all that other code knows of it.
pub trait Body: Any + Send + Sync {
    /// The name of each number that the brain reads.
    fn sensor_names(&self) -> Vec<String>;

    /// The name of each number that the brain writes.
    fn effector_names(&self) -> Vec<String>;

    /// How many numbers the brain reads and writes.
    fn ports(&self) -> Ports {
        Ports::new(self.sensor_names().len(), self.effector_names().len())
    }

    /// The name of each sensor, and how many numbers it gives. An audit cuts one sensor at a time.
    fn sensors(&self) -> Vec<(String, usize)> {
        self.sensor_names().into_iter().map(|name| (name, 1)).collect()
    }

    /// What tells this body from others of its population. Bodies that never evolve need not differ.
    #[doc(hidden)]
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::named("body")
    }

    /// Where the body's motors are, for a brain that is fitted to them.
    #[doc(hidden)]
    fn motor_layout(&self) -> MotorLayout {
        MotorLayout::in_a_row(self.ports())
    }

    /// The body's parts and joints, for the report.
    #[doc(hidden)]
    fn diagram(&self) -> Diagram {
        Diagram { nodes: vec!["body".into()], links: Vec::new() }
    }
}

/// Two digests of a body, which count the different bodies in a generation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// A digest of which kinds of part are joined to which, and by which kinds of joint.
    pub layout: String,
    /// A digest of the layout, and of every size, place, axis and range.
    pub exact: String,
}

impl Fingerprint {
    /// The fingerprint of a kind of body that never varies.
    pub fn named(kind: &str) -> Self {
        let digest = Seed::new(0).name(kind).digest();
        Self { layout: digest.clone(), exact: digest }
    }
}

/// A body and its brain: the phenotype of a genome.
pub struct Robot {
    /// The robot's body.
    pub body: Arc<dyn Body>,
    /// The brain in its starting state, of which each trial runs a copy. With none, every effector stays at zero.
    pub brain: Option<Box<dyn Brain>>,
    /// How the robot differs from trial to trial, if it does, and the genome that each trial's body develops from.
    pub(crate) varying: Option<(Varying<RobotChange>, Genome)>,
}

impl Robot {
    /// Puts a brain in a body.
    pub fn new(body: impl Body, brain: Option<Box<dyn Brain>>) -> Self {
        Self { body: Arc::new(body), brain, varying: None }
    }

    /// A robot that has this one's body, and another brain.
    pub fn with_brain(&self, brain: Option<Box<dyn Brain>>) -> Self {
        Self { body: self.body.clone(), brain, varying: self.varying.clone() }
    }

    /// Fails if the robot's brain has met an error in a user's program.
    pub fn check_brain(&self) -> Result<(), base::Abort> {
        self.brain.as_ref().and_then(|brain| brain.error()).map_or(Ok(()), Err)
    }

    /// The body as a simulator's own type, if it is a `B`.
    pub fn body_as<B: Body>(&self) -> Option<&B> {
        (&*self.body as &dyn Any).downcast_ref()
    }
}

pub(crate) fn downcast<B: Body>(body: Arc<dyn Body>) -> Option<Arc<B>> {
    (body as Arc<dyn Any + Send + Sync>).downcast().ok()
}

/// A robot that a world has made ready for any number of trials, as by letting its body settle.
pub struct PreparedRobot(pub(crate) Robot);

impl PreparedRobot {
    /// A robot that has this one's body and starting pose, and another brain.
    pub fn with_brain(&self, brain: Option<Box<dyn Brain>>) -> Self {
        Self(self.0.with_brain(brain))
    }
}

impl Deref for PreparedRobot {
    type Target = Robot;

    fn deref(&self) -> &Robot {
        &self.0
    }
}

/// A robot as its simulator sees it, with a body of that simulator's type.
#[non_exhaustive]
pub struct RobotRef<'a, B> {
    /// The robot's body.
    pub body: Arc<B>,
    /// The brain in its starting state. Only a scene that runs brains itself needs it.
    pub brain: Option<&'a dyn Brain>,
}
