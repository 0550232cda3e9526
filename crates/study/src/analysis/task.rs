//! The tasks that the analysis of a run consists of.

use config::{Error, Run};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::findings::{AUDIT, DUELS, LADDER, OUTCOME, TOURNAMENT};
use super::{Matchmaker, Panel, audit};
use crate::context::Context;
use crate::progress::StoredRun;

/// One finding to measure about a run. A number is the index of a population.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum AnalysisTask {
    Outcome(usize),
    Audit(usize),
    Duels,
    Tournament,
    Ladder,
}

impl AnalysisTask {
    /// The kind and the population under which the finding is stored.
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

    /// Measures the finding, for a run that has ended.
    pub(crate) fn measure(self, context: Context, stored: &StoredRun, panel: &Panel) -> Result<Value, Error> {
        let Context { results, executor, .. } = context;
        let matchmaker = Matchmaker { study: results.study, executor, panel, stored };
        Ok(match self {
            Self::Outcome(population) => json!(matchmaker.outcome(population)?),
            Self::Audit(population) => {
                let champion =
                    context.latest_champion(stored, &stored.run.condition.populations[population])?;
                json!(audit::audit_on(executor, &champion.expect("the run has ended"))?)
            }
            Self::Duels => json!(matchmaker.duels()?),
            Self::Tournament => json!(matchmaker.tournament()?),
            Self::Ladder => json!(matchmaker.ladder()?),
        })
    }
}
