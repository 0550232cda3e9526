//! Bouts between the champions of different populations: Jucovy's measure of progress.

use base::ENGINE_REVISION;
use config::{Error, Run};
use environment::{Interrupt, Trial};
use evolve::{Executor, Floor, Participant, Population, TrialRunner};
use replay::Recording;

use crate::progress::StoredRun;
use crate::store::Bout;

/// One round of champion bouts: the best few robots of each population after one generation, ready to play.
pub(crate) struct ChampionBouts<'a> {
    run: Run<'a>,
    generation: u32,
    /// For each population: the generation of its champions, which is earlier if the population has ended.
    generations: Vec<u32>,
    /// The robots, by population and then by rank.
    participants: Vec<Vec<Participant>>,
}

/// The best few robots of a generation of the population at an index, ready for trials.
pub(crate) fn top_participants(
    StoredRun { run, store, .. }: &StoredRun,
    population: usize,
    generation: u32,
    most: usize,
) -> Result<Vec<Participant>, Error> {
    let Population { name, encoding, .. } = &run.condition.populations[population];
    let read = |genes| encoding.read(genes).map_err(|fault| store.damaged(fault));
    let participant = |genes| Ok(Participant::new(&run.condition.world, encoding, &read(genes)?));
    store.top(name, generation)?.iter().take(most).map(|it| participant(&it.genome)).collect()
}

/// Whether a round's stored `bouts` exist, and were between the champions that the round would now have. They were not if
/// a population that had ended has since been given more generations.
pub(crate) fn are_current(stored: &StoredRun, generation: u32, bouts: &[Bout]) -> bool {
    let reached = |index| stored.progress.generation(index).min(generation);
    let due = |name: &str| stored.run.condition.population_index(name).map(reached);
    let is_current = |it: &Bout| {
        [due(&it.population_a), due(&it.population_b)] == [it.generation_a, it.generation_b].map(Some)
    };
    !bouts.is_empty() && bouts.iter().all(is_current)
}

impl<'a> ChampionBouts<'a> {
    /// Reads and prepares the robots of the round that follows a generation.
    pub(crate) fn load(stored: &StoredRun<'a>, generation: u32) -> Result<Self, Error> {
        let generations = Vec::from_iter(stored.progress.generations().iter().map(|&it| it.min(generation)));
        let top = |(population, &own)| top_participants(stored, population, own, usize::MAX);
        let participants = generations.iter().enumerate().map(top).collect::<Result<_, _>>()?;
        Ok(Self { run: stored.run, generation, participants, generations })
    }

    /// Plays each champion against each champion of every other population. Each pair has starting poses of its own.
    pub(crate) fn play(&self, executor: &Executor) -> Result<Vec<Bout>, Error> {
        let (world, populations) = (&self.run.condition.world, &self.run.condition.populations);
        let seed = self.run.seed().name("meeting").number(self.generation.into());
        let ranks = |(index, top): (usize, &Vec<Participant>)| (0..top.len()).map(move |rank| (index, rank));
        let champions: Vec<(usize, usize)> = self.participants.iter().enumerate().flat_map(ranks).collect();
        let mut schedule = Vec::new();
        for &a in &champions {
            for &b in champions.iter().filter(|b| b.0 > a.0) {
                let trials = world.trials(seed.number(a.1 as u64).number(b.1 as u64));
                schedule.extend((1..).zip(trials).map(|(number, trial)| (a, b, number, trial)));
            }
        }
        let runner = executor.runner(world);
        let played = executor.map(&schedule, |&((a, rank_a), (b, rank_b), _, trial)| {
            runner.play(&[&self.participants[a][rank_a], &self.participants[b][rank_b]], trial)
        })?;
        let floor = Floor::under(world, played.iter().flatten());
        let bouts =
            schedule.into_iter().zip(played).map(|(((a, rank_a), (b, rank_b), bout, trial), played)| Bout {
                generation: self.generation,
                population_a: populations[a].name.clone(),
                rank_a: rank_a as u32 + 1,
                population_b: populations[b].name.clone(),
                rank_b: rank_b as u32 + 1,
                bout,
                score_a: floor.score(&played[0]),
                score_b: floor.score(&played[1]),
                generation_a: self.generations[a],
                generation_b: self.generations[b],
                seed: trial.seed,
                start: trial.start,
                swapped: trial.swapped,
                engine: ENGINE_REVISION,
            });
        Ok(bouts.collect())
    }

    /// The robots and the trial of one of the round's bouts.
    pub(crate) fn line_up(&self, bout: &Bout) -> Option<([&Participant; 2], Trial)> {
        let find = |name, rank: u32| {
            self.participants[self.run.condition.population_index(name)?].get(rank as usize - 1)
        };
        let trial = Trial { seed: bout.seed, start: bout.start, swapped: bout.swapped, ..Trial::default() };
        Some(([find(&bout.population_a, bout.rank_a)?, find(&bout.population_b, bout.rank_b)?], trial))
    }

    /// Plays one of the round's bouts again, and records it.
    pub(crate) fn record_bout(&self, bout: &Bout) -> Result<Option<Recording>, Interrupt> {
        let Some((participants, trial)) = self.line_up(bout) else { return Ok(None) };
        let (a, b) = (&*bout.population_a, &*bout.population_b);
        self.record(&participants, &[a, b], trial, format!("{a} against {b}"))
    }

    /// Records a population's champion alone, from the same start in every generation.
    pub(crate) fn record_alone(&self, population: usize) -> Result<Option<Recording>, Interrupt> {
        let trial = self.run.condition.world.trials(self.run.seed().name("alone"))[0];
        let trial = Trial { generation: Some(self.generations[population]), ..trial };
        let name = &*self.run.condition.populations[population].name;
        self.record(&[&self.participants[population][0]], &[name], trial, format!("{name} alone"))
    }

    fn record(
        &self,
        participants: &[&Participant],
        names: &[&str],
        trial: Trial,
        subject: String,
    ) -> Result<Option<Recording>, Interrupt> {
        let title = format!("{subject}, generation {}", self.generation);
        let recorded =
            TrialRunner::new(&self.run.condition.world).record(participants, names, trial, &title)?;
        let Some((_, mut recording)) = recorded else { return Ok(None) };
        recording.origin.replicate = Some(self.run.replicate);
        recording.origin.generation = Some(self.generation);
        Ok(Some(recording))
    }
}
