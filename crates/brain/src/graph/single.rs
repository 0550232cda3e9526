//! One circuit for a whole body whose sensors and effectors are given.

use base::{Encoding, MarkedGene, Rejection, Stream};

use super::network::build;
use super::variation::{add, add_sensor};
use super::{Circuit, Control, Mutation, NeuralGraph, Part, Role, Source, Unit, Wiring};
use crate::{Brain, Ports};

/// Bounds the size of a circuit, whatever the number of effectors.
const MOST_NEURONS: usize = 1000;

/// The encoding of one circuit for a whole body. The circuit has every effector, and names sensors by their numbers.
pub(crate) struct SingleCircuit {
    settings: NeuralGraph,
    senses: Vec<String>,
    effectors: usize,
}

impl SingleCircuit {
    pub(crate) fn new(settings: NeuralGraph, ports: Ports) -> Self {
        let most_neurons = (settings.most_neurons * ports.effectors).min(MOST_NEURONS);
        Self {
            settings: NeuralGraph { control: Control::Distributed, most_neurons, ..settings },
            senses: (0..ports.sensors).map(|sensor| sensor.to_string()).collect(),
            effectors: ports.effectors,
        }
    }

    fn changed(circuit: Circuit, change: impl FnOnce(&mut Wiring)) -> Circuit {
        let mut wiring = Wiring { circuits: vec![circuit, Circuit::default()], joins: Vec::new() };
        change(&mut wiring);
        wiring.circuits.swap_remove(0)
    }

    /// The first circuit, with some effectors of the second and all that they depend on. Units go by their tags, so
    /// what two relatives share is taken from the second, and not doubled.
    fn spliced(
        &self,
        first: &Circuit,
        second: &Circuit,
        is_taken: impl Fn(usize) -> bool,
        stream: &mut Stream,
    ) -> Circuit {
        let donor = Wiring { circuits: vec![second.clone(), Circuit::default()], joins: Vec::new() };
        let is_sink =
            |&(_, unit): &(usize, usize)| matches!(second.0[unit].role, Role::Effector(it) if is_taken(it));
        let needed = donor.upstream(donor.addresses().into_iter().filter(is_sink).collect()).swap_remove(0);
        let mut child = first.clone();
        for (unit, _) in second.0.iter().zip(needed).filter(|it| it.1) {
            let is_same = |own: &Unit| {
                if unit.role.is_effector() { own.role == unit.role } else { own.tag == unit.tag }
            };
            match child.0.iter_mut().find(|own| is_same(own)) {
                Some(own) if own.role.is_effector() == unit.role.is_effector() => {
                    *own = Unit { tag: own.tag, ..unit.clone() }
                }
                Some(_) => {}
                None => child.0.push(unit.clone()),
            }
        }
        let child = Self::changed(child, |wiring| self.settings.repair(wiring, stream));
        let neurons = child.0.iter().filter(|unit| unit.role.is_neuron()).count();
        if neurons > self.settings.most_neurons { first.clone() } else { child }
    }
}

impl Encoding for SingleCircuit {
    type Genes = Circuit;
    type Phenotype = Box<dyn Brain>;

    fn random(&self, stream: &mut Stream) -> Circuit {
        let mut circuit = Circuit::default();
        for effector in 0..self.effectors {
            add(&mut circuit, Role::Effector(effector), Vec::new(), stream);
            self.settings.add_neuron(&mut circuit, false, stream);
            (0..2).for_each(|_| add_sensor(&mut circuit, &self.senses, stream));
        }
        Self::changed(circuit, |wiring| self.settings.repair(wiring, stream))
    }

    fn mutate(&self, genes: &Circuit, rate: f32, stream: &mut Stream) -> Circuit {
        Self::changed(genes.clone(), |wiring| {
            if self.settings.mutation == Mutation::Gentle {
                return self.settings.mutate_gently(wiring, &self.senses, rate, stream);
            }
            self.settings.change_roles(wiring, &self.senses, rate, stream);
            self.settings.add_spare_units(wiring, &self.senses, stream);
            self.settings.change_inputs(wiring, rate, stream);
            self.settings.repair(wiring, stream);
        })
    }

    fn cross(&self, first: &Circuit, second: &Circuit, stream: &mut Stream) -> Circuit {
        let cut = stream.below(self.effectors + 1);
        self.spliced(first, second, |effector| effector >= cut, stream)
    }

    fn graft(&self, first: &Circuit, second: &Circuit, stream: &mut Stream) -> Circuit {
        let grafted = stream.below(self.effectors);
        self.spliced(first, second, |effector| effector == grafted, stream)
    }

    fn weights(&self, genes: &Circuit) -> Option<Vec<f32>> {
        Some(Wiring { circuits: vec![genes.clone()], joins: Vec::new() }.weights())
    }

    fn with_weights(&self, genes: &Circuit, weights: &[f32]) -> Option<Circuit> {
        Some(Self::changed(genes.clone(), |wiring| wiring.set_weights(weights)))
    }

    fn markings(&self, genes: &Circuit) -> Option<Vec<MarkedGene>> {
        Some(Wiring { circuits: vec![genes.clone()], joins: Vec::new() }.markings())
    }

    fn cross_aligned(&self, fitter: &Circuit, other: &Circuit, stream: &mut Stream) -> Circuit {
        Self::changed(fitter.clone(), |wiring| {
            wiring.inherit(&self.markings(other).unwrap_or_default(), stream)
        })
    }

    fn check(&self, genes: &Circuit) -> Result<(), String> {
        genes.check(&self.senses, self.effectors)?;
        let effectors = genes.0.iter().filter(|unit| unit.role.is_effector()).map(|unit| &unit.role);
        if !effectors.cloned().eq((0..self.effectors).map(Role::Effector)) {
            return Err(format!("this brain needs {} effectors, in order", self.effectors));
        }
        Ok(())
    }

    /// The sensors are first put in the body's order, one for each.
    fn develop(&self, genes: &Circuit) -> Result<Box<dyn Brain>, Rejection> {
        let others = genes.0.iter().filter(|it| !matches!(it.role, Role::Sensor(_)));
        let index_of = |tag| match &genes.0[genes.find(tag)?].role {
            Role::Sensor(sense) => self.senses.iter().position(|it| it == sense),
            _ => Some(self.senses.len() + others.clone().position(|it| it.tag == tag)?),
        };
        let sensor = |sense: &String| Unit { tag: 0, role: Role::Sensor(sense.clone()), inputs: Vec::new() };
        let mut circuit = Circuit(self.senses.iter().map(sensor).chain(others.clone().cloned()).collect());
        for (tag, unit) in (0..).zip(&mut circuit.0) {
            unit.tag = tag;
            for input in &mut unit.inputs {
                if let Source::Own(tag) = &mut input.from {
                    *tag = index_of(*tag).map_or(u16::MAX, |index| index as u16);
                }
            }
        }
        let part = Part { circuit: &circuit, parent: None, axes: self.effectors, mirrored: false };
        Ok(build(&self.settings, &[part], &Circuit::default(), true).brain)
    }
}
