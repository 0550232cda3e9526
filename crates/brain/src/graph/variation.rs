//! Makes and mutates circuits, in the steps of Sims (1994).

use base::Stream;
use genome::weight;

use super::circuit::AXES;
use super::wiring::Address;
use super::{Circuit, Control, Input, Mutation, NeuralGraph, Role, Source, Tag, Unit, Wiring};

// How many changes of each kind one mutation makes, on average, whatever the size of the brain.
const WEIGHT_NUDGES: f32 = 2.0;
const SIGN_FLIPS: f32 = 0.1;
const ROLE_CHANGES: f32 = 0.2;
const RETARGETINGS: f32 = 0.3;
const ARITY_CHANGES: f32 = 1.5;
const EFFECTOR_CHANGES: f32 = 0.1;

/// The share of new inputs that are constants.
const CONSTANTS: f32 = 0.25;

impl NeuralGraph {
    /// The units of a new node. They have no inputs until the wiring is repaired.
    pub fn new_local(&self, senses: &[String], stream: &mut Stream) -> Circuit {
        let mut circuit = Circuit::default();
        for _ in 0..3 {
            add_sensor(&mut circuit, senses, stream);
        }
        for _ in 0..1 + stream.below(3) {
            self.add_neuron(&mut circuit, false, stream);
        }
        for axis in 0..AXES {
            if axis == 0 || stream.chance(0.3) {
                add(&mut circuit, Role::Effector(axis), Vec::new(), stream);
            }
        }
        circuit
    }

    /// The units of a founder's central brain. They have no inputs until the wiring is repaired.
    pub fn new_central(&self, stream: &mut Stream) -> Circuit {
        let mut circuit = Circuit::default();
        for _ in 0..1 + stream.below(3) {
            self.add_neuron(&mut circuit, true, stream);
        }
        circuit
    }

    /// Mutates all of a creature's circuits, and repairs them.
    pub fn mutate(&self, wiring: &mut Wiring, senses: &[String], rate: f32, stream: &mut Stream) {
        if self.mutation == Mutation::Gentle {
            return self.mutate_gently(wiring, senses, rate, stream);
        }
        self.change_roles(wiring, senses, rate, stream);
        change_effectors(wiring, rate, stream);
        self.add_spare_units(wiring, senses, stream);
        self.change_inputs(wiring, rate, stream);
        self.repair(wiring, stream);
    }

    /// Adds a neuron and a sensor to each circuit. Repair drops them again unless an input is pointed at them.
    pub(super) fn add_spare_units(&self, wiring: &mut Wiring, senses: &[String], stream: &mut Stream) {
        let centre = wiring.centre();
        for (index, circuit) in wiring.circuits.iter_mut().enumerate() {
            self.add_neuron(circuit, index == centre, stream);
            if index != centre {
                add_sensor(circuit, senses, stream);
            }
        }
    }

    /// Gives every unit the inputs that it needs, redraws those whose source is gone, and drops the
    /// units on which no effector depends.
    pub fn repair(&self, wiring: &mut Wiring, stream: &mut Stream) {
        for (circuit, unit) in wiring.addresses() {
            let role = &wiring.circuits[circuit].0[unit].role;
            let (arity, most) = (role.arity(), role.most_inputs());
            let mut inputs = std::mem::take(&mut wiring.circuits[circuit].0[unit].inputs);
            let wanted = match inputs.len() {
                0 => arity.start() + stream.below(arity.clone().count().min(3)),
                present => present.clamp(*arity.start(), most),
            };
            inputs.resize_with(wanted, || self.random_input(wiring, circuit, stream));
            for input in &mut inputs {
                if input.from.tag().is_some() && wiring.resolve(circuit, input.from).is_empty() {
                    input.from = self.random_source(wiring, circuit, stream);
                }
            }
            wiring.circuits[circuit].0[unit].inputs = inputs;
        }
        let is_effector = |&address: &Address| wiring.unit(address).role.is_effector();
        let needed = wiring.upstream(wiring.addresses().into_iter().filter(is_effector).collect());
        for (circuit, needed) in wiring.circuits.iter_mut().zip(needed) {
            let mut needed = needed.into_iter();
            circuit.0.retain(|_| needed.next() == Some(true));
        }
    }

    pub(super) fn change_roles(
        &self,
        wiring: &mut Wiring,
        senses: &[String],
        rate: f32,
        stream: &mut Stream,
    ) {
        let per_unit = rate / wiring.addresses().len().max(1) as f32;
        for unit in wiring.units_mut() {
            if stream.chance(ROLE_CHANGES * per_unit) {
                match &mut unit.role {
                    Role::Sensor(sense) => sense.clone_from(&senses[stream.below(senses.len())]),
                    Role::Neuron(function) => *function = stream.pick(&self.neurons),
                    Role::Effector(_) => {}
                }
            }
        }
    }

