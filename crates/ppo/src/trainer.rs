//! PPO's loop: a rollout, and then some epochs of descent on what it gathered.

use base::Stream;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::adam::Adam;
use crate::loss::{ActorCritic, Sample};
use crate::moments::Moments;
use crate::rollout::Explorer;
use crate::{Policy, Ppo, Practice, Shape, Usage};

/// How many observations an inherited mean and variance count for. They soon give way to those of a new body.
const INHERITED_OBSERVATIONS: f64 = 4096.0;

/// One policy's training, in progress.
pub struct Trainer {
    settings: Ppo,
    model: ActorCritic,
    explorer: Explorer,
    adam: Adam,
    stream: Stream,
    steps: u64,
}

impl Trainer {
    /// Begins to train a policy of some shape, from nothing if it is untrained. All random numbers come from the `stream`.
    pub fn new(settings: &Ppo, shape: &Shape, usage: Usage, policy: &Policy, mut stream: Stream) -> Self {
        let mut model = ActorCritic::new(shape.clone(), usage, policy, settings.exploration, &mut stream);
        let mut inputs = vec![Moments::default(); shape.inputs];
        for (input, moments) in inputs.iter_mut().enumerate() {
            // An input that a child loses or gains then leaves the rest of its parent's policy as it was.
            if !model.usage.inputs[input] {
                model.disconnect(input);
            } else if policy.is_trained() && [policy.means[input], policy.variances[input]] != [0.0, 1.0] {
                let (mean, variance) = (policy.means[input].into(), policy.variances[input].into());
                *moments = Moments { mean, variance, count: INHERITED_OBSERVATIONS };
            }
        }
        let (explorer, adam) = (Explorer::new(inputs, settings.episodes), Adam::new(model.parameters.len()));
        Self { settings: settings.clone(), model, explorer, adam, stream, steps: 0 }
    }

    /// Makes whole updates until at least this many decisions have been taken in all. The `practice` must always be the same.
    pub fn train_until<P: Practice>(&mut self, steps: u64, practice: &mut P) -> Result<(), P::Error> {
        while self.steps < steps {
            let samples =
                self.explorer.collect(&mut self.model, practice, &self.settings, &mut self.stream)?;
            dispatch!(Level::new(), simd => update(simd, self, &samples));
            self.steps += samples.len() as u64;
        }
        Ok(())
    }

    /// The policy as it is now.
    pub fn policy(&self) -> Policy {
        let (means, variances) =
            self.explorer.inputs.iter().map(|it| (it.mean as f32, it.variance as f32)).unzip();
        Policy { means, variances, ..self.model.policy() }
    }
}

#[simd]
fn update<S: Simd>(simd: S, trainer: &mut Trainer, samples: &[Sample]) {
    let Trainer { settings, model, adam, stream, .. } = trainer;
    let (mut order, mut gradient) = (Vec::from_iter(samples), vec![0.0; model.parameters.len()]);
    for _ in 0..settings.epochs {
        stream.shuffle(&mut order);
        for minibatch in order.chunks(settings.minibatch) {
            model.gradient(simd, minibatch, settings, &mut gradient);
            // A step that has overflowed is left out.
            if gradient.iter().fold(true, |all, it| all & it.is_finite()) {
                adam.step(
                    &mut model.parameters,
                    &gradient,
                    settings.rate as f32,
                    settings.gradient_norm as f32,
                );
            }
        }
    }
}
