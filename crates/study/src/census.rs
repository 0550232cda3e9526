//! Sums up a generation that has been scored, as the rows that are stored of it.

use std::collections::{BTreeMap, BTreeSet};

use base::{ENGINE_REVISION, Failure, Genome, Outcome};
use search::{Member, Nursery, Task};
use world::Standing;

use crate::brood::{Assessment, Brood};
use crate::champion::Schedule;
use crate::floor::Floor;
use crate::pairing::Record;
use crate::referee::Referee;
use crate::store::{Failures, Individual, Ranked, Scores, Statistics};
use crate::trial::{self, Evaluation, named_measures};
use crate::{Error, shown, target};

/// Of a genome that was thrown away and drawn again.
const BIRTH: &str = "birth";
const TRIAL: &str = "trial";

pub(crate) struct Census<'a> {
    brood: &'a Brood<'a>,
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
    found: Assessment,
}

impl<'a> Census<'a> {
    pub(crate) fn new(brood: &'a Brood<'a>, assessments: Vec<Assessment>) -> Self {
        let world = &*brood.run.condition.world;
        let floor = Floor::under(world, assessments.iter().flat_map(|it| &it.record.standings));
        let scored = |(born, found): (&Genome, Assessment)| {
            let mut learned = found.learned.as_ref().map(|genes| brood.reborn(born, genes));
            Scored {
                genome: learned
                    .take_if(|_| brood.population.learning.inherited)
                    .unwrap_or_else(|| born.clone()),
                learned,
                id: born.pedigree.id.expect("a search takes its genomes from the nursery"),
                evaluation: found.record.evaluation(world, floor),
                found,
            }
        };
        let members: Vec<Scored> = brood.litter.genomes.iter().zip(assessments).map(scored).collect();
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by(|&a, &b| {
            let (a, b) = (&members[a], &members[b]);
            let by_score = b.evaluation.score.total_cmp(&a.evaluation.score);
            by_score.then(b.found.record.is_sound().cmp(&a.found.record.is_sound()))
        });
        Self { brood, robots: members, champion: order[0], order, floor, first_at_target: None }
    }

    fn ranked(&self) -> impl Iterator<Item = &Scored> + Clone {
        self.order.iter().map(|&place| &self.robots[place])
    }

    /// The score of the brain that a robot was born with, if its population learns.
    fn before_learning(&self, Scored { evaluation, found, .. }: &Scored) -> Option<f64> {
        let score = |first: &Record| {
            first.evaluation(&*self.brood.run.condition.world, self.floor.lowered(&first.standings)).score
        };
        shown(found.before_learning.as_ref().map_or(evaluation.score, score))
            .filter(|_| self.brood.population.tries() > 1)
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        let all = self.robots.iter().map(|robot| &robot.found);
        all.flat_map(|found| {
            found.record.standings.iter().map(|it| it.outcome).chain(found.practice.iter().copied())
        })
    }

