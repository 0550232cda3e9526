//! Bouts between the champions of different populations: Jucovy's measure of progress.

use base::ENGINE_REVISION;
use config::{Error, Run};
use environment::{Environment, Interrupt, Trial};
use evolve::{Executor, Floor, Participant, Population, TrialRunner};
use replay::Recording;

use crate::progress::RunProgress;
use crate::store::{Bout, Store};

/// The champions of one generation, ready to play.
pub(crate) struct ChampionBouts<'a> {
    run: Run<'a>,
    generation: u32,
    /// For each population: the generation of its champions, which is earlier if it has ended.
    generations: Vec<u32>,
    /// By population, then by rank.
    participants: Vec<Vec<Participant>>,
}

/// The best few of a generation, ready for a world.
pub(crate) fn champions(
    world: &Environment,
    population: &Population,
    generation: u32,
    most: usize,
    store: &Store,
) -> Result<Vec<Participant>, Error> {
    let top = store.top(&population.name, generation)?;
    let genomes = top.iter().take(most).map(|it| population.encoding.read(&it.genome));
    genomes
        .map(|genome| {
            Ok(Participant::new(world, &population.encoding, &genome.map_err(|it| store.damaged(it))?))
        })
        .collect()
}

/// Whether a meeting's bouts are stored, and were between the champions that it would now have. They were not if
/// a population that had ended has since been given more generations.
pub(crate) fn was_held(run: Run, progress: &RunProgress, generation: u32, bouts: &[Bout]) -> bool {
    let due = |name: &str| {
        let index = run.condition.populations.iter().position(|population| population.name == name);
        index.map(|index| progress.generation(index).min(generation))
    };
    let is_current = |it: &Bout| {
        [due(&it.population_a), due(&it.population_b)] == [it.generation_a, it.generation_b].map(Some)
    };
    !bouts.is_empty() && bouts.iter().all(is_current)
}

impl<'a> ChampionBouts<'a> {
    pub(crate) fn call(
        run: Run<'a>,
        progress: &RunProgress,
        generation: u32,
        store: &Store,
    ) -> Result<Self, Error> {
        let generations: Vec<u32> = progress.generations().into_iter().map(|it| it.min(generation)).collect();
        let participants = (run.condition.populations.iter().zip(&generations))
            .map(|(population, &own)| champions(&run.condition.world, population, own, usize::MAX, store));
        Ok(Self { run, generation, participants: participants.collect::<Result<_, _>>()?, generations })
    }

    /// Plays each champion against each of every other population. Each pair has starting poses of its own.
    pub(crate) fn hold(&self, executor: &Executor) -> Result<Vec<Bout>, Error> {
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
        let played = executor.map(&schedule, |&((a, rank_a), (b, rank_b), _, trial)| {
            executor
                .runner(world)
                .play(&[&self.participants[a][rank_a], &self.participants[b][rank_b]], trial)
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

    /// The robots and the trial of one of its bouts.
    pub(crate) fn line_up(&self, bout: &Bout) -> Option<([&Participant; 2], Trial)> {
        let participant = |name: &str, rank: u32| {
            let index =
                self.run.condition.populations.iter().position(|population| population.name == name)?;
            self.participants[index].get(rank as usize - 1)
        };
        let participants =
            [participant(&bout.population_a, bout.rank_a)?, participant(&bout.population_b, bout.rank_b)?];
        Some((
            participants,
            Trial { seed: bout.seed, start: bout.start, swapped: bout.swapped, ..Trial::default() },
        ))
    }

    /// Plays one of its bouts again, and records it.
    pub(crate) fn record_bout(&self, bout: &Bout) -> Result<Option<Recording>, Interrupt> {
        let Some((participants, trial)) = self.line_up(bout) else { return Ok(None) };
        let (a, b) = (&*bout.population_a, &*bout.population_b);
        self.record(&participants, &[a, b], trial, format!("{a} against {b}, generation {}", self.generation))
    }

    /// Records a population's best alone, from the same start in every generation.
    pub(crate) fn record_alone(&self, population: usize) -> Result<Option<Recording>, Interrupt> {
        let trial = self.run.condition.world.trials(self.run.seed().name("alone"))[0];
        let trial = Trial { generation: Some(self.generations[population]), ..trial };
        let name = &*self.run.condition.populations[population].name;
        self.record(
            &[&self.participants[population][0]],
            &[name],
            trial,
            format!("{name} alone, generation {}", self.generation),
        )
    }

    fn record(
        &self,
        participants: &[&Participant],
        names: &[&str],
        trial: Trial,
        title: String,
    ) -> Result<Option<Recording>, Interrupt> {
        let runner = TrialRunner::new(&self.run.condition.world);
        let Some((_, mut recording)) = runner.record(participants, names, trial, &title)? else {
            return Ok(None);
        };
        recording.origin.replicate = Some(self.run.replicate);
        recording.origin.generation = Some(self.generation);
        Ok(Some(recording))
    }
}
