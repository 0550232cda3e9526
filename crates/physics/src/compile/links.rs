//! Welds bodies into links, sorts links into trees, and mounts the motors on them.

use glam::{Mat3A, Quat, Vec3A};

use crate::lanes::{Block, LANES};
use crate::model::{
    Ancestor, BASE_DOFS, BodyMount, Link, LinkId, LinkPack, Model, MountedMotor, ResponseBlock, Tree,
};
use crate::rotation::as_matrix;
use crate::spatial::RigidInertia;
use crate::{Drive, Inertial, Joint, JointKind, Pose, Scene};

/// A link that is still having bodies welded to it.
struct Draft {
    parent: usize,
    joint: Joint,
    /// In the parent's frame, with the joint at zero.
    pose: Pose,
    inertia: RigidInertia,
}

pub(super) fn grow_trees(model: &mut Model, scene: &Scene) {
    let mut trees = Vec::new();
    for body in depth_first(scene) {
        model.bodies[body] = mount_body(scene, body, &model.bodies, &mut trees);
    }
    for drafts in trees {
        let tree = finish_tree(model, &drafts);
        model.trees.push(tree);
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
fn mount_body(scene: &Scene, index: usize, mounts: &[BodyMount], trees: &mut Vec<Vec<Draft>>) -> BodyMount {
    let body = &scene.bodies[index];
    let (mut carrier, mut pose) = match body.parent {
        Some(parent) => (mounts[parent].link, mounts[parent].pose * body.pose),
        None => (None, body.pose),
    };
    for joint in &body.joints {
        let is_free = joint.kind == JointKind::Free;
        assert!(
            !is_free || (carrier.is_none() && body.joints.len() == 1),
            "a free joint must stand alone at a root"
        );
        let joint = if is_free { Joint::new(JointKind::Free) } else { *joint };
        let LinkId { tree, index: parent } = carrier.unwrap_or_else(|| {
            trees.push(Vec::new());
            LinkId { tree: trees.len() - 1, index: 0 }
        });
        let frame = joint_frame(&joint);
        trees[tree].push(Draft { parent, joint, pose: pose * frame, inertia: RigidInertia::ZERO });
        (carrier, pose) = (Some(LinkId { tree, index: trees[tree].len() - 1 }), frame.inverse());
    }
    let mut joints = 0..0;
    if let Some(LinkId { tree, index }) = carrier {
        let whole = &mut trees[tree][index].inertia;
        for inertial in body.inertials() {
            *whole = whole.joined(Inertial { pose: pose * inertial.pose, ..inertial }.into());
        }
        joints = index + 1 - body.joints.len()..index + 1;
    }
    BodyMount { link: carrier, pose, placement: as_matrix(pose), centre: body.centre(), joints }
}

/// A link's frame in its body's.
fn joint_frame(joint: &Joint) -> Pose {
    let rotation = match joint.kind {
        JointKind::Hinge(axis) | JointKind::Slider(axis) => {
            let across = axis.any_orthonormal_vector();
            Quat::from_mat3a(&Mat3A::from_cols(axis, across, axis.cross(across))).normalize()
        }
        JointKind::Free | JointKind::Ball => Quat::IDENTITY,
    };
    Pose::from_parts(joint.anchor, rotation)
}

fn finish_tree(model: &mut Model, drafts: &[Draft]) -> Tree {
    let is_free = drafts[0].joint.kind == JointKind::Free;
    let (first_block, first_response) =
        (model.trees.last().map_or(0, |it| it.blocks.end), model.responses.len());
    let mut tree = Tree { is_free, start: drafts[0].pose, ..Tree::default() };
    let mut dofs = 0;
    for draft in drafts {
        let first_dof = if draft.joint.kind == JointKind::Free { BASE_DOFS } else { dofs };
        dofs += draft.joint.kind.dofs();
        let Draft { parent, joint, pose, inertia } = *draft;
        let mut link = Link {
            parent,
            joint,
            rest_turn: pose.rotation,
            dofs: first_dof..dofs,
            responses: 0..0,
            mass: inertia.mass,
        };
        lay_out_responses(&mut model.responses, &tree.links, &mut link, first_block);
        tree.mass += link.mass;
        tree.links.push(link);
    }
    tree.blocks = first_block..first_block + dofs.div_ceil(LANES);
    tree.responses = first_response..model.responses.len();
    for (index, members) in drafts.chunks(LANES).enumerate() {
        let links = &tree.links[index * LANES..][..members.len()];
        let responses = links[0].responses.start..links[links.len() - 1].responses.end;
        let mut pack = LinkPack { responses, ancestors: ancestors(&tree, index), ..LinkPack::default() };
        members.iter().enumerate().for_each(|(lane, draft)| fill_lane(&mut pack, lane, draft));
        tree.packs.push(pack);
    }
    tree
}

/// A link has its parent's blocks, and then any more that its own degrees of freedom reach into.
fn lay_out_responses(all: &mut Vec<ResponseBlock>, earlier: &[Link], link: &mut Link, first_block: usize) {
    let of_parent = earlier.get(link.parent).map_or(0..0, |parent| parent.responses.clone());
    let mut blocks: Vec<(usize, usize)> = of_parent.map(|at| (all[at].block, at)).collect();
    for dof in [link.dofs.start, link.dofs.end - 1] {
        if blocks.last().is_none_or(|&(last, _)| last < first_block + dof / LANES) {
            blocks.push((first_block + dof / LANES, 0));
        }
    }
    link.responses = all.len()..all.len() + blocks.len();
    all.extend(blocks.into_iter().map(|(block, inherited)| {
        let unit =
            |axis: usize| Block::unit((link.dofs.start + axis).wrapping_sub((block - first_block) * LANES));
        ResponseBlock {
            link: earlier.len(),
            block,
            inherited,
            units: [0, 1, 2].map(unit),
            first_dof: first_block * LANES + link.dofs.start,
            is_ball: link.joint.kind == JointKind::Ball,
        }
    }));
}

fn ancestors(tree: &Tree, pack: usize) -> Vec<Ancestor> {
    let members = pack * LANES..tree.links.len().min((pack + 1) * LANES);
    let mut all: Vec<Ancestor> = Vec::new();
    for heir in members.clone() {
        let mut link = heir;
        while members.contains(&link) && link > 0 && (tree.links[link].parent > 0 || !tree.is_free) {
            let parent = tree.links[link].parent;
            let (pack, lane) = (parent / LANES, parent % LANES);
            let place =
                all.binary_search_by_key(&(pack, lane), |it| (it.pack, it.lane)).unwrap_or_else(|place| {
                    all.insert(place, Ancestor { children: Block::ZERO, heirs: Block::ZERO, pack, lane });
                    place
                });
            all[place].children.set(link, 1.0);
            all[place].heirs.set(heir, 1.0);
            link = parent;
        }
    }
    all
}

fn fill_lane(pack: &mut LinkPack, lane: usize, Draft { joint, pose, inertia, .. }: &Draft) {
    pack.mass.set(lane, inertia.mass);
    pack.centre.set(lane, inertia.centre);
    pack.inertia.set(lane, inertia.rotational);
    let kind = match joint.kind {
        JointKind::Free => return,
        JointKind::Hinge(_) => &mut pack.is_hinge,
        JointKind::Slider(_) => &mut pack.is_slider,
        JointKind::Ball => &mut pack.is_ball,
    };
    kind.set(lane, 1.0);
    pack.rest_turn.set(lane, pose.rotation.normalize());
    pack.offset.set(lane, pose.translation);
    pack.armature.set(lane, joint.armature);
    pack.stiffness.set(lane, joint.stiffness);
    pack.rest.set(lane, if joint.kind == JointKind::Ball { 0.0 } else { joint.rest });
    pack.damping.set(lane, Vec3A::splat(joint.damping));
    if let Some([least, most]) = joint.range {
        pack.least.set(lane, if joint.kind == JointKind::Ball { f32::MIN } else { least });
        pack.most.set(lane, most);
        pack.limited.insert(lane);
    } else if joint.stiffness == 0.0 {
        pack.wraps.set(lane, pack.is_hinge.lane(lane));
    }
    if joint.kind == JointKind::Ball {
        pack.balls.insert(lane);
    }
    pack.has_springs |= joint.stiffness > 0.0;
}

pub(super) fn mount_motors(model: &mut Model, scene: &Scene) {
    for (index, &motor) in scene.motors.iter().enumerate() {
        let (link, droop, axis) = (model.link_of(motor.joint), motor.droop(), motor.axis);
        let kind = model.link(link).joint.kind;
        assert!(axis < kind.dofs(), "motor {index} drives no joint axis");
        let tree = &mut model.trees[link.tree];
        let (pack, lane) = (&mut tree.packs[link.pack()], link.index % LANES);
        match motor.drive {
            _ if kind == JointKind::Free => {
                let is_thruster = axis >= 3 && motor.drive == Drive::Torque && droop == 0.0;
                assert!(is_thruster, "motor {index} is on a free joint, and is no thruster");
            }
            Drive::Torque => {
                pack.droop.along_mut(axis).0[lane] += droop;
                pack.damping.along_mut(axis).0[lane] += droop;
            }
            // A servo with no gain does nothing.
            Drive::Position { stiffness: 0.0, damping: 0.0 } | Drive::Velocity { gain: 0.0 } => {}
            Drive::Position { .. } => {
                pack.wraps.set(lane, 0.0);
                tree.servos.push(index);
            }
            Drive::Velocity { .. } => tree.servos.push(index),
        }
        let largest_command = if motor.drive == Drive::Torque { motor.strength } else { f32::MAX };
        model.motors.push(MountedMotor { motor, link, droop, largest_command });
    }
}
