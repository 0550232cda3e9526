//! Fitness-proportionate selection.

use base::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wheel::RouletteWheel;
use crate::{Member, Selection};

/// Roulette-wheel selection: parents are drawn in proportion to their scores. If some scores are negative, all are first
/// raised until the lowest is zero. The children replace the population.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Roulette {
    /// If set, parents are drawn in proportion to `base` to the power of their scores. MABE uses 1.05.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 1.0, max = 1e6))]
    base: Option<f64>,
}

impl Selection for Roulette {
    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        let best = members.iter().map(|member| member.score).fold(f64::MIN, f64::max);
        let wheel = match self.base {
            Some(base) => {
                RouletteWheel::of_shares(members.iter().map(|member| libm::pow(base, member.score - best)))
            }
            // No share is left above zero, and those that failed must not share alike with the rest.
            None if best <= 0.0 && members.iter().all(|member| !member.is_sound || member.score == best) => {
                RouletteWheel::of_shares(members.iter().map(|member| f64::from(member.score == best)))
            }
            None => RouletteWheel::of_scores(members),
        };
        (0..count).map(|_| wheel.at(stream.unit().into())).collect()
    }
}
