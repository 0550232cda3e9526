//! Jucovy's contest.

use base::Stream;
use environment::{Measure, SceneTask};
use physics::{Shape, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setup;
use super::competition::{Competition, SHARE, distance_and_share, outward};
use crate::RigidScene;

/// A robot has arrived when it is this near the centre, in metres: about half a Pioneer's length.
const NEAR: f64 = 0.25;

/// Jucovy's contest. Robots start on opposite sides of the centre, and whoever ends nearer to it wins.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Contest {
    /// The distance from the centre to each robot's centre of mass at the start, in metres.
    #[schemars(range(min = 0.5, max = 100.0))]
    start_distance: f64,
    #[serde(flatten)]
    competition: Competition,
}

impl Default for Contest {
    fn default() -> Self {
        Self { start_distance: 2.0, competition: Competition::DUEL }
    }
}

impl SceneTask<RigidScene> for Contest {
    type State = ();

    const MEASURES: &'static [Measure] = &[
        Measure::new("distance", "The robot's final horizontal distance from the centre, in metres."),
        SHARE,
        Measure::new(
            "arrival",
            "The seconds until the robot is first within 0.25 m of the centre, or else the trial's length.",
        ),
    ];
    const FITNESS: &'static str = SHARE.name;
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, _: &mut RigidScene, _: &mut Stream) {}

    fn measure(&self, (): &(), scene: &RigidScene, robot: usize) -> Vec<f64> {
        let (course, is_there) = (scene.course(robot), |[x, y, _]: &[f64; 3]| x * x + y * y < NEAR * NEAR);
        let share = |sample: usize| sample as f64 / (course.path().len() - 1).max(1) as f64;
        let distance = |slot| scene.arena.centre(slot).with_z(0.0).length().into();
        let mut measures = distance_and_share(scene, robot, distance, self.start_distance);
        measures.push(course.path().iter().position(is_there).map_or(1.0, share) * course.seconds());
        measures
    }
}

impl Setup for Contest {
    fn competition(&self) -> Competition {
        self.competition
    }

    fn start(&self, side: usize, sides: usize) -> Vec3A {
        outward(side, sides) * self.start_distance as f32
    }

    fn target(&self, _: f64, _: &mut Stream) -> Option<Vec3A> {
        Some(Vec3A::ZERO)
    }

    fn marker(&self) -> Shape {
        Shape::Cylinder { radius: 0.15, half_length: 0.002 }
    }
}
