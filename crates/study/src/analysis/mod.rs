//! What is measured of champions once evolution is over. It is stored with each run, and measured again only when
//! its basis changes. `docs/statistics.md` and `docs/audit.md` give the methods.

mod audit;
mod elite;
mod findings;
mod lesion;
mod matches;
mod portrait;
mod verdict;

use base::ENGINE_REVISION;
use serde::Serialize;
use serde::de::IgnoredAny;

pub use self::audit::{Audit, Figure, Mechanics, Test, audit};
pub use self::elite::Elite;
use self::findings::{AUDIT, DUELS, LADDER, OUTCOME, TOURNAMENT};
pub use self::findings::{Bases, Descent, Findings, Found};
pub(crate) use self::matches::Matchmaker;
pub use self::matches::{Match, Outcome, Player};
pub use self::portrait::Portrait;
pub use self::verdict::Flag;
use crate::run::Session;
use crate::store::{Finding, Store};
use crate::{Champion, Error, Headway, Run};

/// Analyses the runs of a study, all of which have ended.
pub(crate) struct Analyst<'a> {
    session: &'a Session<'a>,
    bases: Bases,
    matchmaker: Matchmaker<'a>,
}

impl<'a> Analyst<'a> {
    pub(crate) fn new(session: &'a Session<'a>) -> Result<Self, Error> {
        Ok(Self {
            session,
            bases: Bases::of(session.results)?,
            matchmaker: Matchmaker::new(session.results, &session.referee)?,
        })
    }

    /// Measures whatever is missing of a run, and says whether anything was.
    pub(crate) fn analyse(&self, run: Run) -> Result<bool, Error> {
        let Self { session, bases, matchmaker } = self;
        let (settings, store) =
            (session.results.study.analysis(), Store::begin(&session.results.run_path(run), run)?);
        let headway = Headway::of(run.condition, Some(&store))?;
        let mut had_work = false;
        let mut measure = |kind, population: &str, work: &dyn Fn() -> Result<serde_json::Value, Error>| {
            let basis = bases.of_finding(kind, run, &headway);
            if store.finding::<IgnoredAny>(kind, population, &basis)?.is_none() {
                keep(&store, kind, population, basis, work()?)?;
                had_work = true;
            }
            Ok::<_, Error>(())
        };
        for (index, population) in run.condition.populations.iter().enumerate() {
            measure(OUTCOME, &population.name, &|| {
                matchmaker.outcome(run, index, &headway, &store).map(stored)
            })?;
            if settings.audit {
                measure(AUDIT, &population.name, &|| {
                    let champion = Champion::latest(session.results, run, population, &store, session.kinds)?;
                    audit::conduct(&champion.expect("the run has ended"), session.kinds, &session.referee)
                        .map(stored)
                })?;
            }
        }
        if run.condition.is_contest() {
            measure(DUELS, "", &|| matchmaker.duels(run, &headway, &store).map(stored))?;
            measure(TOURNAMENT, "", &|| matchmaker.tournament(run, &headway, &store).map(stored))?;
            measure(LADDER, "", &|| matchmaker.ladder(run, &headway, &store).map(stored))?;
        }
        Ok(had_work)
    }
}

fn stored(result: impl Serialize) -> serde_json::Value {
    serde_json::to_value(result).expect("a finding is plain data")
}

fn keep(
    store: &Store,
    kind: &str,
    population: &str,
    basis: String,
    result: serde_json::Value,
) -> Result<(), Error> {
    store.set_finding(&Finding {
        kind: kind.into(),
        population: population.into(),
        basis,
        engine: ENGINE_REVISION,
        result,
    })
}
