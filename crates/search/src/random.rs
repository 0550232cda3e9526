//! Random search.

use std::sync::Arc;

use base::Genome;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::islands::{IslandSearch, Islands};
use crate::member::{best, elites};
use crate::{Member, OffspringFactory, Search, SearchKind};

/// Random search, as a control. Each generation is the best robot so far, which is scored again, and fresh random genomes.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Random {}

impl SearchKind for Random {
    fn start(&self, size: usize) -> Box<dyn Search> {
        Islands::default().start(Arc::new(Self {}), size)
    }
}

impl IslandSearch for Random {
    fn keep(&self, _: Vec<Member>, new: Vec<Member>, _: usize) -> Vec<Member> {
        best(&new, 1).into_iter().cloned().collect()
    }

    fn offspring(&self, kept: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome> {
        elites(kept, 1, size).into_iter().chain((1..size).map(|_| factory.founder())).collect()
    }
}
