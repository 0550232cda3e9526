//! Sums up a generation that has been scored, as the rows that are stored of it.

use std::collections::{BTreeMap, BTreeSet};

use base::{ENGINE_REVISION, Failure, Genome, Outcome};
use environment::{Interrupt, TrialResult};
use search::{Member, OffspringFactory, Phase};

use crate::evaluation::mean_measures;
use crate::rows::{Failures, Individual, LearningPoint, Ranked, Scores, Statistics};
use crate::{Assessment, Evaluation, EvaluationBatch, Executor, Floor, Schedule, mean, shown, target};

/// The `stage` of a failure when a genome could not develop, and was replaced.
const BIRTH: &str = "birth";
const TRIAL: &str = "trial";

pub(crate) struct GenerationSummary<'a> {
    batch: &'a EvaluationBatch<'a>,
    /// The robots, in the order in which the search asked for them.
    robots: Vec<Scored>,
    /// The robots' indices, best first.
    order: Vec<usize>,
    /// The index of the champion, which has the best score unless the search names another.
    champion: usize,
    /// The floor under all the generation's trials.
    floor: Floor,
    /// The index of the first robot that has reached the target, once `look_for_target` has found one.
    first_at_target: Option<usize>,
}

pub(crate) struct Scored {
    /// The genome that the robot's children inherit.
    genome: Genome,
    /// The genome that earned the score, if the robot learned something that is not inherited.
    learned: Option<Genome>,
    pub id: u64,
    evaluation: Evaluation,
    assessment: Assessment,
}

impl Scored {
    fn scoring_genome(&self) -> &Genome {
        self.learned.as_ref().unwrap_or(&self.genome)
    }
}

impl<'a> GenerationSummary<'a> {
    pub(crate) fn new(batch: &'a EvaluationBatch<'a>, assessments: Vec<Assessment>) -> Self {
        let world = batch.run.world;
        let floor = Floor::under(world, assessments.iter().flat_map(|it| &it.scorecard.results));
        let scored = |(original, assessment): (&Genome, Assessment)| {
            let mut learned = assessment.learned.as_ref().map(|genes| batch.with_genes(original, genes));
            let inherited = learned.take_if(|_| batch.population.learning.is_kept());
            let genome = inherited.unwrap_or_else(|| original.clone());
            let id = original.pedigree.id.expect("a search takes its genomes from the factory");
            Scored {
                genome,
                learned,
                id,
                evaluation: assessment.scorecard.evaluation(world, floor),
                assessment,
            }
        };
        let robots: Vec<Scored> = batch.offspring.genomes.iter().zip(assessments).map(scored).collect();
        let mut order = Vec::from_iter(0..robots.len());
        order.sort_by(|&a, &b| {
            let (a, b) = (&robots[a].evaluation, &robots[b].evaluation);
            b.score.total_cmp(&a.score).then(a.failure.is_some().cmp(&b.failure.is_some()))
        });
        Self { batch, robots, champion: order[0], order, floor, first_at_target: None }
    }

    fn ranked(&self) -> impl Iterator<Item = &Scored> + Clone {
        self.order.iter().map(|&index| &self.robots[index])
    }

    /// The score of the brain that a robot was born with, if its population learns.
    fn before_learning(&self, Scored { evaluation, assessment, .. }: &Scored) -> Option<f64> {
        let (world, first) = (self.batch.run.world, assessment.before_learning.as_ref());
        let score = first.map(|first| first.evaluation(world, self.floor.lowered(&first.results)).score);
        shown(score.unwrap_or(evaluation.score)).filter(|_| self.batch.population.learns())
    }

    /// How the robots that have learned in this generation came on, if any have.
    fn learning_curve(&self) -> Option<Vec<LearningPoint>> {
        let point = |(at, steps): (usize, u64)| {
            let scores = self.robots.iter().filter_map(|robot| shown(*robot.assessment.curve.get(at)?));
            Some(LearningPoint { steps, best: scores.clone().reduce(f64::max)?, mean: mean(scores)? })
        };
        let curve =
            Vec::from_iter(self.batch.population.learning.marks().into_iter().enumerate().filter_map(point));
        Some(curve).filter(|it| !it.is_empty())
    }

