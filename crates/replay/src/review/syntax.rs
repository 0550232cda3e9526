//! Finds the JSON in a text, and says in which frame and object it breaks.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use super::{Fault, quoted};

/// The keys of a log, with their values still unread.
pub(super) type Keys<'a> = IndexMap<String, &'a RawValue>;

pub(super) fn keys<'a>(text: &'a str, warnings: &mut Vec<String>) -> Result<Keys<'a>, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::from("is empty".to_owned()));
    }
    // Loggers print to stdout, where the simulator may have had its say before and after.
    let mut lines = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let start = lines.find(|&at| text[at..].trim_start_matches([' ', '\t']).starts_with('{'));
    let start = start.ok_or_else(|| "is not a replay: it holds no JSON object".to_owned())?;
    let skipped = text[..start].matches('\n').count();
    if !text[..start].trim().is_empty() {
        warnings.push(format!("the text before line {} is ignored; Review would refuse it", skipped + 1));
    }
    let json = &text[start..];
    serde_json::from_str(json).or_else(|_| {
        let keys = serde_json::from_str(&json[..json.rfind('}').map_or(0, |end| end + 1)]);
        warnings.push("the text after the log is ignored; Review would refuse it".into());
        keys.map_err(|_| explain(&("\n".repeat(skipped) + json)))
    })
}

/// Reads a value whose syntax has been checked.
pub(super) fn value(raw: &RawValue) -> Result<serde_json::Value, &'static str> {
    serde_json::from_str(raw.get())
        .or(Err("it has too large a number, half of a character, or over 128 levels"))
}

fn explain(json: &str) -> Fault {
    let error = &serde_json::from_str::<Keys>(json).expect_err("it has just been refused");
    let line = json.lines().nth(error.line() - 1).unwrap_or_default().as_bytes();
    let nearby =
        &line[error.column().saturating_sub(3).min(line.len())..(error.column() + 3).min(line.len())];
    let nearby = String::from_utf8_lossy(nearby).to_lowercase();
    let is_non_finite =
        !error.is_eof() && !nearby.contains('"') && (nearby.contains("nan") || nearby.contains("inf"));
    let reason = match is_non_finite {
        true => "JSON has no NaN or infinity; the simulation may have diverged".to_owned(),
        false => base::json_fault(error),
    };
    Fault { line: Some(error.line()), message: format!("{}{reason}", place(json)) }
}

/// Reads the text again, slowly, to learn the path to its fault.
fn place(json: &str) -> String {
    let reading =
        serde_path_to_error::deserialize::<_, Skimmed>(&mut serde_json::Deserializer::from_str(json));
    let Err(error) = reading else { return String::new() };
    match error.path().iter().collect::<Vec<_>>()[..] {
        [Segment::Map { key }, Segment::Seq { index }, Segment::Map { key: name }, ..] if key == "frames" => {
            format!("frame {index}, object {}: ", quoted(name))
        }
        [Segment::Map { key }, Segment::Seq { index }, ..] if key == "frames" => format!("frame {index}: "),
        [Segment::Map { key }, Segment::Seq { index }, ..] if key == "objects" => {
            format!("objects[{index}]: ")
        }
        _ => String::new(),
    }
}

/// Any JSON, visited all the way down and then forgotten. `IgnoredAny` would skip the levels unseen.
struct Skimmed;

impl<'de> Deserialize<'de> for Skimmed {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $kind)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for Skimmed {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        while entries.next_entry::<String, Self>()?.is_some() {}
        Ok(self)
    }
}
