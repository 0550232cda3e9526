//! Sums up a generation that has been scored, as the rows that are stored of it.

use std::collections::{BTreeMap, BTreeSet};

use base::{ENGINE_REVISION, Failure, Genome, Outcome};
use environment::{Interrupt, TrialResult};
use search::{Member, OffspringFactory, Phase};

use crate::evaluation::mean_measures;
use crate::{
    Assessment, Evaluation, EvaluationBatch, Executor, Failures, Floor, Individual, Ranked, Schedule,
    Scorecard, Scores, Statistics, mean, shown, target,
};

/// Of a genome that was thrown away and drawn again.
const BIRTH: &str = "birth";
const TRIAL: &str = "trial";

pub(crate) struct GenerationSummary<'a> {
    batch: &'a EvaluationBatch<'a>,
    /// In the brood's order.
    robots: Vec<Scored>,
    /// Their places, best first.
    order: Vec<usize>,
    /// The place of the champion, which is the first in that order unless the search knows better.
    champion: usize,
    /// Under all their trials.
    floor: Floor,
    /// The place of the first robot that has reached the target, once that has been looked for.
    first_at_target: Option<usize>,
}

struct Scored {
    /// What its children inherit.
    genome: Genome,
    /// What earned its score, if that is something else.
    learned: Option<Genome>,
    id: u64,
    evaluation: Evaluation,
    assessment: Assessment,
}

impl<'a> GenerationSummary<'a> {
    pub(crate) fn new(batch: &'a EvaluationBatch<'a>, assessments: Vec<Assessment>) -> Self {
        let world = batch.run.world;
        let floor = Floor::under(world, assessments.iter().flat_map(|it| &it.scorecard.results));
        let scored = |(born, assessment): (&Genome, Assessment)| {
            let mut learned = assessment.learned.as_ref().map(|genes| batch.with_genes(born, genes));
            Scored {
                genome: learned
                    .take_if(|_| batch.population.learning.inherited)
                    .unwrap_or_else(|| born.clone()),
                learned,
                id: born.pedigree.id.expect("a search takes its genomes from the factory"),
                evaluation: assessment.scorecard.evaluation(world, floor),
                assessment,
            }
        };
        let members: Vec<Scored> = batch.offspring.genomes.iter().zip(assessments).map(scored).collect();
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by(|&a, &b| {
            let (a, b) = (&members[a], &members[b]);
            let by_score = b.evaluation.score.total_cmp(&a.evaluation.score);
            by_score.then(a.evaluation.failure.is_some().cmp(&b.evaluation.failure.is_some()))
        });
        Self { batch, robots: members, champion: order[0], order, floor, first_at_target: None }
    }

    fn ranked(&self) -> impl Iterator<Item = &Scored> + Clone {
        self.order.iter().map(|&place| &self.robots[place])
    }

    /// The score of the brain that a robot was born with, if its population learns.
    fn before_learning(&self, Scored { evaluation, assessment, .. }: &Scored) -> Option<f64> {
        let score = |first: &Scorecard| {
            first.evaluation(self.batch.run.world, self.floor.lowered(&first.results)).score
        };
        shown(assessment.before_learning.as_ref().map_or(evaluation.score, score))
            .filter(|_| self.batch.population.tries() > 1)
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        let all = self.robots.iter().map(|robot| &robot.assessment);
        all.flat_map(|assessment| {
            assessment
                .scorecard
                .results
                .iter()
                .map(|it| it.outcome)
                .chain(assessment.practice.iter().copied())
        })
    }

