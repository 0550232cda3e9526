//! From genomes to the results of trials. Whatever scores a robot does so through a [`TrialRunner`].

use std::collections::BTreeMap;

use base::{Cache, Digest, Failure, Genome, Outcome};
use environment::{
    Bout, Environment, Interrupt, PreparedRobot, RobotEncoding, Trial, TrialResult, rollout_all,
};
use replay::{Contestant, Origin, Recording};

use crate::{Floor, Population, RunControl};

/// A robot that is to play trials.
pub struct Participant {
    /// The robot, ready to start, or why it cannot. A robot that cannot start forfeits each trial.
    pub robot: Result<PreparedRobot, Failure>,
    /// A digest of the robot's population and genes, if its trials may be cached.
    identity: Option<Digest>,
}

impl Participant {
    /// Develops a genome, and makes the robot ready for a world.
    pub fn new(world: &Environment, encoding: &RobotEncoding, genome: &Genome) -> Self {
        encoding.robot(genome).map_err(Failure::Rejected).and_then(|robot| world.prepare(robot)).into()
    }

    /// A robot for a world that it did not evolve in, where it may start even if it never comes to rest.
    pub fn visitor(world: &Environment, encoding: &RobotEncoding, genome: &Genome) -> Self {
        let robot = encoding.robot(genome).map_err(Failure::Rejected);
        robot.and_then(|robot| world.prepare_even_if_restless(robot)).into()
    }

    /// A member of a population, whose trials a [`TrialCache`] may remember.
    pub(crate) fn member(world: &Environment, population: &Population, genome: &Genome) -> Self {
        let identity =
            Digest::of(format_args!("{:?} {}", population.name, population.encoding.write(genome)));
        Self { identity: Some(identity), ..Self::new(world, &population.encoding, genome) }
    }
}

impl From<Result<PreparedRobot, Failure>> for Participant {
    fn from(robot: Result<PreparedRobot, Failure>) -> Self {
        Self { robot, identity: None }
    }
}

/// The robots of a bout, in order: `None` for the robot that is being evaluated, and an index for each opponent.
pub type Seats = Vec<Option<usize>>;

/// The seat of the robot that is being evaluated.
pub fn own_seat(seats: &Seats) -> usize {
    seats.iter().position(Option::is_none).expect("a robot has a seat in each of its bouts")
}

/// A bout against each of some `opponents` in turn or, if there are none, one bout alone.
pub fn duels(opponents: usize) -> Vec<Seats> {
    if opponents == 0 { vec![vec![None]] } else { (0..opponents).map(|it| vec![None, Some(it)]).collect() }
}

/// The robots that can start, and the trial that leaves each of them on the side that it would have had.
pub fn line_up<'a>(participants: &[&'a Participant], trial: Trial) -> Bout<'a> {
    let robots = participants.iter().filter_map(|it| it.robot.as_ref().ok()).collect();
    (robots, Trial { swapped: trial.swapped != participants[0].robot.is_err(), ..trial })
}

/// The results of a run's latest trials, by the robots' identities and the trial's digest.
pub type TrialCache = Cache<Vec<TrialResult>>;

/// Where a trial's results come from.
#[derive(Clone)]
enum Source {
    Known(Vec<TrialResult>),
    /// The bout with this index among those that are to be played.
    Bout(usize),
}

/// Plays the trials of one world, on the thread that calls it.
#[derive(Clone, Copy)]
pub struct TrialRunner<'a> {
    /// The world in which trials are played.
    pub world: &'a Environment,
    control: Option<&'a RunControl<'a>>,
    cache: Option<&'a TrialCache>,
}

impl<'a> TrialRunner<'a> {
    /// A runner that nothing stops, and that remembers no trial.
    pub fn new(world: &'a Environment) -> Self {
        Self { world, control: None, cache: None }
    }

    /// Lets a command stop the trials, and count them.
    pub fn controlled_by(self, control: &'a RunControl) -> Self {
        Self { control: Some(control), ..self }
    }

    /// Reuses the result of a trial in which the same genes have met the same circumstances.
    pub fn with_cache(self, cache: &'a TrialCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Fails if the command has been asked to stop.
    pub(crate) fn check(&self) -> Result<(), Interrupt> {
        self.control.map_or(Ok(()), RunControl::check)
    }

    /// Counts trials that have been played.
    pub(crate) fn count(&self, trials: u64) {
        self.control.inspect(|control| control.count(trials));
    }

    /// Evaluates a robot: plays each of the `trials` in each of its `bouts`, and returns its own results in that order.
    pub fn evaluate<'p>(
        &self,
        robot: &'p Participant,
        opponent: impl Fn(usize) -> &'p Participant,
        bouts: &[Seats],
        trials: &[Trial],
    ) -> Result<Vec<TrialResult>, Interrupt> {
        Ok(self.evaluate_all(&[(robot, bouts)], opponent, trials)?.swap_remove(0))
    }

