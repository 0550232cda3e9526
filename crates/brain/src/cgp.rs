//! MABE's Cartesian genetic programming: a short straight-line program for each value that the brain writes.

use base::{Diagram, Link, Seed, Stream, word_for};
use genome::Genes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dataflow::{Dataflow, Transcript, Value};
use crate::{Blueprint, Brain, Ports};

/// No instruction's result goes beyond this size.
const LARGEST_VALUE: f32 = 1e9;

/// MABE's Cartesian genetic programming (CGP). Each effector and each hidden value is the last result of a short program.
/// An instruction reads the sensors, the values of all programs at the last decision, or its own program's earlier
/// results.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Cgp {
    /// The number of hidden values, which only the brain reads.
    #[schemars(range(min = 0, max = 100))]
    hidden: usize,
    /// The number of instructions in each program.
    #[schemars(range(min = 1, max = 100))]
    instructions: usize,
    /// What an instruction may do with its two operands `a` and `b`. MABE's default adds `random`.
    #[schemars(length(min = 1, max = 100))]
    operators: Vec<Operator>,
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Operator {
    /// `a + b`
    Sum,
    /// `a × b`
    Product,
    /// `a − b`
    Subtract,
    /// `a / b`, or 0 where `b` is 0.
    Divide,
    /// `sin a`
    Sin,
    /// `cos a`
    Cos,
    /// The lesser of `a` and `b`.
    Min,
    /// Uniform between `a` and `b`.
    Random,
    /// `b` if `a > 0`, else 0.
    If,
    /// `−a`
    Negate,
}

impl Default for Cgp {
    fn default() -> Self {
        use Operator::*;
        let operators = vec![Sum, Product, Subtract, Divide, Sin, Cos, Min, If, Negate];
        Self { hidden: 3, instructions: 8, operators }
    }
}

#[derive(Clone, Copy)]
struct Instruction {
    operator: Operator,
    /// Indices into the values. A unary operator has its operand twice.
    operands: [usize; 2],
    result: usize,
}

impl Blueprint for Cgp {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        let programs = ports.effectors + self.hidden;
        let (shared, mut code) = (ports.sensors + programs, Vec::new());
        for _ in 0..programs {
            genes.begin_unit();
            let first = shared + code.len();
            for step in 0..self.instructions {
                let operator = self.operators[genes.choice(self.operators.len())];
                let [a, b] = [(); 2]
                    .map(|()| genes.choice(shared + step))
                    .map(|it| if it < shared { it } else { first + it - shared });
                let is_unary = matches!(operator, Operator::Sin | Operator::Cos | Operator::Negate);
                let operands = [a, if is_unary { a } else { b }];
                code.push(Instruction { operator, operands, result: first + step });
            }
        }
        let ends: Vec<usize> =
            code.chunks(self.instructions).map(|program| program[program.len() - 1].result).collect();
        let values = vec![0.0; shared + code.len()];
        let mut interpreter = Interpreter { ports, code, ends, values, stream: Seed::new(0).stream() };
        interpreter.drop_dead_code();
        Box::new(interpreter)
    }
}

#[derive(Clone)]
struct Interpreter {
    ports: Ports,
    code: Vec<Instruction>,
    /// The index of each program's last result.
    ends: Vec<usize>,
    /// The sensors, what each program gave last time, and the result of each instruction.
    values: Vec<f32>,
    stream: Stream,
}

impl Interpreter {
    /// Most instructions have no effect on any effector.
    fn drop_dead_code(&mut self) {
        let (first, shared) = (self.ports.sensors, self.ports.sensors + self.ends.len());
        let (mut is_needed, mut pending) =
            (vec![false; self.values.len()], self.ends[..self.ports.effectors].to_vec());
        while let Some(index) = pending.pop() {
            if index >= first && !std::mem::replace(&mut is_needed[index], true) {
                match index.checked_sub(shared) {
                    Some(instruction) => pending.extend(self.code[instruction].operands),
                    None => pending.push(self.ends[index - first]),
                }
            }
        }
        self.code.retain(|instruction| is_needed[instruction.result]);
    }
}

