//! The bouts of one generation of one population. Any robot can be assessed at any time and on any thread, and a bout
//! that several share is played only once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use base::Genome;
use environment::{Interrupt, Trial, TrialResult};

use super::{Pairing, bracket};
use crate::curriculum::trials;
use crate::trial::{Participant, Seats, TrialRunner, own_seat};
use crate::{Evaluation, Floor, Population, RunContext, Scorecard, Weighting};

/// The results of one bout, by trial and then by seat.
type BoutResults = Result<Vec<Vec<TrialResult>>, Interrupt>;

/// Who meets whom in one generation of one population, and the means to play those bouts.
pub struct Pairings<'a> {
    pub(crate) runner: TrialRunner<'a>,
    pub(crate) trials: Vec<Trial>,
    /// The trials of the next generation, unless the world is a contest.
    next_trials: Option<Vec<Trial>>,
    /// The rule that chooses opponents, unless robots are alone in this generation.
    pairing: Option<&'a Pairing>,
    /// How many robots share a bout.
    robots: usize,
    /// The population that opponents come from.
    pub rival: &'a Population,
    /// The genomes that robots may meet.
    pub opponents: Vec<Genome>,
    /// Whether the opponents are the very robots that are being assessed.
    pub(crate) is_mutual: bool,
    participants: Vec<OnceLock<Participant>>,
    /// For each random round: the opponents in shuffled order, and each opponent's position in that order.
    orders: Vec<(Vec<usize>, Vec<usize>)>,
    shared: Mutex<BTreeMap<Vec<usize>, Arc<OnceLock<BoutResults>>>>,
}

impl<'a> Pairings<'a> {
    /// Chooses the opponents and the bouts. `offspring` is this generation of the population that opponents come from, and
    /// `past_champion` gives that population's champion of an earlier generation.
    pub fn new<E>(
        run: RunContext<'a>,
        population: &'a Population,
        generation: u32,
        offspring: &[Genome],
        past_champion: impl Fn(&Population, u32) -> Result<Genome, E>,
        runner: TrialRunner<'a>,
    ) -> Result<Self, E> {
        let rival = population.rival_among(run.populations);
        let mut stream = run.seed_for("pairing", population, generation).stream();
        let champion = |index: usize| match (generation, index) {
            (1, _) => Ok(offspring[index % offspring.len()].clone()),
            (_, 0) => past_champion(rival, generation - 1),
            _ => past_champion(rival, 1 + stream.below(generation as usize - 1) as u32),
        };
        let opponents = match population.pairing.champions() {
            _ if !run.world.has_opponent(generation) => Vec::new(),
            Some(count) => (0..count).map(champion).collect::<Result<_, _>>()?,
            None => offspring.to_vec(),
        };
        Ok(Self::among(opponents, run, population, generation, runner))
    }

    /// Arranges the bouts among opponents that have already been chosen.
    pub fn among(
        opponents: Vec<Genome>,
        run: RunContext<'a>,
        population: &'a Population,
        generation: u32,
        runner: TrialRunner<'a>,
    ) -> Self {
        let (world, rival) = (run.world, population.rival_among(run.populations));
        let pairing = world.has_opponent(generation).then_some(&population.pairing);
        // This stream chooses past champions too, but no pairing has both past champions and random rounds.
        let mut stream = run.seed_for("pairing", population, generation).stream();
        let rounds = match pairing {
            Some(Pairing::RandomPairs(sampled)) => sampled.opponents,
            Some(Pairing::Knockout) => 1,
            _ => 0,
        };
        let order = |_| {
            let mut order = Vec::from_iter(0..opponents.len());
            stream.shuffle(&mut order);
            let mut positions = vec![0; order.len()];
            order.iter().enumerate().for_each(|(position, &index)| positions[index] = position);
            (order, positions)
        };
        let trials_of =
            |generation, is_warm_up| trials(world, run.starts(generation), generation, is_warm_up);
        Self {
            runner,
            trials: trials_of(generation, pairing.is_none()),
            next_trials: (!world.is_contest()).then(|| trials_of(generation + 1, true)),
            pairing,
            robots: if pairing.is_some() { world.info.robots } else { 1 },
            rival,
            is_mutual: std::ptr::eq(rival, population) && pairing.is_some_and(|it| it.champions().is_none()),
            participants: opponents.iter().map(|_| OnceLock::new()).collect(),
            orders: (0..rounds).map(order).collect(),
            shared: Mutex::default(),
            opponents,
        }
    }

