//! A creature's weights as numbers to tune. Oscillators with a fixed frequency are tuned together, since a gait
//! depends on their keeping in step.

use genome::weight;

use super::{Input, Role, Source, Unit, Wiring};

impl Wiring {
    /// Every weight that is tuned alone, and then the shared tempo if there is one.
    pub fn weights(&mut self) -> Vec<f32> {
        let tempo = self.tempo();
        self.free_inputs().into_iter().map(|input| input.weight).chain(tempo).collect()
    }

    /// Sets what [`Wiring::weights`] gives. Oscillators whose frequencies differ keep their differences.
    pub fn set_weights(&mut self, weights: &[f32]) {
        let mut weights = weights.iter().copied().map(weight::clamped);
        self.free_inputs().into_iter().zip(&mut weights).for_each(|(input, weight)| input.weight = weight);
        if let Some((new, old)) = weights.next().zip(self.tempo()) {
            for tempo in self.tempos() {
                *tempo = weight::clamped(*tempo + (new - old));
            }
        }
    }

    /// The first fixed frequency of an oscillator, less 1 Hz.
    pub(super) fn tempo(&self) -> Option<f32> {
        let mut units = self.circuits.iter().flat_map(|circuit| &circuit.0);
        units.find(|unit| has_tempo(unit)).map(|unit| unit.inputs[0].weight)
    }

    pub(super) fn set_tempo(&mut self, tempo: f32) {
        self.tempos().for_each(|own| *own = weight::clamped(tempo));
    }

    fn tempos(&mut self) -> impl Iterator<Item = &mut f32> {
        self.units_mut().filter(|unit| has_tempo(unit)).map(|unit| &mut unit.inputs[0].weight)
    }

    /// Every input but those that fix a frequency.
    pub(super) fn free_inputs(&mut self) -> Vec<&mut Input> {
        let units = self.units_mut().map(|unit| (usize::from(has_tempo(unit)), unit));
        units.flat_map(|(fixed, unit)| &mut unit.inputs[fixed..]).collect()
    }

    pub(super) fn units_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.circuits.iter_mut().flat_map(|circuit| &mut circuit.0)
    }
}

pub(super) fn has_tempo(unit: &Unit) -> bool {
    matches!(unit.role, Role::Neuron(function) if function.oscillates())
        && unit.inputs.first().is_some_and(|input| input.from == Source::Constant)
}
