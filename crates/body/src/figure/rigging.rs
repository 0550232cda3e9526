//! Gives a skeleton its joints and muscles.

use std::sync::Arc;

use base::{Invalid, suggestion};
use indexmap::IndexMap;
use physics::{Body, Drive, Joint, JointId, JointKind, Motor, Pose, Vec3A, overlap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::skeleton::{Bone, Limits, Rig, Skeleton, poses};
use crate::graph::MotorType;
use crate::{Effector, Morphology, Part};

/// A joint's usual torque, over the moment of all that it carries when that is held out level.
const RESERVE: f32 = 3.0;
/// m/s².
const GRAVITY: f32 = 9.81;
/// A spring gives all its torque when it is this far from its aim, in radians.
const SPRING_BAND: f32 = 0.25;
/// The spring's damping, as a share of the critical.
const DAMPING_RATIO: f32 = 0.8;
/// The inertia of a muscle, over that of what it carries. It keeps hinges that line up from being singular.
const ARMATURE: f32 = 0.02;
/// A mount's inertia over that of its figure, and the frequency of its spring in rad/s.
const MOUNT: (f32, f32) = (1e4, 100.0);
/// The greatest inertia of a mount, in kg·m². Its spring is then as stiff as any that MJCF is read with.
const HEAVIEST_MOUNT: f32 = 1e5;
/// Bones that start nearer each other than this, in metres, never collide.
const CLEARANCE: f32 = 0.002;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Rigging {
    /// What an effector's number means for a figure. A `position` of 0 is the starting pose, and ±1 the further limit; a
    /// damped spring pulls there.
    pub motor: MotorType,
    /// The bones whose joints move. The others are rigid. With none named, all move.
    #[schemars(length(max = 200))]
    pub driven: Vec<String>,
    /// Replaces the degrees of freedom of some bones, as `bone = { axis = [least, most] }` in degrees.
    pub(super) joints: IndexMap<String, Limits>,
    /// Whether the first bone is held in place. By default the figure decides; a BVH skeleton is held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool")]
    pub anchored: Option<bool>,
    /// Multiplies the torque of every joint.
    #[schemars(range(min = 0.01, max = 100.0))]
    pub strength: f64,
    /// The speed at which a muscle has no torque left, in rad/s.
    #[schemars(range(min = 0.1, max = 50.0))]
    pub top_speed: f64,
    /// The shortest time, in seconds, in which an effector can go from 0 to 1. It keeps a figure from twitching.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub response: f64,
}

impl Default for Rigging {
    fn default() -> Self {
        Self {
            motor: MotorType::Position,
            driven: Vec::new(),
            joints: IndexMap::new(),
            anchored: None,
            strength: 1.0,
            top_speed: 3.0,
            response: 0.0,
        }
    }
}

/// The load of all that a joint carries, about that joint.
struct Load {
    /// The moment of the load's weight, if all of it were held out level.
    moment: f32,
    /// The moment of inertia, roughly, about the axis that gives the most.
    inertia: f32,
}

impl Rigging {
    /// The body, without sensors.
    pub(super) fn morphology(&self, skeleton: Skeleton) -> Result<Morphology, Invalid> {
        let Skeleton { bones, is_anchored, convention } = skeleton;
        let (is_anchored, poses) = (self.anchored.unwrap_or(is_anchored), poses(&bones));
        let mut morphology = Morphology { exclusions: exclusions(&bones, &poses), ..Morphology::default() };
        for (index, (bone, axes)) in bones.iter().zip(self.axes(&bones, is_anchored)?).enumerate() {
            let (load, mut joints) = (Load::of(index, &bones, &poses), Vec::new());
            for (axis, range) in axes {
                let joint = JointId { body: index, index: joints.len() };
                morphology.effectors.push(self.muscle(joint, range, bone, &load));
                let hinge = Joint::new(JointKind::Hinge(convention.inward(axis)));
                joints.push(Joint { range: Some(range), armature: ARMATURE * load.inertia, ..hinge });
            }
            if index == 0 && joints.is_empty() {
                joints.push(if is_anchored { mount(&load) } else { Joint::new(JointKind::Free) });
            }
            let (parent, pose, colliders) = (bone.parent, bone.pose, bone.colliders.clone());
            let body = Body { parent, pose, joints, colliders, ..Body::default() };
            morphology.parts.push(Part { name: bone.name.clone(), body });
        }
        if morphology.effectors.is_empty() {
            return Err(Invalid::new("this figure has no joint that could move"));
        }
        morphology.parts[0].body.pose.translation.z +=
            (CLEARANCE - morphology.lowest_point(Pose::IDENTITY)).max(0.0);
        let rig = Rig { tips: bones.iter().map(|bone| bone.tip).collect(), convention };
        Ok(Morphology { rig: Some(Arc::new(rig)), ..morphology })
    }

    /// The axes that each bone turns about, with their ranges.
    #[expect(clippy::type_complexity, reason = "it is a list of what `Limits::axes` gives")]
    fn axes(&self, bones: &[Bone], is_anchored: bool) -> Result<Vec<Vec<(Vec3A, [f32; 2])>>, Invalid> {
        let find = |name: &str| {
            bones.iter().position(|bone| bone.name == name).ok_or_else(|| {
                let hint = suggestion(name, bones.iter().map(|bone| bone.name.as_str()));
                Invalid::new(format!("this figure has no bone \"{name}\"; {hint}"))
            })
        };
        let mut all: Vec<_> = bones.iter().map(|bone| bone.joint.axes()).collect::<Result<_, _>>()?;
        for (name, limits) in &self.joints {
            let (index, axes) = (find(name).and_then(|index| Ok((index, limits.axes()?))))
                .map_err(|fault| fault.within(name).within("joints"))?;
            if !(self.driven.is_empty() || axes.is_empty() || self.driven.contains(name)) {
                let message = format!("\"{name}\" is rigid, whatever its joint; add it to driven");
                return Err(Invalid::at(name, message).within("joints"));
            }
            all[index] = axes;
        }
        if !is_anchored {
            all[0].clear();
        }
        for (place, name) in self.driven.iter().enumerate() {
            let movable = find(name).and_then(|index| match all[index].len() {
                0 if index == 0 && !is_anchored => Err(Invalid::new(format!(
                    "\"{name}\" is the first bone, which is loose unless anchored = true"
                ))),
                0 => Err(Invalid::new(format!("\"{name}\" has no joint that could be driven"))),
                _ => Ok(()),
            });
            movable.map_err(|fault| fault.within(place).within("driven"))?;
        }
        for (bone, axes) in bones.iter().zip(&mut all) {
            axes.retain(|_| self.driven.is_empty() || self.driven.contains(&bone.name));
        }
        Ok(all)
    }

    fn muscle(&self, joint: JointId, [least, most]: [f32; 2], bone: &Bone, load: &Load) -> Effector {
        let strength = self.strength as f32 * bone.torque.unwrap_or(RESERVE * load.moment);
        let (top_speed, stiffness) = (self.top_speed as f32, strength / SPRING_BAND);
        let (drive, scale) = match self.motor {
            MotorType::Torque => (Drive::Torque, strength),
            MotorType::Position => {
                let damping = 2.0 * DAMPING_RATIO * (stiffness * load.inertia).sqrt();
                let damping = damping.max(strength / top_speed);
                (Drive::Position { stiffness, damping }, most.max(-least))
            }
            MotorType::Velocity => (Drive::Velocity { gain: stiffness / top_speed }, top_speed),
        };
        let motor = Motor::on_joint(joint, 0, drive, strength, top_speed);
        Effector { ramp: 1.0 / self.response as f32, ..Effector::new(motor, scale) }
    }
}

impl Load {
    fn of(joint: usize, bones: &[Bone], poses: &[Pose]) -> Self {
        let mut load = Self { moment: 0.0, inertia: 0.0 };
        let is_carried =
            |&bone: &usize| std::iter::successors(Some(bone), |&it| bones[it].parent).any(|it| it == joint);
        for bone in (0..bones.len()).filter(is_carried) {
            for collider in &bones[bone].colliders {
                let lever = (poses[bone] * collider.pose.translation).distance(poses[joint].translation);
                let square = lever * lever + collider.shape.half_extents().length_squared() / 3.0;
                load.moment += collider.mass * GRAVITY * square.sqrt();
                load.inertia += collider.mass * square;
            }
        }
        load
    }
}

/// Holds a root still. Welded to the world, it would be scenery, and each limb a creature of its own.
fn mount(load: &Load) -> Joint {
    let armature = (MOUNT.0 * load.inertia).min(HEAVIEST_MOUNT);
    Joint { armature, stiffness: armature * MOUNT.1 * MOUNT.1, ..Joint::new(JointKind::Hinge(Vec3A::Z)) }
}

/// The pairs of bones that touch from the start.
fn exclusions(bones: &[Bone], poses: &[Pose]) -> Vec<[usize; 2]> {
    let shapes =
        |bone: usize| bones[bone].colliders.iter().map(move |it| (it.shape.clone(), poses[bone] * it.pose));
    let touch =
        |&[a, b]: &[usize; 2]| shapes(a).any(|one| shapes(b).any(|other| overlap(one.clone(), other) > 0.0));
    (0..bones.len()).flat_map(|b| (0..b).map(move |a| [a, b])).filter(touch).collect()
}
