//! How far a run has got.

use config::{Condition, Error};
use evolve::Statistics;

use crate::store::Store;

/// How far each population of a run has got. They go by their places in the condition.
#[derive(Clone)]
pub struct RunProgress<'a> {
    condition: &'a Condition,
    /// The latest generation of each.
    pub last: Vec<Option<Statistics>>,
}

impl<'a> RunProgress<'a> {
    /// With no store, it has not begun.
    pub fn of(condition: &'a Condition, store: Option<&Store>) -> Result<Self, Error> {
        let last =
            condition.populations.iter().map(|it| store.map_or(Ok(None), |store| store.last(&it.name)));
        Ok(Self { condition, last: last.collect::<Result<_, _>>()? })
    }

    /// The generations that a population has had.
    pub fn generation(&self, population: usize) -> u32 {
        self.last[population].as_ref().map_or(0, |last| last.generation)
    }

    /// Those of each.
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

    /// The generation that all populations have had, unless they ended before it.
    pub fn settled(&self) -> u32 {
        let slowest = self.unfinished().map(|population| self.generation(population)).min();
        slowest.or(self.generations().into_iter().max()).unwrap_or(0)
    }

    /// The same, but a run that has stopped early counts in full.
    pub fn done(&self) -> u32 {
        if self.is_finished() { self.condition.generations() } else { self.settled() }
    }

    pub(crate) fn has_meeting(&self, generation: u32) -> bool {
        generation == 1
            || generation.is_multiple_of(self.condition.settings.champions.every)
            || (self.is_finished() && generation == self.settled())
    }

    /// The generations so far after which the champions meet. The meeting that ended a run before it was extended
    /// is not among them, so that the results are those of an unbroken run.
    pub fn meetings(&self) -> Vec<u32> {
        (1..=self.settled()).filter(|&generation| self.has_meeting(generation)).collect()
    }
}
