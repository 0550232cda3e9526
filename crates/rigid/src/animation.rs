//! Records a robot as an animated skeleton, at a chosen frame rate.

use std::sync::Arc;

use body::Morphology;
use body::figure::Convention;
use environment::{Episode, Interrupt, Observer, PreparedRobot, ReplayOptions, ReplayRecorder, rollout};
use physics::{JointKind, Pose, Vec3A};
use replay::animation::{Animation, Bone, Layout};
use replay::{Object, Role};

use crate::{RigidRecorder, RigidScene};

/// Plays an episode, and records one of its robots as bones at `rate` frames a second. There is no animation unless the
/// episode is of rigid bodies.
pub fn animate(
    episode: &mut dyn Episode,
    robots: &[&PreparedRobot],
    names: &[&str],
    robot: usize,
    rate: f64,
) -> Result<Option<Animation>, Interrupt> {
    let Some(scene) = episode.scene().downcast_ref::<RigidScene>() else { return Ok(None) };
    let mut recorder = AnimationRecorder {
        morphology: scene.arena.morphology(scene.slot(robot)).clone(),
        robot,
        first_body: scene.arena.root(scene.slot(robot)),
        rate,
        stride: 1.0 / (rate * episode.clock().timestep),
        camera: RigidRecorder::new(scene, ReplayOptions { names, measures: &[], frames: 0, focus: None }),
        kept: Vec::new(),
        is_provisional: false,
    };
    rollout(episode, robots, &mut recorder, || false)?;
    Ok(Some(recorder.finish(names[robot].to_owned())))
}

/// Keeps the steps on either side of each frame.
struct AnimationRecorder {
    morphology: Arc<Morphology>,
    robot: usize,
    first_body: usize,
    /// Frames per second, and steps per frame.
    rate: f64,
    stride: f64,
    camera: RigidRecorder,
    /// The number of each step that is kept, and the pose of each part at that step.
    kept: Vec<(u32, Vec<Pose>)>,
    /// Whether the last kept step is there only in case the trial ends on it.
    is_provisional: bool,
}

impl AnimationRecorder {
    /// The animation. If the trial ends between two frames, the later frame holds the last pose.
    fn finish(self, title: String) -> Animation {
        let last = f64::from(self.kept[self.kept.len() - 1].0);
        let steps = (0..=(last / self.stride - 1e-6).ceil() as u32)
            .map(|frame| (f64::from(frame) * self.stride).min(last));
        let moment = |step: f64| {
            let after = self.kept.partition_point(|it| f64::from(it.0) < step);
            ([after.saturating_sub(1), after], 1.0 - (f64::from(self.kept[after].0) - step) as f32)
        };
        let moments: Vec<([usize; 2], f32)> = steps.map(moment).collect();
        let resampled = |pose_at: &dyn Fn(usize) -> Pose| -> Vec<Pose> {
            moments.iter().map(|&(places, share)| interpolate(places.map(pose_at), share)).collect()
        };

        let Convention { is_character, has_z_up, unit, root_offset } =
            self.morphology.rig.as_ref().map(|it| it.convention).unwrap_or_default();
        let frames = bone_frames(&self.morphology);
        let bone = |(index, part): (usize, &body::Part)| {
            let (parent, inward) = (part.body.parent, frames[index].inverse());
            let placed = |kept: usize, part: usize| self.kept[kept].1[part] * frames[part];
            let local =
                |kept| parent.map_or(Pose::IDENTITY, |it| placed(kept, it)).inv_mul(&placed(kept, index));
            let offset = parent
                .map_or(root_offset, |it| (frames[it].inv_mul(&part.body.pose) * frames[index]).translation);
            Bone {
                name: self.morphology.part_name(index),
                parent,
                offset,
                tip: inward * self.morphology.tip(index),
                solids: part
                    .body
                    .colliders
                    .iter()
                    .map(|it| (body::form_of(&it.shape), inward * it.pose))
                    .collect(),
                poses: resampled(&local),
            }
        };
        let bones = self.morphology.parts.iter().enumerate().map(bone).collect();

        let mut scenery = self.camera.into_recording(title, 1.0 / self.rate);
        scenery.contestants.clear();
        scenery.objects.retain(|object| object.role != Role::Part(self.robot));
        for Object { poses, touches, .. } in scenery.objects.iter_mut().filter(|it| it.poses.len() > 1) {
            (*poses, *touches) = (resampled(&|kept| poses[kept]), Vec::new());
        }
        Animation { bones, scenery, layout: Layout { is_character, has_z_up, unit } }
    }
}

impl Observer for AnimationRecorder {
    fn observe_state(&mut self, episode: &dyn Episode) {
        let Some(scene) = episode.scene().downcast_ref::<RigidScene>().filter(|it| !it.has_diverged) else {
            return;
        };
        let (simulation, steps) = (&scene.arena.simulation, episode.steps());
        if self.is_provisional {
            self.kept.pop();
            self.camera.drop_last_poses();
        }
        let bodies = (self.first_body..).take(self.morphology.parts.len());
        self.kept.push((steps, bodies.map(|body| simulation.pose(body)).collect()));
        self.camera.capture_poses(simulation);
        let nearest_frame = (f64::from(steps) / self.stride).round() * self.stride;
        self.is_provisional = (nearest_frame - f64::from(steps)).abs() > 1.0;
    }
}

fn interpolate([before, after]: [Pose; 2], share: f32) -> Pose {
    let translation = before.translation.lerp(after.translation, share);
    Pose::from_parts(translation, before.rotation.lerp(after.rotation, share))
}

/// Each bone's frame within its part: at the joint, with the whole body's axes when at rest. A figure's parts already have
/// such frames.
fn bone_frames(morphology: &Morphology) -> Vec<Pose> {
    let mut frames: Vec<Pose> = Vec::new();
    for body in morphology.parts.iter().map(|part| &part.body) {
        let above = body.parent.map_or(Pose::IDENTITY, |parent| frames[parent]).rotation;
        let pivot =
            body.joints.first().filter(|it| it.kind != JointKind::Free).map_or(Vec3A::ZERO, |it| it.anchor);
        let frame = Pose::from_parts(pivot, body.pose.rotation.inverse() * above);
        frames.push(if morphology.rig.is_some() { Pose::IDENTITY } else { frame });
    }
    frames
}
