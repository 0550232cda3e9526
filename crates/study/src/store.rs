//! One run's SQLite file: the truth from which the rest of a results folder is derived.
//!
//! A generation is one transaction, so a run that is killed loses only the generation in hand. The
//! journal is SQLite's default, not WAL, which is unsafe on a network disk.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, params};
use serde_json::Value;

use crate::Error;

/// The version of `store.sql`, kept in SQLite's `user_version`.
const FORMAT: u32 = 1;

/// A row of `generations`.
#[derive(Clone, Debug)]
pub(crate) struct Statistics {
    pub population: String,
    pub generation: u32,
    pub evaluations: u64,
    pub best: f64,
    pub mean: f64,
    pub median: f64,
    pub worst: f64,
    pub trials: u64,
    pub rejected: u64,
    pub unready: u64,
    pub diverged: u64,
    pub voided: u64,
    pub best_measures: Value,
    pub mean_measures: Value,
    pub engine: u32,
}

/// A row of `champions`.
#[derive(Clone, Debug)]
pub(crate) struct Ranked {
    pub score: f64,
    pub genome: Value,
}

/// All that is stored of one population's generation.
#[derive(Clone, Debug)]
pub(crate) struct Generation {
    pub statistics: Statistics,
    /// The seed of its trials.
    pub starts: u32,
    /// The genome that all met, or null.
    pub opponent: Value,
    /// Best first, and never empty.
    pub top: Vec<Ranked>,
    pub search: Value,
}

/// A row of `bouts`. The scores of a void bout are `None`.
#[derive(Clone, Debug)]
pub(crate) struct Bout {
    pub generation: u32,
    pub population_a: String,
    pub rank_a: u32,
    pub population_b: String,
    pub rank_b: u32,
    pub bout: u32,
    pub seed: u32,
    pub swapped: bool,
    pub score_a: Option<f64>,
    pub score_b: Option<f64>,
    pub engine: u32,
}

pub(crate) struct Store {
    connection: Connection,
    path: PathBuf,
}

impl Store {
    /// Opens a run's file, and begins the run with this study if it has not begun.
    pub(crate) fn open(path: &Path, replicate: u32, study: &Value) -> Result<Self, Error> {
        let connection = Connection::open(path).map_err(|error| Error::in_file(path, error))?;
        let store = Self { connection, path: path.to_owned() };
        match store.attempt(|it| it.pragma_query_value(None, "user_version", |row| row.get(0)))? {
            0 => store.transact(|it| {
                it.execute_batch(include_str!("store.sql"))?;
                it.execute(
                    "INSERT INTO run VALUES (?, ?, ?)",
                    params![replicate, study, env!("CARGO_PKG_VERSION")],
                )?;
                it.pragma_update(None, "user_version", FORMAT)
            })?,
            FORMAT => {}
            newer => {
                return Err(Error::in_file(
                    path,
                    format_args!("has format {newer}, which needs a newer Rabbitstew"),
                ));
            }
        }
        Ok(store)
    }

    /// The error for contents that make no sense.
    pub(crate) fn damaged(&self, fault: impl Display) -> Error {
        Error::in_file(
            &self.path,
            format_args!("is damaged ({fault}); move it away to run this replicate again"),
        )
    }

    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        work(&self.connection).map_err(|error| match error.sqlite_error_code() {
            None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
                self.damaged(error)
            }
            Some(_) => Error::failed(&self.path, error),
        })
    }

    fn transact(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<(), Error> {
        self.attempt(|connection| {
            let transaction = connection.unchecked_transaction()?;
            work(&transaction)?;
            transaction.commit()
        })
    }

    fn rows<T>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        self.attempt(|it| it.prepare(query)?.query_map(values, read)?.collect())
    }
}

/// Writing.
impl Store {
    /// Stores one generation of every population.
    pub(crate) fn add_generation(&self, populations: &[Generation]) -> Result<(), Error> {
        self.transact(|it| {
            for Generation { statistics: s, starts, opponent, top, search } in populations {
                it.execute(
                    "INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    params![
                        s.population,
                        s.generation,
                        s.evaluations,
                        s.best,
                        s.mean,
                        s.median,
                        s.worst,
                        s.trials,
                        s.rejected,
                        s.unready,
                        s.diverged,
                        s.voided,
                        s.best_measures,
                        s.mean_measures,
                        s.engine
                    ],
                )?;
                for (rank, Ranked { score, genome }) in (1..).zip(top) {
                    let row = params![s.population, s.generation, rank, score, genome];
                    it.execute("INSERT INTO champions VALUES (?, ?, ?, ?, ?)", row)?;
                }
                let row = params![s.population, s.generation, starts, opponent.to_string(), search];
                it.execute("REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)", row)?;
            }
            Ok(())
        })
    }

    /// Stores all the bouts of one meeting.
    pub(crate) fn add_bouts(&self, bouts: &[Bout]) -> Result<(), Error> {
        self.transact(|it| {
            for b in bouts {
                it.execute(
                    "INSERT INTO bouts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    params![
                        b.generation,
                        b.population_a,
                        b.rank_a,
                        b.population_b,
                        b.rank_b,
                        b.bout,
                        b.seed,
                        b.swapped,
                        b.score_a,
                        b.score_b,
                        b.engine
                    ],
                )?;
            }
            Ok(())
        })
    }
}

