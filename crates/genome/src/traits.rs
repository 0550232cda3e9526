//! Settings that genes decide.

use base::{Invalid, suggestion};
use serde_json::Value;

use crate::Genes;

/// A number among some settings, and the range in which it may lie.
#[derive(Clone, Debug)]
pub struct Trait {
    /// Its name.
    pub key: String,
    range: [f64; 2],
    is_whole: bool,
}

impl Trait {
    /// The number with this key, over all that a schema allows it. Messages call the settings `whose`.
    pub fn of(schema: &Value, key: &str, whose: &str) -> Result<Self, Invalid> {
        let numbers =
            schema["properties"].as_object().into_iter().flatten().filter(|it| it.1["minimum"].is_number());
        let Some((_, rules)) = numbers.clone().find(|number| number.0 == key) else {
            let hint = suggestion(key, numbers.map(|it| it.0.as_str()));
            return Err(Invalid::at(key, format!("\"{key}\" is no number of this {whose}; {hint}")));
        };
        let range = ["minimum", "maximum"].map(|end| rules[end].as_f64().unwrap_or_default());
        Ok(Self { key: key.to_owned(), range, is_whole: rules["type"] == "integer" })
    }

    /// Those of a table `evolve`, in which each key has its least and its greatest value.
    pub fn evolving<'a>(
        schema: &Value,
        evolve: impl IntoIterator<Item = (&'a String, &'a [f64; 2])>,
        whose: &str,
    ) -> Result<Vec<Self>, Invalid> {
        let narrowed = |(key, &[low, high]): (&String, &[f64; 2])| {
            let Self { key, range: [least, most], is_whole } = Self::of(schema, key, whose)?;
            if !(least <= low && low < high && high <= most)
                || (is_whole && low.fract() + high.fract() != 0.0)
            {
                let numbers = if is_whole { "whole numbers" } else { "numbers" };
                let message =
                    format!("{key} evolves between two {numbers} from {least} to {most}, the lesser first");
                return Err(Invalid::at(key, message));
            }
            Ok(Self { key, range: [low, high], is_whole })
        };
        evolve.into_iter().map(|it| narrowed(it).map_err(|fault| fault.within("evolve"))).collect()
    }

    /// Its value, as a unit of the genome.
    pub fn read(&self, genes: &mut Genes) -> Value {
        genes.begin_unit();
        let [low, high] = [self.range[0], self.range[1] + f64::from(u8::from(self.is_whole))];
        self.confined(genes.real(low as f32, high as f32).into())
    }

    /// The value that it may have which is nearest to a number.
    pub fn nearest(&self, number: f64) -> Value {
        self.confined(if self.is_whole { number.round() } else { number })
    }

    fn confined(&self, number: f64) -> Value {
        let number = number.clamp(self.range[0], self.range[1]);
        if self.is_whole { (number as i64).into() } else { number.into() }
    }
}
