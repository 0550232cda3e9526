//! What is stored of a generation. Each field is a column of a run's file.
#![expect(missing_docs, reason = "the store's schema.sql and docs/results-folder.md explain the columns")]

use std::collections::BTreeMap;

use base::Operator;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Schedule;

/// A row of `generations`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statistics {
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
    pub bodies: usize,
    pub layouts: usize,
    pub parent_offspring: Option<f64>,
    pub best_before_learning: Option<f64>,
    pub mean_before_learning: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub learning_curve: Option<Vec<LearningPoint>>,
    pub to_target: Option<u64>,
    pub best_measures: Map<String, Value>,
    pub mean_measures: Map<String, Value>,
    pub engine: u32,
}

/// The best and the mean of the robots' best scores so far, after some steps of learning.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LearningPoint {
    pub steps: u64,
    pub best: f64,
    pub mean: f64,
}

/// A row of `scores`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scores {
    pub population: String,
    pub generation: u32,
    pub scores: Vec<f64>,
}

/// A row of `failures`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failures {
    pub population: String,
    pub generation: u32,
    pub stage: String,
    pub cause: String,
    pub count: u64,
}

/// A row of `champions`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ranked {
    pub population: String,
    pub generation: u32,
    pub rank: u32,
    pub id: u64,
    pub score: f64,
    pub genome: Value,
}

/// A row of `ancestors` or `snapshots`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Individual {
    pub population: String,
    pub generation: u32,
    pub rank: u32,
    pub id: u64,
    pub parent: Option<u64>,
    pub mate: Option<u64>,
    pub operator: Operator,
    pub score: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_before_learning: Option<f64>,
    pub measures: Map<String, Value>,
    pub body: Option<String>,
    /// The individual's genes, or null if the query left them out.
    #[serde(default)]
    pub genome: Value,
}

/// A row of `checkpoints`: all that a population needs to resume.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub population: String,
    pub generation: u32,
    pub schedule: Schedule,
    pub state: Value,
    pub living: BTreeMap<u64, f64>,
}

/// All that is stored of one population's generation.
pub struct Generation {
    pub statistics: Statistics,
    pub scores: Scores,
    pub failures: Vec<Failures>,
    pub top: Vec<Ranked>,
    /// The individuals that are new, and that live on.
    pub ancestors: Vec<Individual>,
    /// The ids of the individuals that lived until now.
    pub dead: Vec<u64>,
    pub snapshot: Vec<Individual>,
    pub checkpoint: Checkpoint,
}
