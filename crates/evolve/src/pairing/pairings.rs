//! The bouts of one generation of one population. Any robot can be assessed at any time and on any thread, and a bout
//! that several share is played only once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use base::Genome;
use environment::{Interrupt, Trial, TrialResult};

use super::{Pairing, bracket};
use crate::{
    Evaluation, Floor, Participant, Population, RunContext, Scorecard, Seats, TrialRunner, Weighting,
    curriculum, own_seat,
};

/// The results of some robots together, by trial and then by seat.
type Played = Result<Vec<Vec<TrialResult>>, Interrupt>;

/// Who meets whom in one generation of one population, and the means to play those bouts.
pub struct Pairings<'a> {
    runner: TrialRunner<'a>,
    trials: Vec<Trial>,
    /// The trials of the next generation, unless the world is a contest.
    next_trials: Option<Vec<Trial>>,
    /// None, if robots are alone.
    pairing: Option<&'a Pairing>,
    /// How many robots share a bout.
    robots: usize,
    /// The population that opponents come from.
    pub rival: &'a Population,
    /// The genomes that robots may meet.
    pub opponents: Vec<Genome>,
    /// Whether the opponents are the very robots that are being assessed.
    is_mutual: bool,
    participants: Vec<OnceLock<Participant>>,
    /// For each round of chance: the opponents in order, and the position of each.
    orders: Vec<(Vec<usize>, Vec<usize>)>,
    shared: Mutex<BTreeMap<Vec<usize>, Arc<OnceLock<Played>>>>,
}

impl<'a> Pairings<'a> {
    /// Draws the bouts. `offspring` is the same generation of the population that opponents come from, and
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

