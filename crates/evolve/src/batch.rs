//! A generation that has been bred, and the evaluation of each of its robots.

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
    /// How many others did not develop and were drawn again, by cause.
    pub rejections: BTreeMap<Rejection, u64>,
}

/// One generation of one population, with its bouts drawn.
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
    /// The genes of the best try, if that was not the first.
    pub(crate) learned: Option<Value>,
    /// The results of the first try, if that was not the best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) before_learning: Option<Scorecard>,
    /// How the trials of all but the best try ended.
    pub(crate) practice: Vec<Outcome>,
    /// Whether another generation could give the robot another score, by the luck of its trials or of its learning.
    pub(crate) is_noisy: bool,
}

impl EvaluationBatch<'_> {
    /// The individual that was `born`, with the genes that learning or its world has left it.
    pub(crate) fn with_genes(&self, born: &Genome, genes: &Value) -> Genome {
        let mut genome = self.population.encoding.read(genes).expect("these genes were just written");
        genome.pedigree = born.pedigree;
        genome
    }

    /// Evaluates the genome in one place, and lets its robot learn. It may be called on any thread, in any order.
    pub fn assess(&self, place: usize) -> Result<Assessment, Interrupt> {
        let Self { run, population, offspring, pairings, .. } = self;
        let mut fresh = None;
        let own = pairings.shared_participant(place).unwrap_or_else(|| {
            fresh.insert(Participant::member(run.world, population, &offspring.genomes[place]))
        });
        let mut assessment = Assessment {
            scorecard: pairings.play(place, own)?,
            body: own.robot.as_ref().ok().map(|robot| robot.body.fingerprint()),
            learned: None,
            before_learning: None,
            practice: Vec::new(),
            is_noisy: pairings.is_noisy_for(own)
                || (population.tries() > 1 && !population.learning.inherited),
        };
        if population.tries() > 1 {
            self.learn(place, &mut assessment)?;
        }
        Ok(assessment)
    }

    /// Has the population's learner try other brains in the same bouts, and keeps the best.
    fn learn(&self, place: usize, assessment: &mut Assessment) -> Result<(), Interrupt> {
        let (world, encoding) = (self.run.world, &*self.population.encoding);
        let seed = self.run.seed_for("learning", self.population, self.generation).number(place as u64);
        let mut best = self.offspring.genomes[place].clone();
        let mut learner = self.population.learning.kind.start(&best, encoding);
        for step in 1..self.population.tries() {
            let tried = learner.ask(&best, encoding, &mut seed.number(step).stream());
            let robot = Participant::member(world, self.population, &tried);
            let mut scorecard = self.pairings.play_instead(assessment.scorecard.bouts.clone(), &robot)?;
            let lone_floor = Floor::for_outsiders(world).lowered(&scorecard.results);
            learner.tell(&tried, scorecard.evaluation(world, lone_floor).score, encoding);
            let floor = Floor::under(world, scorecard.results.iter().chain(&assessment.scorecard.results));
            if scorecard.evaluation(world, floor).score > assessment.scorecard.evaluation(world, floor).score
            {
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
