//! The bouts of one generation of one population. Any robot can be assessed at any time and on any thread, and a bout
//! that several share is played only once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::{Genome, Stream};
use serde::{Deserialize, Serialize};
use world::{Standing, Trial, World};

use super::{Ledger, Pairing, Player, Weighting, bracket};
use crate::floor::Floor;
use crate::referee::Referee;
use crate::store::Store;
use crate::trial::{self, Evaluation};
use crate::{Error, Population, Run};

/// Who shares some trials with a robot: the place of each opponent, and `None` for itself.
pub(crate) type Seats = Vec<Option<usize>>;

/// The standings of some robots together, by trial and then by seat. There are none if the run was stopped.
type Played = Option<Vec<Vec<Standing>>>;

/// How a robot did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub bouts: Vec<Seats>,
    /// For each of those, for each trial.
    pub standings: Vec<Standing>,
    #[serde(flatten)]
    pub weighting: Weighting,
}

impl Record {
    pub(crate) fn evaluation(&self, world: &dyn World, floor: Floor) -> Evaluation {
        self.evaluation_of(world, &self.standings, floor)
    }

    /// Its evaluation from only some of its trials.
    pub(crate) fn evaluation_of(
        &self,
        world: &dyn World,
        standings: &[Standing],
        floor: Floor,
    ) -> Evaluation {
        self.weighting.evaluation(world, standings, self.bouts.len(), floor)
    }

    /// Whether none of its trials failed.
    pub(crate) fn is_sound(&self) -> bool {
        !self.standings.iter().any(trial::has_failed)
    }
}

pub(crate) struct Draw<'a> {
    world: &'a dyn World,
    ledger: &'a Ledger<'a>,
    trials: Vec<Trial>,
    /// The trials of the next generation, unless the world is a contest.
    next_trials: Option<Vec<Trial>>,
    /// None, if robots are alone.
    pairing: Option<&'a Pairing>,
    /// To a bout.
    robots: usize,
    /// The population that opponents come from.
    pub rival: &'a Population,
    pub opponents: Vec<Genome>,
    /// Whether the opponents are the very robots that are being assessed.
    is_mutual: bool,
    players: Vec<OnceLock<Player>>,
    /// For each round of chance: the opponents in order, and the position of each.
    orders: Vec<(Vec<usize>, Vec<usize>)>,
    shared: Mutex<BTreeMap<Vec<usize>, Arc<OnceLock<Played>>>>,
}

impl<'a> Draw<'a> {
    /// `brood` is the same generation of the population that opponents come from. It may be empty if they are past
    /// champions, and the generation is not the first.
    pub(crate) fn new(
        run: Run<'a>,
        population: &'a Population,
        generation: u32,
        brood: &[Genome],
        store: &Store,
        ledger: &'a Ledger<'a>,
    ) -> Result<Self, Error> {
        let (world, rival) = (&*run.condition.world, run.condition.rival_of(population));
        let pairing = world.has_opponent(generation).then_some(&population.pairing);
        let mut stream = lots(run, population, generation);
        let mut champion = |index: usize| match (generation, index) {
            (1, _) => Ok(brood[index % brood.len()].clone()),
            (_, 0) => rival.best(generation - 1, store),
            _ => rival.best(1 + stream.below(generation as usize - 1) as u32, store),
        };
        let opponents: Vec<Genome> = match pairing.map(Pairing::champions) {
            None => Vec::new(),
            Some(Some(count)) => (0..count).map(&mut champion).collect::<Result<_, _>>()?,
            Some(None) => brood.to_vec(),
        };
        Ok(Self::among(opponents, run, population, generation, ledger))
    }

