//! The control that learns nothing.

use base::{Genome, Invalid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::islands::{Islands, Rule};
use crate::member::{best, elites};
use crate::{Member, OffspringFactory, SearchKind};

/// A control. Every generation is the best so far, which is scored again, and fresh random genomes.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Random {}

impl Random {
    pub(crate) fn build(self) -> Result<Box<dyn SearchKind>, Invalid> {
        Ok(Islands::default().under(self))
    }
}

impl Rule for Random {
    fn keep(&self, _: Vec<Member>, new: Vec<Member>, _: usize) -> Vec<Member> {
        best(&new, 1).into_iter().cloned().collect()
    }

    fn breed(&self, kept: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome> {
        elites(kept, 1, size).into_iter().chain((1..size).map(|_| factory.founder())).collect()
    }
}
