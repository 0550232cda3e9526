//! Reads what the analysis has stored, as far as it still holds.

use std::collections::BTreeMap;

use config::{Analysis, Condition, Error, Run};
use evolve::Individual;
use serde::de::IgnoredAny;

use super::panel::{Progress, Roster};
use super::{Audit, ChampionSummary, Elite, Match, Outcome, panel};
use crate::progress::RunProgress;
use crate::results::Results;
use crate::store::Store;

pub(super) const SUMMARY: &str = "portrait";
pub(super) const ELITES: &str = "elites";
pub(super) const OUTCOME: &str = "outcome";
pub(super) const AUDIT: &str = "audit";
pub(super) const DUELS: &str = "duels";
pub(super) const TOURNAMENT: &str = "tournament";
pub(super) const LADDER: &str = "ladder";

/// What findings depend on, beyond their own run.
pub struct CacheKeys {
    settings: Analysis,
    /// By condition, for each contest: how far its first replicates have got.
    progress: BTreeMap<String, Vec<Progress>>,
    /// By kind of contest.
    rosters: BTreeMap<String, Roster>,
    /// Engine revision 2 took the panel of a sweep from its first condition alone. This names that panel, if every
    /// outcome in the folder was measured against it. They then hold until anything has to be measured again.
    first_condition_panel: Option<String>,
}

impl CacheKeys {
    /// As the study now stands.
    pub fn of(results: Results) -> Result<Self, Error> {
        let (settings, mut progress) = (results.study.analysis().clone(), BTreeMap::<String, Vec<_>>::new());
        for run in results.runs().filter(|run| run.condition.is_contest() && run.replicate <= settings.panel)
        {
            let own = RunProgress::of(run.condition, results.store(run)?.as_ref())?;
            progress
                .entry(run.condition.name.clone())
                .or_default()
                .push((own.generations(), own.is_finished()));
        }
        let first = &results.study.conditions[0].name;
        let first_condition_panel =
            progress.get(first).filter(|_| progress.len() > 1).map(|runs| panel::basis_of(first, runs));
        let rosters = Roster::all(results.study, &progress);
        let mut keys = Self { settings, progress, rosters, first_condition_panel };
        if keys.has_first_condition_panel() && !keys.hold_for_all_outcomes(results)? {
            keys.first_condition_panel = None;
        }
        Ok(keys)
    }

    fn hold_for_all_outcomes(&self, results: Results) -> Result<bool, Error> {
        for run in results.runs().filter(|run| run.condition.is_contest()) {
            let Some(store) = results.store(run)? else { return Ok(false) };
            let progress = RunProgress::of(run.condition, Some(&store))?;
            let (population, basis) =
                (&run.condition.populations[0].name, self.of_finding(OUTCOME, run, &progress));
            if !progress.is_finished() || store.finding::<IgnoredAny>(OUTCOME, population, &basis)?.is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the outcomes of a sweep were measured by engine revision 2, against its first condition alone.
    pub fn has_first_condition_panel(&self) -> bool {
        self.first_condition_panel.is_some()
    }

    /// None, unless the condition is a contest.
    pub(super) fn roster(&self, condition: &Condition) -> Option<&Roster> {
        self.rosters.get(&panel::kind_of(condition)).filter(|_| condition.is_contest())
    }

    /// Whether all the runs have ended whose champions this one's are to meet.
    pub(crate) fn has_panel_for(&self, run: Run) -> bool {
        let mut peers = self.progress.get(&run.condition.name).into_iter().flatten();
        self.roster(run.condition).is_none_or(|it| it.is_complete) && peers.all(|&(_, has_ended)| has_ended)
    }

    pub(crate) fn of_finding(&self, kind: &str, run: Run, progress: &RunProgress) -> String {
        let Analysis { trials, milestones, .. } = self.settings;
        let more = match (kind, self.roster(run.condition)) {
            (OUTCOME, Some(roster)) => {
                format!(
                    "{trials} trials; panel {}",
                    self.first_condition_panel.as_ref().unwrap_or(&roster.basis)
                )
            }
            (OUTCOME | DUELS, _) => format!("{trials} trials"),
            (TOURNAMENT, _) => format!("{milestones} milestones"),
            (LADDER, _) => {
                format!(
                    "{milestones} milestones; {}",
                    panel::basis_of("panel", &self.progress[&run.condition.name])
                )
            }
            _ => "as it is".into(),
        };
        format!("generations {:?}; {more}.", progress.generations())
    }
}

/// What is known of a run.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// In the condition's order.
    pub populations: Vec<Found>,
    /// Between the final champions of each two populations.
    pub duels: Vec<Match>,
    /// Between each two champions of its milestones.
    pub tournament: Vec<Match>,
    /// Of each of those against each final champion of the condition's first replicates, but for its own.
    pub ladder: Vec<Match>,
}

/// What is known of a population's latest champion.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the types say it all")]
pub struct Found {
    pub outcome: Option<Outcome>,
    pub audit: Option<Audit>,
    /// While the run goes on, it may be of a slightly earlier champion.
    pub summary: Option<ChampionSummary>,
    /// Its search's Pareto front or archive, likewise.
    pub elites: Vec<Elite>,
}

impl Findings {
    /// A run that is yet to end has only portraits and elites.
    pub fn read(run: Run, progress: &RunProgress, store: &Store, keys: &CacheKeys) -> Result<Self, Error> {
        let mut findings = Self::default();
        let basis = |kind| keys.of_finding(kind, run, progress);
        for name in run.condition.populations.iter().map(|population| &population.name) {
            let elites = store.finding(ELITES, name, "")?.unwrap_or_default();
            let mut found = Found { summary: store.finding(SUMMARY, name, "")?, elites, ..Found::default() };
            found.outcome = outcome_of(name, run, progress, store, keys)?;
            if progress.is_finished() {
                found.audit =
                    store.finding(AUDIT, name, &basis(AUDIT))?.filter(|_| keys.settings.audit).flatten();
            }
            findings.populations.push(found);
        }
        let lists = [
            (DUELS, &mut findings.duels),
            (TOURNAMENT, &mut findings.tournament),
            (LADDER, &mut findings.ladder),
        ];
        for (kind, list) in lists.into_iter().filter(|_| progress.is_finished() && run.condition.is_contest())
        {
            *list = store.finding(kind, "", &basis(kind))?.unwrap_or_default();
        }
        Ok(findings)
    }
}

/// A population's outcome, if its run has ended and the stored one still holds.
pub(super) fn outcome_of(
    population: &str,
    run: Run,
    progress: &RunProgress,
    store: &Store,
    keys: &CacheKeys,
) -> Result<Option<Outcome>, Error> {
    if !progress.is_finished() {
        return Ok(None);
    }
    store.finding(OUTCOME, population, &keys.of_finding(OUTCOME, run, progress))
}

/// Sums up a line of descent, from its founder on.
#[derive(Clone, Debug, Default)]
pub struct Descent {
    body: Option<String>,
    /// The generation of the last ancestor whose body is not its parent's. The founder is the first such.
    pub last_body_change: Option<u32>,
}

impl Descent {
    /// Takes the next in the line.
    pub fn follow(&mut self, next: &Individual) {
        if self.last_body_change.is_none() || next.body != self.body {
            (self.body, self.last_body_change) = (next.body.clone(), Some(next.generation));
        }
    }
}
