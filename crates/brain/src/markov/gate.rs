//! The gates of a Markov brain, and how each is read from genes.

use std::sync::Arc;

use arrayvec::ArrayVec;
use base::Stream;
use genome::Genes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dataflow::{Dataflow, Transcript, Value};

/// The most inputs, and the most outputs. Genes are always read for this many, so a change of number shifts no other gene.
const WIDEST: usize = 4;
const PATTERNS: usize = 1 << WIDEST;
/// No product or quotient goes beyond this, since infinities that meet at a node have no sum.
const LARGEST_TERM: f32 = 1e9;

/// A type of gate. The numbers are MABE's codons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum GateType {
    /// Looks up a bit for each output, by which inputs are above 0.
    Deterministic = 43,
    /// Looks up the chance of each pattern of output bits, by which inputs are above 0, and draws one pattern.
    Probabilistic = 42,
    /// Writes constants, or the sum, difference, product or quotient of its inputs, or the sine or cosine of the first.
    Arithmetic = 46,
    /// Each output is the tanh of a weighted sum of the inputs and a bias.
    Weighted = 56,
}

impl GateType {
    pub(super) const ALL: [Self; 4] =
        [Self::Deterministic, Self::Probabilistic, Self::Arithmetic, Self::Weighted];
}

#[derive(Clone)]
pub(super) struct Gate {
    pub kind: GateType,
    /// Indices among all nodes. In a table's row number, the first input is the least significant bit.
    pub inputs: ArrayVec<usize, WIDEST>,
    /// Indices among the nodes that are not sensors. In a pattern, the first output is the least significant bit.
    pub outputs: ArrayVec<usize, WIDEST>,
    rule: Rule,
}

#[derive(Clone)]
enum Rule {
    Patterns([u8; PATTERNS]),
    /// For each row, the running totals of the patterns' chances.
    Chances(Arc<[[u16; PATTERNS]; PATTERNS]>),
    Constants([f32; WIDEST]),
    Sum,
    Difference,
    Product,
    Quotient,
    Sine,
    Cosine,
    /// For each output: the bias, and then the weights.
    Weights([[f32; 1 + WIDEST]; WIDEST]),
}

impl Gate {
    pub(super) fn read(kind: GateType, genes: &mut Genes, readable: usize, writable: usize) -> Self {
        let counts = [(); 2].map(|()| 1 + genes.choice(WIDEST));
        let [mut inputs, mut outputs] =
            [readable, writable].map(|nodes| ArrayVec::from([(); WIDEST].map(|()| genes.choice(nodes))));
        inputs.truncate(counts[0]);
        outputs.truncate(counts[1]);
        let rule = match kind {
            GateType::Deterministic => Rule::Patterns([(); PATTERNS].map(|()| genes.choice(PATTERNS) as u8)),
            GateType::Probabilistic => Rule::Chances(Arc::new([(); PATTERNS].map(|()| {
                let mut total = 0;
                [(); PATTERNS].map(|()| {
                    total += genes.choice(256) as u16;
                    total
                })
            }))),
            GateType::Arithmetic => match (genes.choice(7), [(); WIDEST].map(|()| genes.real(-1.0, 1.0))) {
                (0, constants) => Rule::Constants(constants),
                (1, _) => Rule::Sum,
                (2, _) => Rule::Difference,
                (3, _) => Rule::Product,
                (4, _) => Rule::Quotient,
                (5, _) => Rule::Sine,
                _ => Rule::Cosine,
            },
            GateType::Weighted => {
                Rule::Weights([(); WIDEST].map(|()| [(); 1 + WIDEST].map(|()| genes.weight(0.7))))
            }
        };
        Self { kind, inputs, outputs, rule }
    }

