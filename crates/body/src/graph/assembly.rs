//! Gives grown limbs their joints, sensors and motors.

use std::f32::consts::PI;

use base::Rejection;
use physics::{Body, Collider, Drive, Joint, JointId, JointKind, Motor, Vec3A};

use super::growth::Limb;
use super::{Genotype, Graph, JointType, MotorType, growth, joint_limits};
use crate::morphology::{child_body, free_body};
use crate::senses::Channel;
use crate::{Effector, Morphology, Part, Sensor};

/// Metres per radian, to give a slider a top speed.
const SLIDER_LEVER: f32 = 0.15;
/// Even an undriven joint damps its own limb at about this rate, per second.
const LEAST_DAMPING: f32 = 1.0;
/// A servo gives all its torque when it is this share of its range, or of its top speed, from its aim.
const SERVO_BAND: f32 = 0.2;

/// A body that has its joints, and is yet to be given sensors and motors.
pub(super) struct Skeleton<'a> {
    settings: &'a Graph,
    pub limbs: Vec<Limb<'a>>,
    /// One part for each limb.
    pub parts: Vec<Part>,
}

impl<'a> Skeleton<'a> {
    pub(super) fn grow(settings: &'a Graph, genotype: &'a Genotype) -> Result<Self, Rejection> {
        let limbs = growth::grow(settings, genotype);
        growth::validate(settings, &limbs)?;
        let mut skeleton = Self::of(settings, limbs);
        for index in 1..skeleton.parts.len() {
            let (earlier, later) = skeleton.parts.split_at_mut(index);
            let parent = later[0].body.parent.expect("only the first part is a root");
            joint_limits::narrow(&mut later[0].body, &earlier[parent].body, settings.overlap as f32)?;
        }
        Ok(skeleton)
    }

    pub(super) fn of(settings: &'a Graph, limbs: Vec<Limb<'a>>) -> Self {
        let part = |(index, limb): (usize, &Limb)| Part {
            name: index.to_string(),
            body: body(settings, &limbs, limb),
        };
        Self { settings, parts: limbs.iter().enumerate().map(part).collect(), limbs }
    }

    /// The degrees of freedom between a part and its parent.
    pub(super) fn axes(&self, part: usize) -> usize {
        driven_axes(&self.parts[part].body)
    }

    /// Each part and axis that could have a motor.
    pub(super) fn all_axes(&self) -> Vec<(usize, usize)> {
        (0..self.parts.len()).flat_map(|part| (0..self.axes(part)).map(move |axis| (part, axis))).collect()
    }

    fn axis(&self, part: usize, number: usize) -> Option<JointAxis> {
        JointAxis::of(&self.limbs[part], &self.parts[part].body, number)
    }

    pub(super) fn sensor(&self, part: usize, channel: &Channel) -> Sensor {
        let left = if self.limbs[part].mirrored { Vec3A::NEG_Y } else { Vec3A::Y };
        let angle = |it: JointAxis| Sensor::Joint {
            joint: JointId::of(part),
            axis: it.index,
            centre: 0.0,
            scale: it.sign / it.reach,
        };
        channel.on(part, [Vec3A::X, left, Vec3A::Z], |axis| self.axis(part, axis).map_or(Sensor::Zero, angle))
    }

    /// The body with these sensors, and a motor on each of these parts and axes.
    pub(super) fn morphology(
        self,
        sensors: Vec<Sensor>,
        driven: &[(usize, usize)],
    ) -> Result<Morphology, Rejection> {
        if driven.is_empty() {
            return Err(Rejection::Motorless);
        }
        let effector = |(&(part, axis), power): (&(usize, usize), f32)| {
            let axis = self.axis(part, axis).expect("only axes that exist have effectors");
            axis.effector(self.settings, part, power)
        };
        let effectors = driven.iter().zip(powers(self.settings, &self.limbs, driven)).map(effector).collect();
        Ok(Morphology { parts: self.parts, sensors, effectors, ..Morphology::default() })
    }
}

