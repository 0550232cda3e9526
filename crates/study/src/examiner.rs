//! Scores the genomes of an optimiser outside, as a study would score its own.

use std::sync::atomic::{AtomicBool, Ordering};

use base::{Formula, Genome, Outcome};
use brain::program::{Operator, Vocabulary};
use serde_json::{Value, json};

use crate::floor::Floor;
use crate::trial::{self, Entry, Evaluation};
use crate::{Champion, Kinds, Population, Run, Study};

/// A population's body and brain in their world. Robots meet what its last generation would.
pub struct Examiner<'a> {
    study: &'a Study,
    kinds: &'a Kinds,
    run: Run<'a>,
    population: &'a Population,
    /// If a genome is nothing but trees: how many a brain has, and what they call the sensors.
    trees: Option<(usize, Vocabulary)>,
}

/// What a genome's trials came to.
pub struct Grade {
    /// A robot that fails all its trials gets the `worst_score` of [`Examiner::description`].
    pub score: f64,
    /// The means over the trials that ran to their end; empty if none did.
    pub measures: Vec<f64>,
    /// A word for the first failure of a trial.
    pub failure: Option<&'static str>,
}

impl Grade {
    /// The value of one of [`Examiner::formula`]. As for a search, a robot that has failed a trial has none.
    pub fn value(&self, formula: &Formula) -> Option<f64> {
        let is_sound = self.failure.is_none() && !self.measures.is_empty();
        is_sound.then(|| formula.value(&[&self.measures[..], &[self.score]].concat()))?
    }
}

impl<'a> Examiner<'a> {
    /// For the condition and the population in these places.
    pub fn new(study: &'a Study, kinds: &'a Kinds, condition: usize, population: usize) -> Self {
        let run = Run { condition: &study.conditions[condition], replicate: 1 };
        let population = &run.condition.populations[population];
        let (example, robot) = population.specimen();
        let genes = population.breed.genetics().write(example);
        let has_trees = ["/trees", "/motions/0/trees"].iter().any(|it| genes.pointer(it).is_some());
        let trees = has_trees
            .then(|| (robot.chassis.effector_names().len(), Vocabulary::of(&robot.chassis.sensor_names())));
        Self { study, kinds, run, population, trees }
    }

    /// All that an optimiser needs to know.
    pub fn description(&self) -> Value {
        let ((example, robot), settings) = (self.population.specimen(), &self.run.condition.settings);
        let operators = Operator::ALL.map(|it| (it.symbol().to_owned(), json!(it.arity())));
        json!({
            "sensors": Vocabulary::of(&robot.chassis.sensor_names()).names(),
            "effectors": robot.chassis.effector_names(),
            "operators": serde_json::Map::from_iter(operators),
            "brain": settings.populations[&self.population.name].brain,
            "fitness": settings.world["fitness"],
            "worst_score": Floor::for_outsiders(&*self.run.condition.world).value(),
            "genome": self.population.breed.genetics().write(example),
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
            let motions = self.run.condition.world.motions();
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
        self.population.breed.genetics().read(&genes)
    }

    /// Reads a formula over the world's measures and the score.
    pub fn formula(&self, text: &str) -> Result<Formula, String> {
        let measures = self.run.condition.world.measures().iter().map(|measure| measure.name);
        Formula::parse(text, &Vec::from_iter(measures.chain(["score"])))
    }

    /// Plays the trials of an evaluation on the starts of a replicate, alone or against each opponent in turn. There is no
    /// grade if it is told to stop.
    pub fn grade(
        &self,
        genome: &Genome,
        replicate: u32,
        opponents: &[Entry],
        stop: &AtomicBool,
    ) -> Option<Grade> {
        let may_go_on = || if stop.load(Ordering::Relaxed) { Err(()) } else { Ok(()) };
        may_go_on().ok()?;
        let (world, generation) = (&*self.run.condition.world, self.population.generations);
        let seed = self.replicate(replicate).starts(generation);
        let (own, mut standings) = (trial::enter(world, &self.population.breed, genome), Vec::new());
        for round in 0..opponents.len().max(1) {
            let entries: Vec<&Entry> = std::iter::once(&own).chain(opponents.get(round)).collect();
            for trial in trial::of_generation(world, seed, generation, opponents.is_empty()) {
                standings.push(trial::play_while(world, &entries, trial, may_go_on).ok()?.swap_remove(0));
            }
        }
        let Evaluation { score, measures } =
            Evaluation::of(world, &standings, Floor::for_outsiders(world).lowered(&standings));
        let failures = standings.iter().map(|it| it.outcome).filter(|it| matches!(it, Outcome::Failed(_)));
        Some(Grade { score, measures, failure: failures.filter_map(Outcome::cause).next() })
    }

    /// Its score alone.
    pub fn score(&self, genome: &Genome, replicate: u32) -> f64 {
        self.grade(genome, replicate, &[], &AtomicBool::new(false)).expect("nothing tells it to stop").score
    }

    /// A champion's file, scored alone, on one line.
    pub fn champion(&self, genome: &Genome, replicate: u32) -> String {
        let Self { study, kinds, population, .. } = *self;
        Champion::alone(study, self.replicate(replicate), population, population.generations, genome, kinds)
            .line()
    }

    fn replicate(&self, replicate: u32) -> Run<'a> {
        Run { replicate, ..self.run }
    }
}
