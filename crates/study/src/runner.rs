//! Takes one run to its end.

use std::cell::Cell;
use std::sync::mpsc;
use std::time::Instant;

use config::{Error, Run};
use evolve::{Assessment, EvaluationBatch, Generation, Offspring, Pairings, Population, TrialCache};

use crate::champion_bouts::ChampionBouts;
use crate::pending::PendingResults;
use crate::progress::StoredRun;
use crate::search_changes::ChangingEvolution;
use crate::session::{REFRESH, RunMode, Session};
use crate::steering::Steering;
use crate::{champion_bouts, publish};

pub(crate) struct Runner<'a> {
    session: &'a Session<'a>,
    /// The run and its file. The progress includes the `uncommitted` generation.
    stored: StoredRun<'a>,
    uncommitted: Cell<Option<PendingCommit>>,
}

/// A generation of some populations. It is stored while the next is being scored, so that no core waits for the disk.
struct PendingCommit {
    generation: u32,
    rows: Vec<Generation>,
    /// How much the generation added to the run's count of generations done.
    gained: u32,
}

impl<'a> Runner<'a> {
    /// Evolves a run from wherever it had got to, and publishes its files.
    pub(crate) fn run(session: &'a Session<'a>, run: Run<'a>) -> Result<(), Error> {
        let stored = session.results.open_or_begin(run)?;
        publish::remove_final_replays(session.results, &stored)?;
        let mut runner = Self { session, stored, uncommitted: Cell::new(None) };
        let outcome = runner.evolve();
        // What was finished is published even after a stop, but the first error is the one to tell.
        outcome.and(runner.commit()).and(runner.publish())
    }

    fn publish(&self) -> Result<(), Error> {
        if !self.session.publishes() {
            return Ok(());
        }
        publish::champions(self.session.context(), &self.stored)?;
        publish::snapshots(self.session.results, &self.stored)?;
        publish::elites(self.session.context(), &self.stored)?;
        publish::families(self.session.context(), &self.stored)
    }

    fn evolve(&mut self) -> Result<(), Error> {
        let (session, run) = (self.session, self.stored.run);
        self.stored.progress.meetings().into_iter().try_for_each(|it| self.play_champion_bouts(it))?;
        let resume = |it| ChangingEvolution::resume(run, it, &self.stored.store, session.kinds);
        let mut evolutions = run.condition.populations.iter().map(resume).collect::<Result<Vec<_>, _>>()?;
        let (cache, mut published) = (run.condition.trial_cache(), Instant::now());
        while !self.stored.progress.is_finished() {
            let generation = self.stored.progress.completed() + 1;
            self.advance(&mut evolutions, generation, &cache)?;
            // Champion bouts and publishing need the pool, so they cannot wait until it is busy with the next generation.
            if self.rounds_due(generation).next().is_some() {
                self.commit()?;
            }
            if published.elapsed() > REFRESH {
                self.commit().and_then(|()| self.publish())?;
                published = Instant::now();
            }
            if matches!(session.mode, RunMode::Slice { until } if Instant::now() >= until) {
                break;
            }
        }
        Ok(())
    }

    /// The rounds of champion bouts that are due after a generation. If a population that was behind has ended, the later
    /// generations that the others have had are complete too.
    fn rounds_due(&self, generation: u32) -> impl Iterator<Item = u32> {
        let progress = &self.stored.progress;
        (generation..=progress.completed()).filter(|&it| progress.has_champion_bouts(it))
    }

    /// Stores the last generation unless it is stored, and plays the champion bouts that follow it.
    fn commit(&self) -> Result<(), Error> {
        let Some(PendingCommit { generation, rows, gained }) = self.uncommitted.take() else { return Ok(()) };
        self.stored.store.add_generations(&rows)?;
        self.rounds_due(generation).try_for_each(|it| self.play_champion_bouts(it))?;
        self.session.announce(self.stored.run, &self.stored.progress, generation, gained)
    }

    /// Whether a generation cannot begin until the last is stored: it may meet past champions, or store a change.
    fn builds_on_store(&self, generation: u32, steering: &Steering) -> bool {
        let run = self.stored.run;
        let meets_champions = run.condition.populations.iter().any(|it| it.pairing.champions().is_some());
        (meets_champions && run.condition.world.has_opponent(generation))
            || !steering.searches.is_empty()
            || run.changes().any(|change| change.generation == generation)
    }

