//! Copies circuits into the parts of a grown body, and runs the result.

use std::ops::Range;

use base::{Diagram, Link, Stream, word_for};

use super::wiring::Address;
use super::{Circuit, Function, NeuralGraph, Role, Source, Wiring};
use crate::dataflow::{Dataflow, Transcript, Value};
use crate::{Brain, scramble_weights};

/// What a brain needs to know of one part of a body.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// The circuit of the node that the part grew from.
    pub circuit: &'a Circuit,
    /// The index of the parent part, which comes earlier.
    pub parent: Option<usize>,
    /// The degrees of freedom of the part's joint with its parent.
    pub axes: usize,
    /// Whether the part is the mirror image of what its node describes.
    pub mirrored: bool,
}

/// A brain, and what its body must connect it to. Units on which no motor depends are left out.
pub struct Grown {
    /// The brain, in its starting state.
    pub brain: Box<dyn Brain>,
    /// For each number that the brain reads: the part, and the name of the sense.
    pub sensors: Vec<(usize, String)>,
    /// For each number that the brain writes: the part, and the axis of its joint.
    pub effectors: Vec<(usize, usize)>,
}

#[derive(Clone, Default)]
struct Network {
    /// The constant 1, the sensors, and the neurons.
    values: Vec<f32>,
    neurons: Vec<Neuron>,
    effectors: Vec<Range<usize>>,
    terms: Vec<Term>,
    updates: usize,
}

#[derive(Clone)]
struct Neuron {
    function: Function,
    terms: Range<usize>,
    state: f32,
    next: f32,
}

/// One weighted value, which adds to one input of a unit.
#[derive(Clone, Copy)]
struct Term {
    value: usize,
    input: usize,
    weight: f32,
}

/// Makes the brain of a body.
pub fn grow(settings: &NeuralGraph, parts: &[Part], central: &Circuit) -> Grown {
    build(settings, parts, central, false)
}

/// Makes the brain of a body. With `all_sensors`, even the sensors that nothing reads are kept.
pub(super) fn build(settings: &NeuralGraph, parts: &[Part], central: &Circuit, all_sensors: bool) -> Grown {
    let wiring = Wiring {
        circuits: parts.iter().map(|part| part.circuit).chain([central]).cloned().collect(),
        joins: parts.iter().enumerate().filter_map(|(index, part)| Some((part.parent?, index))).collect(),
    };
    let (mut effectors, mut sinks) = (Vec::new(), Vec::new());
    for address @ (part, _) in wiring.addresses() {
        if let Role::Effector(axis) = wiring.unit(address).role
            && axis < parts[part].axes
        {
            effectors.push((part, axis));
            sinks.push(address);
        }
    }
    let is_kept = |&address: &Address| all_sensors && matches!(wiring.unit(address).role, Role::Sensor(_));
    let needed =
        wiring.upstream(wiring.addresses().into_iter().filter(is_kept).chain(sinks.clone()).collect());
    let (mut sensors, mut sensed, mut neurons) = (Vec::new(), Vec::new(), Vec::new());
    let is_needed = |&(circuit, index): &Address| needed[circuit][index];
    for address @ (part, _) in wiring.addresses().into_iter().filter(is_needed) {
        match &wiring.unit(address).role {
            Role::Sensor(sense) => {
                sensors.push((part, sense.clone()));
                sensed.push(address);
            }
            Role::Neuron(function) => neurons.push((address, *function)),
            Role::Effector(_) => {}
        }
    }

    let mut slots: Vec<Vec<usize>> = needed.iter().map(|circuit| vec![0; circuit.len()]).collect();
    for (slot, (circuit, index)) in (1..).zip(sensed.into_iter().chain(neurons.iter().map(|it| it.0))) {
        slots[circuit][index] = slot;
    }
    let mut network = Network { values: vec![1.0], updates: settings.updates, ..Network::default() };
    network.values.resize(1 + sensors.len() + neurons.len(), 0.0);
    for (address, function) in neurons {
        let terms = network.connect(&wiring, parts, &slots, address);
        network.neurons.push(Neuron { function, terms, state: 0.0, next: 0.0 });
    }
    network.effectors =
        sinks.into_iter().map(|address| network.connect(&wiring, parts, &slots, address)).collect();
    Grown { brain: Box::new(network), sensors, effectors }
}