    /// What the search is told, in the brood's order.
    pub(crate) fn members(&self) -> Vec<Member> {
        let (world, criteria) = (self.batch.run.world, &self.batch.population.criteria);
        let member = |Scored { genome, learned, evaluation, assessment, .. }: &Scored| {
            let (scorecard, successor) =
                (&assessment.scorecard, self.batch.population.driver.successor(assessment));
            let next = successor.map_or_else(|| genome.clone(), |genes| self.batch.with_genes(genome, genes));
            let mut member = Member::new(next, evaluation.score);
            member.is_sound = evaluation.failure.is_none();
            let values =
                criteria.iter().map(|(_, formula)| evaluation.value(formula).filter(|_| member.is_sound));
            member.criteria = values.collect::<Option<_>>().unwrap_or_default();
            let case = |trials: Vec<TrialResult>| {
                let own = match trials.iter().all(|it| it.outcome == Outcome::Void) {
                    true => evaluation.clone(),
                    false => {
                        scorecard.weighting.evaluation(world, &trials, scorecard.bouts.len(), self.floor)
                    }
                };
                criteria.iter().map(move |(_, formula)| own.value(formula).unwrap_or(f64::MIN))
            };
            if !criteria.is_empty() {
                member.cases =
                    self.batch.pairings.cases(&assessment.scorecard).into_iter().flat_map(case).collect();
            }
            (member.generation, member.learned) = (self.batch.generation, learned.clone());
            member.is_noisy = assessment.is_noisy;
            member.phase =
                if world.has_opponent(self.batch.generation) { Phase::Opposed } else { Phase::Alone };
            member
        };
        self.robots.iter().map(member).collect()
    }

    /// Makes the robot with this id the champion.
    pub(crate) fn crown(&mut self, id: u64) {
        self.champion =
            self.robots.iter().position(|robot| robot.id == id).expect("a champion is of its generation");
    }

    /// Finds the first robot that has reached the target, if there is one. The run then ends, so that robot becomes the
    /// champion unless the champion has reached the target too.
    pub(crate) fn look_for_target(&mut self, executor: &Executor) -> Result<(), Interrupt> {
        let Some(target) = self.batch.run.target else { return Ok(()) };
        // In the brood's order, or a smaller population would seem sooner for its size alone.
        for place in 0..self.robots.len() {
            if self.has_reached(place, target, executor)? {
                self.first_at_target = Some(place);
                if self.champion <= place || !self.has_reached(self.champion, target, executor)? {
                    self.champion = place;
                }
                break;
            }
        }
        Ok(())
    }

    fn has_reached(&self, place: usize, target: f64, executor: &Executor) -> Result<bool, Interrupt> {
        let Scored { genome, learned, evaluation, assessment, .. } = &self.robots[place];
        let is_hit =
            evaluation.score >= target && assessment.scorecard.results.iter().any(TrialResult::is_scored);
        if !is_hit || !assessment.is_noisy {
            return Ok(is_hit);
        }
        let genome = learned.as_ref().unwrap_or(genome);
        target::is_confirmed(self.batch, genome, &assessment.scorecard, target, self.floor, executor)
    }

    /// The id of the champion.
    pub(crate) fn champion(&self) -> u64 {
        self.robots[self.champion].id
    }

    pub(crate) fn champions_schedule(&self) -> Schedule {
        let is_usual = self.floor == Floor::under(self.batch.run.world, []);
        Schedule::of(
            &self.robots[self.champion].assessment.scorecard,
            &self.batch.pairings,
            (!is_usual).then_some(self.floor),
        )
    }

    pub(crate) fn ranked_scores(&self) -> Scores {
        let scores = self.ranked().map(|member| member.evaluation.score).collect();
        Scores { population: self.batch.population.name.clone(), generation: self.batch.generation, scores }
    }

    /// `latest` has the latest score of everyone who may be a parent.
    pub(crate) fn statistics(&self, before: Option<&Statistics>, latest: &BTreeMap<u64, f64>) -> Statistics {
        let (world, Scores { population, generation, scores }) = (self.batch.run.world, self.ranked_scores());
        let size = scores.len();
        let champion = &self.robots[self.champion].evaluation;
        let count =
            |is_one: &dyn Fn(Outcome) -> bool| self.outcomes().filter(|&it| is_one(it)).count() as u64;
        let bodies = || self.robots.iter().filter_map(|member| member.assessment.body.as_ref());
        let measures = self.ranked().map(|member| &member.evaluation.measures[..]);
        Statistics {
            population,
            generation,
            evaluations: before.map_or(0, |it| it.evaluations) + self.batch.population.evaluations(1),
            best: champion.score,
            // A generation has scores for all or for none, and rounding must not make one out of none.
            mean: shown(scores[0]).map_or(scores[0], |_| scores.iter().sum::<f64>() / size as f64),
            median: (scores[(size - 1) / 2] + scores[size / 2]) / 2.0,
            worst: scores[size - 1],
            trials: before.map_or(0, |it| it.trials) + count(&|_| true),
            rejected: self.batch.offspring.rejections.values().sum(),
            unready: count(&|it| matches!(it, Outcome::Failed(why) if why != Failure::Diverged)),
            diverged: count(&|it| it == Outcome::Failed(Failure::Diverged)),
            voided: count(&|it| it == Outcome::Void),
            bodies: bodies().map(|body| &body.exact).collect::<BTreeSet<_>>().len(),
            layouts: bodies().map(|body| &body.layout).collect::<BTreeSet<_>>().len(),
            parent_offspring: self.parent_offspring(latest),
            best_before_learning: self.before_learning(&self.robots[self.champion]),
            mean_before_learning: mean(self.ranked().filter_map(|robot| self.before_learning(robot))),
            to_target: self.first_at_target.map(|place| {
                before.map_or(0, |it| it.evaluations) + (place as u64 + 1) * self.batch.population.tries()
            }),
            best_measures: world.named_measures(&champion.measures),
            mean_measures: world.named_measures(&mean_measures(measures)),
            engine: ENGINE_REVISION,
        }
    }

