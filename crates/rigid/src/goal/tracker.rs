//! Follows a robot from goal to goal, and marks each of its motions. It is alone, and the first occupant of its arena.

use std::sync::Arc;

use body::Morphology;
use environment::{Measure, Trial};
use physics::Vec3A;

use super::{Aim, Goal, STYLE};
use crate::arena::Arena;
use crate::simulator::RigidSimulator;
use crate::{Course, RigidScene};

/// A motion should be at rest for so many seconds at its end.
const REST: f64 = 0.2;
/// Parts that start within so many metres of the lowest are feet.
const FEET: f32 = 0.02;

/// In a chain, all but the last are means over the goals.
pub(crate) const MEASURES: [Measure; 11] = [
    Measure::new("miss", "How far the goal's point ends from its target, in metres."),
    Measure::new("nearest", "The least such distance at any time."),
    Measure::new(
        "delay",
        "Seconds spent short of the target, each weighted by the share of the way that is left.",
    ),
    Measure::new(
        "bumps",
        "In how many spells of 20 ms it touches an object, or touches the ground with a part that it did not start on.",
    ),
    Measure::new("motion", "The mean speed of its fastest part over the last 0.2 s, in m/s."),
    Measure::new("pose_error", "The root mean square of its joints' angles from the `end_pose`, in radians."),
    Measure::new("jerk", "The mean rate at which its parts' accelerations change, in m/s³."),
    Measure::new("tilt", "The mean angle by which its first part leans from how it started, in radians."),
    Measure::new("airborne", "The seconds for which it touches nothing."),
    Measure::new(STYLE, "What those faults cost in style points, as far as they are phased in."),
    Measure::new("worst_miss", "The greatest `miss` of any goal."),
];

/// Of one motion.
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

#[derive(Clone)]
pub(crate) struct GoalTracker {
    simulator: Arc<RigidSimulator>,
    morphology: Arc<Morphology>,
    trial: Trial,
    /// Of each goal in this trial.
    aims: Vec<Aim>,
    earlier: Vec<MotionMeasures>,
    /// Of the motion in hand: its steps, its samples in all and within its rest, its first miss, and sums for its marks.
    steps: u32,
    samples: [u32; 2],
    first_miss: f32,
    sums: MotionMeasures,
    has_bumped: bool,
    /// Of its fastest part at the last sample that was simulated, and whether the trial has been stopped since.
    speed: f64,
    is_stopped: bool,
    /// By part: its centre at the last three samples, the latest first.
    trails: Vec<[Vec3A; 3]>,
    is_foot: Vec<bool>,
    /// In the root's axes: what was up at the start.
    up: Vec3A,
}

impl GoalTracker {
    pub(crate) fn begin(scene: &mut RigidScene) -> Self {
        let RigidScene { simulator, arena, aims, trial, .. } = scene;
        let (morphology, trial) = (&arena.morphology(0).clone(), *trial);
        let aim = |goal: &Goal| {
            let target = goal.target(trial);
            goal.aim(morphology, target + Vec3A::Z * simulator.ground.height(target))
        };
        let sole = |part: usize| {
            let poses = morphology.parts[part]
                .body
                .colliders
                .iter()
                .map(|it| (it.shape, arena.simulation.pose(part) * it.pose));
            let normal = simulator.ground.normal();
            let depths = poses.map(|(shape, pose)| {
                pose.translation.dot(normal) - shape.reach(pose.inverse_transform_vector(normal))
            });
            depths.fold(f32::MAX, f32::min)
        };
        let soles: Vec<f32> = (0..morphology.parts.len()).map(sole).collect();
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
            trails: arena.centres(0).map(|centre| [centre; 3]).collect(),
            is_foot: soles.iter().map(|sole| sole - lowest <= FEET).collect(),
            up: arena.simulation.frame(0).matrix3.transpose() * Vec3A::Z,
            simulator: simulator.clone(),
            morphology: morphology.clone(),
            trial,
        };
        tracker.open(arena);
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

    /// Sets out for the goal in hand.
    fn open(&mut self, arena: &mut Arena) {
        arena.aim = Some(self.aims[self.earlier.len()]);
        (self.steps, self.samples, self.first_miss) = (0, [0; 2], self.miss(arena));
        self.sums = MotionMeasures { nearest: self.first_miss.into(), ..MotionMeasures::default() };
    }

    /// Takes note of a step.
    pub(crate) fn follow(&mut self, arena: &mut Arena) {
        let (parts, objects) =
            (self.morphology.parts.len(), self.morphology.parts.len() + self.simulator.props.len());
        let is_bump = |own: Option<usize>, other: Option<usize>| match (own.filter(|&it| it < parts), other) {
            (None, _) => false,
            (_, Some(other)) if other < objects => other >= parts,
            (Some(own), _) => !self.is_foot[own],
        };
        self.has_bumped |= arena
            .simulation
            .contact_forces()
            .map(|it| it.bodies)
            .any(|[a, b]| is_bump(a, b) || is_bump(b, a));
        self.advance(arena);
    }

    /// Ends a trial. If that was stopped early, it is as if nothing moved again, but being stopped is not coming to rest.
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
            self.open(arena);
        }
    }

    fn sample(&mut self, arena: &Arena, stride: u32) {
        let (interval, mut fastest) = (f64::from(stride) * arena.clock.timestep, 0.0_f32);
        for (trail, centre) in self.trails.iter_mut().zip(arena.centres(0)) {
            let [latest, before, earliest] = *trail;
            let third_difference = (centre - earliest) - 3.0 * (latest - before);
            self.sums.jerk += f64::from(third_difference.length()) / (interval * interval * interval);
            (fastest, *trail) = (fastest.max(centre.distance(latest)), [centre, latest, before]);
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

    /// Those of the motion in hand, so far.
    fn measured(&self, arena: &Arena) -> MotionMeasures {
        let (goal, [samples, resting]) = (self.goal(), self.samples.map(|it| f64::from(it.max(1))));
        let pose = goal.end_pose(&self.morphology);
        let errors = pose
            .iter()
            .map(|&((joint, axis), wanted)| f64::from(arena.simulation.joint_position(joint, axis) - wanted));
        let measured = MotionMeasures {
            miss: self.miss(arena).into(),
            bumps: self.sums.bumps + f64::from(self.has_bumped),
            motion: self.sums.motion / resting,
            pose_error: (errors.map(|it| it * it).sum::<f64>() / pose.len().max(1) as f64).sqrt() + 0.0,
            jerk: self.sums.jerk / samples / self.trails.len() as f64,
            tilt: self.sums.tilt / samples,
            ..self.sums
        };
        MotionMeasures {
            style: goal.phase(self.trial, self.is_on_last_goal()) * goal.settings.style.penalty(&measured),
            ..measured
        }
    }

    /// The values of [`MEASURES`].
    pub(crate) fn measures(&self, arena: &Arena) -> Vec<f64> {
        let all = [&self.earlier[..], &[self.measured(arena)]].concat();
        let row = |&MotionMeasures {
                       miss,
                       nearest,
                       delay,
                       bumps,
                       motion,
                       pose_error,
                       jerk,
                       tilt,
                       airborne,
                       style,
                   }| {
            [miss, nearest, delay, bumps, motion, pose_error, jerk, tilt, airborne, style]
        };
        let mean =
            |column: usize| all.iter().map(|measured| row(measured)[column]).sum::<f64>() / all.len() as f64;
        let worst = all.iter().map(|measured| measured.miss).fold(0.0, f64::max);
        (0..MEASURES.len() - 1).map(mean).chain([worst]).collect()
    }
}
