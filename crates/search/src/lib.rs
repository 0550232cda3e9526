//! Optimisers that propose genomes and are told their scores. Internal to Rabbitstew: no stable interface.

mod breeding;
mod cma;
mod islands;
mod learning;
mod member;
mod nursery;
mod pareto;
mod random;
mod selections;
mod sims;
mod succession;
mod wheel;

use base::{Genetics, Genome, Invalid, Registry, Stream};
use serde_json::Value;

pub use breeding::{Selection, with_selection};
pub use learning::{Learner, LearnerKind};
pub use member::{Member, NO_SCORE, Task};
pub use nursery::Nursery;
pub use selections::Axis;
pub use succession::Succession;

/// A search in progress. Evaluation is the caller's business.
pub trait Search: Send + Sync {
    /// The genomes to score next, always as many. All its randomness comes from the nursery.
    fn ask(&self, nursery: &mut Nursery) -> Vec<Genome>;

    /// Takes what was asked for, in the same order, with scores.
    fn tell(&mut self, scored: Vec<Member>, genetics: &dyn Genetics, stream: &mut Stream);

    /// Those that may yet be asked for again, or have children.
    fn kept(&self) -> Vec<&Member>;

    /// Just after `tell`: the id of that generation's champion, unless it is simply the one with the highest score.
    fn champion(&self) -> Option<u64> {
        None
    }

    /// All that it needs to go on exactly as it would have.
    fn save(&self, genetics: &dyn Genetics) -> Value;

    /// Goes back to a saved state.
    fn restore(&mut self, saved: &Value, genetics: &dyn Genetics) -> Result<(), String>;
}

/// A `search.kind` of the study file.
pub trait SearchKind: Send + Sync {
    /// A new search that asks for `size` genomes at a time.
    fn start(&self, size: usize) -> Box<dyn Search>;

    /// Says why it cannot search among genomes like this one, so many at a time.
    fn check(&self, size: usize, genetics: &dyn Genetics, example: &Genome) -> Result<(), Invalid>;

    /// The formulas whose values it needs of each [`Member`].
    fn criteria(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it ranks members by scores from different generations.
    fn keeps_old_scores(&self) -> bool {
        false
    }

    /// What it has found besides a champion, if that is worth showing.
    fn chart(&self) -> Option<Chart> {
        None
    }
}

/// A set of robots that are each the best in some way.
#[derive(Clone, Debug)]
pub enum Chart {
    /// Those that no other beats on every criterion.
    Front,
    /// The best in each cell of a grid over the criteria.
    Archive(Vec<Axis>),
}

impl Chart {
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
