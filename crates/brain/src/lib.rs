//! Controllers. A brain maps numbers to numbers, and knows nothing of physics. Internal to Rabbitstew: no stable
//! interface.

mod cgp;
mod colony;
mod dense;
pub mod graph;
mod layer;
mod markov;
mod oscillator;
pub mod program;
mod recurrent;
mod scripted;
mod sequence;
pub mod social;

use std::sync::Arc;

use base::{Diagram, Harness, Invalid, Registry, Species, Stream};
use genome::{Genes, GenomeKind};

pub use cgp::Cgp;
pub use colony::{Colony, Feed, Seat};
pub use dense::Dense;
pub use graph::NeuralGraph;
pub use markov::Markov;
pub use oscillator::Oscillator;
pub use program::Program;
pub use recurrent::Recurrent;
pub use scripted::Scripted;
pub use sequence::Sequence;

/// A running controller, with whatever it remembers.
pub trait Brain: Send + Sync {
    /// Takes one decision, `period` seconds after the last. Effectors are set from −1 to 1.
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]);

    /// A copy that remembers the same, and goes on alone.
    fn duplicate(&self) -> Box<dyn Brain>;

    /// Called at the start of a trial. A brain that needs random numbers must take them from here.
    fn begin(&mut self, _luck: Stream) {}

    /// Whether it draws no random numbers. A trial that would go just as an earlier one did is then not played again.
    fn is_deterministic(&self) -> bool {
        false
    }

    /// What its neurons last put out, for traces. There must always be as many.
    fn neurons(&self) -> &[f32] {
        &[]
    }

    /// Muddles what it has evolved, for an audit, and says whether it could.
    fn scramble(&mut self, _stream: &mut Stream) -> bool {
        false
    }

    /// Its neurons as nodes. Links count the constant 1, the sensors, the nodes and the effectors, in that order.
    #[doc(hidden)]
    fn diagram(&self) -> Diagram {
        Diagram::default()
    }

    /// What it calls each role that it shows, from 0.
    #[doc(hidden)]
    fn roles(&self) -> &[&str] {
        &[]
    }

    /// Its trees, if it is made of such, given the names of its sensors and effectors.
    #[doc(hidden)]
    fn listing(&self, _sensors: &[String], _effectors: &[String]) -> program::Listing {
        Vec::new()
    }
}

/// How many numbers a body gives to its brain and takes from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ports {
    /// How many it reads. There may be none.
    pub sensors: usize,
    /// How many it writes.
    pub effectors: usize,
}

impl Ports {
    /// So many sensors, and so many effectors.
    pub fn new(sensors: usize, effectors: usize) -> Self {
        Self { sensors, effectors }
    }
}

/// The settings of a kind of brain that is read from genes. It works with every genome and every body.
pub trait Blueprint: Send + Sync + 'static {
    /// The brain that these genes describe, in its starting state.
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain>;

    /// Says why these settings cannot make a brain with these ports, before a study runs.
    fn check(&self, _ports: Ports) -> Result<(), String> {
        Ok(())
    }
}

/// A `brain.kind` of the study file.
#[derive(Clone)]
pub enum BrainKind {
    /// Its structure is its genome, and in a `graph` body it lives in the parts.
    Graph(NeuralGraph),
    /// Its trees are its genome.
    Program(Program),
    /// It is written for rovers, and finds their sensors by name.
    Scripted(Arc<Scripted>),
    /// Any other.
    Read(Arc<dyn Blueprint>),
}

/// The genomes of some brains, and what they make.
pub type Brains = Arc<dyn Species<Box<dyn Brain>>>;

impl BrainKind {
    /// For a registry.
    pub fn read(blueprint: impl Blueprint) -> Result<Box<Self>, Invalid> {
        Ok(Box::new(Self::Read(Arc::new(blueprint))))
    }

    /// The brains of this kind that have so many ports.
    pub fn species(&self, ports: Ports, genome: &GenomeKind) -> Result<Brains, Invalid> {
        match self.clone() {
            Self::Graph(rules) => Ok(Arc::new(graph::Whole::new(rules.with_genome(genome)?, ports))),
            Self::Program(rules) => {
                require_direct("program", genome)?;
                Ok(Arc::new(program::Forests { rules, ports }))
            }
            Self::Scripted(_) => {
                Err(Invalid::at("brain", "a \"scripted\" brain needs a body of the kind \"rover\""))
            }
            Self::Read(blueprint) => {
                blueprint.check(ports).map_err(|why| Invalid::at("brain", why))?;
                Ok(genome.species(Box::new(move |genes| blueprint.build(ports, genes)), |_| 0))
            }
        }
    }

    /// The same for a rover.
    pub fn wired(&self, harness: &Harness, genome: &GenomeKind) -> Result<Brains, Invalid> {
        match self {
            Self::Scripted(script) => script.species(harness, genome).map_err(|fault| fault.within("brain")),
            _ => self.species(Ports::new(harness.readings(), harness.effectors.len()), genome),
        }
    }

    /// Whether its brains can differ.
    pub fn has_genes(&self) -> bool {
        !matches!(self, Self::Scripted(script) if !script.evolves())
    }
}

/// The built-in kinds.
pub fn kinds() -> Registry<BrainKind> {
    Registry::<BrainKind>::default()
        .with("neural-graph", |settings: NeuralGraph| Ok(Box::new(BrainKind::Graph(settings))))
        .with::<Dense>("dense", BrainKind::read)
        .with::<Recurrent>("recurrent", BrainKind::read)
        .with::<Markov>("markov", BrainKind::read)
        .with::<Cgp>("cgp", BrainKind::read)
        .with::<Oscillator>("oscillator", BrainKind::read)
        .with("program", Program::checked)
        .with("scripted", Scripted::kind)
}

/// For a kind of brain that is its own genome.
fn require_direct(kind: &str, genome: &GenomeKind) -> Result<(), Invalid> {
    let refusal = format!(
        "a \"{kind}\" is its own genome, and cannot be read from sites; use the \"direct\" genome, or another brain"
    );
    if matches!(genome, GenomeKind::Direct(_)) { Ok(()) } else { Err(Invalid::at("genome", refusal)) }
}

/// Has weights change places, and half of them their signs.
fn scramble_weights<'a>(weights: impl IntoIterator<Item = &'a mut f32>, stream: &mut Stream) -> bool {
    let weights: Vec<&mut f32> = weights.into_iter().collect();
    let mut values: Vec<f32> = weights.iter().map(|weight| **weight).collect();
    for weight in weights {
        *weight =
            values.swap_remove(stream.below(values.len())) * if stream.chance(0.5) { -1.0 } else { 1.0 };
    }
    true
}
