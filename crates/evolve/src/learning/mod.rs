//! Learning within a lifetime. A learner proposes brains for a robot, which tries each in its own bouts and keeps the best.

mod practice;

use base::{Genome, Seed};
use brain::Trainable;
use environment::Interrupt;
use ppo::{Ppo, Trainer};
use search::{LearnerKind, Method, OffspringFactory};

use self::practice::Bouts;
use crate::{Assessment, EvaluationBatch, Floor, Participant, Scorecard};

/// A robot that is learning.
struct Pupil<'a> {
    best: Genome,
    seed: Seed,
    assessment: &'a mut Assessment,
}

impl EvaluationBatch<'_> {
    /// Lets some robots learn, each of which has had its first try and comes with its index.
    pub(crate) fn learn(&self, assessments: &mut [(usize, Assessment)]) -> Result<(), Interrupt> {
        let (learning, seed) =
            (&self.population.learning, self.run.seed_for("learning", self.population, self.generation));
        let mut pupils = Vec::new();
        for (index, assessment) in assessments {
            let best = self.offspring.genomes[*index].clone();
            if self.is_newborn(&best) || !learning.is_once_only() {
                assessment.curve.push(self.lone_score(&assessment.scorecard));
                pupils.push(Pupil { best, seed: seed.number(*index as u64), assessment });
            }
        }
        match &learning.method {
            Method::Search(kind) => self.search(&**kind, &mut pupils),
            Method::Ppo { settings, .. } => pupils.iter_mut().try_for_each(|it| self.train(settings, it)),
        }
    }

    fn is_newborn(&self, genome: &Genome) -> bool {
        genome.pedigree.id.is_none_or(|id| OffspringFactory::birth_of(id) == self.generation)
    }

    /// Has each robot's learner choose brains from the scores of those that it has tried.
    fn search(&self, kind: &dyn LearnerKind, pupils: &mut [Pupil]) -> Result<(), Interrupt> {
        let (learning, encoding) = (&self.population.learning, &*self.population.encoding);
        let mut learners = Vec::from_iter(pupils.iter().map(|it| kind.start(&it.best, encoding)));
        let marks = learning.marks();
        for step in 1..=u64::from(learning.steps) {
            let asked = learners.iter_mut().zip(&*pupils);
            let tried =
                Vec::from_iter(asked.map(|(learner, it)| {
                    learner.ask(&it.best, encoding, &mut it.seed.number(step).stream())
                }));
            let scores = self.try_out(pupils, &tried)?;
            learners
                .iter_mut()
                .zip(tried.iter().zip(scores))
                .for_each(|(it, (tried, score))| it.tell(tried, score, encoding));
            if marks.contains(&step) {
                pupils.iter_mut().for_each(|it| self.mark(it));
            }
        }
        Ok(())
    }

    /// Trains a robot's policy by PPO, and tries it at each checkpoint.
    fn train(&self, settings: &Ppo, pupil: &mut Pupil) -> Result<(), Interrupt> {
        let Self { run, population, pairings, .. } = self;
        let (encoding, born) = (&*population.encoding, pupil.best.clone());
        let own = Participant::new(run.world, &population.encoding, &born);
        let Some(Trainable { shape, wiring }) =
            own.robot.as_ref().ok().and_then(|it| it.brain.as_ref()?.trainable())
        else {
            pupil.assessment.curve.clear();
            return Ok(());
        };
        let policy = shape.policy(&encoding.brain_weights(&born).unwrap_or_default());
        let mut trainer =
            Trainer::new(settings, &shape, wiring.usage(), &policy, pupil.seed.name("ppo").stream());
        let (seats, opponent) = (&pupil.assessment.scorecard.bouts, |it| pairings.participant(it));
        let seed = pupil.seed.name("practice");
        let mut bouts =
            Bouts::new(pairings.runner, (&own, wiring), seats, opponent, pairings.trials[0], seed);
        for steps in population.learning.marks().into_iter().skip(1) {
            trainer.train_until(steps, &mut bouts)?;
            self.try_out(
                std::slice::from_mut(pupil),
                &[encoding.reweighted(&born, &trainer.policy().numbers())],
            )?;
            self.mark(pupil);
        }
        pupil.assessment.practice.append(&mut bouts.outcomes);
        Ok(())
    }

    /// Plays a genome for each robot in that robot's bouts, and keeps those that are the best so far. Returns their scores.
    fn try_out(&self, pupils: &mut [Pupil], tried: &[Genome]) -> Result<Vec<f64>, Interrupt> {
        let (world, population) = (self.run.world, self.population);
        let robots =
            Vec::from_iter(tried.iter().map(|genome| Participant::member(world, population, genome)));
        let bouts = pupils.iter().map(|it| it.assessment.scorecard.bouts.clone());
        let scorecards = self.pairings.play_on(&self.pairings.trials, robots.iter().zip(bouts).collect())?;
        let scores = scorecards.iter().map(|it| self.lone_score(it)).collect();
        for ((Pupil { best, assessment, .. }, tried), mut scorecard) in
            pupils.iter_mut().zip(tried).zip(scorecards)
        {
            let floor = Floor::under(world, scorecard.results.iter().chain(&assessment.scorecard.results));
            if scorecard.evaluation(world, floor).score > assessment.scorecard.evaluation(world, floor).score
            {
                std::mem::swap(&mut scorecard, &mut assessment.scorecard);
                assessment.before_learning.get_or_insert_with(|| scorecard.clone());
                assessment.learned = Some(population.encoding.write(tried));
                *best = tried.clone();
            }
            assessment.practice.extend(scorecard.results.iter().map(|result| result.outcome));
        }
        Ok(scores)
    }

    /// Adds a robot's best score so far to its learning curve.
    fn mark(&self, Pupil { assessment, .. }: &mut Pupil) {
        assessment.curve.push(self.lone_score(&assessment.scorecard));
    }

    /// The score of a try that is compared with no other.
    fn lone_score(&self, scorecard: &Scorecard) -> f64 {
        let world = self.run.world;
        scorecard.evaluation(world, Floor::for_outsiders(world).lowered(&scorecard.results)).score
    }
}
