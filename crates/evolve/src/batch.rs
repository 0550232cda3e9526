//! A new generation, and the evaluation of each of its robots.

use std::collections::BTreeMap;

use base::{Genome, Outcome, Rejection};
use environment::{Fingerprint, Interrupt};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Floor, Pairings, Participant, Population, RunContext, Scorecard};

/// The genomes that a search has asked to have scored.
pub struct Offspring {
    /// The genomes, in the search's order.
    pub genomes: Vec<Genome>,
    /// How many other genomes could not develop and were replaced, by cause.
    pub rejections: BTreeMap<Rejection, u64>,
}

/// One generation of one population, with each robot's opponents chosen.
#[expect(missing_docs, reason = "the types say it all")]
pub struct EvaluationBatch<'a> {
    pub run: RunContext<'a>,
    pub population: &'a Population,
    pub generation: u32,
    pub offspring: &'a Offspring,
    pub pairings: Pairings<'a>,
}

/// What the trials of one genome showed. It is stored until its generation is complete, and sent between machines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assessment {
    /// The results of the robot's best try.
    #[serde(rename = "record")]
    pub(crate) scorecard: Scorecard,
    /// The robot's body, unless it could not start.
    pub(crate) body: Option<Fingerprint>,
    /// The genes of the best try, unless the first try was the best.
    pub(crate) learned: Option<Value>,
    /// The results of the first try, unless it was the best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) before_learning: Option<Scorecard>,
    /// How the trials of all but the best try ended.
    pub(crate) practice: Vec<Outcome>,
    /// Whether another generation could give the robot another score, by chance in its trials or in its learning.
    pub(crate) is_noisy: bool,
}

impl EvaluationBatch<'_> {
    /// A genome with the pedigree of `original`, and the genes that learning or an ecology has produced.
    pub(crate) fn with_genes(&self, original: &Genome, genes: &Value) -> Genome {
        let mut genome = self.population.encoding.read(genes).expect("these genes were just written");
        genome.pedigree = original.pedigree;
        genome
    }

    /// Evaluates the genome at an index, and lets its robot learn. Genomes may be assessed on any thread, in any order.
    pub fn assess(&self, index: usize) -> Result<Assessment, Interrupt> {
        let Self { run, population, offspring, pairings, .. } = self;
        let mut fresh = None;
        let own = pairings.shared_participant(index).unwrap_or_else(|| {
            fresh.insert(Participant::member(run.world, population, &offspring.genomes[index]))
        });
        let mut assessment = Assessment {
            scorecard: pairings.play(index, own)?,
            body: own.robot.as_ref().ok().map(|robot| robot.body.fingerprint()),
            learned: None,
            before_learning: None,
            practice: Vec::new(),
            is_noisy: pairings.is_noisy_for(own) || (population.learns() && !population.learning.inherited),
        };
        if population.learns() {
            self.learn(index, &mut assessment)?;
        }
        Ok(assessment)
    }

    /// Has the population's learner try other brains in the same bouts, and keeps the best.
    fn learn(&self, index: usize, assessment: &mut Assessment) -> Result<(), Interrupt> {
        let Self { run, population, pairings, .. } = self;
        let (world, encoding) = (run.world, &*population.encoding);
        let seed = run.seed_for("learning", population, self.generation).number(index as u64);
        let score = |scorecard: &Scorecard, floor| scorecard.evaluation(world, floor).score;
        let mut best = self.offspring.genomes[index].clone();
        let mut learner = population.learning.kind.start(&best, encoding);
        for step in 1..population.tries() {
            let tried = learner.ask(&best, encoding, &mut seed.number(step).stream());
            let robot = Participant::member(world, population, &tried);
            let mut scorecard =
                pairings.play_on(&pairings.trials, assessment.scorecard.bouts.clone(), &robot)?;
            let lone_floor = Floor::for_outsiders(world).lowered(&scorecard.results);
            learner.tell(&tried, score(&scorecard, lone_floor), encoding);
            let floor = Floor::under(world, scorecard.results.iter().chain(&assessment.scorecard.results));
            if score(&scorecard, floor) > score(&assessment.scorecard, floor) {
                std::mem::swap(&mut scorecard, &mut assessment.scorecard);
                assessment.before_learning.get_or_insert_with(|| scorecard.clone());
                assessment.learned = Some(encoding.write(&tried));
                best = tried;
            }
            assessment.practice.extend(scorecard.results.iter().map(|result| result.outcome));
        }
        Ok(())
    }
}
