//! One episode of a task: its rewards so far, and what the robot observes.

use base::Stream;
use glam::DVec2;

use super::catalogue::nearing;
use super::geometry::{Protractor, mean};
use super::observation::scan;
use super::{Chance, Channel, Pose, Task};
use crate::VOXEL;
use crate::physics::{Collapsed, ROBOT, Simulation};

const COLLAPSE_REWARD: f64 = -3.0;
/// A goal is met within this distance, and meeting the last earns the bonus.
const GOAL_REACH: f64 = 0.2;
const GOALS_BONUS: f64 = 1.0;

/// Why an episode has ended before its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    /// The robot has tipped over, fallen, or left the world.
    Failed,
    Collapsed,
}

#[derive(Clone)]
pub(crate) struct Progress {
    task: Task,
    /// The index of the task's object, and the number of all objects.
    object: Option<usize>,
    objects: usize,
    /// For the robot and for the task's object, if their angles are observed.
    protractors: [Option<Protractor>; 2],
    /// The x of each goal.
    goals: Vec<f64>,
    goals_met: usize,
    /// The goal that is observed, which changes one step after the last was met.
    goal_shown: usize,
    pub start: Pose,
    pub pose: Pose,
    /// The reward of the last step, and the sum of all.
    pub reward: f64,
    pub total: f64,
    pub ending: Option<Ending>,
}

impl Progress {
    pub(crate) fn new(
        task: Task,
        simulation: &Simulation,
        object: Option<usize>,
        stream: &mut Stream,
    ) -> Self {
        let protractor = |channel: Channel, object: Option<usize>| {
            let object = object.filter(|_| task.observation.contains(&channel))?;
            Some(Protractor::new(&Vec::from_iter(simulation.positions(object))))
        };
        let mut progress = Self {
            protractors: [protractor(Channel::Angle, Some(ROBOT)), protractor(Channel::ObjectAngle, object)],
            goals: if task.chance == Chance::Goals { draw_goals(stream) } else { Vec::new() },
            objects: simulation.objects(),
            goals_met: 0,
            goal_shown: 0,
            start: Pose::default(),
            pose: Pose::default(),
            reward: 0.0,
            total: 0.0,
            ending: None,
            task,
            object,
        };
        progress.start = progress.pose_in(simulation);
        Self { pose: progress.start, ..progress }
    }

    /// The x of the goal that the robot is making for, if the task has goals.
    pub(crate) fn goal(&self) -> Option<f64> {
        self.goals.get(self.goal_shown).copied()
    }

    fn pose_in(&self, simulation: &Simulation) -> Pose {
        let points = || Vec::from_iter(simulation.positions(ROBOT));
        let DVec2 { x, y } = mean(simulation.positions(ROBOT));
        Pose {
            x,
            y,
            angle: self.protractors[0].as_ref().map_or(0.0, |it| it.angle(&points())),
            object: self.object.map_or(DVec2::ZERO, |it| mean(simulation.positions(it))),
            size: self.task.size.map_or(0.0, |size| size(&points())),
        }
    }

    /// Rewards the step that a simulation has just taken.
    pub(crate) fn follow(&mut self, simulation: &Simulation, step: Result<(), Collapsed>) {
        let (before, after) = (self.pose, self.pose_in(simulation));
        let mut reward = (self.task.reward)(&before, &after) + self.pursue_goals(before.x, after.x);
        let has_met_all = !self.goals.is_empty() && self.goals_met == self.goals.len();
        let finish = self.task.finish.filter(|it| (it.is_crossed)(&after, it.line)).map(|it| it.bonus);
        let finish = finish.or(has_met_all.then_some(GOALS_BONUS)).map(|it| (Ending::Finished, it));
        let failures = self.task.failures.iter().filter(|it| it.0(&after)).map(|it| (Ending::Failed, it.1));
        let collapse = step.err().map(|_| (Ending::Collapsed, COLLAPSE_REWARD));
        self.ending = None;
        for (ending, bonus) in finish.into_iter().chain(collapse).chain(failures) {
            self.ending.get_or_insert(ending);
            reward += bonus;
        }
        (self.pose, self.reward, self.total) = (after, reward, self.total + reward);
    }

    /// Passes the goals that have been met, and returns how much nearer the robot has come to the next, or else to the last.
    fn pursue_goals(&mut self, before: f64, after: f64) -> f64 {
        let Some(last) = self.goals.len().checked_sub(1) else { return 0.0 };
        self.goal_shown = self.goals_met.min(last);
        self.goals_met +=
            self.goals[self.goals_met..].iter().take_while(|&it| (it - after).abs() < GOAL_REACH).count();
        nearing(self.goals[self.goals_met.min(last)], before, after)
    }

    /// Adds the task's observation to a list.
    pub(crate) fn observe(&self, simulation: &Simulation, numbers: &mut Vec<f64>) {
        let (robot, centre) = (simulation.positions(ROBOT), DVec2::new(self.pose.x, self.pose.y));
        let object = self.object.unwrap_or(ROBOT);
        for &channel in self.task.observation {
            match channel {
                Channel::Velocity => numbers.extend(mean(simulation.velocities(ROBOT)).to_array()),
                Channel::Angle => numbers.push(self.pose.angle),
                Channel::Points => {
                    numbers.extend(robot.clone().map(|it| it.x - centre.x));
                    numbers.extend(robot.clone().map(|it| it.y - centre.y));
                }
                Channel::Floor(_) | Channel::Ceiling(_) => {
                    let (first, direction) =
                        (numbers.len(), if let Channel::Floor(_) = channel { -1.0 } else { 1.0 });
                    numbers.resize(first + channel.len(0), 0.0);
                    let terrain = (ROBOT + 1..self.objects).flat_map(|it| simulation.positions(it));
                    scan(robot.clone(), terrain, direction, &mut numbers[first..]);
                }
                Channel::ObjectOffset => numbers.extend((self.pose.object - centre).to_array()),
                Channel::ObjectVelocity => numbers.extend(mean(simulation.velocities(object)).to_array()),
                Channel::ObjectAngle => {
                    let points = Vec::from_iter(simulation.positions(object));
                    numbers.extend(self.protractors[1].as_ref().map(|it| it.angle(&points)));
                }
                Channel::Goal => {
                    let goal = self.goals[self.goal_shown];
                    numbers.extend([self.goal_shown as f64, goal, goal - centre.x]);
                }
            }
        }
    }
}

/// Draws whole voxels from 20 to 49, until the way through them from 35 is 100 voxels long.
fn draw_goals(stream: &mut Stream) -> Vec<f64> {
    let (mut goals, mut last, mut length) = (Vec::new(), 35, 0);
    while length < 100 {
        let next = 20 + stream.below(30);
        (length, last) = (length + next.abs_diff(last), next);
        goals.push(next as f64 * VOXEL);
    }
    goals
}
