//! From genomes to the results of trials. Whatever scores a robot does so through a [`TrialRunner`].

use base::{Cache, Digest, Failure, Genome, Outcome};
use environment::{Environment, Interrupt, PreparedRobot, RobotEncoding, Trial, TrialResult, rollout};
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
pub fn line_up<'a>(participants: &[&'a Participant], trial: Trial) -> (Vec<&'a PreparedRobot>, Trial) {
    let robots = participants.iter().filter_map(|it| it.robot.as_ref().ok()).collect();
    (robots, Trial { swapped: trial.swapped != participants[0].robot.is_err(), ..trial })
}

/// The results of a run's latest trials, by the robots' identities and the trial's digest.
pub type TrialCache = Cache<Vec<TrialResult>>;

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

    /// Evaluates a robot: plays each of the `trials` in each of its `bouts`, and returns its own results in that order.
    pub fn evaluate<'p>(
        &self,
        robot: &'p Participant,
        opponent: impl Fn(usize) -> &'p Participant,
        bouts: &[Seats],
        trials: &[Trial],
    ) -> Result<Vec<TrialResult>, Interrupt> {
        let mut results = Vec::new();
        for seats in bouts {
            let participants = Vec::from_iter(seats.iter().map(|seat| seat.map_or(robot, &opponent)));
            for &trial in trials {
                results.push(self.play(&participants, trial)?.swap_remove(own_seat(seats)));
            }
        }
        Ok(results)
    }

    /// Plays one trial, and returns each participant's result. A robot that cannot start forfeits, and the rest play on.
    pub fn play(&self, participants: &[&Participant], trial: Trial) -> Result<Vec<TrialResult>, Interrupt> {
        let (robots, trial) = line_up(participants, trial);
        let play = || {
            self.control.inspect(|control| control.count(1));
            let is_stopped = || self.control.is_some_and(|control| control.check().is_err());
            let played = match robots.len() {
                0 => Vec::new(),
                _ => rollout(&mut *self.world.episode(&robots, trial), &robots, &mut (), is_stopped)?,
            };
            Ok(with_forfeits(participants, played))
        };
        let identities: Option<Vec<Digest>> = participants.iter().map(|it| it.identity).collect();
        let Some((cache, identities)) = self.cache.zip(identities) else { return play() };
        let key = Digest::of(format_args!("{identities:?} {:?}", self.world.trial_digest(&robots, trial)));
        cache.get_or_insert_with(key, play)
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
