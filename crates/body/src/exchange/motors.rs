//! Decides which motors a brain drives, of what kind they are, and what an effector's range means to each.

use std::f32::consts::PI;

use base::suggestion;
use physics::{Drive, JointId, JointKind, Motor, Transmission};

use super::model::{FileJoint, Model};
use super::options::{MotorKind, RobotOptions};
use super::xml::Node;
use super::{Actuator, Note, Result};
use crate::{Effector, MotorLabel};

const GRAVITY: f32 = 9.81;
/// How far an effector turns a free robot's hinge from its starting pose, in radians. A gait needs little more, and a
/// random brain with the whole range would throw the robot over.
const REACH: f32 = 0.5;
/// The least lever from which a motor's strength is guessed, in metres.
const LEAST_LEVER: f32 = 0.02;
/// A servo's damping is at least its stiffness times this many seconds, since a limb that bears the robot feels far more
/// inertia than its own.
const LEAST_LAG: f32 = 0.02;

/// What is assumed of a motor whose file is silent, for a hinge and for a slider.
struct Assumptions {
    /// The error at which a position servo gives its whole strength, in radians or metres.
    full_error: f32,
    top_speed: f32,
}

const HINGE: Assumptions = Assumptions { full_error: 0.3, top_speed: 10.0 };
const SLIDER: Assumptions = Assumptions { full_error: 0.02, top_speed: 1.0 };

/// A motor that a brain is to drive. Its transmission is still in the file's terms.
pub(super) struct DrivenMotor<'a> {
    pub node: &'a Node,
    pub effector: Effector,
    pub label: MotorLabel,
}

/// The motors of a robot that is in its starting pose. `controls` are its keyframe's.
pub(super) fn choose<'a>(
    model: &mut Model<'a>,
    options: &RobotOptions,
    controls: &[f32],
) -> Result<Vec<DrivenMotor<'a>>> {
    let mut all = Vec::new();
    for (index, (node, actuator)) in model.actuators.iter().enumerate() {
        all.extend(
            of_actuator(model, node, actuator)?
                .map(|motor| (motor, controls.get(index).map(|&it| actuator.output(it)))),
        );
    }
    check_names(model, options)?;
    for joint in bare_joints(model, options) {
        all.push((of_joint(model, joint, options), None));
    }

    let transmissions = Vec::from_iter(all.iter().map(|it| it.0.effector.motor.transmission));
    let (inertias, mut driven) = (model.simulation().effective_inertias(&transmissions), Vec::new());
    for ((mut motor, keyed), inertia) in all.into_iter().zip(inertias) {
        let joint = motor
            .effector
            .motor
            .joint_axis()
            .and_then(|(id, _)| model.joints.iter().find(|it| it.id == id).copied());
        let names = [motor.label.name.as_str(), joint.map_or("", |it| it.node.name())];
        if !options.driven.is_empty() && !names.iter().any(|name| options.driven.iter().any(|it| it == name))
        {
            hold(model, motor.effector.motor);
            continue;
        }
        let is_converted = joint.is_some_and(|joint| convert(model, &mut motor, joint, options, inertia));
        tune(&mut motor.effector.motor, options);
        // A keyframe's control may lie off its position, to bear the robot's weight.
        let keyed = keyed
            .filter(|_| !is_converted && !options.pose.contains_key(joint.map_or("", |it| it.node.name())));
        if options.about_pose && matches!(motor.effector.motor.drive, Drive::Position { .. }) {
            centre(model, &mut motor.effector, keyed, options);
        }
        driven.push(motor);
    }
    let has_servos = driven.iter().any(|it| matches!(it.effector.motor.drive, Drive::Position { .. }));
    if !has_servos && options.stiffness.or(options.damping).or(options.reach).is_some() {
        model.warn(model.root.note(
            "body.stiffness, damping and reach act on position motors, and there are none; set body.motor = \"position\"",
        ));
    }
    Ok(driven)
}

fn of_actuator<'a>(model: &Model, node: &'a Node, actuator: &Actuator) -> Result<Option<DrivenMotor<'a>>> {
    let (motor, scale) = match actuator.motors[..] {
        [] => return Ok(None),
        [(motor, scale)] => (model.scene.motors[motor], scale),
        _ => return Err(node.note("for a brain, an actuator must have its gear along one axis")),
    };
    let [low, high] = actuator.span.map(|control| actuator.output(control) * scale);
    let strength = if motor.drive == Drive::Torque { low.abs().max(high.abs()) } else { motor.strength };
    let effector = Effector {
        centre: (low + high) / 2.0,
        ..Effector::new(Motor { strength, ..motor }, (high - low) / 2.0)
    };
    let label = MotorLabel {
        name: actuator.name.clone(),
        gain: actuator.gain * scale,
        offset: actuator.offset * scale,
    };
    Ok(Some(DrivenMotor { node, effector, label }))
}

