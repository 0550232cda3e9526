//! Plays a sample of a folder's stored trials again, and compares the bits.

use std::sync::atomic::AtomicBool;

use base::{ENGINE_REVISION, Outcome};
use config::{Champion, Error, Kinds, Run};
use environment::TrialResult;
use evolve::{Executor, Floor, Pairings, Participant, TrialRunner};

use crate::analysis::{CacheKeys, Findings, Matchmaker, Panel};
use crate::champion_bouts;
use crate::champion_bouts::ChampionBouts;
use crate::progress::RunProgress;
use crate::results::{Results, champion_file};
use crate::store::Store;

/// What a verification found.
#[derive(Clone, Debug, Default)]
pub struct Verification {
    /// The runs that were looked at.
    pub runs: usize,
    /// Scores that were earned again and compared.
    pub compared: usize,
    /// Scores that another engine revision earned, and this one cannot.
    pub skipped: usize,
    /// A line for each that came out otherwise.
    pub mismatches: Vec<String>,
}

/// Takes at most so many runs, and so many generations and meetings of each, evenly spaced with the last among them.
pub fn verify(results: Results, kinds: &Kinds, sample: usize) -> Result<Verification, Error> {
    results.study.check_fitness()?;
    let stop = AtomicBool::new(false);
    let runs = spaced(results.runs().filter(|&run| results.run_path(run).exists()).collect(), sample);
    let (executor, keys) = (Executor::new(None, &stop)?, CacheKeys::of(results)?);
    let found = executor.map(&runs, |&run| {
        let mut found = Verification::default();
        if let Some(store) = results.store(run)? {
            let progress = RunProgress::of(run.condition, Some(&store))?;
            found.champions(run, &progress, &store, sample, &executor)?;
            found.bouts(run, &progress, &store, sample)?;
            found.files(results, run, kinds)?;
            // An outcome is there only if its panel is too.
            for (index, stored) in
                Findings::read(run, &progress, &store, &keys)?.populations.into_iter().enumerate()
            {
                let (Some(stored), Some(last)) = (stored.outcome, &progress.last[index]) else { continue };
                let panel = Panel::of(results, run, &keys)?;
                let matchmaker = Matchmaker { study: results.study, executor: &executor, panel: &panel };
                let earned = matchmaker.outcome(run, index, &progress, &store)?.score(Floor::default());
                found.compare(
                    last.engine,
                    Some(stored.score(Floor::default())),
                    || Ok(Some(earned)),
                    format!("{}, its outcome", run.stem(&last.population)),
                )?;
            }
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

fn spaced<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len();
    items
        .into_iter()
        .enumerate()
        .filter(|(at, _)| at * most / count != (at + 1) * most / count)
        .map(|it| it.1)
        .collect()
}

impl Verification {
    /// Compares a stored score with what `earn` gives now, unless another engine revision stored it.
    fn compare(
        &mut self,
        engine: u32,
        stored: Option<f64>,
        earn: impl FnOnce() -> Result<Option<f64>, Error>,
        place: String,
    ) -> Result<(), Error> {
        if engine != ENGINE_REVISION {
            self.skipped += 1;
            return Ok(());
        }
        let earned = earn()?;
        self.compared += 1;
        if earned.map(f64::to_bits) != stored.map(f64::to_bits) {
            let [stored, earned] =
                [stored, earned].map(|it| it.map_or("no score".into(), |score| score.to_string()));
            self.mismatches.push(format!("{place}: {stored} is stored, and it now earns {earned}"));
        }
        Ok(())
    }

    /// Opponents from a robot's own generation are not stored, so such scores are left to the champions' files.
    fn champions(
        &mut self,
        run: Run,
        progress: &RunProgress,
        store: &Store,
        sample: usize,
        executor: &Executor,
    ) -> Result<(), Error> {
        let world = &run.condition.world;
        for (index, population) in run.condition.populations.iter().enumerate() {
            let is_stored =
                |&it: &u32| !world.has_opponent(it) || (it > 1 && population.pairing.champions().is_some());
            for generation in spaced((1..=progress.generation(index)).filter(is_stored).collect(), sample) {
                let own =
                    Participant::new(world, &population.encoding, &store.champion(population, generation)?);
                let past_champion = |rival: &_, generation| store.champion(rival, generation);
                let pairings = Pairings::new(
                    run.context(),
                    population,
                    generation,
                    &[],
                    past_champion,
                    executor.runner(world),
                )?;
                let record = pairings.play(0, &own)?;
                let stored = store.top(&population.name, generation)?[0].score;
                let place = format!("{}, the best of generation {generation}", run.stem(&population.name));
                // What a failed trial scored may depend on the rest of its generation, which is not stored.
                let earned = record.evaluation(world, Floor::under(world, &record.results)).score;
                let is_unknown = !record.results.iter().all(TrialResult::is_scored)
                    && world.info.fitness.worst != Some(0.0);
                if !is_unknown {
                    self.compare(
                        store.engine(&population.name, generation)?,
                        Some(stored),
                        || Ok(Some(earned)),
                        place,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn bouts(&mut self, run: Run, progress: &RunProgress, store: &Store, sample: usize) -> Result<(), Error> {
        let world = &run.condition.world;
        for generation in spaced(progress.meetings(), sample) {
            let bouts = store.bouts(generation)?;
            if !champion_bouts::was_held(run, progress, generation, &bouts) {
                continue;
            }
            let meeting = ChampionBouts::call(run, progress, generation, store)?;
            for bout in spaced(bouts.iter().collect(), sample) {
                let earn = || {
                    let Some((pair, trial)) = meeting.line_up(bout) else { return Ok(None) };
                    Ok(match TrialRunner::new(world).play(&pair, trial)?[0].outcome {
                        Outcome::Scored(score) => Some(score),
                        // It scored the floor of its whole meeting.
                        Outcome::Failed(_) => {
                            bouts.iter().flat_map(|it| [it.score_a, it.score_b]).flatten().reduce(f64::min)
                        }
                        Outcome::Void => None,
                    })
                };
                let place =
                    format!("{}, a champion bout of generation {generation}", run.stem(&bout.population_a));
                self.compare(bout.engine, bout.score_a, earn, place)?;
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
                    self.compare(
                        engine,
                        Some(champion.score()),
                        || Ok(Some(champion.evaluation()?.score)),
                        path.display().to_string(),
                    )?;
                }
                Err(error) => self.mismatches.push(error.to_string()),
            }
        }
        Ok(())
    }
}
