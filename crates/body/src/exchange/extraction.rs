//! Takes the robot out of a file's scene, so that it can go into a study's world.

use std::collections::BTreeSet;
use std::sync::Arc;

use physics::{Drive, Joint, JointKind, Pose, Tie, Transmission, Vec3A};

use super::model::Model;
use super::motors::{self, DrivenMotor};
use super::options::{Base, NO_KEYFRAME, RobotOptions};
use super::subset::Subset;
use super::xml::Node;
use super::{Note, Result, stability, surfaces};
use crate::{Effector, JointLabel, Labels, Morphology};

const MOST_PARTS: usize = 200;
const MOST_EFFECTORS: usize = 600;

/// The robot is the bodies that the motors drive, and all that those are joined or tied to.
pub(super) fn robot(mut model: Model, options: &RobotOptions) -> Result<(Morphology, Vec<Note>)> {
    let (controls, is_posed) = pose(&mut model, options)?;
    set_base(&mut model, options.base)?;
    if model.is_urdf() && is_posed || options.base == Base::Fixed {
        model.exclude_overlaps();
    }
    let motors = motors::choose(&mut model, options, &controls)?;
    let (mut subset, root) = members(&model, &motors, options.base)?;
    let node = model.bodies[root];
    if subset.len() > MOST_PARTS || motors.len() > MOST_EFFECTORS {
        return Err(
            node.note(format!("a robot has at most {MOST_PARTS} parts and {MOST_EFFECTORS} actuators"))
        );
    }
    let mut morphology = subset.morphology(&mut model);
    if morphology.visuals.is_empty() && morphology.parts.iter().all(|part| part.body.colliders.is_empty()) {
        return Err(node.note("the robot has no shapes, so nothing could touch or show it"));
    }
    add_motors(&mut morphology, &model, &subset, &motors)?;
    let has_servos = morphology.effectors.iter().any(|it| matches!(it.motor.drive, Drive::Position { .. }));
    morphology.holds_pose = is_posed || has_servos && options.about_pose;
    place(&mut morphology, &mut model, subset.part(None).is_none().then_some(root));
    surfaces::adapt(&mut morphology, &mut model, &subset, options, node);
    morphology.max_timestep =
        Some(options.max_timestep.map_or_else(|| stability::max_timestep(&morphology), |it| it as f32));
    warn_of_runaways(&morphology, &mut model, &motors);
    warn_of_unused_shapes(&mut model, &subset);
    Ok((morphology, model.warnings))
}

/// Puts the scene in its starting pose. Returns the keyframe's controls, and whether any pose was given.
fn pose(model: &mut Model, options: &RobotOptions) -> Result<(Vec<f32>, bool)> {
    let names = Vec::from_iter(model.keyframes().into_iter().map(|it| it.0));
    let usual = names.iter().find(|name| *name == "home").or(names.first());
    let keyframe = options.keyframe.as_ref().or(usual).filter(|name| *name != NO_KEYFRAME);
    let controls = keyframe.map_or(Ok(Vec::new()), |name| model.apply_keyframe(name))?;
    model.apply_pose(&options.pose)?;
    if options.keyframe.as_deref() != Some(NO_KEYFRAME) {
        model.clamp_to_ranges();
    }
    Ok((controls, keyframe.is_some() || !options.pose.is_empty()))
}

/// Frees or fixes the base, which is the first child of the world that has a joint in or under it.
fn set_base(model: &mut Model, base: Base) -> Result<()> {
    let first = (0..model.bodies.len()).find(|&body| !model.scene.bodies[body].joints.is_empty());
    let Some((first, top)) = first.and_then(|it| Some((it, model.ancestry(it).last()?))) else {
        return Ok(());
    };
    let is_free = model.scene.bodies[first].joints[0].kind == JointKind::Free;
    match base {
        Base::Fixed if is_free => {
            model.scene.bodies[first].joints.clear();
            model.joints.retain(|joint| joint.id.body != first);
            if model.scene.motors.iter().any(|motor| motor.joint_axis().is_some_and(|it| it.0.body == first))
            {
                return Err(model.bodies[first]
                    .note("an actuator drives this body's free joint, so it cannot be fixed"));
            }
        }
        Base::Free if !is_free && first != top => {
            model.scene.bodies[top].joints.push(Joint::new(JointKind::Free))
        }
        Base::Free if !is_free => {
            return Err(model.bodies[top].note("this body is jointed to the world, so it cannot be free"));
        }
        _ => {}
    }
    model.check_masses()
}

