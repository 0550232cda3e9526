//! The queries that read a run's file.

use base::{ENGINE_REVISION, Genome};
use config::{Change, Error};
use evolve::{Checkpoint, Failures, Individual, Population, Ranked, Scores, Statistics};
use rusqlite::{OptionalExtension, params};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::{Bout, Pending, Store};

impl Store {
    /// The columns of an individual that this file has, except the genome.
    fn individual_columns(&self) -> Result<String, Error> {
        let columns = "population, generation, rank, id, parent, mate, operator, score, measures, body";
        let is_first = self.attempt(super::format_of)? == super::FIRST_FORMAT;
        Ok(if is_first { columns.into() } else { format!("{columns}, score_before_learning") })
    }

    /// The settings with which the run began, and the version of Rabbitstew that began it.
    pub fn beginning(&self) -> Result<(Value, String), Error> {
        self.attempt(|it| it.query_row("SELECT study, version FROM run", [], |row| row.try_into()))
    }

    /// The statistics of a population's latest generation, if it has had one.
    pub fn last(&self, population: &str) -> Result<Option<Statistics>, Error> {
        let query = "SELECT * FROM generations WHERE population = ? ORDER BY generation DESC LIMIT 1";
        Ok(self.rows(query, [population])?.pop())
    }

    /// Visits the statistics of each generation, in order, with the populations in the order of their names.
    pub fn each_generation(&self, visit: impl FnMut(Statistics)) -> Result<(), Error> {
        self.each("SELECT * FROM generations ORDER BY generation, population", [], visit)
    }

    /// The scores of one in every `stride` of a population's generations, from the first.
    pub fn scores(&self, population: &str, stride: u32) -> Result<Vec<Scores>, Error> {
        let query =
            "SELECT * FROM scores WHERE population = ? AND (generation - 1) % ? = 0 ORDER BY generation";
        self.rows(query, params![population, stride])
    }

    /// Visits each count of failures.
    pub fn each_failure(&self, visit: impl FnMut(Failures)) -> Result<(), Error> {
        self.each("SELECT * FROM failures ORDER BY generation, population, stage, cause", [], visit)
    }

    /// Visits a population's latest champion and its ancestors, from the founder on.
    pub fn each_ancestor(&self, population: &str, visit: impl FnMut(Individual)) -> Result<(), Error> {
        let query = format!(
            "WITH RECURSIVE line (id) AS (
                 SELECT id FROM champions JOIN checkpoints USING (population, generation)
                 WHERE population = ?1 AND rank = 1
                 UNION SELECT parent FROM ancestors JOIN line USING (id) WHERE population = ?1
             )
             SELECT {} FROM ancestors JOIN line USING (id) WHERE population = ?1 ORDER BY id",
            self.individual_columns()?
        );
        self.each(&query, [population], visit)
    }

    /// The `id`, `parent`, `generation`, `score` and `body` of each of a population's living individuals and their ancestors.
    pub(crate) fn relatives<T: DeserializeOwned>(&self, population: &str) -> Result<Vec<T>, Error> {
        self.rows(
            "SELECT id, parent, generation, score, body FROM ancestors WHERE population = ?",
            [population],
        )
    }

    /// The genome of a living individual, or of an ancestor of one.
    pub(crate) fn ancestor(&self, population: &Population, id: u64) -> Result<Genome, Error> {
        let query = "SELECT genome FROM ancestors WHERE population = ? AND id = ?";
        let genes = self.attempt(|it| it.query_row(query, params![population.name, id], |row| row.get(0)))?;
        population.encoding.read(&genes).map_err(|fault| self.damaged(fault))
    }

    /// Visits each individual of each snapshot, without its genome.
    pub(crate) fn each_in_snapshots(&self, visit: impl FnMut(Individual)) -> Result<(), Error> {
        let columns = self.individual_columns()?;
        self.each(
            &format!("SELECT {columns} FROM snapshots ORDER BY generation, population, rank"),
            [],
            visit,
        )
    }

    /// Every individual of a generation that has a snapshot, best first.
    pub(crate) fn snapshot(&self, population: &str, generation: u32) -> Result<Vec<Individual>, Error> {
        let query = "SELECT * FROM snapshots WHERE population = ? AND generation = ? ORDER BY rank";
        self.rows(query, params![population, generation])
    }

    /// The checkpoint of a population that has had a generation.
    pub(crate) fn checkpoint(&self, population: &str) -> Result<Checkpoint, Error> {
        let found = self.rows("SELECT * FROM checkpoints WHERE population = ?", [population])?.pop();
        found.ok_or_else(|| self.damaged(format_args!("\"{population}\" has no checkpoint")))
    }

    /// The best few individuals of a generation, the champion first. The list is never empty.
    pub(crate) fn top(&self, population: &str, generation: u32) -> Result<Vec<Ranked>, Error> {
        let query = "SELECT * FROM champions WHERE population = ? AND generation = ? ORDER BY rank";
        let top = self.rows(query, params![population, generation])?;
        if top.is_empty() {
            return Err(self.damaged(format_args!("generation {generation} has no champions")));
        }
        Ok(top)
    }

    /// The genome of a past generation's champion.
    pub(crate) fn champion(&self, population: &Population, generation: u32) -> Result<Genome, Error> {
        let genes = self.top(&population.name, generation)?.swap_remove(0).genome;
        population.encoding.read(&genes).map_err(|fault| self.damaged(fault))
    }

    /// The engine revision that ran a generation.
    pub(crate) fn engine(&self, population: &str, generation: u32) -> Result<u32, Error> {
        let query = "SELECT engine FROM generations WHERE population = ? AND generation = ?";
        self.attempt(|it| it.query_row(query, params![population, generation], |row| row.get(0)))
    }

    pub(crate) fn pending(&self, population: &str, generation: u32) -> Result<Vec<Pending>, Error> {
        let query = "SELECT * FROM pending WHERE population = ? AND generation = ? AND engine = ?";
        self.rows(query, params![population, generation, ENGINE_REVISION])
    }

    /// The changes that were made to the run's searches, in order.
    pub fn changes(&self) -> Result<Vec<Change>, Error> {
        self.rows("SELECT * FROM changes ORDER BY generation, population", [])
    }

    /// The champion bouts that followed a generation. There are none if no round was played.
    pub fn bouts(&self, generation: u32) -> Result<Vec<Bout>, Error> {
        self.rows("SELECT * FROM bouts WHERE generation = ? ORDER BY rowid", [generation])
    }

    /// A finding of the analysis, if it is stored under a cache key that begins with `key`.
    pub(crate) fn finding<T: DeserializeOwned>(
        &self,
        kind: &str,
        population: &str,
        key: &str,
    ) -> Result<Option<T>, Error> {
        let query = "SELECT basis, result FROM findings WHERE kind = ? AND population = ?";
        let row: Option<(String, Value)> = self.attempt(|it| {
            it.prepare_cached(query)?.query_row([kind, population], |row| row.try_into()).optional()
        })?;
        let result = row.filter(|(basis, _)| basis.starts_with(key)).map(|(_, result)| result);
        result.map(serde_json::from_value).transpose().map_err(|error| self.damaged(error))
    }

    /// Whether a finding is stored under a cache key that begins with `key`.
    pub(crate) fn has_finding(&self, kind: &str, population: &str, key: &str) -> Result<bool, Error> {
        Ok(self.finding::<IgnoredAny>(kind, population, key)?.is_some())
    }
}
