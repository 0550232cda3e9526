//! The robots on a search's Pareto front or in its archive.

use std::collections::BTreeSet;
use std::fs;

use replay::review;
use search::Member;
use serde_json::{Value, json};

use super::snapshot_text;
use crate::analysis::Elite;
use crate::evolution::Evolution;
use crate::results::{ELITES, REPLAYS, elite_name, elite_replay};
use crate::session::Session;
use crate::store::Store;
use crate::{Champion, Error, Occasion, Population, Run};

/// Of a larger set, only those with the best scores get files of their own.
const MOST_FILMED: usize = 400;

/// Stores and writes those of each population's latest generation.
pub(crate) fn elites(session: &Session, run: Run, store: &Store) -> Result<(), Error> {
    for population in &run.condition.populations {
        let (Some(chart), Some(last)) = (&population.chart, store.last(&population.name)?) else { continue };
        let kept =
            Evolution::resume(run, population, store, session.kinds)?.kept().into_iter().cloned().collect();
        let mut members = chart.elites(kept);
        Elite::keep(
            &members.iter().map(Elite::of).collect::<Vec<_>>(),
            &population.name,
            last.generation,
            store,
        )?;

        members.sort_by(|a, b| b.score.total_cmp(&a.score));
        let individual = |member: &Member| {
            let mut row = json!(Elite::of(member));
            row["genome"] =
                population.breed.genetics().write(member.learned.as_ref().unwrap_or(&member.genome));
            row
        };
        let individuals: Value = members.iter().map(individual).collect();
        let path = format!("{ELITES}/{}.json", run.stem(&population.name));
        session.results.write(&path, snapshot_text(run, population, individuals).as_bytes())?;
        if run.replicate == 1 {
            film(session, run, population, &members[..members.len().min(MOST_FILMED)])?;
        }
    }
    Ok(())
}

/// Gives each a champion's file and a replay, and takes those of any that are no longer among them.
fn film(session: &Session, run: Run, population: &Population, members: &[Member]) -> Result<(), Error> {
    let results = session.results;
    let name = |member: &Member| elite_name(run, &population.name, &Elite::of(member));
    let (names, start): (BTreeSet<String>, _) =
        (members.iter().map(name).collect(), run.stem(&population.name) + "-e");
    // Another population's name may begin with this one's stem, but does not go on with numbers alone.
    let is_own = |name: &str| {
        let numbers = name.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".json")?.split_once("-g"));
        numbers.is_some_and(|(id, generation)| id.parse::<u64>().is_ok() && generation.parse::<u32>().is_ok())
    };
    for folder in [ELITES, REPLAYS] {
        for file in fs::read_dir(results.path(folder)).into_iter().flatten().flatten() {
            if let Some(name) = file.file_name().to_str().filter(|&it| is_own(it) && !names.contains(it)) {
                results.remove(&format!("{folder}/{name}"));
            }
        }
    }
    // A stop leaves the rest to the next command.
    let written = session.referee.map(members, |member| {
        let path = format!("{ELITES}/{}", name(member));
        let replay = elite_replay(run, &population.name, &Elite::of(member));
        if results.path(&path).exists() && results.path(&replay).exists() {
            return Ok(());
        }
        let genome = member.learned.as_ref().unwrap_or(&member.genome);
        let champion =
            Champion::alone(results.study, run, population, member.generation, genome, session.kinds);
        results.write(&path, champion.write().as_bytes())?;
        let Ok(mut rerun) = champion.rerun(Occasion::default()) else { return Ok(()) };
        rerun.recording.name = format!("{} elite {}", population.name, Elite::of(member).id);
        results.write(&replay, review::write(&rerun.recording.lightened()).as_bytes())
    });
    written.map(drop)
}
