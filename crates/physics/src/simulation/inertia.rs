//! The inertia that a motor or a spring feels.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Simulation;
use crate::dispatch::dispatch;
use crate::dynamics::{self, Dynamics};
use crate::solver::Gradients;
use crate::step_context::StepContext;
use crate::{Transmission, model::Model};

/// A step so short, in seconds, that dampers and springs add nothing to the inertia.
const INSTANT: f32 = 1e-12;

impl Simulation {
    /// For each of `transmissions`: the inertia that a force along it feels in the present pose, with every joint
    /// free. This is the reciprocal of MuJoCo's `invweight`, and it is infinite where nothing can move.
    pub fn effective_inertias(&self, transmissions: &[Transmission]) -> Vec<f32> {
        let mut model = Model::clone(&self.model);
        model.set_timestep(INSTANT);
        let mut whole = self.clone();
        whole.complete_frames();
        let step = StepContext { model: &model, state: &whole.state, frames: &whole.frames };
        dispatch!(self.simd_level, simd => inertias(simd, step, transmissions))
    }
}

#[simd]
fn inertias<S: Simd>(simd: S, step: StepContext, transmissions: &[Transmission]) -> Vec<f32> {
    let (model, mut dynamics, mut inertias) = (step.model, Dynamics::new(step.model), Vec::new());
    dynamics::factor(simd, step, &mut dynamics);
    for &transmission in transmissions {
        let inverse = if let Transmission::Joint { joint, axis } = transmission {
            let responses = &dynamics.responses[model.link(model.link_of(joint)).responses.clone()];
            let entries = responses.iter().filter_map(|it| it.k.get(axis)).flat_map(|block| block.0);
            entries.fold(0.0, |sum, entry| sum + entry * entry)
        } else {
            Gradients::default().of_transmission(simd, step, &dynamics, transmission).inverse_mass
        };
        inertias.push(1.0 / inverse);
    }
    inertias
}
