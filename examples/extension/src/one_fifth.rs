//! A search with state of its own.

use rabbitstew::{DynEncoding, Genome, Member, OffspringFactory, Optimiser};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Rechenberg's one-fifth rule: all robots are mutants of the best, and mutation grows while over a fifth of them beat it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OneFifth {
    /// The factor by which the rate of mutation grows or shrinks in each generation.
    #[schemars(range(min = 1.0, max = 10.0))]
    factor: f32,
}

impl Default for OneFifth {
    fn default() -> Self {
        Self { factor: 1.2 }
    }
}

impl Optimiser for OneFifth {
    /// The rate of mutation, once it has begun to adapt.
    type State = Option<f32>;

    /// The best so far comes first, since a champion is the best of one generation.
    fn ask(
        &self,
        rate: &Self::State,
        kept: &[Member],
        size: usize,
        factory: &mut OffspringFactory,
    ) -> Vec<Genome> {
        let genome = |place: usize| match kept.first() {
            None => factory.founder(),
            Some(best) if place == 0 => best.genome.clone(),
            Some(best) => {
                factory.create(|encoding, stream| encoding.mutant(&best.genome, rate.unwrap_or(1.0), stream))
            }
        };
        (0..size).map(genome).collect()
    }

    fn tell(&self, rate: &mut Self::State, kept: &mut Vec<Member>, scored: Vec<Member>, _: &dyn DynEncoding) {
        if !kept.is_empty() {
            let successes = scored.iter().filter(|it| it.score > scored[0].score).count();
            let change = if 5 * successes > scored.len() { self.factor } else { 1.0 / self.factor };
            *rate = Some((rate.unwrap_or(1.0) * change).clamp(0.2, 20.0));
        }
        *kept = Vec::from_iter(scored.into_iter().max_by(|a, b| a.score.total_cmp(&b.score)));
    }

    /// The parent is scored again beside its mutants.
    fn keeps_old_scores(&self) -> bool {
        false
    }
}
