//! What a report draws of a Pareto front or an archive.

use config::Error;
use search::Member;
use serde::{Deserialize, Serialize};

use super::findings::ELITES;
use super::{keep, stored};
use crate::store::Store;

/// A robot that is the best in some way, as it was last scored.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Elite {
    pub id: u64,
    pub generation: u32,
    pub score: f64,
    /// How many its score and its criteria are the running means of.
    #[serde(default = "once")]
    pub evaluations: u32,
    /// The value of each of its search's objectives or axes.
    pub criteria: Vec<f64>,
}

fn once() -> u32 {
    1
}

impl Elite {
    pub(crate) fn of(member: &Member) -> Self {
        let Member { score, generation, .. } = *member;
        Self {
            id: member.genome.pedigree.id.unwrap_or_default(),
            generation,
            score,
            evaluations: member.evaluations(),
            criteria: member.criteria.clone(),
        }
    }

    /// Stores those that a population has after a generation, unless they are stored.
    pub(crate) fn keep(all: &[Self], population: &str, generation: u32, store: &Store) -> Result<(), Error> {
        let basis = format!("generation {generation}.");
        match store.finding::<serde::de::IgnoredAny>(ELITES, population, &basis)? {
            Some(_) => Ok(()),
            None => keep(store, ELITES, population, basis, stored(all)),
        }
    }
}
