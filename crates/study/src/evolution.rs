//! One population's progress through the generations.

use std::collections::BTreeMap;

use base::{Genome, Seed};
use search::{Member, Nursery, Search};
use serde_json::{Map, Value};

use crate::brood::{Assessment, Brood, Litter};
use crate::census::Census;
use crate::referee::Referee;
use crate::store::{Checkpoint, Generation, Statistics, Store};
use crate::{Error, Kinds, Population, Run};

pub(crate) struct Evolution<'a> {
    run: Run<'a>,
    pub population: &'a Population,
    search: Box<dyn Search>,
    /// Of the search, with every change so far.
    settings: Value,
    /// By the generation from which they hold.
    changes: BTreeMap<u32, Map<String, Value>>,
    /// What the live page last asked for. Each wish is granted once, so that it undoes no later change.
    wished: Map<String, Value>,
    /// The latest score of each that the search holds, and of the best.
    living: BTreeMap<u64, f64>,
    /// While a chain's next motion has yet to be founded: the best genome of the last.
    forerunner: Option<Genome>,
}

impl<'a> Evolution<'a> {
    /// Takes up where the store leaves off.
    pub(crate) fn resume(
        run: Run<'a>,
        population: &'a Population,
        store: &Store,
        kinds: &Kinds,
    ) -> Result<Self, Error> {
        let name = &population.name;
        let own = store.changes()?.into_iter().filter(|change| change.population == *name);
        let changes: BTreeMap<_, _> = own.map(|change| (change.generation, change.search)).collect();
        let all = changes.values().flat_map(Map::clone).collect();
        let built = population.changed_search(&run.condition.settings.populations[name].search, &all, kinds);
        let (kind, settings) = built.map_err(|fault| store.damaged(fault))?;
        let search = kind.start(population.size);
        let mut evolution = Self {
            run,
            population,
            search,
            settings,
            changes,
            wished: Map::new(),
            living: BTreeMap::new(),
            forerunner: None,
        };
        if store.last(name)?.is_some() {
            let (checkpoint, genetics) = (store.checkpoint(name)?, population.breed.genetics());

            evolution.search.restore(&checkpoint.state, genetics).map_err(|fault| store.damaged(fault))?;

            evolution.living = checkpoint.living;
        }
        Ok(evolution)
    }

    /// Makes and stores the changes that are due before a generation: the study's, and those `steered` that would
    /// make a difference. A steered one that the search refuses is left unmade.
    pub(crate) fn adjust(
        &mut self,
        generation: u32,
        steered: Option<&Map<String, Value>>,
        store: &Store,
        kinds: &Kinds,
    ) -> Result<(), Error> {
        let (name, run) = (&self.population.name, self.run);
        let made = self.changes.get(&generation).cloned().unwrap_or_default();
        let steered =
            steered.filter(|values| self.population.changed_search(&self.settings, values, kinds).is_ok());
        let wished = std::mem::replace(&mut self.wished, steered.cloned().unwrap_or_default());
        let is_new = |(key, value): &(String, Value)| {
            wished.get(key) != Some(value) && crate::worded(&self.settings[key]) != crate::worded(value)
        };
        let planned = run.changes().filter(|it| it.generation == generation && it.population == *name);
        let mut values = made.clone();
        values.extend(steered.cloned().into_iter().flatten().filter(is_new));
        values.extend(planned.flat_map(|change| change.search.clone()));
        if values == made {
            return Ok(());
        }
        let refusal =
            |fault| Error::Input(format!("the change to \"{name}\" at generation {generation}: {fault}"));
        let (kind, settings) =
            self.population.changed_search(&self.settings, &values, kinds).map_err(refusal)?;
        store.set_change(name, generation, &values)?;
        let (genetics, mut search) = (self.population.breed.genetics(), kind.start(self.population.size));
        search.restore(&self.search.save(genetics), genetics).map_err(|fault| store.damaged(fault))?;
        (self.search, self.settings) = (search, settings);
        self.changes.insert(generation, values);
        Ok(())
    }

