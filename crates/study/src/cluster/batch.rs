//! One generation on many workers. The coordinator breeds, and each worker assesses some of the genomes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Instant;

use base::Genome;
use config::{Error, Run};
use evolve::{Assessment, EvaluationBatch, Executor, Offspring, Pairings, Population};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Cluster;
use super::message::{Work, garbled};
use super::replies::Replies;
use crate::pending::Candidate;

/// Each seat gets a batch of half its genomes, and then two of a quarter. Genomes differ in cost, and the small batches
/// even that out: the "factoring" of Hummel, Schonberg and Flynn (1992).
const PARTS: [usize; 3] = [2, 4, 4];
/// In seconds. A batch costs its coordinator some milliseconds, so shorter ones would be slower however many seats there are.
const SHORTEST: f64 = 0.1;

#[derive(Serialize, Deserialize)]
pub(crate) struct RemoteBatch {
    /// Its place among those of its generation.
    batch: usize,
    population: String,
    generation: u32,
    own: Excerpt,
    opponents: Excerpt,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AssessedBatch {
    assessments: Vec<(Candidate, Assessment)>,
    /// How long that took.
    seconds: f64,
}

/// The genes of some among so many genomes, by place.
#[derive(Serialize, Deserialize)]
struct Excerpt {
    count: usize,
    genes: BTreeMap<usize, Value>,
}

impl Excerpt {
    fn of(genomes: &[Genome], places: impl IntoIterator<Item = usize>, population: &Population) -> Self {
        let genes = places.into_iter().map(|place| (place, population.encoding.write(&genomes[place])));
        Self { count: genomes.len(), genes: genes.collect() }
    }

    /// Any genome stands in for those that are left out.
    fn genomes(&self, population: &Population) -> Result<Vec<Genome>, Error> {
        let genome = |place| match self.genes.get(&place) {
            Some(genes) => population.encoding.read(genes).map_err(garbled),
            None => Ok(population.example.clone()),
        };
        (0..self.count).map(genome).collect()
    }
}

impl RemoteBatch {
    fn of(batches: &[EvaluationBatch], index: usize, places: &[usize]) -> Self {
        let EvaluationBatch { population, generation, offspring, pairings, .. } = &batches[index];
        Self {
            batch: index,
            population: population.name.clone(),
            generation: *generation,
            own: Excerpt::of(&offspring.genomes, places.iter().copied(), population),
            opponents: Excerpt::of(&pairings.opponents, pairings.opponents_of(places), pairings.rival),
        }
    }

    /// On a worker.
    pub(crate) fn assess(&self, run: Run, executor: &Executor) -> Result<AssessedBatch, Error> {
        let (start, generation, cache) = (Instant::now(), self.generation, run.condition.trial_cache());
        let run = run.context();
        let population = run.populations.iter().find(|it| it.name == self.population);
        let population = population.ok_or_else(|| garbled("it names no population of the study"))?;
        let offspring = Offspring { genomes: self.own.genomes(population)?, rejections: BTreeMap::new() };
        let opponents = self.opponents.genomes(population.rival_among(run.populations))?;
        let pairings = Pairings::among(
            opponents,
            run,
            population,
            generation,
            executor.runner(run.world).with_cache(&cache),
        );
        let batch = EvaluationBatch { run, population, generation, offspring: &offspring, pairings };
        let places = Vec::from_iter(self.own.genes.keys().copied());
        let assessments =
            executor.map(&places, |&place| batch.assess(place).map(|it| ((self.batch, place), it)))?;
        Ok(AssessedBatch { assessments, seconds: start.elapsed().as_secs_f64() })
    }
}

impl Cluster<'_> {
    /// Has some genomes of one run's broods assessed.
    pub(crate) fn assess<'r>(
        &'r self,
        run: Run,
        batches: &[EvaluationBatch],
        candidates: &[Candidate],
        executor: &'r Executor,
    ) -> impl Iterator<Item = Result<Vec<(Candidate, Assessment)>, Error>> + use<'r> {
        let (mut parts, fewest) = (Vec::new(), &self.fewest);
        for own in candidates.chunk_by(|a, b| a.0 == b.0) {
            let (index, mut places) = (own[0].0, Vec::from_iter(own.iter().map(|it| it.1)));
            places.sort_by_key(|&place| batches[index].pairings.position(place));
            for size in sizes(places.len(), self.share().max(1), fewest.load(Ordering::Relaxed)) {
                parts.push((index, places.drain(..size).collect::<Vec<_>>()));
            }
        }
        parts.sort_by_key(|(_, places)| Reverse(places.len()));
        let work = parts.iter().map(|(index, places)| Work::Batch(RemoteBatch::of(batches, *index, places)));
        Replies::to(work, run, self, executor).map(move |reply| {
            let AssessedBatch { assessments, seconds } = reply?;
            // It at most doubles, or a few genomes that failed at once would make it huge.
            let enough = (SHORTEST * assessments.len() as f64 / seconds) as usize;
            fewest.store(enough.clamp(1, 2 * assessments.len()), Ordering::Relaxed);
            Ok(assessments)
        })
    }
}

/// Those of the batches into which so many genomes are divided, for so many seats. Only the last has fewer than `fewest`.
fn sizes(genomes: usize, slots: usize, fewest: usize) -> impl Iterator<Item = usize> {
    let mut left = genomes;
    let wanted =
        PARTS.into_iter().flat_map(move |part| std::iter::repeat_n(genomes.div_ceil(part * slots), slots));
    wanted.map_while(move |size| {
        let size = size.max(fewest).min(left);
        left -= size;
        (size > 0).then_some(size)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_hold_every_genome_and_leave_no_seat_idle() {
        for (genomes, slots) in (1..200).flat_map(|genomes| (1..40).map(move |slots| (genomes, slots))) {
            let sizes = Vec::from_iter(sizes(genomes, slots, 1));
            assert_eq!(sizes.iter().sum::<usize>(), genomes);
            assert!(sizes.len() >= slots.min(genomes) && sizes.is_sorted_by(|a, b| a >= b), "{sizes:?}");
            let larger = Vec::from_iter(super::sizes(genomes, slots, 7));
            assert!(
                larger.iter().sum::<usize>() == genomes && larger.iter().rev().skip(1).all(|&it| it >= 7)
            );
        }
    }
}
