//! The choice of sensors, which evolved and designed bodies share.

use std::f32::consts::{PI, TAU};

use base::{Invalid, suggestion};
use environment::BuildContext;
use physics::{Joint, JointId, JointKind, Transmission, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Morphology, Sensor};

/// What a robot can sense.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Senses {
    /// The kinds of sensor. Any part of a `graph` body may have any kind. Other bodies have contact and joint sensors
    /// throughout, and the rest on their first part.
    pub sensors: Vec<Sense>,
    /// What direction and offset sensors point at: `target`, `opponent` (the root of the nearest), or a point or object
    /// that the world names. To a robot that is alone, the opponent is where it would have started. By default, the world
    /// chooses.
    #[schemars(length(max = 16))]
    pub landmarks: Vec<String>,
    /// The [observations of a Python task](own-code.md#a-task) that the robot senses. By default, all of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000))]
    pub observations: Vec<String>,
    /// How far a range sensor sees, in metres.
    #[schemars(range(min = 0.01, max = 100.0))]
    pub sensor_range: f64,
    /// The period of the clock, in seconds. Richter's `sin t` has 2π.
    #[schemars(range(min = 0.01, max = 1000.0))]
    pub clock_period: f64,
}

/// A kind of sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sense {
    /// 1 while the part presses on anything, else 0.
    Contact,
    /// For each landmark, the three components of the unit vector towards it, in the part's own axes.
    Direction,
    /// The position of a joint, from −1 to 1 over its range.
    JointAngle,
    /// A ray along the part, or the Pioneer's eight sonars: 1 for something touching, falling to 0 at `sensor_range`.
    Range,
    /// The three components of the upward direction, in the part's own axes.
    Tilt,
    /// A sine wave with the period `clock_period`.
    Clock,
    /// For each landmark, the three components of the vector to it, in metres and in the part's own axes. For the target
    /// of a [goal](motion.md#goals), the vector starts at the point that must reach the target.
    Offset,
    /// The three components of the part's velocity, in m/s and in its own axes.
    Velocity,
    /// The velocity of a joint, in units of 10 rad/s or 10 m/s.
    JointVelocity,
    /// The three components of the part's angular velocity, in rad/s and in its own axes.
    Gyro,
    /// The three components of the part's mean acceleration since the last decision, as an accelerometer feels it: in its
    /// own axes, and in units of 9.81 m/s². At rest on Earth, the upward component is 1.
    Accelerometer,
}

impl Default for Senses {
    fn default() -> Self {
        Self::of(&[Sense::Contact, Sense::Direction, Sense::JointAngle])
    }
}

/// One number that a part can sense.
#[derive(Clone, Debug)]
pub(crate) enum Channel {
    Contact,
    Direction { landmark: String, axis: usize },
    JointAngle { axis: usize },
    Range { reach: f32 },
    Tilt { axis: usize },
    Clock { rate: f32 },
    Offset { landmark: String, axis: usize },
    Velocity { axis: usize },
    JointVelocity { axis: usize },
    Gyro { axis: usize },
    Accelerometer { axis: usize },
    Observation { name: String },
}

impl Senses {
    pub(crate) fn of(sensors: &[Sense]) -> Self {
        Self {
            sensors: sensors.to_vec(),
            landmarks: Vec::new(),
            observations: Vec::new(),
            sensor_range: 5.0,
            clock_period: 1.0,
        }
    }

    /// Refuses an observation, or a landmark that some sensor points at, that the world does not have.
    pub(crate) fn check(&self, context: BuildContext) -> Result<(), Invalid> {
        let offered = context.world.map_or(&self.observations, |world| &world.info.observations);
        if let Some(name) = self.observations.iter().find(|name| !offered.contains(name)) {
            let message = format!(
                "the world has no observation \"{name}\"; {}",
                suggestion(name, offered.iter().map(String::as_str))
            );
            return Err(Invalid::at("observations", message).within("body"));
        }
        let can_point = self.sensors.iter().any(|sense| matches!(sense, Sense::Direction | Sense::Offset));
        let must_steer = context.brain.as_kind::<brain::Cpg>().is_some_and(brain::Cpg::steers_by_sides);
        if must_steer && (!can_point || self.landmarks.is_empty()) {
            let message =
                "steering needs a body that has a landmark, and a \"direction\" or an \"offset\" sensor";
            return Err(Invalid::at("steering", message).within("brain"));
        }
        let Some(known) = context.world.map(|world| &world.info.landmarks).filter(|_| can_point) else {
            return Ok(());
        };
        let Some(index) = self.landmarks.iter().position(|name| !known.contains(name)) else { return Ok(()) };
        let (unknown, names) = (&self.landmarks[index], known.iter().map(String::as_str));
        let hint = if known.is_empty() { "it has none at all".into() } else { suggestion(unknown, names) };
        let message = format!("the world has no landmark \"{unknown}\"; {hint}");
        Err(Invalid::at(index, message).within("landmarks").within("body"))
    }