    /// Draws the bouts among opponents that have been chosen.
    pub fn among(
        opponents: Vec<Genome>,
        run: RunContext<'a>,
        population: &'a Population,
        generation: u32,
        runner: TrialRunner<'a>,
    ) -> Self {
        let (world, rival) = (run.world, population.rival_among(run.populations));
        let pairing = world.has_opponent(generation).then_some(&population.pairing);
        // This stream draws past champions too, but no pairing has both those and rounds of chance.
        let mut stream = run.seed_for("pairing", population, generation).stream();
        let rounds = match pairing {
            Some(Pairing::RandomPairs(several)) => several.opponents,
            Some(Pairing::Knockout) => 1,
            _ => 0,
        };
        let order = |_| {
            let (mut order, mut positions): (Vec<usize>, _) =
                ((0..opponents.len()).collect(), vec![0; opponents.len()]);
            stream.shuffle(&mut order);
            order.iter().enumerate().for_each(|(position, &place)| positions[place] = position);
            (order, positions)
        };
        Self {
            runner,
            trials: curriculum::trials(world, run.starts(generation), generation, pairing.is_none()),
            next_trials: (!world.is_contest())
                .then(|| curriculum::trials(world, run.starts(generation + 1), generation + 1, true)),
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

    /// Sorting places by this puts together the robots that share their first bout.
    pub fn position(&self, place: usize) -> usize {
        self.orders.first().filter(|_| self.is_mutual).map_or(place, |(_, positions)| positions[place])
    }

    /// The opponents without which the robots in these places cannot be assessed.
    pub fn opponents_of(&self, places: &[usize]) -> BTreeSet<usize> {
        let met = |&place: &usize| self.planned_bouts(place).into_iter().flatten().flatten();
        match self.pairing {
            Some(Pairing::Knockout) => (0..self.opponents.len()).collect(),
            _ => {
                places.iter().flat_map(met).chain(places.iter().copied().filter(|_| self.is_mutual)).collect()
            }
        }
    }

    /// The robot in a place, if it is among the opponents too.
    pub(crate) fn shared_participant(&self, place: usize) -> Option<&Participant> {
        self.is_mutual.then(|| self.participant(place))
    }

    fn participant(&self, opponent: usize) -> &Participant {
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

    /// Plays the bouts of the robot in a place.
    pub fn play(&self, place: usize, own: &Participant) -> Result<Scorecard, Interrupt> {
        let (bouts, missed) = match self.pairing {
            Some(Pairing::Knockout) => self.rounds(place)?,
            Some(pairing) if pairing.solo() > 0.0 => {
                ([self.planned_bouts(place), vec![vec![None]]].concat(), 0)
            }
            _ => (self.planned_bouts(place), 0),
        };
        if !self.is_mutual {
            return self.play_instead(bouts, own);
        }
        let mut results = Vec::new();
        for seats in &bouts {
            let all: Vec<usize> = seats.iter().map(|seat| seat.unwrap_or(place)).collect();
            results.extend(self.meet(all)?.into_iter().map(|mut it| it.swap_remove(own_seat(seats))));
        }
        Ok(Scorecard { bouts, results, weighting: Weighting { missed, ..self.weighting() } })
    }

    /// Plays a robot's bouts with another in its seat. The opponents gain nothing by them.
    pub(crate) fn play_instead(&self, bouts: Vec<Seats>, own: &Participant) -> Result<Scorecard, Interrupt> {
        self.play_on(&self.trials, bouts, own)
    }

    /// Plays some bouts on other trials than the generation's. The opponents gain nothing by them.
    pub(crate) fn play_on(
        &self,
        trials: &[Trial],
        bouts: Vec<Seats>,
        own: &Participant,
    ) -> Result<Scorecard, Interrupt> {
        let results = self.runner.evaluate(own, |it| self.participant(it), &bouts, trials)?;
        Ok(Scorecard { bouts, results, weighting: self.weighting() })
    }

    /// For a robot that misses no encounter.
    fn weighting(&self) -> Weighting {
        Weighting { missed: 0, solo: self.pairing.map_or(0.0, Pairing::solo) }
    }

    /// A robot's bouts, unless they are a knockout's.
    fn planned_bouts(&self, place: usize) -> Vec<Seats> {
        let (count, others) = (self.opponents.len(), self.robots - 1);
        let first_among = |opponents: &dyn Fn(usize) -> usize| -> Seats {
            std::iter::once(None).chain((0..others).map(opponents).map(Some)).collect()
        };
        match self.pairing {
            None => vec![vec![None]],
            Some(Pairing::RoundRobin(_)) if self.is_mutual => {
                let (earlier, later) = (0..place, place + 1..count);
                earlier.map(|it| vec![Some(it), None]).chain(later.map(|it| vec![None, Some(it)])).collect()
            }
            // A last group that falls short is filled from the first, whose robots are not scored for it.
            Some(Pairing::RandomPairs(_)) if self.is_mutual => {
                let group = |(order, positions): &(Vec<usize>, Vec<usize>)| {
                    let group = (positions[place] / self.robots * self.robots..).take(self.robots);
                    group
                        .map(|position| (position != positions[place]).then(|| order[position % count]))
                        .collect()
                };
                self.orders.iter().map(group).collect()
            }
            Some(Pairing::RandomPairs(_)) => self
                .orders
                .iter()
                .map(|(order, _)| first_among(&|seat| order[(place * others + seat) % count]))
                .collect(),
            Some(_) => (0..count).map(|opponent| first_among(&|_| opponent)).collect(),
        }
    }

    /// Those of a knockout, with the number of rounds that it misses.
    fn rounds(&self, place: usize) -> Result<(Vec<Seats>, usize), Interrupt> {
        let (route, mut bouts) =
            (bracket::route(self.orders[0].1[place], self.opponents.len(), self.robots), Vec::new());
        for field in &route {
            let finalists = self.finalists(field)?;
            bouts.push(finalists.iter().map(|&it| (it != place).then_some(it)).collect());
            if self.winner(finalists)? != place {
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

    /// A tie goes to the earlier seat, which was drawn by lot.
    fn winner(&self, robots: Vec<usize>) -> Result<usize, Interrupt> {
        let played = self.meet(robots.clone())?;
        let floor = Floor::under(self.runner.world, played.iter().flatten());
        let score = |seat: &usize| {
            Evaluation::of(
                self.runner.world,
                &played.iter().map(|it| it[*seat].clone()).collect::<Vec<_>>(),
                floor,
            )
            .score
        };
        Ok(robots[(0..robots.len())
            .rev()
            .max_by(|a, b| score(a).total_cmp(&score(b)))
            .expect("a bout has robots")])
    }

    /// Plays the bout of some robots of the generation, unless it has been played for another of them.
    fn meet(&self, robots: Vec<usize>) -> Played {
        let participants = Vec::from_iter(robots.iter().map(|&it| self.participant(it)));
        let played =
            self.shared.lock().expect("nothing panics under this lock").entry(robots).or_default().clone();
        played
            .get_or_init(|| self.trials.iter().map(|&trial| self.runner.play(&participants, trial)).collect())
            .clone()
    }
}
