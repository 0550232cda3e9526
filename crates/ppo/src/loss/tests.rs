//! Holds the gradient against finite differences of a loss that is written out plainly, in double precision.

use base::Seed;
use fearless_simd::{Level, dispatch};

use super::*;

fn network(mut weights: &[f64], layers: impl Iterator<Item = [usize; 2]>, inputs: &[f32]) -> Vec<f64> {
    let mut values = Vec::from_iter(inputs.iter().map(|&it| f64::from(it)));
    for (index, [inputs, neurons]) in layers.enumerate() {
        let layer = weights.split_off(..(1 + inputs) * neurons).unwrap();
        let input = |at: usize| if index == 0 { values[at] } else { libm::tanh(values[at]) };
        let sum = |it: usize| {
            layer[it] + (0..inputs).map(|at| input(at) * layer[(1 + at) * neurons + it]).sum::<f64>()
        };
        values = (0..neurons).map(sum).collect();
    }
    values
}

/// The loss, and how many samples are clipped.
fn loss(numbers: &[Vec<f64>; 3], model: &ActorCritic, samples: &[Sample], settings: &Ppo) -> (f64, usize) {
    let ([actor, log_deviations, critic], shape, count) = (numbers, &model.shape, samples.len() as f64);
    let advantages = Vec::from_iter(samples.iter().map(|it| f64::from(it.advantage)));
    let mean = advantages.iter().sum::<f64>() / count;
    let spread = (advantages.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / (count - 1.0)).sqrt();
    let (mut total, mut clipped) = (0.0, 0);
    for (sample, advantage) in samples.iter().zip(&advantages) {
        let (mut log_density, mut entropy, mut value) = (0.0, 0.0, 0.0);
        for (copy, inputs) in sample.inputs.chunks(shape.inputs).enumerate() {
            let means = network(actor, shape.layers(shape.outputs), inputs);
            for output in (0..shape.outputs).filter(|&it| model.usage.outputs[copy][it]) {
                let action = f64::from(sample.actions[copy * shape.outputs + output]);
                let score = (action - means[output]) / libm::exp(log_deviations[output]);
                log_density -= score * score / 2.0 + log_deviations[output];
                entropy += log_deviations[output];
            }
            value += network(critic, shape.layers(1), inputs)[0] / model.usage.copies() as f64;
        }
        let (ratio, standard) =
            (libm::exp(log_density - f64::from(sample.log_density)), (advantage - mean) / spread);
        let (free, bound) =
            (ratio * standard, ratio.clamp(1.0 - settings.clip, 1.0 + settings.clip) * standard);
        let error = value - (f64::from(sample.value) + advantage);
        total += -free.min(bound) + settings.value * error * error - settings.entropy * entropy;
        clipped += usize::from(bound < free);
    }
    (total / count, clipped)
}

/// A policy that has moved a little since it drew some samples.
fn case(hidden: &[usize], copies: usize) -> (ActorCritic, Vec<Sample>) {
    let stream = &mut Seed::new(copies as u64).stream();
    let shape = Shape { inputs: 7, hidden: hidden.to_vec(), outputs: 3 };
    let outputs = (0..copies).map(|copy| vec![true, copy != 1, true]).collect();
    let usage = Usage { inputs: vec![true; 7], outputs };
    let mut model = ActorCritic::new(shape, usage, &Policy::default(), 0.7, stream);
    let mut shake = |model: &mut ActorCritic, size: f32| {
        for index in Vec::from_iter(model.actor.indices().chain(0..3).chain(model.critic.indices())) {
            model.parameters[index] += size * stream.normal();
        }
    };
    shake(&mut model, 0.2);
    let noise = &mut Seed::new(9).stream();
    let sample = |_| {
        let inputs = (0..7 * copies).map(|_| noise.normal()).collect();
        Sample { inputs, advantage: 1.0 + 2.0 * noise.normal(), ..Sample::default() }
    };
    let mut samples = Vec::from_iter((0..21).map(sample));
    dispatch!(Level::new(), simd => {
        model.act(simd, &mut samples, noise);
        model.evaluate(simd, &mut samples);
    });
    shake(&mut model, 0.02);
    (model, samples)
}

fn gradient_on(level: Level, model: &mut ActorCritic, samples: &[Sample]) -> Vec<f32> {
    let mut gradient = vec![0.0; model.parameters.len()];
    dispatch!(level, simd => model.gradient(simd, &Vec::from_iter(samples), &Ppo::default(), &mut gradient));
    gradient
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    for (hidden, copies) in [(&[][..], 1), (&[35], 2), (&[18, 5], 3)] {
        let ((mut model, samples), settings) = (case(hidden, copies), Ppo::default());
        let Policy { actor, log_deviations, critic, .. } = model.policy();
        let numbers = [actor, log_deviations, critic].map(|it| Vec::from_iter(it.into_iter().map(f64::from)));
        let clipped = loss(&numbers, &model, &samples, &settings).1;
        assert!((1..samples.len() - 5).contains(&clipped), "both sides of the clip are tried: {clipped}");

        let gradient = gradient_on(Level::new(), &mut model, &samples);
        let indices = model.actor.indices().chain(0..3).chain(model.critic.indices());
        let places = (0..3).flat_map(|list| (0..numbers[list].len()).map(move |at| (list, at)));
        for (index, (list, at)) in indices.zip(places) {
            let [above, below] = [1e-6, -1e-6].map(|step| {
                let mut numbers = numbers.clone();
                numbers[list][at] += step;
                loss(&numbers, &model, &samples, &settings).0
            });
            let (expected, found) = ((above - below) / 2e-6, f64::from(gradient[index]));
            assert!(
                (expected - found).abs() < 1e-5,
                "{hidden:?}, list {list} at {at}: {found}, not {expected}"
            );
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn every_instruction_set_gives_the_same_gradient() {
    let ((mut model, samples), best) = (case(&[35, 18], 2), Level::new());
    let expected = gradient_on(best, &mut model, &samples);
    for level in [best.as_sse2().map(Level::Sse2), best.as_avx2().map(Level::Avx2)].into_iter().flatten() {
        assert_eq!(gradient_on(level, &mut model, &samples), expected);
    }
}
