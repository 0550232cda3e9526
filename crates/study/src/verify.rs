//! Plays a sample of a folder's stored trials again, and compares the bits.

use std::sync::atomic::AtomicBool;

use base::{ENGINE_REVISION, Outcome};

use crate::analysis::{Bases, Findings, Matchmaker, Panel};
use crate::floor::Floor;
use crate::meeting::{self, Meeting};
use crate::pairing::{Draw, Ledger, Player};
use crate::referee::Referee;
use crate::results::champion_file;
use crate::store::Store;
use crate::trial;
use crate::{Champion, Error, Headway, Kinds, Results, Run};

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
    let (referee, bases) = (Referee::new(None, &stop)?, Bases::of(results)?);
    let found = referee.map(&runs, |&run| {
        let mut found = Verification::default();
        if let Some(store) = results.store(run)? {
            let headway = Headway::of(run.condition, Some(&store))?;
            found.champions(run, &headway, &store, sample, &referee)?;
            found.bouts(run, &headway, &store, sample)?;
            found.files(results, run, kinds);
            // An outcome is there only if its panel is too.
            for (index, stored) in
                Findings::read(run, &headway, &store, &bases)?.populations.into_iter().enumerate()
            {
                let (Some(stored), Some(last)) = (stored.outcome, &headway.last[index]) else { continue };
                let panel = Panel::of(results, run, &bases)?;
                let matchmaker = Matchmaker { study: results.study, referee: &referee, panel: &panel };
                let earned = matchmaker.outcome(run, index, &headway, &store)?.score(Floor::default());
                found.compare(
                    last.engine,
                    Some(stored.score(Floor::default())),
                    || Some(earned),
                    format!("{}, its outcome", run.stem(&last.population)),
                );
            }
        }
        Ok(found)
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
    fn compare(
        &mut self,
        engine: u32,
        stored: Option<f64>,
        earn: impl FnOnce() -> Option<f64>,
        place: String,
    ) {
        if engine != ENGINE_REVISION {
            return self.skipped += 1;
        }
        let earned = earn();
        self.compared += 1;
        if earned.map(f64::to_bits) != stored.map(f64::to_bits) {
            let [stored, earned] =
                [stored, earned].map(|it| it.map_or("no score".into(), |score| score.to_string()));
            self.mismatches.push(format!("{place}: {stored} is stored, and it now earns {earned}"));
        }
    }

    /// Opponents from a robot's own generation are not stored, so such scores are left to the champions' files.
    fn champions(
        &mut self,
        run: Run,
        headway: &Headway,
        store: &Store,
        sample: usize,
        referee: &Referee,
    ) -> Result<(), Error> {
        let world = &*run.condition.world;
        for (index, population) in run.condition.populations.iter().enumerate() {
            let is_stored =
                |&it: &u32| !world.has_opponent(it) || (it > 1 && population.pairing.champions().is_some());
            for generation in spaced((1..=headway.generation(index)).filter(is_stored).collect(), sample) {
                let own = Player::new(world, population, &population.best(generation, store)?);
                let ledger = Ledger::new(run.condition);
                let record =
                    Draw::new(run, population, generation, &[], store, &ledger)?.play(0, &own, referee)?;
                let stored = store.top(&population.name, generation)?[0].score;
                let place = format!("{}, the best of generation {generation}", run.stem(&population.name));
                // What a failed trial scored may depend on the rest of its generation, which is not stored.
                let earned = record.evaluation(world, Floor::under(world, &record.standings)).score;
                let is_unknown =
                    !record.standings.iter().all(trial::is_scored) && world.scoring().worst != Some(0.0);
                if !is_unknown {
                    self.compare(
                        store.engine(&population.name, generation)?,
                        Some(stored),
                        || Some(earned),
                        place,
                    );
                }
            }
        }
        Ok(())
    }

    fn bouts(&mut self, run: Run, headway: &Headway, store: &Store, sample: usize) -> Result<(), Error> {
        let world = &*run.condition.world;
        for generation in spaced(headway.meetings(), sample) {
            let bouts = store.bouts(generation)?;
            if !meeting::was_held(run, headway, generation, &bouts) {
                continue;
            }
            let meeting = Meeting::call(run, headway, generation, store)?;
            for bout in spaced(bouts.iter().collect(), sample) {
                let earn = || {
                    let (pair, trial) = meeting.line_up(bout)?;
                    match trial::play(world, &pair, trial)[0].outcome {
                        Outcome::Scored(score) => Some(score),
                        // It scored the floor of its whole meeting.
                        Outcome::Failed(_) => {
                            bouts.iter().flat_map(|it| [it.score_a, it.score_b]).flatten().reduce(f64::min)
                        }
                        Outcome::Void => None,
                    }
                };
                let place =
                    format!("{}, a champion bout of generation {generation}", run.stem(&bout.population_a));
                self.compare(bout.engine, bout.score_a, earn, place);
            }
        }
        Ok(())
    }

    fn files(&mut self, results: Results, run: Run, kinds: &Kinds) {
        let paths = run.condition.populations.iter().map(|it| results.path(&champion_file(run, &it.name)));
        for path in paths.filter(|path| path.exists()) {
            match Champion::read(&path, kinds) {
                Ok(champion) => {
                    let engine = champion.other_engine().unwrap_or(ENGINE_REVISION);
                    self.compare(
                        engine,
                        Some(champion.score()),
                        || Some(champion.score_again()),
                        path.display().to_string(),
                    );
                }
                Err(error) => self.mismatches.push(error.to_string()),
            }
        }
    }
}