    pub(super) fn change_inputs(&self, wiring: &mut Wiring, rate: f32, stream: &mut Stream) {
        let units = wiring.circuits.iter().flat_map(|circuit| &circuit.0);
        let per_input = rate / units.clone().map(|unit| unit.inputs.len()).sum::<usize>().max(1) as f32;
        let per_unit = rate / units.filter(|unit| unit.role.arity().count() > 1).count().max(1) as f32;
        for (circuit, unit) in wiring.addresses() {
            let arity = wiring.circuits[circuit].0[unit].role.arity();
            let mut inputs = std::mem::take(&mut wiring.circuits[circuit].0[unit].inputs);
            for input in &mut inputs {
                if stream.chance(WEIGHT_NUDGES * per_input) {
                    input.weight = weight::nudged(input.weight, stream);
                }
                if stream.chance(SIGN_FLIPS * per_input) {
                    input.weight = -input.weight;
                }
                if stream.chance(RETARGETINGS * per_input) {
                    input.from = self.random_source(wiring, circuit, stream);
                }
            }
            if arity.clone().count() > 1 && stream.chance(ARITY_CHANGES * per_unit) {
                if inputs.len() > *arity.start() && stream.chance(0.3) {
                    inputs.remove(stream.below(inputs.len()));
                } else if inputs.len() < *arity.end() {
                    let from = self.random_source(wiring, circuit, stream);
                    inputs.push(Input::new(from, weight::random(1.0, stream)));
                }
            }
            wiring.circuits[circuit].0[unit].inputs = inputs;
        }
    }

    fn random_input(&self, wiring: &Wiring, reader: usize, stream: &mut Stream) -> Input {
        Input::new(self.random_source(wiring, reader, stream), weight::random(1.5, stream))
    }

    /// Draws a source: first a circuit, with the reader's own the likeliest, and then a unit in that circuit.
    pub(super) fn random_source(&self, wiring: &Wiring, reader: usize, stream: &mut Stream) -> Source {
        use Source::*;
        let scopes: &[fn(Tag) -> Source] = match self.control {
            _ if reader == wiring.centre() => &[Own, Body, Body],
            Control::Central => &[Central],
            _ if self.neighbours => &[Own, Own, Own, Parent, Child, Central],
            _ => &[Own, Own, Own, Central],
        };
        let readable = |scope: &fn(Tag) -> Source| -> Vec<Source> {
            let units =
                wiring.scope(reader, scope(0)).into_iter().flat_map(|circuit| &wiring.circuits[circuit].0);
            units.filter(|unit| !unit.role.is_effector()).map(|unit| scope(unit.tag)).collect()
        };
        let choices: Vec<Vec<Source>> = scopes.iter().map(readable).filter(|it| !it.is_empty()).collect();
        if choices.is_empty() || stream.chance(CONSTANTS) {
            return Constant;
        }
        let scope = stream.below(choices.len());
        stream.pick(&choices[scope])
    }

    /// Whether a circuit may have another neuron.
    pub(super) fn has_room(&self, circuit: &Circuit, is_central: bool) -> bool {
        let banned = if is_central { Control::Distributed } else { Control::Central };
        self.control != banned
            && circuit.0.iter().filter(|it| it.role.is_neuron()).count() < self.most_neurons
    }

    pub(super) fn add_neuron(&self, circuit: &mut Circuit, is_central: bool, stream: &mut Stream) {
        if self.has_room(circuit, is_central) {
            add(circuit, Role::Neuron(stream.pick(&self.neurons)), Vec::new(), stream);
        }
    }
}

fn change_effectors(wiring: &mut Wiring, rate: f32, stream: &mut Stream) {
    let centre = wiring.centre();
    for circuit in &mut wiring.circuits[..centre] {
        if stream.chance(EFFECTOR_CHANGES * rate / centre as f32) {
            let effector = Role::Effector(stream.below(AXES));
            match circuit.0.iter().position(|unit| unit.role == effector) {
                Some(present) => drop(circuit.0.remove(present)),
                None => _ = add(circuit, effector, Vec::new(), stream),
            }
        }
    }
}

pub(super) fn add_sensor(circuit: &mut Circuit, senses: &[String], stream: &mut Stream) {
    if let Some(sense) = senses.get(stream.below(senses.len())) {
        let role = Role::Sensor(sense.clone());
        if circuit.0.iter().all(|unit| unit.role != role) {
            add(circuit, role, Vec::new(), stream);
        }
    }
}

pub(super) fn add(circuit: &mut Circuit, role: Role, inputs: Vec<Input>, stream: &mut Stream) -> Tag {
    let mut tags = std::iter::repeat_with(|| stream.bits() as Tag);
    let tag = tags.find(|&tag| circuit.0.iter().all(|unit| unit.tag != tag)).expect("the draws never end");
    circuit.0.push(Unit { tag, role, inputs });
    tag
}
