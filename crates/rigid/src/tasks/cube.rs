//! The contest of Sims, "Evolving 3D Morphology and Behavior by Competition" (1994).

use std::f32::consts::{PI, SQRT_2};

use base::{Invalid, Stream};
use body::Morphology;
use environment::{Measure, SceneTask};
use physics::{Collider, Pose, Shape, Vec3A, turn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::competition::{Competition, SHARE, distance_and_share, outward};
use super::{Setup, TARGET};
use crate::RigidScene;
use crate::arena::Arena;
use crate::ground::Ground;
use crate::layout::Prop;

/// Sims' contest for a loose cube, which direction sensors know as `target`. The robot that ends nearer to the cube wins,
/// so it pays to reach the cube and to take it away from the opponent.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Cube {
    /// Each robot starts wholly behind a plane that meets the ground this many metres from the centre, and leans outward at
    /// 45°. A tall robot therefore starts further back, and cannot just topple onto the cube.
    #[schemars(range(min = 0.2, max = 100.0))]
    start_distance: f64,
    /// The side of the cube, in metres.
    #[schemars(range(min = 0.02, max = 10.0))]
    cube_size: f64,
    /// The mass of the cube, in kg.
    #[schemars(range(min = 0.01, max = 10000.0))]
    cube_mass: f64,
    #[serde(flatten)]
    competition: Competition,
}

impl Default for Cube {
    fn default() -> Self {
        Self { start_distance: 1.0, cube_size: 0.2, cube_mass: 1.0, competition: Competition::DUEL }
    }
}

impl SceneTask<RigidScene> for Cube {
    /// If a robot is alone: the shapes of a twin that stays at the opposite start.
    type State = Vec<(Shape, Pose)>;

    const MEASURES: &'static [Measure] = &[
        Measure::new(
            "distance",
            "The final distance from the robot's surface to the cube's centre, in metres.",
        ),
        SHARE,
    ];
    const FITNESS: &'static str = SHARE.name;
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, scene: &mut RigidScene, _: &mut Stream) -> Self::State {
        let across = Pose::from_rotation(turn(scene.simulator.layout.ground.normal(), PI));
        let own = scene.arena.shapes(0).filter(|_| scene.robots() == 1);
        own.map(|(shape, pose)| (shape.clone(), across * pose)).collect()
    }

    fn measure(&self, twin: &Self::State, scene: &RigidScene, robot: usize) -> Vec<f64> {
        let cube = scene.arena.centre(scene.robots());
        let distance = |slot| gap(scene.arena.shapes(slot), cube);
        distance_and_share(scene, robot, distance, gap(twin.iter().map(|(shape, pose)| (shape, *pose)), cube))
    }
}

impl Setup for Cube {
    fn competition(&self) -> Competition {
        self.competition
    }

    /// A robot of the usual size has its centre about here.
    fn start(&self, side: usize, sides: usize) -> Vec3A {
        outward(side, sides) * (self.start_distance as f32 + 0.3)
    }

    fn start_offset(&self, arena: &Arena, slot: usize, start: Vec3A) -> Vec3A {
        let outward = start.normalize();
        let normal = (outward - Vec3A::Z) / SQRT_2;
        outward * (self.start_distance as f32 - arena.lowest(arena.bodies(slot), normal) * SQRT_2)
    }

    fn has_prize(&self) -> bool {
        true
    }

    fn prize(&self, ground: &Ground) -> Result<Option<Prop>, Invalid> {
        let half = self.cube_size as f32 / 2.0;
        let shape = Shape::Box { half_sides: Vec3A::splat(half) };
        let centre = Vec3A::Z * ground.height(Vec3A::ZERO) + ground.normal() * half;
        let pose = Pose::from_parts(centre, ground.tilt().unwrap_or_default());
        if ground.buries(&shape, pose) {
            return Err(Invalid::at("cube_size", "the cube does not fit in the terrain's clearing"));
        }
        let body = Morphology::passive(Collider::new(shape, self.cube_mass as f32), false).into();
        Ok(Some(Prop { name: TARGET.into(), body, pose }))
    }
}

/// The distance from a point to the nearest of some shapes.
fn gap<'a>(shapes: impl Iterator<Item = (&'a Shape, Pose)>, point: Vec3A) -> f64 {
    let each = shapes.map(|(shape, pose)| shape.distance_to(pose.inverse_transform_point(point)));
    each.fold(f32::MAX, f32::min).max(0.0).into()
}