    /// What the search is told, in the brood's order.
    pub(crate) fn members(&self) -> Vec<Member> {
        let (world, criteria) = (&*self.brood.run.condition.world, &self.brood.population.criteria);
        let values = |measures: &[f64], score: Option<f64>| {
            let known = score.filter(|_| !measures.is_empty()).map(|score| [measures, &[score]].concat());
            criteria.iter().map(move |(_, formula)| formula.value(known.as_ref()?))
        };
        let member = |Scored { genome, learned, evaluation, found, .. }: &Scored| {
            let standings = &found.record.standings;
            let heirs = standings
                .iter()
                .find_map(|it| it.heirs.as_ref())
                .map(|genes| self.brood.reborn(genome, genes));
            let mut member = Member::new(heirs.unwrap_or_else(|| genome.clone()), evaluation.score);
            member.is_sound = found.record.is_sound();
            member.criteria = values(&evaluation.measures, member.is_sound.then_some(member.score))
                .collect::<Option<_>>()
                .unwrap_or_default();
            let case = |trials: Vec<Standing>| {
                let Evaluation { score, measures } = match trials.iter().all(|it| it.outcome == Outcome::Void)
                {
                    true => evaluation.clone(),
                    false => found.record.evaluation_of(world, &trials, self.floor),
                };
                values(&measures, Some(score)).map(|value| value.unwrap_or(f64::MIN)).collect::<Vec<_>>()
            };
            if !criteria.is_empty() {
                member.cases = self.brood.draw.cases(&found.record).into_iter().flat_map(case).collect();
            }
            (member.generation, member.learned) = (self.brood.generation, learned.clone());
            member.is_noisy = found.is_noisy;
            member.task = if world.has_opponent(self.brood.generation) { Task::Opposed } else { Task::Alone };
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
    pub(crate) fn look_for_target(&mut self, referee: &Referee) -> Result<(), Error> {
        let Some(target) = self.brood.run.condition.target() else { return Ok(()) };
        // In the brood's order, or a smaller population would seem sooner for its size alone.
        for place in 0..self.robots.len() {
            if self.has_reached(place, target, referee)? {
                self.first_at_target = Some(place);
                if self.champion <= place || !self.has_reached(self.champion, target, referee)? {
                    self.champion = place;
                }
                break;
            }
        }
        Ok(())
    }

    fn has_reached(&self, place: usize, target: f64, referee: &Referee) -> Result<bool, Error> {
        let Scored { genome, learned, evaluation, found, .. } = &self.robots[place];
        let is_hit = evaluation.score >= target && found.record.standings.iter().any(trial::is_scored);
        if !is_hit || !found.is_noisy {
            return Ok(is_hit);
        }
        let genome = learned.as_ref().unwrap_or(genome);
        target::is_confirmed(self.brood, genome, &found.record, target, self.floor, referee)
    }

    /// The id of the champion.
    pub(crate) fn champion(&self) -> u64 {
        self.robots[self.champion].id
    }

    pub(crate) fn champions_schedule(&self) -> Schedule {
        let is_usual = self.floor == Floor::under(&*self.brood.run.condition.world, []);
        Schedule::of(
            &self.robots[self.champion].found.record,
            &self.brood.draw,
            (!is_usual).then_some(self.floor),
        )
    }

    pub(crate) fn ranked_scores(&self) -> Scores {
        let scores = self.ranked().map(|member| member.evaluation.score).collect();
        Scores { population: self.brood.population.name.clone(), generation: self.brood.generation, scores }
    }

    /// `latest` has the latest score of everyone who may be a parent.
    pub(crate) fn statistics(&self, before: Option<&Statistics>, latest: &BTreeMap<u64, f64>) -> Statistics {
        let (world, Scores { population, generation, scores }) =
            (&*self.brood.run.condition.world, self.ranked_scores());
        let size = scores.len();
        let champion = &self.robots[self.champion].evaluation;
        let count =
            |is_one: &dyn Fn(Outcome) -> bool| self.outcomes().filter(|&it| is_one(it)).count() as u64;
        let bodies = || self.robots.iter().filter_map(|member| member.found.body.as_ref());
        let measures = self.ranked().map(|member| &member.evaluation.measures[..]);
        Statistics {
            population,
            generation,
            evaluations: before.map_or(0, |it| it.evaluations) + self.brood.population.evaluations(1),
            best: champion.score,
            // A generation has scores for all or for none, and rounding must not make one out of none.
            mean: shown(scores[0]).map_or(scores[0], |_| scores.iter().sum::<f64>() / size as f64),
            median: (scores[(size - 1) / 2] + scores[size / 2]) / 2.0,
            worst: scores[size - 1],
            trials: before.map_or(0, |it| it.trials) + count(&|_| true),
            rejected: self.brood.litter.rejections.values().sum(),
            unready: count(&|it| matches!(it, Outcome::Failed(why) if why != Failure::Diverged)),
            diverged: count(&|it| it == Outcome::Failed(Failure::Diverged)),
            voided: count(&|it| it == Outcome::Void),
            bodies: bodies().map(|body| &body.exact).collect::<BTreeSet<_>>().len(),
            layouts: bodies().map(|body| &body.layout).collect::<BTreeSet<_>>().len(),
            parent_offspring: self.parent_offspring(latest),
            best_before_learning: self.before_learning(&self.robots[self.champion]),
            mean_before_learning: trial::mean(self.ranked().filter_map(|robot| self.before_learning(robot))),
            to_target: self.first_at_target.map(|place| {
                before.map_or(0, |it| it.evaluations) + (place as u64 + 1) * self.brood.population.tries()
            }),
            best_measures: named_measures(world, &champion.measures),
            mean_measures: named_measures(world, &trial::mean_measures(measures)),
            engine: ENGINE_REVISION,
        }
    }

    /// Pearson's correlation of each newborn's score with the mean of its parents'.
    fn parent_offspring(&self, latest: &BTreeMap<u64, f64>) -> Option<f64> {
        let pair = |member: &Scored| {
            let pedigree = member.genome.pedigree;
            let parents =
                [pedigree.parent, pedigree.mate].into_iter().filter_map(|id| shown(*latest.get(&id?)?));
            Some([trial::mean(parents)?, shown(member.evaluation.score)?])
        };
        let newborn =
            self.robots.iter().filter(|member| Nursery::birth_of(member.id) == self.brood.generation);
        let pairs: Vec<[f64; 2]> = newborn.filter_map(pair).collect();
        let means = [trial::mean(pairs.iter().map(|it| it[0]))?, trial::mean(pairs.iter().map(|it| it[1]))?];
        let moment =
            |a: usize, b: usize| pairs.iter().map(|it| (it[a] - means[a]) * (it[b] - means[b])).sum::<f64>();
        let varies = |side: usize| pairs.iter().any(|it| it[side] != pairs[0][side]);
        (pairs.len() > 2 && varies(0) && varies(1))
            .then(|| moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt())
    }

    pub(crate) fn failures(&self) -> Vec<Failures> {
        let mut counts: BTreeMap<_, u64> =
            self.brood.litter.rejections.iter().map(|(why, &it)| ((BIRTH, why.cause()), it)).collect();
        for cause in self.outcomes().filter_map(Outcome::cause) {
            *counts.entry((TRIAL, cause)).or_default() += 1;
        }
        let row = |((stage, cause), count): ((&str, &str), u64)| Failures {
            population: self.brood.population.name.clone(),
            generation: self.brood.generation,
            stage: stage.into(),
            cause: cause.into(),
            count,
        };
        counts.into_iter().map(row).collect()
    }

    /// The champion, and then the best of the rest.
    pub(crate) fn top(&self, count: usize) -> Vec<Ranked> {
        let row = |(rank, member): (u32, &Scored)| Ranked {
            population: self.brood.population.name.clone(),
            generation: self.brood.generation,
            rank,
            id: member.id,
            score: member.evaluation.score,
            genome: self
                .brood
                .population
                .breed
                .genetics()
                .write(member.learned.as_ref().unwrap_or(&member.genome)),
        };
        let rest = self.ranked().filter(|robot| robot.id != self.champion());
        (1..).zip([&self.robots[self.champion]].into_iter().chain(rest)).take(count).map(row).collect()
    }

    /// Those whose ids are wanted, best first.
    pub(crate) fn individuals(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Individual> {
        let row = |(rank, robot @ Scored { genome, id, evaluation, found, .. }): (u32, &Scored)| Individual {
            population: self.brood.population.name.clone(),
            generation: self.brood.generation,
            rank,
            id: *id,
            parent: genome.pedigree.parent,
            mate: genome.pedigree.mate,
            operator: genome.pedigree.operator,
            score: evaluation.score,
            score_before_learning: self.before_learning(robot),
            measures: named_measures(&*self.brood.run.condition.world, &evaluation.measures),
            body: found.body.as_ref().map(|body| body.exact.clone()),
            genome: self.brood.population.breed.genetics().write(genome),
        };
        (1..).zip(self.ranked()).filter(|(_, member)| is_wanted(member.id)).map(row).collect()
    }
}
