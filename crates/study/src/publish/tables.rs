//! The CSV files, written a row at a time. `docs/results-folder.md` explains the columns.

use std::collections::BTreeMap;

use base::schema::worded;
use config::{Error, Run};
use evolve::{Population, Statistics, shown};
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::analysis::{CacheKeys, Descent, Findings, Floors, Match};
use crate::files::AtomicFile;
use crate::progress::RunProgress;
use crate::results::*;
use crate::store::Store;

const GENERATION_COLUMNS: &str = "population generation evaluations best mean median worst trials seconds rejected \
    unready diverged voided bodies layouts parent_offspring";
const INDIVIDUAL_COLUMNS: &str = "population generation rank id parent mate operator score body";
const BOUT_COLUMNS: &str =
    "generation population_a rank_a population_b rank_b bout score_a score_b generation_a generation_b";
const DUEL_COLUMNS: &str = "population_a population_b score_a score_b wins_a wins_b bouts";
const OUTCOME_COLUMNS: &str = "population outcome opponents trials generations evaluations seconds evaluations_to_target last_body_change flags \
    failed_trials";

pub(super) fn write(results: Results) -> Result<(), Error> {
    let conditions = &results.study.conditions;
    let names: IndexSet<&str> = conditions.iter().flat_map(|it| it.world.info.measure_names()).collect();
    let mut measures = Vec::from_iter(names.iter().map(ToString::to_string));
    let mut paired = Vec::from_iter(names.iter().flat_map(|it| [format!("best_{it}"), format!("mean_{it}")]));
    let contests = conditions.iter().filter(|it| it.is_contest());
    let alone: IndexSet<String> =
        contests.flat_map(|it| it.world.info.main_measures()).map(|it| format!("alone_{it}")).collect();
    let outcome_measures: Vec<String> = measures.iter().cloned().chain(alone).collect();
    let has_learning = conditions.iter().flat_map(|it| &it.populations).any(Population::learns);
    if has_learning {
        paired.extend(["best_before_learning".into(), "mean_before_learning".into()]);
        measures.push("score_before_learning".into());
    }
    let mut wanted = vec![
        (GENERATIONS, GENERATION_COLUMNS, &paired[..]),
        (FAILURES, "population generation stage cause count", &[]),
        (LINEAGE, INDIVIDUAL_COLUMNS, &measures),
        (OUTCOMES, OUTCOME_COLUMNS, &outcome_measures),
    ];
    if has_learning {
        wanted.push((LEARNING, "population generation steps best mean", &[]));
    }
    if conditions.iter().any(|it| it.is_contest() && it.populations.len() > 1) {
        wanted.extend([(BOUTS, BOUT_COLUMNS, &[][..]), (DUELS, DUEL_COLUMNS, &[])]);
    }
    let tests = conditions.iter().flat_map(|it| &it.tests);
    let test_measures = IndexSet::<&str>::from_iter(tests.flat_map(|it| it.world.info.measure_names()));
    let test_measures = Vec::from_iter(test_measures.into_iter().map(str::to_owned));
    match conditions[0].tests[..] {
        [] => results.remove(TESTS),
        _ => wanted.push((TESTS, "population test outcome trials failed_trials", &test_measures)),
    }
    let mut records = conditions.iter().map(|it| &it.settings.records);
    if records.any(|it| it.snapshot_every.is_some() || !it.snapshots.is_empty()) {
        wanted.push((SNAPSHOT_TABLE, INDIVIDUAL_COLUMNS, &measures));
    }
    let with_elites = conditions.iter().flat_map(|it| &it.populations).filter(|it| it.elite_set.is_some());
    let most_criteria = with_elites.map(|it| it.criteria.len()).max().unwrap_or(0);
    let criteria = Vec::from_iter((0..most_criteria).map(criterion));
    if !criteria.is_empty() {
        wanted.push((ELITE_TABLE, "population id generation score evaluations", &criteria));
    }
    let mut tables = Tables(BTreeMap::new());
    for (name, own, more) in wanted {
        let columns = Vec::from_iter(own.split_whitespace().map(str::to_owned).chain(more.iter().cloned()));
        let mut file = results.begin(name)?;
        file.row(["condition", "replicate"].into_iter().chain(columns.iter().map(String::as_str)));
        tables.0.insert(name, (file, columns));
    }
    let keys = CacheKeys::of(results)?;
    let floors = Floors::of(results, &keys)?;
    results.each_run(|run, progress, store| tables.add_run(run, progress, store, &keys, &floors))?;
    tables.0.into_iter().try_for_each(|(name, (file, _))| results.finish(name, file))?;
    conditions_table(results)
}

