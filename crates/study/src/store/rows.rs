//! The rows of `schema.sql` that are not of a generation, field for column.
#![expect(missing_docs, reason = "the schema and docs/results-folder.md explain the columns")]

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub population: String,
    pub generation: u32,
    pub place: usize,
    pub engine: u32,
    pub result: Value,
}

/// A row of `bouts`. The scores of a void bout are `None`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bout {
    pub generation: u32,
    pub population_a: String,
    pub rank_a: u32,
    pub population_b: String,
    pub rank_b: u32,
    pub bout: u32,
    pub score_a: Option<f64>,
    pub score_b: Option<f64>,
    pub generation_a: u32,
    pub generation_b: u32,
    pub seed: u32,
    pub start: u32,
    pub swapped: bool,
    pub engine: u32,
}
