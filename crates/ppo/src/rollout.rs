//! Plays episodes with a policy that explores, and works out the advantage of each decision.

use base::Stream;
use fearless_simd::{Level, dispatch};

use crate::loss::{ActorCritic, Sample};
use crate::moments::Moments;
use crate::{Ending, Ppo, Practice, Step, standardised, standardising_factor};

/// The state of play, which lasts from one rollout to the next.
pub(crate) struct Explorer {
    /// The moments of each input.
    pub inputs: Vec<Moments>,
    /// The moments of the discounted return, by whose standard deviation rewards are divided.
    returns: Moments,
    /// For each episode: the discounted sum of its rewards so far.
    discounted: Vec<f64>,
    /// For each episode: the decision that is due. There are none before the first rollout.
    due: Vec<Sample>,
}

impl Explorer {
    pub(crate) fn new(inputs: Vec<Moments>, episodes: usize) -> Self {
        Self { inputs, returns: Moments::default(), discounted: vec![0.0; episodes], due: Vec::new() }
    }

    /// The samples of one rollout, by step and then by episode.
    pub(crate) fn collect<P: Practice>(
        &mut self,
        model: &mut ActorCritic,
        practice: &mut P,
        settings: &Ppo,
        stream: &mut Stream,
    ) -> Result<Vec<Sample>, P::Error> {
        let (level, episodes) = (Level::new(), settings.episodes);
        if self.due.is_empty() {
            (0..episodes).for_each(|episode| practice.reset(episode));
            self.observe(model, practice);
        }
        let (mut samples, mut steps) = (Vec::with_capacity(settings.batch() + episodes), Vec::new());
        for _ in 0..settings.rollout {
            dispatch!(level, simd => model.act(simd, &mut self.due, stream));
            let actions = self.due.iter().flat_map(|it| &it.actions).map(|it| it.clamp(-1.0, 1.0));
            let mut taken = practice.step(&Vec::from_iter(actions))?;
            self.scale_rewards(&mut taken, settings.discount);
            for (episode, step) in taken.iter_mut().enumerate().filter(|it| it.1.ending.is_some()) {
                if step.ending == Some(Ending::Truncated) {
                    let mut last = [read(model, practice, episode)];
                    self.standardise(&mut last);
                    dispatch!(level, simd => model.evaluate(simd, &mut last));
                    step.reward += settings.discount * f64::from(last[0].value);
                }
                self.discounted[episode] = 0.0;
                practice.reset(episode);
            }
            samples.append(&mut self.due);
            steps.append(&mut taken);
            self.observe(model, practice);
        }
        samples.extend_from_slice(&self.due);
        for samples in samples.chunks_mut(settings.minibatch) {
            dispatch!(level, simd => model.evaluate(simd, samples));
        }
        estimate_advantages(&mut samples, &steps, settings);
        samples.truncate(steps.len());
        Ok(samples)
    }

    /// Reads what each episode's next decision is based on, and counts that in the moments.
    fn observe(&mut self, model: &ActorCritic, practice: &mut impl Practice) {
        let mut due =
            Vec::from_iter((0..self.discounted.len()).map(|episode| read(model, practice, episode)));
        let rows = Vec::from_iter(due.iter().flat_map(|it| it.inputs.chunks(self.inputs.len().max(1))));
        for (input, moments) in self.inputs.iter_mut().enumerate().filter(|it| model.usage.inputs[it.0]) {
            moments.add(rows.iter().map(|row| f64::from(row[input])));
        }
        self.standardise(&mut due);
        self.due = due;
    }

    fn standardise(&self, samples: &mut [Sample]) {
        let scales = Vec::from_iter(
            self.inputs.iter().map(|it| (it.mean as f32, standardising_factor(it.variance as f32))),
        );
        for row in samples.iter_mut().flat_map(|it| it.inputs.chunks_mut(scales.len().max(1))) {
            row.iter_mut()
                .zip(&scales)
                .for_each(|(input, &(mean, factor))| *input = standardised(*input, mean, factor));
        }
    }

    fn scale_rewards(&mut self, steps: &mut [Step], discount: f64) {
        // A larger reward would take the variance beyond single precision.
        steps.iter_mut().for_each(|step| step.reward = step.reward.clamp(-1e12, 1e12));
        self.discounted.iter_mut().zip(&*steps).for_each(|(sum, step)| *sum = *sum * discount + step.reward);
        self.returns.add(self.discounted.iter().copied());
        let factor = standardising_factor(self.returns.variance as f32);
        steps.iter_mut().for_each(|step| step.reward = standardised(step.reward as f32, 0.0, factor).into());
    }
}

/// A sample that has only an episode's raw inputs.
fn read(model: &ActorCritic, practice: &mut impl Practice, episode: usize) -> Sample {
    let mut inputs = vec![0.0; model.usage.copies() * model.shape.inputs];
    practice.observe(episode, &mut inputs);
    // The last readings of a simulation that is running away must not spoil the moments.
    inputs.iter_mut().for_each(|it| *it = if it.abs() < 1e9 { *it } else { 0.0 });
    Sample { inputs, ..Sample::default() }
}

/// Generalised advantage estimation (Schulman et al. 2016). After the samples of the `steps` come those that are due next.
fn estimate_advantages(samples: &mut [Sample], steps: &[Step], settings: &Ppo) {
    let (discount, lambda) = (settings.discount as f32, settings.lambda as f32);
    for (index, step) in steps.iter().enumerate().rev() {
        let next = &samples[index + settings.episodes];
        let future =
            if step.ending.is_some() { 0.0 } else { discount * (next.value + lambda * next.advantage) };
        samples[index].advantage = step.reward as f32 + future - samples[index].value;
    }
}
