//! Scores the genomes of an optimiser outside, as a study would score its own.

use std::sync::atomic::AtomicBool;

use base::Genome;
use brain::program::{Operator, Vocabulary};
use config::{Champion, Kinds, Run, Study};
use environment::{Interrupt, Robot};
use evolve::{Evaluation, Floor, Participant, Population, RunControl, TrialRunner, curriculum, duels};
use serde_json::{Value, json};

/// A population's body and brain in their world. Robots meet what its last generation would.
pub struct Evaluator<'a> {
    study: &'a Study,
    kinds: &'a Kinds,
    run: Run<'a>,
    population: &'a Population,
    /// If a genome is nothing but trees: how many a brain has, and what they call the sensors.
    trees: Option<(usize, Vocabulary)>,
}

impl<'a> Evaluator<'a> {
    /// For the condition and the population in these places.
    pub fn new(study: &'a Study, kinds: &'a Kinds, condition: usize, population: usize) -> Self {
        let run = Run { condition: &study.conditions[condition], replicate: 1 };
        let population = &run.condition.populations[population];
        let (robot, sensors) = (population.example_robot(), |robot: &Robot| robot.body.sensor_names());
        let has_trees = robot
            .brain
            .as_ref()
            .is_some_and(|it| !it.listing(&sensors(&robot), &robot.body.effector_names()).is_empty());
        let trees = (has_trees && population.encoding.has_one_body)
            .then(|| (robot.body.ports().effectors, Vocabulary::of(&sensors(&robot))));
        Self { study, kinds, run, population, trees }
    }

    /// All that an optimiser needs to know.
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
        let genes = if text.trim_start().starts_with('{') {
            serde_json::from_str(text).map_err(|error| format!("this is not JSON: {error}"))?
        } else {
            let no_trees =
                "this study's genomes are not trees; send one as JSON, like that which \"describe\" gives";
            let (count, vocabulary) = self.trees.as_ref().ok_or(no_trees)?;
            let trees = vocabulary.parse(text)?;
            let motions = &self.run.condition.world.info.curriculum.stages;
            match motions.iter().filter(|it| it.generation <= self.population.generations).count() {
                0 => json!({ "trees": trees }),
                played if trees.len() != played * count => {
                    return Err(format!(
                        "this chain needs {count} trees for each of {played} motions, not {}",
                        trees.len()
                    ));
                }
                _ => {
                    json!({ "motions": Vec::from_iter(trees.chunks(*count).map(|it| json!({ "trees": it }))) })
                }
            }
        };
        self.population.encoding.read(&genes)
    }

    /// Evaluates a genome on the starts of a replicate, alone or against each opponent in turn, unless `stop` is set. A robot
    /// that fails all its trials gets the `worst_score` of [`Self::description`].
    pub fn evaluate(
        &self,
        genome: &Genome,
        replicate: u32,
        opponents: &[Participant],
        stop: &AtomicBool,
    ) -> Result<Evaluation, Interrupt> {
        let (world, generation, control) =
            (&self.run.condition.world, self.population.generations, RunControl::new(stop));
        control.check()?;
        let starts = self.replicate(replicate).context().starts(generation);
        let trials = curriculum::trials(world, starts, generation, opponents.is_empty());
        let (own, runner) = (
            Participant::new(world, &self.population.encoding, genome),
            TrialRunner::new(world).controlled_by(&control),
        );
        let results = runner.evaluate(&own, |it| &opponents[it], &duels(opponents.len()), &trials)?;
        Ok(Evaluation::of(world, &results, Floor::for_outsiders(world).lowered(&results)))
    }

    /// A champion's file for a genome, scored alone, on one line.
    pub fn champion(&self, genome: &Genome, replicate: u32) -> Result<String, Interrupt> {
        let Self { study, kinds, population, .. } = *self;
        Ok(Champion::alone(
            study,
            self.replicate(replicate),
            population,
            population.generations,
            genome,
            kinds,
        )?
        .write_compact())
    }

    fn replicate(&self, replicate: u32) -> Run<'a> {
        Run { replicate, ..self.run }
    }
}
