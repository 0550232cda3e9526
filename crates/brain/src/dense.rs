//! A network of layers that remembers nothing.

use base::{Diagram, Stream};
use genome::Genes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::layer::Layer;
use crate::{Blueprint, Brain, Ports, scramble_weights};

/// Layers of tanh neurons, each reading all of the layer before. It has no memory, so any rhythm must come from its
/// sensors.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Dense {
    /// The neurons in each hidden layer.
    #[schemars(length(max = 8), inner(range(min = 1, max = 256)))]
    pub hidden: Vec<usize>,
}

impl Default for Dense {
    fn default() -> Self {
        Self { hidden: vec![4] }
    }
}

impl Blueprint for Dense {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        let (mut layers, mut inputs, mut sources) = (Vec::new(), ports.sensors, 0..0);
        for &neurons in self.hidden.iter().chain([&ports.effectors]) {
            layers.push(Layer::read(genes, inputs, sources.clone(), neurons));
            (inputs, sources) = (neurons, sources.end..sources.end + neurons);
        }
        Box::new(Network { layers, sensors: ports.sensors, hidden: vec![0.0; self.hidden.iter().sum()] })
    }
}

#[derive(Clone)]
struct Network {
    /// The last is the effectors.
    layers: Vec<Layer>,
    sensors: usize,
    hidden: Vec<f32>,
}

impl Brain for Network {
    fn think(&mut self, _period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let (last, layers) = self.layers.split_last().expect("the effectors are a layer");
        let (mut inputs, mut unused) = (sensors, &mut self.hidden[..]);
        for layer in layers {
            let outputs = unused.split_off_mut(..layer.neurons()).expect("each neuron has a place");
            layer.activate(inputs, outputs);
            inputs = outputs;
        }
        last.activate(inputs, effectors);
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
            (from, to) = (to, to + layer.neurons());
        }
        Diagram { nodes: vec!["tanh".into(); self.hidden.len()], links }
    }
}
