//! A fitness function that is written in Python, in place of a formula.

use std::sync::{Arc, OnceLock};

use crate::{Course, Crowd, Measure};

/// `world.fitness` names such a function after this.
pub const PYTHON: &str = "python:";

/// Scores a trial. It may be called on any thread, and may unwind to end a study.
pub type Fitness = Arc<dyn Fn(Account) -> f64 + Send + Sync>;

/// What one robot did in a trial.
#[derive(Clone, Copy)]
pub struct Account<'a> {
    /// The world's.
    pub measures: &'a [Measure],
    /// In their order.
    pub values: &'a [f64],
    /// What they were taken from.
    pub evidence: Evidence<'a>,
}

/// What measures are taken from.
#[derive(Clone, Copy)]
pub enum Evidence<'a> {
    /// Where a robot went.
    Course(&'a Course),
    /// A swarm, as it stands.
    Crowd(&'a Crowd),
}

/// Stands for such a function. Without the function itself trials can still be played and measured, and are void.
#[derive(Clone)]
pub struct Umpire {
    name: String,
    fitness: OnceLock<Fitness>,
}

impl Umpire {
    /// If `world.fitness` names one.
    pub(crate) fn named_in(fitness: &str) -> Option<Self> {
        Some(Self { name: fitness.strip_prefix(PYTHON)?.to_owned(), fitness: OnceLock::new() })
    }

    /// That of the function.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives it the function, unless it has one.
    pub fn appoint(&self, fitness: &Fitness) {
        self.fitness.get_or_init(|| fitness.clone());
    }

    /// The function, if it has been given.
    pub fn fitness(&self) -> Option<&Fitness> {
        self.fitness.get()
    }
}