fn check_names(model: &Model, options: &RobotOptions) -> Result<()> {
    let joints = model.joints.iter().filter(|it| model.kind_of(it).dofs() == 1).map(|it| it.node.name());
    let known = Vec::from_iter(
        joints.chain(model.actuators.iter().map(|it| it.1.name.as_str())).filter(|it| !it.is_empty()),
    );
    Note::all(options.driven.iter().filter(|name| !known.contains(&name.as_str())).map(|name| {
        let hint = suggestion(name, known.iter().copied());
        model
            .root
            .note(format!("body.driven names \"{name}\", which is no actuator, hinge or slider; {hint}"))
    }))
}

/// The joints that have no actuator in the file, and are to be driven.
fn bare_joints<'a>(model: &Model<'a>, options: &RobotOptions) -> Vec<FileJoint<'a>> {
    let has_actuator =
        |id: JointId| model.scene.motors.iter().any(|it| it.joint_axis().is_some_and(|it| it.0 == id));
    // An effort of 0 marks a passive joint, unless it is all that the file's exporter ever wrote.
    let has_efforts = model.joints.iter().any(|it| it.effort > Some(0.0));
    let is_meant = |joint: &FileJoint| match joint.effort {
        _ if !options.driven.is_empty() => options.driven.iter().any(|name| name == joint.node.name()),
        _ if !model.is_urdf() || joint.is_follower => false,
        Some(effort) if has_efforts => effort > 0.0,
        _ => options.effort != Some(0.0),
    };
    model
        .joints
        .iter()
        .filter(|it| model.kind_of(it).dofs() == 1 && !has_actuator(it.id) && is_meant(it))
        .copied()
        .collect()
}

/// A torque motor with the joint's ratings.
fn of_joint<'a>(model: &mut Model<'a>, joint: FileJoint<'a>, options: &RobotOptions) -> DrivenMotor<'a> {
    let (rated, speed) =
        (joint.effort.filter(|&it| it > 0.0), joint.velocity.or(options.top_speed.map(|it| it as f32)));
    let strength = rated.unwrap_or_else(|| assumed_strength(model, joint, options));
    let top_speed =
        speed.unwrap_or(if rated.is_some() { f32::INFINITY } else { assumptions(model, joint).top_speed });
    let effector = Effector::new(Motor::on_joint(joint.id, 0, Drive::Torque, strength, top_speed), strength);
    DrivenMotor {
        node: joint.node,
        effector,
        label: MotorLabel { name: joint.node.name().into(), gain: 1.0, offset: 0.0 },
    }
}

/// The strength of a motor that the file does not rate: enough to bear half the robot's weight at the far end of the part.
fn assumed_strength(model: &mut Model, joint: FileJoint, options: &RobotOptions) -> f32 {
    if let Some(effort) = options.effort.filter(|&it| it > 0.0) {
        return effort as f32;
    }
    let weight = GRAVITY * model.scene.bodies.iter().map(physics::Body::mass).sum::<f32>();
    let reaches = model.scene.bodies[joint.id.body]
        .colliders
        .iter()
        .map(|it| it.pose.translation.length() + it.shape.bounding_radius());
    let lever = if let JointKind::Slider(_) = model.kind_of(&joint) {
        1.0
    } else {
        reaches.fold(LEAST_LEVER, f32::max)
    };
    let (name, strength) = (joint.node.name(), weight * lever / 2.0);
    model.warn(joint.node.note(format!(
        "\"{name}\" has no effort, so its motor's strength is taken to be {strength:.3}; body.effort sets it"
    )));
    strength
}

fn assumptions(model: &Model, joint: FileJoint) -> Assumptions {
    if let JointKind::Slider(_) = model.kind_of(&joint) { SLIDER } else { HINGE }
}

