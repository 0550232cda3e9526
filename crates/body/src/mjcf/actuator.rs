//! Reads `<actuator>`: motors, and position and velocity servos.

use base::suggestion;
use physics::{Drive, JointId, JointKind, Motor, Simulation};

use super::element::Element;
use super::{Error, Reader};

const UNLIMITED: [f32; 2] = [f32::MIN, f32::MAX];

/// A named input of a scene. Its motors are ideal: they lose no torque with speed.
#[derive(Clone, Debug)]
pub struct Actuator {
    /// Empty if the file gives none.
    pub name: String,
    /// The control is kept within each of these in turn.
    ranges: [[f32; 2]; 2],
    /// The motors that it commands, and the command per unit of control. A ball joint has up to three.
    motors: Vec<(usize, f32)>,
}

impl Actuator {
    /// Sets the control, which holds until it is set again.
    pub fn control(&self, simulation: &mut Simulation, value: f32) {
        let value = self.ranges.iter().fold(value, |value, &[least, most]| value.clamp(least, most));
        for &(motor, scale) in &self.motors {
            simulation.command(motor, value * scale);
        }
    }
}

impl Reader<'_> {
    pub(super) fn actuator(&mut self, element: &Element) -> Result<(), Error> {
        if !["motor", "position", "velocity"].contains(&element.tag()) {
            return Err(element.unsupported());
        }
        let name = element.text("name").unwrap_or_default();
        if !name.is_empty() && self.document.actuators.iter().any(|it| it.name == name) {
            return Err(element.error(format!("another actuator is already named \"{name}\"")));
        }
        let (joint, kind) = self.driven_joint(element)?;
        let mut gears: Vec<f32> = element.numbers("gear", 1, 6)?.iter().map(|&gear| gear as f32).collect();
        gears.truncate(kind.dofs());
        if gears.is_empty() {
            gears.push(1.0);
        }
        let controls = element.limits("ctrlrange", "ctrllimited")?.unwrap_or(UNLIMITED);
        let forces = element.limits("forcerange", "forcelimited")?;
        let mut actuator =
            Actuator { name: name.to_owned(), ranges: [controls, UNLIMITED], motors: Vec::new() };

        let gears: Vec<(usize, f32)> =
            gears.into_iter().enumerate().filter(|&(_, gear)| gear != 0.0).collect();
        for &(axis, gear) in &gears {
            let ideal = Motor {
                joint,
                axis,
                drive: Drive::Torque,
                strength: f32::INFINITY,
                top_speed: f32::INFINITY,
            };
            let (motor, scale) = if element.tag() == "motor" {
                actuator.ranges[1] = forces.unwrap_or(UNLIMITED);
                (ideal, gear)
            } else if gears.len() > 1 {
                return Err(element.error("a servo on a ball joint must have its gear along one axis"));
            } else {
                (servo(element, ideal, gear, forces)?, 1.0 / gear)
            };
            actuator.motors.push((self.document.scene.motors.len(), scale));
            self.document.scene.motors.push(motor);
        }
        self.document.actuators.push(actuator);
        element.finish()
    }

    fn driven_joint(&self, element: &Element) -> Result<(JointId, JointKind), Error> {
        let name = element.text("joint").ok_or_else(|| element.error("an actuator must name a joint"))?;
        let Some(&(_, joint)) = self.joints.iter().find(|&&(known, _)| known == name) else {
            let hint = suggestion(name, self.joints.iter().map(|&(known, _)| known));
            return Err(element.error(format!("no joint is named \"{name}\"; {hint}")));
        };
        match self.document.scene.bodies[joint.body].joints[joint.index].kind {
            JointKind::Free => Err(element.error("an actuator on a free joint is not supported")),
            kind => Ok((joint, kind)),
        }
    }
}

/// A servo sees `gear · q` and its force is multiplied by `gear`, so the joint feels its gains times `gear²`.
fn servo(element: &Element, ideal: Motor, gear: f32, forces: Option<[f32; 2]>) -> Result<Motor, Error> {
    let gain =
        |attribute, default| Ok::<_, Error>(element.amount(attribute)?.unwrap_or(default) * gear * gear);
    let drive = match element.tag() {
        "position" => Drive::Position { stiffness: gain("kp", 1.0)?, damping: gain("kv", 0.0)? },
        _ => Drive::Velocity { gain: gain("kv", 1.0)? },
    };
    let strength = match forces {
        None => f32::INFINITY,
        Some([least, most]) if least == -most => most * gear.abs(),
        Some(_) => return Err(element.error("a servo's forcerange must be the same in both directions")),
    };
    Ok(Motor { drive, strength, ..ideal })
}
