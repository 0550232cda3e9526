//! The body `voxels`: a grid of voxels, with what it senses.

mod encoding;
mod settings;
mod shape;
mod wiring;

use std::f64::consts::TAU;
use std::sync::OnceLock;

use base::{Diagram, Seed};
use brain::Ports;
use environment::{Body, Fingerprint};
use glam::DVec2;

pub use self::settings::with_voxels;
pub use self::shape::SHAPE_MEASURES;
use crate::mesh::{BOTTOM_LEFT, BOTTOM_RIGHT, Mesh, TOP_LEFT, TOP_RIGHT, Voxel};
use crate::physics::{ROBOT, Simulation};
use crate::tasks::Channel;
use crate::{Grid, Object, VOXEL};

/// What each voxel senses of itself, if it does.
const VOXEL_READINGS: [&str; 4] = ["width", "height", "velocity.x", "velocity.y"];
/// The strain and the speed at which a voxel's readings are 1. Few strains go further, and speeds are in Evolution Gym's units.
const FULL_STRAIN: f64 = 0.25;
const FULL_SPEED: f64 = 5.0;

/// What a body senses. Its readings are the task's observation, then those of each voxel, and then the clock's.
#[derive(Clone, Copy)]
struct Senses {
    observation: &'static [Channel],
    has_voxel_readings: bool,
    /// The frequency of a sine and a cosine, in Hz, or 0 for none.
    clock: f64,
}

impl Senses {
    fn clock_readings(&self) -> &'static [&'static str] {
        if self.clock > 0.0 { &["clock.sin", "clock.cos"] } else { &[] }
    }
}

/// A soft robot's body.
pub struct VoxelBody {
    object: Object,
    senses: Senses,
    shape: OnceLock<[f64; SHAPE_MEASURES.len()]>,
}

impl VoxelBody {
    fn new(grid: Grid, senses: Senses) -> Self {
        Self { object: Object::new("robot", [0, 0], grid), senses, shape: OnceLock::new() }
    }

    /// The body's voxels.
    pub fn grid(&self) -> &Grid {
        &self.object.grid
    }

    pub(crate) fn object(&self) -> &Object {
        &self.object
    }

    /// The value of each of the [`SHAPE_MEASURES`].
    pub fn shape(&self) -> [f64; SHAPE_MEASURES.len()] {
        *self.shape.get_or_init(|| shape::measure(self.grid()))
    }

    fn mesh(&self) -> &Mesh {
        &self.object.mesh
    }

    /// The voxels that have readings of their own.
    fn sensing_voxels(&self) -> &[Voxel] {
        if self.senses.has_voxel_readings { &self.mesh().voxels } else { &[] }
    }

    /// How many numbers the task's observation has.
    fn observed(&self) -> usize {
        self.senses.observation.iter().map(|it| it.len(self.mesh().points.len())).sum()
    }

    /// How many numbers the body senses.
    pub(crate) fn readings(&self) -> usize {
        self.observed()
            + self.sensing_voxels().len() * VOXEL_READINGS.len()
            + self.senses.clock_readings().len()
    }

    /// Adds the readings that follow the task's observation.
    pub(crate) fn add_own_readings(&self, simulation: &Simulation, seconds: f64, numbers: &mut Vec<f64>) {
        if self.senses.has_voxel_readings {
            let [positions, velocities]: [Vec<DVec2>; 2] =
                [simulation.positions(ROBOT).collect(), simulation.velocities(ROBOT).collect()];
            let drift = velocities.iter().sum::<DVec2>() / velocities.len() as f64;
            for Voxel { corners, .. } in self.sensing_voxels() {
                let length = |[a, b]: [usize; 2]| positions[corners[a]].distance(positions[corners[b]]);
                let strain = |a, b| (length(a).midpoint(length(b)) / VOXEL - 1.0) / FULL_STRAIN;
                let velocity =
                    (corners.iter().map(|&it| velocities[it]).sum::<DVec2>() / 4.0 - drift) / FULL_SPEED;
                let width = strain([TOP_LEFT, TOP_RIGHT], [BOTTOM_LEFT, BOTTOM_RIGHT]);
                let height = strain([TOP_LEFT, BOTTOM_LEFT], [TOP_RIGHT, BOTTOM_RIGHT]);
                numbers.extend([width, height, velocity.x, velocity.y]);
            }
        }
        if self.senses.clock > 0.0 {
            numbers.extend(<[f64; 2]>::from(libm::sincos(TAU * self.senses.clock * seconds)));
        }
    }

    /// A voxel's name, which has its row from the top and its column, both from 1.
    fn name_of(&self, voxel: &Voxel) -> String {
        let [column, row] = self.grid().place(voxel.cell);
        format!("r{}c{}", row + 1, column + 1)
    }
}

/// What tells one grid from another.
fn seed_of(grid: &Grid) -> Seed {
    let joins = grid.joins().flatten();
    joins.fold(Seed::new(0).name(&grid.to_string()), |seed, cell| seed.number(cell as u64))
}

impl Body for VoxelBody {
    fn sensor_names(&self) -> Vec<String> {
        let points = self.mesh().points.len();
        let labels = |channel: Channel| (0..channel.len(points)).map(move |it| channel.label(it, points));
        let of_voxel = |voxel| VOXEL_READINGS.map(|it| format!("voxels.{}.{it}", self.name_of(voxel)));
        let clock = self.senses.clock_readings().iter().map(|&it| it.into());
        let observed = self.senses.observation.iter().copied().flat_map(labels);
        observed.chain(self.sensing_voxels().iter().flat_map(of_voxel)).chain(clock).collect()
    }

    fn effector_names(&self) -> Vec<String> {
        self.mesh().actuators().map(|it| self.name_of(it)).collect()
    }

    fn ports(&self) -> Ports {
        Ports::new(self.readings(), self.mesh().actuators().count())
    }

    fn sensors(&self) -> Vec<(String, usize)> {
        let observed = self.senses.observation.iter().map(|it| (it.name(), it.len(self.mesh().points.len())));
        let own = [
            ("voxels", self.sensing_voxels().len() * VOXEL_READINGS.len()),
            ("clock", self.senses.clock_readings().len()),
        ];
        observed.chain(own).filter(|it| it.1 > 0).map(|(name, count)| (name.into(), count)).collect()
    }

    fn fingerprint(&self) -> Fingerprint {
        let outline =
            String::from_iter(self.grid().cells().iter().map(|it| if it.is_some() { '#' } else { '.' }));
        Fingerprint { layout: Seed::new(0).name(&outline).digest(), exact: seed_of(self.grid()).digest() }
    }

    /// A graph of voxels would say less than the robot's picture.
    fn diagram(&self) -> Diagram {
        Diagram::default()
    }
}
