//! A task that sees the whole scene, and has two robots.

use rabbitstew::{Abort, Flow, Measure, RigidScene, SceneTask, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Push the other robot out of a ring. The bout ends as soon as any robot's centre of mass is outside.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Sumo {
    /// The radius of the ring, in metres.
    #[schemars(range(min = 0.5, max = 100.0))]
    ring: f64,
}

impl Default for Sumo {
    fn default() -> Self {
        Self { ring: 2.5 }
    }
}

impl Sumo {
    /// How far a robot is from the centre, as a share of the ring's radius.
    fn outwardness(&self, scene: &RigidScene, robot: usize) -> f64 {
        let [x, y, _] = scene.centre(robot);
        libm::hypot(x, y) / self.ring
    }
}

impl SceneTask<RigidScene> for Sumo {
    /// The time of the last step, and for how long each robot has pushed so far.
    type State = (f64, Vec<f64>);

    const MEASURES: &'static [Measure] = &[
        Measure::signed("lead", "How much farther out its opponent ends, as a share of the ring's radius.")
            .steady(),
        Measure::new("pushing", "The seconds for which it presses on its opponent."),
    ];
    const FITNESS: &'static str = "lead + pushing / 10";
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, scene: &mut RigidScene, _: &mut Stream) -> Self::State {
        (0.0, vec![0.0; scene.robots()])
    }

    fn after_step(&self, (time, pushing): &mut Self::State, scene: &mut RigidScene) -> Result<Flow, Abort> {
        let step = scene.seconds() - std::mem::replace(time, scene.seconds());
        (0..scene.robots()).filter(|&robot| scene.is_pushing(robot)).for_each(|robot| pushing[robot] += step);
        let is_decided = (0..scene.robots()).any(|robot| self.outwardness(scene, robot) > 1.0);
        Ok(if is_decided { Flow::Stop } else { Flow::Continue })
    }

    /// A robot is alone in a warm-up, and in some of the analysis. Its opponent then counts as out of the ring.
    fn measure(&self, (_, pushing): &Self::State, scene: &RigidScene, robot: usize) -> Vec<f64> {
        let others = (0..scene.robots()).filter(|&other| other != robot);
        let nearest = others.map(|other| self.outwardness(scene, other)).reduce(f64::min).unwrap_or(1.0);
        vec![nearest - self.outwardness(scene, robot), pushing[robot]]
    }
}
