//! A new generation, and the evaluation of each of its robots.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use base::{Genome, Outcome, Rejection};
use environment::{Fingerprint, Interrupt};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::group::Entry;
use crate::{Executor, Pairings, Participant, Population, RunContext, Scorecard};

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
    /// The best score so far at each of the learner's [marks](search::Learning::marks), if the robot has learned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) curve: Vec<f64>,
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

    /// Evaluates a group of the genomes, by their indices, and lets their robots learn. Groups may be assessed on any thread,
    /// in any order.
    fn assess(&self, group: &[usize]) -> Result<Vec<(usize, Assessment)>, Interrupt> {
        let Self { run, population, offspring, pairings, .. } = self;
        let fresh = Vec::from_iter(group.iter().map(|_| OnceCell::new()));
        let robots = Vec::from_iter(group.iter().zip(&fresh).map(|(&index, fresh)| {
            let develop = || Participant::member(run.world, population, &offspring.genomes[index]);
            (index, pairings.shared_participant(index).unwrap_or_else(|| fresh.get_or_init(develop)))
        }));
        let first_try = |(&(index, own), scorecard): (&(usize, &Participant), _)| {
            let assessment = Assessment {
                scorecard,
                body: own.robot.as_ref().ok().map(|robot| robot.body.fingerprint()),
                learned: None,
                before_learning: None,
                curve: Vec::new(),
                practice: Vec::new(),
                is_noisy: pairings.is_noisy_for(own)
                    || (population.learns() && !population.learning.is_kept()),
            };
            (index, assessment)
        };
        let mut assessments = Vec::from_iter(robots.iter().zip(pairings.play(&robots)?).map(first_try));
        if population.learns() {
            self.learn(&mut assessments)?;
        }
        Ok(assessments)
    }
}

/// The index of a batch among the batches of its generation, and the index of a genome in that batch.
pub type Candidate = (usize, usize);

impl Executor<'_> {
    /// Assesses some candidates from the `batches` of one generation on the pool, and reports each as soon as its group is done.
    pub fn assess(
        &self,
        batches: &[EvaluationBatch],
        candidates: &[Candidate],
        report: impl Fn(Candidate, Assessment) + Sync,
    ) -> Result<(), Interrupt> {
        let Some(world) = batches.first().map(|batch| batch.run.world) else { return Ok(()) };
        let entry = |&label @ (batch, index): &Candidate| {
            let EvaluationBatch { population, offspring, pairings, .. } = &batches[batch];
            let genome = (&offspring.genomes[index], &population.encoding);
            // Robots that meet each other share their bouts, so each must be free to wait for another.
            // PPO plays one robot's episodes together.
            let is_alone = pairings.is_mutual || population.is_trained_by_ppo();
            Entry { label, genome, class: (!is_alone).then_some(batch), tries: population.tries() }
        };
        self.for_each_group(world, &Vec::from_iter(candidates.iter().map(entry)), |group| {
            let ((batch, _), indices) = (group[0], Vec::from_iter(group.iter().map(|&(_, index)| index)));
            batches[batch].assess(&indices)?.into_iter().for_each(|(index, it)| report((batch, index), it));
            Ok(())
        })
    }
}
