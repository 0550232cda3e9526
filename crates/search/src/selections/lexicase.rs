//! Lexicase selection (Spector 2012), with the tolerance by rank that MABE has.

use base::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Member, Selection};

/// Lexicase selection. Each objective in each trial is a case. To choose a parent, the cases are taken in a random order,
/// and each leaves only the robots that do best on it. The children replace the population.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Lexicase {
    /// The objectives, as formulas over the world's measures and `score`. Higher is better.
    #[schemars(length(min = 1, max = 16))]
    objectives: Vec<String>,
    /// The share of the remaining robots that pass each case, along with any that tie with them. 0 is classic lexicase.
    #[schemars(range(min = 0.0, max = 1.0))]
    epsilon: f64,
}

impl Default for Lexicase {
    fn default() -> Self {
        Self { objectives: vec!["score".into()], epsilon: 0.1 }
    }
}

impl Selection for Lexicase {
    fn criteria(&self) -> Vec<String> {
        self.objectives.clone()
    }

    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        let mut cases: Vec<usize> = (0..members.iter().map(|it| it.cases.len()).max().unwrap_or(0)).collect();
        let parent = |_| {
            let mut candidates: Vec<usize> = (0..members.len()).collect();
            stream.shuffle(&mut cases);
            for &case in &cases {
                let value = |&index: &usize| members[index].cases.get(case).copied().unwrap_or(f64::MIN);
                let mut values: Vec<f64> = candidates.iter().map(value).collect();
                let last =
                    ((self.epsilon * candidates.len() as f64 + 1e-9) as usize).min(candidates.len() - 1);
                let threshold = *values.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1;
                candidates.retain(|index| value(index) >= threshold);
                if candidates.len() == 1 {
                    break;
                }
            }
            stream.pick(&candidates)
        };
        (0..count).map(parent).collect()
    }
}
