//! Optimisers that propose genomes and are told their scores. Internal to Rabbitstew: no stable interface.

mod nursery;
mod sims;

use base::{Genetics, Genome, Registry};
use serde_json::Value;

pub use nursery::Nursery;
pub use sims::Sims;

/// A search in progress. Evaluation is the caller's business.
pub trait Search: Send + Sync {
    /// The genomes to score next. All its randomness comes from the nursery.
    fn ask(&self, nursery: &mut Nursery) -> Vec<Genome>;

    /// Takes what was asked for, in the same order, with scores. Higher is better.
    fn tell(&mut self, scored: Vec<(Genome, f64)>);

    /// The genomes that may yet be asked for again, or have children.
    fn kept(&self) -> Vec<&Genome>;

    /// All that it needs to go on exactly as it would have.
    fn save(&self, genetics: &dyn Genetics) -> Value;

    /// Goes back to a saved state.
    fn restore(&mut self, saved: &Value, genetics: &dyn Genetics) -> Result<(), String>;
}

/// A `search.kind` of the study file.
pub trait SearchKind: Send + Sync {
    /// A new search that asks for `size` genomes at a time.
    fn start(&self, size: usize) -> Box<dyn Search>;
}

/// The built-in kinds.
pub fn kinds() -> Registry<dyn SearchKind> {
    Registry::<dyn SearchKind>::default().with("sims", |settings: Sims| Ok(Box::new(settings.checked()?)))
}
