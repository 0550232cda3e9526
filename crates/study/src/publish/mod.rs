//! Derives the files of a results folder from its runs.

mod elites;
mod exhibits;
mod tables;

use base::ENGINE_REVISION;
use config::{Champion, Change, Error, Replays, Run, TrialSelector};
use evolve::Population;
use replay::{Recording, review};
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) use self::elites::elites;
use self::exhibits::Exhibited;
use crate::analysis::{ChampionSummary, Relative, family_tree, findings};
use crate::champion_bouts::ChampionBouts;
use crate::context::Context;
use crate::progress::StoredRun;
use crate::results::*;
use crate::store::{Bout, Store};
use crate::{files, lock};

/// The version of a snapshot's file.
const SNAPSHOT_FORMAT: u32 = 2;

impl Results<'_> {
    /// Writes the files that concern the whole study, and calls `then` to add the report. Processes take turns at this,
    /// so the last to write is also the last to have read the runs.
    pub fn publish<T>(self, then: impl FnOnce(Self) -> Result<T, Error>) -> Result<T, Error> {
        let _turn = lock::wait_for(&self.path(RUNS).join(TABLES_LOCK))?;
        for folder in [
            ".", RUNS, CHAMPIONS, REPLAYS, PICTURES, SNAPSHOTS, ELITES, BODIES, FOUNDERS, MAPS, TERRAINS,
            SCENES, PYTHON, SLURM,
        ] {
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
pub(crate) fn champions(context: Context, stored: &StoredRun) -> Result<(), Error> {
    let (Context { results, executor, .. }, StoredRun { run, store, .. }) = (context, stored);
    for population @ Population { name, .. } in &run.condition.populations {
        let Some(champion) = context.latest_champion(stored, population)? else { continue };
        results.write(&champion_file(*run, name), champion.write().as_bytes())?;
        // Another engine would record something other than what was scored.
        if champion.other_engine().is_none()
            && let Some(recording) = executor.pool.install(|| first_trial(&champion))?
        {
            results.write(&champion_replay(*run, name), review::write(&recording).as_bytes())?;
            write_picture(results, population, &champion_replay(*run, name), &recording)?;
            let summary = || ChampionSummary::of(&champion);
            save_finding(store, findings::SUMMARY, name, champion.generation(), summary)?;
        }
    }
    Ok(())
}

/// Writes the picture that goes with a replay of a population's robot, if that population's bodies differ.
fn write_picture(
    results: Results,
    population: &Population,
    replay: &str,
    recording: &Recording,
) -> Result<(), Error> {
    let own = recording.contestants.iter().position(|it| it.name == population.name);
    let picture =
        own.filter(|_| !population.encoding.has_one_body).and_then(|own| picture::thumbnail(recording, own));
    picture.map_or(Ok(()), |picture| results.write(&picture_of(replay), &picture))
}

/// Stores the family tree of each population whose bodies differ, and writes its robots' files, once a first replicate has
/// ended.
pub(crate) fn families(
    context: Context,
    StoredRun { run, store, progress }: &StoredRun,
) -> Result<(), Error> {
    if run.replicate > 1
        || !progress.is_finished()
        || run.condition.settings.champions.replays == Replays::None
    {
        return Ok(());
    }
    for population @ Population { name, encoding, .. } in &run.condition.populations {
        let last = store.last(name)?.filter(|it| it.engine == ENGINE_REVISION && !encoding.has_one_body);
        let Some(last) = last else { continue };
        let tree = family_tree(store, name, last.generation)?;
        save_finding(store, findings::FAMILY, name, last.generation, || Ok(Some(&tree)))?;
        let exhibited = |&Relative { id, generation, .. }: &Relative| {
            Ok(Exhibited { id, generation, genome: store.ancestor(population, id)? })
        };
        let robots: Vec<Exhibited> = tree.iter().map(exhibited).collect::<Result<_, Error>>()?;
        exhibits::write(context, *run, population, Exhibit::Ancestor, &robots)?;
    }
    Ok(())
}

/// Measures and stores a finding about one generation of a population, unless the finding is already stored.
fn save_finding<T: Serialize>(
    store: &Store,
    kind: &str,
    population: &str,
    generation: u32,
    measure: impl FnOnce() -> Result<Option<T>, Error>,
) -> Result<(), Error> {
    let key = format!("generation {generation}.");
    if store.has_finding(kind, population, &key)? {
        return Ok(());
    }
    measure()?.map_or(Ok(()), |result| store.set_finding(kind, population, &key, result))
}

/// A replay of the first trial behind a champion's score, unless the champion cannot start.
fn first_trial(champion: &Champion) -> Result<Option<Recording>, Error> {
    match champion.rerun(TrialSelector::default()) {
        Err(Error::Input(_)) => Ok(None),
        rerun => Ok(Some(rerun?.recording)),
    }
}

/// The text of a snapshot: some robots of a population, with the settings that turn their genes into robots.
fn snapshot_text(run: Run, population: &Population, individuals: Value) -> String {
    let mut file =
        json!({ "format": SNAPSHOT_FORMAT, "condition": run.condition.name, "replicate": run.replicate });
    file.as_object_mut().expect("it is a table").extend(run.condition.robot_tables(&population.name));
    file["individuals"] = individuals;
    format!("{file}\n")
}

/// Writes the snapshots that are missing.
pub(crate) fn snapshots(
    results: Results,
    StoredRun { run, store, progress }: &StoredRun,
) -> Result<(), Error> {
    let records = &run.condition.settings.records;
    for (index, population) in run.condition.populations.iter().enumerate() {
        for generation in (1..=progress.generation(index)).filter(|&it| records.has_snapshot(it)) {
            let name = format!("{}-g{generation:04}.json", run.stem(&population.name));
            let path = results.path(SNAPSHOTS).join(name);
            if !path.exists() {
                let individuals = store.snapshot(&population.name, generation)?;
                files::write(&path, snapshot_text(*run, population, json!(individuals)).as_bytes())?;
            }
        }
    }
    Ok(())
}

pub(crate) fn remove_replays(results: Results, run: Run, bouts: &[Bout]) {
    bouts.iter().filter_map(|bout| bout_replay(run, bout)).for_each(|name| results.remove(&name));
}

/// Removes the replays that a run has only because it once ended where it now stands, and has since been extended.
pub(crate) fn remove_final_replays(results: Results, stored: &StoredRun) -> Result<(), Error> {
    let &StoredRun { run, ref store, ref progress } = stored;
    let generation = progress.completed();
    let keeps_all = run.replicate == 1 || run.condition.settings.champions.replays == Replays::All;
    if !(progress.is_finished() || keeps_all && progress.has_champion_bouts(generation)) {
        remove_replays(results, run, &store.bouts(generation)?);
        for population in &run.condition.populations {
            results.remove(&solo_replay(run, &population.name, generation));
        }
    }
    Ok(())
}

/// Writes the missing replays of the round of champion bouts after a generation, as far as the study keeps them.
pub(crate) fn replays(context: Context, stored: &StoredRun, generation: u32) -> Result<(), Error> {
    let (results, &StoredRun { run, ref store, ref progress }) = (context.results, stored);
    let is_last = progress.is_finished() && generation == progress.completed();
    match run.condition.settings.champions.replays {
        Replays::None => return Ok(()),
        Replays::Best if run.replicate > 1 && !is_last => return Ok(()),
        _ => {}
    }
    let bouts = store.bouts(generation)?;
    let same_engine = bouts.iter().filter(|bout| bout.engine == ENGINE_REVISION);
    // Each replay's name, with its bout or else the index of the population whose champion plays alone.
    let mut wanted: Vec<(String, Result<&Bout, usize>)> =
        same_engine.filter_map(|bout| Some((bout_replay(run, bout)?, Ok(bout)))).collect();
    for (index, population) in run.condition.populations.iter().enumerate() {
        if bouts.is_empty() && generation <= progress.generation(index) {
            wanted.push((solo_replay(run, &population.name, generation), Err(index)));
        }
    }
    wanted.retain(|(name, _)| !results.path(name).exists());
    if !wanted.is_empty() {
        let round = ChampionBouts::load(stored, generation)?;
        for (name, subject) in wanted {
            let record = || subject.map_or_else(|it| round.record_alone(it), |it| round.record_bout(it));
            if let Some(recording) = context.executor.pool.install(record)? {
                results.write(&name, review::write(&recording).as_bytes())?;
            }
        }
    }
    Ok(())
}