/// Reading.
impl Store {
    /// The study with which the run began.
    pub(crate) fn study(&self) -> Result<Value, Error> {
        self.attempt(|it| it.query_row("SELECT study FROM run", [], |row| row.get(0)))
    }

    /// The number of the last generation and the engine revision that ran it, if there is one.
    pub(crate) fn reached(&self) -> Result<Option<(u32, u32)>, Error> {
        let query = "SELECT generation, engine FROM generations ORDER BY generation DESC LIMIT 1";
        self.attempt(|it| it.query_row(query, [], |row| row.try_into()).optional())
    }

    pub(crate) fn last_generation(&self, population: &str) -> Result<Option<Generation>, Error> {
        let query =
            "SELECT * FROM generations JOIN checkpoints USING (population, generation) WHERE population = ?";
        let read = |row: &Row| {
            let (starts, opponent, search) = (row.get("starts")?, row.get("opponent")?, row.get("search")?);
            Ok(Generation { statistics: statistics(row)?, starts, opponent, top: Vec::new(), search })
        };
        match self.rows(query, [population], read)?.pop() {
            Some(last) => {
                Ok(Some(Generation { top: self.top(population, last.statistics.generation)?, ..last }))
            }
            None if self.reached()?.is_some() => {
                Err(self.damaged(format_args!("\"{population}\" has no checkpoint")))
            }
            None => Ok(None),
        }
    }

    /// Best first, and never empty.
    pub(crate) fn top(&self, population: &str, generation: u32) -> Result<Vec<Ranked>, Error> {
        let query =
            "SELECT score, genome FROM champions WHERE population = ? AND generation = ? ORDER BY rank";
        let top = self.rows(query, params![population, generation], |row| {
            Ok(Ranked { score: row.get(0)?, genome: row.get(1)? })
        })?;
        if top.is_empty() {
            Err(self.damaged(format_args!("generation {generation} has no champions")))
        } else {
            Ok(top)
        }
    }

    /// Passes every row of `generations` to `visit`, in the order in which they were stored.
    pub(crate) fn each_generation(&self, mut visit: impl FnMut(Statistics)) -> Result<(), Error> {
        let query = "SELECT * FROM generations ORDER BY rowid";
        self.attempt(|it| {
            it.prepare(query)?.query_map([], statistics)?.try_for_each(|row| row.map(&mut visit))
        })
    }

    /// The bouts of the meeting after this generation; none if it was not held.
    pub(crate) fn bouts(&self, generation: u32) -> Result<Vec<Bout>, Error> {
        self.rows("SELECT * FROM bouts WHERE generation = ? ORDER BY rowid", [generation], |row| {
            let (
                generation,
                population_a,
                rank_a,
                population_b,
                rank_b,
                bout,
                seed,
                swapped,
                score_a,
                score_b,
                engine,
            ) = row.try_into()?;
            Ok(Bout {
                generation,
                population_a,
                rank_a,
                population_b,
                rank_b,
                bout,
                seed,
                swapped,
                score_a,
                score_b,
                engine,
            })
        })
    }
}

fn statistics(row: &Row) -> rusqlite::Result<Statistics> {
    Ok(Statistics {
        population: row.get("population")?,
        generation: row.get("generation")?,
        evaluations: row.get("evaluations")?,
        best: row.get("best")?,
        mean: row.get("mean")?,
        median: row.get("median")?,
        worst: row.get("worst")?,
        trials: row.get("trials")?,
        rejected: row.get("rejected")?,
        unready: row.get("unready")?,
        diverged: row.get("diverged")?,
        voided: row.get("voided")?,
        best_measures: row.get("best_measures")?,
        mean_measures: row.get("mean_measures")?,
        engine: row.get("engine")?,
    })
}
