//! A search.

use rabbitstew::{Member, Selection, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Parents are drawn evenly from the best few.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Truncation {
    /// How many of the best may be parents.
    #[schemars(range(min = 1, max = 1000))]
    best: usize,
}

impl Default for Truncation {
    fn default() -> Self {
        Self { best: 10 }
    }
}

impl Selection for Truncation {
    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        let mut places: Vec<usize> = (0..members.len()).collect();
        places.sort_by(|&a, &b| members[b].score.total_cmp(&members[a].score));
        places.truncate(self.best);
        (0..count).map(|_| places[stream.below(places.len())]).collect()
    }
}
