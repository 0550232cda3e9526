//! Searches that keep state of their own, such as an archive or a step size.

use std::sync::Arc;

use base::{DynEncoding, Genome, Invalid, Registry, Settings, Stream};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Member, OffspringFactory, Search, SearchKind, restore_all, save_all};

/// The settings of an ask-and-tell search with state of its own. The state, and the members that the search keeps, are
/// stored with each generation, so a run resumes exactly.
pub trait Optimiser: Send + Sync + 'static {
    /// All that the search remembers, besides the members that it keeps.
    type State: Default + Serialize + DeserializeOwned + Send + Sync;

    /// Exactly `size` genomes to score next. Each is a `kept` member's genome, or is new from the `factory`, which
    /// supplies all random numbers. At first no member is kept.
    fn ask(
        &self,
        state: &Self::State,
        kept: &[Member],
        size: usize,
        factory: &mut OffspringFactory,
    ) -> Vec<Genome>;

    /// Takes the genomes that were asked for, in the same order and with their scores, and updates the `kept` members.
    /// The `encoding` can give a genome as numbers, with [`DynEncoding::to_point`].
    fn tell(
        &self,
        state: &mut Self::State,
        kept: &mut Vec<Member>,
        scored: Vec<Member>,
        encoding: &dyn DynEncoding,
    );

    /// Says why the search cannot work on genomes like the example, before a study runs.
    fn check(&self, _example: &Genome, _encoding: &dyn DynEncoding) -> Result<(), String> {
        Ok(())
    }

    /// Says why a stored state cannot go with the members that were stored with it.
    fn check_state(&self, _state: &Self::State, _kept: &[Member]) -> Result<(), String> {
        Ok(())
    }

    /// Whether it compares scores from different generations. A world whose scoring changes then refuses it.
    fn keeps_old_scores(&self) -> bool {
        true
    }

    /// The formulas whose values are to be the `criteria` of each member.
    fn criteria(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Adds a kind of search to a registry.
pub fn with_optimiser<O: Optimiser + Settings>(
    kinds: Registry<dyn SearchKind>,
    name: &'static str,
) -> Registry<dyn SearchKind> {
    kinds.with(name, |optimiser: O| Ok(Box::new(Arc::new(optimiser))))
}

impl<O: Optimiser> SearchKind for Arc<O> {
    fn start(&self, size: usize) -> Box<dyn Search> {
        Box::new(Running { optimiser: self.clone(), size, state: O::State::default(), kept: Vec::new() })
    }

    fn criteria(&self) -> Vec<String> {
        O::criteria(self)
    }

    fn check(&self, _: usize, encoding: &dyn DynEncoding, example: &Genome) -> Result<(), Invalid> {
        O::check(self, example, encoding).map_err(Invalid::new)
    }

    fn keeps_old_scores(&self) -> bool {
        O::keeps_old_scores(self)
    }
}

struct Running<O: Optimiser> {
    optimiser: Arc<O>,
    size: usize,
    state: O::State,
    kept: Vec<Member>,
}

impl<O: Optimiser> Search for Running<O> {
    fn ask(&self, factory: &mut OffspringFactory) -> Vec<Genome> {
        let genomes = self.optimiser.ask(&self.state, &self.kept, self.size, factory);
        let message = "an optimiser must ask for as many genomes as the population's size";
        assert_eq!(genomes.len(), self.size, "{message}");
        genomes
    }

    fn tell(&mut self, scored: Vec<Member>, encoding: &dyn DynEncoding, _: &mut Stream) {
        self.optimiser.tell(&mut self.state, &mut self.kept, scored, encoding);
    }

    fn kept(&self) -> Vec<&Member> {
        self.kept.iter().collect()
    }

    fn save(&self, encoding: &dyn DynEncoding) -> Value {
        json!({ "state": self.state, "kept": save_all(&self.kept, encoding) })
    }

    fn restore(&mut self, saved: &Value, encoding: &dyn DynEncoding) -> Result<(), String> {
        self.state = O::State::deserialize(&saved["state"]).map_err(|error| error.to_string())?;
        self.kept = restore_all(&saved["kept"], encoding)?;
        self.optimiser.check_state(&self.state, &self.kept)
    }
}
