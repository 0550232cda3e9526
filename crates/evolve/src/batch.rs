//! A new generation, and the evaluation of each of its robots.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use base::{DynEncoding, Genome, Outcome, Rejection, Seed};
use environment::{Environment, Fingerprint, Interrupt};
use search::Learner;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::group::Entry;
use crate::{Executor, Floor, Pairings, Participant, Population, RunContext, Scorecard};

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
                practice: Vec::new(),
                is_noisy: pairings.is_noisy_for(own)
                    || (population.learns() && !population.learning.inherited),
            };
            (index, assessment)
        };
        let mut assessments = Vec::from_iter(robots.iter().zip(pairings.play(&robots)?).map(first_try));
        if population.learns() {
            self.learn(&mut assessments)?;
        }
        Ok(assessments)
    }

    /// Has each robot's learner try other brains in the same bouts, and keeps the best.
    fn learn(&self, assessments: &mut [(usize, Assessment)]) -> Result<(), Interrupt> {
        let Self { run, population, pairings, .. } = self;
        let (world, encoding) = (run.world, &*population.encoding);
        let seed = run.seed_for("learning", population, self.generation);
        let start = |&(index, _): &(usize, _)| {
            let best = self.offspring.genomes[index].clone();
            Pupil {
                learner: population.learning.kind.start(&best, encoding),
                best,
                seed: seed.number(index as u64),
            }
        };
        let mut pupils = Vec::from_iter(assessments.iter().map(start));
        for step in 1..population.tries() {
            let ask = |it: &mut Pupil| it.learner.ask(&it.best, encoding, &mut it.seed.number(step).stream());
            let tried = Vec::from_iter(pupils.iter_mut().map(ask));
            let robots =
                Vec::from_iter(tried.iter().map(|genome| Participant::member(world, population, genome)));
            let bouts = assessments.iter().map(|it| it.1.scorecard.bouts.clone());
            let scorecards = pairings.play_on(&pairings.trials, robots.iter().zip(bouts).collect())?;
            for ((pupil, (_, assessment)), attempt) in
                pupils.iter_mut().zip(&mut *assessments).zip(tried.into_iter().zip(scorecards))
            {
                pupil.tell(world, encoding, attempt, assessment);
            }
        }
        Ok(())
    }
}

/// A robot that is learning.
struct Pupil {
    learner: Box<dyn Learner>,
    best: Genome,
    seed: Seed,
}

impl Pupil {
    /// Tells the learner how a try went, and keeps the try if it is the best so far.
    fn tell(
        &mut self,
        world: &Environment,
        encoding: &dyn DynEncoding,
        (tried, mut scorecard): (Genome, Scorecard),
        assessment: &mut Assessment,
    ) {
        let score = |scorecard: &Scorecard, floor| scorecard.evaluation(world, floor).score;
        let lone_floor = Floor::for_outsiders(world).lowered(&scorecard.results);
        self.learner.tell(&tried, score(&scorecard, lone_floor), encoding);
        let floor = Floor::under(world, scorecard.results.iter().chain(&assessment.scorecard.results));
        if score(&scorecard, floor) > score(&assessment.scorecard, floor) {
            std::mem::swap(&mut scorecard, &mut assessment.scorecard);
            assessment.before_learning.get_or_insert_with(|| scorecard.clone());
            assessment.learned = Some(encoding.write(&tried));
            self.best = tried;
        }
        assessment.practice.extend(scorecard.results.iter().map(|result| result.outcome));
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
            Entry { label, genome, class: (!pairings.is_mutual).then_some(batch), tries: population.tries() }
        };
        self.for_each_group(world, &Vec::from_iter(candidates.iter().map(entry)), |group| {
            let ((batch, _), indices) = (group[0], Vec::from_iter(group.iter().map(|&(_, index)| index)));
            batches[batch].assess(&indices)?.into_iter().for_each(|(index, it)| report((batch, index), it));
            Ok(())
        })
    }
}
