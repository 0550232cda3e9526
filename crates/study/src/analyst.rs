//! Finds what is yet to be measured of a run, and has it measured here or on a cluster.

use config::{Error, Run};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::analysis::{CacheKeys, Panel, Subject, keep};
use crate::progress::RunProgress;
use crate::session::Session;
use crate::store::Store;

/// Analyses the runs of a study, as it stood when this was made.
pub(crate) struct Analyst<'a> {
    session: &'a Session<'a>,
    keys: CacheKeys,
}

impl<'a> Analyst<'a> {
    pub(crate) fn new(session: &'a Session<'a>) -> Result<Self, Error> {
        Ok(Self { session, keys: CacheKeys::of(session.results)? })
    }

    /// What a run lacks, or none if that cannot be measured before it or its panel has ended.
    pub(crate) fn missing(&self, run: Run) -> Result<Option<Vec<Subject>>, Error> {
        let Some(store) = self.session.results.store(run)? else { return Ok(None) };
        let progress = RunProgress::of(run.condition, Some(&store))?;
        if !progress.is_finished() || !self.keys.has_panel_for(run) {
            return Ok(None);
        }
        let audits = self.session.results.study.analysis().audit;
        let own =
            |it| [Some(Subject::Outcome(it)), audits.then_some(Subject::Audit(it))].into_iter().flatten();
        let shared = [Subject::Duels, Subject::Tournament, Subject::Ladder]
            .into_iter()
            .filter(|_| run.condition.is_contest());
        let mut missing = Vec::new();
        for subject in (0..run.condition.populations.len()).flat_map(own).chain(shared) {
            let (kind, population) = subject.key(run);
            if store
                .finding::<IgnoredAny>(kind, population, &self.keys.of_finding(kind, run, &progress))?
                .is_none()
            {
                missing.push(subject);
            }
        }
        Ok(Some(missing))
    }

    /// Measures that, and says whether there was any.
    pub(crate) fn analyse(&self, run: Run) -> Result<bool, Error> {
        let Some(missing) = self.missing(run)?.filter(|it| !it.is_empty()) else { return Ok(false) };
        let Self { session, keys } = self;
        let (store, panel) =
            (Store::begin(&session.results.run_path(run), run)?, Panel::of(session.results, run, keys)?);
        let progress = RunProgress::of(run.condition, Some(&store))?;
        let file = |(subject, result): (Subject, Value)| {
            let (kind, population) = subject.key(run);
            keep(&store, kind, population, keys.of_finding(kind, run, &progress), result)
        };
        match &session.cluster {
            Some(cluster) => cluster
                .analyse(session.context(), run, &missing, &panel)?
                .try_for_each(|it| it?.into_iter().try_for_each(file))?,
            None => missing
                .into_iter()
                .try_for_each(|it| file((it, it.measure(session.context(), run, &store, &panel)?)))?,
        }
        Ok(true)
    }
}
