//! Follows a robot from goal to goal, and measures each motion. The robot is alone, and is the arena's first entity.

use std::sync::Arc;

use environment::{Measure, Trial};
use physics::Vec3A;

use super::{Aim, Goal, STYLE};
use crate::arena::Arena;
use crate::simulator::RigidSimulator;
use crate::{Course, RigidScene};

/// How long a motion should be at rest at its end, in seconds.
const REST: f64 = 0.2;
/// Parts that start within this height of the lowest part are feet, in metres.
const FEET: f32 = 0.02;

/// The measures of a goal. In a chain, all but the last are means over the goals.
pub(crate) const MEASURES: [Measure; 11] = [
    Measure::new("miss", "How far the goal's bone ends from its target, in metres."),
    Measure::new("nearest", "The closest that the goal's bone comes to its target, in metres."),
    Measure::new(
        "delay",
        "The seconds spent short of the target, each weighted by the share of the distance that is left.",
    ),
    Measure::new(
        "bumps",
        "The number of 20 ms intervals in which the robot touches an object, or touches the ground with a part that it did not start on.",
    ),
    Measure::new("motion", "The mean speed of the robot's fastest part over the last 0.2 s, in m/s."),
    Measure::new("pose_error", "The root-mean-square error of the joints from the `end_pose`, in radians."),
    Measure::new("jerk", "The mean rate at which the parts' accelerations change, in m/s³."),
    Measure::new("tilt", "The mean angle by which the first part leans from how it started, in radians."),
    Measure::new("airborne", "The seconds for which the robot touches nothing."),
    Measure::new(STYLE, "The total penalty for poor style, as far as it has been phased in."),
    Measure::new("worst_miss", "The greatest `miss` of any goal."),
];

/// The measures of one motion.
#[derive(Clone, Debug, Default)]
pub(super) struct MotionMeasures {
    miss: f64,
    nearest: f64,
    pub delay: f64,
    pub bumps: f64,
    pub motion: f64,
    pub pose_error: f64,
    pub jerk: f64,
    pub tilt: f64,
    airborne: f64,
    style: f64,
}

impl MotionMeasures {
    fn values(&self) -> [f64; 10] {
        let Self { miss, nearest, delay, bumps, motion, pose_error, jerk, tilt, airborne, style } = *self;
        [miss, nearest, delay, bumps, motion, pose_error, jerk, tilt, airborne, style]
    }
}

#[derive(Clone)]
pub(crate) struct GoalTracker {
    simulator: Arc<RigidSimulator>,
    trial: Trial,
    /// The aim of each goal in this trial.
    aims: Vec<Aim>,
    earlier: Vec<MotionMeasures>,
    /// The current motion's steps, its samples (in all, and in its final rest), its first miss, and its running sums.
    steps: u32,
    samples: [u32; 2],
    first_miss: f32,
    sums: MotionMeasures,
    has_bumped: bool,
    /// The speed of the fastest part at the last simulated sample, and whether the trial has been stopped since.
    speed: f64,
    is_stopped: bool,
    /// For each part: its centre at the last three samples, the latest first.
    histories: Vec<[Vec3A; 3]>,
    is_foot: Vec<bool>,
    /// The direction that was up at the start, in the root's axes.
    up: Vec3A,
}

impl GoalTracker {
    pub(crate) fn begin(scene: &mut RigidScene) -> Self {
        let RigidScene { simulator, arena, aims, trial, .. } = scene;
        let (morphology, trial) = (arena.morphology(0), *trial);
        let aim = |goal: &Goal| {
            let target = goal.target(trial);
            goal.aim(morphology, target + Vec3A::Z * simulator.layout.ground.height(target))
        };
        let normal = simulator.layout.ground.normal();
        let soles: Vec<f32> = arena.bodies(0).map(|part| arena.lowest(part..part + 1, normal)).collect();
        let lowest = soles.iter().copied().fold(f32::MAX, f32::min);
        *aims = simulator.goals_in(trial).iter().map(aim).collect();
        let mut tracker = Self {
            aims: aims.clone(),
            earlier: Vec::new(),
            steps: 0,
            samples: [0; 2],
            first_miss: 0.0,
            sums: MotionMeasures::default(),
            has_bumped: false,
            speed: 0.0,
            is_stopped: false,
            histories: arena.centres(0).map(|centre| [centre; 3]).collect(),
            is_foot: soles.iter().map(|sole| sole - lowest <= FEET).collect(),
            up: arena.simulation.frame(0).matrix3.transpose() * Vec3A::Z,
            simulator: simulator.clone(),
            trial,
        };
        tracker.begin_goal(arena);
        tracker
    }

    fn goal(&self) -> &Goal {
        &self.simulator.goals[self.earlier.len()]
    }

    fn is_on_last_goal(&self) -> bool {
        self.earlier.len() + 1 == self.aims.len()
    }

    fn miss(&self, arena: &Arena) -> f32 {
        self.aims[self.earlier.len()].gap(&arena.simulation).length()
    }

