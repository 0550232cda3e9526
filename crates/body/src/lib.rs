//! Robots: bodies grown from graphs, designed bodies, figures, and other simulators' files. Internal to Rabbitstew: no
//! stable interface.

mod breed;
mod chassis;
pub mod designed;
pub mod exchange;
pub mod figure;
mod fingerprint;
mod friction;
pub mod graph;
mod robot;
mod rover;
mod senses;

use base::{Invalid, Registry};
use brain::BrainKind;
use genome::GenomeKind;

pub use breed::{Breed, Heredity};
pub use chassis::Chassis;
use designed::{Ball, Caterpillar, Designed, File, Pioneer, Quadruped};
use figure::{Arm, Bvh, Drawing, Figure, Humanoid, Lamp, Own};
pub use fingerprint::Fingerprint;
pub use friction::Friction;
pub use graph::Graph;
pub use robot::{Brake, Effector, Part, Plan, Robot, Sensor};
pub use rover::Kin;
pub use senses::{Sense, Senses};

/// A `body.kind` of the study file.
pub trait BodyKind: Send + Sync {
    /// What its robots can sense, unless they are rovers.
    fn senses(&self) -> Option<&Senses> {
        None
    }

    /// Its type, if it is a rover.
    fn rover(&self) -> Option<&swarm::Model> {
        None
    }

    /// The file that describes it, if one does.
    fn path(&self) -> Option<&str> {
        None
    }

    /// The robots that have this body, or why there can be none. A fault's path begins with `body`, `brain` or `genome`.
    fn breed(&self, makeup: Makeup) -> Result<Breed, Invalid>;
}

/// All that goes into a breed, besides the settings of its body.
#[derive(Clone, Copy)]
pub struct Makeup<'a> {
    /// Its brain.
    pub brain: &'a BrainKind,
    /// What that, and any genes of a designed body, are read from.
    pub genome: &'a GenomeKind,
    /// What the body's file describes.
    pub loaded: Option<&'a Loaded>,
    /// If rovers breed inside their world: how many it is founded with.
    pub founders: Option<usize>,
}

impl<'a> Makeup<'a> {
    /// With nothing but a brain and its genome.
    pub fn new(brain: &'a BrainKind, genome: &'a GenomeKind) -> Self {
        Self { brain, genome, loaded: None, founders: None }
    }
}

/// What a body's file describes.
#[derive(Clone, Debug)]
pub enum Loaded {
    /// A whole robot, but for its sensors.
    Robot(Plan),
    /// A figure's bones, from TOML.
    Drawing(Drawing),
    /// The same, from BVH.
    Bvh(Bvh),
}

/// The built-in kinds.
pub fn kinds() -> Registry<dyn BodyKind> {
    Registry::<dyn BodyKind>::default()
        .with("graph", |settings: Graph| Ok(Box::new(settings.checked()?)))
        .with("pioneer", |settings: Pioneer| Ok(Box::new(settings)))
        .with("ball", Designed::<Ball>::build)
        .with("caterpillar", Designed::<Caterpillar>::build)
        .with("quadruped", Designed::<Quadruped>::build)
        .with("file", |settings: File| Ok(Box::new(settings)))
        .with("arm", Figure::<Arm>::build)
        .with("lamp", Figure::<Lamp>::build)
        .with("humanoid", Figure::<Humanoid>::build)
        .with("figure", Figure::<Own>::build)
        .with("rover", |settings: swarm::Model| Ok(Box::new(settings.checked()?)))
}
