//! Controllers. A brain maps numbers to numbers, and knows nothing of physics. Internal to Rabbitstew: no stable
//! interface.

mod cgp;
mod dense;
pub mod graph;
mod layer;
mod markov;
mod modular;
mod oscillator;
pub mod program;
mod recurrent;

use std::any::Any;
use std::sync::Arc;

use base::{Diagram, EncodingOf, Invalid, Registry, Settings, Stream};
pub use cgp::Cgp;
pub use dense::Dense;
use genome::{Genes, GenomeKind};
pub use graph::NeuralGraph;
pub use markov::Markov;
pub use modular::{Input, ModularBrain, Module};
pub use oscillator::Oscillator;
pub use program::Program;
pub use recurrent::Recurrent;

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
pub trait BrainKind: Any + Send + Sync {
    /// The encoding of this kind's brains with these ports. A fault's path begins with `brain` or `genome`.
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid>;
}

impl dyn BrainKind {
    /// The kind as its own type, if it is a `K`. A body may know a closer way than ports to join one kind of brain.
    pub fn as_kind<K: BrainKind>(&self) -> Option<&K> {
        (self as &dyn Any).downcast_ref()
    }
}

/// The genomes of some brains, and what they develop into.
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
        Ok(Arc::new(graph::Whole::new(self.clone().with_genome(genome)?, ports)))
    }
}

impl BrainKind for Program {
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        require_direct("program", genome)?;
        Ok(Arc::new(program::Forests { rules: self.clone(), ports }))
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
    let kinds = with_blueprint::<Dense>(kinds, "dense");
    let kinds = with_blueprint::<Recurrent>(kinds, "recurrent");
    let kinds = with_blueprint::<Markov>(kinds, "markov");
    let kinds = with_blueprint::<Cgp>(kinds, "cgp");
    with_blueprint::<Oscillator>(kinds, "oscillator").with("program", Program::checked)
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
