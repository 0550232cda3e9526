//! What analysing and publishing a run take.

use config::{Champion, Error, Kinds, Run};
use evolve::{Executor, Population};

use crate::results::Results;
use crate::store::Store;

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
        run: Run,
        population: &Population,
        store: &Store,
    ) -> Result<Option<Champion>, Error> {
        let Some(last) = store.last(&population.name)? else { return Ok(None) };
        let genes = store.top(&population.name, last.generation)?.swap_remove(0).genome;
        let schedule = store.checkpoint(&population.name)?.schedule;
        Champion::stored(self.results.study, run, last, genes, schedule, self.kinds)
            .map(Some)
            .map_err(|fault| store.damaged(fault))
    }
}
