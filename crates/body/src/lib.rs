//! The bodies of rigid robots: grown from graphs, built of modules, designed, rigged as figures, or read from other simulators' files.
//! Internal to Rabbitstew: no stable interface.

mod budget;
mod controller;
pub mod designed;
mod encoded;
pub mod exchange;
pub mod figure;
mod fingerprint;
mod friction;
pub mod graph;
mod hinged;
mod labels;
mod modular;
mod morphology;
mod outline;
mod senses;
mod visual;

use base::Registry;
pub use controller::Controller;
use designed::{Ball, Caterpillar, Designed, File, Hexapod, Pioneer, Quadruped};
pub use encoded::{BoxTree, Hinge, with_encoding};
use environment::{BodyKind, BuildContext};
use figure::{Arm, Bvh, Drawing, Figure, FromFile, Humanoid, Lamp};
pub use friction::Friction;
pub use graph::Graph;
pub use labels::{JointLabel, Labels, MotorLabel};
use modular::Modular;
pub use modular::Plan;
pub use morphology::{DryFriction, Effector, Morphology, Part, Sensor};
pub use senses::{Sense, Senses};
use std::sync::Arc;
pub use visual::{Visual, form_of};

/// What a body's file describes.
#[derive(Clone, Debug)]
pub enum BodyFile {
    /// A whole robot, but for its sensors.
    Robot(Box<Morphology>),
    /// A robot in MJCF or URDF, which a study's options complete.
    Described(Arc<exchange::Description>),
    /// The modules of a robot, from ARIEL's JSON.
    Modular(Plan),
    /// A figure's bones, from TOML.
    Drawing(Drawing),
    /// A figure's bones, from BVH.
    Bvh(Bvh),
}

impl BodyFile {
    /// Refuses one of ARIEL's bodies to another kind.
    const IS_MODULAR: &str = "this file holds one of ARIEL's bodies; use kind = \"modular\"";
    /// Refuses a file that has been read, and holds no rigid body.
    const IS_SOFT: &str = "this file holds no rigid body; for a soft robot, use kind = \"voxels\"";

    /// The file at a path, if the study has read one there.
    fn at<'a>(path: &str, context: BuildContext<'a>) -> Option<&'a Self> {
        context.files?.get(path)
    }
}

/// The built-in kinds of body.
pub fn kinds() -> Registry<dyn BodyKind> {
    Registry::<dyn BodyKind>::default()
        .with("graph", |settings: Graph| Ok(Box::new(settings.checked()?)))
        .with("modular", |settings: Modular| Ok(Box::new(settings)))
        .with("pioneer", |settings: Pioneer| Ok(Box::new(settings)))
        .with("ball", Designed::<Ball>::build)
        .with("caterpillar", Designed::<Caterpillar>::build)
        .with("quadruped", Designed::<Quadruped>::build)
        .with("hexapod", Designed::<Hexapod>::build)
        .with("file", |settings: File| Ok(Box::new(settings)))
        .with("arm", |settings: Figure<Arm>| Ok(Box::new(settings)))
        .with("lamp", |settings: Figure<Lamp>| Ok(Box::new(settings)))
        .with("humanoid", |settings: Figure<Humanoid>| Ok(Box::new(settings)))
        .with("figure", |settings: Figure<FromFile>| Ok(Box::new(settings)))
}
