//! The format of ROS, URDF.

mod joint;
mod link;
mod mass;
pub(super) mod write;

use std::collections::BTreeMap;

use physics::{Body, Joint, JointKind, Pose, Vec3A, turn};

use super::element::{Element, hint};
use super::model::{Model, Purpose};
use super::names::{WORLD, named};
use super::xml::Node;
use super::{Note, Result};

/// Elements that say how a robot looks, what it senses, or how a program talks to it.
const COSMETIC: [&str; 9] = [
    "joint_properties",
    "safety_controller",
    "material",
    "visual",
    "sensor",
    "transmission",
    "ros2_control",
    "calibration",
    "self_collision_checking",
];
/// Elements that are meant for one other simulator or controller.
const FOREIGN: [&str; 2] = ["gazebo", "mujoco"];

/// A link, and the joints that lead to it and from it.
struct Link<'a> {
    node: &'a Node,
    joint: Option<&'a Node>,
    children: Vec<usize>,
}

pub(super) fn read(mut model: Model) -> Result<Model> {
    let root = model.root;
    only(&mut model, root, &["link", "joint"]);
    let tree = links(root).and_then(|links| Ok((base(root, &links)?, links)));
    let Some((base, links)) = model.note_fault(tree) else { return model.check_faults().map(|()| model) };

    let (mut bodies, mut pending) = (vec![None; links.len()], vec![(base, None)]);
    while let Some((index, parent)) = pending.pop() {
        let Link { node, joint, children } = &links[index];
        let body = model.add_body(node, Body { parent, ..Body::default() })?;
        link::read(&mut model, node, body);
        let joined = joint.map_or(Ok(()), |joint| joint::read(&mut model, joint, body));
        model.note_fault(joined);
        pending.extend(children.iter().rev().map(|&child| (child, Some(body))));
        bodies[index] = Some(body);
    }
    for (link, body) in links.iter().zip(bodies) {
        let message = "this link hangs from a loop of joints, and URDF has only trees";
        let body = model.note_fault(body.ok_or_else(|| link.node.note(message)));
        model.order.extend(body.filter(|_| link.node.name() != WORLD));
    }
    model.check_faults()?;
    joint::read_mimics(&mut model)?;
    if model.purpose == Purpose::Robot && has_loose_base(&model) {
        model.scene.bodies[0].joints.push(Joint::new(JointKind::Free));
    }
    mass::complete(&mut model);
    exclude_neighbours(&mut model);
    model.check_overlaps()?;
    model.exclude_overlaps();
    Ok(model)
}

/// A file does not say whether its base is fixed. MuJoCo fixes it, and a robot that is to walk needs it loose. PyBullet
/// fixes a base that has no mass.
fn has_loose_base(model: &Model) -> bool {
    let bodies = &model.scene.bodies;
    let has_mass = (0..bodies.len()).any(|body| model.weld_root(body).is_none() && bodies[body].mass() > 0.0);
    let floats = bodies.iter().flat_map(|body| &body.joints).any(|joint| joint.kind == JointKind::Free);
    let is_weightless = bodies[0].inertial.is_some() && !has_mass;
    model.bodies[0].name() != WORLD && !floats && !is_weightless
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

/// Warns of the children of an element that are not among `tags`. Other programs ignore them, so they are no error.
fn only(model: &mut Model, node: &Node, tags: &[&str]) {
    for child in &node.children {
        match child.tag.as_str() {
            tag if tags.contains(&tag) || COSMETIC.contains(&tag) => {}
            tag if FOREIGN.contains(&tag) => {
                model.warn(child.note("this is for another program, and is not applied"))
            }
            "xacro" => model.faults.push(child.note("macros are not expanded; run xacro on the file first")),
            tag if tags.contains(&tag.to_lowercase().as_str()) => model.faults.push(child.unsupported()),
            tag => model
                .warn(child.note(format!("this element is not known, and is ignored{}", hint(tag, tags)))),
        }
    }
}

/// Warns of the attributes of an element that have not been read.
fn finish(model: &mut Model, element: &Element) {
    if let Err(unread) = element.finish_attributes() {
        model.warn(Note {
            message: unread.message.replace("not supported", "ignored"),
            others: Vec::new(),
            ..unread
        });
    }
}

/// The first child with this tag. As in other programs, any more are ignored.
fn optional<'a>(node: &'a Node, tag: &'static str) -> Option<&'a Node> {
    node.all(tag).next()
}

fn required<'a>(node: &'a Node, tag: &'static str) -> Result<&'a Node> {
    optional(node, tag).ok_or_else(|| node.note(format!("its <{tag}> is missing")))
}

/// Three numbers. PyBullet ignores a fourth, and so files have them.
fn triple(model: &mut Model, element: &Element, attribute: &'static str) -> Result<Option<Vec3A>> {
    if let Ok(&[x, y, z, _]) = element.numbers(attribute, 3, 4).as_deref() {
        model.warn(element.error(format!("{attribute} has four numbers, and the last is ignored")));
        return Ok(Some(Vec3A::new(x as f32, y as f32, z as f32)));
    }
    element.vector(attribute)
}

/// Replaces each `$(optenv NAME DEFAULT)`, which roslaunch would take from the environment, with its default.
pub(super) fn expand_defaults(node: &mut Node) {
    for (_, value) in &mut node.attributes {
        if let Some(inside) = value.trim().strip_prefix("$(optenv ").and_then(|it| it.strip_suffix(')')) {
            *value = inside.trim_start().split_once(' ').unwrap_or_default().1.to_owned();
        }
    }
    node.children.iter_mut().for_each(expand_defaults);
}

/// The pose in an element's `<origin>`. Roll, pitch and yaw are about the fixed X, Y and Z, in that order.
fn origin(model: &mut Model, node: &Node) -> Result<Pose> {
    let Some(element) = optional(node, "origin").map(Element::new) else { return Ok(Pose::IDENTITY) };
    let (position, [roll, pitch, yaw]) =
        (triple(model, &element, "xyz")?, triple(model, &element, "rpy")?.unwrap_or_default().to_array());
    finish(model, &element);
    let rotation = turn(Vec3A::Z, yaw) * turn(Vec3A::Y, pitch) * turn(Vec3A::X, roll);
    Ok(Pose::from_parts(position.unwrap_or_default(), rotation.normalize()))
}
