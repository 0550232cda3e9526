//! The feedforward network that PPO trains. Its genes are a whole [`Policy`], which mutation leaves alone.

use std::sync::Arc;

use base::{Encoding, Invalid, Rejection, Stream};
use genome::GenomeKind;
use ppo::{FURTHEST, Policy, Shape, standardised, standardising_factor};

use crate::dataflow::{Dataflow, Transcript, Value};
use crate::layer::Layer;
use crate::{Brain, BrainEncoding, BrainKind, Module, Ports, Wiring, require_direct, scramble_weights};

/// What PPO needs to know of a brain that it can train.
#[derive(Clone)]
pub struct Trainable {
    /// The size of the policy.
    pub shape: Shape,
    /// How copies of the policy are wired to the body.
    pub wiring: Wiring,
}

/// The settings of a `dense` brain that is a policy.
pub(crate) struct PolicyKind {
    pub hidden: Vec<usize>,
}

impl BrainKind for PolicyKind {
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        require_direct("policy", genome)?;
        let shape = Shape { inputs: ports.sensors, hidden: self.hidden.clone(), outputs: ports.effectors };
        Ok(Arc::new(PolicyEncoding(shape)))
    }

    fn is_learned(&self) -> bool {
        true
    }
}

/// The policies of one shape.
struct PolicyEncoding(Shape);

impl Encoding for PolicyEncoding {
    type Genes = Policy;
    type Phenotype = Box<dyn Brain>;

    fn random(&self, _: &mut Stream) -> Policy {
        Policy::default()
    }

    fn mutate(&self, genes: &Policy, _: f32, _: &mut Stream) -> Policy {
        genes.clone()
    }

    fn check(&self, genes: &Policy) -> Result<(), String> {
        self.0.check(genes)
    }

    fn develop(&self, genes: &Policy) -> Result<Box<dyn Brain>, Rejection> {
        Ok(Box::new(Actor::new(self.0.clone(), genes)))
    }

    fn weights(&self, genes: &Policy) -> Option<Vec<f32>> {
        Some(genes.numbers())
    }

    fn with_weights(&self, _: &Policy, weights: &[f32]) -> Option<Policy> {
        Some(self.0.policy(weights))
    }
}

/// Takes the mean of each of a policy's actions. An untrained policy has no layers, and leaves every effector at zero.
#[derive(Clone)]
struct Actor {
    shape: Shape,
    /// The mean of each input, and the factor that standardises it.
    scales: Vec<[f32; 2]>,
    layers: Vec<Layer>,
    inputs: Vec<f32>,
    hidden: Vec<f32>,
}

impl Actor {
    fn new(shape: Shape, policy: &Policy) -> Self {
        let scale = |(&mean, &variance): (&f32, &f32)| [mean, standardising_factor(variance)];
        let mut weights = &policy.actor[..];
        let layer = |[inputs, neurons]: [usize; 2]| {
            Some(Layer::of_rows(weights.split_off(..(1 + inputs) * neurons)?, inputs, neurons))
        };
        let layers = Vec::from_iter(shape.layers(shape.outputs).map_while(layer));
        Self {
            scales: policy.means.iter().zip(&policy.variances).map(scale).collect(),
            inputs: vec![0.0; shape.inputs],
            hidden: vec![0.0; if layers.is_empty() { 0 } else { shape.hidden.iter().sum() }],
            layers,
            shape,
        }
    }
}

impl Brain for Actor {
    fn think(&mut self, _period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let Some((last, layers)) = self.layers.split_last() else { return effectors.fill(0.0) };
        for ((input, &sensor), &[mean, factor]) in self.inputs.iter_mut().zip(sensors).zip(&self.scales) {
            *input = standardised(sensor, mean, factor);
        }
        let inputs = Layer::activate_in_turn(layers, &self.inputs, &mut self.hidden);
        last.apply(inputs, effectors, |sum| sum.clamp(-1.0, 1.0));
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, _period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let Some((last, layers)) = self.layers.split_last() else {
            return Ok(vec![flow.constant(0.0); self.shape.outputs]);
        };
        let input = |(&sensor, &[mean, factor]): (&Value<'a>, &[f32; 2])| {
            ((sensor - flow.constant(mean)) * factor).clamp(-FURTHEST, FURTHEST)
        };
        let inputs = Vec::from_iter(sensors.iter().zip(&self.scales).map(input));
        let inputs = layers.iter().fold(inputs, |inputs, layer| layer.transcribe(flow, &inputs));
        Ok(last.transcribe_with(flow, &inputs, |sum| sum.clamp(-1.0, 1.0)))
    }

    fn trainable(&self) -> Option<Trainable> {
        let Shape { inputs, outputs, .. } = self.shape;
        Some(Trainable {
            shape: self.shape.clone(),
            wiring: Wiring::new(vec![Module::whole(inputs, outputs)], inputs, 0),
        })
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn is_deterministic(&self) -> bool {
        true
    }

    fn neurons(&self) -> &[f32] {
        &self.hidden
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        scramble_weights(self.layers.iter_mut().flat_map(Layer::weights), stream)
    }
}
