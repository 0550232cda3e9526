//! A population's evolution, with the changes that a study or its live page makes to its search.

use std::collections::BTreeMap;

use base::schema::worded;
use config::{Error, Kinds, Run, changed_search};
use evolve::{Evolution, Population};
use serde_json::{Map, Value};

use crate::store::Store;

pub(crate) struct ChangingEvolution<'a> {
    pub evolution: Evolution<'a>,
    run: Run<'a>,
    population: &'a Population,
    /// The search's settings, with every change so far.
    settings: Value,
    /// The changes, by the generation from which they hold.
    changes: BTreeMap<u32, Map<String, Value>>,
    /// What the live page last asked for. Each request is granted once, so that it undoes no later change.
    requested: Map<String, Value>,
}

impl<'a> ChangingEvolution<'a> {
    /// Resumes a population from its run's file, with every stored change applied.
    pub(crate) fn resume(
        run: Run<'a>,
        population: &'a Population,
        store: &Store,
        kinds: &Kinds,
    ) -> Result<Self, Error> {
        let name = &population.name;
        let own = store.changes()?.into_iter().filter(|change| change.population == *name);
        let changes: BTreeMap<_, _> = own.map(|change| (change.generation, change.search)).collect();
        let original = &run.condition.settings.populations[name].search;
        let all = changes.values().flat_map(Map::clone).collect();
        let (driver, settings) =
            changed_search(population, original, &all, kinds).map_err(|it| store.damaged(it))?;
        let checkpoint = store.last(name)?.map(|_| store.checkpoint(name)).transpose()?;
        let evolution = Evolution::new(run.context(), population, driver, checkpoint);
        let evolution = evolution.map_err(|fault| store.damaged(fault))?;
        Ok(Self { evolution, run, population, settings, changes, requested: Map::new() })
    }

    /// Applies and stores the changes that are due before a generation: the study's own, and any `steered` from the live
    /// page that would make a difference. A steered change that the search refuses is ignored.
    pub(crate) fn apply_changes(
        &mut self,
        generation: u32,
        steered: Option<&Map<String, Value>>,
        store: &Store,
        kinds: &Kinds,
    ) -> Result<(), Error> {
        let (population @ Population { name, .. }, run) = (self.population, self.run);
        let made = self.changes.get(&generation).cloned().unwrap_or_default();
        let steered =
            steered.filter(|values| changed_search(population, &self.settings, values, kinds).is_ok());
        let granted = std::mem::replace(&mut self.requested, steered.cloned().unwrap_or_default());
        let is_new = |(key, value): &(String, Value)| {
            granted.get(key) != Some(value) && worded(&self.settings[key]) != worded(value)
        };
        let planned = run.changes().filter(|it| it.generation == generation && it.population == *name);
        let mut values = made.clone();
        values.extend(steered.cloned().into_iter().flatten().filter(is_new));
        values.extend(planned.flat_map(|change| change.search.clone()));
        if values == made {
            return Ok(());
        }
        let refusal =
            |fault| Error::Input(format!("the change to \"{name}\" at generation {generation}: {fault}"));
        let (driver, settings) =
            changed_search(population, &self.settings, &values, kinds).map_err(refusal)?;
        store.set_change(name, generation, &values)?;
        self.evolution.change_driver(driver).map_err(|fault| store.damaged(fault))?;
        self.settings = settings;
        self.changes.insert(generation, values);
        Ok(())
    }
}
