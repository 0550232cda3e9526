//! Takes the robot out of a file's scene, so that it can go into a study's world.

use std::collections::BTreeSet;

use physics::{Body, ContactMaterial, Drive, JointId, Motor, Pose, Vec3A};

use super::Note;
use super::names::Names;
use super::reading::Reading;
use super::xml::Node;
use crate::{Brake, Effector, Morphology, Part};

const MOST_PARTS: usize = 200;
const MOST_EFFECTORS: usize = 600;

/// The robot is the tree of bodies that the actuators drive.
pub(super) fn robot(mut reading: Reading, file: &Node) -> Result<(Morphology, Vec<Note>), Note> {
    let root = root(&reading, file)?;
    let members: Vec<usize> =
        (0..reading.bodies.len()).filter(|&body| reading.line(body).any(|it| it == root)).collect();
    if members.len() > MOST_PARTS || reading.actuators.len() > MOST_EFFECTORS {
        let limits = format!("a robot has at most {MOST_PARTS} parts and {MOST_EFFECTORS} actuators");
        return Err(reading.bodies[root].note(limits));
    }
    let part_of = |body: usize| members.binary_search(&body).ok();
    let joint_of = |joint: JointId| Some(JointId { body: part_of(joint.body)?, ..joint });
    let brakes = reading.brakes.iter().filter_map(|&it| Some(Brake { joint: joint_of(it.joint)?, ..it }));
    let exclusions = reading.scene.exclusions.iter().filter_map(|&[a, b]| Some([part_of(a)?, part_of(b)?]));
    let mut morphology = Morphology {
        parts: parts(&reading, &members),
        effectors: effectors(&reading, |joint| joint_of(joint).expect("all actuators drive the robot"))?,
        brakes: brakes.collect(),
        exclusions: exclusions.collect(),
        ..Morphology::default()
    };
    if morphology.parts.iter().all(|part| part.body.colliders.is_empty()) {
        return Err(reading.bodies[root].note("the robot has no shapes, so nothing could touch or show it"));
    }
    place(&mut morphology, &mut reading, root);
    unmask(&mut morphology, &mut reading, root);
    name_what_is_left(&mut reading, &members);
    Ok((morphology, reading.warnings))
}

fn root(reading: &Reading, file: &Node) -> Result<usize, Note> {
    let mut found = None;
    for (node, actuator) in &reading.actuators {
        let Some(&(motor, _)) = actuator.motors.first() else { continue };
        let line = reading.line(reading.scene.motors[motor].joint.body);
        let root = line.filter(|&body| !reading.scene.bodies[body].joints.is_empty()).last();
        if found.is_some() && found != root {
            return Err(node.note("this drives a second robot, and the file of a body holds one"));
        }
        found = root;
    }
    let needed = if file.tag == "robot" { "a joint whose <limit> has an effort" } else { "an <actuator>" };
    found.ok_or_else(|| file.note(format!("a brain would have nothing to drive; a robot needs {needed}")))
}

fn parts(reading: &Reading, members: &[usize]) -> Vec<Part> {
    let mut names = Names::new();
    let part = |(index, &member): (usize, &usize)| {
        let (body, name) = (&reading.scene.bodies[member], reading.bodies[member].attribute("name"));
        let parent = body.parent.and_then(|parent| members.binary_search(&parent).ok());
        let name = names.claim(name.filter(|it| !it.is_empty()).unwrap_or(&index.to_string()));
        Part { name, body: Body { parent, ..body.clone() } }
    };
    members.iter().enumerate().map(part).collect()
}

fn effectors(reading: &Reading, joint_of: impl Fn(JointId) -> JointId) -> Result<Vec<Effector>, Note> {
    let mut effectors = Vec::new();
    for (node, actuator) in &reading.actuators {
        let (motor, scale) = match actuator.motors[..] {
            [] => continue,
            [(motor, scale)] => (reading.scene.motors[motor], scale),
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

/// Puts the root over the origin. One that is anchored keeps its height over the file's floor.
fn place(morphology: &mut Morphology, reading: &mut Reading, root: usize) {
    let pose = reading.line(root).fold(Pose::IDENTITY, |pose, it| reading.scene.bodies[it].pose * pose);
    morphology.parts[0].body.pose = Pose::from_rotation(pose.rotation);
    if morphology.is_anchored() {
        let floor = reading.scene.planes.iter().find(|plane| plane.normal.z > 0.999);
        let height = pose.translation.z - floor.map_or(0.0, |floor| floor.offset);
        morphology.parts[0].body.pose.translation =
            Vec3A::Z * height.max(-morphology.lowest_point(Pose::IDENTITY));
        let warning =
            "this robot is anchored to the world, so it starts as it is written and does not settle";
        reading.warn(reading.bodies[root].note(warning));
    }
}

/// A file's masks mean nothing beside another robot's. So a shape that met anything in the file meets all in the
/// world, and two parts that never met become an exclusion.
fn unmask(morphology: &mut Morphology, reading: &mut Reading, root: usize) {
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
        reading.fixtures.iter().map(|it| &it.1).filter(|it| is_solid(it)).collect();
    is_exact &=
        floors.is_empty() || solids.iter().flatten().all(|it| floors.iter().any(|floor| meet(it, floor)));
    if solids.iter().all(Vec::is_empty) {
        reading.warn(reading.bodies[root].note("no shape of this robot collides, so no ground will hold it"));
    } else if !is_exact {
        let warning = "contype and conaffinity are kept only between whole parts; in a study, a geom that collides \
                       with anything collides with the ground";
        reading.warn(reading.bodies[root].note(warning));
    }
    let surfaces =
        morphology.parts.iter_mut().flat_map(|part| &mut part.body.colliders).map(|it| &mut it.surface);
    for surface in surfaces.filter(|it| is_solid(it)) {
        *surface = ContactMaterial { grip: surface.grip, ..ContactMaterial::default() };
    }
}

fn name_what_is_left(reading: &mut Reading, members: &[usize]) {
    let is_left =
        |&body: &usize| !members.contains(&body) && !reading.scene.bodies[body].colliders.is_empty();
    let bodies = (0..reading.bodies.len()).filter(is_left).map(|body| reading.bodies[body]);
    let left: Vec<&Node> = reading.fixtures.iter().map(|it| it.0).chain(bodies).collect();
    if let Some(first) = left.first() {
        let what =
            if left.len() == 1 { "this is".into() } else { format!("this and {} more are", left.len() - 1) };
        reading.warn(
            first.note(format!(
                "{what} no part of the robot; the study's world has its own ground and objects"
            )),
        );
    }
}
