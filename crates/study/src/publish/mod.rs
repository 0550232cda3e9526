//! Derives the files of a results folder from its runs.

mod elites;
mod tables;

use base::ENGINE_REVISION;
use replay::review;
use serde_json::json;

pub(crate) use self::elites::elites;
use crate::analysis::Portrait;
use crate::file::Replays;
use crate::meeting::Meeting;
use crate::results::{SNAPSHOTS, STUDY, bout_replay, champion_file, champion_replay, solo_replay};
use crate::session::Session;
use crate::store::{Bout, Store};
use crate::{Champion, Change, Error, Headway, Occasion, Results, Run, files};

/// The version of a snapshot's file.
const SNAPSHOT_FORMAT: u32 = 1;

/// Writes the files that concern the whole study.
pub fn tables(results: Results) -> Result<(), Error> {
    tables::write(results)?;
    changes(results)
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
    let path = results.path(STUDY);
    let mut text = files::read_text(&path, u64::from(u32::MAX))?;
    for change in made {
        let table = toml::to_string(&json!({ "changes": [change] })).expect("a change is plain data");
        if !text.contains(&table) {
            text = format!("{text}\n{table}");
        }
    }
    files::write(&path, text.as_bytes())
}

/// Writes each population's latest champion, and a replay of the first trial behind its score.
pub(crate) fn champions(session: &Session, run: Run, store: &Store) -> Result<(), Error> {
    let Session { results, kinds, .. } = *session;
    for (index, population) in run.condition.populations.iter().enumerate() {
        let Some(champion) = Champion::latest(results, run, population, store, kinds)? else { continue };
        files::write(&results.path(&champion_file(run, &population.name)), champion.write().as_bytes())?;
        // Another engine would film something other than what was scored.
        if champion.other_engine().is_none()
            && let Ok(rerun) = session.referee.film(&*champion.world, || champion.rerun(Occasion::default()))
        {
            files::write(
                &results.path(&champion_replay(run, &population.name)),
                review::write(&rerun.recording).as_bytes(),
            )?;
            Portrait::keep(run, index, &champion, store)?;
        }
    }
    Ok(())
}

/// Writes those that are missing.
pub(crate) fn snapshots(results: Results, run: Run, headway: &Headway, store: &Store) -> Result<(), Error> {
    for (index, population) in run.condition.populations.iter().enumerate() {
        for generation in
            (1..=headway.generation(index)).filter(|&it| run.condition.settings.records.has_snapshot(it))
        {
            let path =
                results.path(SNAPSHOTS).join(format!("{}-g{generation:04}.json", run.stem(&population.name)));
            if !path.exists() {
                let individuals = store.snapshot(&population.name, generation)?;
                let (condition, replicate) = (&run.condition.name, run.replicate);
                let file = json!({ "format": SNAPSHOT_FORMAT, "condition": condition, "replicate": replicate, "individuals": individuals });
                files::write(&path, format!("{file}\n").as_bytes())?;
            }
        }
    }
    Ok(())
}

pub(crate) fn forget_replays(results: Results, run: Run, bouts: &[Bout]) {
    for name in bouts.iter().filter_map(|bout| bout_replay(run, bout)) {
        std::fs::remove_file(results.path(&name)).ok();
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
            std::fs::remove_file(results.path(&solo_replay(run, &population.name, generation))).ok();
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
                files::write(&results.path(&name), review::write(&recording).as_bytes())?;
            }
        }
    }
    Ok(())
}
