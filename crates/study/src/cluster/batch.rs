//! One generation on many workers. The coordinator breeds, and each worker assesses some of the genomes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Instant;

use base::Genome;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Cluster;
use super::errand::{Work, garbled};
use super::replies::Replies;
use crate::brood::{Assessment, Brood, Litter};
use crate::marks::Candidate;
use crate::pairing::{Draw, Ledger};
use crate::referee::Referee;
use crate::{Error, Population, Run};

/// Each seat gets a batch of half its genomes, and then two of a quarter. Genomes differ in cost, and the small batches
/// even that out: the "factoring" of Hummel, Schonberg and Flynn (1992).
const PARTS: [usize; 3] = [2, 4, 4];
/// In seconds. A batch costs its coordinator some milliseconds, so shorter ones would be slower however many seats there are.
const SHORTEST: f64 = 0.1;

#[derive(Serialize, Deserialize)]
pub(super) struct Batch {
    /// Its place among those of its generation.
    brood: usize,
    population: String,
    generation: u32,
    own: Excerpt,
    opponents: Excerpt,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Marked {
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
        let genes =
            places.into_iter().map(|place| (place, population.breed.genetics().write(&genomes[place])));
        Self { count: genomes.len(), genes: genes.collect() }
    }

    /// Any genome stands in for those that are left out.
    fn genomes(&self, population: &Population) -> Result<Vec<Genome>, Error> {
        let genome = |place| match self.genes.get(&place) {
            Some(genes) => population.breed.genetics().read(genes).map_err(garbled),
            None => Ok(population.example.clone()),
        };
        (0..self.count).map(genome).collect()
    }
}

impl Batch {
    fn of(broods: &[Brood], index: usize, places: &[usize]) -> Self {
        let Brood { population, generation, litter, draw, .. } = &broods[index];
        Self {
            brood: index,
            population: population.name.clone(),
            generation: *generation,
            own: Excerpt::of(&litter.genomes, places.iter().copied(), population),
            opponents: Excerpt::of(&draw.opponents, draw.cast(places), draw.rival),
        }
    }

    /// On a worker.
    pub(super) fn assess(&self, run: Run, referee: &Referee) -> Result<Marked, Error> {
        let (start, generation, ledger) = (Instant::now(), self.generation, Ledger::new(run.condition));
        let population = run.condition.populations.iter().find(|it| it.name == self.population);
        let population = population.ok_or_else(|| garbled("it names no population of the study"))?;
        let litter = Litter { genomes: self.own.genomes(population)?, rejections: BTreeMap::new() };
        let opponents = self.opponents.genomes(run.condition.rival_of(population))?;
        let draw = Draw::among(opponents, run, population, generation, &ledger);
        let brood = Brood { run, population, generation, litter: &litter, draw };
        let places = Vec::from_iter(self.own.genes.keys().copied());
        let assessments =
            referee.map(&places, |&place| Ok(((self.brood, place), brood.assess(place, referee)?)))?;
        Ok(Marked { assessments, seconds: start.elapsed().as_secs_f64() })
    }
}

impl Cluster<'_> {
    /// Has some genomes of one run's broods assessed.
    pub(crate) fn assess<'r>(
        &'r self,
        broods: &[Brood],
        candidates: &[Candidate],
        referee: &'r Referee,
    ) -> impl Iterator<Item = Result<Vec<(Candidate, Assessment)>, Error>> + use<'r> {
        let (mut batches, fewest) = (Vec::new(), &self.fewest);
        for own in candidates.chunk_by(|a, b| a.0 == b.0) {
            let (index, mut places) = (own[0].0, Vec::from_iter(own.iter().map(|it| it.1)));
            places.sort_by_key(|&place| broods[index].draw.position(place));
            for size in sizes(places.len(), self.share().max(1), fewest.load(Ordering::Relaxed)) {
                batches.push((index, places.drain(..size).collect::<Vec<_>>()));
            }
        }
        batches.sort_by_key(|(_, places)| Reverse(places.len()));
        let work = batches.iter().map(|(index, places)| Work::Batch(Batch::of(broods, *index, places)));
        Replies::to(work, broods[0].run, self, referee).map(move |reply| {
            let Marked { assessments, seconds } = reply?;
            // It at most doubles, or a few genomes that failed at once would make it huge.
            let enough = (SHORTEST * assessments.len() as f64 / seconds) as usize;
            fewest.store(enough.clamp(1, 2 * assessments.len()), Ordering::Relaxed);
            Ok(assessments)
        })
    }
}

/// Those of the batches into which so many genomes are divided, for so many seats. Only the last has fewer than `fewest`.
fn sizes(genomes: usize, seats: usize, fewest: usize) -> impl Iterator<Item = usize> {
    let mut left = genomes;
    let wanted =
        PARTS.into_iter().flat_map(move |part| std::iter::repeat_n(genomes.div_ceil(part * seats), seats));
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
        for (genomes, seats) in (1..200).flat_map(|genomes| (1..40).map(move |seats| (genomes, seats))) {
            let sizes = Vec::from_iter(sizes(genomes, seats, 1));
            assert_eq!(sizes.iter().sum::<usize>(), genomes);
            assert!(sizes.len() >= seats.min(genomes) && sizes.is_sorted_by(|a, b| a >= b), "{sizes:?}");
            let larger = Vec::from_iter(super::sizes(genomes, seats, 7));
            assert!(
                larger.iter().sum::<usize>() == genomes && larger.iter().rev().skip(1).all(|&it| it >= 7)
            );
        }
    }
}
