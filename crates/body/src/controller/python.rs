//! A controller as one Python module.

use super::Controller;
use super::ports::Port;
use super::statements::{Statements, Syntax};

impl Controller {
    /// The controller as Python, which needs only the standard library.
    pub fn to_python(&self) -> String {
        let Statements { variables, outputs, memory } = self.statements(&Syntax {
            constant: &|value| format!("{:?}", value.clamp(f32::MIN, f32::MAX)),
            input: &|at| format!("inputs[{}]", quoted(&self.inputs[at])),
            recall: &|slot| format!("state[{slot}]"),
            call: &|function, operand| format!("math.{function}({operand})"),
            select: &|condition, then, otherwise| format!("({then} if {condition} else {otherwise})"),
        });
        let entry = |port: &Port| format!("    {},  # {}\n", quoted(port), port.meaning);
        let mut body: String =
            variables.iter().map(|(name, value)| format!("    {name} = {value}\n")).collect();
        body.extend(memory.iter().enumerate().map(|(slot, it)| format!("    state[{slot}] = {}\n", it.1)));
        let results = self
            .outputs
            .iter()
            .zip(outputs)
            .map(|((port, _), value)| format!("        {}: {value},\n", quoted(port)));
        format!(
            include_str!("controller.py.in"),
            period = self.period,
            inputs = String::from_iter(self.inputs.iter().map(entry)),
            outputs = String::from_iter(self.outputs.iter().map(|it| entry(&it.0))),
            memory = Vec::from_iter(memory.iter().map(|it| format!("{:?}", it.0))).join(", "),
            body = body,
            results = String::from_iter(results),
        )
    }
}

/// A port's name as a string of Python's, which reads JSON's strings.
fn quoted(port: &Port) -> String {
    serde_json::Value::from(port.name.as_str()).to_string()
}
