//! Robots: bodies grown from graphs, designed bodies, and scenes from files. Internal to Rabbitstew: no
//! stable interface.

mod fingerprint;
pub mod graph;
pub mod mjcf;
pub mod pioneer;
mod robot;
mod senses;

use std::sync::Arc;

use base::{Genetics, Genome, Invalid, Registry, Rejection};
use brain::{BrainKind, Ports};

pub use fingerprint::Fingerprint;
pub use graph::Graph;
pub use pioneer::Pioneer;
pub use robot::{Effector, Part, Plan, Robot, Sensor};
pub use senses::{Sense, Senses};

/// A `body.kind` of the study file.
pub trait BodyKind: Send + Sync {
    /// What its robots can sense.
    fn senses(&self) -> &Senses;

    /// The robots that have this body and that brain, or why there can be none.
    fn breed(&self, brain: &dyn BrainKind) -> Result<Breed, Invalid>;
}

/// The built-in kinds.
pub fn kinds() -> Registry<dyn BodyKind> {
    Registry::<dyn BodyKind>::default()
        .with("graph", |settings: Graph| Ok(Box::new(settings.checked()?)))
        .with("pioneer", |settings: Pioneer| Ok(Box::new(settings)))
}

type Builder = Box<dyn Fn(&Genome) -> Result<Robot, Rejection> + Send + Sync>;

/// A body and a brain together: their genomes, and the robots that those make.
pub struct Breed {
    genetics: Arc<dyn Genetics>,
    build: Builder,
}

impl Breed {
    /// Robots whose genomes describe body and brain alike.
    pub fn evolving(species: impl base::Species<Robot> + 'static) -> Self {
        let species = Arc::new(species);
        Self { genetics: species.clone(), build: Box::new(move |genome| species.phenotype(genome)) }
    }

    /// Robots that all have one body, if this kind of brain can drive such a one.
    pub fn designed(plan: Plan, brain: &dyn BrainKind) -> Option<Self> {
        let brains =
            brain.for_ports(Ports { sensors: plan.sensors.len(), effectors: plan.effectors.len() })?;
        let (plan, genetics) = (Arc::new(plan), brains.clone());
        let build =
            move |genome: &Genome| Ok(Robot { plan: plan.clone(), brain: Some(brains.phenotype(genome)?) });
        Some(Self { genetics, build: Box::new(build) })
    }

    /// How its genomes vary.
    pub fn genetics(&self) -> &dyn Genetics {
        &*self.genetics
    }

    /// The robot that a genome makes.
    pub fn robot(&self, genome: &Genome) -> Result<Robot, Rejection> {
        (self.build)(genome)
    }
}
