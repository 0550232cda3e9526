//! Passes rows to and from SQLite by the names of their fields. Values are always bound, never spliced in.

use rusqlite::types::{Value as Sql, ValueRef};
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The columns that hold JSON. SQLite's strict tables have no such type, nor a Boolean one.
const JSON: [&str; 12] = [
    "study",
    "best_measures",
    "mean_measures",
    "learning_curve",
    "measures",
    "scores",
    "genome",
    "schedule",
    "state",
    "living",
    "search",
    "result",
];
const BOOLEANS: [&str; 1] = ["swapped"];

/// Adds a row, in place of any with its key.
pub(super) fn put(connection: &Connection, table: &'static str, row: impl Serialize) -> rusqlite::Result<()> {
    let Ok(Value::Object(fields)) = serde_json::to_value(row) else {
        unreachable!("a row is a struct of plain data")
    };
    let columns: Vec<&str> = fields.keys().map(String::as_str).collect();
    let (names, placeholders) = (columns.join(", "), vec!["?"; columns.len()].join(", "));
    let query = format!("REPLACE INTO {table} ({names}) VALUES ({placeholders})");
    let values = fields.iter().map(|(column, value)| match value {
        _ if JSON.contains(&column.as_str()) => Sql::Text(value.to_string()),
        Value::Bool(truth) => Sql::Integer((*truth).into()),
        Value::Number(number) => {
            number.as_i64().map(Sql::Integer).or(number.as_f64().map(Sql::Real)).unwrap_or(Sql::Null)
        }
        Value::String(text) => Sql::Text(text.clone()),
        Value::Null => Sql::Null,
        Value::Array(_) | Value::Object(_) => {
            unreachable!("{column} is not listed among the columns of JSON")
        }
    });
    connection.prepare_cached(&query)?.execute(rusqlite::params_from_iter(values)).map(drop)
}

/// Passes each row of a query to `visit`.
pub(super) fn each<T: DeserializeOwned>(
    connection: &Connection,
    query: &str,
    values: impl Params,
    mut visit: impl FnMut(T),
) -> rusqlite::Result<()> {
    let mut statement = connection.prepare_cached(query)?;
    let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
    statement.query_map(values, |row| read(row, &columns))?.try_for_each(|row| row.map(&mut visit))
}

fn read<T: DeserializeOwned>(row: &Row, columns: &[String]) -> rusqlite::Result<T> {
    let mut fields = Map::new();
    for (index, column) in columns.iter().enumerate() {
        let value = match row.get_ref(index)? {
            ValueRef::Text(_) if JSON.contains(&column.as_str()) => row.get(index)?,
            _ if BOOLEANS.contains(&column.as_str()) => row.get::<_, bool>(index)?.into(),
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Text(_) => row.get::<_, String>(index)?.into(),
            ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        };
        fields.insert(column.clone(), value);
    }
    serde_json::from_value(fields.into())
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
