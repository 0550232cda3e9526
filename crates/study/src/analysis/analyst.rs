//! Finds what is yet to be measured of a run, and has it measured here or on a cluster.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::findings::{AUDIT, DUELS, LADDER, OUTCOME, TOURNAMENT};
use super::{Bases, Matchmaker, Panel, audit, keep, stored};
use crate::session::Session;
use crate::store::Store;
use crate::{Champion, Error, Headway, Run};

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
    fn key(self, run: Run<'_>) -> (&'static str, &str) {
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
        session: &Session,
        run: Run,
        store: &Store,
        panel: &Panel,
    ) -> Result<Value, Error> {
        let Session { results, kinds, referee, .. } = session;
        let (matchmaker, headway) =
            (Matchmaker { study: results.study, referee, panel }, Headway::of(run.condition, Some(store))?);
        match self {
            Self::Outcome(population) => matchmaker.outcome(run, population, &headway, store).map(stored),
            Self::Audit(population) => {
                let champion =
                    Champion::latest(*results, run, &run.condition.populations[population], store, kinds)?;
                audit::conduct(&champion.expect("the run has ended"), kinds, referee).map(stored)
            }
            Self::Duels => matchmaker.duels(run, &headway, store).map(stored),
            Self::Tournament => matchmaker.tournament(run, &headway, store).map(stored),
            Self::Ladder => matchmaker.ladder(run, &headway, store).map(stored),
        }
    }
}

/// Analyses the runs of a study, as it stood when this was made.
pub(crate) struct Analyst<'a> {
    session: &'a Session<'a>,
    bases: Bases,
}

impl<'a> Analyst<'a> {
    pub(crate) fn new(session: &'a Session<'a>) -> Result<Self, Error> {
        Ok(Self { session, bases: Bases::of(session.results)? })
    }

    /// What a run lacks, or none if that cannot be measured before it or its panel has ended.
    pub(crate) fn missing(&self, run: Run) -> Result<Option<Vec<Subject>>, Error> {
        let Some(store) = self.session.results.store(run)? else { return Ok(None) };
        let headway = Headway::of(run.condition, Some(&store))?;
        if !headway.is_finished() || !self.bases.has_panel_for(run) {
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
                .finding::<IgnoredAny>(kind, population, &self.bases.of_finding(kind, run, &headway))?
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
        let Self { session, bases } = self;
        let (store, panel) =
            (Store::begin(&session.results.run_path(run), run)?, Panel::of(session.results, run, bases)?);
        let headway = Headway::of(run.condition, Some(&store))?;
        let file = |(subject, result): (Subject, Value)| {
            let (kind, population) = subject.key(run);
            keep(&store, kind, population, bases.of_finding(kind, run, &headway), result)
        };
        match &session.cluster {
            Some(cluster) => cluster
                .analyse(session, run, &missing, &panel)?
                .try_for_each(|it| it?.into_iter().try_for_each(file))?,
            None => missing
                .into_iter()
                .try_for_each(|it| file((it, it.measure(session, run, &store, &panel)?)))?,
        }
        Ok(true)
    }
}
