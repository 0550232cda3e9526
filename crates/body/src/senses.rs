//! The choice of sensors, which evolved and designed bodies share.

use physics::Vec3A;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Sensor;

/// What a robot can sense.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Senses {
    /// The kinds of sensor.
    pub sensors: Vec<Sense>,
    /// What direction sensors point at: `target`, `opponent` (its root), or a point or object that the
    /// world names. To a robot that is alone, the opponent is where it would have started.
    #[schemars(length(max = 16))]
    pub landmarks: Vec<String>,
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
}

impl Default for Senses {
    fn default() -> Self {
        let sensors = vec![Sense::Contact, Sense::Direction, Sense::JointAngle];
        Self { sensors, landmarks: vec!["target".into(), "opponent".into()] }
    }
}

/// One number that a part can sense.
#[derive(Clone, Debug)]
pub(crate) enum Channel {
    Contact,
    Direction { landmark: String, axis: usize },
    JointAngle { axis: usize },
}

impl Senses {
    /// Every channel, for a joint of this many degrees of freedom.
    pub(crate) fn channels(&self, joint_axes: usize) -> Vec<Channel> {
        let mut channels = Vec::new();
        if self.sensors.contains(&Sense::Contact) {
            channels.push(Channel::Contact);
        }
        for landmark in self.landmarks.iter().filter(|_| self.sensors.contains(&Sense::Direction)) {
            channels.extend((0..3).map(|axis| Channel::Direction { landmark: landmark.clone(), axis }));
        }
        if self.sensors.contains(&Sense::JointAngle) {
            channels.extend((0..joint_axes).map(|axis| Channel::JointAngle { axis }));
        }
        channels
    }
}

impl Channel {
    /// What genomes call it.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Contact => "contact".into(),
            Self::Direction { landmark, axis } => format!("{landmark}.{}", ["x", "y", "z"][*axis]),
            Self::JointAngle { axis } => format!("joint.{axis}"),
        }
    }

    /// The sensor on a part. `axes` are the part's own, and `joint` makes the sensor for a joint axis.
    pub(crate) fn on(&self, part: usize, axes: [Vec3A; 3], joint: impl Fn(usize) -> Sensor) -> Sensor {
        match self {
            Self::Contact => Sensor::Contact { part },
            Self::Direction { landmark, axis } => {
                Sensor::Direction { part, landmark: landmark.clone(), axis: axes[*axis] }
            }
            Self::JointAngle { axis } => joint(*axis),
        }
    }
}
