//! Reads a results folder once, and keeps as much as a page can show.

use std::collections::{BTreeMap, BTreeSet};

use base::schema::worded;
use config::{Change, Condition, Error, Run, Scale};
use evolve::{Population, Scores, Statistics, mean, shown};
use study::analysis::{CacheKeys, Descent, Findings, Floors, Found, Match};
use study::store::{Bout, Store};
use study::{Results, RunProgress};

use crate::statistics::Estimate;

/// The most points in one figure, over all its runs.
const MOST_POINTS: usize = 20_000;
/// The fewest and the most points of one curve.
const CURVE_POINTS: (usize, usize) = (6, 200);

/// A study's results.
pub(crate) struct StudyData<'a> {
    pub results: Results<'a>,
    pub conditions: &'a [Condition],
    /// The arms, in the order of their conditions.
    pub arms: Vec<Arm<'a>>,
    /// The bouts between the champions of each condition.
    pub competitions: Vec<Competition>,
    /// The generations that are done, over all runs.
    pub done: u64,
    pub total: u64,
    /// The condition and the replicate of each finished run.
    pub ended: BTreeSet<(&'a str, u32)>,
    /// The versions of Rabbitstew that began the runs.
    pub versions: BTreeSet<String>,
    pub engines: BTreeSet<u32>,
    pub changes: Vec<(Run<'a>, Change)>,
    /// Whether engine revision 2 measured a sweep's outcomes, against the champions of its first condition alone.
    pub has_first_condition_panel: bool,
}

/// One population under one condition: what statistics compare.
pub(crate) struct Arm<'a> {
    pub condition: &'a Condition,
    /// The index of the condition in the study, and of the population in the condition.
    pub place: (usize, usize),
    /// The shortest name that tells this arm from the others.
    pub label: String,
    /// The settings that decide what the arm's scores mean.
    pub scale: Scale,
    /// What a failed trial counts as in the arm's outcomes.
    pub failure_score: f64,
    /// A record for each run that has had a generation.
    pub records: Vec<Record>,
    /// The number of failures, by stage and cause.
    pub failures: BTreeMap<(String, String), u64>,
    /// Every robot's score in some generations of the first replicate.
    pub scores: Vec<Scores>,
}

/// One population in one run.
pub(crate) struct Record {
    pub replicate: u32,
    /// Evenly spaced generations, the same for the whole arm, and then the latest.
    pub generations: Vec<Statistics>,
    pub found: Found,
    /// The run's outcome, with each failed trial at the floor of the arm's scale.
    pub outcome: Option<f64>,
    /// The run's outcome in each held-out test.
    pub tests: Vec<Option<f64>>,
    pub evaluations_to_target: Option<u64>,
    pub last_body_change: Option<u32>,
    /// How often each operator occurs in the champion's line of descent.
    pub operators: BTreeMap<String, u64>,
}

/// A generation, and the champion bouts after it.
pub(crate) type ChampionBouts = (u32, Vec<Bout>);

/// The bouts between a condition's champions.
#[derive(Default)]
pub(crate) struct Competition {
    /// For each replicate that has begun: its champion bouts in evenly spaced generations.
    pub rounds: Vec<(u32, Vec<ChampionBouts>)>,
    pub duels: Vec<Match>,
    pub tournament: Vec<Match>,
    pub ladder: Vec<Match>,
}

impl<'a> StudyData<'a> {
    pub(crate) fn of(results: Results<'a>) -> Result<Self, Error> {
        let (conditions, keys) = (&results.study.conditions, CacheKeys::of(results)?);
        let floors = &Floors::of(results, &keys)?;
        let arms = conditions.iter().enumerate().flat_map(|(index, condition)| {
            (0..condition.populations.len())
                .map(move |population| Arm::new(conditions, (index, population), floors))
        });
        let mut data = Self {
            results,
            conditions,
            arms: arms.collect(),
            competitions: conditions.iter().map(|_| Competition::default()).collect(),
            done: 0,
            total: results.runs().map(|run| u64::from(run.condition.generations())).sum(),
            ended: BTreeSet::new(),
            versions: BTreeSet::new(),
            engines: BTreeSet::new(),
            changes: Vec::new(),
            has_first_condition_panel: keys.has_first_condition_panel(),
        };
        let mut longest = BTreeMap::<&str, u32>::new();
        results.each_run(|run, progress, _| {
            let most = longest.entry(&run.condition.name).or_default();
            *most = progress.generations().into_iter().fold(*most, u32::max);
            Ok(())
        })?;
        let curves: usize = results.runs().map(|run| run.condition.populations.len()).sum();
        let points = (MOST_POINTS / curves).clamp(CURVE_POINTS.0, CURVE_POINTS.1);
        results.each_run(|run, progress, store| {
            let stride =
                longest.get(&*run.condition.name).map_or(1, |most| most.div_ceil(points as u32).max(1));
            data.add(run, progress, store, Findings::read(run, progress, store, &keys)?, floors, stride)
        })?;
        Ok(data)
    }

