//! Reads what the analysis has stored, as far as it still holds.

use std::collections::{BTreeMap, BTreeSet};

use super::{Audit, Elite, Match, Outcome, Portrait};
use crate::store::{Individual, Store};
use crate::{Analysis, Error, Headway, Results, Run};

pub(super) const PORTRAIT: &str = "portrait";
pub(super) const ELITES: &str = "elites";
pub(super) const OUTCOME: &str = "outcome";
pub(super) const AUDIT: &str = "audit";
pub(super) const DUELS: &str = "duels";
pub(super) const TOURNAMENT: &str = "tournament";
pub(super) const LADDER: &str = "ladder";

/// What findings depend on, beyond their own run.
pub struct Bases {
    settings: Analysis,
    /// By condition: the generations that its first replicates have had. Only a study with a contest has these.
    panels: BTreeMap<String, Vec<Vec<u32>>>,
    /// The conditions in which some of those have yet to end.
    unfinished: BTreeSet<String>,
    first: String,
}

impl Bases {
    /// As the study now stands.
    pub fn of(results: Results) -> Result<Self, Error> {
        let (settings, mut panels) = (results.study.analysis().clone(), BTreeMap::<String, Vec<_>>::new());
        let has_contest = results.study.conditions.iter().any(|it| it.is_contest());
        let mut unfinished = BTreeSet::new();
        for run in results.runs().filter(|run| has_contest && run.replicate <= settings.panel) {
            let headway = Headway::of(run.condition, results.store(run)?.as_ref())?;
            panels.entry(run.condition.name.clone()).or_default().push(headway.generations());
            unfinished.extend((!headway.is_finished()).then(|| run.condition.name.clone()));
        }
        Ok(Self { settings, panels, unfinished, first: results.study.conditions[0].name.clone() })
    }

    /// Whether all the runs have ended whose champions this one's are to meet.
    pub(super) fn has_panel_for(&self, run: Run) -> bool {
        let is_awaited =
            [&self.first, &run.condition.name].into_iter().any(|it| self.unfinished.contains(it));
        !(run.condition.is_contest() && is_awaited)
    }

    pub(super) fn of_finding(&self, kind: &str, run: Run, headway: &Headway) -> String {
        let Analysis { trials, milestones, .. } = self.settings;
        let more = match kind {
            OUTCOME if run.condition.is_contest() => {
                format!("{trials} trials; panel {} at {:?}", self.first, self.panels[&self.first])
            }
            OUTCOME | DUELS => format!("{trials} trials"),
            TOURNAMENT => format!("{milestones} milestones"),
            LADDER => format!("{milestones} milestones; panel at {:?}", self.panels[&run.condition.name]),
            _ => "as it is".into(),
        };
        format!("generations {:?}; {more}.", headway.generations())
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
    pub portrait: Option<Portrait>,
    /// Its search's Pareto front or archive, likewise.
    pub elites: Vec<Elite>,
}

impl Findings {
    /// A run that is yet to end has only portraits and elites.
    pub fn read(run: Run, headway: &Headway, store: &Store, bases: &Bases) -> Result<Self, Error> {
        let mut findings = Self::default();
        let basis = |kind| bases.of_finding(kind, run, headway);
        for name in run.condition.populations.iter().map(|population| &population.name) {
            let elites = store.finding(ELITES, name, "")?.unwrap_or_default();
            let mut found =
                Found { portrait: store.finding(PORTRAIT, name, "")?, elites, ..Found::default() };
            if headway.is_finished() {
                found.outcome = store.finding(OUTCOME, name, &basis(OUTCOME))?;
                found.audit =
                    store.finding(AUDIT, name, &basis(AUDIT))?.filter(|_| bases.settings.audit).flatten();
            }
            findings.populations.push(found);
        }
        let lists = [
            (DUELS, &mut findings.duels),
            (TOURNAMENT, &mut findings.tournament),
            (LADDER, &mut findings.ladder),
        ];
        for (kind, list) in lists.into_iter().filter(|_| headway.is_finished() && run.condition.is_contest())
        {
            *list = store.finding(kind, "", &basis(kind))?.unwrap_or_default();
        }
        Ok(findings)
    }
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
