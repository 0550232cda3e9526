//! The robots on a search's Pareto front or in its archive.

use std::collections::BTreeSet;
use std::fs;

use config::{Champion, Error, Run};
use evolve::Population;
use replay::review;
use search::Member;
use serde_json::{Value, json};

use super::{first_trial, save_finding, snapshot_text};
use crate::analysis::{Elite, findings};
use crate::context::Context;
use crate::progress::StoredRun;
use crate::results::{ELITES, REPLAYS, elite_name, elite_replay};
use crate::search_changes::ChangingEvolution;

/// The most elites that get files of their own. Of a larger set, those with the best scores do.
const MOST_REPLAYS: usize = 400;

/// Stores and writes the elites of each population's latest generation.
pub(crate) fn elites(context: Context, &StoredRun { run, ref store, .. }: &StoredRun) -> Result<(), Error> {
    for population in &run.condition.populations {
        let (Some(elite_set), Some(last)) = (&population.elite_set, store.last(&population.name)?) else {
            continue;
        };
        let evolution = ChangingEvolution::resume(run, population, store, context.kinds)?.evolution;
        let mut members = elite_set.elites(evolution.kept().into_iter().cloned().collect());
        // An archive can be large, and is now held twice.
        drop(evolution);
        let all = || Ok(Some(Vec::from_iter(members.iter().map(Elite::of))));
        save_finding(store, findings::ELITES, &population.name, last.generation, all)?;

        members.sort_by(|a, b| b.score.total_cmp(&a.score));
        let individual = |member: &Member| {
            let mut row = json!(Elite::of(member));
            row["genome"] = population.encoding.write(member.learned.as_ref().unwrap_or(&member.genome));
            row
        };
        let individuals: Value = members.iter().map(individual).collect();
        let path = format!("{ELITES}/{}.json", run.stem(&population.name));
        context.results.write(&path, snapshot_text(run, population, individuals).as_bytes())?;
        if run.replicate == 1 {
            write_replays(context, run, population, &members[..members.len().min(MOST_REPLAYS)])?;
        }
    }
    Ok(())
}

/// Writes a champion's file and a replay for each elite, and removes the files of robots that are elites no longer.
fn write_replays(
    context: Context,
    run: Run,
    population: &Population,
    elites: &[Member],
) -> Result<(), Error> {
    let Context { results, kinds, executor } = context;
    let name = |member: &Member| elite_name(run, &population.name, Elite::of(member).id, member.generation);
    let names: BTreeSet<String> = elites.iter().map(name).collect();
    let start = run.stem(&population.name) + "-e";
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
    let written = executor.map(elites, |member| {
        let path = format!("{ELITES}/{}", name(member));
        let replay = elite_replay(run, &population.name, Elite::of(member).id, member.generation);
        if results.path(&path).exists() && results.path(&replay).exists() {
            return Ok(());
        }
        let genome = member.learned.as_ref().unwrap_or(&member.genome);
        let champion = Champion::alone(results.study, run, population, member.generation, genome, kinds)?;
        results.write(&path, champion.write().as_bytes())?;
        let Some(mut recording) = first_trial(&champion)? else { return Ok(()) };
        recording.name = format!("{} elite {}", population.name, Elite::of(member).id);
        results.write(&replay, review::write(&recording.lightened()).as_bytes())
    });
    written.map(drop)
}