    /// A sort key for the robot at an index, which puts together the robots that share their first bout.
    pub fn position(&self, index: usize) -> usize {
        self.orders.first().filter(|_| self.is_mutual).map_or(index, |(_, positions)| positions[index])
    }

    /// The opponents that are needed to assess the robots at these indices.
    pub fn opponents_of(&self, indices: &[usize]) -> BTreeSet<usize> {
        if matches!(self.pairing, Some(Pairing::Knockout)) {
            return (0..self.opponents.len()).collect();
        }
        let met = indices.iter().flat_map(|&index| self.planned_bouts(index)).flatten().flatten();
        met.chain(indices.iter().copied().filter(|_| self.is_mutual)).collect()
    }

    /// The robot at an index, if it is also one of the opponents.
    pub(crate) fn shared_participant(&self, index: usize) -> Option<&Participant> {
        self.is_mutual.then(|| self.participant(index))
    }

    pub(crate) fn participant(&self, opponent: usize) -> &Participant {
        self.participants[opponent]
            .get_or_init(|| Participant::member(self.runner.world, self.rival, &self.opponents[opponent]))
    }

    /// A robot's trials, in groups that mean the same for every robot: each alone if all meet the same opponents, and
    /// otherwise by their start.
    pub(crate) fn cases(&self, scorecard: &Scorecard) -> Vec<Vec<TrialResult>> {
        let is_mixed = self.is_mutual || !self.orders.is_empty();
        let count = if is_mixed { self.trials.len() } else { scorecard.results.len() };
        (0..count).map(|case| scorecard.results[case..].iter().step_by(count).cloned().collect()).collect()
    }

    /// Whether another generation's starts, noise or opponents could give a robot another score.
    pub(crate) fn is_noisy_for(&self, participant: &Participant) -> bool {
        let Some(next) = &self.next_trials else { return true };
        participant.robot.as_ref().is_ok_and(|robot| {
            let digest = |&trial: &Trial| self.runner.world.trial_digest(&[robot], trial);
            self.trials.iter().map(digest).ne(next.iter().map(digest))
        })
    }

    /// Plays the bouts of some robots, each of which comes with its index.
    pub fn play(&self, robots: &[(usize, &Participant)]) -> Result<Vec<Scorecard>, Interrupt> {
        let alone = || (self.solo() > 0.0).then(|| vec![None]);
        if self.is_mutual {
            return robots.iter().map(|&(index, _)| self.play_mutual(index, alone())).collect();
        }
        let bouts = |index| self.planned_bouts(index).into_iter().chain(alone()).collect();
        self.play_on(&self.trials, robots.iter().map(|&(index, own)| (own, bouts(index))).collect())
    }

    /// Plays the bouts of the robot at an index against its own generation, and any trials `alone`.
    fn play_mutual(&self, index: usize, alone: Option<Seats>) -> Result<Scorecard, Interrupt> {
        let (mut bouts, missed) = match self.pairing {
            Some(Pairing::Knockout) => self.knockout_bouts(index)?,
            _ => (self.planned_bouts(index), 0),
        };
        bouts.extend(alone);
        let mut results = Vec::new();
        for seats in &bouts {
            let all: Vec<usize> = seats.iter().map(|seat| seat.unwrap_or(index)).collect();
            results.extend(self.play_shared(all)?.into_iter().map(|mut it| it.swap_remove(own_seat(seats))));
        }
        Ok(Scorecard { bouts, results, weighting: Weighting { missed, solo: self.solo() } })
    }

