//! The genetic algorithm around every selection method: elitism, and the variation operators.

use std::sync::Arc;

use base::{DynEncoding, Genome, Invalid, Registry, Settings, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::islands::{IslandSearch, Islands};
use crate::member::{best_indices, current_phase, latest_generation, room_to_score_again};
use crate::{EliteSet, Member, OffspringFactory, Search, SearchKind};

/// The settings of a search that chooses parents from the members it keeps. It is given elites, mutation, crossover,
/// islands and exact resumes.
pub trait Selection: Send + Sync + 'static {
    /// Chooses `count` parents, as indices into `members`, which is never empty. Take all random numbers from `stream`.
    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize>;

    /// Chooses the members to keep, from the `old` and the `size` just scored. By default the new replace the old. If
    /// none is kept, the next generation is random. Old members with noisy scores are scored again in turn, and members
    /// scored in a warm-up are left out once it has ended.
    fn survivors(&self, _old: Vec<Member>, new: Vec<Member>, _size: usize) -> Vec<Member> {
        new
    }

    /// The formulas whose values are to be the `criteria` of each member.
    fn criteria(&self) -> Vec<String> {
        Vec::new()
    }

    /// Says why these settings cannot work together, before a study runs.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// How many random genomes join each generation.
    #[doc(hidden)]
    fn newcomers(&self) -> usize {
        0
    }

    /// Whether members of earlier generations can be among the `survivors`.
    #[doc(hidden)]
    fn keeps_old_scores(&self) -> bool {
        false
    }

    /// The indices of the members to score again in a generation of `size`, with the best `elites` first.
    #[doc(hidden)]
    fn to_score_again(&self, members: &[Member], elites: usize, size: usize) -> Vec<usize> {
        let latest = latest_generation(members);
        let is_old = |member: &Member| self.keeps_old_scores() || member.generation < latest;
        // A champion is the best of a generation, so the best that is kept must be in every one.
        let elites = elites.max(members.iter().any(is_old).into()).min(size - 1);
        let mut indices = best_indices(members, elites);
        let is_uncertain =
            |index: &usize| members[*index].is_noisy && is_old(&members[*index]) && !indices.contains(index);
        let mut uncertain = Vec::from_iter((0..members.len()).filter(is_uncertain));
        uncertain.sort_by_key(|&index| members[index].generation);
        indices.extend(uncertain.into_iter().take(room_to_score_again(elites, size) - elites));
        indices
    }

    /// Whether `survivors` is given members that were last scored on an earlier task, which it must not rank.
    #[doc(hidden)]
    fn outlasts_phases(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn elite_set(&self) -> Option<EliteSet> {
        None
    }

    /// Says why these settings cannot work together, and names the key that is at fault.
    #[doc(hidden)]
    fn check_keys(&self) -> Result<(), Invalid> {
        self.check().map_err(Invalid::new)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Variation {
    /// The share of children made by crossover.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub crossover: f64,
    /// The share of children made by grafting. The rest are mutants of one parent.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub grafting: f64,
    /// Scales every rate of mutation. At 1, a mutant has a few small changes, whatever its size.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub mutation: f64,
    /// The rate at which children of two parents are mutated, relative to `mutation`.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub mated_mutation: f64,
}

impl Default for Variation {
    fn default() -> Self {
        Self { crossover: 0.0, grafting: 0.0, mutation: 1.0, mated_mutation: 0.5 }
    }
}

impl Variation {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        let Self { crossover, grafting, .. } = self;
        if crossover + grafting > 1.0 + 1e-9 {
            let message = format!("crossover ({crossover}) and grafting ({grafting}) add up to more than 1");
            return Err(Invalid::at(if crossover > grafting { "crossover" } else { "grafting" }, message));
        }
        Ok(())
    }

    pub(crate) fn child(
        &self,
        parent: &Genome,
        mate: &Genome,
        encoding: &dyn DynEncoding,
        stream: &mut Stream,
    ) -> Genome {
        let mated = match f64::from(stream.unit()) {
            draw if draw < self.crossover => encoding.crossed(parent, mate, stream),
            draw if draw < self.crossover + self.grafting => encoding.grafted(parent, mate, stream),
            _ => return encoding.mutant(parent, self.mutation as f32, stream),
        };
        encoding.mutant(&mated, (self.mutation * self.mated_mutation) as f32, stream)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Elitism {
    /// How many of the best robots pass unchanged to the next generation, where they are scored again. With islands, each
    /// has this many. A search that keeps robots of earlier generations always has at least one elite.
    #[schemars(range(min = 0, max = 100_000))]
    pub elites: usize,
}

impl Default for Elitism {
    fn default() -> Self {
        Self { elites: 1 }
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct GeneticAlgorithm<S> {
    #[serde(flatten)]
    pub selection: S,
    #[serde(flatten)]
    pub elitism: Elitism,
    #[serde(flatten)]
    pub variation: Variation,
    #[serde(flatten)]
    pub islands: Islands,
}

/// Adds a kind of search to a registry.
pub fn with_selection<S: Selection + Settings>(
    kinds: Registry<dyn SearchKind>,
    name: &'static str,
) -> Registry<dyn SearchKind> {
    kinds.with(name, GeneticAlgorithm::<S>::build)
}

impl<S: Selection> GeneticAlgorithm<S> {
    pub(crate) fn build(self) -> Result<Box<dyn SearchKind>, Invalid> {
        self.selection.check_keys().and(self.variation.check())?;
        Ok(Box::new(Arc::new(self)))
    }
}

impl<S: Selection> SearchKind for Arc<GeneticAlgorithm<S>> {
    fn start(&self, size: usize) -> Box<dyn Search> {
        self.islands.start(self.clone(), size)
    }

    fn check(&self, size: usize, _: &dyn DynEncoding, _: &Genome) -> Result<(), Invalid> {
        let (elites, size) = (self.elitism.elites, size / self.islands.count(size));
        let message = || format!("{elites} elites leave no place for a child among {size}");
        if elites < size { Ok(()) } else { Err(Invalid::at("elites", message())) }
    }

    fn criteria(&self) -> Vec<String> {
        self.selection.criteria()
    }

    fn keeps_old_scores(&self) -> bool {
        self.selection.keeps_old_scores()
    }

    fn elite_set(&self) -> Option<EliteSet> {
        self.selection.elite_set()
    }
}

impl<S: Selection> IslandSearch for GeneticAlgorithm<S> {
    fn mutation(&self) -> f64 {
        self.variation.mutation
    }

    fn keep(&self, mut old: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member> {
        let phase = current_phase(&new);
        old.retain(|member| member.phase == phase || self.selection.outlasts_phases());
        self.selection.survivors(old, new, size)
    }

    fn offspring(&self, kept: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome> {
        let again = self.selection.to_score_again(kept, self.elitism.elites, size);
        let mut genomes = Vec::from_iter(again.into_iter().map(|index| kept[index].genome.clone()));
        let newcomers = self.selection.newcomers().min(size - genomes.len());
        let children = size - genomes.len() - newcomers;
        let each = if self.variation.crossover + self.variation.grafting > 0.0 { 2 } else { 1 };
        let wanted = children * each;
        let parents = self.selection.parents(kept, wanted, factory.stream());
        assert_eq!(parents.len(), wanted, "a selection must choose as many parents as it is asked for");
        for pair in parents.chunks(each) {
            let [parent, mate] = [pair[0], pair[each - 1]].map(|index| &kept[index].genome);
            let child =
                factory.create(|encoding, stream| self.variation.child(parent, mate, encoding, stream));
            genomes.push(child);
        }
        genomes.extend((0..newcomers).map(|_| factory.founder()));
        genomes
    }
}
