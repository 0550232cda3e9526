//! One setting that varies: a range, a choice, or a change over the generations.

use base::{Invalid, Seed};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::settings::MOST_GENERATIONS;

const FORMS: &str = "a setting that varies is { uniform = [low, high] }, { choice = [a, b] }, \
    { from = a, to = b, generations = [first, last] } or { from = a, to = b, generation = n }";
const MOST_CHOICES: usize = 1000;

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Fixed(Value),
    List(Vec<Self>),
    Uniform {
        ends: [f64; 2],
        is_whole: bool,
    },
    Choice(Vec<Self>),
    /// The first value holds up to the first generation, and the second from the second. Numbers change evenly between.
    Schedule {
        values: Box<[Self; 2]>,
        generations: [u32; 2],
        is_whole: bool,
    },
}

/// Which values of ranges and choices to take.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sampling {
    /// The middle of a range, and the first of a choice.
    Typical,
    Random(Seed),
    /// Either end of a range, and any of a choice.
    Extreme(Seed),
}

impl Sampling {
    /// The sampling of one part, which is independent of the others.
    pub(super) fn of(self, part: &str) -> Self {
        match self {
            Self::Typical => self,
            Self::Random(seed) => Self::Random(seed.name(part)),
            Self::Extreme(seed) => Self::Extreme(seed.name(part)),
        }
    }
}

/// Whether a value is written as an expression, if it stands where no table is wanted.
pub(crate) fn is_expression(value: &Value) -> bool {
    let has = |key| value.get(key).is_some();
    (has("uniform") || has("choice") || has("from") && has("to")) && !has("kind")
}

impl Expression {
    /// Reads what is written in place of a value that has this schema.
    pub(super) fn parse(written: &Value, schema: &Value) -> Result<Self, Invalid> {
        match written {
            Value::Object(table) => Self::of_table(table, schema),
            Value::Array(items) => Self::each(items, &schema["items"]).map(Self::List),
            value => Ok(Self::Fixed(value.clone())),
        }
    }

    fn each(items: &[Value], schema: &Value) -> Result<Vec<Self>, Invalid> {
        items
            .iter()
            .enumerate()
            .map(|(at, item)| Self::parse(item, schema).map_err(|it| it.within(at)))
            .collect()
    }

    fn of_table(table: &Map<String, Value>, schema: &Value) -> Result<Self, Invalid> {
        let mut keys = Vec::from_iter(table.keys().map(String::as_str));
        keys.sort_unstable();
        match keys[..] {
            ["uniform"] => {
                Self::uniform(&table["uniform"], schema).map_err(|why| Invalid::at("uniform", why))
            }
            ["choice"] => {
                match table["choice"].as_array().filter(|it| (1..=MOST_CHOICES).contains(&it.len())) {
                    Some(items) => {
                        Self::each(items, schema).map(Self::Choice).map_err(|it| it.within("choice"))
                    }
                    None => Err(Invalid::at(
                        "choice",
                        format!("a choice is a list of 1 to {MOST_CHOICES} values"),
                    )),
                }
            }
            ["from", key @ ("generation" | "generations"), "to"] => {
                let generations =
                    generations(key, &table[key], schema).map_err(|why| Invalid::at(key, why))?;
                let end = |key| Self::parse(&table[key], schema).map_err(|it| it.within(key));
                let is_whole = scalar(schema)["type"] == "integer";
                Ok(Self::Schedule { values: Box::new([end("from")?, end("to")?]), generations, is_whole })
            }
            _ => Err(Invalid::new(FORMS)),
        }
    }

