//! Controllers. A brain maps numbers to numbers, and knows nothing of physics. Internal to Rabbitstew: no stable
//! interface.

mod cgp;
mod cpg;
pub mod dataflow;
pub mod graph;
mod layer;
mod markov;
mod modular;
mod network;
mod oscillator;
mod policy;
pub mod program;
mod wiring;

use std::any::Any;
use std::sync::Arc;

use base::{Abort, Diagram, EncodingOf, Invalid, Registry, Settings, Stream};
pub use cpg::{Cpg, MotorLayout, MotorPlace};
use dataflow::{Dataflow, Transcript, Value};
use genome::{Genes, GenomeKind};
pub use graph::NeuralGraph;
pub use modular::ModularBrain;
pub use policy::Trainable;
use program::Program;
pub use wiring::{Input, Module, Wiring};

/// A running controller, with whatever it remembers.
pub trait Brain: Send + Sync {
    /// Takes one decision, `period` seconds after the last. Effectors are set from −1 to 1.
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]);

    /// An independent copy of the brain, with the same memory.
    fn duplicate(&self) -> Box<dyn Brain>;

    /// Called at the start of a trial. A brain that needs random numbers must take them from this stream.
    fn begin(&mut self, _stream: Stream) {}

    /// Whether the brain draws no random numbers. A trial that would repeat an earlier one exactly is then not run again.
    fn is_deterministic(&self) -> bool {
        false
    }

    /// The latest outputs of the brain's neurons, for traces. Their number must never change.
    fn neurons(&self) -> &[f32] {
        &[]
    }

    /// Randomises what the brain has evolved, for an audit. Returns whether this kind of brain can be scrambled.
    fn scramble(&mut self, _stream: &mut Stream) -> bool {
        false
    }

    /// Whether the brain runs a user's program. Its copies may then share state, so their trials are not interleaved.
    #[doc(hidden)]
    fn is_program(&self) -> bool {
        false
    }

    /// The error that this brain or any duplicate of it has met, if it runs a user's program.
    #[doc(hidden)]
    fn error(&self) -> Option<Abort> {
        None
    }

    /// The brain's neurons as nodes. Links count the constant 1, the sensors, the nodes and the effectors, in that order.
    #[doc(hidden)]
    fn diagram(&self) -> Diagram {
        Diagram::default()
    }

    /// Adds to `flow` the code of what [`Self::think`] does, for a brain in its starting state.
    #[doc(hidden)]
    fn transcribe<'a>(&self, _flow: &'a Dataflow, _period: f32, _sensors: &[Value<'a>]) -> Transcript<'a> {
        Err("is of a kind that cannot be written as code")
    }

    /// What PPO needs to train the brain, if it can.
    #[doc(hidden)]
    fn trainable(&self) -> Option<Trainable> {
        None
    }

    /// The name of each role that the brain shows, from role 0.
    #[doc(hidden)]
    fn roles(&self) -> &[&str] {
        &[]
    }

    /// The brain's expression trees, if it has any, given the names of its sensors and effectors.
    #[doc(hidden)]
    fn listing(&self, _sensors: &[String], _effectors: &[String]) -> program::Listing {
        Vec::new()
    }
}

/// How many numbers a body gives to its brain and takes from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ports {
    /// How many numbers the brain reads. There may be none.
    pub sensors: usize,
    /// How many numbers the brain writes.
    pub effectors: usize,
}

impl Ports {
    /// Ports with these numbers of sensors and effectors.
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
pub trait BrainKind: Any + Send + Sync {
    /// The encoding of this kind's brains with these ports. A fault's path begins with `brain` or `genome`.
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid>;

    /// The encoding for a whole body, whose sensors and effectors have these names.
    fn named_encoding(
        &self,
        sensors: &[String],
        effectors: &[String],
        genome: &GenomeKind,
    ) -> Result<BrainEncoding, Invalid> {
        self.encoding(Ports::new(sensors.len(), effectors.len()), genome)
    }

    /// Whether only learning changes these brains, so that a mutation must change the body to change anything.
    #[doc(hidden)]
    fn is_learned(&self) -> bool {
        false
    }
}

impl dyn BrainKind {
    /// The kind as its own type, if it is a `K`. A body may know a closer way than ports to join one kind of brain.
    pub fn as_kind<K: BrainKind>(&self) -> Option<&K> {
        (self as &dyn Any).downcast_ref()
    }
}

/// An encoding whose genomes develop into brains.
pub type BrainEncoding = Arc<dyn EncodingOf<Box<dyn Brain>>>;

impl<B: Blueprint> BrainKind for Arc<B> {
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        self.check(ports).map_err(|why| Invalid::at("brain", why))?;
        let blueprint = self.clone();
        Ok(genome.encoding(Box::new(move |genes| blueprint.build(ports, genes)), |_| 0))
    }
}

impl BrainKind for NeuralGraph {
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        Ok(Arc::new(graph::SingleCircuit::new(self.clone().with_genome(genome)?, ports)))
    }
}

impl BrainKind for Program {
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        require_direct("program", genome)?;
        Ok(Arc::new(program::ForestEncoding { settings: self.clone(), ports }))
    }
}

/// Adds a kind of brain that is read from genes.
pub fn with_blueprint<B: Blueprint + Settings>(
    kinds: Registry<dyn BrainKind>,
    name: &'static str,
) -> Registry<dyn BrainKind> {
    kinds.with(name, |blueprint: B| Ok(Box::new(Arc::new(blueprint))))
}

/// The built-in kinds that suit any body.
pub fn kinds() -> Registry<dyn BrainKind> {
    let kinds = Registry::<dyn BrainKind>::default().with("neural-graph", |it: NeuralGraph| Ok(Box::new(it)));
    let kinds = kinds.with("dense", network::Dense::build_kind);
    let kinds = with_blueprint::<network::Recurrent>(kinds, "recurrent");
    let kinds = with_blueprint::<markov::Markov>(kinds, "markov");
    let kinds = with_blueprint::<cgp::Cgp>(kinds, "cgp");
    let kinds = with_blueprint::<oscillator::Oscillator>(kinds, "oscillator");
    kinds.with("cpg", Cpg::checked).with("program", Program::checked)
}

/// Refuses any genome but the direct one, for a kind of brain that is its own genome.
fn require_direct(kind: &str, genome: &GenomeKind) -> Result<(), Invalid> {
    let refusal = format!(
        "a \"{kind}\" is its own genome, and cannot be read from sites; use the \"direct\" genome, or another brain"
    );
    if matches!(genome, GenomeKind::Direct(_)) { Ok(()) } else { Err(Invalid::at("genome", refusal)) }
}

/// Shuffles weights, and flips the signs of half of them.
pub fn scramble_weights<'a>(weights: impl IntoIterator<Item = &'a mut f32>, stream: &mut Stream) -> bool {
    let weights: Vec<&mut f32> = weights.into_iter().collect();
    let mut values: Vec<f32> = weights.iter().map(|weight| **weight).collect();
    for weight in weights {
        *weight =
            values.swap_remove(stream.below(values.len())) * if stream.chance(0.5) { -1.0 } else { 1.0 };
    }
    true
}
