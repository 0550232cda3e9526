//! Age-fitness Pareto optimisation (Schmidt and Lipson 2010).

use base::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{earliest_of, parents_and_children};
use crate::pareto::{Protection, by_score_and};
use crate::{Member, Selection};

/// Age-fitness Pareto optimisation. Parents and children survive together by Pareto rank on score and youth, so a new
/// lineage is beaten only by one that is no older. A robot is as old as its oldest founder or, with `protection`, as its
/// body.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Afpo {
    /// How many random genomes join each generation.
    #[schemars(range(min = 0, max = 100_000))]
    newcomers: usize,
    #[serde(flatten)]
    protection: Protection,
}

impl Default for Afpo {
    fn default() -> Self {
        Self { newcomers: 1, protection: Protection::default() }
    }
}

impl Selection for Afpo {
    fn keeps_old_scores(&self) -> bool {
        true
    }

    fn survivors(&self, old: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member> {
        let birth = |member: &Member| {
            let pedigree = member.genome.pedigree;
            if self.protection.protection { pedigree.reshaped } else { pedigree.founded }
        };
        // The new come first, and so win ties, which lets neutral changes spread.
        let (members, count) = parents_and_children(old, new, size);
        by_score_and(members, birth).into_iter().take(count).collect()
    }

    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        earliest_of(1, members, count, stream)
    }

    fn newcomers(&self) -> usize {
        self.newcomers
    }
}
