//! Where a rigid robot went in a trial, and the measures that follow from that.

use environment::Measure;
use physics::Vec3A;

use crate::arena::Arena;
use crate::ground::Ground;

/// A robot is sampled about this often, in seconds, whatever the physics step.
const SAMPLING: f64 = 0.02;
/// The cosine of the greatest tilt at which a robot is upright.
const UPRIGHT: f32 = 0.5;

/// The measures that every world of rigid bodies has, after its own.
pub(crate) const MEASURES: [Measure; 9] = [
    Measure::signed("forward", "How far its centre of mass has moved along X, in metres."),
    Measure::signed("height", "Of its centre of mass above the ground at the end, in metres.").steady(),
    Measure::signed("peak", "The greatest such height."),
    Measure::new(
        "upright",
        "The seconds for which its first part is tilted less than 60° from how it started.",
    ),
    Measure::new("contact", "The mean share of its parts that press on anything, from 0 to 1.").steady(),
    Measure::new("effort", "The mean size of its effectors' values, from 0 to 1.").steady(),
    Measure::new("energy", "The work of its motors, in joules. Braking earns nothing back."),
    Measure::new("parts", "How many parts it has.").steady(),
    Measure::new("penetration", "The deepest overlap of anything, in metres."),
];

/// Where a robot went in a trial. Places are in metres, with Z up.
#[derive(Clone, Debug)]
pub struct Course {
    path: Vec<[f64; 3]>,
    target: Option<[f64; 3]>,
    seconds: f64,
    /// At each sample but the first: how far its lowest point is off the ground, or zero if it touches anything.
    pub(crate) clearances: Vec<f32>,
    /// The mean of its parts' origins, at the start and at the end.
    pub(crate) origins: [Vec3A; 2],
    /// In the root's axes: what was up at the start.
    up: Vec3A,
    heights: [f32; 2],
    /// Sums over the samples.
    upright: u32,
    contact: f64,
    effort: f64,
}

impl Course {
    /// Its centre of mass at the start, then about every 20 ms, and at the end.
    pub fn path(&self) -> &[[f64; 3]] {
        &self.path
    }

    /// What the task gave as the target of this trial.
    pub fn target(&self) -> Option<[f64; 3]> {
        self.target
    }

    /// The length of the trial.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The steps between samples.
    pub(crate) fn stride(timestep: f64) -> u32 {
        (SAMPLING / timestep).round().max(1.0) as u32
    }

    pub(crate) fn begin(arena: &Arena, ground: &Ground, seat: usize, target: Option<Vec3A>) -> Self {
        let (centre, clock) = (arena.centre(seat), arena.clock);
        let samples = (clock.steps / Self::stride(clock.timestep)) as usize + 2;
        let mut course = Self {
            path: Vec::with_capacity(samples),
            target: target.map(plain),
            seconds: clock.seconds(),
            clearances: Vec::with_capacity(samples),
            origins: [arena.mean_origin(seat); 2],
            up: arena.simulation.frame(arena.root(seat)).matrix3.transpose() * Vec3A::Z,
            heights: [centre.z - ground.height(centre); 2],
            upright: 0,
            contact: 0.0,
            effort: 0.0,
        };
        course.path.push(plain(centre));
        course
    }

    pub(crate) fn sample(&mut self, arena: &Arena, ground: &Ground, seat: usize, stride: u32) {
        let (centre, touching) = (arena.centre(seat), arena.parts_touching(seat, stride));
        let height = centre.z - ground.height(centre);
        self.path.push(plain(centre));
        self.heights = [height, self.heights[1].max(height)];
        self.clearances.push(if touching == 0 && ground.is_solid() {
            clearance(arena, ground, seat)
        } else {
            0.0
        });
        self.upright += u32::from((arena.simulation.frame(arena.root(seat)).matrix3 * self.up).z > UPRIGHT);
        self.contact += touching as f64 / arena.parts(seat) as f64;
        self.effort += f64::from(arena.effort(seat));
    }

    /// Makes it the course of a trial that ends now.
    pub(crate) fn update(&mut self, arena: &Arena, seat: usize) {
        (self.origins[1], self.seconds) = (arena.mean_origin(seat), arena.seconds());
    }

    /// Makes it that of a whole trial. One that was stopped early stays as it is, but has no more time in the air.
    pub(crate) fn finish(&mut self, arena: &Arena, ground: &Ground, seat: usize, stride: u32) {
        let taken = self.clearances.len();
        for _ in taken..arena.clock.steps.div_ceil(stride) as usize {
            self.sample(arena, ground, seat, stride);
        }
        self.clearances[taken..].fill(0.0);
        (self.origins[1], self.seconds) = (arena.mean_origin(seat), arena.clock.seconds());
    }

    /// The values of [`MEASURES`].
    pub(crate) fn measures(&self, arena: &Arena, seat: usize) -> [f64; MEASURES.len()] {
        let samples = self.clearances.len() as f64;
        [
            self.path[self.path.len() - 1][0] - self.path[0][0],
            self.heights[0].into(),
            self.heights[1].into(),
            f64::from(self.upright) / samples * self.seconds,
            self.contact / samples,
            self.effort / samples,
            arena.simulation.motor_work(arena.root(seat)),
            arena.parts(seat) as f64,
            arena.penetration.into(),
        ]
    }
}

fn clearance(arena: &Arena, ground: &Ground, seat: usize) -> f32 {
    let normal = ground.normal();
    let gap = |(shape, pose): (physics::Shape, physics::Pose)| {
        (pose.translation.z - ground.height(pose.translation)) * normal.z
            - shape.reach(pose.inverse_transform_vector(normal))
    };
    arena.solids(seat).map(gap).fold(f32::MAX, f32::min).max(0.0)
}

pub(crate) fn plain(point: Vec3A) -> [f64; 3] {
    point.to_array().map(f64::from)
}