    /// The same, with its opponents known.
    pub(crate) fn among(
        opponents: Vec<Genome>,
        run: Run<'a>,
        population: &'a Population,
        generation: u32,
        ledger: &'a Ledger<'a>,
    ) -> Self {
        let (world, rival) = (&*run.condition.world, run.condition.rival_of(population));
        let pairing = world.has_opponent(generation).then_some(&population.pairing);
        let mut stream = lots(run, population, generation);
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
            world,
            ledger,
            trials: trial::of_generation(world, run.starts(generation), generation, pairing.is_none()),
            next_trials: (!run.condition.is_contest())
                .then(|| trial::of_generation(world, run.starts(generation + 1), generation + 1, true)),
            pairing,
            robots: world.robots(generation),
            rival,
            is_mutual: std::ptr::eq(rival, population) && pairing.is_some_and(|it| it.champions().is_none()),
            players: opponents.iter().map(|_| OnceLock::new()).collect(),
            orders: (0..rounds).map(order).collect(),
            shared: Mutex::default(),
            opponents,
        }
    }

    /// Sorting places by this puts together the robots that share their first bout.
    pub(crate) fn position(&self, place: usize) -> usize {
        self.orders.first().filter(|_| self.is_mutual).map_or(place, |(_, positions)| positions[place])
    }

    /// The opponents without which the robots in these places cannot be assessed.
    pub(crate) fn cast(&self, places: &[usize]) -> BTreeSet<usize> {
        let met = |&place: &usize| self.fixtures(place).into_iter().flatten().flatten();
        match self.pairing {
            Some(Pairing::Knockout) => (0..self.opponents.len()).collect(),
            _ => {
                places.iter().flat_map(met).chain(places.iter().copied().filter(|_| self.is_mutual)).collect()
            }
        }
    }

    /// That of the robot in a place, if it is among the opponents too.
    pub(crate) fn shared_player(&self, place: usize) -> Option<&Player> {
        self.is_mutual.then(|| self.player(place))
    }

    fn player(&self, opponent: usize) -> &Player {
        self.players[opponent].get_or_init(|| Player::new(self.world, self.rival, &self.opponents[opponent]))
    }

    /// A robot's trials, in groups that mean the same for every robot: each alone if all meet the same opponents, and
    /// otherwise by their start.
    pub(crate) fn cases(&self, record: &Record) -> Vec<Vec<Standing>> {
        let is_mixed = self.is_mutual || !self.orders.is_empty();
        let count = if is_mixed { self.trials.len() } else { record.standings.len() };
        (0..count).map(|case| record.standings[case..].iter().step_by(count).cloned().collect()).collect()
    }

    /// Whether another generation's starts, noise or opponents could give a robot another score.
    pub(crate) fn is_noisy_for(&self, player: &Player) -> bool {
        let Some(next) = &self.next_trials else { return true };
        player.entry.as_ref().is_ok_and(|entrant| {
            let circumstances = |&trial: &Trial| self.world.circumstances(&[entrant], trial);
            self.trials.iter().map(circumstances).ne(next.iter().map(circumstances))
        })
    }

    /// Plays the bouts of the robot in a place.
    pub(crate) fn play(&self, place: usize, own: &Player, referee: &Referee) -> Result<Record, Error> {
        let (bouts, missed) = match self.pairing {
            Some(Pairing::Knockout) => self.rounds(place, referee)?,
            Some(pairing) if pairing.solo() > 0.0 => ([self.fixtures(place), vec![vec![None]]].concat(), 0),
            _ => (self.fixtures(place), 0),
        };
        if !self.is_mutual {
            return self.play_instead(bouts, own, referee);
        }
        let mut standings = Vec::new();
        for seats in &bouts {
            let all: Vec<usize> = seats.iter().map(|seat| seat.unwrap_or(place)).collect();
            standings.extend(
                self.meet(all, referee)?.into_iter().map(|mut it| it.swap_remove(trial::own_seat(seats))),
            );
        }
        Ok(Record { bouts, standings, weighting: Weighting { missed, ..self.weighting() } })
    }

    /// Plays a robot's bouts with another in its seat. The opponents gain nothing by them.
    pub(crate) fn play_instead(
        &self,
        bouts: Vec<Seats>,
        own: &Player,
        referee: &Referee,
    ) -> Result<Record, Error> {
        self.play_on(&self.trials, bouts, own, referee)
    }

    /// Plays some bouts on other trials than the generation's. The opponents gain nothing by them.
    pub(crate) fn play_on(
        &self,
        trials: &[Trial],
        bouts: Vec<Seats>,
        own: &Player,
        referee: &Referee,
    ) -> Result<Record, Error> {
        let mut standings = Vec::new();
        for seats in &bouts {
            let players: Vec<&Player> =
                seats.iter().map(|seat| seat.map_or(own, |it| self.player(it))).collect();
            for &trial in trials {
                standings
                    .push(self.ledger.play(&players, trial, referee)?.swap_remove(trial::own_seat(seats)));
            }
        }
        Ok(Record { bouts, standings, weighting: self.weighting() })
    }

    /// For a robot that misses no encounter.
    fn weighting(&self) -> Weighting {
        Weighting { missed: 0, solo: self.pairing.map_or(0.0, Pairing::solo) }
    }

    /// A robot's bouts, unless they are a knockout's.
    fn fixtures(&self, place: usize) -> Vec<Seats> {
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
    fn rounds(&self, place: usize, referee: &Referee) -> Result<(Vec<Seats>, usize), Error> {
        let (route, mut bouts) =
            (bracket::route(self.orders[0].1[place], self.opponents.len(), self.robots), Vec::new());
        for field in &route {
            let finalists = self.finalists(field, referee)?;
            bouts.push(finalists.iter().map(|&it| (it != place).then_some(it)).collect());
            if self.winner(finalists, referee)? != place {
                break;
            }
        }
        let missed = route.len() - bouts.len();
        Ok((bouts, missed))
    }

    /// The robots in the last bout of a part of a knockout.
    fn finalists(&self, field: &Range<usize>, referee: &Referee) -> Result<Vec<usize>, Error> {
        let winner = |part: Range<usize>| match part.len() {
            1 => Ok(self.orders[0].0[part.start]),
            _ => self.winner(self.finalists(&part, referee)?, referee),
        };
        bracket::parts(field, self.robots).into_iter().map(winner).collect()
    }

    /// A tie goes to the earlier seat, which was drawn by lot.
    fn winner(&self, robots: Vec<usize>, referee: &Referee) -> Result<usize, Error> {
        let played = self.meet(robots.clone(), referee)?;
        let floor = Floor::under(self.world, played.iter().flatten());
        let score = |seat: &usize| {
            Evaluation::of(self.world, &played.iter().map(|it| it[*seat].clone()).collect::<Vec<_>>(), floor)
                .score
        };
        Ok(robots[(0..robots.len())
            .rev()
            .max_by(|a, b| score(a).total_cmp(&score(b)))
            .expect("a bout has robots")])
    }

    fn meet(&self, robots: Vec<usize>, referee: &Referee) -> Result<Vec<Vec<Standing>>, Error> {
        let players: Vec<&Player> = robots.iter().map(|&it| self.player(it)).collect();
        let played =
            self.shared.lock().unwrap_or_else(PoisonError::into_inner).entry(robots).or_default().clone();
        let play =
            || self.trials.iter().map(|&trial| self.ledger.play(&players, trial, referee).ok()).collect();
        played.get_or_init(play).clone().ok_or(Error::Stopped)
    }
}

/// For past champions, or else for the rounds of chance. No pairing has both.
fn lots(run: Run, population: &Population, generation: u32) -> Stream {
    run.seed().name("pairing").name(&population.name).number(generation.into()).stream()
}
