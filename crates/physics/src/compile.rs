//! Turns a scene into a model: welds bodies into links, sorts links into trees, lists what may collide.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{Mat3A, Vec3A};

use crate::lanes::LANES;
use crate::model::{BodyMount, Dof, Link, Model, MountedMotor, PairGroup, Solid, Tree, WORLD};
use crate::rotation::as_matrix;
use crate::spatial::RigidInertia;
use crate::{Drive, Inertial, Joint, JointKind, Pose, Scene};

pub(crate) fn compile(scene: &Scene) -> Model {
    let mut model = Model {
        timestep: scene.timestep,
        gravity: scene.gravity,
        planes: scene.planes.clone(),
        heightfield: scene.heightfield.clone(),
        fluid: scene.fluid,
        trees: Vec::new(),
        links: vec![link(WORLD, Joint::new(JointKind::Free), Pose::IDENTITY)],
        dofs: Vec::new(),
        motors: Vec::new(),
        solids: Vec::new(),
        pairs: Vec::new(),
        groups: Vec::new(),
        bodies: vec![BodyMount::default(); scene.bodies.len()],
    };
    for body in depth_first(scene) {
        mount_body(&mut model, scene, body);
    }
    model.solids.sort_by_key(|solid| solid.link);
    number_dofs(&mut model);
    mount_motors(&mut model, scene);
    fill_trees(&mut model);
    list_pairs(&mut model, scene);
    model
}

fn link(parent: usize, joint: Joint, rest_pose: Pose) -> Link {
    let wraps = matches!(joint.kind, JointKind::Hinge(_)) && joint.range.is_none() && joint.stiffness == 0.0;
    let at_rest = Mat3A::from_quat(rest_pose.rotation);
    let rest_axes = match joint.kind {
        JointKind::Hinge(axis) => {
            let [x, y, z] = Vec3A::AXES.map(|unit| axis.cross(unit));
            let skew = Mat3A::from_cols(x, y, z);
            [at_rest * (Mat3A::IDENTITY + skew * skew), at_rest * skew, -(at_rest * skew * skew)]
        }
        _ => [at_rest, Mat3A::ZERO, Mat3A::ZERO],
    };
    Link {
        parent,
        tree: 0,
        joint,
        rest_pose,
        rest_axes,
        inertia: RigidInertia::ZERO,
        dofs: 0..0,
        response: 0..0,
        wraps,
    }
}

fn depth_first(scene: &Scene) -> Vec<usize> {
    let mut children = vec![Vec::new(); scene.bodies.len()];
    let mut pending = Vec::new();
    for (index, body) in scene.bodies.iter().enumerate().rev() {
        body.parent.map_or(&mut pending, |parent| &mut children[parent]).push(index);
    }
    let mut order = Vec::with_capacity(scene.bodies.len());
    while let Some(body) = pending.pop() {
        order.push(body);
        pending.append(&mut children[body]);
    }
    order
}

/// Makes a link of each of the body's joints, and adds the body to the last.
fn mount_body(model: &mut Model, scene: &Scene, index: usize) {
    let body = &scene.bodies[index];
    let (mut carrier, mut pose) = match body.parent {
        Some(parent) => (model.bodies[parent].link, model.bodies[parent].pose * body.pose),
        None => (WORLD, body.pose),
    };
    let first_link = model.links.len();
    for joint in &body.joints {
        let free = joint.kind == JointKind::Free;
        assert!(
            !free || (carrier == WORLD && body.joints.len() == 1),
            "a free joint must stand alone at a root"
        );
        let joint = if free { Joint::new(JointKind::Free) } else { *joint };
        model.links.push(link(carrier, joint, pose.prepend_translation(joint.anchor)));
        (carrier, pose) = (model.links.len() - 1, Pose::from_translation(-joint.anchor));
    }
    for inertial in body.inertials() {
        let placed = Inertial { pose: pose * inertial.pose, ..inertial };
        model.links[carrier].inertia = model.links[carrier].inertia.joined(placed.into());
    }
    let volume: f32 = body.colliders.iter().map(|collider| collider.shape.volume()).sum();
    model.solids.extend(body.colliders.iter().map(|collider| Solid {
        shape: collider.shape,
        mass: body.inertial.map_or(collider.mass, |whole| whole.mass * collider.shape.volume() / volume),
        surface: collider.surface,
        placement: as_matrix(pose * collider.pose),
        link: carrier,
        body: index,
    }));
    let joints = first_link..model.links.len();
    model.bodies[index] =
        BodyMount { link: carrier, pose, placement: as_matrix(pose), centre: body.centre(), joints };
}

