//! Derives the tables, champions and replays of a results folder from its runs.

use std::fmt::Write;
use std::path::PathBuf;

use base::ENGINE_REVISION;
use replay::review;

use crate::file::Replays;
use crate::folder::{BOUTS, CHAMPIONS, CONDITION, Folder, GENERATIONS, REPLAYS};
use crate::meeting::Meeting;
use crate::store::{Bout, Statistics, Store};
use crate::{Champion, Error, Kinds, Occasion, Study, files};

/// Writes `generations.csv` and, if champions meet, `champion-bouts.csv`, a row at a time. No cell needs
/// quotes: population names are checked when a study is read.
pub(crate) fn tables(study: &Study, folder: &Folder) -> Result<(), Error> {
    generations_table(study, folder)?;
    if study.populations.len() > 1 { bouts_table(study, folder) } else { Ok(()) }
}

fn generations_table(study: &Study, folder: &Folder) -> Result<(), Error> {
    let (mut table, measures) = (files::begin_midway(&folder.path(GENERATIONS))?, study.world.measures());
    write!(table, "condition,replicate,population,generation,evaluations,best,mean,median,worst,").ok();
    write!(table, "trials,rejected,unready,diverged,voided").ok();
    for name in measures {
        write!(table, ",best_{name},mean_{name}").ok();
    }
    for replicate in folder.stored_replicates() {
        folder.store(replicate)?.each_generation(|row| {
            let Statistics { population, generation, evaluations, best, mean, median, worst, .. } = &row;
            let Statistics { trials, rejected, unready, diverged, voided, .. } = &row;
            write!(table, "\n{CONDITION},{replicate},{population},{generation},{evaluations},").ok();
            write!(table, "{best},{mean},{median},{worst},{trials},{rejected},{unready},{diverged},{voided}")
                .ok();
            for name in measures {
                let [best, mean] = [&row.best_measures, &row.mean_measures].map(|it| cell(it[name].as_f64()));
                write!(table, ",{best},{mean}").ok();
            }
        })?;
    }
    table.finish(b"\n")
}

fn bouts_table(study: &Study, folder: &Folder) -> Result<(), Error> {
    let mut table = files::begin_midway(&folder.path(BOUTS))?;
    write!(
        table,
        "condition,replicate,generation,population_a,rank_a,population_b,rank_b,bout,score_a,score_b"
    )
    .ok();
    for replicate in folder.stored_replicates() {
        let store = folder.store(replicate)?;
        for generation in meetings(study, &store)? {
            for row in store.bouts(generation)? {
                let Bout { population_a, rank_a, population_b, rank_b, bout, .. } = row;
                write!(
                    table,
                    "\n{CONDITION},{replicate},{generation},{population_a},{rank_a},{population_b},"
                )
                .ok();
                write!(table, "{rank_b},{bout},{},{}", cell(row.score_a), cell(row.score_b)).ok();
            }
        }
    }
    table.finish(b"\n")
}

fn cell(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// The generations so far after which the champions meet. The meeting that ended a run before it was
/// extended is not among them, so that the tables are those of an unbroken run.
pub(crate) fn meetings(study: &Study, store: &Store) -> Result<impl Iterator<Item = u32>, Error> {
    let reached = store.reached()?.map_or(0, |(generation, _)| generation);
    Ok((1..=reached).filter(|&generation| study.settings.has_meeting(generation)))
}

pub(crate) fn champion_path(folder: &Folder, population: &str, replicate: u32) -> PathBuf {
    folder.path(CHAMPIONS).join(format!("{population}-r{replicate}.json"))
}

/// Writes each population's latest champion, and a replay of the first trial behind its score.
pub(crate) fn champions(
    study: &Study,
    kinds: &Kinds,
    folder: &Folder,
    store: &Store,
    replicate: u32,
) -> Result<(), Error> {
    for population in &study.populations {
        let Some(last) = store.last_generation(&population.name)? else { continue };
        let path = champion_path(folder, &population.name, replicate);
        files::write(&path, Champion::write(study, population, replicate, &last).as_bytes())?;
        // Another engine would film something other than what was scored.
        if last.statistics.engine == ENGINE_REVISION
            && let Ok(rerun) = Champion::read(&path, kinds)?.rerun(Occasion::default())
        {
            let path = folder.path(REPLAYS).join(format!("{}-r{replicate}.json", population.name));
            files::write(&path, review::write(&rerun.recording).as_bytes())?;
        }
    }
    Ok(())
}

/// Where a champion bout's replay goes, if the study keeps one.
pub(crate) fn replay_path(study: &Study, folder: &Folder, replicate: u32, bout: &Bout) -> Option<PathBuf> {
    let Bout { population_a, rank_a, population_b, rank_b, generation, bout, .. } = bout;
    let which = match (study.settings.champions.replays, [*rank_a, *rank_b, *bout]) {
        (Replays::Best | Replays::All, [1, 1, 1]) => String::new(),
        (Replays::All, _) => format!("-{rank_a}v{rank_b}-b{bout}"),
        _ => return None,
    };
    Some(
        folder
            .path(REPLAYS)
            .join(format!("{population_a}-vs-{population_b}-r{replicate}-g{generation:04}{which}.json")),
    )
}

/// Writes a meeting's replays. Unless it `is_new`, those that exist are left alone.
pub(crate) fn replays(
    study: &Study,
    folder: &Folder,
    store: &Store,
    replicate: u32,
    generation: u32,
    is_new: bool,
) -> Result<(), Error> {
    let bouts = store.bouts(generation)?.into_iter().filter(|bout| bout.engine == ENGINE_REVISION);
    let missing = |bout: Bout| {
        Some((replay_path(study, folder, replicate, &bout).filter(|path| is_new || !path.exists())?, bout))
    };
    let missing: Vec<(PathBuf, Bout)> = bouts.filter_map(missing).collect();
    if !missing.is_empty() {
        let meeting = Meeting::call(study, store, replicate, generation)?;
        for (path, bout) in missing {
            if let Some(recording) = meeting.film(&bout) {
                files::write(&path, review::write(&recording).as_bytes())?;
            }
        }
    }
    Ok(())
}
