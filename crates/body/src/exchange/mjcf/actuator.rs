//! Reads `<actuator>`: motors, servos, and general actuators that amount to either.

use std::f32::consts::PI;

use physics::{Drive, JointKind, Motor, Transmission, Vec3A};

use super::defaults::MAIN;
use super::{Reader, named};
use crate::exchange::actuator::UNLIMITED;
use crate::exchange::element::Element;
use crate::exchange::model::FileJoint;
use crate::exchange::xml::Node;
use crate::exchange::{Actuator, Result};

const KINDS: [&str; 4] = ["motor", "position", "velocity", "general"];
const MOST_ACTUATORS: usize = 3000;

/// `force = gain · control + bias[0] + bias[1] · length + bias[2] · velocity`, where the length is `gear · q`. As in MuJoCo, a
/// positive `bias[2]` is a damping ratio.
#[derive(Clone, Copy)]
struct ForceLaw {
    gain: f32,
    bias: [f32; 3],
    is_biased: bool,
}

impl ForceLaw {
    const MOTOR: Self = Self { gain: 1.0, bias: [0.0; 3], is_biased: false };

    /// Each default changes what the one before left. One kind takes no gains from another, unless either is general.
    fn read(element: &Element) -> Result<Self> {
        let (mut law, mut before) = (Self::MOTOR, "general");
        for layer in element.layers() {
            let tag = layer.tag();
            if tag != before && tag != "general" && before != "general" {
                law = Self::MOTOR;
            }
            law = match tag {
                "motor" => Self::MOTOR,
                "position" => {
                    let (kp, kv) = (layer.amount("kp")?.unwrap_or(law.gain), layer.amount("kv")?);
                    let damping = kv.map(|kv| -kv).or(layer.amount("dampratio")?).unwrap_or(law.bias[2]);
                    Self { gain: kp, bias: [0.0, -kp, damping], is_biased: true }
                }
                "velocity" => {
                    let kv = layer.amount("kv")?.unwrap_or(law.gain);
                    Self { gain: kv, bias: [0.0, 0.0, -kv], is_biased: true }
                }
                "general" => law.changed_by(&layer)?,
                _ => return Err(layer.node.unsupported()),
            };
            let own: &[&str] = match tag {
                "position" => &["kp", "kv", "dampratio"],
                "velocity" => &["kv"],
                "general" => &["gainprm", "biasprm", "biastype"],
                _ => &[],
            };
            element.ignore(own);
            before = tag;
        }
        Ok(if law.is_biased { law } else { Self { bias: [0.0; 3], ..law } })
    }

    fn changed_by(mut self, general: &Element) -> Result<Self> {
        self.gain = general.numbers("gainprm", 1, 10)?.first().map_or(self.gain, |&gain| gain as f32);
        let given = general.numbers("biasprm", 1, 10)?;
        self.bias.iter_mut().zip(given).for_each(|(it, given)| *it = given as f32);
        if general.text("biastype").is_some() {
            self.is_biased = general.choice("biastype", &["none", "affine"])? == "affine";
        }
        Ok(self)
    }
}

/// What an actuator drives.
struct Target<'a> {
    /// Each transmission, with its gear. Only a ball joint or a free joint has several.
    transmissions: Vec<(Transmission, f32)>,
    joint: Option<FileJoint<'a>>,
    /// The range of the joint or the tendon, in the file's terms.
    range: Option<[f32; 2]>,
}

impl<'a> Reader<'a> {
    pub(super) fn actuator(&mut self, node: &'a Node) -> Result<()> {
        if !KINDS.contains(&node.tag.as_str()) {
            return Err(node.unsupported());
        }
        let (element, name) =
            (self.classes.with_defaults(node, MAIN)?, node.attribute("name").unwrap_or_default());
        if self.model.actuators.len() == MOST_ACTUATORS {
            return Err(node.note(format!("a scene has at most {MOST_ACTUATORS} actuators")));
        }
        if !name.is_empty() && self.model.actuators.iter().any(|(_, known)| known.name == name) {
            return Err(node.note(format!("another actuator is already named \"{name}\"")));
        }
        // An actuator with a fault still counts, since a keyframe has a control for it.
        let actuator = self.read_actuator(&element);
        let actuator = self.model.note_fault(actuator).unwrap_or(Actuator::direct(name, Vec::new()));
        self.model.actuators.push((node, actuator));
        Ok(())
    }

