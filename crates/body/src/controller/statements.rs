//! Prints a controller's operations as assignments, in the syntax of any language.

use brain::dataflow::Operation;

use super::Controller;

/// The deepest that operations are nested in one assignment. Lines stay short, and within every parser's limits.
const DEEPEST: usize = 6;

/// How a language writes each kind of operation.
pub(super) struct Syntax<'a> {
    pub constant: &'a dyn Fn(f32) -> String,
    pub input: &'a dyn Fn(usize) -> String,
    pub recall: &'a dyn Fn(usize) -> String,
    pub call: &'a dyn Fn(&str, &str) -> String,
    /// From a condition and the two values that it chooses between.
    pub select: &'a dyn Fn(&str, &str, &str) -> String,
}

/// The body of a decision. Each item has an expression that uses only the variables before it.
pub(super) struct Statements {
    /// The name and the value of each variable.
    pub variables: Vec<(String, String)>,
    pub outputs: Vec<String>,
    /// The first and the next value of each remembered number that is needed.
    pub memory: Vec<(f32, String)>,
}

pub(super) fn operands(operation: Operation) -> Vec<usize> {
    match operation {
        Operation::Constant(_) | Operation::Input(_) | Operation::Recall(_) => Vec::new(),
        Operation::Arithmetic(left, _, right) => vec![left, right],
        Operation::Call(_, operand) => vec![operand],
        Operation::Select { left, right, then, otherwise, .. } => vec![left, right, then, otherwise],
    }
}

impl Controller {
    /// An operation becomes a variable if it is used twice, if it is nested too deeply, or if it reads the memory, which may
    /// then be written in any order.
    pub(super) fn statements(&self, syntax: &Syntax) -> Statements {
        let needed = Vec::from_iter(
            self.needed().into_iter().enumerate().filter_map(|(index, is_needed)| is_needed.then_some(index)),
        );
        let slots = Vec::from_iter(needed.iter().filter_map(|&it| {
            if let Operation::Recall(slot) = self.operations[it] { Some(slot) } else { None }
        }));
        let results = self.outputs.iter().map(|it| it.1).chain(slots.iter().map(|&slot| self.memory[slot].1));
        let mut uses = vec![0; self.operations.len()];
        needed
            .iter()
            .flat_map(|&it| operands(self.operations[it]))
            .chain(results)
            .for_each(|it| uses[it] += 1);

        let (mut texts, mut depths, mut variables) =
            (vec![String::new(); uses.len()], vec![0; uses.len()], Vec::new());
        for index in needed {
            let operation = self.operations[index];
            let text = match operation {
                Operation::Constant(value) if value.is_sign_negative() => {
                    format!("({})", (syntax.constant)(value))
                }
                Operation::Constant(value) => (syntax.constant)(value),
                Operation::Input(at) => (syntax.input)(at),
                Operation::Recall(slot) => (syntax.recall)(slots.partition_point(|&it| it < slot)),
                Operation::Arithmetic(left, symbol, right) => {
                    format!("({} {symbol} {})", texts[left], texts[right])
                }
                Operation::Call(function, operand) => (syntax.call)(function, &texts[operand]),
                Operation::Select { left, relation, right, then, otherwise } => (syntax.select)(
                    &format!("{} {relation} {}", texts[left], texts[right]),
                    &texts[then],
                    &texts[otherwise],
                ),
            };
            let depth = operands(operation).iter().map(|&it| 1 + depths[it]).max().unwrap_or(0);
            if depth >= DEEPEST || depth > 0 && uses[index] > 1 || matches!(operation, Operation::Recall(_)) {
                texts[index] = format!("v{}", variables.len());
                variables.push((texts[index].clone(), text));
            } else {
                (texts[index], depths[index]) = (text, depth);
            }
        }
        Statements {
            variables,
            outputs: self.outputs.iter().map(|it| texts[it.1].clone()).collect(),
            memory: slots
                .into_iter()
                .map(|slot| (self.memory[slot].0, texts[self.memory[slot].1].clone()))
                .collect(),
        }
    }
}
