//! Runs a study into a results folder, from wherever it had got to.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::evolution::Evolution;
use crate::folder::Folder;
use crate::meeting::Meeting;
use crate::store::{Generation, Store};
use crate::trial::Referee;
use crate::{Error, Kinds, Study, Summary, publish};

/// How often the tables of a running study are brought up to date.
const REFRESH: Duration = Duration::from_secs(15);

/// How to run a study. Nothing here changes its results.
pub struct Options<'a> {
    /// The results folder.
    pub folder: &'a Path,
    /// Go on with runs that another engine revision began.
    pub across_revisions: bool,
    /// Set this, from any thread, to stop after the trials in hand.
    pub stop: &'a AtomicBool,
}

/// How far a study has got.
#[derive(Clone, Debug, Default)]
pub struct Progress<'a> {
    /// Generations stored, over all replicates and earlier commands.
    pub done: u64,
    /// Trials played by this command.
    pub trials: u64,
    /// The replicate and generation just stored; zero before the first.
    pub replicate: u32,
    /// See `replicate`.
    pub generation: u32,
    /// Each population's name and best score in it.
    pub best: Vec<(&'a str, f64)>,
}

/// Runs a study on the current thread pool. `report` is called at the start and after each generation.
pub fn run(
    study: &Study,
    kinds: &Kinds,
    options: &Options,
    report: &mut dyn FnMut(&Progress),
) -> Result<Summary, Error> {
    let folder = Folder::claim(options.folder, study, kinds, options.across_revisions)?;
    let mut done = 0;
    for replicate in folder.stored_replicates() {
        done += folder.store(replicate)?.reached()?.map_or(0, |(generation, _)| u64::from(generation));
    }
    report(&Progress { done, ..Progress::default() });

    let referee = Referee::new(&*study.world, options.stop);
    let mut runner = Runner { study, folder: &folder, referee, report, done, refreshed: Instant::now() };
    let outcome = (1..=study.replicates()).try_for_each(|replicate| {
        let store = folder.store(replicate)?;
        let outcome = runner.evolve(&store, replicate);
        // What was finished is published even after a stop, but the first error is the one to tell.
        outcome.and(publish::champions(study, kinds, &folder, &store, replicate))
    });
    outcome.and(publish::tables(study, &folder))?;
    Summary::of(study, &folder)
}

struct Runner<'a> {
    study: &'a Study,
    folder: &'a Folder,
    referee: Referee<'a>,
    report: &'a mut dyn FnMut(&Progress),
    done: u64,
    refreshed: Instant,
}

impl Runner<'_> {
    fn evolve(&mut self, store: &Store, replicate: u32) -> Result<(), Error> {
        let study = self.study;
        for generation in publish::meetings(study, store)? {
            self.meet(store, replicate, generation)?;
        }
        let resume = |population| Evolution::resume(study, population, replicate, store);
        let mut evolutions: Vec<Evolution> =
            study.populations.iter().map(resume).collect::<Result<_, _>>()?;

        let reached = store.reached()?.map_or(0, |(generation, _)| generation);
        for generation in reached + 1..=study.generations() {
            let referee = &self.referee;
            let advanced =
                evolutions.par_iter_mut().with_max_len(1).map(|it| it.advance(generation, referee));
            let advanced: Vec<Generation> = advanced.collect::<Result<_, _>>()?;
            store.add_generation(&advanced)?;
            if study.settings.has_meeting(generation) {
                self.meet(store, replicate, generation)?;
            }
            self.done += 1;
            let best =
                advanced.iter().map(|it| (it.statistics.population.as_str(), it.statistics.best)).collect();
            (self.report)(&Progress {
                done: self.done,
                trials: self.referee.played(),
                replicate,
                generation,
                best,
            });
            if self.refreshed.elapsed() > REFRESH {
                publish::tables(study, self.folder)?;
                self.refreshed = Instant::now();
            }
        }
        Ok(())
    }

    /// Holds a meeting unless it has been held, and writes its replays.
    fn meet(&self, store: &Store, replicate: u32, generation: u32) -> Result<(), Error> {
        let is_new = store.bouts(generation)?.is_empty();
        if is_new {
            store
                .add_bouts(&Meeting::call(self.study, store, replicate, generation)?.hold(&self.referee)?)?;
        }
        publish::replays(self.study, self.folder, store, replicate, generation, is_new)
    }
}
