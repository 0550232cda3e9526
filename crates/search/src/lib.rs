//! Optimisers that propose genomes and are told their scores. Internal to Rabbitstew: no stable interface.

mod cma;
mod genetic;
mod islands;
mod learning;
mod member;
mod neat;
mod novelty;
mod offspring;
mod optimiser;
mod pareto;
mod random;
mod selections;
mod sims;
mod truncation;
mod wheel;

use base::{DynEncoding, Genome, Invalid, Registry, Stream};
pub use genetic::{Selection, with_selection};
pub use learning::{Learner, LearnerKind, Learning, Method, learner_kinds, with_learner};
pub use member::{Member, NO_SCORE, Phase, restore_all, save_all};
pub use offspring::OffspringFactory;
pub use optimiser::{Optimiser, with_optimiser};
pub use selections::Axis;
use serde_json::Value;

/// A search in progress. Evaluation is the caller's business.
pub trait Search: Send + Sync {
    /// The genomes to score next, always the same number. All random numbers come from the `factory`.
    fn ask(&self, factory: &mut OffspringFactory) -> Vec<Genome>;

    /// Takes the genomes that were asked for, in the same order and with their scores.
    fn tell(&mut self, scored: Vec<Member>, encoding: &dyn DynEncoding, stream: &mut Stream);

    /// The members that may yet be scored again, or have children.
    fn kept(&self) -> Vec<&Member>;

    /// Just after `tell`: the id of that generation's champion, unless that is simply the member with the highest score.
    fn champion(&self) -> Option<u64> {
        None
    }

    /// The state that the search needs to resume exactly.
    fn save(&self, encoding: &dyn DynEncoding) -> Value;

    /// Goes back to a saved state.
    fn restore(&mut self, saved: &Value, encoding: &dyn DynEncoding) -> Result<(), String>;
}

/// A `search.kind` of the study file.
pub trait SearchKind: Send + Sync {
    /// A new search that asks for `size` genomes at a time.
    fn start(&self, size: usize) -> Box<dyn Search>;

    /// Says why this search cannot work on genomes like the example, in a population of this size.
    fn check(&self, _size: usize, _encoding: &dyn DynEncoding, _example: &Genome) -> Result<(), Invalid> {
        Ok(())
    }

    /// The formulas whose values the search needs of each [`Member`].
    fn criteria(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether the search ranks members by scores from different generations.
    fn keeps_old_scores(&self) -> bool {
        false
    }

    /// The front or archive that the search finds besides a champion, if it has one.
    fn elite_set(&self) -> Option<EliteSet> {
        None
    }
}

/// A set of robots that are each the best in some way.
#[derive(Clone, Debug)]
pub enum EliteSet {
    /// The Pareto front: the robots that no other beats on every criterion.
    Front,
    /// The best robot in each cell of a grid over the criteria.
    Archive(Vec<Axis>),
}

impl EliteSet {
    /// Picks the set from the members that a search keeps, in order of the first criterion or of the cells.
    pub fn elites(&self, kept: Vec<Member>) -> Vec<Member> {
        match self {
            Self::Front => pareto::front(kept),
            Self::Archive(axes) => selections::archive_elites(axes, kept),
        }
    }
}

/// The keys that decide what a search keeps, and so cannot change in the course of a run.
pub const FIXED_KEYS: [&str; 5] = ["kind", "islands", "objectives", "axes", "descriptors"];

/// The built-in kinds of search.
pub fn kinds() -> Registry<dyn SearchKind> {
    let kinds = selections::with_all(Registry::default().with("sims", sims::Sims::build));
    with_optimiser::<novelty::Novelty>(with_optimiser::<neat::Neat>(kinds, "neat"), "novelty")
        .with("truncation", truncation::Truncation::build)
        .with("cma-es", |settings: cma::CmaEs| Ok(Box::new(settings)))
        .with("random", |settings: random::Random| Ok(Box::new(settings)))
}