    /// Every channel, for a joint of this many degrees of freedom.
    pub(crate) fn channels(&self, joint_axes: usize) -> Vec<Channel> {
        let directions =
            |landmark: &String| [0, 1, 2].map(|axis| Channel::Direction { landmark: landmark.clone(), axis });
        let offsets =
            |landmark: &String| [0, 1, 2].map(|axis| Channel::Offset { landmark: landmark.clone(), axis });
        let all: [(Sense, Vec<Channel>); 11] = [
            (Sense::Contact, vec![Channel::Contact]),
            (Sense::Direction, self.landmarks.iter().flat_map(directions).collect()),
            (Sense::JointAngle, (0..joint_axes).map(|axis| Channel::JointAngle { axis }).collect()),
            (Sense::Range, vec![Channel::Range { reach: self.sensor_range as f32 }]),
            (Sense::Tilt, (0..3).map(|axis| Channel::Tilt { axis }).collect()),
            (Sense::Clock, vec![Channel::Clock { rate: TAU / self.clock_period as f32 }]),
            (Sense::Offset, self.landmarks.iter().flat_map(offsets).collect()),
            (Sense::Velocity, (0..3).map(|axis| Channel::Velocity { axis }).collect()),
            (Sense::JointVelocity, (0..joint_axes).map(|axis| Channel::JointVelocity { axis }).collect()),
            (Sense::Gyro, (0..3).map(|axis| Channel::Gyro { axis }).collect()),
            (Sense::Accelerometer, (0..3).map(|axis| Channel::Accelerometer { axis }).collect()),
        ];
        let chosen = all.into_iter().filter(|(sense, _)| self.sensors.contains(sense)).flat_map(|it| it.1);
        chosen
            .chain(self.observations.iter().map(|name| Channel::Observation { name: name.clone() }))
            .collect()
    }

    /// A designed body with these sensors: of contact on every part, of every driven joint, and the rest on its root.
    pub(crate) fn fit(&self, morphology: Morphology) -> Morphology {
        let mut axes = Vec::new();
        for effector in &morphology.effectors {
            let driven = match effector.motor.transmission {
                Transmission::Joint { joint, axis } => vec![(joint, axis)],
                Transmission::Tendon(index) => {
                    morphology.linkage.tendons[index].joints.iter().map(|it| (it.0, 0)).collect()
                }
                Transmission::Site { .. } => Vec::new(),
            };
            let is_new =
                |it: &(JointId, usize)| !axes.contains(it) && morphology.joint(it.0).kind != JointKind::Free;
            axes.extend(Vec::from_iter(driven.into_iter().filter(is_new)));
        }
        let angle = |&(joint, axis): &(JointId, usize)| {
            let Joint { kind, range, start, .. } = morphology.joint(joint);
            let [least, most] = range.unwrap_or([-PI, PI]);
            let least = if kind == JointKind::Ball { -most } else { least };
            let centre = if morphology.holds_pose { start[axis] } else { (least + most) / 2.0 };
            Sensor::Joint { joint, axis, centre, scale: 2.0 / (most - least) }
        };
        let fit = |channel: Channel| match channel {
            Channel::Contact => (0..morphology.parts.len()).map(|part| Sensor::Contact { part }).collect(),
            Channel::JointAngle { .. } => axes.iter().map(angle).collect(),
            Channel::JointVelocity { .. } => axes.iter().map(angle).map(Sensor::of_velocity).collect(),
            _ => vec![channel.on(0, Vec3A::AXES, |_| Sensor::Zero)],
        };
        Morphology { sensors: self.channels(1).into_iter().flat_map(fit).collect(), ..morphology }
    }
}

impl Channel {
    /// The channel's name in genomes.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Contact => "contact".into(),
            Self::Direction { landmark, axis } => format!("{landmark}.{}", ["x", "y", "z"][*axis]),
            Self::JointAngle { axis } => format!("joint.{axis}"),
            Self::Range { .. } => "range".into(),
            Self::Tilt { axis } => format!("tilt.{}", ["x", "y", "z"][*axis]),
            Self::Clock { .. } => "clock".into(),
            Self::Observation { name } => format!("task.{name}"),
            Self::Offset { landmark, axis } => format!("to-{landmark}.{}", ["x", "y", "z"][*axis]),
            Self::Velocity { axis } => format!("velocity.{}", ["x", "y", "z"][*axis]),
            Self::JointVelocity { axis } => format!("joint-velocity.{axis}"),
            Self::Gyro { axis } => format!("gyro.{}", ["x", "y", "z"][*axis]),
            Self::Accelerometer { axis } => format!("accelerometer.{}", ["x", "y", "z"][*axis]),
        }
    }

    /// The sensor on a part. `axes` are the part's own, and `joint` makes the sensor for a joint axis.
    pub(crate) fn on(&self, part: usize, axes: [Vec3A; 3], joint: impl Fn(usize) -> Sensor) -> Sensor {
        match *self {
            Self::Contact => Sensor::Contact { part },
            Self::Direction { ref landmark, axis } => {
                Sensor::Direction { part, landmark: landmark.clone(), axis: axes[axis] }
            }
            Self::JointAngle { axis } => joint(axis),
            Self::Range { reach } => {
                Sensor::Range { part, name: self.name(), origin: Vec3A::ZERO, direction: axes[0], reach }
            }
            Self::Tilt { axis } => Sensor::Tilt { part, axis: axes[axis] },
            Self::Clock { rate } => Sensor::Clock { rate },
            Self::Observation { ref name } => Sensor::Observation { name: name.clone() },
            Self::Offset { ref landmark, axis } => {
                Sensor::Offset { part, landmark: landmark.clone(), axis: axes[axis] }
            }
            Self::Velocity { axis } => Sensor::Velocity { part, axis: axes[axis] },
            Self::JointVelocity { axis } => joint(axis).of_velocity(),
            // A mirror reverses rotations, so in a mirrored part each axis counts as the product of the other two.
            Self::Gyro { axis } => {
                Sensor::Gyro { part, axis: axes[(axis + 1) % 3].cross(axes[(axis + 2) % 3]) }
            }
            Self::Accelerometer { axis } => Sensor::Accelerometer { part, axis: axes[axis] },
        }
    }
}