    fn read_actuator(&mut self, element: &Element<'a>) -> Result<Actuator> {
        let time_constant = self.model.note_fault(time_constant(element)).unwrap_or(0.0);
        self.model.note_fault(element.choice("gaintype", &["fixed"]));
        self.model.note_fault(element.only_zero(&["armature", "damping", "delay"]));
        element.ignore(&["lengthrange", "actearly"]);
        let law = ForceLaw::read(element)?;
        let Target { transmissions, joint, range } = self.target(element, law)?;
        let (controls, forces) = (controls(element, range)?, self.forces(element, joint, &transmissions)?);
        element.finish()?;

        let mut actuator = Actuator {
            controls: controls.unwrap_or(UNLIMITED),
            span: controls.unwrap_or([-1.0, 1.0]),
            gain: law.gain,
            offset: law.bias[0],
            outputs: forces.unwrap_or(UNLIMITED),
            ..Actuator::direct(element.node.name(), Vec::new())
        };
        for &(transmission, gear) in &transmissions {
            let ideal = f32::INFINITY;
            let mut motor = Motor {
                transmission,
                drive: Drive::Torque,
                strength: ideal,
                top_speed: ideal,
                time_constant,
            };
            let (index, mut scale) = (self.model.scene.motors.len(), gear);
            if law.bias[1..] != [0.0; 2] {
                if transmissions.len() > 1 {
                    return Err(element.error("a servo on a ball joint must have its gear along one axis"));
                }
                (motor, scale) = (servo(element.node, motor, law, gear, forces)?, 1.0);
                aim(
                    &mut actuator,
                    law,
                    gear,
                    (range, joint.map_or(0.0, |it| it.reference)),
                    controls.is_some(),
                );
                self.damping_ratios.extend((law.bias[2] > 0.0).then_some((index, law.bias[2])));
            }
            actuator.motors.push((index, scale));
            self.model.scene.motors.push(motor);
        }
        if time_constant > 0.0 && actuator.outputs != UNLIMITED {
            self.model.warn(
                element.node.note("forcerange is applied before this motor's filter, and not after it"),
            );
        }
        Ok(actuator)
    }

    /// The joint, tendon or site that an actuator drives.
    fn target(&self, element: &Element, law: ForceLaw) -> Result<Target<'a>> {
        let mut gears = [0.0; 6];
        gears[0] = 1.0;
        gears.iter_mut().zip(element.numbers("gear", 1, 6)?).for_each(|(it, given)| *it = given as f32);
        if let Some(name) = element.text("joint") {
            let joint = *named(&self.joints, "joint", name, element.node)?;
            let on_axis = |(axis, gear)| (Transmission::Joint { joint: joint.id, axis }, gear);
            let transmissions = self.gears(element, joint, law)?.into_iter().map(on_axis).collect();
            Ok(Target { transmissions, joint: Some(joint), range: joint.range })
        } else if let Some(name) = element.text("tendon") {
            let index = *named(&self.tendons, "tendon", name, element.node)?;
            let transmissions =
                Vec::from_iter((gears[0] != 0.0).then_some((Transmission::Tendon(index), gears[0])));
            Ok(Target { transmissions, joint: None, range: self.model.scene.linkage.tendons[index].range })
        } else if element.text("site").is_some() {
            let site = self.site(element, "site")?;
            let [force, torque] =
                [&gears[..3], &gears[3..]].map(|it| site.pose.rotation * Vec3A::from_slice(it));
            let torque = torque + site.pose.translation.cross(force);
            let transmissions =
                Vec::from_iter(site.body.map(|body| (Transmission::Site { body, force, torque }, 1.0)));
            Ok(Target { transmissions, joint: None, range: None })
        } else {
            Err(element.error("only an actuator on a joint, a tendon or a site is supported"))
        }
    }

    /// Each axis that an actuator drives, with its gear.
    fn gears(&self, element: &Element, joint: FileJoint, law: ForceLaw) -> Result<Vec<(usize, f32)>> {
        let body = &self.model.scene.bodies[joint.id.body];
        let (kind, mut gears) = (body.joints[joint.id.index].kind, element.numbers("gear", 1, 6)?);
        gears.truncate(kind.dofs());
        if gears.is_empty() {
            gears.push(1.0);
        }
        let gears = gears.into_iter().map(|gear| gear as f32).enumerate().filter(|&(_, gear)| gear != 0.0);
        if kind != JointKind::Free {
            return Ok(gears.collect());
        }
        // MuJoCo pushes at the body's origin, and a thruster at the centre of mass of the whole creature.
        let is_alone = self.model.scene.bodies.iter().all(|it| it.parent != Some(joint.id.body));
        let thrusts: Vec<(usize, f32)> = gears.map(|(axis, gear)| (axis + 3, gear)).collect();
        let only_pushes = law.bias[1..] == [0.0; 2] && thrusts.iter().all(|&(axis, _)| axis < 6);
        if !(is_alone && only_pushes && body.centre().abs_diff_eq(Vec3A::ZERO, 1e-6)) {
            return Err(element.error(
                "an actuator on a free joint is supported only as a force on a lone body that is centred on its origin",
            ));
        }
        Ok(thrusts)
    }

    /// The bounds on an actuator's force, from its own range and its joint's.
    fn forces(
        &self,
        element: &Element,
        joint: Option<FileJoint>,
        gears: &[(Transmission, f32)],
    ) -> Result<Option<[f32; 2]>> {
        let own = element.limits("forcerange", "forcelimited")?;
        let (Some(shared), &[(transmission, gear)]) = (joint.and_then(|it| it.forces), gears) else {
            return Ok(own);
        };
        if self.model.scene.motors.iter().any(|motor| motor.transmission == transmission) {
            return Err(element.error("actuatorfrcrange is not supported on a joint with several actuators"));
        }
        let [a, b] = shared.map(|end| end / gear);
        Ok(Some(own.unwrap_or(UNLIMITED).map(|end| end.clamp(a.min(b), a.max(b)))))
    }
}

