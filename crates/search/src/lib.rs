//! Optimisers that propose genomes and are told their scores. Internal to Rabbitstew: no stable interface.

mod breeding;
mod cma;
mod islands;
mod learning;
mod member;
mod offspring;
mod optimiser;
mod pareto;
mod random;
mod selections;
mod sims;
mod wheel;

use base::{DynEncoding, Genome, Invalid, Registry, Stream};
pub use breeding::{Selection, with_selection};
pub use learning::{Learner, LearnerKind, Learning, learner_kinds, with_learner};
pub use member::{Member, NO_SCORE, Phase, restore_all, save_all};
pub use offspring::OffspringFactory;
pub use optimiser::{Optimiser, with_optimiser};
pub use selections::Axis;
use serde_json::Value;

/// A search in progress. Evaluation is the caller's business.
pub trait Search: Send + Sync {
    /// The genomes to score next, always as many. All its randomness comes from the nursery.
    fn ask(&self, factory: &mut OffspringFactory) -> Vec<Genome>;

    /// Takes what was asked for, in the same order, with scores.
    fn tell(&mut self, scored: Vec<Member>, encoding: &dyn DynEncoding, stream: &mut Stream);

    /// Those that may yet be asked for again, or have children.
    fn kept(&self) -> Vec<&Member>;

    /// Just after `tell`: the id of that generation's champion, unless it is simply the one with the highest score.
    fn champion(&self) -> Option<u64> {
        None
    }

    /// All that it needs to go on exactly as it would have.
    fn save(&self, encoding: &dyn DynEncoding) -> Value;

    /// Goes back to a saved state.
    fn restore(&mut self, saved: &Value, encoding: &dyn DynEncoding) -> Result<(), String>;
}

/// A `search.kind` of the study file.
pub trait SearchKind: Send + Sync {
    /// A new search that asks for `size` genomes at a time.
    fn start(&self, size: usize) -> Box<dyn Search>;

    /// Says why it cannot search among genomes like this one, so many at a time.
    fn check(&self, _size: usize, _encoding: &dyn DynEncoding, _example: &Genome) -> Result<(), Invalid> {
        Ok(())
    }

    /// The formulas whose values it needs of each [`Member`].
    fn criteria(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it ranks members by scores from different generations.
    fn keeps_old_scores(&self) -> bool {
        false
    }

    /// What it has found besides a champion, if that is worth showing.
    fn elite_set(&self) -> Option<EliteSet> {
        None
    }
}

/// A set of robots that are each the best in some way.
#[derive(Clone, Debug)]
pub enum EliteSet {
    /// Those that no other beats on every criterion.
    Front,
    /// The best in each cell of a grid over the criteria.
    Archive(Vec<Axis>),
}

impl EliteSet {
    /// The set, among what a search keeps. It is in order of the first criterion, or of the cells.
    pub fn elites(&self, kept: Vec<Member>) -> Vec<Member> {
        match self {
            Self::Front => pareto::front(kept),
            Self::Archive(axes) => selections::archived(axes, kept),
        }
    }
}

/// The keys that decide what a search keeps, and so cannot change in the course of a run.
pub const FIXED_KEYS: [&str; 4] = ["kind", "islands", "objectives", "axes"];

/// The built-in kinds.
pub fn kinds() -> Registry<dyn SearchKind> {
    selections::with_all(Registry::default().with("sims", sims::Sims::build))
        .with("cma-es", |settings: cma::CmaEs| Ok(Box::new(settings)))
        .with("random", random::Random::build)
}
