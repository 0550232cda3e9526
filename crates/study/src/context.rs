//! What analysing and publishing a run need.

use config::{Champion, Error, Kinds};
use evolve::{Executor, Population};

use crate::progress::StoredRun;
use crate::results::Results;

/// A study's results folder, and the means to play its trials.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub results: Results<'a>,
    pub kinds: &'a Kinds,
    pub executor: &'a Executor<'a>,
}

impl Context<'_> {
    /// The champion of a population's latest generation, if it has had one.
    pub(crate) fn latest_champion(
        &self,
        StoredRun { run, store, .. }: &StoredRun,
        population: &Population,
    ) -> Result<Option<Champion>, Error> {
        let Some(last) = store.last(&population.name)? else { return Ok(None) };
        let genes = store.top(&population.name, last.generation)?.swap_remove(0).genome;
        let schedule = store.checkpoint(&population.name)?.schedule;
        let champion = Champion::stored(self.results.study, *run, last, genes, schedule, self.kinds);
        champion.map(Some).map_err(|fault| store.damaged(fault))
    }
}