    #[inline]
    pub(super) fn fire(&self, nodes: &[f32], next: &mut [f32], stream: &mut Stream) {
        let inputs = || self.inputs.iter().map(|&node| nodes[node]);
        let row = || inputs().rev().fold(0, |row, input| 2 * row + usize::from(input > 0.0));
        let bits = |pattern: usize| [0, 1, 2, 3].map(|bit| (pattern >> bit & 1) as f32);
        let fold = |operation: fn(f32, f32) -> f32| [inputs().reduce(operation).unwrap_or(0.0); WIDEST];
        let values = match &self.rule {
            Rule::Patterns(table) => bits(table[row()].into()),
            Rule::Chances(table) => {
                let totals = &table[row()][..1 << self.outputs.len()];
                bits(match totals[totals.len() - 1] {
                    0 => stream.below(totals.len()),
                    total => {
                        let mark = stream.below(total.into());
                        totals.partition_point(|&it| usize::from(it) <= mark)
                    }
                })
            }
            Rule::Constants(constants) => *constants,
            Rule::Sum => fold(|a, b| a + b),
            Rule::Difference => fold(|a, b| a - b),
            Rule::Product => fold(|a, b| (a * b).clamp(-LARGEST_TERM, LARGEST_TERM)),
            Rule::Quotient => {
                fold(|a, b| if b == 0.0 { 0.0 } else { (a / b).clamp(-LARGEST_TERM, LARGEST_TERM) })
            }
            Rule::Sine => [libm::sinf(nodes[self.inputs[0]]); WIDEST],
            Rule::Cosine => [libm::cosf(nodes[self.inputs[0]]); WIDEST],
            Rule::Weights(rows) => {
                let mut values = [0.0; WIDEST];
                for (value, row) in values.iter_mut().zip(&rows[..self.outputs.len()]) {
                    let sum =
                        inputs().zip(&row[1..]).fold(row[0], |sum, (input, weight)| sum + input * weight);
                    *value = libm::tanhf(sum);
                }
                values
            }
        };
        self.outputs.iter().zip(values).for_each(|(&node, value)| next[node] += value);
    }

    /// The code of what [`Self::fire`] adds to each output.
    pub(super) fn transcribe<'a>(&self, flow: &'a Dataflow, nodes: &[Value<'a>]) -> Transcript<'a> {
        let inputs = || self.inputs.iter().map(|&node| nodes[node]);
        let fold = |operation: fn(Value<'a>, Value<'a>) -> Value<'a>| {
            inputs().reduce(operation).expect("a gate has inputs")
        };
        let output = |index: usize| {
            Ok(match &self.rule {
                // Each input in turn halves the table.
                Rule::Patterns(table) => {
                    let bits = table[..1 << self.inputs.len()]
                        .iter()
                        .map(|it| flow.constant((it >> index & 1).into()));
                    let halve = |rows: Vec<Value<'a>>, input: Value<'a>| {
                        rows.chunks(2).map(|it| input.if_greater(0.0, it[1], it[0])).collect()
                    };
                    inputs().fold(bits.collect(), halve)[0]
                }
                Rule::Chances(_) => return Err("draws random numbers"),
                Rule::Constants(constants) => flow.constant(constants[index]),
                Rule::Sum => fold(|a, b| a + b),
                Rule::Difference => fold(|a, b| a - b),
                Rule::Product => fold(|a, b| (a * b).clamp(-LARGEST_TERM, LARGEST_TERM)),
                Rule::Quotient => fold(|a, b| a.divided(b, 0.0).clamp(-LARGEST_TERM, LARGEST_TERM)),
                Rule::Sine => nodes[self.inputs[0]].call("sin"),
                Rule::Cosine => nodes[self.inputs[0]].call("cos"),
                Rule::Weights(rows) => {
                    let terms = inputs().zip(&rows[index][1..]);
                    terms
                        .fold(flow.constant(rows[index][0]), |sum, (input, &weight)| sum + input * weight)
                        .call("tanh")
                }
            })
        };
        (0..self.outputs.len()).map(output).collect()
    }
}