    fn uniform(ends: &Value, schema: &Value) -> Result<Self, &'static str> {
        let is_whole = schema["type"] == "integer";
        match <[f64; 2]>::deserialize(ends) {
            _ if !is_whole && schema["type"] != "number" => Err("only a single number can be uniform"),
            Ok([low, high]) if low > high => Err("the lower end of a range comes first"),
            Ok(ends) if is_whole && ends.iter().any(|end| end.fract() != 0.0) => {
                Err("this setting is a whole number, so the ends of its range must be too")
            }
            Ok(ends) => Ok(Self::Uniform { ends, is_whole }),
            Err(_) => Err("a range is two numbers, as in uniform = [0.5, 1.0]"),
        }
    }

    /// The value in a generation or, with none, once all has stopped changing.
    pub(super) fn value(&self, sampling: Sampling, generation: Option<u32>) -> Value {
        let part = |(at, item): (usize, &Self)| item.value(sampling.of(&at.to_string()), generation);
        match *self {
            Self::Fixed(ref value) => value.clone(),
            Self::List(ref items) => items.iter().enumerate().map(part).collect(),
            Self::Uniform { ends: [low, high], is_whole } => {
                let value = match sampling {
                    Sampling::Typical => (low + high) / 2.0,
                    Sampling::Extreme(seed) => seed.stream().pick(&[low, high]),
                    Sampling::Random(seed) if is_whole => {
                        low + seed.stream().below(((high - low) as usize).saturating_add(1)) as f64
                    }
                    Sampling::Random(seed) => low + (high - low) * f64::from(seed.stream().unit()),
                };
                number(value, is_whole)
            }
            Self::Choice(ref items) => {
                let index = match sampling {
                    Sampling::Typical => 0,
                    Sampling::Random(seed) | Sampling::Extreme(seed) => seed.stream().below(items.len()),
                };
                part((index, &items[index]))
            }
            // Both ends take the same random numbers, so a range that turns into another is always a range.
            Self::Schedule { ref values, generations: [first, last], is_whole } => {
                let [from, to] = values.each_ref().map(|end| end.value(sampling, generation));
                let share = f64::from(generation.unwrap_or(last).clamp(first, last) - first)
                    / f64::from(last - first);
                between(from, to, share, is_whole)
            }
        }
    }

    /// The generation from which the expression stays the same, if it ever changes.
    pub(super) fn last_change(&self) -> Option<u32> {
        match self {
            Self::Fixed(_) | Self::Uniform { .. } => None,
            Self::List(items) | Self::Choice(items) => items.iter().filter_map(Self::last_change).max(),
            Self::Schedule { values, generations, .. } => {
                values.iter().filter_map(Self::last_change).chain([generations[1]]).max()
            }
        }
    }
}

/// The schema of a value or, if that is a list, of its innermost items.
pub(super) fn scalar(schema: &Value) -> &Value {
    if schema["type"] == "array" { scalar(&schema["items"]) } else { schema }
}

fn generations(key: &str, written: &Value, schema: &Value) -> Result<[u32; 2], String> {
    let is_number = matches!(scalar(schema)["type"].as_str(), Some("number" | "integer"));
    let ends = match key {
        "generation" => u32::deserialize(written).map(|at| [at.saturating_sub(1), at]),
        _ if !is_number => return Err("only numbers can change gradually; give one generation".into()),
        _ => <[u32; 2]>::deserialize(written),
    };
    let wanted =
        if key == "generation" { "a whole number" } else { "two whole numbers in rising order, each" };
    let is_valid = |&[first, last]: &[u32; 2]| first < last && last <= MOST_GENERATIONS;
    ends.ok().filter(is_valid).ok_or_else(|| format!("{key} must be {wanted} from 1 to {MOST_GENERATIONS}"))
}

/// The value that is a `share` of the way from one value to another.
fn between(from: Value, to: Value, share: f64, is_whole: bool) -> Value {
    match (from.as_f64().zip(to.as_f64()), from, to) {
        (_, _, to) if share >= 1.0 => to,
        (Some((from, to)), ..) => number(from + (to - from) * share, is_whole),
        (_, Value::Array(from), Value::Array(to)) if from.len() == to.len() => {
            from.into_iter().zip(to).map(|(from, to)| between(from, to, share, is_whole)).collect()
        }
        (_, from, _) => from,
    }
}

fn number(value: f64, is_whole: bool) -> Value {
    if is_whole { (value.round() as i64).into() } else { value.into() }
}