/// The robot's bodies, and the first of them. Bodies that are held to the world apart, or tied to it, stand on one base.
fn members(model: &Model, motors: &[DrivenMotor], base: Base) -> Result<(Subset, usize)> {
    let (bodies, linkage) = (&model.scene.bodies, &model.scene.linkage);
    let first_jointed = |body: usize| model.ancestry(body).filter(|&it| !bodies[it].joints.is_empty()).last();
    let is_free = |root: usize| bodies[root].joints.first().is_some_and(|it| it.kind == JointKind::Free);
    let mut roots = BTreeSet::new();
    for motor in motors {
        let driven = match motor.effector.motor.transmission {
            Transmission::Joint { joint, .. } => vec![Some(joint.body)],
            Transmission::Tendon(tendon) => linkage.tendons[tendon].bodies(),
            Transmission::Site { body, .. } => vec![Some(body)],
        };
        roots.extend(driven.into_iter().flatten().filter_map(first_jointed));
        if roots.len() > 1 && roots.iter().any(|&root| is_free(root)) {
            return Err(motor.node.note(
                "this drives a second robot, and the file of a body holds one; body.driven can choose",
            ));
        }
    }
    let Some(&first) = roots.first() else {
        let needed =
            if model.is_urdf() { "a joint that moves" } else { "an <actuator>, or joints in body.driven" };
        return Err(model.root.note(format!("a brain would have nothing to drive; a robot needs {needed}")));
    };
    if is_free(first) || base == Base::Omitted && roots.len() == 1 && linkage.equalities.is_empty() {
        return Ok((Subset::new(model, &[first], false), first));
    }

    let top = |body: Option<usize>| body.and_then(|body| model.ancestry(body).last());
    let mut tops = BTreeSet::from_iter(roots.iter().map(|&root| top(Some(root))));
    let ties = linkage.equalities.iter().map(Tie::bodies).chain(linkage.tendons.iter().map(Tie::bodies));
    let ties = Vec::from_iter(
        ties.map(|held| Vec::from_iter(held.into_iter().map(top).filter(|it| !it.is_some_and(is_free)))),
    );
    while let Some(tie) = ties.iter().find(|tie| {
        tie.iter().any(|it| it.is_some() && tops.contains(it)) && !tie.iter().all(|it| tops.contains(it))
    }) {
        tops.extend(tie);
    }
    let (has_base, tops) = (tops.len() > 1, Vec::from_iter(tops.into_iter().flatten()));
    Ok((Subset::new(model, &tops, has_base), tops[0]))
}

fn add_motors(
    morphology: &mut Morphology,
    model: &Model,
    subset: &Subset,
    motors: &[DrivenMotor],
) -> Result<()> {
    for DrivenMotor { node, effector, .. } in motors {
        let motor = subset
            .motor(effector.motor)
            .ok_or_else(|| node.note("this pulls on something that is no part of the robot"))?;
        morphology.effectors.push(Effector { motor, ..*effector });
    }
    let joints = model.joints.iter().filter(|it| !it.node.name().is_empty());
    let joints = joints.filter_map(|it| {
        Some(JointLabel { joint: subset.joint(it.id)?, name: it.node.name().into(), reference: it.reference })
    });
    morphology.labels = Some(Arc::new(Labels {
        joints: joints.collect(),
        motors: motors.iter().map(|it| it.label.clone()).collect(),
    }));
    Ok(())
}

/// Puts the first part over the origin. An anchored robot keeps its height over the file's floor. `root` is the body of the
/// first part, unless that stands for the world.
fn place(morphology: &mut Morphology, model: &mut Model, root: Option<usize>) {
    let pose = model.in_world(root, Pose::IDENTITY);
    morphology.parts[0].body.pose = Pose::from_rotation(pose.rotation);
    if morphology.is_anchored() {
        let floor = model.scene.planes.iter().find(|plane| plane.normal.z > 0.999);
        let height = pose.translation.z - floor.map_or(0.0, |floor| floor.offset);
        morphology.parts[0].body.pose.translation =
            Vec3A::Z * height.max(-morphology.lowest_point(Pose::IDENTITY));
        let warning =
            "this robot is anchored to the world, so it does not settle; to let it walk, set base = \"free\"";
        model.warn(root.map_or(model.root, |it| model.bodies[it]).note(warning));
    }
}

fn warn_of_runaways(morphology: &Morphology, model: &mut Model, motors: &[DrivenMotor]) {
    for (index, seconds) in stability::runaways(morphology) {
        let Some((joint, axis)) = morphology.effectors[index].motor.joint_axis() else { continue };
        model.warn(motors[index].node.note(format!(
            "this motor can spin the joint \"{}\" until the simulation diverges, in {seconds:.2} s; set body.top_speed, \
             or give the joint damping, armature or a range",
            morphology.joint_name(joint, axis)
        )));
    }
}

fn warn_of_unused_shapes(model: &mut Model, subset: &Subset) {
    let is_left =
        |&body: &usize| subset.part(body).is_none() && !model.scene.bodies[body].colliders.is_empty();
    let bodies = (0..model.bodies.len()).filter(is_left).map(|body| model.bodies[body]);
    let left: Vec<&Node> = model.static_geoms.iter().map(|it| it.0).chain(bodies).collect();
    if let Some(first) = left.first() {
        let what =
            if left.len() == 1 { "this is".into() } else { format!("this and {} more are", left.len() - 1) };
        model.warn(
            first.note(format!(
                "{what} no part of the robot; the study's world has its own ground and objects"
            )),
        );
    }
}
