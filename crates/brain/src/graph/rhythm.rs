//! Circuits that move a joint from the start: a central pattern generator, which the direction of a landmark can steer.

use base::Stream;
use genome::weight;

use super::variation::add;
use super::{Circuit, Control, Function, Input, NeuralGraph, Role, Source, Tag, Unit, Wiring};

// What a founder's genes are drawn from. A single number is a deviation about zero.
const FREQUENCY: [f32; 2] = [0.6, 2.0];
const AMPLITUDE: [f32; 2] = [0.4, 1.0];
/// The greatest lag behind the parent part, in half cycles.
const LAG: f32 = 0.6;
/// The deviation of a joint's middle position, and of how far steering shifts that position.
const OFFSET: f32 = 0.3;
/// The deviation of how far steering changes an amplitude, and of the speed of a wheel.
const GAIN: f32 = 0.7;
/// The weight of a direction into its central neuron, which thus saturates about 45° off.
const RELAY_WEIGHT: f32 = 2.0;

/// The tags of the sensors of a [`Bearing`], and of the central neurons that pass them on. All creatures share them, so
/// that a limb which is grafted onto another body still finds them.
const STEERING_TAGS: [Tag; 3] = [0, 1, 2];

/// The senses for the direction of a landmark: ahead, to the left and above.
pub type Bearing = [String; 3];

/// What a joint steers by: how far the landmark is ahead, and how far to the side.
type Steering = [Input; 2];

/// The joints by which the parts that grow from one node are attached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joints {
    /// The most degrees of freedom that any of the joints has.
    pub axes: usize,
    /// Whether any of the joints swings to and fro. A wheel does not, and has no use for a rhythm.
    pub swings: bool,
}

impl NeuralGraph {
    /// Gives each node an effector for each axis of its `joints`, and no other. New effectors' weights are scaled by
    /// `weight_scale`. All oscillators then share one frequency.
    pub fn drive_joints(
        &self,
        wiring: &mut Wiring,
        joints: &[Joints],
        bearing: Option<&Bearing>,
        weight_scale: f32,
        stream: &mut Stream,
    ) {
        let tempo = wiring.tempo().unwrap_or_else(|| stream.between(FREQUENCY[0], FREQUENCY[1]) - 1.0);
        for (node, &Joints { axes, swings }) in joints.iter().enumerate() {
            wiring.circuits[node].0.retain(|unit| !matches!(unit.role, Role::Effector(axis) if axis >= axes));
            for role in (0..axes).map(Role::Effector) {
                if wiring.circuits[node].0.iter().all(|unit| unit.role != role) {
                    let steering = bearing.map(|bearing| self.steering(wiring, node, bearing, stream));
                    let mut inputs = self.motor_inputs(wiring, node, swings, steering, stream);
                    inputs.iter_mut().for_each(|input| input.weight *= weight_scale);
                    add(&mut wiring.circuits[node], role, inputs, stream);
                }
            }
        }
        wiring.set_tempo(tempo);
    }

    /// The inputs of a new effector: an offset, the steering, and a rhythm in which left and right move together or in turn.
    fn motor_inputs(
        &self,
        wiring: &mut Wiring,
        node: usize,
        swings: bool,
        steering: Option<Steering>,
        stream: &mut Stream,
    ) -> Vec<Input> {
        let deviation = if swings { OFFSET } else { GAIN };
        let mut inputs = vec![Input::new(Source::Constant, weight::random(deviation, stream))];
        inputs.extend(weighted(steering, deviation, stream));
        if swings && let Some(oscillator) = self.oscillator(wiring, node, steering, stream) {
            let amplitude = stream.between(AMPLITUDE[0], AMPLITUDE[1]);
            inputs.push(Input { antisymmetric: stream.chance(0.5), ..Input::new(oscillator, amplitude) });
        }
        inputs
    }

    /// Adds an oscillator with a random phase, whose amplitude the steering changes, if the settings allow one.
    fn oscillator(
        &self,
        wiring: &mut Wiring,
        node: usize,
        steering: Option<Steering>,
        stream: &mut Stream,
    ) -> Option<Source> {
        let is_central = self.control == Control::Central;
        let home = if is_central { wiring.centre() } else { node };
        let circuit = &mut wiring.circuits[home];
        let may_add = |circuit: &Circuit, function| {
            self.neurons.contains(&function) && self.has_room(circuit, is_central)
        };
        let function =
            [Function::OscillateWave, Function::OscillateSaw].into_iter().find(|&it| may_add(circuit, it))?;
        let inputs = vec![
            Input::new(Source::Constant, 0.0),
            Input::new(Source::Constant, stream.between(-1.0, 1.0)),
            Input::new(Source::Depth, stream.between(-LAG, LAG)),
        ];
        let (index, tag) = (circuit.0.len(), add(circuit, Role::Neuron(function), inputs, stream));
        if steering.is_some() && may_add(circuit, Function::Weighted) {
            let inputs = weighted(steering, GAIN, stream);
            let gain = add(circuit, Role::Neuron(Function::Weighted), inputs, stream);
            circuit.0[index].inputs.push(Input::new(Source::Own(gain), 1.0));
        }
        Some(if is_central { Source::Central(tag) } else { Source::Own(tag) })
    }

    /// Adds whatever is missing of the path to a node from the landmark. The path runs from the root through the central
    /// brain, since a limb's own sensors swing with the limb. With no central brain, those sensors must serve.
    fn steering(&self, wiring: &mut Wiring, node: usize, bearing: &Bearing, stream: &mut Stream) -> Steering {
        let ([ahead, aside, above], centre) = (STEERING_TAGS, wiring.centre());
        let has_relays =
            wiring.circuits[centre].find(ahead).and(wiring.circuits[centre].find(aside)).is_some();
        let is_relayed = has_relays
            || self.neurons.contains(&Function::Weighted)
                && self.control != Control::Distributed
                && wiring.circuits[centre].0.len() + 2 <= self.most_neurons;
        let sensing = &mut wiring.circuits[if is_relayed { 0 } else { node }];
        for (tag, sense) in STEERING_TAGS.into_iter().zip(bearing) {
            ensure(sensing, tag, Role::Sensor(sense.clone()), Vec::new());
        }
        if !is_relayed {
            return [ahead, aside].map(|tag| Input::new(Source::Own(tag), 1.0));
        }
        // A body may come to rest nose up or nose down.
        let read = |tag, weight| Input::new(Source::Body(tag), weight);
        let inputs = vec![read(ahead, RELAY_WEIGHT), read(above, weight::random(1.0, stream))];
        let central = &mut wiring.circuits[centre];
        ensure(central, ahead, Role::Neuron(Function::Weighted), inputs);
        ensure(central, aside, Role::Neuron(Function::Weighted), vec![read(aside, RELAY_WEIGHT)]);
        let relay = |tag| Input::new(Source::Central(tag), 1.0);
        [relay(ahead), Input { antisymmetric: true, ..relay(aside) }]
    }
}

fn weighted(steering: Option<Steering>, deviation: f32, stream: &mut Stream) -> Vec<Input> {
    let inputs = steering.into_iter().flatten();
    inputs.map(|input| Input { weight: weight::random(deviation, stream), ..input }).collect()
}

fn ensure(circuit: &mut Circuit, tag: Tag, role: Role, inputs: Vec<Input>) {
    if circuit.0.iter().all(|unit| unit.tag != tag) {
        circuit.0.push(Unit { tag, role, inputs });
    }
}