    /// [Evaluates](Self::evaluate) each of some robots in its own bouts. Robots of one build are faster together.
    pub fn evaluate_all<'p>(
        &self,
        robots: &[(&'p Participant, &[Seats])],
        opponent: impl Fn(usize) -> &'p Participant,
        trials: &[Trial],
    ) -> Result<Vec<Vec<TrialResult>>, Interrupt> {
        // All the robots play one trial before any plays the next, so that trials of one length are together.
        let (mut owners, mut all) = (Vec::new(), Vec::new());
        for bout in 0..robots.iter().map(|it| it.1.len()).max().unwrap_or(0) {
            for &trial in trials {
                for (index, &(robot, bouts)) in robots.iter().enumerate().filter(|it| bout < it.1.1.len()) {
                    owners.push((index, own_seat(&bouts[bout])));
                    all.push((
                        Vec::from_iter(bouts[bout].iter().map(|seat| seat.map_or(robot, &opponent))),
                        trial,
                    ));
                }
            }
        }
        let mut results = vec![Vec::new(); robots.len()];
        for ((index, seat), mut played) in owners.into_iter().zip(self.play_all(&all)?) {
            results[index].push(played.swap_remove(seat));
        }
        Ok(results)
    }

    /// Plays one trial, and returns each participant's result. A robot that cannot start forfeits, and the rest play on.
    pub fn play(&self, participants: &[&Participant], trial: Trial) -> Result<Vec<TrialResult>, Interrupt> {
        Ok(self.play_all(&[(participants.to_vec(), trial)])?.swap_remove(0))
    }

    /// [Plays](Self::play) each of some trials.
    pub fn play_all(
        &self,
        trials: &[(Vec<&Participant>, Trial)],
    ) -> Result<Vec<Vec<TrialResult>>, Interrupt> {
        let (mut bouts, mut planned, mut sources) = (Vec::new(), BTreeMap::new(), Vec::new());
        for (participants, trial) in trials {
            let bout = line_up(participants, *trial);
            let key = self.cache_key(participants, &bout);
            let plan = || {
                if bout.0.is_empty() {
                    self.count(1);
                    return Source::Known(with_forfeits(participants, Vec::new()));
                }
                bouts.push(bout);
                Source::Bout(bouts.len() - 1)
            };
            let source = match key.zip(self.cache).map(|(key, cache)| (key, cache.get(key))) {
                Some((_, Some(results))) => Source::Known(results),
                Some((key, None)) => planned.entry(key).or_insert_with(plan).clone(),
                None => plan(),
            };
            sources.push((key, source));
        }
        let played = rollout_all(self.world, &bouts, || self.check().is_err())?;
        self.count(played.len() as u64);
        let results = trials.iter().zip(sources).map(|((participants, _), (key, source))| {
            let results = match source {
                Source::Known(results) => results,
                Source::Bout(index) => with_forfeits(participants, played[index].clone()),
            };
            key.zip(self.cache).inspect(|(key, cache)| cache.insert(*key, results.clone()));
            results
        });
        Ok(results.collect())
    }

    /// What a trial's results are cached under, if they may be.
    fn cache_key(&self, participants: &[&Participant], (robots, trial): &Bout) -> Option<Digest> {
        let identities: Vec<Digest> = self.cache.and(participants.iter().map(|it| it.identity).collect())?;
        Some(Digest::of(format_args!("{identities:?} {:?}", self.world.trial_digest(robots, *trial))))
    }

    /// Plays one trial and records it, with the participants under these names. There is no replay if none can start.
    pub fn record(
        &self,
        participants: &[&Participant],
        names: &[&str],
        trial: Trial,
        title: &str,
    ) -> Result<Option<(Vec<TrialResult>, Recording)>, Interrupt> {
        let (robots, seated) = line_up(participants, trial);
        if robots.is_empty() {
            return Ok(None);
        }
        let (present, absent): (Vec<_>, Vec<_>) =
            (0..participants.len()).partition(|&it| participants[it].robot.is_ok());
        let present_names = Vec::from_iter(present.iter().map(|&it| names[it]));
        let (played, mut recording) = self.world.record(&robots, seated, &present_names, title)?;
        let results = with_forfeits(participants, played);

        // Robots that forfeited come last, because objects name their contestants by index.
        recording.contestants.extend(absent.iter().map(|&it| Contestant::named(names[it])));
        let floor = Floor::under(self.world, &results);
        for (contestant, &robot) in recording.contestants.iter_mut().zip(present.iter().chain(&absent)) {
            contestant.score = floor.score(&results[robot]);
            contestant.measures = self.world.named_measures(&results[robot].measures);
        }
        let (engine, seed, swapped) = (Some(base::ENGINE_REVISION), Some(trial.seed), Some(trial.swapped));
        recording.origin = Origin { engine, seed, swapped, ..Origin::default() };
        Ok(Some((results, recording)))
    }
}

/// Each participant's result, from the results of the robots that could start.
fn with_forfeits(participants: &[&Participant], played: Vec<TrialResult>) -> Vec<TrialResult> {
    let mut played = played.into_iter();
    let result = |participant: &&Participant| match participant.robot {
        Ok(_) => played.next().expect("every robot that starts has a result"),
        Err(failure) => TrialResult::unmeasured(Outcome::Failed(failure)),
    };
    participants.iter().map(result).collect()
}
