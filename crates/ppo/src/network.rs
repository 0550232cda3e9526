//! A multilayer perceptron that takes a batch of inputs forwards, and their errors backwards.

use std::ops::Range;

use base::Stream;
use fearless_simd::Simd;

use crate::matrix::{LANES, Matrix, TILE, add_product, add_transposed_product};

/// Where one layer is in a list of parameters: a padded row of biases, and then a row of weights for each input.
#[derive(Clone, Copy)]
struct Layer {
    first: usize,
    inputs: usize,
    neurons: usize,
}

impl Layer {
    fn stride(&self) -> usize {
        self.neurons.next_multiple_of(LANES)
    }

    fn biases(&self) -> Range<usize> {
        self.first..self.first + self.stride()
    }

    fn weights(&self) -> Range<usize> {
        self.biases().end..self.biases().end + self.inputs.next_multiple_of(TILE) * self.stride()
    }

    /// The index of each parameter that is not padding, in the order in which a policy stores them.
    fn indices(self) -> impl Iterator<Item = usize> {
        (0..=self.inputs)
            .flat_map(move |row| (0..self.neurons).map(move |it| self.first + row * self.stride() + it))
    }
}

/// The layout of a network's parameters, and room for its work on one batch.
pub(crate) struct Network {
    layers: Vec<Layer>,
    /// The outputs of each layer.
    activations: Vec<Matrix>,
    /// The errors of the layer that is being worked on, and of the layer before; and the first's transposed weights.
    errors: [Matrix; 2],
    transposed: Matrix,
}

impl Network {
    /// A network whose layers have these numbers of inputs and neurons. It adds its parameters to a list, as zeros.
    pub(crate) fn new(sizes: impl Iterator<Item = [usize; 2]>, parameters: &mut Vec<f32>) -> Self {
        let layer = |[inputs, neurons]: [usize; 2]| {
            let layer = Layer { first: parameters.len(), inputs, neurons };
            parameters.resize(layer.weights().end, 0.0);
            layer
        };
        let layers = Vec::from_iter(sizes.map(layer));
        let activations = vec![Matrix::default(); layers.len()];
        Self { layers, activations, errors: Default::default(), transposed: Matrix::default() }
    }

    /// The index of each of the network's parameters, in the order in which a policy stores them.
    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> {
        self.layers.iter().copied().flat_map(Layer::indices)
    }

    /// Gives each layer random orthogonal weights (Saxe et al. 2014), with a gain of √2, or of `last_gain` in the last.
    pub(crate) fn initialise(&self, parameters: &mut [f32], last_gain: f64, stream: &mut Stream) {
        for (index, layer @ &Layer { inputs, neurons, .. }) in self.layers.iter().enumerate() {
            let gain = if index + 1 == self.layers.len() { last_gain } else { 2_f64.sqrt() };
            let vectors = orthonormal(inputs.min(neurons), inputs.max(neurons), stream);
            for (input, row) in
                parameters[layer.weights()].chunks_mut(layer.stride()).take(inputs).enumerate()
            {
                for (neuron, weight) in row[..neurons].iter_mut().enumerate() {
                    let entry =
                        if inputs < neurons { vectors[input][neuron] } else { vectors[neuron][input] };
                    *weight = (gain * entry) as f32;
                }
            }
        }
    }

    /// Sets all the weights of one input to zero.
    pub(crate) fn disconnect(&self, parameters: &mut [f32], input: usize) {
        let first = self.layers[0];
        parameters[first.weights()][input * first.stride()..][..first.stride()].fill(0.0);
    }

    /// The outputs for each row of inputs.
    #[inline(always)]
    pub(crate) fn forward<S: Simd>(&mut self, simd: S, parameters: &[f32], inputs: &Matrix) -> &Matrix {
        let (rows, mut inputs) = (inputs.rows().len(), inputs);
        for (index, (layer, outputs)) in self.layers.iter().zip(&mut self.activations).enumerate() {
            outputs.stride = layer.stride();
            outputs.values.clear();
            (0..rows).for_each(|_| outputs.values.extend_from_slice(&parameters[layer.biases()]));
            add_product(simd, outputs, inputs, &parameters[layer.weights()]);
            if index + 1 < self.layers.len() {
                for output in &mut outputs.values {
                    *output = tanh(*output);
                }
            }
            inputs = outputs;
        }
        &self.activations[self.layers.len() - 1]
    }

    /// Adds to a gradient, given the loss's derivative by each output of the last [`Self::forward`].
    #[inline(always)]
    pub(crate) fn backward<S: Simd>(
        &mut self,
        simd: S,
        parameters: &[f32],
        [inputs, slopes]: [&Matrix; 2],
        gradient: &mut [f32],
    ) {
        let [errors, earlier] = &mut self.errors;
        errors.clone_from(slopes);
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let inputs = index.checked_sub(1).map_or(inputs, |it| &self.activations[it]);
            for row in errors.rows() {
                for (slope, error) in gradient[layer.biases()].iter_mut().zip(row) {
                    *slope += error;
                }
            }
            add_transposed_product(simd, &mut gradient[layer.weights()], inputs, errors);
            if index == 0 {
                break;
            }
            self.transposed.clear(layer.neurons, layer.inputs);
            for (input, weights) in parameters[layer.weights()].chunks(layer.stride()).enumerate() {
                self.transposed.rows_mut().zip(weights).for_each(|(row, &weight)| row[input] = weight);
            }
            earlier.clear(errors.rows().len(), layer.inputs);
            add_product(simd, earlier, errors, &self.transposed.values);
            for (error, output) in earlier.values.iter_mut().zip(&inputs.values) {
                *error *= 1.0 - output * output;
            }
            std::mem::swap(errors, earlier);
        }
    }
}

/// tanh to within 3e-7, in a form that vectorises. Lambert's continued fraction gives `tanh(x / 2) = p / q`, and the
/// double-angle formula then shrinks its error.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let half = x.clamp(-9.0, 9.0) / 2.0;
    let square = half * half;
    let p = half * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    let q = 135_135.0 + square * (62_370.0 + square * (3150.0 + square * 28.0));
    2.0 * p * q / (p * p + q * q)
}

/// Random unit vectors at right angles to each other, by the method of Gram and Schmidt.
fn orthonormal(count: usize, dimensions: usize, stream: &mut Stream) -> Vec<Vec<f64>> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut vectors: Vec<Vec<f64>> = Vec::new();
    for _ in 0..count {
        let mut vector = Vec::from_iter((0..dimensions).map(|_| f64::from(stream.normal())));
        for earlier in &vectors {
            let overlap = dot(&vector, earlier);
            vector.iter_mut().zip(earlier).for_each(|(own, other)| *own -= overlap * other);
        }
        let length = dot(&vector, &vector).sqrt().max(f64::MIN_POSITIVE);
        vectors.push(vector.into_iter().map(|it| it / length).collect());
    }
    vectors
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_is_as_accurate_as_it_says() {
        let error = |x: f32| (f64::from(super::tanh(x)) - libm::tanh(x.into())).abs();
        let worst = (-20_000..=20_000).map(|it| error(it as f32 / 1000.0)).fold(0.0, f64::max);
        assert!(worst < 3e-7, "{worst}");
    }
}
