//! Takes the robot out of a file's scene, so that it can go into a study's world.

use std::collections::BTreeSet;

use physics::{Body, ContactMaterial, Drive, JointId, Motor, Pose, Vec3A};

use super::model::Model;
use super::names::Names;
use super::xml::Node;
use super::{Note, Result};
use crate::{DryFriction, Effector, Morphology, Part};

const MOST_PARTS: usize = 200;
const MOST_EFFECTORS: usize = 600;

/// The robot is the tree of bodies that the actuators drive.
pub(super) fn robot(mut model: Model, file: &Node) -> Result<(Morphology, Vec<Note>)> {
    let root = root(&model, file)?;
    let members = model.subtree(root);
    if members.len() > MOST_PARTS || model.actuators.len() > MOST_EFFECTORS {
        let limits = format!("a robot has at most {MOST_PARTS} parts and {MOST_EFFECTORS} actuators");
        return Err(model.bodies[root].note(limits));
    }
    let joint_of = |joint| joint_among(&members, joint).expect("all actuators drive the robot");
    let mut morphology = Morphology { effectors: effectors(&model, joint_of)?, ..passive(&model, &members) };
    if morphology.parts.iter().all(|part| part.body.colliders.is_empty()) {
        return Err(model.bodies[root].note("the robot has no shapes, so nothing could touch or show it"));
    }
    place(&mut morphology, &mut model, root);
    replace_masks(&mut morphology, &mut model, root);
    warn_of_unused_shapes(&mut model, &members);
    Ok((morphology, model.warnings))
}

/// Some bodies of a file as one mechanism with no motors. The `members` are a subtree, in order.
pub(super) fn passive(model: &Model, members: &[usize]) -> Morphology {
    let part_of = |body: usize| members.binary_search(&body).ok();
    let frictions = model
        .frictions
        .iter()
        .filter_map(|&it| Some(DryFriction { joint: joint_among(members, it.joint)?, ..it }));
    let exclusions = model.scene.exclusions.iter().filter_map(|&[a, b]| Some([part_of(a)?, part_of(b)?]));
    Morphology {
        parts: parts(model, members),
        frictions: frictions.collect(),
        exclusions: exclusions.collect(),
        ..Morphology::default()
    }
}

fn joint_among(members: &[usize], joint: JointId) -> Option<JointId> {
    Some(JointId { body: members.binary_search(&joint.body).ok()?, ..joint })
}

fn root(model: &Model, file: &Node) -> Result<usize> {
    let mut found = None;
    for (node, actuator) in &model.actuators {
        let Some(&(motor, _)) = actuator.motors.first() else { continue };
        let ancestry = model.ancestry(model.scene.motors[motor].joint.body);
        let root = ancestry.filter(|&body| !model.scene.bodies[body].joints.is_empty()).last();
        if found.is_some() && found != root {
            return Err(node.note("this drives a second robot, and the file of a body holds one"));
        }
        found = root;
    }
    let needed = if file.tag == "robot" { "a joint whose <limit> has an effort" } else { "an <actuator>" };
    found.ok_or_else(|| file.note(format!("a brain would have nothing to drive; a robot needs {needed}")))
}

fn parts(model: &Model, members: &[usize]) -> Vec<Part> {
    let mut names = Names::new();
    let part = |(index, &member): (usize, &usize)| {
        let (body, name) = (&model.scene.bodies[member], model.bodies[member].attribute("name"));
        let parent = body.parent.and_then(|parent| members.binary_search(&parent).ok());
        let name = names.claim(name.filter(|it| !it.is_empty()).unwrap_or(&index.to_string()));
        Part { name, body: Body { parent, ..body.clone() } }
    };
    members.iter().enumerate().map(part).collect()
}

fn effectors(model: &Model, joint_of: impl Fn(JointId) -> JointId) -> Result<Vec<Effector>> {
    let mut effectors = Vec::new();
    for (node, actuator) in &model.actuators {
        let (motor, scale) = match actuator.motors[..] {
            [] => continue,
            [(motor, scale)] => (model.scene.motors[motor], scale),
            _ => return Err(node.note("for a brain, an actuator must have its gear along one axis")),
        };
        let [low, high] = actuator.span.map(|control| actuator.output(control) * scale);
        let strength = if motor.drive == Drive::Torque { low.abs().max(high.abs()) } else { motor.strength };
        effectors.push(Effector {
            centre: (low + high) / 2.0,
            ..Effector::new(Motor { joint: joint_of(motor.joint), strength, ..motor }, (high - low) / 2.0)
        });
    }
    Ok(effectors)
}

