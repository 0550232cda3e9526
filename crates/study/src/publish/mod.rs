//! Derives the files of a results folder from its runs.

mod elites;
mod receipts;
mod tables;

use base::ENGINE_REVISION;
use replay::review;
use serde_json::{Value, json};

pub(crate) use self::elites::elites;
use crate::analysis::Portrait;
use crate::file::Replays;
use crate::file::attachments::{BODIES, FOUNDERS, MAPS};
use crate::meeting::Meeting;
use crate::results::*;
use crate::session::Session;
use crate::store::{Bout, Store};
use crate::{Champion, Change, Error, Headway, Occasion, Population, Results, Run, files, lock};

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
    let mut text = files::read_text(&results.path(STUDY), u64::from(u32::MAX))?;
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
pub(crate) fn champions(session: &Session, run: Run, store: &Store) -> Result<(), Error> {
    let Session { results, kinds, .. } = *session;
    for (index, population) in run.condition.populations.iter().enumerate() {
        let Some(champion) = Champion::latest(results, run, population, store, kinds)? else { continue };
        results.write(&champion_file(run, &population.name), champion.write().as_bytes())?;
        // Another engine would film something other than what was scored.
        if champion.other_engine().is_none()
            && let Ok(rerun) = session.referee.film(&*champion.world, || champion.rerun(Occasion::default()))
        {
            results
                .write(&champion_replay(run, &population.name), review::write(&rerun.recording).as_bytes())?;
            Portrait::keep(run, index, &champion, store)?;
        }
    }
    Ok(())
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
pub(crate) fn snapshots(results: Results, run: Run, headway: &Headway, store: &Store) -> Result<(), Error> {
    for (index, population) in run.condition.populations.iter().enumerate() {
        for generation in
            (1..=headway.generation(index)).filter(|&it| run.condition.settings.records.has_snapshot(it))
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
    headway: &Headway,
    store: &Store,
) -> Result<(), Error> {
    let generation = headway.settled();
    let keeps_all = run.replicate == 1 || run.condition.settings.champions.replays == Replays::All;
    if !(headway.is_finished() || keeps_all && headway.has_meeting(generation)) {
        forget_replays(results, run, &store.bouts(generation)?);
        for population in &run.condition.populations {
            results.remove(&solo_replay(run, &population.name, generation));
        }
    }
    Ok(())
}

/// Writes those of a meeting's replays that the study keeps and that are missing.
pub(crate) fn replays(
    Session { results, referee, .. }: &Session,
    run: Run,
    headway: &Headway,
    generation: u32,
    store: &Store,
) -> Result<(), Error> {
    let is_last = headway.is_finished() && generation == headway.settled();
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
        if bouts.is_empty() && generation <= headway.generation(index) {
            wanted.push((solo_replay(run, &population.name, generation), Err(index)));
        }
    }
    wanted.retain(|(name, _)| !results.path(name).exists());
    if !wanted.is_empty() {
        let meeting = Meeting::call(run, headway, generation, store)?;
        for (name, subject) in wanted {
            let film =
                || subject.map_or_else(|population| meeting.film_alone(population), |it| meeting.film(it));
            if let Some(recording) = referee.film(&*run.condition.world, film) {
                results.write(&name, review::write(&recording).as_bytes())?;
            }
        }
    }
    Ok(())
}
