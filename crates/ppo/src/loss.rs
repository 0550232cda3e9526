//! An actor and a critic, and the gradient of PPO's loss by their parameters.
//!
//! With `r` the ratio of an action's probability to what it was when the action was taken, `A` its advantage, `V` the critic's
//! value, `R` its target and `H` the entropy, the loss is the mean over a minibatch of
//! `−min(r A, clamp(r, 1 − clip, 1 + clip) A) + value · (V − R)² − entropy · H`.
//!
//! Where copies of the policy act together, their actions count as one action, and `V` is the mean of their values.

use std::ops::Range;

use base::Stream;
use fearless_simd::Simd;

use crate::matrix::{LANES, Matrix};
use crate::network::Network;
use crate::{Policy, Ppo, Shape, Usage};

/// One decision, and what came of it.
#[derive(Clone, Default)]
pub(crate) struct Sample {
    /// The standardised inputs of each copy.
    pub inputs: Vec<f32>,
    /// The actions of each copy, before they were clipped.
    pub actions: Vec<f32>,
    /// The logarithm of the actions' probability density, but for a constant.
    pub log_density: f32,
    pub value: f32,
    pub advantage: f32,
}

pub(crate) struct ActorCritic {
    pub parameters: Vec<f32>,
    pub shape: Shape,
    pub usage: Usage,
    actor: Network,
    critic: Network,
    log_deviations: Range<usize>,
    /// A row for each copy in each sample: its inputs, and the loss's derivatives by a network's outputs.
    inputs: Matrix,
    slopes: Matrix,
}

impl ActorCritic {
    /// The networks of a policy. If that is untrained they are random, and explore with this standard deviation.
    pub(crate) fn new(
        shape: Shape,
        usage: Usage,
        policy: &Policy,
        exploration: f64,
        stream: &mut Stream,
    ) -> Self {
        let mut parameters = vec![0.0; shape.outputs.next_multiple_of(LANES)];
        let [actor, critic] =
            [shape.outputs, 1].map(|outputs| Network::new(shape.layers(outputs), &mut parameters));
        let log_deviations = 0..shape.outputs;
        if policy.is_trained() {
            let indices = actor.indices().chain(log_deviations.clone()).chain(critic.indices());
            let numbers = policy.actor.iter().chain(&policy.log_deviations).chain(&policy.critic);
            indices.zip(numbers).for_each(|(index, &number)| parameters[index] = number);
        } else {
            actor.initialise(&mut parameters, 0.01, stream);
            critic.initialise(&mut parameters, 1.0, stream);
            parameters[log_deviations.clone()].fill(libm::log(exploration) as f32);
        }
        let (inputs, slopes) = Default::default();
        Self { parameters, shape, usage, actor, critic, log_deviations, inputs, slopes }
    }

    /// A policy that has these networks, and no means or variances yet.
    pub(crate) fn policy(&self) -> Policy {
        let numbers = |network: &Network| network.indices().map(|it| self.parameters[it]).collect();
        let log_deviations = self.parameters[self.log_deviations.clone()].to_vec();
        Policy {
            actor: numbers(&self.actor),
            critic: numbers(&self.critic),
            log_deviations,
            ..Policy::default()
        }
    }

    /// Makes both networks ignore an input, until they learn otherwise.
    pub(crate) fn disconnect(&mut self, input: usize) {
        [&self.actor, &self.critic].into_iter().for_each(|it| it.disconnect(&mut self.parameters, input));
    }