/// The range of an actuator's control, which a position servo may take from the `range` of what it drives.
fn controls(element: &Element, range: Option<[f32; 2]>) -> Result<Option<[f32; 2]>> {
    let share = element.amount("inheritrange")?.filter(|&share| share > 0.0 && element.tag() == "position");
    let Some(share) = share else { return element.limits("ctrlrange", "ctrllimited") };
    let [least, most] =
        range.ok_or_else(|| element.error("inheritrange needs a joint or a tendon with a range"))?;
    let (middle, reach) = ((least + most) / 2.0, share * (most - least) / 2.0);
    let is_limited = element.choice("ctrllimited", &["auto", "true", "false"])? != "false";
    element.ignore(&["ctrlrange"]);
    Ok(is_limited.then_some([middle - reach, middle + reach]))
}

/// The time constant of an actuator's filter, or zero if it has none.
fn time_constant(element: &Element) -> Result<f32> {
    let stated = element.numbers("dynprm", 1, 10)?.first().map_or(1.0, |&it| it as f32);
    let is_filtered = element.choice("dyntype", &["none", "filter", "filterexact"])? != "none";
    Ok(element.amount("timeconst")?.filter(|&it| it > 0.0).unwrap_or(if is_filtered {
        stated.max(0.0)
    } else {
        0.0
    }))
}

/// A servo sees `gear · q` and its force is multiplied by `gear`, so the joint feels its gains times `gear²`.
fn servo(node: &Node, ideal: Motor, law: ForceLaw, gear: f32, forces: Option<[f32; 2]>) -> Result<Motor> {
    let [_, stiffness, damping] = law.bias.map(|bias| -bias * gear * gear);
    if stiffness < 0.0 || damping < 0.0 && stiffness == 0.0 {
        return Err(node.note("biasprm gives a negative stiffness or damping"));
    }
    let drive = if law.bias[1] < 0.0 {
        Drive::Position { stiffness, damping: damping.max(0.0) }
    } else {
        Drive::Velocity { gain: damping }
    };
    let strength = match forces {
        None => f32::INFINITY,
        Some([least, most]) if least == -most => most * gear.abs(),
        Some(_) => return Err(node.note("a servo's forcerange must be the same in both directions")),
    };
    Ok(Motor { drive, strength, ..ideal })
}

/// Makes a servo's output the joint's position, or else its speed, at which the force is zero.
fn aim(
    actuator: &mut Actuator,
    law: ForceLaw,
    gear: f32,
    (range, reference): (Option<[f32; 2]>, f32),
    is_limited: bool,
) {
    let is_position = law.bias[1] < 0.0;
    let per_unit = -gear * if is_position { law.bias[1] } else { law.bias[2] };
    (actuator.gain, actuator.offset, actuator.outputs) =
        (law.gain / per_unit, law.bias[0] / per_unit, UNLIMITED);
    if is_position && !is_limited && law.gain != 0.0 {
        let reach = range.unwrap_or([reference - PI, reference + PI]);
        actuator.span = reach.map(|end| (end - actuator.offset) / actuator.gain);
    }
    if is_position {
        actuator.offset -= reference;
    }
}