/// Makes the motor of a hinge or slider of the kind that the study asks for, with the same strength. Returns whether it was
/// of another kind. Its control is then a torque, a position or a speed in the file's terms.
fn convert(
    model: &mut Model,
    driven: &mut DrivenMotor,
    joint: FileJoint,
    options: &RobotOptions,
    inertia: f32,
) -> bool {
    let (motor, assumed) = (driven.effector.motor, assumptions(model, joint));
    let is_as_asked = matches!(
        (options.motor, motor.drive),
        (MotorKind::File, _)
            | (MotorKind::Torque, Drive::Torque)
            | (MotorKind::Position, Drive::Position { .. })
            | (MotorKind::Velocity, Drive::Velocity { .. })
    );
    if is_as_asked || model.kind_of(&joint).dofs() != 1 {
        return false;
    }
    let strength =
        if motor.strength.is_finite() { motor.strength } else { assumed_strength(model, joint, options) };
    let speed = if motor.top_speed.is_finite() {
        motor.top_speed
    } else {
        options.top_speed.map_or(assumed.top_speed, |it| it as f32)
    };
    let (drive, [low, high]) = match options.motor {
        MotorKind::Position => {
            let stiffness = options.stiffness.map_or(strength / assumed.full_error, |it| it as f32);
            let damping = (2.0 * (stiffness * inertia).sqrt()).max(LEAST_LAG * stiffness);
            (
                Drive::Position { stiffness, damping },
                model.scene.bodies[joint.id.body].joints[joint.id.index].range.unwrap_or([-PI, PI]),
            )
        }
        // An error of a tenth of the top speed calls for the whole strength.
        MotorKind::Velocity => (Drive::Velocity { gain: 10.0 * strength / speed }, [-speed, speed]),
        _ => (Drive::Torque, [-strength, strength]),
    };
    driven.effector = Effector {
        centre: (low + high) / 2.0,
        ..Effector::new(Motor { drive, strength, ..motor }, (high - low) / 2.0)
    };
    (driven.label.gain, driven.label.offset) =
        (1.0, if options.motor == MotorKind::Position { -joint.reference } else { 0.0 });
    true
}

/// Gives a motor the study's own gains and top speed.
fn tune(motor: &mut Motor, options: &RobotOptions) {
    if let Drive::Position { stiffness, damping } = &mut motor.drive {
        *stiffness = options.stiffness.map_or(*stiffness, |it| it as f32);
        *damping = options.damping.map_or(*damping, |it| it as f32);
    }
    let can_slow = motor.joint_axis().is_some_and(|it| it.1 < 3)
        && motor.strength.is_finite()
        && motor.top_speed.is_infinite();
    motor.top_speed = options.top_speed.filter(|_| can_slow).map_or(motor.top_speed, |it| it as f32);
}

/// Centres a position servo's effector on the starting pose, or on the keyframe's target if there is one.
fn centre(model: &Model, effector: &mut Effector, keyed: Option<f32>, options: &RobotOptions) {
    let joint_of = |id: JointId| model.scene.bodies[id.body].joints[id.index];
    let (start, is_angle) = match effector.motor.transmission {
        Transmission::Joint { joint, axis } => {
            (joint_of(joint).start[axis], !matches!(joint_of(joint).kind, JointKind::Slider(_)))
        }
        Transmission::Tendon(index) => {
            let tendon = &model.scene.linkage.tendons[index];
            let length = tendon.offset
                + tendon.joints.iter().map(|&(id, weight)| weight * joint_of(id).start.x).sum::<f32>();
            (if tendon.segments.is_empty() { length } else { effector.centre }, false)
        }
        Transmission::Site { .. } => return,
    };
    let is_free =
        model.scene.bodies.iter().flat_map(|body| &body.joints).any(|it| it.kind == JointKind::Free)
            && is_angle;
    let reach = options
        .reach
        .filter(|_| is_angle)
        .map_or(if is_free { REACH } else { f32::INFINITY }, |it| it as f32);
    let bounds @ [low, high] = [-1.0, 1.0].map(|side| effector.centre + side * effector.scale.abs());
    let centre = keyed.unwrap_or(start).clamp(low, high);
    *effector = Effector {
        centre,
        scale: reach.min((high - centre).max(centre - low)).copysign(effector.scale),
        bounds,
        ..*effector
    };
}

/// Leaves a position servo that no brain drives to hold its joint where it starts, as a spring.
fn hold(model: &mut Model, motor: Motor) {
    if let (Drive::Position { stiffness, damping }, Some((id, 0))) = (motor.drive, motor.joint_axis()) {
        let joint = &mut model.scene.bodies[id.body].joints[id.index];
        joint.rest =
            (joint.stiffness * joint.rest + stiffness * joint.start.x) / (joint.stiffness + stiffness);
        (joint.stiffness, joint.damping) = (joint.stiffness + stiffness, joint.damping + damping);
    }
}
