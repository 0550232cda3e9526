//! How a soft scene becomes a replay.

use environment::{ReplayOptions, ReplayRecorder};
use glam::Vec3A;
use glamx::Pose3A;
use replay::{Contestant, Form, Recording, Role, Signal, SoftBody, Voxel};

use super::SoftScene;
use crate::{Object, VOXEL};

/// The height of the ball that marks a goal, in metres. A robot of the usual size passes under it.
const GOAL_HEIGHT: f32 = 0.9;

#[derive(Clone)]
pub struct SoftRecorder {
    bodies: Vec<SoftBody>,
    robot: Contestant,
    rewards: Vec<f32>,
    goals: Vec<Pose3A>,
}

impl ReplayRecorder<SoftScene> for SoftRecorder {
    fn new(scene: &SoftScene, options: ReplayOptions) -> Self {
        let body = |(index, object): (usize, &Object)| SoftBody {
            name: if index == 0 { options.names[0].into() } else { object.name.clone() },
            role: if index == 0 { Role::Part(0) } else { Role::Prop },
            voxels: Vec::from_iter(
                (object.mesh.voxels.iter())
                    .map(|it| Voxel { material: it.material, corners: it.corners.map(|it| it as u32) }),
            ),
            points: Vec::new(),
            actuation: Vec::new(),
        };
        let bodies = scene.objects.iter().enumerate().map(body).collect();
        Self { bodies, robot: Contestant::named(options.names[0]), rewards: Vec::new(), goals: Vec::new() }
    }

    fn capture(&mut self, scene: &SoftScene, _: impl FnOnce() -> Vec<f64>) {
        let progress = &scene.progress;
        if !progress.total.is_finite() {
            return;
        }
        for (index, (body, object)) in self.bodies.iter_mut().zip(&*scene.objects).enumerate() {
            if body.points.is_empty() || object.mesh.points.iter().any(|it| !it.is_fixed) {
                body.points
                    .push(scene.simulation.positions(index).map(|it| it.as_vec2().to_array()).collect());
            }
        }
        self.bodies[0].actuation.push(scene.commands().collect());
        self.robot.centre.push(Vec3A::new(progress.pose.x as f32, 0.0, progress.pose.y as f32));
        self.rewards.push(progress.total as f32);
        self.goals.extend(
            progress.goal().map(|x| Pose3A::from_translation(Vec3A::new(x as f32, 0.0, GOAL_HEIGHT))),
        );
    }

    fn finish(self, _: &SoftScene, name: String, interval: f64) -> Recording {
        let Self { bodies, mut robot, rewards, goals } = self;
        let steps = robot.centre.windows(2).map(|it| it[0].distance(it[1]) / interval as f32);
        let signal = |name: &str, unit, values| Signal { name: name.into(), part: None, unit, values };
        robot.signals = vec![
            signal("reward", "", rewards),
            signal("speed", "m/s", std::iter::once(0.0).chain(steps).collect()),
            signal("height", "m", robot.centre.iter().map(|it| it.z).collect()),
        ];
        let ball = replay::Object::new("goal", Form::Sphere { radius: VOXEL as f32 / 2.0 }, Role::Target);
        let objects = Vec::from_iter((!goals.is_empty()).then_some(replay::Object { poses: goals, ..ball }));
        Recording {
            name,
            interval,
            objects,
            soft_bodies: bodies,
            contestants: vec![robot],
            ..Recording::default()
        }
    }
}