    fn add(
        &mut self,
        run: Run<'a>,
        progress: &RunProgress,
        store: &Store,
        findings: Findings,
        floors: &Floors,
        stride: u32,
    ) -> Result<(), Error> {
        self.done += u64::from(progress.done());
        self.ended.extend(progress.is_finished().then_some((&*run.condition.name, run.replicate)));
        self.versions.insert(store.beginning()?.1);
        self.changes.extend(store.changes()?.into_iter().map(|change| (run, change)));
        let thinning = MOST_POINTS / self.arms.len() / 40;

        let arms = self.arms.iter_mut().filter(|arm| std::ptr::eq(arm.condition, run.condition));
        for (index, (arm, found)) in
            arms.zip(findings.populations).enumerate().filter(|it| progress.generation(it.0) > 0)
        {
            let (name, last) = (arm.population(), progress.generation(index));
            let mut generations = Vec::new();
            store.each_generation(|row| {
                self.engines.insert(row.engine);
                if row.population == name
                    && ((row.generation - 1).is_multiple_of(stride) || row.generation == last)
                {
                    generations.push(row);
                }
            })?;
            store.each_failure(|row| {
                if row.population == name {
                    *arm.failures.entry((row.stage, row.cause)).or_default() += row.count;
                }
            })?;
            let (mut descent, mut operators) = (Descent::default(), BTreeMap::new());
            store.each_ancestor(name, |ancestor| {
                descent.follow(&ancestor);
                *operators.entry(base::word_for(ancestor.operator)).or_default() += 1;
            })?;
            if arm.records.is_empty() {
                arm.scores = store.scores(name, last.div_ceil(thinning.clamp(CURVE_POINTS.0, 60) as u32))?;
            }
            let of_test = |(test, outcome): (usize, &Option<_>)| {
                Some(floors.test_score(run.condition, test, outcome.as_ref()?))
            };
            arm.records.push(Record {
                tests: found.tests.iter().enumerate().map(of_test).collect(),
                replicate: run.replicate,
                generations,
                outcome: found.outcome.as_ref().map(|outcome| floors.score(run.condition, outcome)),
                found,
                evaluations_to_target: progress.evaluations_to_target(index),
                last_body_change: descent.last_body_change,
                operators,
            });
        }

        let index = self.conditions.iter().position(|it| std::ptr::eq(it, run.condition));
        let (competition, all) =
            (&mut self.competitions[index.expect("the run is the study's")], progress.meetings());
        let firsts = all.chunk_by(|a, b| (a - 1) / stride == (b - 1) / stride).map(|it| it[0]);
        let mut kept = Vec::from_iter(firsts.chain(all.last().copied()));
        kept.dedup();
        let rounds = kept.into_iter().map(|generation| Ok((generation, store.bouts(generation)?)));
        competition.rounds.push((run.replicate, rounds.collect::<Result<_, Error>>()?));
        competition.duels.extend(findings.duels);
        competition.tournament.extend(findings.tournament);
        competition.ladder.extend(findings.ladder);
        Ok(())
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = &Record> {
        self.arms.iter().flat_map(|arm| &arm.records)
    }

    /// What the title of a figure of one arm ends with.
    pub(crate) fn title_suffix(&self, arm: &Arm) -> String {
        if self.arms.len() > 1 { format!(": {}", arm.label) } else { String::new() }
    }

    /// Whether any population has more than one member for a search to select among.
    pub(crate) fn has_searches(&self) -> bool {
        self.arms.iter().any(|arm| arm.settings().size > 1)
    }

    /// Whether every run has ended and been scored again.
    pub(crate) fn is_complete(&self) -> bool {
        self.arms.iter().all(|arm| {
            let taken = (0..arm.condition.tests.len()).filter(|&test| arm.takes(test));
            let mut all = taken.map(|test| arm.test_outcomes(test)).chain([arm.outcomes()]);
            all.all(|outcomes| outcomes.len() == arm.condition.replicates() as usize)
        })
    }
}

impl<'a> Arm<'a> {
    fn new(conditions: &'a [Condition], place: (usize, usize), floors: &Floors) -> Self {
        let (condition, name) = (&conditions[place.0], &conditions[place.0].populations[place.1].name);
        let label = match (conditions.len(), condition.populations.len()) {
            (1, _) => name.clone(),
            (_, 1) => described(condition),
            _ => format!("{name} ({})", described(condition)),
        };
        Self {
            condition,
            place,
            label,
            scale: Scale::of(condition),
            failure_score: floors.failure_score(condition),
            records: Vec::new(),
            failures: BTreeMap::new(),
            scores: Vec::new(),
        }
    }

