//! The simulation loop of one trial, and the controllers that every way of playing a trial shares.

use brain::Brain;

use crate::{Abort, Episode, Interrupt, PreparedRobot, TrialResult};

/// Runs an episode to its end under the robots' own brains, or until `is_stopped` says so. That is asked at every step,
/// since one trial may take minutes.
pub fn rollout(
    episode: &mut dyn Episode,
    robots: &[&PreparedRobot],
    observer: &mut dyn Observer,
    is_stopped: impl Fn() -> bool,
) -> Result<Vec<TrialResult>, Interrupt> {
    let mut controllers = Controllers::new(episode, robots);
    observer.observe_state(episode);
    while !is_stopped() {
        if let Some(results) = controllers.step(episode, observer)? {
            robots.iter().try_for_each(|robot| robot.check_brain())?;
            return Ok(results);
        }
    }
    Err(Interrupt::Stopped)
}

/// Watches a rollout, and cannot change it.
pub trait Observer {
    /// Called at the start, and after every step.
    fn observe_state(&mut self, _episode: &dyn Episode) {}

    /// Called whenever a robot's brain has taken a decision.
    fn observe_decision(&mut self, _robot: usize, _sensors: &[f32], _brain: &dyn Brain, _effectors: &[f32]) {}
}

/// Watches nothing.
impl Observer for () {}

/// Fresh copies of some robots' brains, in control of one episode.
pub struct Controllers(Vec<Controller>);

struct Controller {
    robot: usize,
    brain: Box<dyn Brain>,
    sensors: Vec<f32>,
    effectors: Vec<f32>,
}

impl Controllers {
    /// Takes control of each of the episode's robots that has a brain.
    pub fn new(episode: &dyn Episode, robots: &[&PreparedRobot]) -> Self {
        let controller = |(index, robot): (usize, &&PreparedRobot)| {
            let (seed, mut brain) = (episode.brain_seed(index)?, robot.brain.as_ref()?.duplicate());
            brain.begin(seed.stream());
            let ports = robot.body.ports();
            Some(Controller {
                robot: index,
                brain,
                sensors: vec![0.0; ports.sensors],
                effectors: vec![0.0; ports.effectors],
            })
        };
        Self(robots.iter().enumerate().filter_map(controller).collect())
    }

    /// Takes any decisions that are due, and one time step. Returns each robot's result if that ended the trial.
    #[inline]
    pub fn step(
        &mut self,
        episode: &mut dyn Episode,
        observer: &mut dyn Observer,
    ) -> Result<Option<Vec<TrialResult>>, Abort> {
        self.decide(episode, observer);
        let ending = episode.step();
        observer.observe_state(episode);
        ending
    }

    /// Takes any decisions that are due before the next time step.
    #[inline]
    pub fn decide(&mut self, episode: &mut dyn Episode, observer: &mut dyn Observer) {
        let clock = episode.clock();
        if episode.steps().is_multiple_of(clock.control) {
            for Controller { robot, brain, sensors, effectors } in &mut self.0 {
                episode.observe(*robot, sensors);
                brain.think(clock.control_period, sensors, effectors);
                episode.act(*robot, effectors);
                observer.observe_decision(*robot, sensors, &**brain, effectors);
            }
        }
    }
}
