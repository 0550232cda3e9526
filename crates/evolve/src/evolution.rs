//! One population's progress through the generations.

use std::collections::BTreeMap;

use base::{DynEncoding, Genome, Operator, Pedigree, Stream};
use environment::{Abort, Interrupt};
use search::{Member, OffspringFactory, Search};

use crate::curriculum::Series;
use crate::summary::GenerationSummary;
use crate::{
    Assessment, Checkpoint, Driver, EvaluationBatch, Executor, Generation, Offspring, Population, RunContext,
    Statistics,
};

/// One population of a run that is under way. Each generation is a call of `begin` and of `ask`, the evaluation of the
/// offspring, and a call of `tell`.
pub struct Evolution<'a> {
    run: RunContext<'a>,
    population: &'a Population,
    driver: Driver,
    search: Box<dyn Search>,
    /// The latest score of each individual that the search keeps, and of the champion, by id.
    living: BTreeMap<u64, f64>,
    /// In the first generation of a curriculum's new stage: the best genome of the last stage.
    last_stage_best: Option<Genome>,
}

impl<'a> Evolution<'a> {
    /// A population before its first generation, or as a checkpoint left it. An error says how the checkpoint is damaged.
    pub fn new(
        run: RunContext<'a>,
        population: &'a Population,
        driver: Driver,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Self, String> {
        let mut search = driver.start(population.size);
        checkpoint.iter().try_for_each(|it| search.restore(&it.state, &*population.encoding))?;
        let living = checkpoint.map(|it| it.living).unwrap_or_default();
        Ok(Self { run, population, driver, search, living, last_stage_best: None })
    }

    /// Goes on with the same individuals under a search that has other settings.
    pub fn change_driver(&mut self, driver: Driver) -> Result<(), String> {
        let (encoding, mut search) = (&*self.population.encoding, driver.start(self.population.size));
        search.restore(&self.search.save(encoding), encoding)?;
        (self.driver, self.search) = (driver, search);
        Ok(())
    }

    /// The individuals that the search keeps.
    pub fn kept(&self) -> Vec<&Member> {
        self.search.kept()
    }

    /// Readies the population for a generation. If a new stage of the curriculum begins, the search starts afresh.
    pub fn begin(&mut self, generation: u32) -> Result<(), Interrupt> {
        self.last_stage_best = None;
        if self.run.world.info.curriculum.stages.iter().skip(1).any(|stage| stage.generation == generation) {
            let best = self.kept().into_iter().rev().max_by(|a, b| a.score.total_cmp(&b.score));
            let best = best.ok_or_else(|| Abort::new("a chain needs a search that keeps its best"))?;
            self.last_stage_best = Some(best.learned.as_ref().unwrap_or(&best.genome).clone());
            self.search = self.driver.start(self.population.size);
        }
        Ok(())
    }

    /// Asks the search for the genomes of the generation that has begun.
    pub fn ask(&self, generation: u32) -> Offspring {
        let Self { run, population, .. } = self;
        let model = || population.founder(run.seed.name("body").name(&population.name));
        let one_body = population.keeps_one_body.then(|| population.with_body_of(model()));
        let encoding: &dyn DynEncoding = one_body.as_ref().map_or(&*population.encoding, |it| it);
        let founders = match &population.founders[..] {
            _ if generation > 1 => &[],
            // Saved founders after the first may have other bodies.
            [first, ..] if one_body.is_some() => std::slice::from_ref(first),
            all => all,
        };

        // After the first stage, a founder inherits the brains of the earlier stages.
        let begun = run.world.info.curriculum.stages.iter().filter(|it| it.generation <= generation).count();
        let parent = self.last_stage_best.as_ref().or_else(|| Some(&self.kept().first()?.genome));
        let extend = parent.filter(|_| begun > 1).map(|parent| {
            move |stream: &mut Stream| Series::extended(parent, begun, generation, encoding, stream)
        });
        let renew = (population.has_new_brains && !founders.is_empty()).then_some(|stream: &mut Stream| {
            encoding.with_new_brain(&founders[stream.below(founders.len())], stream)
        });

        let mut factory = OffspringFactory::new(encoding, run.seed_for("breeding", population, generation))
            .of_generation(generation)
            .with_initialiser(extend.as_ref().map(|it| it as _).or(renew.as_ref().map(|it| it as _)))
            .with_founders(founders);
        let mut genomes = self.search.ask(&mut factory);
        if population.learning.is_once_only() {
            let is_new = |it: Pedigree| it.id.map(OffspringFactory::birth_of) == Some(generation);
            let is_child = |it: Pedigree| is_new(it) && it.operator != Operator::Loaded;
            genomes
                .iter_mut()
                .filter(|it| is_child(it.pedigree))
                .for_each(|it| *it = encoding.reweighted(it, &[]));
        }
        Offspring { genomes, rejections: factory.rejections().clone() }
    }

    /// Tells the search a batch's scores, and returns the rows to store: the `top` few genomes and, if the generation
    /// `has_snapshot`, every genome. `before` has the statistics of the last generation.
    pub fn tell(
        &mut self,
        batch: &EvaluationBatch,
        assessments: Vec<Assessment>,
        before: Option<&Statistics>,
        (top, has_snapshot): (usize, bool),
        executor: &Executor,
    ) -> Result<Generation, Interrupt> {
        let encoding = &*self.population.encoding;
        let mut summary = GenerationSummary::new(batch, assessments);
        let (scored, mut latest) = (summary.members(), self.living.clone());
        latest.extend(scored.iter().filter_map(|member| Some((member.genome.pedigree.id?, member.score))));
        let mut stream = self.run.seed_for("telling", self.population, batch.generation).stream();
        self.search.tell(scored, encoding, &mut stream);
        if let Some(id) = self.search.champion() {
            summary.set_champion(id);
        }
        summary.look_for_target(executor)?;

        let kept = self.kept().into_iter().filter_map(|member| member.genome.pedigree.id);
        let ids = kept.chain([summary.champion().id]);
        let living: BTreeMap<u64, f64> = ids.filter_map(|id| Some((id, *latest.get(&id)?))).collect();
        let formerly = std::mem::replace(&mut self.living, living.clone());
        Ok(Generation {
            statistics: summary.statistics(before, &latest),
            scores: summary.ranked_scores(),
            failures: summary.failures(),
            top: summary.top(top),
            ancestors: summary.individuals(|id| living.contains_key(&id) && !formerly.contains_key(&id)),
            dead: formerly.keys().copied().filter(|id| !living.contains_key(id)).collect(),
            snapshot: summary.individuals(|_| has_snapshot),
            checkpoint: Checkpoint {
                population: self.population.name.clone(),
                generation: batch.generation,
                schedule: summary.champions_schedule(),
                state: self.search.save(encoding),
                living,
            },
        })
    }
}