    pub(crate) fn settings(&self) -> &'a Population {
        &self.condition.populations[self.place.1]
    }

    pub(crate) fn population(&self) -> &'a str {
        &self.settings().name
    }

    /// Whether this arm's scores are on the same scale as another's.
    pub(crate) fn is_scored_like(&self, other: &Self) -> bool {
        self.scale == other.scale
    }

    /// The evaluations within which reaching the target counts in a comparison. In a contest those are the warm-up's,
    /// since a later score says as much of the opponent of the day.
    pub(crate) fn target_deadline(&self) -> f64 {
        self.settings().evaluations(self.condition.generations_alone(self.settings().generations)) as f64
    }

    /// How many of the arm's champions the audit has flagged.
    pub(crate) fn flagged(&self) -> usize {
        self.records.iter().filter(|record| record.is_flagged()).count()
    }

    /// Whether the arm has several runs that all end with the same robot in the same trial, and so are one observation.
    pub(crate) fn is_copies(&self) -> bool {
        let [first, rest @ ..] = &self.records[..] else { return false };
        let is_copy = |it: &Record| {
            it.deterministic_genes() == first.deterministic_genes() && it.outcome == first.outcome
        };
        first.deterministic_genes().is_some() && !rest.is_empty() && rest.iter().all(is_copy)
    }

    /// The median of the arm's outcomes, with an interval unless its runs are copies.
    pub(crate) fn estimate(&self) -> Estimate {
        let Estimate { median, interval } = Estimate::of(&self.outcomes());
        Estimate { median, interval: interval.filter(|_| !self.is_copies() && shown(median).is_some()) }
    }

    /// The number of trials in all the arm's runs.
    pub(crate) fn trials(&self) -> u64 {
        self.records.iter().map(|record| record.latest().trials).sum()
    }

    /// The share of the champions' fresh trials that failed, or of their evaluations if each goes by its worst trial.
    pub(crate) fn failure_share(&self) -> f64 {
        let outcomes = self.records.iter().filter_map(|record| record.found.outcome.as_ref());
        mean(outcomes.map(|outcome| outcome.failure_share)).unwrap_or(0.0)
    }

    /// Whether the arm takes the held-out test that has this index.
    pub(crate) fn takes(&self, test: usize) -> bool {
        self.condition.tests[test].encodings[self.place.1].is_some()
    }

    pub(crate) fn test_outcomes(&self, test: usize) -> Vec<f64> {
        self.records.iter().filter_map(|record| record.tests[test]).collect()
    }

    pub(crate) fn outcomes(&self) -> Vec<f64> {
        self.records.iter().filter_map(|record| record.outcome).collect()
    }
}

impl Record {
    fn deterministic_genes(&self) -> Option<&str> {
        self.found.outcome.as_ref()?.deterministic_genes.as_deref()
    }

    /// The evaluations that the run took to reach the target, or infinity if it never did.
    pub(crate) fn time_to_target(&self) -> f64 {
        self.evaluations_to_target.map_or(f64::INFINITY, |it| it as f64)
    }

    /// The kinds of flag that the audit has raised against the run's champion.
    pub(crate) fn flags(&self) -> impl Iterator<Item = &str> {
        self.found.audit.iter().flat_map(|audit| &audit.flags).map(|flag| flag.kind.as_str())
    }

    pub(crate) fn is_flagged(&self) -> bool {
        self.flags().next().is_some()
    }

    pub(crate) fn latest(&self) -> &Statistics {
        self.generations.last().expect("it has had a generation")
    }
}

/// A condition in a few words.
pub(crate) fn described(condition: &Condition) -> String {
    let levels = condition.levels.keys().map(|key| level(condition, key)).collect::<Vec<_>>();
    if levels.is_empty() { condition.name.clone() } else { levels.join(", ") }
}

/// A condition's value of a swept key, with as much of the key as tells it from the other keys.
pub(crate) fn level(condition: &Condition, key: &str) -> String {
    let last = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    let is_plain =
        last(key) != "kind" && condition.levels.keys().filter(|other| last(other) == last(key)).count() == 1;
    match worded(&condition.levels[key]) {
        name if key == "case" => name,
        value if is_plain => format!("{} = {value}", last(key)),
        value => format!("{} = {value}", key.trim_start_matches("populations.")),
    }
}
