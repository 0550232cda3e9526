//! Reads the findings that the analysis has stored, as far as they are still valid.

use std::collections::BTreeMap;

use config::{Analysis, Condition, Error, HeldOutTest, Run};
use evolve::Individual;

use super::panel::{PanelMembers, Progress};
use super::{Audit, ChampionSummary, Elite, Match, Outcome, Relative, panel};
use crate::progress::{RunProgress, StoredRun};
use crate::results::Results;
use crate::store::Store;

pub(crate) const SUMMARY: &str = "portrait";
pub(crate) const ELITES: &str = "elites";
pub(crate) const FAMILY: &str = "family";
pub(super) const OUTCOME: &str = "outcome";
pub(super) const AUDIT: &str = "audit";
pub(super) const DUELS: &str = "duels";
pub(super) const TOURNAMENT: &str = "tournament";
pub(super) const LADDER: &str = "ladder";

/// What findings depend on, beyond their own run. A stored finding is valid while the key made from these is unchanged.
pub struct CacheKeys {
    settings: Analysis,
    /// By condition, for each contest: how far its first replicates have got.
    progress: BTreeMap<String, Vec<Progress>>,
    /// The panel's members, by kind of contest.
    panels: BTreeMap<String, PanelMembers>,
    /// Engine revision 2 took the panel of a sweep from its first condition alone. This is the key of that panel, if every
    /// outcome in the folder was measured against it. Those outcomes then stay valid until any has to be measured again.
    first_condition_panel: Option<String>,
}

impl CacheKeys {
    /// The keys of a study as its folder now stands.
    pub fn of(results: Results) -> Result<Self, Error> {
        let (settings, mut progress) = (results.study.analysis().clone(), BTreeMap::<String, Vec<_>>::new());
        let is_on_panel = |run: &Run| run.condition.is_contest() && run.replicate <= settings.panel;
        for run in results.runs().filter(is_on_panel) {
            let (name, own) = (run.condition.name.clone(), results.progress(run)?);
            progress.entry(name).or_default().push((own.generations(), own.is_finished()));
        }
        let first = &results.study.conditions[0].name;
        let first_condition_panel =
            progress.get(first).filter(|_| progress.len() > 1).map(|runs| panel::key_of(first, runs));
        let panels = PanelMembers::all(results.study, &progress);
        let mut keys = Self { settings, progress, panels, first_condition_panel };
        if keys.has_first_condition_panel() && !keys.hold_for_all_outcomes(results)? {
            keys.first_condition_panel = None;
        }
        Ok(keys)
    }

