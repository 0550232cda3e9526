//! Plays a sample of a folder's stored trials again, and compares the bits.

use std::sync::atomic::AtomicBool;

use base::{ENGINE_REVISION, Outcome};
use config::{Champion, Error, Kinds, Run};
use environment::TrialResult;
use evolve::{Executor, Floor, Pairings, Participant, TrialRunner};

use crate::analysis::{CacheKeys, Findings, Matchmaker, Panel};
use crate::champion_bouts::{self, ChampionBouts};
use crate::context::Context;
use crate::progress::StoredRun;
use crate::results::{Results, champion_file};

/// What a verification found.
#[derive(Clone, Debug, Default)]
pub struct Verification {
    /// How many runs were looked at.
    pub runs: usize,
    /// How many scores were earned again and compared.
    pub compared: usize,
    /// How many scores were skipped because another engine revision earned them.
    pub skipped: usize,
    /// A line for each score that came out differently.
    pub mismatches: Vec<String>,
}

/// Earns some stored scores again. It takes at most `sample` runs, and as many generations and rounds of champion bouts of
/// each run, evenly spaced with the last among them.
pub fn verify(results: Results, kinds: &Kinds, sample: usize) -> Result<Verification, Error> {
    results.study.check_fitness()?;
    let stop = AtomicBool::new(false);
    let runs = spaced(results.runs().filter(|&run| results.run_path(run).exists()).collect(), sample);
    let (executor, keys) = (&Executor::new(None, &stop)?, CacheKeys::of(results)?);
    let found = executor.map(&runs, |&run| {
        let mut found = Verification::default();
        if let Some(stored) = &results.open(run)? {
            found.champions(stored, sample, executor)?;
            found.bouts(stored, sample)?;
            found.files(results, run, kinds)?;
            found.outcomes(Context { results, kinds, executor }, stored, &keys)?;
        }
        Ok::<_, Error>(found)
    })?;
    Ok(Verification {
        runs: runs.len(),
        compared: found.iter().map(|it| it.compared).sum(),
        skipped: found.iter().map(|it| it.skipped).sum(),
        mismatches: found.into_iter().flat_map(|it| it.mismatches).collect(),
    })
}

/// At `most` some of the items, evenly spaced with the last among them.
fn spaced<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len();
    let is_taken = |at: usize| at * most / count != (at + 1) * most / count;
    items.into_iter().enumerate().filter(|it| is_taken(it.0)).map(|it| it.1).collect()
}

impl Verification {
    /// Compares a stored score with what `earn` gives now, unless another engine revision stored it.
    fn compare(
        &mut self,
        engine: u32,
        stored: Option<f64>,
        earn: impl FnOnce() -> Result<Option<f64>, Error>,
        label: String,
    ) -> Result<(), Error> {
        if engine != ENGINE_REVISION {
            self.skipped += 1;
            return Ok(());
        }
        let earned = earn()?;
        self.compared += 1;
        if earned.map(f64::to_bits) != stored.map(f64::to_bits) {
            let [stored, earned] =
                [stored, earned].map(|it| it.map_or("no score".into(), |it| it.to_string()));
            self.mismatches.push(format!("{label}: {stored} is stored, and it now earns {earned}"));
        }
        Ok(())
    }

    /// Verifies champions' scores. Opponents from a robot's own generation are not stored, so scores against those are left
    /// to the champions' files.
    fn champions(&mut self, stored: &StoredRun, sample: usize, executor: &Executor) -> Result<(), Error> {
        let (world, StoredRun { run, store, progress }) = (&stored.run.condition.world, stored);
        let (runner, champion) =
            (executor.runner(world), |of: &_, generation| store.champion(of, generation));
        for (index, population) in run.condition.populations.iter().enumerate() {
            let is_stored =
                |&it: &u32| !world.has_opponent(it) || (it > 1 && population.pairing.champions().is_some());
            for generation in spaced((1..=progress.generation(index)).filter(is_stored).collect(), sample) {
                let own = Participant::new(world, &population.encoding, &champion(population, generation)?);
                let pairings = Pairings::new(run.context(), population, generation, &[], champion, runner)?;
                let scorecard = pairings.play(&[(0, &own)])?.swap_remove(0);
                let score = store.top(&population.name, generation)?[0].score;
                let label = format!("{}, the best of generation {generation}", run.stem(&population.name));
                let earned = scorecard.evaluation(world, Floor::under(world, &scorecard.results)).score;
                // What a failed trial scored may depend on the rest of its generation, which is not stored.
                if scorecard.results.iter().all(TrialResult::is_scored)
                    || world.info.fitness.worst == Some(0.0)
                {
                    let engine = store.engine(&population.name, generation)?;
                    self.compare(engine, Some(score), || Ok(Some(earned)), label)?;
                }
            }
        }
        Ok(())
    }

    fn bouts(&mut self, stored: &StoredRun, sample: usize) -> Result<(), Error> {
        let runner = TrialRunner::new(&stored.run.condition.world);
        for generation in spaced(stored.progress.meetings(), sample) {
            let bouts = stored.store.bouts(generation)?;
            if !champion_bouts::are_current(stored, generation, &bouts) {
                continue;
            }
            let round = ChampionBouts::load(stored, generation)?;
            // A failed trial scored the floor of its whole round.
            let floor = bouts.iter().flat_map(|it| [it.score_a, it.score_b]).flatten().reduce(f64::min);
            for bout in spaced(bouts.iter().collect(), sample) {
                let earn = || {
                    let Some((pair, trial)) = round.line_up(bout) else { return Ok(None) };
                    Ok(match runner.play(&pair, trial)?[0].outcome {
                        Outcome::Scored(score) => Some(score),
                        Outcome::Failed(_) => floor,
                        Outcome::Void => None,
                    })
                };
                let stem = stored.run.stem(&bout.population_a);
                let label = format!("{stem}, a champion bout of generation {generation}");
                self.compare(bout.engine, bout.score_a, earn, label)?;
            }
        }
        Ok(())
    }

    fn files(&mut self, results: Results, run: Run, kinds: &Kinds) -> Result<(), Error> {
        let paths = run.condition.populations.iter().map(|it| results.path(&champion_file(run, &it.name)));
        for path in paths.filter(|path| path.exists()) {
            match Champion::read(&path, kinds) {
                Ok(champion) => {
                    let engine = champion.other_engine().unwrap_or(ENGINE_REVISION);
                    let earn = || Ok(Some(champion.evaluation()?.score));
                    self.compare(engine, Some(champion.score()), earn, path.display().to_string())?;
                }
                Err(error) => self.mismatches.push(error.to_string()),
            }
        }
        Ok(())
    }

    fn outcomes(&mut self, context: Context, stored: &StoredRun, keys: &CacheKeys) -> Result<(), Error> {
        let (Context { results, executor, .. }, StoredRun { run, store, progress }) = (context, stored);
        // An outcome is there only if its panel is too.
        for (index, found) in Findings::read(*run, progress, store, keys)?.populations.iter().enumerate() {
            let (Some(outcome), Some(last)) = (&found.outcome, &progress.last[index]) else { continue };
            let panel = &Panel::of(results, *run, keys)?;
            let earned = Matchmaker { study: results.study, executor, panel, stored }.outcome(index, None)?;
            let [score, earned] = [outcome, &earned].map(|it| Some(it.score(Floor::default())));
            let label = format!("{}, its outcome", run.stem(&last.population));
            self.compare(last.engine, score, || Ok(earned), label)?;
        }
        Ok(())
    }
}
