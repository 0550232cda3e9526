//! Tournament selection.

use base::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::earliest_of;
use crate::pareto::Protection;
use crate::{Member, Selection};

/// Tournament selection: each parent is the best of a few robots, drawn with replacement. Children replace the population.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Tournament {
    /// The tournament size: how many robots are drawn to choose each parent.
    #[schemars(range(min = 1, max = 1000))]
    entrants: usize,
    #[serde(flatten)]
    protection: Protection,
}

impl Default for Tournament {
    fn default() -> Self {
        Self { entrants: 5, protection: Protection::default() }
    }
}

impl Selection for Tournament {
    fn survivors(&self, _: Vec<Member>, new: Vec<Member>, _: usize) -> Vec<Member> {
        self.protection.ranked(new)
    }

    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        if self.protection.protection {
            return earliest_of(self.entrants, members, count, stream);
        }
        // The earlier draw wins a tie. By rank alone, the first few would take over a plateau.
        let by_score = |&a: &usize, &b: &usize| members[a].by_rank(&members[b]);
        let winner = |_| (0..self.entrants).map(|_| stream.below(members.len())).min_by(by_score);
        (0..count).filter_map(winner).collect()
    }
}
