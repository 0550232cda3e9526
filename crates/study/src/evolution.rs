//! One population's progress through the generations.

use std::collections::BTreeMap;

use base::{Genome, Rejection, Seed};
use body::Fingerprint;
use search::{Nursery, Search};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use world::{Standing, Trial};

use crate::census::Census;
use crate::condition::changed_search;
use crate::referee::Referee;
use crate::store::{Checkpoint, Generation, Statistics, Store};
use crate::trial::{self, Entry};
use crate::{Error, Kinds, Population, Run};

/// The seventh individual to be born in generation 12 has the id 12,000,007.
const IDS_PER_GENERATION: u64 = 1_000_000;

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
    /// The best of the last generation, whom all of the next will meet.
    best: Option<Genome>,
    /// The latest score of each that the search holds, and of the best.
    living: BTreeMap<u64, f64>,
}

/// A generation that has been bred and is yet to be scored.
pub(crate) struct Brood<'a> {
    pub run: Run<'a>,
    pub population: &'a Population,
    pub generation: u32,
    pub genomes: Vec<Genome>,
    pub rejections: BTreeMap<Rejection, u64>,
    opponent: Option<(Genome, Entry)>,
    trials: Vec<Trial>,
}

/// What its trials showed of one genome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Assessment {
    pub standings: Vec<Standing>,
    /// None, if it could not enter.
    pub body: Option<Fingerprint>,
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
        let built = changed_search(&run.condition.settings.populations[name].search, &all, kinds);
        let (kind, settings) = built.map_err(|fault| store.damaged(fault))?;
        let search = kind.start(population.size);
        let mut evolution = Self {
            run,
            population,
            search,
            settings,
            changes,
            wished: Map::new(),
            best: None,
            living: BTreeMap::new(),
        };
        if store.last(name)?.is_some() {
            let (checkpoint, genetics) = (store.checkpoint(name)?, population.breed.genetics());
            let best = genetics.read(&store.top(name, checkpoint.generation)?[0].genome);
            evolution.search.restore(&checkpoint.state, genetics).map_err(|fault| store.damaged(fault))?;
            evolution.best = Some(best.map_err(|fault| store.damaged(fault))?);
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
        let steered = steered.filter(|values| changed_search(&self.settings, values, kinds).is_ok());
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
        let (kind, settings) = changed_search(&self.settings, &values, kinds).map_err(refusal)?;
        store.set_change(name, generation, &values)?;
        let (genetics, mut search) = (self.population.breed.genetics(), kind.start(self.population.size));
        search.restore(&self.search.save(genetics), genetics).map_err(|fault| store.damaged(fault))?;
        (self.search, self.settings) = (search, settings);
        self.changes.insert(generation, values);
        Ok(())
    }

    /// Breeds the next generation, which is the one with this number.
    pub(crate) fn breed(&self, generation: u32) -> Brood<'a> {
        let Self { run, population, .. } = *self;
        let world = &*run.condition.world;
        let seed = run.seed().name("breeding").name(&population.name).number(generation.into());
        let mut nursery = Nursery::new(population.breed.genetics(), seed)
            .numbering_after(u64::from(generation) * IDS_PER_GENERATION)
            .stocked_with(if generation == 1 { &population.stock } else { &[] });
        let genomes = self.search.ask(&mut nursery);

        // The founders have no best yet, so one of them stands in.
        let opponent = world.has_opponent(generation).then(|| self.best.as_ref().unwrap_or(&genomes[0]));
        let opponent =
            opponent.map(|genome| (genome.clone(), trial::enter(world, &population.breed, genome)));
        let trials = world.trials(Seed::new(run.starts(generation).into()), opponent.is_none());
        Brood {
            run,
            population,
            generation,
            genomes,
            rejections: nursery.rejections().clone(),
            opponent,
            trials,
        }
    }

    /// Tells the search how a brood did, and returns all that is to be stored.
    pub(crate) fn conclude(
        &mut self,
        brood: &Brood,
        assessments: Vec<Assessment>,
        before: Option<&Statistics>,
    ) -> Generation {
        let (census, genetics) = (Census::new(brood, assessments), self.population.breed.genetics());
        let scored: Vec<(Genome, f64)> = brood.genomes.iter().cloned().zip(census.scores()).collect();
        let mut latest = self.living.clone();
        latest.extend(scored.iter().filter_map(|(genome, score)| Some((genome.pedigree.id?, *score))));
        self.search.tell(scored);

        let best = self.best.insert(census.best().clone());
        let kept = self.search.kept().into_iter().chain([&*best]).filter_map(|genome| genome.pedigree.id);
        let living: BTreeMap<u64, f64> = kept.filter_map(|id| Some((id, *latest.get(&id)?))).collect();
        let formerly = std::mem::replace(&mut self.living, living.clone());
        let has_snapshot = self.run.condition.settings.records.has_snapshot(brood.generation);
        Generation {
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
                opponent: brood.opponent.as_ref().map_or(Value::Null, |(genome, _)| genetics.write(genome)),
                state: self.search.save(genetics),
                living,
            },
        }
    }
}

impl Brood<'_> {
    /// Those with lower ids were born before.
    pub(crate) fn first_id(&self) -> u64 {
        u64::from(self.generation) * IDS_PER_GENERATION
    }

    /// Plays the trials of the genome in one place.
    pub(crate) fn assess(&self, place: usize, referee: &Referee) -> Result<Assessment, Error> {
        referee.may_go_on()?;
        let world = &*self.run.condition.world;
        let own = trial::enter(world, &self.population.breed, &self.genomes[place]);
        let entries: Vec<_> =
            std::iter::once(&own).chain(self.opponent.iter().map(|(_, entry)| entry)).collect();
        let standings =
            self.trials.iter().map(|&trial| Ok(referee.play(world, &entries, trial)?.swap_remove(0)));
        let body = own.as_ref().ok().map(|entrant| entrant.robot.plan.fingerprint());
        Ok(Assessment { standings: standings.collect::<Result<_, Error>>()?, body })
    }
}
