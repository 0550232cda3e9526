//! Reads `<joint>`, and gives it a motor.

use physics::{Drive, Joint, JointId, JointKind, Motor, Vec3A};

use super::{only, optional, origin};
use crate::DryFriction;
use crate::exchange::actuator::UNLIMITED;
use crate::exchange::element::Element;
use crate::exchange::model::{Model, Purpose};
use crate::exchange::xml::Node;
use crate::exchange::{Actuator, Result};

const TYPES: [&str; 7] = ["revolute", "continuous", "prismatic", "fixed", "floating", "planar", "spherical"];

/// Joins a body to its parent.
pub(super) fn read<'a>(model: &mut Model<'a>, node: &'a Node, body: usize) -> Result<()> {
    only(model, node, &["origin", "parent", "child", "axis", "limit", "dynamics"])?;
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
    let (limit, [damping, torque]) = (optional(node, "limit")?.map(Element::new), dynamics(node)?);
    if word == "floating" && damping + torque > 0.0 {
        return Err(node.note("damping and friction are not supported on a floating joint"));
    }
    let range =
        limit.as_ref().filter(|_| ["revolute", "prismatic"].contains(&word)).map_or(Ok(None), range)?;
    for (index, &kind) in kinds.iter().enumerate() {
        model.scene.bodies[body].joints.push(Joint { range, damping, ..Joint::new(kind) });
        model
            .frictions
            .extend((torque > 0.0).then_some(DryFriction { joint: JointId { body, index }, torque }));
    }
    model.scene.bodies[body].pose = origin(node)?;
    match (word, limit) {
        ("revolute" | "continuous" | "prismatic", limit) => motor(model, node, limit, body),
        ("planar" | "spherical", Some(limit)) => Err(limit.node.unsupported()),
        _ => Ok(()),
    }
}

fn axis(joint: &Node) -> Result<Vec3A> {
    let Some(element) = optional(joint, "axis")?.map(Element::new) else { return Ok(Vec3A::X) };
    let axis = element.direction("xyz", element.vector("xyz")?.unwrap_or(Vec3A::X))?;
    element.finish().map(|()| axis)
}

/// The damping and the dry friction.
fn dynamics(joint: &Node) -> Result<[f32; 2]> {
    let Some(element) = optional(joint, "dynamics")?.map(Element::new) else { return Ok([0.0; 2]) };
    let amounts = [element.amount("damping")?, element.amount("friction")?];
    element.only_zero(&["spring_stiffness"])?;
    element.ignore(&["spring_reference"]);
    element.finish().map(|()| amounts.map(Option::unwrap_or_default))
}

fn range(limit: &Element) -> Result<Option<[f32; 2]>> {
    let ends = [limit.number("lower")?, limit.number("upper")?];
    match ends.map(Option::unwrap_or_default) {
        _ if ends == [None; 2] => Ok(None),
        [least, most] if least < most => Ok(Some([least, most])),
        _ => Err(limit.error("lower must be less than upper; a joint with no range is continuous, or fixed")),
    }
}

/// In a scene, each joint takes a torque up to its effort. In a robot, one with an effort has a motor that is as strong,
/// and that has no torque left at its velocity.
fn motor<'a>(model: &mut Model<'a>, node: &'a Node, limit: Option<Element>, body: usize) -> Result<()> {
    let [mut effort, mut velocity] = [None; 2];
    if let Some(limit) = limit {
        [effort, velocity] =
            [limit.amount("effort")?, limit.amount("velocity")?].map(|it| it.filter(|&it| it > 0.0));
        limit.ignore(&["lower", "upper"]);
        limit.finish()?;
        if model.purpose == Purpose::Scene && velocity.take().is_some() {
            model.warn(limit.error("velocity is not enforced: a joint goes as fast as it is driven"));
        }
    }
    if model.purpose == Purpose::Robot && effort.is_none() {
        return Ok(());
    }
    let controls = effort.map_or(UNLIMITED, |effort| [-effort, effort]);
    let name = node.attribute("name").unwrap_or_default().to_owned();
    let motors = vec![(model.scene.motors.len(), 1.0)];
    let actuator =
        Actuator { name, controls, span: controls, gain: 1.0, offset: 0.0, outputs: UNLIMITED, motors };
    model.actuators.push((node, actuator));
    let [strength, top_speed] = [effort, velocity].map(|it| it.unwrap_or(f32::INFINITY));
    let motor = Motor { joint: JointId::of(body), axis: 0, drive: Drive::Torque, strength, top_speed };
    model.scene.motors.push(motor);
    Ok(())
}