    /// How every trial of the generation ended, those of learning included.
    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.robots.iter().flat_map(|Scored { assessment, .. }| {
            let scored = assessment.scorecard.results.iter().map(|result| result.outcome);
            scored.chain(assessment.practice.iter().copied())
        })
    }

    /// The scored robots as the search is told of them, in the order in which it asked for them.
    pub(crate) fn members(&self) -> Vec<Member> {
        let EvaluationBatch { run, population, generation, pairings, .. } = self.batch;
        let (world, criteria) = (run.world, &population.criteria);
        let member = |Scored { genome, learned, evaluation, assessment, .. }: &Scored| {
            let (scorecard, successor) = (&assessment.scorecard, population.driver.successor(assessment));
            let next = successor.map_or_else(|| genome.clone(), |genes| self.batch.with_genes(genome, genes));
            let mut member = Member::new(next, evaluation.score);
            member.is_sound = evaluation.failure.is_none();
            if member.is_sound {
                let values = criteria.iter().map(|(_, formula)| evaluation.value(formula));
                member.criteria = values.collect::<Option<_>>().unwrap_or_default();
            }
            let case = |trials: Vec<TrialResult>| {
                let own = match trials.iter().all(|it| it.outcome == Outcome::Void) {
                    true => evaluation.clone(),
                    false => scorecard.evaluation_of(world, &trials, self.floor),
                };
                criteria.iter().map(move |(_, formula)| own.value(formula).unwrap_or(f64::MIN))
            };
            if !criteria.is_empty() {
                member.cases = pairings.cases(scorecard).into_iter().flat_map(case).collect();
            }
            (member.generation, member.learned) = (*generation, learned.clone());
            member.is_noisy = assessment.is_noisy;
            member.phase = if world.has_opponent(*generation) { Phase::Opposed } else { Phase::Alone };
            member
        };
        self.robots.iter().map(member).collect()
    }

    pub(crate) fn set_champion(&mut self, id: u64) {
        self.champion =
            self.robots.iter().position(|robot| robot.id == id).expect("a champion is of its generation");
    }

    /// Finds the first robot that has reached the target, if there is one. The run then ends, so that robot becomes the
    /// champion unless the champion has reached the target too.
    pub(crate) fn look_for_target(&mut self, executor: &Executor) -> Result<(), Interrupt> {
        let Some(target) = self.batch.run.target else { return Ok(()) };
        // In the order of evaluation, or a smaller population would seem sooner for its size alone.
        for index in 0..self.robots.len() {
            if self.has_reached(index, target, executor)? {
                self.first_at_target = Some(index);
                if self.champion <= index || !self.has_reached(self.champion, target, executor)? {
                    self.champion = index;
                }
                break;
            }
        }
        Ok(())
    }

    fn has_reached(&self, index: usize, target: f64, executor: &Executor) -> Result<bool, Interrupt> {
        let robot @ Scored { evaluation, assessment, .. } = &self.robots[index];
        let scorecard = &assessment.scorecard;
        let is_hit = evaluation.score >= target && scorecard.results.iter().any(TrialResult::is_scored);
        if !is_hit || !assessment.is_noisy {
            return Ok(is_hit);
        }
        target::is_confirmed(self.batch, robot.scoring_genome(), scorecard, target, self.floor, executor)
    }

    pub(crate) fn champion(&self) -> &Scored {
        &self.robots[self.champion]
    }

    pub(crate) fn champions_schedule(&self) -> Schedule {
        let failure_score = Some(self.floor).filter(|&it| it != Floor::under(self.batch.run.world, []));
        Schedule::of(&self.champion().assessment.scorecard, &self.batch.pairings, failure_score)
    }

    pub(crate) fn ranked_scores(&self) -> Scores {
        let scores = self.ranked().map(|robot| robot.evaluation.score).collect();
        Scores { population: self.batch.population.name.clone(), generation: self.batch.generation, scores }
    }

    /// The generation's row of statistics. `latest` has the latest score of every possible parent, by id.
    pub(crate) fn statistics(&self, before: Option<&Statistics>, latest: &BTreeMap<u64, f64>) -> Statistics {
        let (world, Scores { population, generation, scores }) = (self.batch.run.world, self.ranked_scores());
        let (size, champion) = (scores.len(), &self.champion().evaluation);
        let (earlier, tries) = (before.map_or(0, |it| it.evaluations), self.batch.population.tries());
        let count = |test: fn(&Outcome) -> bool| self.outcomes().filter(test).count() as u64;
        let bodies = || self.robots.iter().filter_map(|robot| robot.assessment.body.as_ref());
        let measures = self.ranked().map(|robot| &robot.evaluation.measures[..]);
        Statistics {
            population,
            generation,
            evaluations: earlier + self.batch.population.evaluations(1),
            best: champion.score,
            // A generation has scores for all or for none, and rounding must not make one out of none.
            mean: shown(scores[0]).map_or(scores[0], |_| scores.iter().sum::<f64>() / size as f64),
            median: (scores[(size - 1) / 2] + scores[size / 2]) / 2.0,
            worst: scores[size - 1],
            trials: before.map_or(0, |it| it.trials) + count(|_| true),
            rejected: self.batch.offspring.rejections.values().sum(),
            unready: count(|&it| matches!(it, Outcome::Failed(why) if why != Failure::Diverged)),
            diverged: count(|&it| it == Outcome::Failed(Failure::Diverged)),
            voided: count(|&it| it == Outcome::Void),
            bodies: bodies().map(|body| &body.exact).collect::<BTreeSet<_>>().len(),
            layouts: bodies().map(|body| &body.layout).collect::<BTreeSet<_>>().len(),
            parent_offspring: self.parent_offspring(latest),
            best_before_learning: self.before_learning(self.champion()),
            mean_before_learning: mean(self.ranked().filter_map(|robot| self.before_learning(robot))),
            learning_curve: self.learning_curve(),
            to_target: self.first_at_target.map(|index| earlier + (index as u64 + 1) * tries),
            best_measures: world.named_measures(&champion.measures),
            mean_measures: world.named_measures(&mean_measures(measures)),
            engine: ENGINE_REVISION,
        }
    }

    /// Pearson's correlation of each new child's score with the mean of its parents' scores.
    fn parent_offspring(&self, latest: &BTreeMap<u64, f64>) -> Option<f64> {
        let pair = |Scored { genome, evaluation, .. }: &Scored| {
            let parents = [genome.pedigree.parent, genome.pedigree.mate].into_iter();
            Some([mean(parents.filter_map(|id| shown(*latest.get(&id?)?)))?, shown(evaluation.score)?])
        };
        let is_new = |robot: &&Scored| OffspringFactory::birth_of(robot.id) == self.batch.generation;
        let pairs: Vec<[f64; 2]> = self.robots.iter().filter(is_new).filter_map(pair).collect();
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
        let row = |(rank, robot): (u32, &Scored)| Ranked {
            population: self.batch.population.name.clone(),
            generation: self.batch.generation,
            rank,
            id: robot.id,
            score: robot.evaluation.score,
            genome: self.batch.population.encoding.write(robot.scoring_genome()),
        };
        let rest = self.ranked().filter(|robot| robot.id != self.champion().id);
        (1..).zip([self.champion()].into_iter().chain(rest)).take(count).map(row).collect()
    }

    /// A row for each robot whose id is wanted, best first.
    pub(crate) fn individuals(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Individual> {
        let row = |(rank, robot): (u32, &Scored)| Individual {
            population: self.batch.population.name.clone(),
            generation: self.batch.generation,
            rank,
            id: robot.id,
            parent: robot.genome.pedigree.parent,
            mate: robot.genome.pedigree.mate,
            operator: robot.genome.pedigree.operator,
            score: robot.evaluation.score,
            score_before_learning: self.before_learning(robot),
            measures: self.batch.run.world.named_measures(&robot.evaluation.measures),
            body: robot.assessment.body.as_ref().map(|body| body.exact.clone()),
            genome: self.batch.population.encoding.write(&robot.genome),
        };
        (1..).zip(self.ranked()).filter(|(_, robot)| is_wanted(robot.id)).map(row).collect()
    }
}