impl Network {
    fn connect(
        &mut self,
        wiring: &Wiring,
        parts: &[Part],
        slots: &[Vec<usize>],
        (circuit, index): Address,
    ) -> Range<usize> {
        let (start, part) = (self.terms.len(), parts.get(circuit));
        let depth = std::iter::successors(part.and_then(|it| it.parent), |&it| parts[it].parent).count();
        for (input, link) in wiring.circuits[circuit].0[index].inputs.iter().enumerate() {
            let (values, factor): (Vec<usize>, _) = match link.from {
                Source::Constant => (vec![0], 1.0),
                Source::Depth => (vec![0], depth as f32),
                source => {
                    let units = wiring.resolve(circuit, source).into_iter();
                    (units.map(|(circuit, index)| slots[circuit][index]).collect(), 1.0)
                }
            };
            let sign = if link.antisymmetric && part.is_some_and(|it| it.mirrored) { -1.0 } else { 1.0 };
            let weight = sign * factor * link.weight / values.len() as f32;
            // Only sums have more than four inputs.
            self.terms.extend(values.into_iter().map(|value| Term { value, input: input % 4, weight }));
        }
        start..self.terms.len()
    }
}

impl Brain for Network {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.values[1..][..sensors.len()].copy_from_slice(sensors);
        let dt = period / self.updates as f32;
        // All neurons update at once, so copies of a circuit behave alike whatever their order.
        for _ in 0..self.updates {
            for neuron in &mut self.neurons {
                let inputs = gather(&self.terms[neuron.terms.clone()], &self.values);
                neuron.next = neuron.function.apply(inputs, &mut neuron.state, dt);
            }
            for (value, neuron) in self.values[1 + sensors.len()..].iter_mut().zip(&self.neurons) {
                *value = neuron.next;
            }
        }
        for (effector, terms) in effectors.iter_mut().zip(&self.effectors) {
            *effector = gather(&self.terms[terms.clone()], &self.values).iter().sum::<f32>().clamp(-1.0, 1.0);
        }
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let outputs = Vec::from_iter(self.neurons.iter().map(|_| flow.memory(0.0)));
        let memories = Vec::from_iter(self.neurons.iter().map(|_| flow.memory(0.0)));
        let mut states = Vec::from_iter(memories.iter().map(|it| it.value));
        let mut values = [&[flow.constant(1.0)], sensors].concat();
        values.extend(outputs.iter().map(|it| it.value));
        let gather = |terms: &Range<usize>, values: &[Value<'a>]| {
            let mut inputs = [flow.constant(0.0); 4];
            self.terms[terms.clone()]
                .iter()
                .for_each(|it| inputs[it.input] = inputs[it.input] + values[it.value] * it.weight);
            inputs
        };
        for _ in 0..self.updates {
            let update = |(neuron, state): (&Neuron, _)| {
                neuron.function.transcribe(
                    gather(&neuron.terms, &values),
                    state,
                    period / self.updates as f32,
                )
            };
            let next = Vec::from_iter(self.neurons.iter().zip(&mut states).map(update));
            values[1 + sensors.len()..].copy_from_slice(&next);
        }
        for (memory, &value) in
            outputs.iter().chain(&memories).zip(values[1 + sensors.len()..].iter().chain(&states))
        {
            memory.store(value);
        }
        let sums =
            self.effectors.iter().map(|terms| gather(terms, &values)).map(|[a, b, c, d]| a + b + c + d);
        Ok(sums.map(|sum| sum.clamp(-1.0, 1.0)).collect())
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn is_deterministic(&self) -> bool {
        true
    }

    fn neurons(&self) -> &[f32] {
        &self.values[self.values.len() - self.neurons.len()..]
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        scramble_weights(self.terms.iter_mut().map(|term| &mut term.weight), stream)
    }

    fn diagram(&self) -> Diagram {
        let sinks = self.neurons.iter().map(|neuron| &neuron.terms).chain(&self.effectors);
        let links = (self.values.len() - self.neurons.len()..).zip(sinks).flat_map(|(to, terms)| {
            self.terms[terms.clone()].iter().map(move |term| Link::weighted(term.value, to, term.weight))
        });
        let nodes = self.neurons.iter().map(|it| word_for(it.function)).collect();
        Diagram { nodes, links: links.collect() }
    }
}

#[inline]
fn gather(terms: &[Term], values: &[f32]) -> [f32; 4] {
    let mut inputs = [0.0; 4];
    for term in terms {
        inputs[term.input] += term.weight * values[term.value];
    }
    inputs
}
