//! Takes one run to its end.

use std::cell::Cell;
use std::sync::mpsc;
use std::time::Instant;

use rayon::prelude::*;

use crate::brood::{Assessment, Brood, Litter};
use crate::evolution::Evolution;
use crate::marks::{Candidate, Marks};
use crate::meeting::{self, Meeting};
use crate::pairing::{Draw, Ledger};
use crate::session::{Duty, REFRESH, Session};
use crate::store::{Generation, Store};
use crate::{Error, Headway, Run, Steering, publish};

pub(crate) struct Runner<'a> {
    session: &'a Session<'a>,
    run: Run<'a>,
    store: Store,
    /// It includes `unrecorded`.
    headway: Headway<'a>,
    unrecorded: Cell<Option<Stride>>,
}

/// A generation of some populations. It is stored while the next is being scored, so that no core waits for the disk.
struct Stride {
    generation: u32,
    concluded: Vec<Generation>,
    /// How many of the run's generations that completed.
    gained: u32,
}

impl<'a> Runner<'a> {
    pub(crate) fn begin(session: &'a Session<'a>, run: Run<'a>) -> Result<Self, Error> {
        let store = Store::begin(&session.results.run_path(run), run)?;
        let headway = Headway::of(run.condition, Some(&store))?;
        publish::forget_ending(session.results, run, &headway, &store)?;
        Ok(Self { session, run, store, headway, unrecorded: Cell::new(None) })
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
        publish::champions(self.session, self.run, &self.store)?;
        publish::snapshots(self.session.results, self.run, &self.headway, &self.store)?;
        publish::elites(self.session, self.run, &self.store)
    }

    fn evolve(&mut self) -> Result<(), Error> {
        let (session, run) = (self.session, self.run);
        self.headway.meetings().into_iter().try_for_each(|generation| self.meet(generation))?;
        let resume = |population| Evolution::resume(run, population, &self.store, session.kinds);
        let mut evolutions: Vec<Evolution> =
            run.condition.populations.iter().map(resume).collect::<Result<_, _>>()?;
        let (ledger, mut published) = (Ledger::new(run.condition), Instant::now());
        while !self.headway.is_finished() {
            let generation = self.headway.settled() + 1;
            self.advance(&mut evolutions, generation, &ledger)?;
            // Meetings and publishing need the pool, so they cannot wait until it is busy with the next generation.
            if self.meetings(generation).next().is_some() {
                self.record()?;
            }
            if published.elapsed() > REFRESH {
                self.record().and_then(|()| self.publish())?;
                published = Instant::now();
            }
            if matches!(session.duty, Duty::Leg { until } if Instant::now() >= until) {
                break;
            }
        }
        Ok(())
    }

    /// Those that are due after a generation. A population that was behind may have ended, which settles all that the
    /// others have had.
    fn meetings(&self, generation: u32) -> impl Iterator<Item = u32> {
        (generation..=self.headway.settled()).filter(|&it| self.headway.has_meeting(it))
    }

