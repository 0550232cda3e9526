//! Neurons that each take the tanh of a weighted sum of the same inputs.

use std::ops::Range;

use base::Link;
use genome::Genes;

use crate::dataflow::{Dataflow, Value};

/// Neurons are summed in groups of this size, which the compiler turns into vector instructions.
const LANES: usize = 4;

#[derive(Clone)]
pub(crate) struct Layer {
    /// For each group of neurons: their biases, and then their weights for each input.
    blocks: Vec<[f32; LANES]>,
    inputs: usize,
    pub neurons: usize,
}

impl Layer {
    /// Reads a layer. Each neuron is a unit of the genome. The last inputs come from the units `sources`.
    pub(crate) fn read(genes: &mut Genes, inputs: usize, sources: Range<usize>, neurons: usize) -> Self {
        let (rows, spread) = (1 + inputs, 2.0 / ((1 + inputs) as f32).sqrt());
        let mut blocks = vec![[0.0; LANES]; rows * neurons.div_ceil(LANES)];
        for neuron in 0..neurons {
            genes.begin_unit();
            for row in 0..rows {
                let source = (row + sources.len()).checked_sub(rows).map(|it| sources.start + it);
                blocks[neuron / LANES * rows + row][neuron % LANES] = genes.weight_from(source, spread);
            }
        }
        Self { blocks, inputs, neurons }
    }

    /// A layer from its neurons' biases, and then their weights for each input in turn.
    pub(crate) fn of_rows(weights: &[f32], inputs: usize, neurons: usize) -> Self {
        let mut blocks = vec![[0.0; LANES]; (1 + inputs) * neurons.div_ceil(LANES)];
        for (at, &weight) in weights.iter().enumerate() {
            let (row, neuron) = (at / neurons, at % neurons);
            blocks[neuron / LANES * (1 + inputs) + row][neuron % LANES] = weight;
        }
        Self { blocks, inputs, neurons }
    }

    #[inline]
    pub(crate) fn activate(&self, inputs: &[f32], outputs: &mut [f32]) {
        self.apply(inputs, outputs, libm::tanhf);
    }

    /// Activates layers that each read the one before, and keeps their outputs in `neurons`. Returns those of the last.
    #[inline]
    pub(crate) fn activate_in_turn<'a>(
        layers: &[Self],
        mut inputs: &'a [f32],
        mut neurons: &'a mut [f32],
    ) -> &'a [f32] {
        for layer in layers {
            let outputs = neurons.split_off_mut(..layer.neurons).expect("each neuron has a place");
            layer.activate(inputs, outputs);
            inputs = outputs;
        }
        inputs
    }

    /// Works out the outputs with another function than tanh.
    #[inline]
    pub(crate) fn apply(&self, inputs: &[f32], outputs: &mut [f32], function: impl Fn(f32) -> f32) {
        for (outputs, rows) in outputs.chunks_mut(LANES).zip(self.blocks.chunks(1 + self.inputs)) {
            let mut sums = rows[0];
            for (weights, input) in rows[1..].iter().zip(inputs) {
                sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * input);
            }
            outputs.iter_mut().zip(sums).for_each(|(output, sum)| *output = function(sum));
        }
    }

    pub(crate) fn transcribe<'a>(&self, flow: &'a Dataflow, inputs: &[Value<'a>]) -> Vec<Value<'a>> {
        self.transcribe_with(flow, inputs, |sum| sum.call("tanh"))
    }

    /// The code of [`Self::apply`].
    pub(crate) fn transcribe_with<'a>(
        &self,
        flow: &'a Dataflow,
        inputs: &[Value<'a>],
        function: impl Fn(Value<'a>) -> Value<'a>,
    ) -> Vec<Value<'a>> {
        let output = |neuron: usize| {
            let mut weights =
                self.blocks[neuron / LANES * (1 + self.inputs)..].iter().map(|it| it[neuron % LANES]);
            let bias = flow.constant(weights.next().expect("each neuron has a bias"));
            function(inputs.iter().zip(weights).fold(bias, |sum, (&input, weight)| sum + input * weight))
        };
        (0..self.neurons).map(output).collect()
    }

    pub(crate) fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let (rows, neurons) = (1 + self.inputs, self.neurons);
        let blocks = self.blocks.iter_mut().enumerate();
        blocks.flat_map(move |(at, block)| block.iter_mut().take(neurons - at / rows * LANES))
    }

    /// The layer's links, in a diagram where its inputs begin at the node `from` and its neurons at `to`.
    pub(crate) fn links(&self, from: usize, to: usize) -> impl Iterator<Item = Link> {
        let rows = 1 + self.inputs;
        (0..self.neurons * rows).map(move |at| {
            let (neuron, row) = (at / rows, at % rows);
            let weight = self.blocks[neuron / LANES * rows + row][neuron % LANES];
            Link::weighted(if row == 0 { 0 } else { from + row - 1 }, to + neuron, weight)
        })
    }
}
