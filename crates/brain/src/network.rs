//! Neural networks of a fixed shape, feedforward or recurrent.

use std::sync::Arc;

use base::{Diagram, Invalid, Stream};
use genome::Genes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dataflow::{Dataflow, Transcript, Value};
use crate::layer::Layer;
use crate::policy::PolicyKind;
use crate::{Blueprint, Brain, BrainKind, Ports, scramble_weights};

/// A feedforward neural network: fully connected layers of tanh neurons. It has no memory, so any rhythm must come from
/// its sensors.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Dense {
    /// The number of neurons in each hidden layer.
    #[schemars(length(max = 8), inner(range(min = 1, max = 256)))]
    hidden: Vec<usize>,
    /// Whether the network is a [policy that `ppo` trains](learning.md#ppo), and that mutation leaves alone. With that learner
    /// this is the default, and `hidden` is `[64, 64]`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("default" = false))]
    policy: bool,
}

impl Default for Dense {
    fn default() -> Self {
        Self { hidden: vec![4], policy: false }
    }
}

impl Dense {
    pub(crate) fn build_kind(self) -> Result<Box<dyn BrainKind>, Invalid> {
        Ok(if self.policy { Box::new(PolicyKind { hidden: self.hidden }) } else { Box::new(Arc::new(self)) })
    }
}

impl Blueprint for Dense {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        let (mut layers, mut inputs, mut sources) = (Vec::new(), ports.sensors, 0..0);
        for &neurons in self.hidden.iter().chain([&ports.effectors]) {
            layers.push(Layer::read(genes, inputs, sources.clone(), neurons));
            (inputs, sources) = (neurons, sources.end..sources.end + neurons);
        }
        let hidden = vec![0.0; self.hidden.iter().sum()];
        Box::new(Network { layers, sensors: ports.sensors, hidden, recurrent_inputs: None })
    }
}

/// A recurrent neural network of a fixed shape, of which only the weights evolve. Its hidden neurons read the sensors
/// and each other's last values; the effectors read the sensors and the hidden neurons. All use tanh.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Recurrent {
    /// The number of hidden neurons.
    #[schemars(range(min = 0, max = 256))]
    hidden: usize,
}

impl Default for Recurrent {
    fn default() -> Self {
        Self { hidden: 4 }
    }
}

impl Blueprint for Recurrent {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        let inputs = ports.sensors + self.hidden;
        let layers =
            [self.hidden, ports.effectors].map(|neurons| Layer::read(genes, inputs, 0..self.hidden, neurons));
        let (hidden, recurrent_inputs) = (vec![0.0; self.hidden], Some(vec![0.0; inputs]));
        Box::new(Network { layers: layers.into(), sensors: ports.sensors, hidden, recurrent_inputs })
    }
}

#[derive(Clone)]
struct Network {
    /// The hidden layers, and then the layer of effectors.
    layers: Vec<Layer>,
    sensors: usize,
    hidden: Vec<f32>,
    /// What both layers of a recurrent network read: the sensors, and then the hidden neurons.
    recurrent_inputs: Option<Vec<f32>>,
}

impl Brain for Network {
    fn think(&mut self, _period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let (last, layers) = self.layers.split_last().expect("the effectors are a layer");
        if let Some(inputs) = &mut self.recurrent_inputs {
            inputs[..sensors.len()].copy_from_slice(sensors);
            layers[0].activate(inputs, &mut self.hidden);
            inputs[sensors.len()..].copy_from_slice(&self.hidden);
            return last.activate(inputs, effectors);
        }
        last.activate(Layer::activate_in_turn(layers, sensors, &mut self.hidden), effectors);
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, _period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        if self.recurrent_inputs.is_none() {
            return Ok(self
                .layers
                .iter()
                .fold(sensors.to_vec(), |inputs, layer| layer.transcribe(flow, &inputs)));
        }
        let memories = Vec::from_iter(self.hidden.iter().map(|_| flow.memory(0.0)));
        let before = Vec::from_iter(sensors.iter().copied().chain(memories.iter().map(|it| it.value)));
        let hidden = self.layers[0]
            .transcribe(flow, &before)
            .into_iter()
            .zip(memories)
            .map(|(value, it)| it.store(value));
        Ok(self.layers[1].transcribe(flow, &Vec::from_iter(sensors.iter().copied().chain(hidden))))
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

    fn diagram(&self) -> Diagram {
        let (mut links, mut from, mut to) = (Vec::new(), 1, 1 + self.sensors);
        for layer in &self.layers {
            links.extend(layer.links(from, to));
            from = if self.recurrent_inputs.is_some() { from } else { to };
            to += layer.neurons;
        }
        Diagram { nodes: vec!["tanh".into(); self.hidden.len()], links }
    }
}