    /// Stores the last generation unless it has been, and holds its meetings.
    fn record(&self) -> Result<(), Error> {
        let Some(Stride { generation, concluded, gained }) = self.unrecorded.take() else { return Ok(()) };
        self.store.add_generations(&concluded)?;
        self.meetings(generation).try_for_each(|generation| self.meet(generation))?;
        self.session.announce(self.run, &self.headway, generation, gained)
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
        evolutions: &mut [Evolution<'a>],
        generation: u32,
        ledger: &Ledger,
    ) -> Result<(), Error> {
        let steering = self.session.wait_while_paused(|| self.record().and_then(|()| self.publish()))?;
        if self.builds_on_store(generation, &steering) {
            self.record()?;
        }
        let due: Vec<usize> =
            self.headway.unfinished().filter(|&it| self.headway.generation(it) < generation).collect();
        for &index in &due {
            let steered = steering.searches.get(&evolutions[index].population.name);
            evolutions[index].adjust(generation, steered, &self.store, self.session.kinds)?;
            evolutions[index].turn_to_next_motion(generation, &self.store, self.session.kinds)?;
        }
        let litters = self.session.referee.map(&due, |&index| Ok(evolutions[index].breed(generation)))?;
        let broods = self.broods(&due, &litters, generation, ledger)?;
        let concluded: Vec<Generation> = (due.iter().zip(&broods).zip(self.assess(&broods)?))
            .map(|((&index, brood), found)| {
                evolutions[index].conclude(
                    brood,
                    found,
                    self.headway.last[index].as_ref(),
                    &self.session.referee,
                )
            })
            .collect::<Result<_, _>>()?;
        let done = self.headway.done();
        for (index, generation) in due.into_iter().zip(&concluded) {
            self.headway.last[index] = Some(generation.statistics.clone());
        }
        self.unrecorded.set(Some(Stride { generation, concluded, gained: self.headway.done() - done }));
        Ok(())
    }

    /// Draws the bouts of the populations in these places. One that plays against another keeps pace with it.
    fn broods<'b>(
        &self,
        due: &[usize],
        litters: &'b [Litter],
        generation: u32,
        ledger: &'b Ledger,
    ) -> Result<Vec<Brood<'b>>, Error>
    where
        'a: 'b,
    {
        let (run, all) =
            (self.run, due.iter().map(|&index| &self.run.condition.populations[index]).zip(litters));
        let brood = |(population, litter)| {
            let rival = all.clone().find(|it| it.0.name == run.condition.rival_of(population).name);
            let (_, rivals) =
                rival.ok_or_else(|| self.store.damaged("two species are at different generations"))?;
            let draw = Draw::new(run, population, generation, &rivals.genomes, &self.store, ledger)?;
            Ok(Brood { run, population, generation, litter, draw })
        };
        all.clone().map(brood).collect()
    }

    /// Assesses every genome that an earlier command did not. This thread records the last generation, and then stores
    /// the results as they come in.
    fn assess(&self, broods: &[Brood]) -> Result<Vec<Vec<Assessment>>, Error> {
        let (referee, mut marks) = (&self.session.referee, Marks::resume(broods, &self.store)?);
        let missing = marks.missing();
        let outcome = match &self.session.cluster {
            Some(cluster) => {
                let mut batches = cluster.assess(broods, &missing, referee);
                self.record()?;
                batches.try_for_each(|batch| batch?.into_iter().try_for_each(|(who, it)| marks.add(who, it)))
            }
            None => referee.pool.in_place_scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                scope.spawn(move |_| {
                    let work = |sender: &mut mpsc::Sender<_>, (brood, place): Candidate| {
                        sender.send(((brood, place), broods[brood].assess(place, referee).ok()?)).ok()
                    };
                    missing.into_par_iter().with_max_len(1).try_for_each_with(sender, work);
                });
                self.record()?;
                receiver.into_iter().try_for_each(|(who, it)| marks.add(who, it))
            }),
        };
        let found = marks.close();
        outcome.and(found)
    }

    /// Holds a meeting unless it has been held, and writes its replays.
    fn meet(&self, generation: u32) -> Result<(), Error> {
        let Self { session, run, store, headway, .. } = self;
        let has_rivals = run.condition.is_contest() && run.condition.populations.len() > 1;
        if has_rivals && !meeting::was_held(*run, headway, generation, &store.bouts(generation)?) {
            let bouts = Meeting::call(*run, headway, generation, store)?.hold(&session.referee)?;
            // Before the bouts are stored, or a crash could leave a replay of the meeting that they replace.
            publish::forget_replays(session.results, *run, &bouts);
            store.set_bouts(generation, &bouts)?;
        }
        if session.publishes() { publish::replays(session, *run, headway, generation, store) } else { Ok(()) }
    }
}