    /// Plays some robots' bouts on these trials, for those robots' scores only: their opponents earn nothing by them.
    pub(crate) fn play_on(
        &self,
        trials: &[Trial],
        robots: Vec<(&Participant, Vec<Seats>)>,
    ) -> Result<Vec<Scorecard>, Interrupt> {
        let seated = Vec::from_iter(robots.iter().map(|(own, bouts)| (*own, &bouts[..])));
        let results = self.runner.evaluate_all(&seated, |it| self.participant(it), trials)?;
        let scorecard = |((_, bouts), results)| Scorecard {
            bouts,
            results,
            weighting: Weighting { missed: 0, solo: self.solo() },
        };
        Ok(robots.into_iter().zip(results).map(scorecard).collect())
    }

    fn solo(&self) -> f64 {
        self.pairing.map_or(0.0, Pairing::solo)
    }

    /// A robot's bouts under any pairing but a knockout, whose bouts depend on who wins.
    fn planned_bouts(&self, index: usize) -> Vec<Seats> {
        let (count, others) = (self.opponents.len(), self.robots - 1);
        let first_among = |opponents: &dyn Fn(usize) -> usize| -> Seats {
            std::iter::once(None).chain((0..others).map(opponents).map(Some)).collect()
        };
        match self.pairing {
            None => vec![vec![None]],
            Some(Pairing::RoundRobin(_)) if self.is_mutual => {
                let (earlier, later) = (0..index, index + 1..count);
                earlier.map(|it| vec![Some(it), None]).chain(later.map(|it| vec![None, Some(it)])).collect()
            }
            Some(Pairing::RandomPairs(_)) => {
                let bout = |(order, positions): &(Vec<usize>, Vec<usize>)| {
                    if !self.is_mutual {
                        return first_among(&|seat| order[(index * others + seat) % count]);
                    }
                    // A last group that falls short is filled from the first, whose robots are not scored for it.
                    let own = positions[index];
                    let group = (own / self.robots * self.robots..).take(self.robots);
                    group.map(|position| (position != own).then(|| order[position % count])).collect()
                };
                self.orders.iter().map(bout).collect()
            }
            Some(_) => (0..count).map(|opponent| first_among(&|_| opponent)).collect(),
        }
    }

    /// A robot's bouts in a knockout, and the number of rounds that it does not reach.
    fn knockout_bouts(&self, index: usize) -> Result<(Vec<Seats>, usize), Interrupt> {
        let route = bracket::route(self.orders[0].1[index], self.opponents.len(), self.robots);
        let mut bouts = Vec::new();
        for field in &route {
            let finalists = self.finalists(field)?;
            bouts.push(finalists.iter().map(|&it| (it != index).then_some(it)).collect());
            if self.winner(finalists)? != index {
                break;
            }
        }
        let missed = route.len() - bouts.len();
        Ok((bouts, missed))
    }

    /// The robots in the last bout of a part of a knockout.
    fn finalists(&self, field: &Range<usize>) -> Result<Vec<usize>, Interrupt> {
        let winner = |part: Range<usize>| match part.len() {
            1 => Ok(self.orders[0].0[part.start]),
            _ => self.winner(self.finalists(&part)?),
        };
        bracket::parts(field, self.robots).into_iter().map(winner).collect()
    }

    /// The winner of a knockout's bout. A tie goes to the earlier seat, and seats are in random order.
    fn winner(&self, robots: Vec<usize>) -> Result<usize, Interrupt> {
        let (world, played) = (self.runner.world, self.play_shared(robots.clone())?);
        let floor = Floor::under(world, played.iter().flatten());
        let score = |&seat: &usize| {
            let results = Vec::from_iter(played.iter().map(|trial| trial[seat].clone()));
            Evaluation::of(world, &results, floor).score
        };
        let best = (0..robots.len()).rev().max_by(|a, b| score(a).total_cmp(&score(b)));
        Ok(robots[best.expect("a bout has robots")])
    }

    /// Plays a bout among robots of the generation, unless it has already been played for another of those robots.
    fn play_shared(&self, robots: Vec<usize>) -> BoutResults {
        let participants = Vec::from_iter(robots.iter().map(|&it| self.participant(it)));
        let play = || {
            self.runner.play_all(&Vec::from_iter(self.trials.iter().map(|&it| (participants.clone(), it))))
        };
        let results =
            self.shared.lock().expect("nothing panics under this lock").entry(robots).or_default().clone();
        results.get_or_init(play).clone()
    }
}
