//! What all searches that choose parents have in common: elites, and the ways to make a child.

use base::{DynEncoding, Genome, Invalid, Registry, Stream};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::islands::{Islands, Rule};
use crate::member::{best_places, current_phase, latest_generation, room_to_score_again};
use crate::{EliteSet, Member, OffspringFactory, SearchKind};

/// The settings of a search that chooses parents from the members it keeps. It is given elites, mutation, crossover,
/// islands and exact resumes.
pub trait Selection: Send + Sync + 'static {
    /// The places among `members`, which are never none, of `count` parents. Take all random numbers from `stream`.
    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize>;

    /// The members to keep, of those kept so far and the `size` just scored. Usually the new replace the old. If
    /// none is kept, the next generation is random. Old members whose scores may be luck are scored again in turn,
    /// and those scored in a warm-up are left out once it has ended.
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

    /// Whether any of the old can be among the `survivors`.
    #[doc(hidden)]
    fn keeps_old_scores(&self) -> bool {
        false
    }

    /// The places among `members` of those to score again in a generation of `size`, with the best `elites` first.
    #[doc(hidden)]
    fn to_score_again(&self, members: &[Member], elites: usize, size: usize) -> Vec<usize> {
        let latest = latest_generation(members);
        let is_old = |member: &Member| self.keeps_old_scores() || member.generation < latest;
        // A champion is the best of a generation, so the best that is kept must be in every one.
        let elites = elites.max(members.iter().any(is_old).into()).min(size - 1);
        let mut places = best_places(members, elites);
        let is_doubtful =
            |place: &usize| members[*place].is_noisy && is_old(&members[*place]) && !places.contains(place);
        let mut doubtful = Vec::from_iter((0..members.len()).filter(is_doubtful));
        doubtful.sort_by_key(|&place| members[place].generation);
        places.extend(doubtful.into_iter().take(room_to_score_again(elites, size) - elites));
        places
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

    /// The same as `check`, with the key that is at fault.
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
    /// So many of the best, on each island, go on unchanged and are scored again. A search that keeps robots of
    /// earlier generations always has at least one.
    #[schemars(range(min = 0, max = 100_000))]
    pub elites: usize,
}

impl Default for Elitism {
    fn default() -> Self {
        Self { elites: 1 }
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Bred<S> {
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
pub fn with_selection<S>(kinds: Registry<dyn SearchKind>, name: &'static str) -> Registry<dyn SearchKind>
where
    S: Selection + Serialize + DeserializeOwned + JsonSchema + Default,
{
    kinds.with(name, Bred::<S>::build)
}

impl<S: Selection> Bred<S> {
    pub(crate) fn build(self) -> Result<Box<dyn SearchKind>, Invalid> {
        self.selection.check_keys().and(self.variation.check())?;
        Ok(self.islands.under(self))
    }
}

impl<S: Selection> Rule for Bred<S> {
    fn check(&self, size: usize) -> Result<(), Invalid> {
        match self.elitism.elites {
            elites if elites >= size => {
                Err(Invalid::at("elites", format!("{elites} elites leave no place for a child among {size}")))
            }
            _ => Ok(()),
        }
    }

    fn mutation(&self) -> f64 {
        self.variation.mutation
    }

    fn keep(&self, mut old: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member> {
        let phase = current_phase(&new);
        old.retain(|member| member.phase == phase || self.selection.outlasts_phases());
        self.selection.survivors(old, new, size)
    }

    fn breed(&self, kept: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome> {
        let again = self.selection.to_score_again(kept, self.elitism.elites, size);
        let mut genomes = Vec::from_iter(again.into_iter().map(|place| kept[place].genome.clone()));
        let newcomers = self.selection.newcomers().min(size - genomes.len());
        let children = size - genomes.len() - newcomers;
        let each = if self.variation.crossover + self.variation.grafting > 0.0 { 2 } else { 1 };
        let parents = self.selection.parents(kept, children * each, factory.stream());
        assert_eq!(
            parents.len(),
            children * each,
            "a selection must choose as many parents as it is asked for"
        );
        for couple in parents.chunks(each) {
            let [parent, mate] = [couple[0], couple[each - 1]].map(|place| &kept[place].genome);
            genomes.push(
                factory.create(|encoding, stream| self.variation.child(parent, mate, encoding, stream)),
            );
        }
        genomes.extend((0..newcomers).map(|_| factory.founder()));
        genomes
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
