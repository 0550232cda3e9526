//! Mutations of circuits that keep what works: weights move by steps of many sizes, and new links start weak.

use base::Stream;
use genome::weight;

use super::{Input, NeuralGraph, Wiring};

// How many changes of each kind one mutation makes, on average, whatever the size of the brain.
const WEIGHT_NUDGES: f32 = 3.0;
const TEMPO_CHANGES: f32 = 0.2;
const SYMMETRY_FLIPS: f32 = 0.05;
const DROPPED_LINKS: f32 = 0.05;
const ADDED_LINKS: f32 = 0.15;
/// The rate of changes to what a sensor reads or a neuron computes, as a share of Sims'.
const ROLE_RATE: f32 = 0.1;

/// The least and the greatest deviation of a nudge to a small weight. Each mutant draws its own, evenly in the logarithm.
const STEP: [f32; 2] = [0.12, 0.6];
/// The deviation of the logarithm of a change of frequency.
const TEMPO_STEP: f32 = 0.15;
/// The deviation of a new link's weight.
const WEAK: f32 = 0.15;
/// The share of new links that have the opposite weight in a mirrored part.
const ANTISYMMETRIC: f32 = 0.3;

impl NeuralGraph {
    pub(super) fn mutate_gently(
        &self,
        wiring: &mut Wiring,
        senses: &[String],
        rate: f32,
        stream: &mut Stream,
    ) {
        nudge_weights(wiring, rate, stream);
        let mut tempo = wiring.tempo();
        if let Some(tempo) = tempo.as_mut().filter(|_| stream.chance(TEMPO_CHANGES * rate)) {
            *tempo = (1.0 + *tempo) * libm::expf(TEMPO_STEP * stream.normal()) - 1.0;
        }
        if stream.chance(SYMMETRY_FLIPS * rate) {
            let mut inputs = wiring.free_inputs();
            let choice = stream.below(inputs.len());
            inputs.get_mut(choice).into_iter().for_each(|input| input.antisymmetric ^= true);
        }
        if stream.chance(DROPPED_LINKS * rate) {
            drop_weakest_link(wiring, stream);
        }
        if stream.chance(ADDED_LINKS * rate) {
            self.add_weak_link(wiring, senses, stream);
        }
        self.change_roles(wiring, senses, rate * ROLE_RATE, stream);
        self.repair(wiring, stream);
        // Last, so that a new oscillator takes the gait's frequency, and never gives the gait its own.
        if let Some(tempo) = tempo {
            wiring.set_tempo(tempo);
        }
    }

    /// Adds a weak input to a random unit. The source may be a new sensor or neuron.
    fn add_weak_link(&self, wiring: &mut Wiring, senses: &[String], stream: &mut Stream) {
        let mut open = wiring.addresses();
        open.retain(|&address| wiring.unit(address).inputs.len() < wiring.unit(address).role.most_inputs());
        let Some(&(reader, unit)) = open.get(stream.below(open.len())) else { return };
        self.add_spare_units(wiring, senses, stream);
        let input = Input::new(self.random_source(wiring, reader, stream), weight::random(WEAK, stream));
        let antisymmetric = stream.chance(ANTISYMMETRIC);
        wiring.circuits[reader].0[unit].inputs.push(Input { antisymmetric, ..input });
    }
}

fn nudge_weights(wiring: &mut Wiring, rate: f32, stream: &mut Stream) {
    let mut inputs = wiring.free_inputs();
    let probability = rate * WEIGHT_NUDGES / inputs.len() as f32;
    let step = STEP[0] * libm::powf(STEP[1] / STEP[0], stream.unit());
    for input in &mut inputs {
        if stream.chance(probability) {
            let change = stream.normal() * step * (1.0 + 0.5 * input.weight.abs());
            input.weight = weight::clamped(input.weight + change);
        }
    }
}

/// Drops the weakest input of a random unit that sums several.
fn drop_weakest_link(wiring: &mut Wiring, stream: &mut Stream) {
    let units = wiring.units_mut();
    let mut sums =
        Vec::from_iter(units.filter(|unit| unit.role.arity().count() > 1 && unit.inputs.len() > 1));
    let choice = stream.below(sums.len());
    if let Some(unit) = sums.get_mut(choice) {
        let size = |index: &usize| unit.inputs[*index].weight.abs();
        let weakest =
            (0..unit.inputs.len()).min_by(|a, b| size(a).total_cmp(&size(b))).expect("it has several");
        unit.inputs.remove(weakest);
    }
}
