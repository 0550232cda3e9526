//! Takes one run to its end.

use std::cell::Cell;
use std::sync::mpsc;
use std::time::Instant;

use config::{Error, Run};
use evolve::{Assessment, EvaluationBatch, Generation, Offspring, Pairings, Population, TrialCache};
use rayon::prelude::*;

use crate::champion_bouts::ChampionBouts;
use crate::pending::{Candidate, PendingResults};
use crate::progress::RunProgress;
use crate::search_changes::ChangingEvolution;
use crate::session::{REFRESH, RunMode, Session};
use crate::steering::Steering;
use crate::store::Store;
use crate::{champion_bouts, publish};

pub(crate) struct Runner<'a> {
    session: &'a Session<'a>,
    run: Run<'a>,
    store: Store,
    /// It includes `unrecorded`.
    progress: RunProgress<'a>,
    unrecorded: Cell<Option<PendingCommit>>,
}

/// A generation of some populations. It is stored while the next is being scored, so that no core waits for the disk.
struct PendingCommit {
    generation: u32,
    concluded: Vec<Generation>,
    /// How many of the run's generations that completed.
    gained: u32,
}

impl<'a> Runner<'a> {
    pub(crate) fn begin(session: &'a Session<'a>, run: Run<'a>) -> Result<Self, Error> {
        let store = Store::begin(&session.results.run_path(run), run)?;
        let progress = RunProgress::of(run.condition, Some(&store))?;
        publish::forget_ending(session.results, run, &progress, &store)?;
        Ok(Self { session, run, store, progress, unrecorded: Cell::new(None) })
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        let outcome = self.evolve();
        // What was finished is published even after a stop, but the first error is the one to tell.
        outcome.and(self.record()).and(self.publish())
    }

    fn publish(&self) -> Result<(), Error> {
        if !self.session.publishes() {
            return Ok(());
        }
        publish::champions(self.session.context(), self.run, &self.store)?;
        publish::snapshots(self.session.results, self.run, &self.progress, &self.store)?;
        publish::elites(self.session.context(), self.run, &self.store)
    }

    fn evolve(&mut self) -> Result<(), Error> {
        let (session, run) = (self.session, self.run);
        self.progress.meetings().into_iter().try_for_each(|generation| self.meet(generation))?;
        let resume = |population| ChangingEvolution::resume(run, population, &self.store, session.kinds);
        let mut evolutions: Vec<ChangingEvolution> =
            run.condition.populations.iter().map(resume).collect::<Result<_, _>>()?;
        let (cache, mut published) = (run.condition.trial_cache(), Instant::now());
        while !self.progress.is_finished() {
            let generation = self.progress.settled() + 1;
            self.advance(&mut evolutions, generation, &cache)?;
            // Meetings and publishing need the pool, so they cannot wait until it is busy with the next generation.
            if self.meetings(generation).next().is_some() {
                self.record()?;
            }
            if published.elapsed() > REFRESH {
                self.record().and_then(|()| self.publish())?;
                published = Instant::now();
            }
            if matches!(session.mode, RunMode::Slice { until } if Instant::now() >= until) {
                break;
            }
        }
        Ok(())
    }

    /// Those that are due after a generation. A population that was behind may have ended, which settles all that the
    /// others have had.
    fn meetings(&self, generation: u32) -> impl Iterator<Item = u32> {
        (generation..=self.progress.settled()).filter(|&it| self.progress.has_meeting(it))
    }

    /// Stores the last generation unless it has been, and holds its meetings.
    fn record(&self) -> Result<(), Error> {
        let Some(PendingCommit { generation, concluded, gained }) = self.unrecorded.take() else {
            return Ok(());
        };
        self.store.add_generations(&concluded)?;
        self.meetings(generation).try_for_each(|generation| self.meet(generation))?;
        self.session.announce(self.run, &self.progress, generation, gained)
    }

    /// Whether a generation cannot begin until the last is stored: it may meet past champions, or store a change.
    fn builds_on_store(&self, generation: u32, steering: &Steering) -> bool {
        let condition = self.run.condition;
        let meets_champions = condition.populations.iter().any(|it| it.pairing.champions().is_some());
        (meets_champions && condition.world.has_opponent(generation))
            || !steering.searches.is_empty()
            || self.run.changes().any(|change| change.generation == generation)
    }

