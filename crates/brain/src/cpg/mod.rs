//! The network of oscillators that Revolve2 gives its modular robots.

mod direct;
mod layout;
mod network;

use std::sync::Arc;

use base::{Genome, Invalid, Stream};
use genome::GenomeKind;
use genome::cppn::{self, CppnSettings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::direct::DirectWeights;
use self::layout::Weight;
pub use self::layout::{MotorLayout, MotorPlace};
use self::network::Network;
use crate::{Brain, BrainEncoding, BrainKind, Ports, require_direct};

/// A CPPN reads a cell's coordinates in units of this many cells, so that they are about 1.
const CELLS_PER_UNIT: f32 = 3.0;

/// [Revolve2's central pattern generator](modular.md#the-cpg-brain): an oscillator for each motor, which is coupled to those
/// near it in the body. The effector is `x`, where `ẋ = w y + Σ c xⱼ` and `ẏ = −w x`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cpg {
    /// Where the weights come from.
    weights: Source,
    /// The greatest size of each weight `w` and `c`, in rad/s. Revolve2's is 1, at which a swing takes over 6 seconds.
    #[schemars(range(min = 0.01, max = 50.0))]
    weight_limit: f64,
    /// Whether motors whose parts have one parent are coupled. Revolve2 means to couple them, but does not.
    siblings: bool,
    /// How the direction of the first landmark changes the gait. In a world with no landmark the default is `none`.
    steering: Steering,
    #[serde(flatten)]
    cppn: CppnSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Source {
    /// Each weight is a gene, which a child inherits by its motor's place in the body.
    Direct,
    /// A CPPN gives each weight from the places of its motors.
    Cppn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Steering {
    /// Two more weights for each motor say how the landmark's bearing changes its amplitude and the middle of its swing.
    Weights,
    /// The motors on the landmark's side swing less, as in Luo et al. (2023).
    Sides,
    /// The gait takes no notice of any sensor.
    None,
}

impl Default for Cpg {
    fn default() -> Self {
        Self {
            weights: Source::Direct,
            weight_limit: 4.0,
            siblings: false,
            steering: Steering::Weights,
            cppn: CppnSettings::default(),
        }
    }
}

impl Cpg {
    /// Refuses a setting that could have no effect.
    pub(crate) fn checked(self) -> Result<Box<dyn BrainKind>, Invalid> {
        if self.weights == Source::Direct && self.cppn != CppnSettings::default() {
            return Err(Invalid::at("activations", "activations has no effect unless weights is \"cppn\""));
        }
        Ok(Box::new(self))
    }

    /// Whether the settings ask for steering by sides, which is never a default.
    pub fn steers_by_sides(&self) -> bool {
        self.steering == Steering::Sides
    }

    /// The encoding of the brains of one body. Its genomes suit any other body too, once they have been
    /// [refitted](Self::refitted).
    pub fn encoding_for(&self, layout: MotorLayout, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        let settings = self.clone();
        Ok(match require_direct("cpg", genome).map(|()| self.weights)? {
            Source::Direct => Arc::new(DirectWeights::new(settings, layout)),
            Source::Cppn => {
                let outputs = if self.steering == Steering::Weights { 3 } else { 1 };
                let decode = move |mut cppn| Ok(settings.brain(&layout, |it| ask(&mut cppn, &layout, it)));
                Arc::new(self.cppn.encoding([6, outputs], decode, |_| 0))
            }
        })
    }

    /// A genome for a body that has changed. Each motor that is in a place where the genome had one keeps its weights. The other
    /// weights are drawn from the stream or, without one, are zero.
    pub fn refitted(&self, genome: &Genome, layout: MotorLayout, stream: Option<&mut Stream>) -> Genome {
        match self.weights {
            Source::Direct => {
                let (encoding, genes) = (DirectWeights::new(self.clone(), layout), genome.genes());
                let genes = stream.map_or_else(|| encoding.padded(genes), |it| encoding.completed(genes, it));
                Genome::new(genes, genome.pedigree)
            }
            Source::Cppn => genome.clone(),
        }
    }

    /// The weights of a body's network.
    fn weights_of(&self, layout: &MotorLayout) -> Vec<Weight> {
        let (motors, steers) =
            (0..layout.motors.len(), self.steering == Steering::Weights && layout.bearing.is_some());
        let steering =
            motors.clone().filter(|_| steers).flat_map(|it| [Weight::Gain(it), Weight::Offset(it)]);
        motors
            .map(Weight::Frequency)
            .chain(layout.neighbours(self.siblings).map(Weight::Coupling))
            .chain(steering)
            .collect()
    }

    /// The brain whose weights have these values, each from −1 to 1.
    fn brain(&self, layout: &MotorLayout, mut value_of: impl FnMut(Weight) -> f32) -> Box<dyn Brain> {
        let mut network = Network::new(layout, self.steering);
        self.weights_of(layout).into_iter().for_each(|it| network.set(it, value_of(it), self.weight_limit));
        Box::new(network)
    }
}

/// A CPPN is given the cells of two motors for their coupling, and one motor's cell twice for any weight of its own.
fn ask(cppn: &mut cppn::Network, layout: &MotorLayout, weight: Weight) -> f32 {
    let (motors, output) = match weight {
        Weight::Coupling(pair) => (pair, 0),
        Weight::Frequency(motor) => ([motor; 2], 0),
        Weight::Gain(motor) => ([motor; 2], 1),
        Weight::Offset(motor) => ([motor; 2], 2),
    };
    let places = motors.map(|motor| layout.motors[motor].cell.map(|it| it as f32 / CELLS_PER_UNIT));
    cppn.evaluate(places.as_flattened())[output].clamp(-1.0, 1.0)
}

impl BrainKind for Cpg {
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        self.encoding_for(MotorLayout::in_a_row(ports), genome)
    }
}
