//! The names of a body's joints, sensors and motors.

use physics::{JointId, JointKind, Transmission, Vec3A};

use crate::{Morphology, Sensor};

/// What a robot's own file calls its joints and motors, and how it counts their positions and controls.
#[derive(Clone, Debug)]
pub struct Labels {
    /// The joints that have names.
    pub joints: Vec<JointLabel>,
    /// The motor of each effector.
    pub motors: Vec<MotorLabel>,
}

/// A joint in its file's terms.
#[derive(Clone, Debug)]
pub struct JointLabel {
    /// The joint, whose body is an index among the parts.
    pub joint: JointId,
    /// The file's name for the joint.
    pub name: String,
    /// The file's position for the joint where ours is zero.
    pub reference: f32,
}

/// A motor in its file's terms. Our command is `gain · control + offset`, where the control is the file's.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the equation defines them")]
pub struct MotorLabel {
    /// The name of the actuator, which is empty if it has none.
    pub name: String,
    pub gain: f32,
    pub offset: f32,
}

impl Morphology {
    /// A part's name, as messages and tables show it.
    pub fn part_name(&self, part: usize) -> String {
        let name = &self.parts[part].name;
        if name.starts_with(char::is_numeric) { format!("part-{name}") } else { name.clone() }
    }

    /// The index of the part with this name.
    pub fn part_named(&self, name: &str) -> Option<usize> {
        (0..self.parts.len()).find(|&part| self.parts[part].name == name || self.part_name(part) == name)
    }

    /// An axis's number in names, which count the axes of a part through all its joints.
    pub(crate) fn axis_number(&self, joint: JointId, axis: usize) -> usize {
        let before = &self.parts[joint.body].body.joints[..joint.index];
        before.iter().map(|it| it.kind.dofs()).sum::<usize>() + axis
    }

    pub(crate) fn joint_label(&self, joint: JointId) -> Option<&JointLabel> {
        self.labels.as_ref()?.joints.iter().find(|label| label.joint == joint)
    }

    /// The name of one axis of a joint: the file's own name for the joint if it has one, and otherwise after its part.
    pub fn joint_name(&self, joint: JointId, axis: usize) -> String {
        match self.joint_label(joint) {
            Some(label) if self.joint(joint).kind.dofs() == 1 => label.name.clone(),
            Some(label) => format!("{}.{axis}", label.name),
            None => format!("{}.joint.{}", self.part_name(joint.body), self.axis_number(joint, axis)),
        }
    }

    pub(crate) fn sensor_name(&self, sensor: &Sensor) -> String {
        let letter = |axis: &Vec3A| ["x", "y", "z"][axis.abs().max_position()];
        let (part, sense) = match sensor {
            Sensor::Contact { part } => (part, "contact".into()),
            Sensor::Direction { part, landmark, axis } => (part, format!("{landmark}.{}", letter(axis))),
            Sensor::Offset { part, landmark, axis } => (part, format!("to-{landmark}.{}", letter(axis))),
            Sensor::Velocity { part, axis } => (part, format!("velocity.{}", letter(axis))),
            Sensor::Gyro { part, axis } => (part, format!("gyro.{}", letter(axis))),
            Sensor::Accelerometer { part, axis } => (part, format!("accelerometer.{}", letter(axis))),
            Sensor::Range { part, name, .. } => (part, name.clone()),
            Sensor::Tilt { part, axis } => (part, format!("tilt.{}", letter(axis))),
            // An actuator often has the name of its joint.
            &Sensor::Joint { joint, axis, .. } if self.joint_label(joint).is_some() => {
                return self.joint_name(joint, axis) + ".angle";
            }
            &Sensor::Joint { joint, axis, .. } => return self.joint_name(joint, axis),
            &Sensor::JointVelocity { joint, axis, .. } => return self.joint_name(joint, axis) + ".velocity",
            Sensor::Clock { .. } => return "clock".into(),
            Sensor::Observation { name } => return format!("task.{name}"),
            Sensor::Zero => return "numb".into(),
        };
        format!("{}.{sense}", self.part_name(*part))
    }

    pub(crate) fn effector_name(&self, index: usize) -> String {
        if let Some(label) = self.labels.as_ref().map(|it| &it.motors[index]).filter(|it| !it.name.is_empty())
        {
            return format!("{}.motor", label.name);
        }
        let name = match self.effectors[index].motor.transmission {
            Transmission::Joint { joint, axis } if self.joint(joint).kind == JointKind::Free => {
                format!("{}.thrust.{}", self.part_name(joint.body), ["x", "y", "z"][axis - 3])
            }
            Transmission::Joint { joint, axis } => {
                format!("{}.motor.{}", self.part_name(joint.body), self.axis_number(joint, axis))
            }
            Transmission::Tendon(_) | Transmission::Site { .. } => format!("actuator-{index}.motor"),
        };
        match self.motors_before(index) {
            0 => name,
            before => format!("{name}-{}", before + 1),
        }
    }
}