    /// Starts to measure the current goal.
    fn begin_goal(&mut self, arena: &mut Arena) {
        arena.aim = Some(self.aims[self.earlier.len()]);
        (self.steps, self.samples, self.first_miss) = (0, [0; 2], self.miss(arena));
        self.sums = MotionMeasures { nearest: self.first_miss.into(), ..MotionMeasures::default() };
    }

    /// Records a physics step.
    pub(crate) fn after_step(&mut self, arena: &mut Arena) {
        let (parts, objects) = (arena.parts(0), arena.bodies(self.simulator.layout.props.len()).end);
        let is_bump = |own: Option<usize>, other: Option<usize>| match (own.filter(|&it| it < parts), other) {
            (None, _) => false,
            (_, Some(other)) if other < objects => other >= parts,
            (Some(own), _) => !self.is_foot[own],
        };
        let has_bump = |[a, b]: [Option<usize>; 2]| is_bump(a, b) || is_bump(b, a);
        self.has_bumped |= arena.simulation.contact_forces().any(|contact| has_bump(contact.bodies));
        self.advance(arena);
    }

    /// Ends a trial. An early stop counts as if nothing moved again, but not as coming to rest.
    pub(crate) fn finish(&mut self, arena: &mut Arena) {
        self.is_stopped = true;
        while self.steps < self.goal().steps {
            self.advance(arena);
        }
    }

    fn advance(&mut self, arena: &mut Arena) {
        self.steps += 1;
        let (stride, miss) = (Course::stride(arena.clock.timestep), self.miss(arena));
        self.sums.nearest = self.sums.nearest.min(miss.into());
        self.sums.delay += arena.clock.timestep * f64::from((miss / self.first_miss.max(1e-3)).min(1.0));
        // Counted through the whole trial, so that samples are evenly spaced where two motions meet.
        let before: u32 = self.simulator.goals[..self.earlier.len()].iter().map(|goal| goal.steps).sum();
        if (before + self.steps).is_multiple_of(stride) {
            self.sample(arena, stride);
        }
        if self.steps == self.goal().steps && !self.is_on_last_goal() {
            self.earlier.push(self.measured(arena));
            self.has_bumped = false;
            self.begin_goal(arena);
        }
    }

    fn sample(&mut self, arena: &Arena, stride: u32) {
        let (interval, mut fastest) = (f64::from(stride) * arena.clock.timestep, 0.0_f32);
        for (history, centre) in self.histories.iter_mut().zip(arena.centres(0)) {
            let [latest, before, earliest] = *history;
            let third_difference = (centre - earliest) - 3.0 * (latest - before);
            self.sums.jerk += f64::from(third_difference.length()) / (interval * interval * interval);
            (fastest, *history) = (fastest.max(centre.distance(latest)), [centre, latest, before]);
        }
        if !self.is_stopped {
            self.speed = f64::from(fastest) / interval;
        }
        if f64::from(self.goal().steps - self.steps) * arena.clock.timestep < REST {
            self.sums.motion += self.speed;
            self.samples[1] += 1;
        }
        let up = arena.simulation.frame(0).matrix3 * self.up;
        self.sums.tilt += f64::from(libm::atan2f(up.with_z(0.0).length(), up.z));
        self.sums.bumps += f64::from(std::mem::take(&mut self.has_bumped));
        self.sums.airborne += interval * f64::from(arena.parts_touching(0, stride) == 0);
        self.samples[0] += 1;
    }

    /// The measures of the current motion so far.
    fn measured(&self, arena: &Arena) -> MotionMeasures {
        let (goal, [samples, resting]) = (self.goal(), self.samples.map(|it| f64::from(it.max(1))));
        let pose = goal.end_pose(arena.morphology(0));
        let position = |(joint, axis)| arena.simulation.joint_position(joint, axis);
        let errors = pose.iter().map(|&(axis, wanted)| f64::from(position(axis) - wanted));
        let measured = MotionMeasures {
            miss: self.miss(arena).into(),
            bumps: self.sums.bumps + f64::from(self.has_bumped),
            motion: self.sums.motion / resting,
            pose_error: (errors.map(|it| it * it).sum::<f64>() / pose.len().max(1) as f64).sqrt() + 0.0,
            jerk: self.sums.jerk / samples / self.histories.len() as f64,
            tilt: self.sums.tilt / samples,
            ..self.sums
        };
        let share = goal.phase(self.trial, self.is_on_last_goal());
        MotionMeasures { style: share * goal.settings.style.penalty(&measured), ..measured }
    }

    /// The values of [`MEASURES`].
    pub(crate) fn measures(&self, arena: &Arena) -> Vec<f64> {
        let all = [&self.earlier[..], &[self.measured(arena)]].concat();
        let mean = |column: usize| all.iter().map(|it| it.values()[column]).sum::<f64>() / all.len() as f64;
        let worst = all.iter().map(|measured| measured.miss).fold(0.0, f64::max);
        (0..MEASURES.len() - 1).map(mean).chain([worst]).collect()
    }
}
