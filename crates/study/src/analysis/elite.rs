//! What a report draws of a Pareto front or an archive.

use search::Member;
use serde::{Deserialize, Serialize};

/// A robot that is the best in some way, as it was last scored.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Elite {
    pub id: u64,
    pub generation: u32,
    pub score: f64,
    /// How many evaluations the score and the criteria are the running means of.
    #[serde(default = "once")]
    pub evaluations: u32,
    /// The value of each of the search's objectives or axes.
    pub criteria: Vec<f64>,
}

fn once() -> u32 {
    1
}

impl Elite {
    pub(crate) fn of(member: &Member) -> Self {
        let (id, evaluations) = (member.genome.pedigree.id.unwrap_or_default(), member.evaluations());
        let Member { score, generation, .. } = *member;
        Self { id, generation, score, evaluations, criteria: member.criteria.clone() }
    }
}
