//! One generation on many workers. The coordinator makes the genomes, and each worker assesses some of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::Instant;

use base::Genome;
use config::{Error, Run};
use evolve::{Assessment, Candidate, EvaluationBatch, Executor, Offspring, Pairings, Population};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Cluster;
use super::message::{Work, garbled};

/// Each slot gets a batch of half its genomes, and then two of a quarter. Genomes differ in cost, and the small batches
/// even that out: the "factoring" of Hummel, Schonberg and Flynn (1992).
const PARTS: [usize; 3] = [2, 4, 4];
/// The shortest useful batch, in seconds. Each costs the coordinator some milliseconds, however many slots there are.
const SHORTEST: f64 = 0.1;

/// Some genomes of one generation, with their opponents, for a worker to assess.
#[derive(Serialize, Deserialize)]
pub(crate) struct RemoteBatch {
    /// The index of the [`EvaluationBatch`] that the genomes are from.
    batch: usize,
    population: String,
    generation: u32,
    own: Excerpt,
    opponents: Excerpt,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AssessedBatch {
    assessments: Vec<(Candidate, Assessment)>,
    /// How long the worker took.
    seconds: f64,
}

/// The genes of some genomes of a list, by index, and the length of the whole list.
#[derive(Serialize, Deserialize)]
struct Excerpt {
    count: usize,
    genes: BTreeMap<usize, Value>,
}

impl Excerpt {
    fn of(genomes: &[Genome], indices: impl IntoIterator<Item = usize>, population: &Population) -> Self {
        let genes = indices.into_iter().map(|index| (index, population.encoding.write(&genomes[index])));
        Self { count: genomes.len(), genes: genes.collect() }
    }

    /// The whole list, with the population's example in place of each genome that was left out.
    fn genomes(&self, population: &Population) -> Result<Vec<Genome>, Error> {
        let genome = |index| match self.genes.get(&index) {
            Some(genes) => population.encoding.read(genes).map_err(garbled),
            None => Ok(population.example.clone()),
        };
        (0..self.count).map(genome).collect()
    }
}

impl RemoteBatch {
    fn of(batches: &[EvaluationBatch], batch: usize, indices: &[usize]) -> Self {
        let EvaluationBatch { population, generation, offspring, pairings, .. } = &batches[batch];
        Self {
            batch,
            population: population.name.clone(),
            generation: *generation,
            own: Excerpt::of(&offspring.genomes, indices.iter().copied(), population),
            opponents: Excerpt::of(&pairings.opponents, pairings.opponents_of(indices), pairings.rival),
        }
    }

    /// Assesses the genomes, on a worker.
    pub(crate) fn assess(&self, run: Run, executor: &Executor) -> Result<AssessedBatch, Error> {
        let (start, generation, cache) = (Instant::now(), self.generation, run.condition.trial_cache());
        let run = run.context();
        let population = run.populations.iter().find(|it| it.name == self.population);
        let population = population.ok_or_else(|| garbled("it names no population of the study"))?;
        let offspring = Offspring { genomes: self.own.genomes(population)?, rejections: BTreeMap::new() };
        let opponents = self.opponents.genomes(population.rival_among(run.populations))?;
        let runner = executor.runner(run.world).with_cache(&cache);
        let pairings = Pairings::among(opponents, run, population, generation, runner);
        let batch = EvaluationBatch { run, population, generation, offspring: &offspring, pairings };
        let (candidates, (sender, receiver)) =
            (Vec::from_iter(self.own.genes.keys().map(|&it| (0, it))), mpsc::channel());
        executor.assess(&[batch], &candidates, move |(_, index), it| {
            drop(sender.send(((self.batch, index), it)))
        })?;
        let assessments = receiver.into_iter().collect();
        Ok(AssessedBatch { assessments, seconds: start.elapsed().as_secs_f64() })
    }
}

impl Cluster<'_> {
    /// Has workers assess some genomes of one generation of a run.
    pub(crate) fn assess<'r>(
        &'r self,
        run: Run,
        batches: &[EvaluationBatch],
        candidates: &[Candidate],
        executor: &'r Executor,
    ) -> impl Iterator<Item = Result<Vec<(Candidate, Assessment)>, Error>> + use<'r> {
        let mut parts = Vec::new();
        for own in candidates.chunk_by(|a, b| a.0 == b.0) {
            let (batch, mut indices) = (own[0].0, Vec::from_iter(own.iter().map(|it| it.1)));
            indices.sort_by_key(|&index| batches[batch].pairings.position(index));
            let fewest = self.smallest_batch.load(Ordering::Relaxed);
            for size in sizes(indices.len(), self.slots_per_run().max(1), fewest) {
                parts.push((batch, indices.drain(..size).collect::<Vec<_>>()));
            }
        }
        parts.sort_by_key(|(_, indices)| Reverse(indices.len()));
        let mut work = parts.iter().map(|(batch, own)| Work::Batch(RemoteBatch::of(batches, *batch, own)));
        self.dispatch(run, &mut work, executor).map(move |reply| {
            let AssessedBatch { assessments, seconds } = reply?;
            // The size at most doubles, or a few genomes that failed at once would make it huge.
            let enough = (SHORTEST * assessments.len() as f64 / seconds) as usize;
            self.smallest_batch.store(enough.clamp(1, 2 * assessments.len()), Ordering::Relaxed);
            Ok(assessments)
        })
    }
}

/// The sizes of the batches into which some genomes are divided among some slots. Only the last is below `fewest`.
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
    fn batches_hold_every_genome_and_leave_no_slot_idle() {
        for (genomes, slots) in (1..200).flat_map(|genomes| (1..40).map(move |slots| (genomes, slots))) {
            let sizes = Vec::from_iter(sizes(genomes, slots, 1));
            assert_eq!(sizes.iter().sum::<usize>(), genomes);
            assert!(sizes.len() >= slots.min(genomes) && sizes.is_sorted_by(|a, b| a >= b), "{sizes:?}");
            let larger = Vec::from_iter(super::sizes(genomes, slots, 7));
            assert_eq!(larger.iter().sum::<usize>(), genomes);
            assert!(larger.iter().rev().skip(1).all(|&it| it >= 7));
        }
    }
}
