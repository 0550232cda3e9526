//! The tasks that the analysis of a run consists of.

use config::{Error, Run};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::findings::{AUDIT, DUELS, LADDER, OUTCOME, TOURNAMENT};
use super::{CacheKeys, Matchmaker, Panel, audit};
use crate::context::Context;
use crate::progress::{RunProgress, StoredRun};

/// One finding to measure about a run. A lone number is the index of a population.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum AnalysisTask {
    Outcome(usize),
    Test { test: usize, population: usize },
    Audit(usize),
    Duels,
    Tournament,
    Ladder,
}

impl AnalysisTask {
    /// The kind, the population and the cache key under which the finding is stored.
    pub(crate) fn key<'a>(
        self,
        keys: &CacheKeys,
        run: Run<'a>,
        progress: &RunProgress,
    ) -> (String, &'a str, String) {
        let name = |population: usize| run.condition.populations[population].name.as_str();
        let (kind, population) = match self {
            Self::Test { test, population } => {
                let (kind, key) = keys.of_test(&run.condition.tests[test], run, progress);
                return (kind, name(population), key);
            }
            Self::Outcome(population) => (OUTCOME, name(population)),
            Self::Audit(population) => (AUDIT, name(population)),
            Self::Duels => (DUELS, ""),
            Self::Tournament => (TOURNAMENT, ""),
            Self::Ladder => (LADDER, ""),
        };
        (kind.into(), population, keys.key(kind, run, progress))
    }

    /// Measures the finding, for a run that has ended.
    pub(crate) fn measure(self, context: Context, stored: &StoredRun, panel: &Panel) -> Result<Value, Error> {
        let Context { results, executor, .. } = context;
        let matchmaker = Matchmaker { study: results.study, executor, panel, stored };
        Ok(match self {
            Self::Outcome(population) => json!(matchmaker.outcome(population, None)?),
            Self::Test { test, population } => {
                json!(matchmaker.outcome(population, Some(&stored.run.condition.tests[test]))?)
            }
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
