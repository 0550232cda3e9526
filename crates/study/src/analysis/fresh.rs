//! A champion's trials on starts that it has never met. Outcomes, held-out tests and `evaluate` all play these.

use std::sync::atomic::AtomicBool;

use base::Seed;
use config::{Champion, Error, FreshStarts};
use environment::{Environment, Trial, TrialResult};
use evolve::curriculum::fresh_trials;
use evolve::{Executor, Floor, Participant, Seats, duels, line_up, own_seat, shown};
use serde::Serialize;
use serde_json::{Map, Value};

use super::Outcome;

/// Some trials of one robot, each with the seats of its bout.
pub(super) struct FreshTrials<'a> {
    world: &'a Environment,
    own: &'a Participant,
    opponents: &'a [Participant],
    schedule: Vec<(Seats, Trial)>,
}

impl<'a> FreshTrials<'a> {
    /// An equal share of the trials against each opponent or, if there is none, all of them alone.
    pub(super) fn new(
        world: &'a Environment,
        own: &'a Participant,
        opponents: &'a [Participant],
        starts: FreshStarts,
    ) -> Self {
        let bouts = duels(opponents.len());
        let count = (starts.trials as usize).div_ceil(bouts.len());
        let of_round = |(round, seats)| scheduled(world, seats, starts.seed.number(round), count);
        Self { world, own, opponents, schedule: (0..).zip(bouts).flat_map(of_round).collect() }
    }

    /// The trials in which a contest's champion has the world to itself.
    pub(super) fn alone(world: &'a Environment, own: &'a Participant, starts: FreshStarts) -> Self {
        let schedule = scheduled(world, vec![None], starts.seed.name("alone"), starts.trials as usize);
        Self { world, own, opponents: &[], schedule }
    }

    pub(super) fn play(&self, executor: &Executor) -> Result<Vec<TrialResult>, Error> {
        let runner = executor.runner(self.world);
        let play = |share: &&[(Seats, Trial)]| {
            let played = runner
                .play_all(&Vec::from_iter(share.iter().map(|(seats, it)| (self.participants(seats), *it))))?;
            let own = played
                .into_iter()
                .zip(*share)
                .map(|(mut results, (seats, _))| results.swap_remove(own_seat(seats)));
            Ok::<_, Error>(Vec::from_iter(own))
        };
        let is_batched = self.own.robot.as_ref().is_ok_and(|robot| self.world.batch_key(robot).is_some());
        let length =
            if is_batched { self.schedule.len().div_ceil(executor.pool.current_num_threads()) } else { 1 };
        Ok(executor.map(&Vec::from_iter(self.schedule.chunks(length.max(1))), play)?.concat())
    }

    fn participants(&self, seats: &Seats) -> Vec<&'a Participant> {
        seats.iter().map(|seat| seat.map_or(self.own, |it| &self.opponents[it])).collect()
    }

    /// Whether other starts would change nothing.
    pub(super) fn is_deterministic(&self) -> bool {
        self.schedule.iter().all(|(seats, trial)| {
            let (robots, trial) = line_up(&self.participants(seats), *trial);
            let reseeded = Trial { seed: !trial.seed, ..trial };
            self.world.trial_digest(&robots, trial) == self.world.trial_digest(&robots, reseeded)
        })
    }
}

fn scheduled(world: &Environment, seats: Seats, seed: Seed, count: usize) -> Vec<(Seats, Trial)> {
    fresh_trials(world, seed, count).into_iter().map(|trial| (seats.clone(), trial)).collect()
}

/// Whom a champion meets when it is evaluated.
#[derive(Clone, Copy)]
pub enum Opposition<'a> {
    /// The opponents in its file, if it has any.
    Own,
    /// Nobody.
    None,
    /// These champions, in the first champion's world.
    Champions(&'a [&'a Champion]),
}

/// How a champion did on fresh starts.
#[derive(Clone, Debug, Serialize)]
pub struct FreshScores {
    /// The champion's outcome, unless every trial failed and the world gives failure no score.
    pub score: Option<f64>,
    /// Each trial's score. A void trial has none.
    pub scores: Vec<Option<f64>>,
    /// The mean of each measure over the trials that ran to their end, by name.
    pub measures: Map<String, Value>,
    /// How many trials failed or were void.
    pub failed_trials: usize,
}

/// Scores a champion on all cores, as its study scores its outcome.
pub fn evaluate(
    champion: &Champion,
    opposition: Opposition,
    starts: FreshStarts,
    stop: &AtomicBool,
) -> Result<FreshScores, Error> {
    let (world, own) = (&champion.world, champion.participant(None));
    let visitor = |other: &Champion| match world.accepts(&other.encoding) {
        Ok(()) if world.is_contest() => Ok(Participant::new(world, &other.encoding, &other.genome)),
        Ok(()) => Err(Error::Input("robots are alone in this world, so they have no opponents".into())),
        Err(needed) => Err(Error::Input(format!("an opponent in this world needs {needed}"))),
    };
    let opponents = match opposition {
        Opposition::Own => champion.opponents(),
        Opposition::None => Vec::new(),
        Opposition::Champions(others) => others.iter().copied().map(visitor).collect::<Result<_, _>>()?,
    };
    let trials = match opposition {
        Opposition::None if world.is_contest() => FreshTrials::alone(world, &own, starts),
        _ => FreshTrials::new(world, &own, &opponents, starts),
    };
    let results = trials.play(&Executor::new(None, stop)?)?;
    let outcome = Outcome::of(world, &results);
    Ok(FreshScores {
        score: shown(outcome.score(Floor::default())),
        scores: results.iter().map(|result| outcome.floor.score(result)).collect(),
        failed_trials: outcome.failed,
        measures: outcome.measures,
    })
}
