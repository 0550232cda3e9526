//! The robots on a search's Pareto front or in its archive.

use config::Error;
use search::Member;
use serde_json::{Value, json};

use super::exhibits::{self, Exhibited};
use super::{save_finding, snapshot_text};
use crate::analysis::{Elite, findings};
use crate::context::Context;
use crate::progress::StoredRun;
use crate::results::{ELITES, Exhibit};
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
            let exhibited = |member: &Member| Exhibited {
                id: Elite::of(member).id,
                generation: member.generation,
                genome: member.learned.as_ref().unwrap_or(&member.genome).clone(),
            };
            let best = Vec::from_iter(members.iter().take(MOST_REPLAYS).map(exhibited));
            exhibits::write(context, run, population, Exhibit::Elite, &best)?;
        }
    }
    Ok(())
}