fn body(settings: &Graph, limbs: &[Limb], limb: &Limb) -> Body {
    let (shape, pose) = limb.collider();
    let mass = shape.volume() * settings.density as f32;
    let collider = Collider { pose, ..Collider::new(shape, mass) };
    let Some((parent, connection)) = limb.attachment else { return free_body(vec![collider]) };
    let half = limb.half_extents;
    let joint = |kind, reach: Option<f32>, inertia: f32| Joint {
        anchor: Vec3A::NEG_X * half.x,
        range: reach.map(|reach| [-reach, reach]),
        damping: LEAST_DAMPING * inertia,
        ..Joint::new(kind)
    };
    let (range, turning) = (Some(connection.range), mass * half.length_squared() / 3.0);
    let joints = match connection.joint {
        JointType::Hinge if settings.wheels && connection.is_axle() => {
            vec![joint(JointKind::Hinge(Vec3A::X), None, turning)]
        }
        JointType::Hinge => vec![joint(JointKind::Hinge(Vec3A::AXES[connection.axis]), range, turning)],
        JointType::Ball => vec![joint(JointKind::Ball, range, turning)],
        JointType::Slider => {
            vec![joint(JointKind::Slider(Vec3A::X), Some(connection.range * half.x / 2.0), mass)]
        }
        JointType::Fixed => Vec::new(),
    };
    child_body(parent, limbs[parent].pose.inv_mul(&limb.pose), joints, collider)
}

fn driven_axes(body: &Body) -> usize {
    body.parent.and(body.joints.first()).map_or(0, |joint| joint.kind.dofs())
}

/// Each motor's peak power. As in Sims' creatures, a joint's strength goes by the cross-section of the
/// larger of its parts. The motors of one joint share it, so a ball is no stronger than a hinge.
fn powers(settings: &Graph, limbs: &[Limb], effectors: &[(usize, usize)]) -> Vec<f32> {
    let area = |&(part, _): &(usize, usize)| {
        let parent = limbs[part].attachment.map_or(part, |(parent, _)| parent);
        let side = libm::cbrtf(limbs[part].volume().max(limbs[parent].volume()));
        side * side / effectors.iter().filter(|other| other.0 == part).count() as f32
    };
    let areas: Vec<f32> = effectors.iter().map(area).collect();
    let per_area = if settings.budget {
        settings.power as f32 / areas.iter().sum::<f32>()
    } else {
        settings.power_per_area as f32
    };
    areas.into_iter().map(|area| area * per_area).collect()
}

/// The degree of freedom that a brain's sensor or effector of some number refers to.
struct JointAxis {
    /// The index among the joint's degrees of freedom.
    index: usize,
    /// −1 where a mirrored limb must move the other way to mirror its twin.
    sign: f32,
    /// The greatest distance from rest.
    reach: f32,
    joint: Joint,
}

impl JointAxis {
    fn of(limb: &Limb, body: &Body, number: usize) -> Option<Self> {
        let (joint, (_, connection)) =
            (*body.joints.first().filter(|_| number < driven_axes(body))?, limb.attachment?);
        let about = (connection.axis + number) % 3;
        // Seen in a mirror that swaps left and right, turns about X and Z go the other way.
        let is_reversed = limb.mirrored && about != 1 && connection.joint != JointType::Slider;
        Some(Self {
            index: if joint.kind == JointKind::Ball { about } else { 0 },
            sign: if is_reversed { -1.0 } else { 1.0 },
            reach: joint.range.map_or(PI, |[least, most]| most.max(-least)),
            joint,
        })
    }

    fn effector(&self, settings: &Graph, part: usize, power: f32) -> Effector {
        let lever = if let JointKind::Slider(_) = self.joint.kind { SLIDER_LEVER } else { 1.0 };
        let top_speed = settings.top_speed as f32 * lever;
        let strength = 4.0 * power / top_speed;
        let (drive, scale) = match settings.motor {
            MotorType::Torque => (Drive::Torque, strength),
            MotorType::Position if self.joint.range.is_some() => {
                let stiffness = strength / (SERVO_BAND * self.reach);
                (Drive::Position { stiffness, damping: strength / top_speed }, self.reach)
            }
            _ => (Drive::Velocity { gain: strength / (SERVO_BAND * top_speed) }, top_speed),
        };
        let motor = Motor::on_joint(JointId::of(part), self.index, drive, strength, top_speed);
        Effector::new(motor, scale * self.sign)
    }
}