/// Puts the root over the origin. A root that is anchored keeps its height over the file's floor.
fn place(morphology: &mut Morphology, model: &mut Model, root: usize) {
    let pose = model.ancestry(root).fold(Pose::IDENTITY, |pose, it| model.scene.bodies[it].pose * pose);
    morphology.parts[0].body.pose = Pose::from_rotation(pose.rotation);
    if morphology.is_anchored() {
        let floor = model.scene.planes.iter().find(|plane| plane.normal.z > 0.999);
        let height = pose.translation.z - floor.map_or(0.0, |floor| floor.offset);
        morphology.parts[0].body.pose.translation =
            Vec3A::Z * height.max(-morphology.lowest_point(Pose::IDENTITY));
        let warning =
            "this robot is anchored to the world, so it starts as it is written and does not settle";
        model.warn(model.bodies[root].note(warning));
    }
}

/// A file's masks mean nothing beside another robot's. So a shape that met anything in the file meets all in the
/// world, and two parts that never met become an exclusion.
fn replace_masks(morphology: &mut Morphology, model: &mut Model, root: usize) {
    let meet = |a: &ContactMaterial, b: &ContactMaterial| (a.layers & b.mask) | (b.layers & a.mask) != 0;
    let is_solid = |surface: &ContactMaterial| surface.layers | surface.mask != 0;
    let solids: Vec<Vec<ContactMaterial>> = (morphology.parts.iter())
        .map(|part| part.body.colliders.iter().map(|it| it.surface).filter(is_solid).collect())
        .collect();
    let mut excluded: BTreeSet<[usize; 2]> =
        morphology.exclusions.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    let mut is_exact = true;
    for (a, b) in (0..solids.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let meetings: Vec<bool> =
            solids[a].iter().flat_map(|own| solids[b].iter().map(|other| meet(own, other))).collect();
        if meetings.contains(&false) && meetings.contains(&true) {
            is_exact &= excluded.contains(&[a, b]);
        } else if meetings.contains(&false) {
            excluded.insert([a, b]);
        }
    }
    morphology.exclusions = excluded.into_iter().collect();

    let floors: Vec<&ContactMaterial> =
        model.static_geoms.iter().map(|it| &it.1).filter(|it| is_solid(it)).collect();
    is_exact &=
        floors.is_empty() || solids.iter().flatten().all(|it| floors.iter().any(|floor| meet(it, floor)));
    if solids.iter().all(Vec::is_empty) {
        model.warn(model.bodies[root].note("no shape of this robot collides, so no ground will hold it"));
    } else if !is_exact {
        let warning = "contype and conaffinity are kept only between whole parts; in a study, a geom that collides \
                       with anything collides with the ground";
        model.warn(model.bodies[root].note(warning));
    }
    let surfaces =
        morphology.parts.iter_mut().flat_map(|part| &mut part.body.colliders).map(|it| &mut it.surface);
    for surface in surfaces.filter(|it| is_solid(it)) {
        *surface = ContactMaterial { grip: surface.grip, ..ContactMaterial::default() };
    }
}

fn warn_of_unused_shapes(model: &mut Model, members: &[usize]) {
    let is_left = |&body: &usize| !members.contains(&body) && !model.scene.bodies[body].colliders.is_empty();
    let bodies = (0..model.bodies.len()).filter(is_left).map(|body| model.bodies[body]);
    let left: Vec<&Node> = model.static_geoms.iter().map(|it| it.0).chain(bodies).collect();
    if let Some(first) = left.first() {
        let what =
            if left.len() == 1 { "this is".into() } else { format!("this and {} more are", left.len() - 1) };
        let warning =
            format!("{what} no part of the robot; the study's world has its own ground and objects");
        model.warn(first.note(warning));
    }
}
