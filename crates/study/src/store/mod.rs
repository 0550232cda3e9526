//! One run's SQLite file: the truth from which the rest of a results folder is derived.
//!
//! A generation is one transaction. The journal is SQLite's default, not WAL, which is unsafe on a network
//! disk.

mod reading;
mod rows;
mod sql;
mod writing;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use config::{Error, Run};
use rusqlite::{Connection, ErrorCode, OpenFlags, Params};
use serde::de::DeserializeOwned;
use serde_json::json;

pub use self::rows::Bout;
pub(crate) use self::rows::Pending;

/// The version of `schema.sql`, kept in SQLite's `user_version`.
const FORMAT: u32 = 4;
/// The format of the first release. Such a file is read as it is, and migrated only when its run goes on.
const FIRST_FORMAT: u32 = 3;
/// How long the writer and a reader wait for each other.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);

/// One run's file.
pub struct Store {
    connection: Connection,
    path: PathBuf,
}

impl Store {
    /// Opens a run's file, and begins the run if it has not begun.
    pub(crate) fn begin(path: &Path, run: Run) -> Result<Self, Error> {
        let store = Self::connect(path, OpenFlags::default())?;
        if !store.has_begun(run)? {
            let row = json!({
            "condition": run.condition.name,
            "replicate": run.replicate,
            "study": run.condition.to_json(),
            "version": env!("CARGO_PKG_VERSION"),
            });
            store.transact(|it| {
                it.execute_batch(include_str!("schema.sql"))?;
                sql::put(it, "run", row)?;
                it.pragma_update(None, "user_version", FORMAT)
            })?;
        }
        Ok(store)
    }

    /// Replaces the settings that the run began with.
    pub(crate) fn amend_study(&self, settings: &serde_json::Value) -> Result<(), Error> {
        self.transact(|it| it.execute("UPDATE run SET study = ?", [settings.to_string()]).map(drop))
    }

    /// Opens a run's file, if the run has begun. The file may be read-only; if not, a transaction that a crash
    /// cut short is rolled back.
    pub(crate) fn open(path: &Path, run: Run) -> Result<Option<Self>, Error> {
        if !path.exists() {
            return Ok(None);
        }
        let store = Self::connect(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?;
        Ok(store.has_begun(run)?.then_some(store))
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        let connection = Connection::open_with_flags(path, flags - OpenFlags::SQLITE_OPEN_URI);
        let connection = connection.map_err(|error| Error::failed(path, error))?;
        let store = Self { connection, path: path.to_owned() };
        store.attempt(|it| it.busy_timeout(BUSY_TIMEOUT))?;
        Ok(store)
    }

    /// Whether the file holds this run. A file that holds anything else is refused.
    fn has_begun(&self, run: Run) -> Result<bool, Error> {
        let refusal = |why: &str| Err(Error::in_file(&self.path, why));
        match self.attempt(format_of)? {
            0 => Ok(false),
            FIRST_FORMAT | FORMAT => self.check_is(run).map(|()| true),
            1..FIRST_FORMAT => refusal("is from a build before the first release; run its study.toml again"),
            newer => refusal(&format!("has format {newer}, which needs a newer Rabbitstew")),
        }
    }

    /// Refuses the file of another run, which would count as an independent replicate.
    fn check_is(&self, run: Run) -> Result<(), Error> {
        let query = "SELECT condition, replicate FROM run";
        let (condition, replicate): (String, u32) =
            self.attempt(|it| it.query_row(query, [], |row| row.try_into()))?;
        if (&condition, replicate) == (&run.condition.name, run.replicate) {
            return Ok(());
        }
        let why = format!("is a copy of {condition}-r{replicate}.sqlite, and not an independent run");
        Err(Error::in_file(&self.path, format_args!("{why}; move it away")))
    }

    /// The error for a file whose contents make no sense.
    pub(crate) fn damaged(&self, fault: impl Display) -> Error {
        let advice = "move it away to run this replicate again";
        Error::in_file(&self.path, format_args!("is damaged ({fault}); {advice}"))
    }

    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        work(&self.connection).map_err(|error| match error.sqlite_error_code() {
            None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
                self.damaged(error)
            }
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                Error::failed(&self.path, format_args!("{error}; make room, and the same command resumes"))
            }
            Some(_) => Error::failed(&self.path, error),
        })
    }

    fn transact(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<(), Error> {
        self.attempt(|connection| {
            let behaviour = rusqlite::TransactionBehavior::Immediate;
            let transaction = rusqlite::Transaction::new_unchecked(connection, behaviour)?;
            work(&transaction)?;
            transaction.commit()
        })
    }

    /// Lets `read` see the file as it is at one moment, though a run may be writing it.
    pub(crate) fn at_once<T>(&self, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let _transaction =
            self.connection.unchecked_transaction().map_err(|it| Error::failed(&self.path, it))?;
        read()
    }

    fn each<T: DeserializeOwned>(
        &self,
        query: &str,
        values: impl Params,
        visit: impl FnMut(T),
    ) -> Result<(), Error> {
        self.attempt(|it| sql::each(it, query, values, visit))
    }

    fn rows<T: DeserializeOwned>(&self, query: &str, values: impl Params) -> Result<Vec<T>, Error> {
        let mut rows = Vec::new();
        self.each(query, values, |row| rows.push(row))?;
        Ok(rows)
    }
}

fn format_of(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Brings a file to the present format, within a transaction.
fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    if format_of(connection)? == FIRST_FORMAT {
        connection.execute_batch(include_str!("from-format-3.sql"))?;
        connection.pragma_update(None, "user_version", FORMAT)?;
    }
    Ok(())
}
