//! A controller as one file of C99.

use std::collections::BTreeSet;

use super::Controller;
use super::ports::Port;
use super::statements::{Statements, Syntax};

impl Controller {
    /// The controller as C, which needs only `math.h` and allocates nothing.
    pub fn to_c(&self) -> String {
        let outputs = Vec::from_iter(self.outputs.iter().map(|it| it.0.clone()));
        let (input_names, output_names) = (identifiers("IN", &self.inputs), identifiers("OUT", &outputs));
        let constant = |value: f32| format!("{:?}f", value.clamp(f32::MIN, f32::MAX));
        let Statements { variables, outputs: values, memory } = self.statements(&Syntax {
            constant: &constant,
            input: &|at| format!("inputs[{}]", input_names[at]),
            recall: &|slot| format!("state->memory[{slot}]"),
            call: &|function, operand| format!("{function}f({operand})"),
            select: &|condition, then, otherwise| format!("({condition} ? {then} : {otherwise})"),
        });
        let list = |names: &[String], ports: &[Port]| -> String {
            names
                .iter()
                .zip(ports)
                .map(|(name, port)| format!("    {name}, /* {} */\n", port.meaning))
                .collect()
        };
        let strings = |ports: &[Port]| -> String {
            ports.iter().map(|port| format!("    \"{}\",\n", escaped(&port.name))).collect()
        };
        let resets: String = memory
            .iter()
            .enumerate()
            .map(|(slot, it)| format!("    state->memory[{slot}] = {};\n", constant(it.0)))
            .collect();
        let mut body: String =
            variables.iter().map(|(name, value)| format!("    const float {name} = {value};\n")).collect();
        body.extend(
            output_names.iter().zip(values).map(|(name, value)| format!("    outputs[{name}] = {value};\n")),
        );
        body.extend(
            memory.iter().enumerate().map(|(slot, it)| format!("    state->memory[{slot}] = {};\n", it.1)),
        );
        format!(
            include_str!("controller.c.in"),
            period = constant(self.period),
            inputs = list(&input_names, &self.inputs),
            outputs = list(&output_names, &outputs),
            input_names = strings(&self.inputs),
            output_names = strings(&outputs),
            memory = memory.len().max(1),
            resets = resets,
            body = body,
        )
    }
}

/// A distinct name in capitals for each port.
fn identifiers(prefix: &str, ports: &[Port]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let identifier = |port: &Port| {
        let stem = format!(
            "{prefix}_{}",
            port.name.to_ascii_uppercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
        );
        let mut candidates =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        candidates.find(|name| taken.insert(name.clone())).expect("numbers do not run out")
    };
    ports.iter().map(identifier).collect()
}

/// A name as the inside of a string, in which no character has a meaning to C.
fn escaped(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._- ".contains(&byte);
    name.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") })
        .collect()
}
