//! How far a run has got.

use config::{Condition, Error, Run};
use evolve::Statistics;

use crate::store::Store;

/// A run that has begun: its open file, and how far it has got.
pub(crate) struct StoredRun<'a> {
    pub run: Run<'a>,
    pub store: Store,
    pub progress: RunProgress<'a>,
}

impl<'a> StoredRun<'a> {
    pub(crate) fn new(run: Run<'a>, store: Store) -> Result<Self, Error> {
        Ok(Self { run, progress: RunProgress::of(run.condition, Some(&store))?, store })
    }
}

/// How many generations some runs have in all, once they are finished.
pub(crate) fn total_generations(runs: &[Run]) -> u64 {
    runs.iter().map(|run| u64::from(run.condition.generations())).sum()
}

/// How far each population of a run has got. A population goes by its index in the condition.
#[derive(Clone)]
pub struct RunProgress<'a> {
    condition: &'a Condition,
    /// The statistics of each population's latest generation.
    pub(crate) last: Vec<Option<Statistics>>,
}

impl<'a> RunProgress<'a> {
    /// Reads a run's progress from its file. A run with no file has not begun.
    pub(crate) fn of(condition: &'a Condition, store: Option<&Store>) -> Result<Self, Error> {
        let last =
            condition.populations.iter().map(|it| store.map_or(Ok(None), |store| store.last(&it.name)));
        Ok(Self { condition, last: last.collect::<Result<_, _>>()? })
    }

    /// How many generations a population has had.
    pub fn generation(&self, population: usize) -> u32 {
        self.last[population].as_ref().map_or(0, |last| last.generation)
    }

    /// How many generations each population has had.
    pub fn generations(&self) -> Vec<u32> {
        (0..self.last.len()).map(|population| self.generation(population)).collect()
    }

    /// The evaluations that a population took to reach the target score, if it has.
    pub fn evaluations_to_target(&self, population: usize) -> Option<u64> {
        self.last[population].as_ref()?.to_target
    }

    /// The populations that have neither spent their budget nor reached the target.
    pub(crate) fn unfinished(&self) -> impl Iterator<Item = usize> {
        let populations = self.condition.populations.iter().enumerate();
        let has_budget = populations.filter(|(index, it)| self.generation(*index) < it.generations);
        has_budget.map(|(index, _)| index).filter(|&index| self.evaluations_to_target(index).is_none())
    }

    /// Whether every population has come to its end.
    pub fn is_finished(&self) -> bool {
        self.unfinished().next().is_none()
    }

    /// The latest generation that every population has had, not counting populations that ended before it.
    pub(crate) fn completed(&self) -> u32 {
        let slowest = self.unfinished().map(|population| self.generation(population)).min();
        slowest.or(self.generations().into_iter().max()).unwrap_or(0)
    }

    /// How many of the run's generations are done. A run that has reached its target early counts in full.
    pub fn done(&self) -> u32 {
        if self.is_finished() { self.condition.generations() } else { self.completed() }
    }

    /// Whether a round of champion bouts follows a generation.
    pub(crate) fn has_champion_bouts(&self, generation: u32) -> bool {
        generation == 1
            || generation.is_multiple_of(self.condition.settings.champions.every)
            || (self.is_finished() && generation == self.completed())
    }

    /// The generations so far that a round of champion bouts follows. The round that ended a run before it was extended is
    /// left out, so that the results are those of an unbroken run.
    pub fn meetings(&self) -> Vec<u32> {
        (1..=self.completed()).filter(|&generation| self.has_champion_bouts(generation)).collect()
    }
}
