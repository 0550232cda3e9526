//! What a study says of a robot in MJCF or URDF.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The value of `keyframe` that starts a robot as it is written.
pub(super) const NO_KEYFRAME: &str = "none";

/// How the robot of an MJCF or URDF file is used.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RobotOptions {
    /// The keyframe that the robot starts from. By default it is the one named `home`, or else the first. With `"none"`
    /// the robot starts as it is written, even if a joint is then outside its range.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub keyframe: Option<String>,
    /// The starting positions of some joints, as `name = position` in radians or metres. They override the keyframe.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub pose: IndexMap<String, f64>,
    /// Whether a position motor holds the starting pose when its effector is 0. Otherwise the effector spans the motor's
    /// whole range, and 0 is the middle.
    pub about_pose: bool,
    /// With `about_pose`: how far an effector of 1 turns a hinge from the starting pose, in radians. By default it is 0.5
    /// for a robot that is free, and the whole range for one that is anchored.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.001, max = 100.0))]
    pub reach: Option<f64>,
    /// The kind of motor on each driven joint.
    pub motor: MotorKind,
    /// The names of the joints or actuators that the brain drives. By default it drives all of an MJCF file's actuators, or
    /// each joint of a URDF file that is [meant to be driven](exchange.md#motors).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 600))]
    pub driven: Vec<String>,
    /// The strength of a motor for which the file gives none, in N·m or N. By default it follows from the robot's weight
    /// and the part's size. With 0, such joints are not driven.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0, max = 1e6))]
    pub effort: Option<f64>,
    /// The speed at which a motor has no torque left, in rad/s or m/s, if the file gives none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.001, max = 1000.0))]
    pub top_speed: Option<f64>,
    /// The gain of every position motor, in N·m/rad or N/m. By default it is the file's, or else such that an error of
    /// 0.3 rad or 2 cm calls for the motor's whole strength.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0001, max = 1e7))]
    pub stiffness: Option<f64>,
    /// The damping of every position motor, in N·m·s/rad or N·s/m. By default it is the file's, or else at least critical.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0, max = 1e7))]
    pub damping: Option<f64>,
    /// How the robot is held to the world.
    pub base: Base,
    /// Whether the robot's shapes keep the file's friction, which `world.friction` then multiplies. Otherwise they have the
    /// world's.
    pub own_friction: bool,
    /// Whether the robot's parts collide with each other, where the file lets them.
    pub self_collision: bool,
    /// The world's steps are split until they are no longer than this, in seconds. By default it follows from the robot's
    /// stiffest spring or servo, and from whether it has closed loops.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0001, max = 0.02))]
    pub max_timestep: Option<f64>,
}

/// A kind of motor for a robot from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MotorKind {
    /// The file's own actuators, or torque motors for URDF.
    File,
    /// The effector sets a torque.
    Torque,
    /// The effector sets the position that a servo holds.
    Position,
    /// The effector sets the speed that a servo holds.
    Velocity,
}

/// How a robot from a file is held to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Base {
    /// As in the file. A URDF robot is free, unless its base is named `world` or has a mass of 0.
    File,
    /// The base moves freely.
    Free,
    /// The base is fixed to the world, as an arm's is.
    Fixed,
    /// As in the file, but the robot begins at its first joint, and the fixed bodies that it is mounted on are left out.
    Omitted,
}

impl Default for RobotOptions {
    fn default() -> Self {
        Self {
            keyframe: None,
            pose: IndexMap::new(),
            about_pose: true,
            reach: None,
            motor: MotorKind::File,
            driven: Vec::new(),
            effort: None,
            top_speed: None,
            stiffness: None,
            damping: None,
            base: Base::File,
            own_friction: true,
            self_collision: true,
            max_timestep: None,
        }
    }
}

impl RobotOptions {
    /// The first key that asks for a change which a body from another kind of file could not make.
    pub(crate) fn key_that_needs_a_description(&self) -> Option<&'static str> {
        let keys = [
            ("pose", !self.pose.is_empty()),
            ("reach", self.reach.is_some()),
            ("motor", self.motor != MotorKind::File),
            ("driven", !self.driven.is_empty()),
            ("top_speed", self.top_speed.is_some()),
            ("stiffness", self.stiffness.is_some()),
            ("damping", self.damping.is_some()),
            ("base", matches!(self.base, Base::Free | Base::Fixed)),
            ("self_collision", !self.self_collision),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }
}
