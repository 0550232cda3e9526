//! A network of fixed shape, of which only the weights evolve.

use std::sync::Arc;

use base::{Encoding, Rejection, Species, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Brain, BrainKind, Ports, weight};

/// The weights that one mutation changes, on average.
const CHANGES: f32 = 3.0;

/// A network of fixed shape, of which only the weights evolve. Its hidden neurons read the sensors and
/// each other's last values; the effectors read the sensors and the hidden neurons. All use tanh.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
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

impl BrainKind for Recurrent {
    fn for_ports(&self, ports: Ports) -> Option<Arc<dyn Species<Box<dyn Brain>>>> {
        Some(Arc::new(Layout { ports, hidden: self.hidden }))
    }
}

#[derive(Clone, Copy)]
struct Layout {
    ports: Ports,
    hidden: usize,
}

/// A row for each hidden neuron and then each effector: its bias, then a weight for each sensor and
/// each hidden neuron.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Genes {
    weights: Vec<Vec<f32>>,
}

impl Layout {
    fn rows(&self) -> usize {
        self.hidden + self.ports.effectors
    }

    fn columns(&self) -> usize {
        1 + self.ports.sensors + self.hidden
    }
}

impl Encoding for Layout {
    type Genes = Genes;
    type Phenotype = Box<dyn Brain>;

    fn random(&self, stream: &mut Stream) -> Genes {
        let deviation = 2.0 / (self.columns() as f32).sqrt();
        let mut row = |_| (0..self.columns()).map(|_| weight::random(deviation, stream)).collect();
        Genes { weights: (0..self.rows()).map(&mut row).collect() }
    }

    fn mutate(&self, genes: &Genes, rate: f32, stream: &mut Stream) -> Genes {
        let mut child = genes.clone();
        let probability = rate * CHANGES / (self.rows() * self.columns()) as f32;
        for weight in child.weights.iter_mut().flatten() {
            if stream.chance(probability) {
                *weight = weight::nudged(*weight, stream);
            }
        }
        child
    }

    fn cross(&self, first: &Genes, second: &Genes, stream: &mut Stream) -> Genes {
        let cut = stream.below(self.rows() + 1);
        Genes { weights: [&first.weights[..cut], &second.weights[cut..]].concat() }
    }

    /// Takes one unit from the second parent: the weights into it and, for a hidden neuron, out of it.
    fn graft(&self, first: &Genes, second: &Genes, stream: &mut Stream) -> Genes {
        let (mut child, unit) = (first.clone(), stream.below(self.rows()));
        child.weights[unit].clone_from(&second.weights[unit]);
        if unit < self.hidden {
            let column = 1 + self.ports.sensors + unit;
            child
                .weights
                .iter_mut()
                .zip(&second.weights)
                .for_each(|(row, donor)| row[column] = donor[column]);
        }
        child
    }

    fn check(&self, genes: &Genes) -> Result<(), String> {
        if genes.weights.len() != self.rows() || genes.weights.iter().any(|row| row.len() != self.columns()) {
            return Err(format!("this brain needs {} rows of {} weights", self.rows(), self.columns()));
        }
        genes.weights.iter().flatten().copied().try_for_each(weight::check)
    }

    fn develop(&self, genes: &Genes) -> Result<Box<dyn Brain>, Rejection> {
        let mut values = vec![0.0; self.columns()];
        values[0] = 1.0;
        Ok(Box::new(Network { weights: genes.weights.concat(), values, hidden: vec![0.0; self.hidden] }))
    }
}

#[derive(Clone)]
struct Network {
    weights: Vec<f32>,
    /// What each row multiplies: 1, the sensors, and the hidden neurons.
    values: Vec<f32>,
    hidden: Vec<f32>,
}

impl Brain for Network {
    fn think(&mut self, _period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let (into_hidden, into_effectors) = self.weights.split_at(self.hidden.len() * self.values.len());
        self.values[1..][..sensors.len()].copy_from_slice(sensors);
        activate(into_hidden, &self.values, &mut self.hidden);
        self.values[1 + sensors.len()..].copy_from_slice(&self.hidden);
        activate(into_effectors, &self.values, effectors);
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn neurons(&self) -> &[f32] {
        &self.hidden
    }

    fn weights(&mut self) -> Vec<&mut f32> {
        self.weights.iter_mut().collect()
    }

    fn diagram(&self) -> base::Diagram {
        let (columns, first) = (self.values.len(), self.values.len() - self.hidden.len());
        let link = |(at, &weight)| base::Link::weighted(at % columns, first + at / columns, weight);
        let links = self.weights.iter().enumerate().map(link).collect();
        base::Diagram { nodes: vec!["tanh".into(); self.hidden.len()], links }
    }
}

fn activate(weights: &[f32], values: &[f32], outputs: &mut [f32]) {
    for (output, row) in outputs.iter_mut().zip(weights.chunks(values.len())) {
        *output = libm::tanhf(row.iter().zip(values).map(|(weight, value)| weight * value).sum());
    }
}
