//! A network of fixed shape that remembers.

use base::{Diagram, Stream};
use genome::Genes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::layer::Layer;
use crate::{Blueprint, Brain, Ports, scramble_weights};

/// A network of fixed shape, of which only the weights evolve. Its hidden neurons read the sensors and
/// each other's last values; the effectors read the sensors and the hidden neurons. All use tanh.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Recurrent {
    /// Hidden neurons.
    #[schemars(range(min = 0, max = 256))]
    pub hidden: usize,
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
        Box::new(Network { layers, inputs: vec![0.0; inputs], hidden: vec![0.0; self.hidden] })
    }
}

#[derive(Clone)]
struct Network {
    /// The hidden neurons, and the effectors.
    layers: [Layer; 2],
    /// The sensors, and then the hidden neurons.
    inputs: Vec<f32>,
    hidden: Vec<f32>,
}

impl Brain for Network {
    fn think(&mut self, _period: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.inputs[..sensors.len()].copy_from_slice(sensors);
        self.layers[0].activate(&self.inputs, &mut self.hidden);
        self.inputs[sensors.len()..].copy_from_slice(&self.hidden);
        self.layers[1].activate(&self.inputs, effectors);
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
        let end = 1 + self.inputs.len();
        let links = self.layers[0].links(1, end - self.hidden.len()).chain(self.layers[1].links(1, end));
        Diagram { nodes: vec!["tanh".into(); self.hidden.len()], links: links.collect() }
    }
}
