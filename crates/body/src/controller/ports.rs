//! What a controller's inputs and outputs are called, and what they mean.

use physics::{Drive, JointId, JointKind, Motor};

use crate::{Morphology, MotorLabel, Sensor};

/// An input or an output.
#[derive(Clone)]
pub(super) struct Port {
    pub name: String,
    pub meaning: String,
}

fn is_slider(body: &Morphology, joint: JointId) -> bool {
    matches!(body.joint(joint).kind, JointKind::Slider(_))
}

/// A sensor's input, and the centre and the scale that turn the input into the sensor's reading.
pub(super) fn input(body: &Morphology, sensor: &Sensor) -> (Port, f32, f32) {
    let sign = |axis: physics::Vec3A| axis.element_sum().signum();
    let (meaning, centre, scale) = match *sensor {
        Sensor::Joint { joint, centre, scale, .. } => {
            let meaning = if is_slider(body, joint) { "position in m" } else { "angle in rad" };
            (meaning, centre + body.joint_label(joint).map_or(0.0, |it| it.reference), scale)
        }
        Sensor::JointVelocity { joint, scale, .. } => {
            (if is_slider(body, joint) { "velocity in m/s" } else { "velocity in rad/s" }, 0.0, scale)
        }
        Sensor::Gyro { axis, .. } => ("angular velocity in rad/s, in the part's axes", 0.0, sign(axis)),
        Sensor::Accelerometer { axis, .. } => (
            "accelerometer in m/s^2, in the part's axes; 9.81 upward at rest",
            0.0,
            sign(axis) / Sensor::UNIT_ACCELERATION,
        ),
        Sensor::Velocity { axis, .. } => ("velocity in m/s, in the part's axes", 0.0, sign(axis)),
        Sensor::Tilt { axis, .. } => ("the upward unit vector, in the part's axes", 0.0, sign(axis)),
        Sensor::Direction { axis, .. } => {
            ("the unit vector to the landmark, in the part's axes", 0.0, sign(axis))
        }
        Sensor::Offset { axis, .. } => {
            ("the vector to the landmark in m, in the part's axes", 0.0, sign(axis))
        }
        Sensor::Contact { .. } => {
            ("1 if the part has touched anything since the last decision, else 0", 0.0, 1.0)
        }
        Sensor::Range { reach, .. } => ("distance in m, up to the sensor's range", reach, -1.0 / reach),
        Sensor::Clock { .. } | Sensor::Observation { .. } | Sensor::Zero => ("what the task gives", 0.0, 1.0),
    };
    (Port { name: body.sensor_name(sensor), meaning: meaning.into() }, centre, scale)
}

/// An effector's output, and the gain and the offset that turn the output into the motor's command.
pub(super) fn output(body: &Morphology, effector: usize) -> (Port, f32, f32) {
    let (name, motor) = (body.effector_name(effector), body.effectors[effector].motor);
    let label = body.labels.as_ref().map(|it| &it.motors[effector]).filter(|it| it.gain != 0.0);
    let (gain, offset) = label.map_or((1.0, 0.0), |&MotorLabel { gain, offset, .. }| (gain, offset));
    let is_linear = motor.joint_axis().is_none_or(|(joint, axis)| axis >= 3 || is_slider(body, joint));
    let is_ctrl = gain != 1.0 || label.is_some() && motor.joint_axis().is_none();
    let meaning = if is_ctrl {
        "the actuator's ctrl, as its MJCF defines that".into()
    } else {
        command(motor, is_linear)
    };
    (Port { name, meaning }, gain, offset)
}

/// What a motor's command means, with the figures that a real motor must be set to.
fn command(motor: Motor, is_linear: bool) -> String {
    let [place, effort, length, force] =
        if is_linear { ["position", "force", "m", "N"] } else { ["angle", "torque", "rad", "N m"] };
    let mut words = match motor.drive {
        Drive::Torque => format!("{effort} at a standstill in {force}"),
        Drive::Position { stiffness, damping } => {
            format!("target {place} in {length}")
                + &figure("stiffness", stiffness, &format!("{force}/{length}"))
                + &figure("damping", damping, &format!("{force} s/{length}"))
        }
        Drive::Velocity { gain } => {
            format!("target velocity in {length}/s") + &figure("gain", gain, &format!("{force} s/{length}"))
        }
    };
    words += &figure("at most", motor.strength, force);
    words + &figure("no-load speed", motor.top_speed, &format!("{length}/s"))
}

/// A clause with a value to four digits, or nothing if the value is infinite.
fn figure(name: &str, value: f32, unit: &str) -> String {
    let rounded: f32 = format!("{value:.3e}").parse().unwrap_or(value);
    if value.is_finite() { format!("; {name} {rounded} {unit}") } else { String::new() }
}
