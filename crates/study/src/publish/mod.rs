//! Derives the files of a results folder from its runs.

mod elites;
mod tables;

use base::ENGINE_REVISION;
use config::{Champion, Change, Error, Replays, Run, TrialSelector};
use evolve::Population;
use replay::{Recording, review};
use serde_json::{Value, json};

pub(crate) use self::elites::elites;
use crate::analysis::ChampionSummary;
use crate::champion_bouts::ChampionBouts;
use crate::context::Context;
use crate::progress::RunProgress;
use crate::results::{Results, *};
use crate::store::{Bout, Store};
use crate::{files, lock};

/// The version of a snapshot's file.
const SNAPSHOT_FORMAT: u32 = 2;

/// Writes the files that concern the whole study.
pub(crate) fn tables(results: Results) -> Result<(), Error> {
    results.publish(|_| Ok(()))
}

impl Results<'_> {
    /// Writes the files that concern the whole study, and calls `then` to add the report. Processes take turns at this,
    /// so the last to write is also the last to have read the runs.
    pub fn publish<T>(self, then: impl FnOnce(Self) -> Result<T, Error>) -> Result<T, Error> {
        let _turn = lock::wait_for(&self.path(RUNS).join(TABLES_LOCK))?;
        for folder in [".", RUNS, CHAMPIONS, REPLAYS, SNAPSHOTS, ELITES, BODIES, FOUNDERS, MAPS, SLURM] {
            files::clear_abandoned(&self.path(folder));
        }
        tables::write(self)?;
        changes(self)?;
        then(self)
    }
}

/// Adds to `study.toml` the changes that were made on the live page, so that it reproduces the results.
fn changes(results: Results) -> Result<(), Error> {
    let mut made = Vec::new();
    results.each_run(|run, _, store| {
        let condition = (!run.condition.levels.is_empty()).then(|| run.condition.name.clone());
        for mut change in store.changes()? {
            let planned = run
                .changes()
                .filter(|it| (it.generation, &it.population) == (change.generation, &change.population));
            planned.for_each(|it| change.search.retain(|key, _| !it.search.contains_key(key)));
            if !change.search.is_empty() {
                made.push(Change { condition: condition.clone(), replicate: Some(run.replicate), ..change });
            }
        }
        Ok(())
    })?;
    if made.is_empty() {
        return Ok(());
    }
    let mut text = config::text::read_text(&results.path(STUDY), u64::from(u32::MAX))?;
    let length = text.len();
    for change in made {
        let table = toml::to_string(&json!({ "changes": [change] })).expect("a change is plain data");
        if !text.contains(&table) {
            text = format!("{text}\n{table}");
        }
    }
    if text.len() == length { Ok(()) } else { results.write(STUDY, text.as_bytes()) }
}

/// Writes each population's latest champion, and a replay of the first trial behind its score.
pub(crate) fn champions(context: Context, run: Run, store: &Store) -> Result<(), Error> {
    let Context { results, executor, .. } = context;
    for population in &run.condition.populations {
        let Some(champion) = context.latest_champion(run, population, store)? else { continue };
        results.write(&champion_file(run, &population.name), champion.write().as_bytes())?;
        // Another engine would record something other than what was scored.
        if champion.other_engine().is_none()
            && let Some(recording) = executor.pool.install(|| first_trial(&champion))?
        {
            results.write(&champion_replay(run, &population.name), review::write(&recording).as_bytes())?;
            ChampionSummary::keep(&champion, store)?;
        }
    }
    Ok(())
}

/// A replay of the first trial behind a champion's score, unless the champion cannot start.
fn first_trial(champion: &Champion) -> Result<Option<Recording>, Error> {
    match champion.rerun(TrialSelector::default()) {
        Err(Error::Input(_)) => Ok(None),
        rerun => Ok(Some(rerun?.recording)),
    }
}

/// The file of some robots of a population, with the settings that make those robots of their genes.
fn snapshot_text(run: Run, population: &Population, individuals: Value) -> String {
    let mut file =
        json!({ "format": SNAPSHOT_FORMAT, "condition": run.condition.name, "replicate": run.replicate });
    for (key, table) in run.condition.recipe(&population.name) {
        file[key] = table;
    }
    file["individuals"] = individuals;
    format!("{file}\n")
}

/// Writes the snapshots that are missing.
pub(crate) fn snapshots(
    results: Results,
    run: Run,
    progress: &RunProgress,
    store: &Store,
) -> Result<(), Error> {
    for (index, population) in run.condition.populations.iter().enumerate() {
        for generation in
            (1..=progress.generation(index)).filter(|&it| run.condition.settings.records.has_snapshot(it))
        {
            let path =
                results.path(SNAPSHOTS).join(format!("{}-g{generation:04}.json", run.stem(&population.name)));
            if !path.exists() {
                let individuals = store.snapshot(&population.name, generation)?;
                files::write(&path, snapshot_text(run, population, json!(individuals)).as_bytes())?;
            }
        }
    }
    Ok(())
}

pub(crate) fn forget_replays(results: Results, run: Run, bouts: &[Bout]) {
    for name in bouts.iter().filter_map(|bout| bout_replay(run, bout)) {
        results.remove(&name);
    }
}

/// Takes away the replays that a run has only because it once ended where it now stands.
pub(crate) fn forget_ending(
    results: Results,
    run: Run,
    progress: &RunProgress,
    store: &Store,
) -> Result<(), Error> {
    let generation = progress.settled();
    let keeps_all = run.replicate == 1 || run.condition.settings.champions.replays == Replays::All;
    if !(progress.is_finished() || keeps_all && progress.has_meeting(generation)) {
        forget_replays(results, run, &store.bouts(generation)?);
        for population in &run.condition.populations {
            results.remove(&solo_replay(run, &population.name, generation));
        }
    }
    Ok(())
}

/// Writes those of a meeting's replays that the study keeps and that are missing.
pub(crate) fn replays(
    Context { results, executor, .. }: Context,
    run: Run,
    progress: &RunProgress,
    generation: u32,
    store: &Store,
) -> Result<(), Error> {
    let is_last = progress.is_finished() && generation == progress.settled();
    match run.condition.settings.champions.replays {
        Replays::None => return Ok(()),
        Replays::Best if run.replicate > 1 && !is_last => return Ok(()),
        _ => {}
    }
    let bouts = store.bouts(generation)?;
    let same_engine = bouts.iter().filter(|bout| bout.engine == ENGINE_REVISION);
    let mut wanted: Vec<(String, Result<&Bout, usize>)> =
        same_engine.filter_map(|bout| Some((bout_replay(run, bout)?, Ok(bout)))).collect();
    for (index, population) in run.condition.populations.iter().enumerate() {
        if bouts.is_empty() && generation <= progress.generation(index) {
            wanted.push((solo_replay(run, &population.name, generation), Err(index)));
        }
    }
    wanted.retain(|(name, _)| !results.path(name).exists());
    if !wanted.is_empty() {
        let meeting = ChampionBouts::call(run, progress, generation, store)?;
        for (name, subject) in wanted {
            let record = || {
                subject
                    .map_or_else(|population| meeting.record_alone(population), |it| meeting.record_bout(it))
            };
            if let Some(recording) = executor.pool.install(record)? {
                results.write(&name, review::write(&recording).as_bytes())?;
            }
        }
    }
    Ok(())
}
