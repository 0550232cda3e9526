//! A trial in progress, and the loop that runs one to its end.

use std::convert::Infallible;

use base::Seed;
use brain::Brain;
use physics::{Simulation, Vec3A};

use crate::{Bout, Clock, Crowd, Entrant, Evidence, Standing};

/// A trial in progress. Robots go by their order among the entrants.
///
/// In a swarm they go by their ids instead, and the episode runs their brains itself, all at once. A rover that is told to
/// [`act`](Self::act) has no brain from then on.
pub trait Episode: Send {
    /// Its rhythms.
    fn clock(&self) -> Clock;

    /// Fills in a robot's sensors.
    fn observe(&self, robot: usize, sensors: &mut [f32]);

    /// Takes a robot's effectors, which hold for one control period.
    fn act(&mut self, robot: usize, effectors: &[f32]);

    /// Takes one physics step. Returns each robot's standing if that ended the trial.
    fn step(&mut self) -> Option<Vec<Standing>>;

    /// Where a robot's centre of mass is.
    fn centre(&self, robot: usize) -> Vec3A;

    /// A robot's measures so far.
    fn measures(&self, robot: usize) -> Vec<f64>;

    /// What they are taken from.
    fn evidence(&self, robot: usize) -> Evidence<'_>;

    /// What the world's formula makes of a robot's measures so far, if anything. Asking changes nothing that follows.
    fn score_so_far(&mut self, robot: usize) -> Option<f64>;

    /// The root of the random numbers that a robot's brain may draw.
    fn luck(&self, robot: usize) -> Seed;

    /// A copy that goes on exactly as this one would.
    fn duplicate(&self) -> Box<dyn Episode>;

    /// Itself, if it is of rigid bodies.
    fn bout(&self) -> Option<&Bout> {
        None
    }

    /// Their simulation, unless the physics has failed.
    fn simulation(&self) -> Option<&Simulation> {
        None
    }

    /// Its rovers, if it is a swarm's.
    fn crowd(&self) -> Option<&Crowd> {
        None
    }

    /// The same, for adding and removing them.
    fn crowd_mut(&mut self) -> Option<&mut Crowd> {
        None
    }
}

/// Watches an episode, and cannot change it.
pub trait Recorder {
    /// Called at the start and after every step, with the number of steps taken.
    fn record(&mut self, steps: u32, episode: &dyn Episode);

    /// Called whenever a robot's brain has taken a decision.
    fn overhear(&mut self, _robot: usize, _sensors: &[f32], _brain: &dyn Brain, _effectors: &[f32]) {}
}

/// Records nothing.
impl Recorder for () {
    fn record(&mut self, _: u32, _: &dyn Episode) {}
}

/// A robot's brain for one trial, and the numbers that pass to and from it.
struct Pilot {
    robot: usize,
    brain: Box<dyn Brain>,
    sensors: Vec<f32>,
    effectors: Vec<f32>,
}

/// Fresh copies of the entrants' brains, in control of an episode.
pub struct Pilots {
    pilots: Vec<Pilot>,
    clock: Clock,
    steps: u32,
}

impl Pilots {
    /// Takes control of an episode that is yet to begin, and records its start.
    pub fn of(episode: &dyn Episode, entrants: &[&Entrant], recorder: &mut dyn Recorder) -> Self {
        let pilot = |(robot, entrant): (usize, &&Entrant)| {
            let (plan, mut brain) =
                (entrant.robot.chassis.plan()?, entrant.robot.brain.as_ref()?.duplicate());
            brain.begin(episode.luck(robot).stream());
            Some(Pilot {
                robot,
                brain,
                sensors: vec![0.0; plan.sensors.len()],
                effectors: vec![0.0; plan.effectors.len()],
            })
        };
        recorder.record(0, episode);
        Self {
            pilots: entrants.iter().enumerate().filter_map(pilot).collect(),
            clock: episode.clock(),
            steps: 0,
        }
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Takes any decisions that are due, and one physics step. Returns each robot's standing if that ended the trial.
    #[inline]
    pub fn step(&mut self, episode: &mut dyn Episode, recorder: &mut dyn Recorder) -> Option<Vec<Standing>> {
        if self.steps.is_multiple_of(self.clock.control) {
            for Pilot { robot, brain, sensors, effectors } in &mut self.pilots {
                episode.observe(*robot, sensors);
                brain.think(self.clock.control_period, sensors, effectors);
                episode.act(*robot, effectors);
                recorder.overhear(*robot, sensors, &**brain, effectors);
            }
        }
        let ending = episode.step();
        self.steps += 1;
        recorder.record(self.steps, episode);
        ending
    }
}

/// Runs an episode to its end.
pub fn evaluate(
    episode: &mut dyn Episode,
    entrants: &[&Entrant],
    recorder: &mut dyn Recorder,
) -> Vec<Standing> {
    let Ok(standings) = evaluate_while(episode, entrants, recorder, || Ok::<_, Infallible>(()));
    standings
}

/// The same, unless it is refused leave to go on. One trial of a large swarm can take many minutes.
pub fn evaluate_while<E>(
    episode: &mut dyn Episode,
    entrants: &[&Entrant],
    recorder: &mut dyn Recorder,
    may_go_on: impl Fn() -> Result<(), E>,
) -> Result<Vec<Standing>, E> {
    let mut pilots = Pilots::of(episode, entrants, recorder);
    loop {
        may_go_on()?;
        if let Some(standings) = pilots.step(episode, recorder) {
            return Ok(standings);
        }
    }
}
