//! Where a rigid robot went in a trial, and the measures that follow from that.

use environment::{Measure, shape};
use physics::Vec3A;

use crate::arena::Arena;
use crate::ground::Ground;

/// The rough interval between samples, in seconds, whatever the physics step.
const SAMPLING: f64 = 0.02;
/// The cosine of the greatest tilt at which a robot is upright.
const UPRIGHT: f32 = 0.5;

/// The measures that every world of rigid bodies has, after its own.
pub(crate) const MEASURES: [Measure; 15] = {
    let [joints, limbs, branching, coverage, proportion, symmetry] = shape::MEASURES;
    [
        Measure::signed("forward", "How far the robot's centre of mass has moved along X, in metres."),
        Measure::signed("height", "The centre of mass's final height above the ground, in metres.").steady(),
        Measure::signed("peak", "The centre of mass's greatest height above the ground, in metres."),
        Measure::new("upright", "The seconds that the first part spends within 60° of its starting tilt."),
        Measure::new("contact", "The mean share of the robot's parts that touch anything, from 0 to 1.")
            .steady(),
        Measure::new("effort", "The mean absolute value of the robot's effectors, from 0 to 1.").steady(),
        Measure::new("energy", "The work done by the robot's motors, in joules. Braking earns nothing back."),
        Measure::new("parts", "How many parts the robot has.").steady(),
        Measure::new("penetration", "The deepest overlap between any two shapes in the trial, in metres."),
        joints,
        limbs,
        branching,
        coverage,
        proportion,
        symmetry,
    ]
};

/// The trajectory of a robot in a trial. Positions are in metres, with Z up.
#[derive(Clone, Debug)]
pub struct Course {
    path: Vec<[f64; 3]>,
    target: Option<[f64; 3]>,
    seconds: f64,
    /// At each sample but the first: the height of the robot's lowest point, or zero if the robot touches anything.
    pub(crate) clearances: Vec<f32>,
    /// The mean of the parts' origins, at the start and at the end.
    pub(crate) origins: [Vec3A; 2],
    /// The direction that was up at the start, in the root's axes.
    up: Vec3A,
    /// The height of the centre of mass above the ground: the latest, and the greatest.
    heights: [f32; 2],
    /// The values of the measures of shape.
    shape: [f64; shape::MEASURES.len()],
    /// Sums over the samples.
    upright: u32,
    contact: f64,
    effort: f64,
}

impl Course {
    /// The robot's centre of mass at the start, then about every 20 ms, and at the end.
    pub fn path(&self) -> &[[f64; 3]] {
        &self.path
    }

    /// The target that the task set for this trial, if any.
    pub fn target(&self) -> Option<[f64; 3]> {
        self.target
    }

    /// The length of the trial, in seconds.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The steps between samples.
    pub(crate) fn stride(timestep: f64) -> u32 {
        (SAMPLING / timestep).round().max(1.0) as u32
    }

    pub(crate) fn begin(arena: &Arena, ground: &Ground, slot: usize, target: Option<Vec3A>) -> Self {
        let (centre, clock) = (arena.centre(slot), arena.clock);
        let samples = (clock.steps / Self::stride(clock.timestep)) as usize + 2;
        let mut course = Self {
            path: Vec::with_capacity(samples),
            target: target.map(to_f64),
            seconds: clock.seconds(),
            clearances: Vec::with_capacity(samples),
            origins: [arena.mean_origin(slot); 2],
            up: arena.simulation.frame(arena.root(slot)).matrix3.transpose() * Vec3A::Z,
            heights: [centre.z - ground.height(centre); 2],
            shape: arena.morphology(slot).descriptors(),
            upright: 0,
            contact: 0.0,
            effort: 0.0,
        };
        course.path.push(to_f64(centre));
        course
    }

    pub(crate) fn sample(&mut self, arena: &Arena, ground: &Ground, slot: usize, stride: u32) {
        let (centre, touching) = (arena.centre(slot), arena.parts_touching(slot, stride));
        let height = centre.z - ground.height(centre);
        self.path.push(to_f64(centre));
        self.heights = [height, self.heights[1].max(height)];
        let is_airborne = touching == 0 && ground.is_solid();
        self.clearances.push(if is_airborne { clearance(arena, ground, slot) } else { 0.0 });
        self.upright += u32::from((arena.simulation.frame(arena.root(slot)).matrix3 * self.up).z > UPRIGHT);
        self.contact += touching as f64 / arena.parts(slot) as f64;
        self.effort += f64::from(arena.effort(slot));
    }

    /// Updates the course as if the trial ended now.
    pub(crate) fn update(&mut self, arena: &Arena, slot: usize) {
        (self.origins[1], self.seconds) = (arena.mean_origin(slot), arena.seconds());
    }

    /// Extends the course to the trial's full length. A robot that was stopped early stays put, and earns no more air time.
    pub(crate) fn finish(&mut self, arena: &Arena, ground: &Ground, slot: usize, stride: u32) {
        let taken = self.clearances.len();
        for _ in taken..arena.clock.steps.div_ceil(stride) as usize {
            self.sample(arena, ground, slot, stride);
        }
        self.clearances[taken..].fill(0.0);
        (self.origins[1], self.seconds) = (arena.mean_origin(slot), arena.clock.seconds());
    }

    /// The values of [`MEASURES`].
    pub(crate) fn measures(&self, arena: &Arena, slot: usize) -> [f64; MEASURES.len()] {
        let samples = self.clearances.len() as f64;
        let [joints, limbs, branching, coverage, proportion, symmetry] = self.shape;
        [
            self.path[self.path.len() - 1][0] - self.path[0][0],
            self.heights[0].into(),
            self.heights[1].into(),
            f64::from(self.upright) / samples * self.seconds,
            self.contact / samples,
            self.effort / samples,
            arena.simulation.motor_work(arena.root(slot)),
            arena.parts(slot) as f64,
            arena.penetration.into(),
            joints,
            limbs,
            branching,
            coverage,
            proportion,
            symmetry,
        ]
    }
}

fn clearance(arena: &Arena, ground: &Ground, slot: usize) -> f32 {
    let normal = ground.normal();
    let gap = |(shape, pose): (&physics::Shape, physics::Pose)| {
        (pose.translation.z - ground.height(pose.translation)) * normal.z
            - shape.reach(-pose.inverse_transform_vector(normal))
    };
    arena.shapes(slot).map(gap).fold(f32::MAX, f32::min).max(0.0)
}

pub(crate) fn to_f64(point: Vec3A) -> [f64; 3] {
    point.to_array().map(f64::from)
}
