//! The changes to a run's file. Each method is one transaction.

use base::ENGINE_REVISION;
use config::Error;
use evolve::Generation;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::sql::put;
use super::{Bout, Pending, Store};

impl Store {
    /// Stores a generation of some populations.
    pub(crate) fn add_generations(&self, generations: &[Generation]) -> Result<(), Error> {
        self.transact(|it| {
            super::migrate(it)?;
            for generation in generations {
                put(it, "generations", &generation.statistics)?;
                put(it, "scores", &generation.scores)?;
                put(it, "checkpoints", &generation.checkpoint)?;
                generation.failures.iter().try_for_each(|row| put(it, "failures", row))?;
                generation.top.iter().try_for_each(|row| put(it, "champions", row))?;
                generation.snapshot.iter().try_for_each(|row| put(it, "snapshots", row))?;
                generation.ancestors.iter().try_for_each(|row| put(it, "ancestors", row))?;
                prune(it, generation)?;
                it.execute("DELETE FROM pending WHERE population = ?", [&generation.statistics.population])?;
            }
            Ok(())
        })
    }

    pub(crate) fn add_pending(&self, rows: &[Pending]) -> Result<(), Error> {
        self.transact(|it| rows.iter().try_for_each(|row| put(it, "pending", row)))
    }

    /// Stores the champion bouts that followed a generation, in place of any earlier ones.
    pub(crate) fn set_bouts(&self, generation: u32, bouts: &[Bout]) -> Result<(), Error> {
        self.transact(|it| {
            it.execute("DELETE FROM bouts WHERE generation = ?", [generation])?;
            bouts.iter().try_for_each(|row| put(it, "bouts", row))
        })
    }

    /// Stores a change to a search. Pending assessments are dropped: their robots were made under the old settings, or may
    /// have met robots that were.
    pub(crate) fn set_change(
        &self,
        population: &str,
        generation: u32,
        search: &Map<String, Value>,
    ) -> Result<(), Error> {
        let row = json!({ "population": population, "generation": generation, "search": search });
        self.transact(|it| it.execute("DELETE FROM pending", []).and_then(|_| put(it, "changes", row)))
    }

    /// Stores a finding of the analysis under its cache `key`, in place of any of that kind and population.
    pub(crate) fn set_finding(
        &self,
        kind: &str,
        population: &str,
        key: &str,
        result: impl Serialize,
    ) -> Result<(), Error> {
        let row = json!({ "kind": kind, "population": population, "basis": key, "engine": ENGINE_REVISION, "result": result });
        self.transact(|it| put(it, "findings", row))
    }
}

/// Deletes each dead individual that has no descendant, and so on up its line. Only first parents count: with both,
/// nearly everyone early is an ancestor of everyone late, and nothing could be deleted.
fn prune(connection: &Connection, Generation { dead, checkpoint, .. }: &Generation) -> rusqlite::Result<()> {
    let mut delete = connection.prepare_cached(
        "DELETE FROM ancestors WHERE population = ?1 AND id = ?2
         AND NOT EXISTS (SELECT * FROM ancestors WHERE population = ?1 AND parent = ?2) RETURNING parent",
    )?;
    for &id in dead {
        let mut next = Some(id);
        while let Some(id) = next.filter(|id| !checkpoint.living.contains_key(id)) {
            next =
                delete.query_row(params![checkpoint.population, id], |row| row.get(0)).optional()?.flatten();
        }
    }
    Ok(())
}