/// Starts a tree at each root, and lays out the degrees of freedom and the rows of `W` and `K`.
fn number_dofs(model: &mut Model) {
    let (mut response_end, mut row_end) = (0, 0);
    for (index, link) in model.links.iter_mut().enumerate().skip(1) {
        let first_dof = model.dofs.len();
        if link.parent == WORLD {
            let first_block = model.trees.last().map_or(0, |tree| tree.blocks.end);
            model.trees.push(Tree {
                links: index..index,
                dofs: first_dof..first_dof,
                blocks: first_block..first_block,
                solids: 0..0,
                motors: 0..0,
                mass: 0.0,
                free: link.is_free(),
                has_springs: false,
            });
        }
        link.tree = model.trees.len() - 1;
        link.dofs = first_dof..first_dof + link.joint.kind.dofs();

        let tree = &mut model.trees[link.tree];
        tree.links.end = index + 1;
        tree.dofs.end = link.dofs.end;
        tree.mass += link.inertia.mass;
        tree.has_springs |= link.joint.stiffness > 0.0;
        let width = tree.dofs.len().div_ceil(LANES);
        tree.blocks.end = tree.blocks.start + width;

        link.response = take(&mut response_end, width);
        let Joint { kind, damping, stiffness, rest, armature, .. } = link.joint;
        let rest = if kind == JointKind::Ball { 0.0 } else { rest };
        let added_inertia = armature + model.timestep * (damping + model.timestep * stiffness);
        let dof = |_| Dof { damping, stiffness, rest, added_inertia, row: take(&mut row_end, width) };
        model.dofs.extend(link.dofs.clone().map(dof));
    }
}

fn take(end: &mut usize, count: usize) -> Range<usize> {
    *end += count;
    *end - count..*end
}

fn mount_motors(model: &mut Model, scene: &Scene) {
    for (command, &motor) in scene.motors.iter().enumerate() {
        let link = &mut model.links[model.bodies[motor.joint.body].joints.clone()][motor.joint.index];
        assert!(motor.axis < link.dofs.len(), "motor {command} drives no joint axis");
        let thrust = link.is_free().then(|| {
            let is_thruster = motor.axis >= 3 && motor.drive == Drive::Torque && motor.droop() == 0.0;
            assert!(is_thruster, "motor {command} is on a free joint, and is no thruster");
            Vec3A::AXES[motor.axis - 3]
        });
        let dof = link.dofs.start + motor.axis;
        match motor.drive {
            Drive::Torque => {
                model.dofs[dof].damping += motor.droop();
                model.dofs[dof].added_inertia += model.timestep * motor.droop();
            }
            Drive::Position { .. } => link.wraps = false,
            Drive::Velocity { .. } => {}
        }
        model.motors.push(MountedMotor { motor, dof, command, droop: motor.droop(), thrust });
    }
    model.motors.sort_by_key(|motor| motor.dof);
}

fn fill_trees(model: &mut Model) {
    for tree in &mut model.trees {
        let solids_before = |link| model.solids.partition_point(|solid| solid.link < link);
        tree.solids = solids_before(tree.links.start)..solids_before(tree.links.end);
        let motors_before = |dof| model.motors.partition_point(|motor| motor.dof < dof);
        tree.motors = motors_before(tree.dofs.start)..motors_before(tree.dofs.end);
    }
}

fn list_pairs(model: &mut Model, scene: &Scene) {
    // A body with several joints is several links, so adjacency is decided between bodies.
    let mut joined_to = vec![WORLD; model.links.len()];
    for (body, mount) in scene.bodies.iter().zip(&model.bodies) {
        if let (Some(parent), false) = (body.parent, body.joints.is_empty()) {
            joined_to[mount.link] = model.bodies[parent].link;
        }
    }
    let excluded: BTreeSet<[usize; 2]> =
        scene.exclusions.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    let may_collide = |a: &Solid, b: &Solid| {
        let adjacent = a.link != WORLD && (a.link == b.link || a.link == joined_to[b.link]);
        !adjacent && a.surface.meets(&b.surface) && !excluded.contains(&[a.body, b.body])
    };
    let scenery = 0..model.solids.partition_point(|solid| solid.link == WORLD);
    let mut group = |between, firsts: &Range<usize>, seconds: &Range<usize>| {
        let start = model.pairs.len();
        for a in firsts.clone() {
            let partners =
                seconds.clone().filter(|&b| a < b && may_collide(&model.solids[a], &model.solids[b]));
            model.pairs.extend(partners.map(|b| [a as u32, b as u32]));
        }
        if model.pairs.len() > start {
            model.groups.push(PairGroup { between, pairs: start..model.pairs.len() });
        }
    };
    for (index, tree) in model.trees.iter().enumerate() {
        group(None, &scenery, &tree.solids);
        group(None, &tree.solids, &tree.solids);
        for (other_index, other) in model.trees.iter().enumerate().skip(index + 1) {
            group(Some([index, other_index]), &tree.solids, &other.solids);
        }
    }
}