/// The tables that are being written, by name, each with its columns.
struct Tables(BTreeMap<&'static str, (AtomicFile, Vec<String>)>);

impl Tables {
    fn add_run(
        &mut self,
        run: Run,
        progress: &RunProgress,
        store: &Store,
        keys: &CacheKeys,
        floors: &Floors,
    ) -> Result<(), Error> {
        let seconds =
            |trials: u64| (trials as f64 * run.condition.world.info.clock.seconds() * 1e6).round() / 1e6;
        let mut rows = Vec::new();
        let mut flush = |rows: &mut Vec<Statistics>| {
            rows.sort_by_key(|row| run.condition.population_index(&row.population));
            for row in rows.drain(..) {
                let measures =
                    prefixed("best", &row.best_measures).chain(prefixed("mean", &row.mean_measures));
                let more = measures.chain([("seconds".into(), seconds(row.trials).into())]).collect();
                self.add(GENERATIONS, run, &row, &more);
                for point in row.learning_curve.iter().flatten() {
                    let owner = [
                        ("population", row.population.clone().into()),
                        ("generation", row.generation.into()),
                    ];
                    self.add(
                        LEARNING,
                        run,
                        point,
                        &owner.map(|(key, value)| (key.into(), value)).into_iter().collect(),
                    );
                }
            }
        };
        store.each_generation(|row| {
            if rows.last().is_some_and(|last: &Statistics| last.generation < row.generation) {
                flush(&mut rows);
            }
            rows.push(row);
        })?;
        flush(&mut rows);

        store.each_failure(|row| self.add(FAILURES, run, &row, &Map::new()))?;
        store.each_in_snapshots(|row| self.add(SNAPSHOT_TABLE, run, &row, &row.measures))?;
        for generation in progress.meetings() {
            store.bouts(generation)?.iter().for_each(|row| self.add(BOUTS, run, row, &Map::new()));
        }
        let findings = Findings::read(run, progress, store, keys)?;
        findings.duels.iter().for_each(|duel| self.add(DUELS, run, duel_row(run, duel), &Map::new()));
        for (index, population) in run.condition.populations.iter().enumerate() {
            let (found, mut descent) = (&findings.populations[index], Descent::default());
            store.each_ancestor(&population.name, |row| {
                descent.follow(&row);
                self.add(LINEAGE, run, &row, &row.measures);
            })?;
            for elite in &found.elites {
                let values = elite.criteria.iter().enumerate().map(|(at, &it)| (criterion(at), it.into()));
                let more = values.chain([("population".into(), json!(population.name))]).collect();
                self.add(ELITE_TABLE, run, elite, &more);
            }
            for (at, (test, outcome)) in run.condition.tests.iter().zip(&found.tests).enumerate() {
                let Some(outcome) = outcome else { continue };
                let row = json!({
                    "population": population.name,
                    "test": test.name,
                    "outcome": floors.test_score(run.condition, at, outcome),
                    "trials": outcome.trials,
                    "failed_trials": outcome.failed,
                });
                self.add(TESTS, run, row, &outcome.measures);
            }
            let (Some(outcome), Some(last)) = (&found.outcome, &progress.last[index]) else { continue };
            let flags = found.audit.iter().flat_map(|audit| &audit.flags).map(|flag| flag.kind.as_str());
            let row = json!({
                "population": population.name,
                "outcome": floors.score(run.condition, outcome),
                "opponents": outcome.opponents,
                "trials": outcome.trials,
                "failed_trials": outcome.failed,
                "generations": last.generation,
                "evaluations": last.evaluations,
                "seconds": seconds(last.trials),
                "evaluations_to_target": progress.evaluations_to_target(index),
                "last_body_change": descent.last_body_change,
                "flags": flags.collect::<Vec<_>>().join(" "),
            });
            let measures = outcome.measures.clone().into_iter().chain(prefixed("alone", &outcome.alone));
            self.add(OUTCOMES, run, row, &measures.collect());
        }
        Ok(())
    }

    /// Adds a row to a table, if that table is wanted. Each column takes the field of its name, from `row` or else `more`.
    fn add(&mut self, table: &str, run: Run, row: impl Serialize, more: &Map<String, Value>) {
        let Some((file, columns)) = self.0.get_mut(table) else { return };
        let row = serde_json::to_value(row).expect("a row is plain data");
        let cells = columns.iter().map(|name| row.get(name).or(more.get(name)).map_or(String::new(), cell));
        file.row([run.condition.name.clone(), run.replicate.to_string()].into_iter().chain(cells));
    }
}

fn prefixed(prefix: &str, measures: &Map<String, Value>) -> impl Iterator<Item = (String, Value)> {
    measures.iter().map(move |(name, value)| (format!("{prefix}_{name}"), value.clone()))
}

fn duel_row(run: Run, duel: &Match) -> Value {
    let [a, b] = duel.players.map(|it| &run.condition.populations[it.population].name);
    json!({
        "population_a": a,
        "population_b": b,
        "score_a": duel.scores[0],
        "score_b": duel.scores[1],
        "wins_a": duel.wins[0],
        "wins_b": duel.wins[1],
        "bouts": duel.bouts,
    })
}

fn criterion(index: usize) -> String {
    format!("criterion_{}", index + 1)
}

fn cell(value: &Value) -> String {
    let is_missing = value.is_null() || value.as_f64().is_some_and(|number| shown(number).is_none());
    if is_missing { String::new() } else { worded(value) }
}

fn conditions_table(results: Results) -> Result<(), Error> {
    let conditions = &results.study.conditions;
    if conditions[0].levels.is_empty() {
        return Ok(());
    }
    let mut table = results.begin(CONDITIONS)?;
    table.row(["condition"].into_iter().chain(conditions[0].levels.keys().map(String::as_str)));
    for condition in conditions {
        table.row([condition.name.clone()].into_iter().chain(condition.levels.values().map(cell)));
    }
    results.finish(CONDITIONS, table)
}
