//! Controllers and their genomes. A brain maps numbers to numbers, and knows nothing of physics.
//! Internal to Rabbitstew: no stable interface.

pub mod graph;
mod recurrent;
mod weight;

use std::sync::Arc;

use base::{Diagram, Registry, Species};

pub use graph::NeuralGraph;
pub use recurrent::Recurrent;

/// A running controller, with whatever it remembers.
pub trait Brain: Send + Sync {
    /// Takes one decision, `period` seconds after the last. Effectors are set from −1 to 1.
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]);

    /// A copy that remembers the same, and goes on alone.
    fn duplicate(&self) -> Box<dyn Brain>;

    /// What its neurons last put out.
    fn neurons(&self) -> &[f32] {
        &[]
    }

    /// The numbers that make it the brain it is, for an audit to scramble.
    fn weights(&mut self) -> Vec<&mut f32> {
        Vec::new()
    }

    /// Its neurons as nodes. Links count the constant 1, the sensors, the neurons and the effectors, in that order.
    fn diagram(&self) -> Diagram {
        Diagram::default()
    }
}

/// How many numbers a body gives to its brain and takes from it.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Ports {
    pub sensors: usize,
    pub effectors: usize,
}

/// A `brain.kind` of the study file.
pub trait BrainKind: Send + Sync {
    /// The brains of this kind for a body that never changes, if there are such.
    fn for_ports(&self, _ports: Ports) -> Option<Arc<dyn Species<Box<dyn Brain>>>> {
        None
    }

    /// The rules by which this kind lives in the parts of a body, if it does.
    fn embedded(&self) -> Option<&NeuralGraph> {
        None
    }
}

/// The built-in kinds.
pub fn kinds() -> Registry<dyn BrainKind> {
    Registry::<dyn BrainKind>::default()
        .with("neural-graph", |settings: NeuralGraph| Ok(Box::new(settings)))
        .with("recurrent", |settings: Recurrent| Ok(Box::new(settings)))
}