    fn hold_for_all_outcomes(&self, results: Results) -> Result<bool, Error> {
        for run in results.runs().filter(|run| run.condition.is_contest()) {
            let Some(StoredRun { store, progress, .. }) = results.open(run)? else { return Ok(false) };
            let (population, key) = (&run.condition.populations[0].name, self.key(OUTCOME, run, &progress));
            if !progress.is_finished() || !store.has_finding(OUTCOME, population, &key)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the outcomes of a sweep were measured by engine revision 2, against its first condition alone.
    pub fn has_first_condition_panel(&self) -> bool {
        self.first_condition_panel.is_some()
    }

    /// The members of a condition's panel. There are none unless the condition is a contest.
    pub(super) fn panel_members(&self, condition: &Condition) -> Option<&PanelMembers> {
        self.panels.get(&panel::kind_of(condition)).filter(|_| condition.is_contest())
    }

    /// Whether all the runs have ended whose champions this run's champions are to meet.
    pub(crate) fn has_panel_for(&self, run: Run) -> bool {
        let mut peers = self.progress.get(&run.condition.name).into_iter().flatten();
        self.panel_members(run.condition).is_none_or(|it| it.is_complete)
            && peers.all(|&(_, has_ended)| has_ended)
    }

    /// The kind of finding that a held-out test gives, and its cache key.
    pub(crate) fn of_test(&self, test: &HeldOutTest, run: Run, progress: &RunProgress) -> (String, String) {
        (format!("test {}", test.name), format!("{} {}.", self.key(OUTCOME, run, progress), test.digest))
    }

    /// The cache key of one kind of finding about a run, which the store keeps as the finding's `basis`.
    pub(crate) fn key(&self, kind: &str, run: Run, progress: &RunProgress) -> String {
        let Analysis { trials, milestones, .. } = self.settings;
        let more = match (kind, self.panel_members(run.condition)) {
            (OUTCOME, Some(members)) => {
                let panel = self.first_condition_panel.as_ref().unwrap_or(&members.key);
                format!("{trials} trials; panel {panel}")
            }
            (OUTCOME | DUELS, _) => format!("{trials} trials"),
            (TOURNAMENT, _) => format!("{milestones} milestones"),
            (LADDER, _) => {
                let peers = panel::key_of("panel", &self.progress[&run.condition.name]);
                format!("{milestones} milestones; {peers}")
            }
            _ => "as it is".into(),
        };
        format!("generations {:?}; {more}.", progress.generations())
    }
}

/// What is known of a run.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The findings about each population, in the condition's order.
    pub populations: Vec<Found>,
    /// A match between the final champions of each two populations.
    pub duels: Vec<Match>,
    /// The master tournament: a match between each two champions of the run's milestone generations.
    pub tournament: Vec<Match>,
    /// A match of each milestone's champion against each final champion of the condition's other first replicates.
    pub ladder: Vec<Match>,
}

/// What is known of a population's latest champion.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the types say it all")]
pub struct Found {
    pub outcome: Option<Outcome>,
    /// The champion's outcome in each of the condition's held-out tests.
    pub tests: Vec<Option<Outcome>>,
    pub audit: Option<Audit>,
    /// The champion's summary. While the run goes on, it may be of a slightly earlier champion.
    pub summary: Option<ChampionSummary>,
    /// The search's Pareto front or archive. While the run goes on, it may be of a slightly earlier generation.
    pub elites: Vec<Elite>,
    /// The family tree, as it was when the run last ended.
    pub family: Vec<Relative>,
}

impl Findings {
    /// Reads a run's valid findings. A run that is yet to end has only summaries and elites.
    pub fn read(run: Run, progress: &RunProgress, store: &Store, keys: &CacheKeys) -> Result<Self, Error> {
        let mut findings = Self::default();
        let key = |kind| keys.key(kind, run, progress);
        for (index, name) in run.condition.populations.iter().map(|it| &it.name).enumerate() {
            let elites = store.finding(ELITES, name, "")?.unwrap_or_default();
            let mut found = Found { summary: store.finding(SUMMARY, name, "")?, elites, ..Found::default() };
            found.family = store.finding(FAMILY, name, "")?.unwrap_or_default();
            if progress.is_finished() {
                found.outcome = store.finding(OUTCOME, name, &key(OUTCOME))?;
                found.audit =
                    store.finding(AUDIT, name, &key(AUDIT))?.filter(|_| keys.settings.audit).flatten();
            }
            found.tests = held_out(run, progress, store, keys, index)?;
            findings.populations.push(found);
        }
        if progress.is_finished() && run.condition.is_contest() {
            let matches = |kind| store.finding(kind, "", &key(kind)).map(Option::unwrap_or_default);
            findings.duels = matches(DUELS)?;
            findings.tournament = matches(TOURNAMENT)?;
            findings.ladder = matches(LADDER)?;
        }
        Ok(findings)
    }
}

/// A population's valid outcome in each held-out test.
pub(super) fn held_out(
    run: Run,
    progress: &RunProgress,
    store: &Store,
    keys: &CacheKeys,
    population: usize,
) -> Result<Vec<Option<Outcome>>, Error> {
    let read = |test: &HeldOutTest| {
        let (kind, key) = keys.of_test(test, run, progress);
        let outcome = store.finding(&kind, &run.condition.populations[population].name, &key)?;
        Ok(outcome.filter(|_| progress.is_finished() && test.encodings[population].is_some()))
    };
    run.condition.tests.iter().map(read).collect()
}

/// Sums up a line of descent, from its founder on.
#[derive(Clone, Debug, Default)]
pub struct Descent {
    body: Option<String>,
    /// The generation of the last ancestor whose body differs from its parent's. The founder counts as such an ancestor.
    pub last_body_change: Option<u32>,
}

impl Descent {
    /// Takes in the next individual of the line.
    pub fn follow(&mut self, next: &Individual) {
        if self.last_body_change.is_none() || next.body != self.body {
            (self.body, self.last_body_change) = (next.body.clone(), Some(next.generation));
        }
    }
}