    /// If a chain's next motion begins with this generation, the search starts afresh.
    pub(crate) fn turn_to_next_motion(
        &mut self,
        generation: u32,
        store: &Store,
        kinds: &Kinds,
    ) -> Result<(), Error> {
        let motions = self.run.condition.world.motions();
        self.forerunner = None;
        if motions.iter().skip(1).any(|motion| motion.generation == generation) {
            let best = self.kept().into_iter().rev().max_by(|a, b| a.score.total_cmp(&b.score));
            let best =
                best.ok_or_else(|| Error::Failed("a chain needs a search that keeps its best".into()))?;
            self.forerunner = Some(best.learned.as_ref().unwrap_or(&best.genome).clone());
            let built = self.population.changed_search(&self.settings, &Map::new(), kinds);
            self.search = built.map_err(|fault| store.damaged(fault))?.0.start(self.population.size);
        }
        Ok(())
    }

    fn seed(&self, purpose: &str, generation: u32) -> Seed {
        self.run.seed().name(purpose).name(&self.population.name).number(generation.into())
    }

    /// Those that its search holds.
    pub(crate) fn kept(&self) -> Vec<&Member> {
        self.search.kept()
    }

    /// Breeds the next generation, which is the one with this number.
    pub(crate) fn breed(&self, generation: u32) -> Litter {
        let begun =
            self.run.condition.world.motions().iter().filter(|it| it.generation <= generation).count();
        let forerunner = self.forerunner.as_ref().or_else(|| Some(&self.kept().first()?.genome));
        let one_body = self.population.one_body(self.run.seed());
        let genetics = one_body.as_ref().map_or(self.population.breed.genetics(), |it| it);
        // Founders but the first may have other bodies.
        let stock = &self.population.stock
            [..self.population.stock.len().min(if one_body.is_some() { 1 } else { usize::MAX })];
        let mut nursery = Nursery::new(genetics, self.seed("breeding", generation))
            .of_generation(generation)
            .with_prelude(forerunner.zip(begun.checked_sub(1).filter(|&earlier| earlier > 0)))
            .stocked_with(if generation == 1 { stock } else { &[] });
        Litter { genomes: self.search.ask(&mut nursery), rejections: nursery.rejections().clone() }
    }

    /// Tells the search how a brood did, and returns all that is to be stored.
    pub(crate) fn conclude(
        &mut self,
        brood: &Brood,
        assessments: Vec<Assessment>,
        before: Option<&Statistics>,
        referee: &Referee,
    ) -> Result<Generation, Error> {
        let (mut census, genetics) = (Census::new(brood, assessments), self.population.breed.genetics());
        let (scored, mut latest) = (census.members(), self.living.clone());
        latest.extend(scored.iter().filter_map(|member| Some((member.genome.pedigree.id?, member.score))));
        let mut stream = self.seed("telling", brood.generation).stream();
        self.search.tell(scored, genetics, &mut stream);
        if let Some(id) = self.search.champion() {
            census.crown(id);
        }
        census.look_for_target(referee)?;

        let kept =
            self.kept().into_iter().filter_map(|member| member.genome.pedigree.id).chain([census.champion()]);
        let living: BTreeMap<u64, f64> = kept.filter_map(|id| Some((id, *latest.get(&id)?))).collect();
        let formerly = std::mem::replace(&mut self.living, living.clone());
        let has_snapshot = self.run.condition.settings.records.has_snapshot(brood.generation);
        Ok(Generation {
            statistics: census.statistics(before, &latest),
            scores: census.ranked_scores(),
            failures: census.failures(),
            top: census.top(self.run.condition.settings.champions.top as usize),
            heirs: census.individuals(|id| living.contains_key(&id) && !formerly.contains_key(&id)),
            dead: formerly.keys().copied().filter(|id| !living.contains_key(id)).collect(),
            snapshot: census.individuals(|_| has_snapshot),
            checkpoint: Checkpoint {
                population: self.population.name.clone(),
                generation: brood.generation,
                schedule: census.champions_schedule(),
                state: self.search.save(genetics),
                living,
            },
        })
    }
}
