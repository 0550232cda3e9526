//! The findings that the analysis of a run consists of.

use config::{Error, Run};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::findings::{AUDIT, DUELS, LADDER, OUTCOME, TOURNAMENT};
use super::{Matchmaker, Panel, audit, stored};
use crate::context::Context;
use crate::progress::RunProgress;
use crate::store::Store;

/// One finding about a run. Populations go by their places.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Subject {
    Outcome(usize),
    Audit(usize),
    Duels,
    Tournament,
    Ladder,
}

impl Subject {
    /// The kind and the population under which it is stored.
    pub(crate) fn key(self, run: Run<'_>) -> (&'static str, &str) {
        let name = |population: usize| run.condition.populations[population].name.as_str();
        match self {
            Self::Outcome(population) => (OUTCOME, name(population)),
            Self::Audit(population) => (AUDIT, name(population)),
            Self::Duels => (DUELS, ""),
            Self::Tournament => (TOURNAMENT, ""),
            Self::Ladder => (LADDER, ""),
        }
    }

    /// Measures it, of a run that has ended.
    pub(crate) fn measure(
        self,
        context: Context,
        run: Run,
        store: &Store,
        panel: &Panel,
    ) -> Result<Value, Error> {
        let Context { results, executor, .. } = context;
        let (matchmaker, progress) = (
            Matchmaker { study: results.study, executor, panel },
            RunProgress::of(run.condition, Some(store))?,
        );
        match self {
            Self::Outcome(population) => matchmaker.outcome(run, population, &progress, store).map(stored),
            Self::Audit(population) => {
                let champion = context.latest_champion(run, &run.condition.populations[population], store)?;
                audit::conduct(&champion.expect("the run has ended"), executor).map(stored)
            }
            Self::Duels => matchmaker.duels(run, &progress, store).map(stored),
            Self::Tournament => matchmaker.tournament(run, &progress, store).map(stored),
            Self::Ladder => matchmaker.ladder(run, &progress, store).map(stored),
        }
    }
}
