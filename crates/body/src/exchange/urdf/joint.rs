//! Reads `<joint>`.

use physics::{Drive, Equality, Joint, JointId, JointKind, Motor, Vec3A};

use super::{finish, only, optional, origin};
use crate::DryFriction;
use crate::exchange::actuator::UNLIMITED;
use crate::exchange::element::Element;
use crate::exchange::model::{FileJoint, Model, Purpose};
use crate::exchange::xml::Node;
use crate::exchange::{Actuator, Result};

/// A joint whose limits are equal may move this far either way, in radians or metres.
const PLAY: f32 = 1e-4;
const TYPES: [&str; 7] = ["revolute", "continuous", "prismatic", "fixed", "floating", "planar", "spherical"];

/// Joins a body to its parent.
pub(super) fn read<'a>(model: &mut Model<'a>, node: &'a Node, body: usize) -> Result<()> {
    only(model, node, &["origin", "parent", "child", "axis", "limit", "dynamics", "mimic"]);
    let element = Element::new(node);
    let word = element.required("type").and(element.choice("type", &TYPES))?;
    let kinds = match word {
        "fixed" => Vec::new(),
        "floating" if model.weld_root(body).is_some() => {
            return Err(node.note("a floating joint is supported only from a link that does not move"));
        }
        "floating" => vec![JointKind::Free],
        "spherical" => vec![JointKind::Ball],
        "prismatic" => vec![JointKind::Slider(axis(node)?)],
        "planar" => {
            let (normal, (x, y)) = (axis(node)?, axis(node)?.any_orthonormal_pair());
            vec![JointKind::Slider(x), JointKind::Slider(y), JointKind::Hinge(normal)]
        }
        _ => vec![JointKind::Hinge(axis(node)?)],
    };
    let [damping, torque] = if word == "floating" { [0.0; 2] } else { dynamics(model, node)? };
    let mut named = FileJoint::new(node, JointId::of(body));
    if let Some(limit) = optional(node, "limit").map(Element::new) {
        match word {
            "revolute" | "prismatic" => named.range = range(model, &limit)?,
            "planar" | "spherical" => {
                model.warn(limit.error("the limits of a joint with several axes are not applied"))
            }
            _ => {}
        }
        (named.effort, named.velocity) =
            (limit.number("effort")?.map(f32::abs), limit.number("velocity")?.filter(|&it| it > 0.0));
        limit.ignore(&["lower", "upper"]);
        finish(model, &limit);
    }
    for (index, &kind) in kinds.iter().enumerate() {
        model.scene.bodies[body].joints.push(Joint { range: named.range, damping, ..Joint::new(kind) });
        model
            .frictions
            .extend((torque > 0.0).then_some(DryFriction { joint: JointId { body, index }, torque }));
    }
    model.scene.bodies[body].pose = origin(model, node)?;
    if kinds.len() == 1 {
        model.joints.push(FileJoint { is_follower: optional(node, "mimic").is_some(), ..named });
    }
    if model.purpose == Purpose::Scene && matches!(word, "revolute" | "continuous" | "prismatic") {
        add_actuator(model, named);
    }
    Ok(())
}

/// Couples each joint that has a `<mimic>` to the joint that it follows.
pub(super) fn read_mimics(model: &mut Model) -> Result<()> {
    for follower in model.joints.clone().into_iter().filter(|it| it.is_follower) {
        let Some(node) = optional(follower.node, "mimic").filter(|_| model.kind_of(&follower).dofs() == 1)
        else {
            continue;
        };
        let element = Element::new(node);
        let coupling =
            element.required("joint").and_then(|name| model.joint_named(name, node)).and_then(|leader| {
                let (offset, factor) =
                    (element.number("offset")?.unwrap_or(0.0), element.number("multiplier")?.unwrap_or(1.0));
                let [follower, leader] = [follower.id, leader.id].map(|joint| vec![(joint, 1.0)]);
                Ok(Equality::Coupling { follower, leader, coefficients: [offset, factor, 0.0, 0.0, 0.0] })
            });
        let added = coupling.and_then(|coupling| model.add_equality(node, coupling));
        model.note_fault(added);
    }
    model.check_faults()
}

fn axis(joint: &Node) -> Result<Vec3A> {
    let Some(element) = optional(joint, "axis").map(Element::new) else { return Ok(Vec3A::X) };
    element.direction("xyz", element.vector("xyz")?.unwrap_or(Vec3A::X))
}

/// The damping and the dry friction.
fn dynamics(model: &mut Model, joint: &Node) -> Result<[f32; 2]> {
    let Some(element) = optional(joint, "dynamics").map(Element::new) else { return Ok([0.0; 2]) };
    let amounts = [element.amount("damping")?, element.amount("friction")?];
    finish(model, &element);
    Ok(amounts.map(Option::unwrap_or_default))
}

/// A joint's range. As in PyBullet, limits in the wrong order are no limits, and equal limits lock the joint.
fn range(model: &mut Model, limit: &Element) -> Result<Option<[f32; 2]>> {
    let ends = [limit.number("lower")?, limit.number("upper")?];
    let [least, most] = ends.map(Option::unwrap_or_default);
    if ends != [None; 2] && least == most {
        model.warn(limit.error("lower and upper are equal, so the joint is locked"));
        return Ok(Some([least - PLAY, most + PLAY]));
    }
    Ok((least < most).then_some([least, most]))
}

/// In a scene, each joint takes a torque up to its effort.
fn add_actuator<'a>(model: &mut Model<'a>, joint: FileJoint<'a>) {
    if joint.velocity.is_some() {
        let limit = optional(joint.node, "limit").unwrap_or(joint.node);
        model.warn(limit.note("velocity is not enforced: a joint goes as fast as it is driven"));
    }
    let effort = joint.effort.filter(|&it| it > 0.0);
    let actuator = Actuator::direct(joint.node.name(), vec![(model.scene.motors.len(), 1.0)]);
    model
        .actuators
        .push((joint.node, Actuator { controls: effort.map_or(UNLIMITED, |it| [-it, it]), ..actuator }));
    model.scene.motors.push(Motor::on_joint(
        joint.id,
        0,
        Drive::Torque,
        effort.unwrap_or(f32::INFINITY),
        f32::INFINITY,
    ));
}