    /// Makes and scores a generation of every population for which it is the next.
    fn advance(
        &mut self,
        evolutions: &mut [ChangingEvolution<'a>],
        generation: u32,
        cache: &TrialCache,
    ) -> Result<(), Error> {
        let (Session { executor, kinds, .. }, StoredRun { run, store, progress }) =
            (self.session, &self.stored);
        let steering = self.session.wait_while_paused(|| self.commit().and_then(|()| self.publish()))?;
        if self.builds_on_store(generation, &steering) {
            self.commit()?;
        }
        let due = Vec::from_iter(progress.unfinished().filter(|&it| progress.generation(it) < generation));
        for &index in &due {
            let steered = steering.searches.get(&run.condition.populations[index].name);
            evolutions[index].apply_changes(generation, steered, store, kinds)?;
            evolutions[index].evolution.begin(generation)?;
        }
        let offspring = executor.map(&due, |&it| Ok::<_, Error>(evolutions[it].evolution.ask(generation)))?;
        let batches = self.batches(&due, &offspring, generation, cache)?;
        let settings = &run.condition.settings;
        let kept = (settings.champions.top as usize, settings.records.has_snapshot(generation));
        let mut rows = Vec::new();
        for ((&index, batch), assessments) in due.iter().zip(&batches).zip(self.assess(&batches)?) {
            let before = progress.last[index].as_ref();
            rows.push(evolutions[index].evolution.tell(batch, assessments, before, kept, executor)?);
        }
        let done = progress.done();
        for (index, generation) in due.into_iter().zip(&rows) {
            self.stored.progress.last[index] = Some(generation.statistics.clone());
        }
        let gained = self.stored.progress.done() - done;
        self.uncommitted.set(Some(PendingCommit { generation, rows, gained }));
        Ok(())
    }

    /// Pairs the offspring of the populations at the `due` indices. A population that plays another keeps pace with it.
    fn batches<'b>(
        &self,
        due: &[usize],
        offspring: &'b [Offspring],
        generation: u32,
        cache: &'b TrialCache,
    ) -> Result<Vec<EvaluationBatch<'b>>, Error>
    where
        'a: 'b,
    {
        let (run, store) = (self.stored.run.context(), &self.stored.store);
        let runner = self.session.executor.runner(run.world).with_cache(cache);
        let all = due.iter().map(|&index| &run.populations[index]).zip(offspring);
        let batch = |(population, offspring): (&'b Population, _)| {
            let rival = all.clone().find(|it| it.0.name == population.rival_among(run.populations).name);
            let rivals = rival.ok_or_else(|| store.damaged("two species are at different generations"))?.1;
            let champion = |rival: &_, generation| store.champion(rival, generation);
            let pairings = Pairings::new(run, population, generation, &rivals.genomes, champion, runner)?;
            Ok(EvaluationBatch { run, population, generation, offspring, pairings })
        };
        all.clone().map(batch).collect()
    }

    /// Assesses every genome that an earlier command did not. Meanwhile this thread commits the last generation, and then
    /// stores the results as they come in.
    fn assess(&self, batches: &[EvaluationBatch]) -> Result<Vec<Vec<Assessment>>, Error> {
        let mut pending = PendingResults::resume(batches, &self.stored.store)?;
        let (executor, missing) = (&self.session.executor, pending.missing());
        let outcome = match &self.session.cluster {
            Some(cluster) => {
                let mut replies = cluster.assess(self.stored.run, batches, &missing, executor);
                self.commit()?;
                replies.try_for_each(|all| all?.into_iter().try_for_each(|(who, it)| pending.add(who, it)))
            }
            None => executor.pool.in_place_scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                scope.spawn(move |_| {
                    let report = |who, assessment| drop(sender.send(Ok((who, assessment))));
                    if let Err(interrupt) = executor.assess(batches, &missing, report) {
                        drop(sender.send(Err(interrupt)));
                    }
                });
                self.commit()?;
                // An interrupt comes last, so what the other threads finish after it is kept too.
                receiver.into_iter().try_for_each(|assessed| {
                    let (who, assessment) = assessed?;
                    pending.add(who, assessment)
                })
            }),
        };
        outcome.and(pending.close())
    }

    /// Plays the round of champion bouts after a generation unless it is stored, and writes its replays.
    fn play_champion_bouts(&self, generation: u32) -> Result<(), Error> {
        let Self { session, stored: stored @ StoredRun { run, store, .. }, .. } = self;
        let has_rivals = run.condition.is_contest() && run.condition.populations.len() > 1;
        if has_rivals && !champion_bouts::are_current(stored, generation, &store.bouts(generation)?) {
            let bouts = ChampionBouts::load(stored, generation)?.play(&session.executor)?;
            // Before the bouts are stored, or a crash could leave a replay of the round that they replace.
            publish::remove_replays(session.results, *run, &bouts);
            store.set_bouts(generation, &bouts)?;
        }
        if session.publishes() { publish::replays(session.context(), stored, generation) } else { Ok(()) }
    }
}
