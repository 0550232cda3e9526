//! Bouts between the champions of different populations: Jucovy's measure of progress.

use base::ENGINE_REVISION;
use replay::Recording;
use world::{Trial, World};

use crate::floor::Floor;
use crate::referee::Referee;
use crate::store::{Bout, Store};
use crate::trial::{self, Entry};
use crate::{Error, Headway, Population, Run};

/// The champions of one generation, ready to play.
pub(crate) struct Meeting<'a> {
    run: Run<'a>,
    generation: u32,
    /// For each population: the generation of its champions, which is earlier if it has ended.
    generations: Vec<u32>,
    /// By population, then by rank.
    entries: Vec<Vec<Entry>>,
}

/// The best few of a generation, ready for a world.
pub(crate) fn champions(
    world: &dyn World,
    population: &Population,
    generation: u32,
    most: usize,
    store: &Store,
) -> Result<Vec<Entry>, Error> {
    let top = store.top(&population.name, generation)?;
    let genomes = top.iter().take(most).map(|it| population.breed.genetics().read(&it.genome));
    genomes
        .map(|genome| Ok(trial::enter(world, &population.breed, &genome.map_err(|it| store.damaged(it))?)))
        .collect()
}

/// Whether a meeting's bouts are stored, and were between the champions that it would now have. They were not if
/// a population that had ended has since been given more generations.
pub(crate) fn was_held(run: Run, headway: &Headway, generation: u32, bouts: &[Bout]) -> bool {
    let due = |name: &str| {
        let index = run.condition.populations.iter().position(|population| population.name == name);
        index.map(|index| headway.generation(index).min(generation))
    };
    let is_current = |it: &Bout| {
        [due(&it.population_a), due(&it.population_b)] == [it.generation_a, it.generation_b].map(Some)
    };
    !bouts.is_empty() && bouts.iter().all(is_current)
}

impl<'a> Meeting<'a> {
    pub(crate) fn call(
        run: Run<'a>,
        headway: &Headway,
        generation: u32,
        store: &Store,
    ) -> Result<Self, Error> {
        let generations: Vec<u32> = headway.generations().into_iter().map(|it| it.min(generation)).collect();
        let entries = (run.condition.populations.iter().zip(&generations))
            .map(|(population, &own)| champions(&*run.condition.world, population, own, usize::MAX, store));
        Ok(Self { run, generation, entries: entries.collect::<Result<_, _>>()?, generations })
    }

    /// Plays each champion against each of every other population. Each pair has starting poses of its own.
    pub(crate) fn hold(&self, referee: &Referee) -> Result<Vec<Bout>, Error> {
        let (world, populations) = (&*self.run.condition.world, &self.run.condition.populations);
        let seed = self.run.seed().name("meeting").number(self.generation.into());
        let ranks = |(index, top): (usize, &Vec<Entry>)| (0..top.len()).map(move |rank| (index, rank));
        let champions: Vec<(usize, usize)> = self.entries.iter().enumerate().flat_map(ranks).collect();
        let mut schedule = Vec::new();
        for &a in &champions {
            for &b in champions.iter().filter(|b| b.0 > a.0) {
                let trials = world.trials(seed.number(a.1 as u64).number(b.1 as u64), false);
                schedule.extend((1..).zip(trials).map(|(number, trial)| (a, b, number, trial)));
            }
        }
        let played = referee.map(&schedule, |&((a, rank_a), (b, rank_b), _, trial)| {
            referee.play(world, &[&self.entries[a][rank_a], &self.entries[b][rank_b]], trial)
        })?;
        let floor = Floor::under(world, played.iter().flatten());
        let bouts =
            schedule.into_iter().zip(played).map(|(((a, rank_a), (b, rank_b), bout, trial), standings)| {
                Bout {
                    generation: self.generation,
                    population_a: populations[a].name.clone(),
                    rank_a: rank_a as u32 + 1,
                    population_b: populations[b].name.clone(),
                    rank_b: rank_b as u32 + 1,
                    bout,
                    score_a: floor.score(&standings[0]),
                    score_b: floor.score(&standings[1]),
                    generation_a: self.generations[a],
                    generation_b: self.generations[b],
                    seed: trial.seed,
                    start: trial.start,
                    swapped: trial.swapped,
                    engine: ENGINE_REVISION,
                }
            });
        Ok(bouts.collect())
    }

    /// The robots and the trial of one of its bouts.
    pub(crate) fn line_up(&self, bout: &Bout) -> Option<([&Entry; 2], Trial)> {
        let entry = |name: &str, rank: u32| {
            let index =
                self.run.condition.populations.iter().position(|population| population.name == name)?;
            self.entries[index].get(rank as usize - 1)
        };
        let entries = [entry(&bout.population_a, bout.rank_a)?, entry(&bout.population_b, bout.rank_b)?];
        Some((
            entries,
            Trial { seed: bout.seed, start: bout.start, swapped: bout.swapped, ..Trial::default() },
        ))
    }

    /// Plays one of its bouts again, on film.
    pub(crate) fn film(&self, bout: &Bout) -> Option<Recording> {
        let ((entries, trial), a, b) = (self.line_up(bout)?, &*bout.population_a, &*bout.population_b);
        self.record(&entries, &[a, b], trial, format!("{a} against {b}, generation {}", self.generation))
    }

    /// Films a population's best alone, from the same start in every generation.
    pub(crate) fn film_alone(&self, population: usize) -> Option<Recording> {
        let trial = self.run.condition.world.trials(self.run.seed().name("alone"), false)[0];
        let trial = trial.in_generation(self.generations[population]);
        let name = &*self.run.condition.populations[population].name;
        self.record(
            &[&self.entries[population][0]],
            &[name],
            trial,
            format!("{name} alone, generation {}", self.generation),
        )
    }

    fn record(&self, entries: &[&Entry], names: &[&str], trial: Trial, title: String) -> Option<Recording> {
        let (_, mut recording) = trial::film(&*self.run.condition.world, entries, names, trial, title)?;
        recording.origin.replicate = Some(self.run.replicate);
        recording.origin.generation = Some(self.generation);
        Some(recording)
    }
}
