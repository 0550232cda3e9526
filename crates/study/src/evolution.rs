//! One population's progress through the generations.

use base::{ENGINE_REVISION, Failure, Genome, Outcome, Seed};
use rayon::prelude::*;
use search::{Nursery, Search};
use serde_json::Value;

use crate::store::{Generation, Ranked, Statistics, Store};
use crate::trial::{self, Evaluation, Referee, named_measures};
use crate::{Error, Population, Study};

pub(crate) struct Evolution<'a> {
    study: &'a Study,
    population: &'a Population,
    /// The replicate's.
    seed: Seed,
    search: Box<dyn Search>,
    /// The best of the last generation, whom all of the next will meet.
    best: Option<Genome>,
    evaluations: u64,
    trials: u64,
}

impl<'a> Evolution<'a> {
    /// Takes up where the store leaves off.
    pub(crate) fn resume(
        study: &'a Study,
        population: &'a Population,
        replicate: u32,
        store: &Store,
    ) -> Result<Self, Error> {
        let search = population.search.start(population.size);
        let mut evolution = Self {
            study,
            population,
            seed: study.seed(replicate),
            search,
            best: None,
            evaluations: 0,
            trials: 0,
        };
        if let Some(last) = store.last_generation(&population.name)? {
            let genetics = population.breed.genetics();
            evolution.search.restore(&last.search, genetics).map_err(|fault| store.damaged(fault))?;
            evolution.best = Some(genetics.read(&last.top[0].genome).map_err(|fault| store.damaged(fault))?);
            (evolution.evaluations, evolution.trials) = (last.statistics.evaluations, last.statistics.trials);
        }
        Ok(evolution)
    }

    /// Breeds and scores the next generation, which is the one with this number.
    pub(crate) fn advance(&mut self, number: u32, referee: &Referee) -> Result<Generation, Error> {
        let (world, genetics) = (referee.world, self.population.breed.genetics());
        let seed = self.seed.name("breeding").name(&self.population.name).number(number.into());
        let mut nursery = Nursery::new(genetics, seed);
        let genomes = self.search.ask(&mut nursery);

        // Every population meets the same starting poses. The founders have no best yet, so one of them stands in.
        let starts = self.seed.name("starts").number(number.into()).stream().bits();
        let opponent = world.has_opponent(number).then(|| self.best.as_ref().unwrap_or(&genomes[0]).clone());
        let evaluations = self.evaluate(&genomes, opponent.as_ref(), starts, referee)?;
        self.evaluations += genomes.len() as u64;
        self.trials += evaluations.iter().map(|it| it.standings.len() as u64).sum::<u64>();

        let mut order: Vec<usize> = (0..genomes.len()).collect();
        order.sort_by(|&a, &b| evaluations[b].score.total_cmp(&evaluations[a].score));
        let ranked = |&index: &usize| Ranked {
            score: evaluations[index].score,
            genome: genetics.write(&genomes[index]),
        };
        let top = order.iter().take(self.study.settings.champions.top as usize).map(ranked).collect();
        let by_rank: Vec<&Evaluation> = order.iter().map(|&index| &evaluations[index]).collect();
        let statistics = self.statistics(number, &by_rank, nursery.rejections().values().sum());

        self.best = Some(genomes[order[0]].clone());
        self.search.tell(genomes.into_iter().zip(evaluations.iter().map(|it| it.score)).collect());
        let opponent = opponent.map_or(Value::Null, |genome| genetics.write(&genome));
        Ok(Generation { statistics, starts, opponent, top, search: self.search.save(genetics) })
    }

    fn evaluate(
        &self,
        genomes: &[Genome],
        opponent: Option<&Genome>,
        starts: u32,
        referee: &Referee,
    ) -> Result<Vec<Evaluation>, Error> {
        let enter = |genome: &Genome| trial::enter(referee.world, &self.population.breed, genome);
        let (opponent, trials) =
            (opponent.map(enter), referee.world.trials(Seed::new(starts.into()), opponent.is_none()));
        let evaluate = |genome: &Genome| {
            let own = enter(genome);
            let entries: Vec<_> = std::iter::once(&own).chain(&opponent).collect();
            let standings = trials.iter().map(|&trial| Ok(referee.play(&entries, trial)?.swap_remove(0)));
            Ok(Evaluation::of(referee.world, standings.collect::<Result<_, Error>>()?))
        };
        // Evaluations differ in cost, so each is a job of its own.
        genomes.par_iter().with_max_len(1).map(evaluate).collect()
    }

    fn statistics(&self, generation: u32, by_rank: &[&Evaluation], rejected: u64) -> Statistics {
        let (world, size) = (&*self.study.world, by_rank.len());
        let outcomes = by_rank.iter().flat_map(|it| &it.standings).map(|standing| standing.outcome);
        let count = |outcome: Outcome| outcomes.clone().filter(|&it| it == outcome).count() as u64;
        Statistics {
            population: self.population.name.clone(),
            generation,
            evaluations: self.evaluations,
            best: by_rank[0].score,
            mean: by_rank.iter().map(|it| it.score).sum::<f64>() / size as f64,
            median: (by_rank[(size - 1) / 2].score + by_rank[size / 2].score) / 2.0,
            worst: by_rank[size - 1].score,
            trials: self.trials,
            rejected,
            unready: outcomes
                .clone()
                .filter(|it| matches!(it, Outcome::Failed(why) if *why != Failure::Diverged))
                .count() as u64,
            diverged: count(Outcome::Failed(Failure::Diverged)),
            voided: count(Outcome::Void),
            best_measures: named_measures(world, &by_rank[0].measures).into(),
            mean_measures: named_measures(
                world,
                &trial::mean_measures(by_rank.iter().map(|it| &it.measures[..])),
            )
            .into(),
            engine: ENGINE_REVISION,
        }
    }
}