impl Brain for Interpreter {
    fn think(&mut self, _period: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.values[..sensors.len()].copy_from_slice(sensors);
        for &Instruction { operator, operands, result } in &self.code {
            let [a, b] = operands.map(|index| self.values[index]);
            let value = match operator {
                Operator::Sum => a + b,
                Operator::Product => a * b,
                Operator::Subtract => a - b,
                Operator::Divide if b == 0.0 => 0.0,
                Operator::Divide => a / b,
                Operator::Sin => libm::sinf(a),
                Operator::Cos => libm::cosf(a),
                Operator::Min if a < b => a,
                Operator::Min => b,
                Operator::Random => self.stream.between(a, b),
                Operator::If if a > 0.0 => b,
                Operator::If => 0.0,
                Operator::Negate => -a,
            };
            self.values[result] = value.clamp(-LARGEST_VALUE, LARGEST_VALUE);
        }
        for (kept, &end) in (sensors.len()..).zip(&self.ends) {
            self.values[kept] = self.values[end];
        }
        for (effector, value) in effectors.iter_mut().zip(&self.values[sensors.len()..]) {
            *effector = value.clamp(-1.0, 1.0);
        }
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, _period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let memories = Vec::from_iter(self.ends.iter().map(|_| flow.memory(0.0)));
        let mut values = Vec::from_iter(sensors.iter().copied().chain(memories.iter().map(|it| it.value)));
        values.resize(self.values.len(), flow.constant(0.0));
        for &Instruction { operator, operands, result } in &self.code {
            let [a, b] = operands.map(|index| values[index]);
            let value = match operator {
                Operator::Sum => a + b,
                Operator::Product => a * b,
                Operator::Subtract => a - b,
                Operator::Divide => a.divided(b, 0.0),
                Operator::Sin => a.call("sin"),
                Operator::Cos => a.call("cos"),
                Operator::Min => a.if_less(b, a, b),
                Operator::Random => return Err("draws random numbers"),
                Operator::If => a.if_greater(0.0, b, 0.0),
                Operator::Negate => -a,
            };
            values[result] = value.clamp(-LARGEST_VALUE, LARGEST_VALUE);
        }
        let results =
            Vec::from_iter(memories.iter().zip(&self.ends).map(|(memory, &end)| memory.store(values[end])));
        Ok(results[..self.ports.effectors].iter().map(|value| value.clamp(-1.0, 1.0)).collect())
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn is_deterministic(&self) -> bool {
        self.code.iter().all(|instruction| instruction.operator != Operator::Random)
    }

    fn begin(&mut self, stream: Stream) {
        self.stream = stream;
    }

    fn neurons(&self) -> &[f32] {
        &self.values[self.ports.sensors..][self.ports.effectors..self.ends.len()]
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        let mut operators: Vec<Operator> = self.code.iter().map(|it| it.operator).collect();
        stream.shuffle(&mut operators);
        self.code.iter_mut().zip(operators).for_each(|(it, operator)| it.operator = operator);
        stream.shuffle(&mut self.ends[..self.ports.effectors]);
        true
    }

    fn diagram(&self) -> Diagram {
        let first = self.ports.sensors;
        let node = |index: usize| match index.checked_sub(first) {
            None => 1 + index,
            Some(program) => {
                let result = self.ends.get(program).copied().unwrap_or(index);
                1 + first + self.code.partition_point(|it| it.result < result)
            }
        };
        let inputs =
            |it: &Instruction| it.operands.map(|from| Link::weighted(node(from), node(it.result), 1.0));
        let ends = (1 + first + self.code.len()..).zip(&self.ends[..self.ports.effectors]);
        let outputs = ends.map(|(effector, &end)| Link::weighted(node(end), effector, 1.0));
        let links = self.code.iter().flat_map(inputs).chain(outputs).collect();
        Diagram { nodes: self.code.iter().map(|it| word_for(it.operator)).collect(), links }
    }
}
