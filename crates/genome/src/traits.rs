//! Settings that genes decide.

use base::{Invalid, suggestion};
use serde_json::Value;

use crate::Genes;

/// A numeric setting that can evolve, and the range in which it may lie.
#[derive(Clone, Debug)]
pub struct Trait {
    /// The setting's key.
    pub key: String,
    range: [f64; 2],
    is_whole: bool,
}

impl Trait {
    /// The setting with this key, over the whole range that a schema allows. Messages call the settings' owner `whose`.
    pub fn of(schema: &Value, key: &str, whose: &str) -> Result<Self, Invalid> {
        let numbers =
            schema["properties"].as_object().into_iter().flatten().filter(|it| it.1["minimum"].is_number());
        let Some((_, settings)) = numbers.clone().find(|number| number.0 == key) else {
            let hint = suggestion(key, numbers.map(|it| it.0.as_str()));
            return Err(Invalid::at(key, format!("\"{key}\" is no number of this {whose}; {hint}")));
        };
        let range = ["minimum", "maximum"].map(|end| settings[end].as_f64().unwrap_or_default());
        Ok(Self { key: key.to_owned(), range, is_whole: settings["type"] == "integer" })
    }

    /// The traits in an `evolve` table, in which each key has its least and its greatest value.
    pub fn evolving<'a>(
        schema: &Value,
        evolve: impl IntoIterator<Item = (&'a String, &'a [f64; 2])>,
        whose: &str,
    ) -> Result<Vec<Self>, Invalid> {
        let narrowed = |(key, &[low, high]): (&String, &[f64; 2])| {
            let Self { key, range: [least, most], is_whole } = Self::of(schema, key, whose)?;
            let is_within = least <= low && low < high && high <= most;
            if !is_within || (is_whole && low.fract() + high.fract() != 0.0) {
                let numbers = if is_whole { "whole numbers" } else { "numbers" };
                let message =
                    format!("{key} evolves between two {numbers} from {least} to {most}, the lesser first");
                return Err(Invalid::at(key, message));
            }
            Ok(Self { key, range: [low, high], is_whole })
        };
        evolve.into_iter().map(|it| narrowed(it).map_err(|fault| fault.within("evolve"))).collect()
    }

    /// Reads the trait's value, as one unit of the genome.
    pub fn read(&self, genes: &mut Genes) -> Value {
        genes.begin_unit();
        let [low, high] = [self.range[0], self.range[1] + f64::from(u8::from(self.is_whole))];
        self.clamped(genes.real(low as f32, high as f32).into())
    }

    /// The trait's allowed value that is nearest to a number.
    pub fn nearest(&self, number: f64) -> Value {
        self.clamped(if self.is_whole { number.round() } else { number })
    }

    fn clamped(&self, number: f64) -> Value {
        let number = number.clamp(self.range[0], self.range[1]);
        if self.is_whole { (number as i64).into() } else { number.into() }
    }
}
