//! Settings that differ from trial to trial. `docs/tasks.md` says how they are written.
//!
//! No kind knows of them. Each trial's values are put in the kind's table, and the kind is built again from that.

mod expression;
mod sampler;

use base::schema::{choices, kinds, within, worded};
use base::{Invalid, spelling};
use serde_json::Value;

pub(crate) use self::expression::is_expression;
use self::expression::{Expression, Sampling, scalar};
pub(crate) use self::sampler::{Draws, Sampler};
use crate::source::set;

const MOST_VARIABLES: usize = 1000;

/// The settings of a table that vary.
#[derive(Clone, Default)]
pub(crate) struct Variables(Vec<Variable>);

#[derive(Clone)]
struct Variable {
    path: Vec<String>,
    written: Value,
    expression: Expression,
}

/// Checks the part of a study that is under some keys, in which settings may vary. Returns the last generation in which
/// any of them changes.
pub(crate) fn validate(
    name: &str,
    keys: &[&str],
    settings: &mut Value,
    schema: &Value,
) -> Result<Option<u32>, Invalid> {
    let variables = Variables::extract(settings, schema)?;
    for Variable { path, .. } in &variables.0 {
        let steps = Vec::from_iter(keys.iter().copied().chain(path.iter().map(String::as_str)));
        if !matches!(
            steps[..],
            ["world", ..] | ["populations", _, "body" | "cut", ..] | ["tests", _, "cut", ..]
        ) {
            let message = "only the world, a designed body and cut can vary within a run; to compare values, use a [sweep]";
            return Err(Invalid { path: path.clone(), message: message.into() });
        }
    }
    base::schema::validate(name, settings, schema)?;
    variables.restore(settings);
    let of_evolution = variables.0.iter().filter(|it| !keys.is_empty() || it.path[0] != "tests");
    Ok(of_evolution.filter_map(|it| it.expression.last_change()).max())
}

impl Variables {
    /// Takes each setting that varies out of a table, and leaves a typical value in its place.
    pub(crate) fn extract(settings: &mut Value, schema: &Value) -> Result<Self, Invalid> {
        let mut variables = Self::default();
        variables.take(&mut Vec::new(), settings, schema)?;
        Ok(variables)
    }

    fn take(&mut self, path: &mut Vec<String>, value: &mut Value, schema: &Value) -> Result<(), Invalid> {
        let is_number = matches!(schema["type"].as_str(), Some("number" | "integer"));
        if value.is_object() && (is_number || is_plain(schema) && is_expression(value)) {
            if self.0.len() == MOST_VARIABLES {
                return Err(Invalid::new(format!("at most {MOST_VARIABLES} settings can vary")));
            }
            let expression = Expression::parse(value, schema)?;
            let written = std::mem::replace(value, expression.value(Sampling::Typical, None));
            self.0.push(Variable { path: path.clone(), written, expression });
            return Ok(());
        }
        let kind = value["kind"].as_str().and_then(|typed| spelling(typed, kinds(schema).map(|it| it.0)));
        let schema = kinds(schema).find(|it| Some(it.0) == kind).map_or(schema, |it| it.1);
        let parts: Vec<(String, &mut Value)> = match value {
            Value::Object(table) => table.iter_mut().map(|(key, it)| (key.clone(), it)).collect(),
            Value::Array(items) => {
                items.iter_mut().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
            }
            _ => Vec::new(),
        };
        for (step, part) in parts {
            let Some(schema) = within(schema, &step).next() else { continue };
            path.push(step.clone());
            self.take(path, part, schema).map_err(|fault| fault.within(step))?;
            path.pop();
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These variables, as seen from a table that holds their own under `key`.
    pub(crate) fn within(mut self, key: &str) -> Self {
        self.0.iter_mut().for_each(|variable| variable.path.insert(0, key.into()));
        self
    }

    /// These variables and some others.
    pub(crate) fn and(self, others: Self) -> Self {
        Self([self.0, others.0].concat())
    }

    /// Puts the settings back as they were written.
    pub(crate) fn restore(&self, settings: &mut Value) {
        self.fill(settings, self.0.iter().map(|variable| variable.written.clone()));
    }

    /// Each setting as it was written, in words.
    pub(crate) fn worded(&self) -> String {
        self.listed(&Vec::from_iter(self.0.iter().map(|variable| variable.written.clone())))
    }

    fn listed(&self, values: &[Value]) -> String {
        let phrase = |(it, value): (&Variable, _)| format!("{} = {}", it.path.join("."), worded(value));
        Vec::from_iter(self.0.iter().zip(values).map(phrase)).join("; ")
    }

    fn fill(&self, settings: &mut Value, values: impl IntoIterator<Item = Value>) {
        for (variable, value) in self.0.iter().zip(values) {
            set(settings, &variable.path, value).expect("the setting was taken from there");
        }
    }

    /// A value for each setting. Each has random numbers of its own, so adding a setting changes no other.
    fn values(&self, sampling: Sampling, generation: Option<u32>) -> Vec<Value> {
        self.0.iter().map(|it| it.expression.value(sampling.of(&it.path.join(".")), generation)).collect()
    }

    fn last_change(&self) -> Option<u32> {
        self.0.iter().filter_map(|variable| variable.expression.last_change()).max()
    }
}

/// Whether a schema is of a number, a word, a truth value, or a list of those.
fn is_plain(schema: &Value) -> bool {
    let schema = scalar(schema);
    schema["type"].as_str().map_or(choices(schema).is_some(), |name| name != "object")
}
