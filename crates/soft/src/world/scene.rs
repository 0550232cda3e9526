//! One episode in a soft world.

use std::sync::Arc;

use base::{Failure, Outcome, Stream};
use environment::{Abort, Flow, Measure, Scene, SceneTask, TraceStep};
use glam::DVec2;

use super::STEP;
use super::recorder::SoftRecorder;
use crate::body::SHAPE_MEASURES;
use crate::physics::{ACTIONS, ROBOT, Simulation};
use crate::tasks::{Ending, Progress};
use crate::{Object, VoxelBody};

/// The action that a command of 0 stands for, and how much a command of 1 adds.
const MIDDLE: f64 = ACTIONS[0].midpoint(ACTIONS[1]);
const REACH: f64 = ACTIONS[1] - MIDDLE;

/// A robot among a world's objects, and its progress in the task.
#[derive(Clone)]
pub struct SoftScene {
    body: Arc<VoxelBody>,
    /// The robot, and then the world's objects, as they began.
    pub(super) objects: Arc<[Object]>,
    pub(super) simulation: Simulation,
    pub(super) progress: Progress,
    /// Each actuator's action, as a multiple of its first length.
    actions: Vec<f64>,
    steps: u32,
    /// The sum over the steps of the mean absolute command, and the number of steps in which the robot touched anything.
    effort: f64,
    contacts: u32,
    /// The robot's centre at the start, and after each step.
    path: Vec<[f64; 2]>,
}

impl SoftScene {
    pub(super) fn new(
        body: Arc<VoxelBody>,
        objects: Vec<Object>,
        simulation: Simulation,
        progress: Progress,
    ) -> Self {
        let actions = vec![1.0; objects[ROBOT].mesh.actuators().count()];
        let path = vec![[progress.pose.x, progress.pose.y]];
        Self {
            body,
            objects: objects.into(),
            simulation,
            progress,
            actions,
            steps: 0,
            effort: 0.0,
            contacts: 0,
            path,
        }
    }

    /// Evolution Gym's observation, in full precision.
    pub fn observation(&self) -> Vec<f64> {
        let mut numbers = Vec::with_capacity(self.body.readings());
        self.progress.observe(&self.simulation, &mut numbers);
        numbers
    }

    /// Takes Evolution Gym's action for each actuator, in full precision. Each is clipped to between 0.6 and 1.6.
    pub fn set_actions(&mut self, actions: impl IntoIterator<Item = f64>) {
        self.actions.iter_mut().zip(actions).for_each(|(own, it)| *own = it.clamp(ACTIONS[0], ACTIONS[1]));
        self.simulation.actuate(&self.actions);
    }

    /// The reward of the last step.
    pub fn reward(&self) -> f64 {
        self.progress.reward
    }

    /// Whether the task has ended the episode.
    pub fn has_ended(&self) -> bool {
        self.progress.ending.is_some()
    }

    /// The positions and the velocities of the points of the object that has this name. The robot's name is `robot`.
    pub fn points(&self, name: &str) -> Option<[Vec<DVec2>; 2]> {
        let object = self.objects.iter().position(|it| it.name == name)?;
        Some([self.simulation.positions(object).collect(), self.simulation.velocities(object).collect()])
    }

    /// Each actuator's command, from −1 to 1.
    pub(super) fn commands(&self) -> impl Iterator<Item = f32> {
        self.actions.iter().map(|it| ((it - MIDDLE) / REACH) as f32)
    }

    /// The robot's centre at the start, and after each step.
    pub fn path(&self) -> &[[f64; 2]] {
        &self.path
    }

    /// How long the episode has lasted.
    pub fn seconds(&self) -> f64 {
        f64::from(self.steps) / STEP.recip()
    }
}

impl Scene for SoftScene {
    type Recorder = SoftRecorder;

    const MEASURES: &'static [Measure] = &SHAPE_MEASURES;