    fn load<'a>(&mut self, samples: impl ExactSizeIterator<Item = &'a Sample>) {
        let (width, copies) = (self.shape.inputs, self.usage.copies());
        self.inputs.clear(samples.len() * copies, width);
        let given = samples.flat_map(|it| (0..copies).map(move |copy| &it.inputs[copy * width..][..width]));
        self.inputs.rows_mut().zip(given).for_each(|(row, inputs)| row[..width].copy_from_slice(inputs));
    }

    /// The logarithm of each action's standard deviation, and the standard deviation.
    fn deviations(&self) -> Vec<[f32; 2]> {
        self.parameters[self.log_deviations.clone()].iter().map(|&it| [it, libm::expf(it)]).collect()
    }

    /// Fills in the value of each of some samples, from its inputs.
    #[inline(always)]
    pub(crate) fn evaluate<S: Simd>(&mut self, simd: S, samples: &mut [Sample]) {
        self.load(samples.iter());
        let (copies, mut values) =
            (self.usage.copies(), self.critic.forward(simd, &self.parameters, &self.inputs).rows());
        for sample in samples {
            sample.value = values.by_ref().take(copies).map(|it| it[0]).sum::<f32>() / copies as f32;
        }
    }

    /// Draws the actions of each of some samples, from its inputs.
    #[inline(always)]
    pub(crate) fn act<S: Simd>(&mut self, simd: S, samples: &mut [Sample], stream: &mut Stream) {
        self.load(samples.iter());
        let deviations = self.deviations();
        let mut means = self.actor.forward(simd, &self.parameters, &self.inputs).rows();
        for Sample { actions, log_density, .. } in samples {
            (*actions, *log_density) = (Vec::with_capacity(self.usage.copies() * deviations.len()), 0.0);
            for (used, means) in self.usage.outputs.iter().zip(&mut means) {
                for ((&is_used, mean), [log_deviation, deviation]) in used.iter().zip(means).zip(&deviations)
                {
                    let noise = if is_used { stream.normal() } else { 0.0 };
                    *log_density -= if is_used { 0.5 * noise * noise + log_deviation } else { 0.0 };
                    actions.push(mean + deviation * noise);
                }
            }
        }
    }

    /// Fills in the gradient of the loss on a minibatch.
    #[inline(always)]
    pub(crate) fn gradient<S: Simd>(
        &mut self,
        simd: S,
        samples: &[&Sample],
        settings: &Ppo,
        gradient: &mut [f32],
    ) {
        gradient.fill(0.0);
        self.load(samples.iter().copied());
        self.add_actor_gradient(simd, samples, settings, gradient);

        let (copies, weight) = (self.usage.copies(), settings.value as f32 / samples.len() as f32);
        self.slopes.clear(samples.len() * copies, 1);
        let mut values = self.critic.forward(simd, &self.parameters, &self.inputs).rows();
        let mut slopes = self.slopes.rows_mut();
        for sample in samples {
            let value = values.by_ref().take(copies).map(|it| it[0]).sum::<f32>() / copies as f32;
            let slope = weight * 2.0 * (value - (sample.value + sample.advantage)) / copies as f32;
            slopes.by_ref().take(copies).for_each(|row| row[0] = slope);
        }
        self.critic.backward(simd, &self.parameters, [&self.inputs, &self.slopes], gradient);
    }

    #[inline(always)]
    fn add_actor_gradient<S: Simd>(
        &mut self,
        simd: S,
        samples: &[&Sample],
        settings: &Ppo,
        gradient: &mut [f32],
    ) {
        let (outputs, deviations, share) =
            (self.shape.outputs, self.deviations(), 1.0 / samples.len() as f32);
        let used = self.usage.outputs.iter().flatten().enumerate().filter(|it| *it.1);
        let used = Vec::from_iter(used.map(|(action, _)| (action, action / outputs, action % outputs)));
        let copies = self.usage.copies();
        self.slopes.clear(samples.len() * copies, outputs);
        let means = self.actor.forward(simd, &self.parameters, &self.inputs);
        let (stride, mut scores) = (means.stride, vec![0.0; used.len()]);
        let rows = means.values.chunks(copies * stride).zip(self.slopes.values.chunks_mut(copies * stride));
        for ((sample, advantage), (means, slopes)) in
            samples.iter().zip(standardised_advantages(samples)).zip(rows)
        {
            let mut log_density = 0.0;
            for (score, &(action, copy, output)) in scores.iter_mut().zip(&used) {
                *score = (sample.actions[action] - means[copy * stride + output]) / deviations[output][1];
                log_density -= 0.5 * *score * *score + deviations[output][0];
            }
            // A ratio beyond e²⁰ could only overflow.
            let ratio = libm::expf((log_density - sample.log_density).min(20.0));
            let is_clipped = (ratio - 1.0) * advantage.signum() > settings.clip as f32;
            let by_log_density = if is_clipped { 0.0 } else { -ratio * advantage * share };
            for (score, &(_, copy, output)) in scores.iter().zip(&used) {
                slopes[copy * stride + output] = by_log_density * score / deviations[output][1];
                gradient[self.log_deviations.start + output] +=
                    by_log_density * (score * score - 1.0) - settings.entropy as f32 * share;
            }
        }
        self.actor.backward(simd, &self.parameters, [&self.inputs, &self.slopes], gradient);
    }
}

/// The samples' advantages, with a mean of 0 and a standard deviation of 1. A lone advantage stays as it is.
fn standardised_advantages<'a>(samples: &'a [&Sample]) -> impl Iterator<Item = f32> + 'a {
    let (advantages, count) = (samples.iter().map(|it| it.advantage), samples.len() as f32);
    let mean = advantages.clone().sum::<f32>() / count;
    let deviation =
        (advantages.clone().map(|it| (it - mean) * (it - mean)).sum::<f32>() / (count - 1.0)).sqrt();
    advantages.map(move |it| if count > 1.0 { (it - mean) / (deviation + 1e-8) } else { it })
}

#[cfg(test)]
mod tests;
