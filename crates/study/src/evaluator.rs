//! Scores the genomes of an external optimiser, as a study would score its own.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use base::Genome;
use brain::program::{Operator, Vocabulary};
use config::{Champion, Kinds, Run, Study};
use environment::Interrupt;
use evolve::{
    Entry, Evaluation, Floor, Participant, Population, RunControl, TrialRunner, curriculum, duels,
    for_each_group,
};
use serde_json::{Value, json};

/// Scores genomes of one population in its world, under the conditions of the population's last generation.
pub struct Evaluator<'a> {
    study: &'a Study,
    kinds: &'a Kinds,
    run: Run<'a>,
    population: &'a Population,
    /// If a genome is nothing but program trees: how many a brain has, and what the trees call the sensors.
    trees: Option<(usize, Vocabulary)>,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the condition and the population at these indices.
    pub fn new(study: &'a Study, kinds: &'a Kinds, condition: usize, population: usize) -> Self {
        let run = Run { condition: &study.conditions[condition], replicate: 1 };
        let population = &run.condition.populations[population];
        let robot = population.example_robot();
        let (sensors, effectors) = (robot.body.sensor_names(), robot.body.effector_names());
        let has_trees = robot.brain.as_ref().is_some_and(|it| !it.listing(&sensors, &effectors).is_empty());
        let trees = (has_trees && population.encoding.has_one_body)
            .then(|| (robot.body.ports().effectors, Vocabulary::of(&sensors)));
        Self { study, kinds, run, population, trees }
    }

    /// All that an external optimiser needs to know, as JSON.
    pub fn description(&self) -> Value {
        let (robot, settings) = (self.population.example_robot(), &self.run.condition.settings);
        let operators = Operator::ALL.map(|it| (it.symbol().to_owned(), json!(it.arity())));
        json!({
            "sensors": Vocabulary::of(&robot.body.sensor_names()).names(),
            "effectors": robot.body.effector_names(),
            "operators": serde_json::Map::from_iter(operators),
            "brain": settings.populations[&self.population.name].brain,
            "fitness": settings.world["fitness"],
            "worst_score": Floor::for_outsiders(&self.run.condition.world).value(),
            "genome": self.population.encoding.write(&self.population.example),
        })
    }

    /// Reads a genome as JSON, or as S-expressions: a tree for each effector, and in a chain for each motion in turn.
    pub fn read(&self, text: &str) -> Result<Genome, String> {
        if text.trim_start().starts_with('{') {
            let genes = serde_json::from_str(text).map_err(|error| format!("this is not JSON: {error}"))?;
            return self.population.encoding.read(&genes);
        }
        let no_trees =
            "this study's genomes are not trees; send one as JSON, like that which \"describe\" gives";
        let (count, vocabulary) = self.trees.as_ref().ok_or(no_trees)?;
        let trees = vocabulary.parse(text)?;
        let (given, stages) = (trees.len(), &self.run.condition.world.info.curriculum.stages);
        let genes = match stages.iter().filter(|it| it.generation <= self.population.generations).count() {
            0 => json!({ "trees": trees }),
            begun if given != begun * count => {
                return Err(format!(
                    "this chain needs {count} trees for each of {begun} motions, not {given}"
                ));
            }
            _ => json!({ "motions": Vec::from_iter(trees.chunks(*count).map(|it| json!({ "trees": it }))) }),
        };
        self.population.encoding.read(&genes)
    }

    /// Evaluates some genomes on the present thread pool, unless `stop` is set. Each plays the starts of a replicate, alone or
    /// against each opponent in turn. A robot that fails all its trials gets the `worst_score` of [`Self::description`].
    pub fn evaluate(
        &self,
        genomes: &[Genome],
        replicate: u32,
        opponents: &[Participant],
        stop: &AtomicBool,
    ) -> Result<Vec<Evaluation>, Interrupt> {
        let (world, generation) = (&self.run.condition.world, self.population.generations);
        let starts = Run { replicate, ..self.run }.context().starts(generation);
        let trials = curriculum::trials(world, starts, generation, opponents.is_empty());
        let (control, bouts) = (RunControl::new(stop), duels(opponents.len()));
        let runner = TrialRunner::new(world).controlled_by(&control);

        let entry = |(label, genome)| Entry {
            label,
            genome: (genome, &self.population.encoding),
            class: Some(0),
            tries: 1,
        };
        let entries = Vec::from_iter(genomes.iter().enumerate().map(entry));
        let evaluations = Vec::from_iter(genomes.iter().map(|_| OnceLock::new()));
        for_each_group(world, &entries, rayon::current_num_threads(), |group| {
            control.check()?;
            let develop =
                |&index: &usize| Participant::new(world, &self.population.encoding, &genomes[index]);
            let robots = Vec::from_iter(group.iter().map(develop));
            let seated = Vec::from_iter(robots.iter().map(|robot| (robot, &bouts[..])));
            for (index, results) in
                group.into_iter().zip(runner.evaluate_all(&seated, |it| &opponents[it], &trials)?)
            {
                let floor = Floor::for_outsiders(world).lowered(&results);
                evaluations[index].get_or_init(|| Evaluation::of(world, &results, floor));
            }
            Ok::<_, Interrupt>(())
        })?;
        Ok(evaluations.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// Scores a genome alone, and returns a champion's file for it, on one line.
    pub fn champion(&self, genome: &Genome, replicate: u32) -> Result<String, Interrupt> {
        let Self { study, kinds, population, .. } = *self;
        let run = Run { replicate, ..self.run };
        Ok(Champion::alone(study, run, population, population.generations, genome, kinds)?.write_compact())
    }
}