    /// Breeds and scores a generation of every population for which it is the next.
    fn advance(
        &mut self,
        evolutions: &mut [ChangingEvolution<'a>],
        generation: u32,
        cache: &TrialCache,
    ) -> Result<(), Error> {
        let steering = self.session.wait_while_paused(|| self.record().and_then(|()| self.publish()))?;
        if self.builds_on_store(generation, &steering) {
            self.record()?;
        }
        let due: Vec<usize> =
            self.progress.unfinished().filter(|&it| self.progress.generation(it) < generation).collect();
        for &index in &due {
            let steered = steering.searches.get(&evolutions[index].population.name);
            evolutions[index].apply_changes(generation, steered, &self.store, self.session.kinds)?;
            evolutions[index].evolution.begin(generation)?;
        }
        let offspring = self
            .session
            .executor
            .map(&due, |&index| Ok::<_, Error>(evolutions[index].evolution.breed(generation)))?;
        let batches = self.batches(&due, &offspring, generation, cache)?;
        let settings = &self.run.condition.settings;
        let kept = (settings.champions.top as usize, settings.records.has_snapshot(generation));
        let concluded: Vec<Generation> = (due.iter().zip(&batches).zip(self.assess(&batches)?))
            .map(|((&index, batch), assessments)| {
                let before = self.progress.last[index].as_ref();
                evolutions[index].evolution.conclude(batch, assessments, before, kept, &self.session.executor)
            })
            .collect::<Result<_, _>>()?;
        let done = self.progress.done();
        for (index, generation) in due.into_iter().zip(&concluded) {
            self.progress.last[index] = Some(generation.statistics.clone());
        }
        self.unrecorded.set(Some(PendingCommit {
            generation,
            concluded,
            gained: self.progress.done() - done,
        }));
        Ok(())
    }

    /// Draws the bouts of the populations in these places. One that plays against another keeps pace with it.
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
        let run = self.run.context();
        let runner = self.session.executor.runner(run.world).with_cache(cache);
        let all = due.iter().map(|&index| &run.populations[index]).zip(offspring);
        let batch = |(population, offspring): (&'b Population, _)| {
            let rival = all.clone().find(|it| it.0.name == population.rival_among(run.populations).name);
            let (_, rivals) =
                rival.ok_or_else(|| self.store.damaged("two species are at different generations"))?;
            let past_champion = |rival: &_, generation| self.store.champion(rival, generation);
            let pairings =
                Pairings::new(run, population, generation, &rivals.genomes, past_champion, runner)?;
            Ok(EvaluationBatch { run, population, generation, offspring, pairings })
        };
        all.clone().map(batch).collect()
    }

    /// Assesses every genome that an earlier command did not. This thread records the last generation, and then stores
    /// the results as they come in.
    fn assess(&self, batches: &[EvaluationBatch]) -> Result<Vec<Vec<Assessment>>, Error> {
        let (executor, mut pending) = (&self.session.executor, PendingResults::resume(batches, &self.store)?);
        let missing = pending.missing();
        let outcome = match &self.session.cluster {
            Some(cluster) => {
                let mut replies = cluster.assess(self.run, batches, &missing, executor);
                self.record()?;
                replies
                    .try_for_each(|reply| reply?.into_iter().try_for_each(|(who, it)| pending.add(who, it)))
            }
            None => executor.pool.in_place_scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                scope.spawn(move |_| {
                    let work = |sender: &mut mpsc::Sender<_>, (batch, place): Candidate| {
                        let assessed = executor.control.check().and_then(|()| batches[batch].assess(place));
                        let goes_on = assessed.is_ok();
                        sender.send(((batch, place), assessed)).ok().filter(|()| goes_on)
                    };
                    missing.into_par_iter().with_max_len(1).try_for_each_with(sender, work);
                });
                self.record()?;
                // What the other threads finish after an interrupt is kept too.
                let mut interrupt = None;
                for (who, assessed) in receiver {
                    match assessed {
                        Ok(assessment) => pending.add(who, assessment)?,
                        Err(error) => interrupt = interrupt.or(Some(error)),
                    }
                }
                interrupt.map_or(Ok(()), |it| Err(it.into()))
            }),
        };
        let found = pending.close();
        outcome.and(found)
    }

    /// Holds a meeting unless it has been held, and writes its replays.
    fn meet(&self, generation: u32) -> Result<(), Error> {
        let Self { session, run, store, progress, .. } = self;
        let has_rivals = run.condition.is_contest() && run.condition.populations.len() > 1;
        if has_rivals && !champion_bouts::was_held(*run, progress, generation, &store.bouts(generation)?) {
            let bouts = ChampionBouts::call(*run, progress, generation, store)?.hold(&session.executor)?;
            // Before the bouts are stored, or a crash could leave a replay of the meeting that they replace.
            publish::forget_replays(session.results, *run, &bouts);
            store.set_bouts(generation, &bouts)?;
        }
        if session.publishes() {
            publish::replays(session.context(), *run, progress, generation, store)
        } else {
            Ok(())
        }
    }
}
