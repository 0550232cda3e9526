//! Finds what is yet to be measured of a run, and has it measured here or on a cluster.

use config::{Error, Run};
use serde_json::Value;

use crate::analysis::{AnalysisTask, CacheKeys, Panel};
use crate::progress::StoredRun;
use crate::session::Session;

/// Analyses the runs of a study, as the study stood when the analyser was made.
pub(crate) struct Analyser<'a> {
    session: &'a Session<'a>,
    keys: CacheKeys,
}

impl<'a> Analyser<'a> {
    pub(crate) fn new(session: &'a Session<'a>) -> Result<Self, Error> {
        Ok(Self { session, keys: CacheKeys::of(session.results)? })
    }

    /// The findings that a run lacks. There is no list while the run, or a run of its panel, has yet to end.
    pub(crate) fn missing(&self, run: Run) -> Result<Option<Vec<AnalysisTask>>, Error> {
        let Some(StoredRun { store, progress, .. }) = self.session.results.open(run)? else {
            return Ok(None);
        };
        if !progress.is_finished() || !self.keys.has_panel_for(run) {
            return Ok(None);
        }
        let mut tasks = Vec::new();
        for population in 0..run.condition.populations.len() {
            tasks.push(AnalysisTask::Outcome(population));
            let tests =
                run.condition.tests.iter().enumerate().filter(|it| it.1.encodings[population].is_some());
            tasks.extend(tests.map(|(test, _)| AnalysisTask::Test { test, population }));
            tasks.extend(
                self.session.results.study.analysis().audit.then_some(AnalysisTask::Audit(population)),
            );
        }
        if run.condition.is_contest() {
            tasks.extend([AnalysisTask::Duels, AnalysisTask::Tournament, AnalysisTask::Ladder]);
        }
        let mut missing = Vec::new();
        for task in tasks {
            let (kind, population, key) = task.key(&self.keys, run, &progress);
            if !store.has_finding(&kind, population, &key)? {
                missing.push(task);
            }
        }
        Ok(Some(missing))
    }

    /// Measures and stores the findings that a run lacks, and says whether there were any.
    pub(crate) fn analyse(&self, run: Run) -> Result<bool, Error> {
        let Some(missing) = self.missing(run)?.filter(|it| !it.is_empty()) else { return Ok(false) };
        let (context, keys) = (self.session.context(), &self.keys);
        let (stored, panel) = (context.results.open_or_begin(run)?, Panel::of(context.results, run, keys)?);
        let save = |(task, result): (AnalysisTask, Value)| {
            let (kind, population, key) = task.key(keys, run, &stored.progress);
            stored.store.set_finding(&kind, population, &key, result)
        };
        if let Some(cluster) = &self.session.cluster {
            let mut replies = cluster.analyse(context, run, &missing, &panel)?;
            replies.try_for_each(|reply| reply?.into_iter().try_for_each(save))?;
        } else {
            missing.into_iter().try_for_each(|it| save((it, it.measure(context, &stored, &panel)?)))?;
        }
        Ok(true)
    }
}
