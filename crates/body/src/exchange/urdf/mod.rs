//! The format of ROS, URDF.

mod joint;
mod link;
pub(super) mod write;

use std::collections::BTreeMap;

use physics::{Body, Joint, JointKind, Pose, Vec3A, turn};

use super::Result;
use super::element::Element;
use super::model::{Model, Purpose};
use super::names::{WORLD, named};
use super::xml::Node;

/// Elements that say how a robot looks, what it senses, or how a program talks to it.
const COSMETIC: [&str; 7] = [
    "material",
    "visual",
    "sensor",
    "transmission",
    "ros2_control",
    "calibration",
    "self_collision_checking",
];
/// Elements that are meant for one other simulator or controller.
const FOREIGN: [&str; 4] = ["gazebo", "mujoco", "contact", "safety_controller"];

/// A link, and the joints that lead to it and from it.
struct Link<'a> {
    node: &'a Node,
    joint: Option<&'a Node>,
    children: Vec<usize>,
}

pub(super) fn read(root: &Node, purpose: Purpose) -> Result<Model<'_>> {
    let mut model = Model::new(purpose);
    only(&mut model, root, &["link", "joint"])?;
    let links = links(root)?;
    let base = base(root, &links)?;
    // A file does not say whether its base is fixed. MuJoCo fixes it, and a robot that is to walk needs it loose.
    let floats = |&child: &usize| links[child].joint.and_then(|it| it.attribute("type")) == Some("floating");
    let is_loose = purpose == Purpose::Robot
        && links[base].node.attribute("name") != Some(WORLD)
        && !links[base].children.iter().any(floats);

    let (mut bodies, mut pending) = (vec![None; links.len()], vec![(base, None)]);
    while let Some((index, parent)) = pending.pop() {
        let Link { node, joint, children } = &links[index];
        let joints = Vec::from_iter((is_loose && index == base).then(|| Joint::new(JointKind::Free)));
        let body = model.add_body(node, Body { parent, joints, ..Body::default() })?;
        link::read(&mut model, node, body)?;
        joint.map_or(Ok(()), |joint| joint::read(&mut model, joint, body))?;
        pending.extend(children.iter().rev().map(|&child| (child, Some(body))));
        bodies[index] = Some(body);
    }
    for (link, body) in links.iter().zip(bodies) {
        let message = "this link hangs from a loop of joints, and URDF has only trees";
        let body = body.ok_or_else(|| link.node.note(message))?;
        model.order.extend((link.node.attribute("name") != Some(WORLD)).then_some(body));
    }
    exclude_neighbours(&mut model);
    Ok(model)
}

fn links(root: &Node) -> Result<Vec<Link<'_>>> {
    let (mut links, mut by_name, mut joints) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for node in root.all("link") {
        unique(&mut by_name, node)?;
        links.push(Link { node, joint: None, children: Vec::new() });
    }
    for node in root.all("joint") {
        unique(&mut joints, node)?;
        let end = |tag| {
            let end = Element::new(required(node, tag)?);
            named(&by_name, "link", end.required("link")?, end.node).copied()
        };
        let (parent, child) = (end("parent")?, end("child")?);
        if links[child].joint.replace(node).is_some() {
            return Err(node.note("another joint already has this child, and URDF has only trees"));
        }
        links[parent].children.push(child);
    }
    Ok(links)
}

/// Numbers an element under its name.
fn unique<'a>(known: &mut BTreeMap<&'a str, usize>, node: &'a Node) -> Result<()> {
    let name = Element::new(node).required("name")?;
    match known.insert(name, known.len()) {
        Some(_) => Err(node.note(format!("another {} is already named \"{name}\"", node.tag))),
        None => Ok(()),
    }
}

/// The one link that is no joint's child.
fn base(root: &Node, links: &[Link]) -> Result<usize> {
    let mut bases = (0..links.len()).filter(|&link| links[link].joint.is_none());
    match (bases.next(), bases.next()) {
        (Some(base), None) => Ok(base),
        (_, Some(second)) => Err(links[second].node.note("no joint joins this link to the first")),
        _ => Err(root.note("a robot needs a <link> that is no joint's child")),
    }
}

/// Links without shapes are how URDF spells a joint with several axes, so the links on either side are neighbours.
fn exclude_neighbours(model: &mut Model) {
    let mut solids = vec![Vec::new(); model.bodies.len()];
    for body in (0..solids.len()).filter(|&body| !model.scene.bodies[body].colliders.is_empty()) {
        model.weld_root(body).into_iter().for_each(|weld_root| solids[weld_root].push(body));
    }
    let mut exclusions = Vec::new();
    for (weld_root, own) in solids.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        let mut above = model.ancestry(weld_root).skip(1).filter(|&it| model.weld_root(it) == Some(it));
        if above.next().is_some_and(|next| solids[next].is_empty()) {
            let others = above.map(|it| &solids[it]).find(|it| !it.is_empty());
            exclusions.extend(others.into_iter().flatten().flat_map(|&a| own.iter().map(move |&b| [a, b])));
        }
    }
    model.scene.exclusions = exclusions;
}

/// Checks that an element holds only these, besides what has no effect on motion.
fn only(model: &mut Model, node: &Node, tags: &[&str]) -> Result<()> {
    for child in &node.children {
        match child.tag.as_str() {
            tag if tags.contains(&tag) || COSMETIC.contains(&tag) => {}
            tag if FOREIGN.contains(&tag) => {
                model.warn(child.note("this is for another program, and is not applied"))
            }
            "xacro" => return Err(child.note("macros are not expanded; run xacro on the file first")),
            _ => return Err(child.unsupported()),
        }
    }
    Ok(())
}

fn optional<'a>(node: &'a Node, tag: &'static str) -> Result<Option<&'a Node>> {
    match node.all(tag).nth(1) {
        Some(second) => Err(second.note(format!("a <{}> has at most one of these", node.tag))),
        None => Ok(node.all(tag).next()),
    }
}

fn required<'a>(node: &'a Node, tag: &'static str) -> Result<&'a Node> {
    optional(node, tag)?.ok_or_else(|| node.note(format!("its <{tag}> is missing")))
}

/// The pose in an element's `<origin>`. Roll, pitch and yaw are about the fixed X, Y and Z, in that order.
fn origin(node: &Node) -> Result<Pose> {
    let Some(element) = optional(node, "origin")?.map(Element::new) else { return Ok(Pose::IDENTITY) };
    let (position, [roll, pitch, yaw]) = (element.vector("xyz")?, element.array("rpy")?.unwrap_or_default());
    element.finish()?;
    let rotation = turn(Vec3A::Z, yaw) * turn(Vec3A::Y, pitch) * turn(Vec3A::X, roll);
    Ok(Pose::from_parts(position.unwrap_or_default(), rotation.normalize()))
}
