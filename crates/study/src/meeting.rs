//! Bouts between the champions of different populations: Jucovy's measure of progress.

use base::ENGINE_REVISION;
use rayon::prelude::*;
use replay::Recording;
use world::Trial;

use crate::store::{Bout, Ranked, Store};
use crate::trial::{self, Entry, Referee};
use crate::{Error, Study};

/// The champions of one generation, ready to play.
pub(crate) struct Meeting<'a> {
    study: &'a Study,
    replicate: u32,
    generation: u32,
    /// By population, then by rank.
    entries: Vec<Vec<Entry>>,
}

impl<'a> Meeting<'a> {
    pub(crate) fn call(
        study: &'a Study,
        store: &Store,
        replicate: u32,
        generation: u32,
    ) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for population in &study.populations {
            let enter = |ranked: Ranked| {
                let genome =
                    population.breed.genetics().read(&ranked.genome).map_err(|fault| store.damaged(fault))?;
                Ok(trial::enter(&*study.world, &population.breed, &genome))
            };
            entries.push(
                store
                    .top(&population.name, generation)?
                    .into_iter()
                    .map(enter)
                    .collect::<Result<_, Error>>()?,
            );
        }
        Ok(Self { study, replicate, generation, entries })
    }

    /// Plays each champion against each of every other population. Each pair has starting poses of its own.
    pub(crate) fn hold(&self, referee: &Referee) -> Result<Vec<Bout>, Error> {
        let seed = self.study.seed(self.replicate).name("meeting").number(self.generation.into());
        let champions: Vec<(usize, usize)> = self
            .entries
            .iter()
            .enumerate()
            .flat_map(|(index, top)| (0..top.len()).map(move |rank| (index, rank)))
            .collect();
        let mut schedule = Vec::new();
        for &a in &champions {
            for &b in champions.iter().filter(|b| b.0 > a.0) {
                let trials = referee.world.trials(seed.number(a.1 as u64).number(b.1 as u64), false);
                schedule.extend((1..).zip(trials).map(|(number, trial)| ([a, b], number, trial)));
            }
        }
        let play = |&(pair, number, trial): &([(usize, usize); 2], u32, Trial)| {
            let standings = referee.play(&pair.map(|(index, rank)| &self.entries[index][rank]), trial)?;
            let [population_a, population_b] =
                pair.map(|(index, _)| self.study.populations[index].name.clone());
            let [rank_a, rank_b] = pair.map(|(_, rank)| rank as u32 + 1);
            let [score_a, score_b] = [0, 1].map(|side| trial::score(referee.world, &standings[side]));
            let (generation, Trial { seed, swapped, .. }) = (self.generation, trial);
            let engine = ENGINE_REVISION;
            Ok(Bout {
                generation,
                population_a,
                rank_a,
                population_b,
                rank_b,
                bout: number,
                seed,
                swapped,
                score_a,
                score_b,
                engine,
            })
        };
        schedule.par_iter().with_max_len(1).map(play).collect()
    }

    /// Plays one of its bouts again, on film.
    pub(crate) fn film(&self, bout: &Bout) -> Option<Recording> {
        let entry = |name: &str, rank: u32| {
            let index = self.study.populations.iter().position(|population| population.name == name)?;
            self.entries[index].get(rank as usize - 1)
        };
        let (a, b) = (bout.population_a.as_str(), bout.population_b.as_str());
        let entries = [entry(a, bout.rank_a)?, entry(b, bout.rank_b)?];
        let title = format!("{a} against {b}, generation {}", bout.generation);
        let trial = Trial { seed: bout.seed, swapped: bout.swapped, is_warm_up: false };
        let (_, mut recording) = trial::film(&*self.study.world, &entries, &[a, b], trial, title)?;
        recording.origin.replicate = Some(self.replicate);
        recording.origin.generation = Some(bout.generation);
        Some(recording)
    }
}
