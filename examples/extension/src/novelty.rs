//! A search with state of its own.

use rabbitstew::{DynEncoding, Genome, Member, OffspringFactory, Optimiser};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Novelty search (Lehman and Stanley 2011): parents are the robots that behave least like any seen so far.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Novelty {
    /// Formulas that describe a robot's behaviour.
    #[schemars(length(min = 1, max = 10))]
    descriptors: Vec<String>,
    /// How many robots of each generation become parents, and join the archive.
    #[schemars(range(min = 1, max = 1000))]
    parents: usize,
}

impl Default for Novelty {
    fn default() -> Self {
        Self { descriptors: vec!["score".into()], parents: 5 }
    }
}

impl Optimiser for Novelty {
    /// The archive: the descriptors of all that have been parents.
    type State = Vec<Vec<f64>>;

    /// The best so far comes first, since a champion is the best of one generation.
    fn ask(
        &self,
        _: &Self::State,
        kept: &[Member],
        size: usize,
        factory: &mut OffspringFactory,
    ) -> Vec<Genome> {
        let genome = |place: usize| match kept.get(place % kept.len().max(1)) {
            None => factory.founder(),
            Some(best) if place == 0 => best.genome.clone(),
            Some(parent) => factory.create(|encoding, stream| encoding.mutant(&parent.genome, 1.0, stream)),
        };
        (0..size).map(genome).collect()
    }

    fn tell(
        &self,
        archive: &mut Self::State,
        kept: &mut Vec<Member>,
        mut scored: Vec<Member>,
        _: &dyn DynEncoding,
    ) {
        scored.sort_by(|a, b| a.score.total_cmp(&b.score));
        *kept = Vec::from_iter(scored.pop());
        // A robot that failed a trial has no descriptors.
        scored.retain(|member| !member.criteria.is_empty());
        for _ in 0..self.parents.min(scored.len()) {
            let novelty = |&place: &usize| {
                archive.iter().map(|seen| distance(seen, &scored[place].criteria)).fold(f64::MAX, f64::min)
            };
            let most_novel = (0..scored.len()).max_by(|a, b| novelty(a).total_cmp(&novelty(b)));
            let parent = scored.swap_remove(most_novel.expect("some are left"));
            archive.push(parent.criteria.clone());
            kept.push(parent);
        }
    }

    fn criteria(&self) -> Vec<String> {
        self.descriptors.clone()
    }
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}