    /// Pearson's correlation of each newborn's score with the mean of its parents'.
    fn parent_offspring(&self, latest: &BTreeMap<u64, f64>) -> Option<f64> {
        let pair = |member: &Scored| {
            let pedigree = member.genome.pedigree;
            let parents =
                [pedigree.parent, pedigree.mate].into_iter().filter_map(|id| shown(*latest.get(&id?)?));
            Some([mean(parents)?, shown(member.evaluation.score)?])
        };
        let newborn = self
            .robots
            .iter()
            .filter(|member| OffspringFactory::birth_of(member.id) == self.batch.generation);
        let pairs: Vec<[f64; 2]> = newborn.filter_map(pair).collect();
        let means = [mean(pairs.iter().map(|it| it[0]))?, mean(pairs.iter().map(|it| it[1]))?];
        let moment =
            |a: usize, b: usize| pairs.iter().map(|it| (it[a] - means[a]) * (it[b] - means[b])).sum::<f64>();
        let varies = |side: usize| pairs.iter().any(|it| it[side] != pairs[0][side]);
        (pairs.len() > 2 && varies(0) && varies(1))
            .then(|| moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt())
    }

    pub(crate) fn failures(&self) -> Vec<Failures> {
        let mut counts: BTreeMap<_, u64> =
            self.batch.offspring.rejections.iter().map(|(why, &it)| ((BIRTH, why.cause()), it)).collect();
        for cause in self.outcomes().filter_map(Outcome::cause) {
            *counts.entry((TRIAL, cause)).or_default() += 1;
        }
        let row = |((stage, cause), count): ((&str, &str), u64)| Failures {
            population: self.batch.population.name.clone(),
            generation: self.batch.generation,
            stage: stage.into(),
            cause: cause.into(),
            count,
        };
        counts.into_iter().map(row).collect()
    }

    /// The champion, and then the best of the rest.
    pub(crate) fn top(&self, count: usize) -> Vec<Ranked> {
        let row = |(rank, member): (u32, &Scored)| Ranked {
            population: self.batch.population.name.clone(),
            generation: self.batch.generation,
            rank,
            id: member.id,
            score: member.evaluation.score,
            genome: self.batch.population.encoding.write(member.learned.as_ref().unwrap_or(&member.genome)),
        };
        let rest = self.ranked().filter(|robot| robot.id != self.champion());
        (1..).zip([&self.robots[self.champion]].into_iter().chain(rest)).take(count).map(row).collect()
    }

    /// Those whose ids are wanted, best first.
    pub(crate) fn individuals(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Individual> {
        let row =
            |(rank, robot @ Scored { genome, id, evaluation, assessment, .. }): (u32, &Scored)| Individual {
                population: self.batch.population.name.clone(),
                generation: self.batch.generation,
                rank,
                id: *id,
                parent: genome.pedigree.parent,
                mate: genome.pedigree.mate,
                operator: genome.pedigree.operator,
                score: evaluation.score,
                score_before_learning: self.before_learning(robot),
                measures: self.batch.run.world.named_measures(&evaluation.measures),
                body: assessment.body.as_ref().map(|body| body.exact.clone()),
                genome: self.batch.population.encoding.write(genome),
            };
        (1..).zip(self.ranked()).filter(|(_, member)| is_wanted(member.id)).map(row).collect()
    }
}