    fn observe(&self, _: usize, sensors: &mut [f32]) {
        let mut numbers = self.observation();
        self.body.add_own_readings(&self.simulation, self.seconds(), &mut numbers);
        sensors.iter_mut().zip(numbers).for_each(|(sensor, number)| *sensor = number as f32);
    }

    fn act(&mut self, _: usize, effectors: &[f32]) {
        self.set_actions(effectors.iter().map(|&it| MIDDLE + REACH * f64::from(it)));
    }

    fn step(&mut self) -> Result<(), Vec<Outcome>> {
        let step = self.simulation.step();
        self.steps += 1;
        self.progress.follow(&self.simulation, step);
        self.effort += f64::from(self.commands().map(f32::abs).sum::<f32>()) / self.actions.len() as f64;
        self.contacts += u32::from(self.simulation.touches().is_touching);
        self.path.push([self.progress.pose.x, self.progress.pose.y]);
        let is_finite = (self.progress.pose.x + self.progress.pose.y + self.progress.total).is_finite();
        if is_finite { Ok(()) } else { Err(vec![Outcome::Failed(Failure::Diverged)]) }
    }

    fn measure(&self, _: usize) -> Vec<f64> {
        self.body.shape().into()
    }

    fn trace(&self, step: &mut TraceStep) {
        let Progress { pose, total, .. } = &self.progress;
        step.write_robots(|_| {
            let whole = [("centre.x", pose.x), ("centre.z", pose.y), ("reward", *total)]
                .map(|(name, it)| (name.into(), it));
            let points = self.simulation.positions(ROBOT).enumerate();
            let points = points
                .flat_map(|(at, it)| [(format!("point.{at}.x"), it.x), (format!("point.{at}.z"), it.y)]);
            whole.into_iter().chain(points).map(|(name, value)| (name, value as f32)).collect()
        });
    }
}

/// Scores an episode by its task's rewards. The scene follows the task itself, since observations depend on it too.
pub(super) struct Rewards;

impl SceneTask<SoftScene> for Rewards {
    type State = ();

    const MEASURES: &'static [Measure] = &[
        Measure::signed("reward", "The sum of the task's rewards, which is Evolution Gym's score."),
        Measure::new(
            "finished",
            "1 if the robot has crossed the finishing line or met all its goals, and otherwise 0.",
        )
        .steady(),
        Measure::new(
            "collapsed",
            "1 if the robot has folded into itself, which Evolution Gym calls unstable.",
        )
        .steady(),
        Measure::new("duration", "How long the episode lasted, in seconds."),
        Measure::signed("distance", "How far the robot's centre has gone to the right, in metres."),
        Measure::signed("rise", "How far the robot's centre has gone up, in metres."),
        Measure::new("effort", "The mean absolute value of the robot's commands, from 0 to 1.").steady(),
        Measure::new("contact", "The share of the steps in which the robot touches another object.").steady(),
        Measure::new(
            "sinking",
            "The greatest depth to which a corner of the robot, or one inside it, has [sunk freely](soft.md#sinking), in metres.",
        )
        .steady(),
    ];
    const FITNESS: &'static str = "reward";
    // The simulator's digest of a trial has the seed, where a task draws anything.
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, _: &mut SoftScene, _: &mut Stream) {}

    fn after_step(&self, (): &mut (), scene: &mut SoftScene) -> Result<Flow, Abort> {
        Ok(if scene.has_ended() { Flow::Stop } else { Flow::Continue })
    }

    fn measure(&self, (): &(), scene: &SoftScene, _: usize) -> Vec<f64> {
        let Progress { start, pose, total, ending, .. } = scene.progress;
        let [finished, collapsed] =
            [Ending::Finished, Ending::Collapsed].map(|it| f64::from(ending == Some(it)));
        let (distance, rise) = (pose.x - start.x, pose.y - start.y);
        let [effort, contact] =
            [scene.effort, scene.contacts.into()].map(|it| it / f64::from(scene.steps.max(1)));
        let sinking = scene.simulation.touches().sinking;
        vec![total, finished, collapsed, scene.seconds(), distance, rise, effort, contact, sinking]
    }
}
