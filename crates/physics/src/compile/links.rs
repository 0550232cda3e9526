//! Welds bodies into links, sorts links into trees, and mounts the motors on them.

use std::ops::Range;

use glam::{Mat3A, Quat, Vec3A};

use crate::lanes::{Block, LANES};
use crate::model::{
    Ancestor, BASE_DOFS, BodyMount, Link, LinkId, LinkPack, Model, MountedMotor, ResponseBlock, Tree,
};
use crate::rotation::to_affine;
use crate::spatial::RigidInertia;
use crate::{Drive, Inertial, Joint, JointKind, Pose, Scene, Transmission};

/// A link to which bodies are still being welded.
struct LinkBuilder {
    parent: usize,
    joint: Joint,
    /// The link's pose in its parent's frame, with the joint at zero.
    pose: Pose,
    inertia: RigidInertia,
}

pub(super) fn build_trees(model: &mut Model, scene: &Scene) {
    let mut trees = Vec::new();
    for body in depth_first(scene) {
        model.bodies[body] = mount(scene, body, &model.bodies, &mut trees);
    }
    // Trees are numbered depth first, so those that stand on one fixed body have consecutive numbers.
    for (index, body) in scene.bodies.iter().enumerate().rev() {
        let own = model.bodies[index].trees.clone();
        if let Some(parent) =
            body.parent.map(|parent| &mut model.bodies[parent].trees).filter(|_| !own.is_empty())
        {
            *parent = if Range::is_empty(parent) {
                own
            } else {
                parent.start.min(own.start)..parent.end.max(own.end)
            };
        }
    }
    for builders in trees {
        let tree = finish_tree(model, &builders);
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

/// Makes a link for each of the body's joints, and welds the body to the last link.
fn mount(scene: &Scene, index: usize, mounts: &[BodyMount], trees: &mut Vec<Vec<LinkBuilder>>) -> BodyMount {
    let body = &scene.bodies[index];
    let (mut link, mut pose) = match body.parent {
        Some(parent) => (mounts[parent].link, mounts[parent].pose * body.pose),
        None => (None, body.pose),
    };
    for joint in &body.joints {
        let is_free = joint.kind == JointKind::Free;
        assert!(
            !is_free || (link.is_none() && body.joints.len() == 1),
            "a free joint must stand alone at a root"
        );
        let joint = if is_free { Joint::new(JointKind::Free) } else { *joint };
        let LinkId { tree, index: parent } = link.unwrap_or_else(|| {
            trees.push(Vec::new());
            LinkId { tree: trees.len() - 1, index: 0 }
        });
        let frame = joint_frame(&joint);
        trees[tree].push(LinkBuilder { parent, joint, pose: pose * frame, inertia: RigidInertia::ZERO });
        (link, pose) = (Some(LinkId { tree, index: trees[tree].len() - 1 }), frame.inverse());
    }
    let mut joints = 0..0;
    if let Some(LinkId { tree, index }) = link {
        let whole = &mut trees[tree][index].inertia;
        for inertial in body.inertials() {
            *whole = whole.combined(Inertial { pose: pose * inertial.pose, ..inertial }.into());
        }
        joints = index + 1 - body.joints.len()..index + 1;
    }
    let (trees, root) =
        (link.map_or(0..0, |it| it.tree..it.tree + 1), body.parent.map_or(index, |it| mounts[it].root));
    BodyMount { link, pose, placement: to_affine(pose), com: body.centre(), joints, trees, root }
}

/// The frame of a joint's link, in the frame of the joint's body.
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

fn finish_tree(model: &mut Model, builders: &[LinkBuilder]) -> Tree {
    let is_free = builders[0].joint.kind == JointKind::Free;
    let (first_block, first_response) =
        (model.trees.last().map_or(0, |it| it.blocks.end), model.responses.len());
    let mut tree = Tree { is_free, start: builders[0].pose, ..Tree::default() };
    let mut dofs = 0;
    for builder in builders {
        let first_dof = if builder.joint.kind == JointKind::Free { BASE_DOFS } else { dofs };
        dofs += builder.joint.kind.dofs();
        let LinkBuilder { parent, joint, pose, inertia } = *builder;
        let (rest_rotation, mass) = (pose.rotation, inertia.mass);
        let mut link = Link { parent, joint, rest_rotation, dofs: first_dof..dofs, responses: 0..0, mass };
        lay_out_responses(&mut model.responses, &tree.links, &mut link, first_block);
        tree.mass += link.mass;
        tree.links.push(link);
    }
    tree.blocks = first_block..first_block + dofs.div_ceil(LANES);
    tree.responses = first_response..model.responses.len();
    for (index, members) in builders.chunks(LANES).enumerate() {
        let links = &tree.links[index * LANES..][..members.len()];
        let responses = links[0].responses.start..links[links.len() - 1].responses.end;
        let mut pack = LinkPack { responses, ancestors: ancestors(&tree, index), ..LinkPack::default() };
        members.iter().enumerate().for_each(|(lane, builder)| fill_lane(&mut pack, lane, builder));
        tree.packs.push(pack);
    }
    tree
}

/// Gives `link` the response blocks of its parent, and any more that its own degrees of freedom reach into.
fn lay_out_responses(all: &mut Vec<ResponseBlock>, earlier: &[Link], link: &mut Link, first_block: usize) {
    let of_parent = earlier.get(link.parent).map_or(0..0, |parent| parent.responses.clone());
    let mut blocks: Vec<(usize, usize)> = of_parent.map(|at| (all[at].block, at)).collect();
    for dof in [link.dofs.start, link.dofs.end - 1] {
        if blocks.last().is_none_or(|&(last, _)| last < first_block + dof / LANES) {
            blocks.push((first_block + dof / LANES, 0));
        }
    }
    link.responses = all.len()..all.len() + blocks.len();
    all.extend(blocks.into_iter().map(|(block, parent)| {
        let unit =
            |axis: usize| Block::unit((link.dofs.start + axis).wrapping_sub((block - first_block) * LANES));
        ResponseBlock {
            link: earlier.len(),
            block,
            parent,
            units: [0, 1, 2].map(unit),
            first_dof: first_block * LANES + link.dofs.start,
            is_ball: link.joint.kind == JointKind::Ball,
        }
    }));
}

fn ancestors(tree: &Tree, pack: usize) -> Vec<Ancestor> {
    let members = pack * LANES..tree.links.len().min((pack + 1) * LANES);
    let mut all: Vec<Ancestor> = Vec::new();
    for descendant in members.clone() {
        let mut link = descendant;
        while members.contains(&link) && link > 0 && (tree.links[link].parent > 0 || !tree.is_free) {
            let parent = tree.links[link].parent;
            let (pack, lane) = (parent / LANES, parent % LANES);
            let position = all.partition_point(|it| (it.pack, it.lane) < (pack, lane));
            if all.get(position).is_none_or(|it| (it.pack, it.lane) != (pack, lane)) {
                all.insert(
                    position,
                    Ancestor { children: Block::ZERO, descendants: Block::ZERO, pack, lane },
                );
            }
            all[position].children.set(link, 1.0);
            all[position].descendants.set(descendant, 1.0);
            link = parent;
        }
    }
    all
}

fn fill_lane(pack: &mut LinkPack, lane: usize, LinkBuilder { joint, pose, inertia, .. }: &LinkBuilder) {
    pack.mass.set(lane, inertia.mass);
    pack.com.set(lane, inertia.com);
    pack.inertia.set(lane, inertia.rotational);
    let kind = match joint.kind {
        JointKind::Free => return,
        JointKind::Hinge(_) => &mut pack.is_hinge,
        JointKind::Slider(_) => &mut pack.is_slider,
        JointKind::Ball => &mut pack.is_ball,
    };
    kind.set(lane, 1.0);
    pack.rest_rotation.set(lane, pose.rotation.normalize());
    pack.offset.set(lane, pose.translation);
    pack.armature.set(lane, joint.armature);
    pack.stiffness.set(lane, joint.stiffness);
    pack.rest.set(lane, if joint.kind == JointKind::Ball { 0.0 } else { joint.rest });
    pack.damping.set(lane, Vec3A::splat(joint.damping));
    if let Some([lower, upper]) = joint.range {
        pack.lower.set(lane, if joint.kind == JointKind::Ball { f32::MIN } else { lower });
        pack.upper.set(lane, upper);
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
        let (back_emf, max_command) =
            (motor.back_emf(), if motor.drive == Drive::Torque { motor.strength } else { f32::MAX });
        model.filtered_motors.extend((motor.time_constant > 0.0).then_some(index));
        let Transmission::Joint { joint, axis } = motor.transmission else {
            model.motors.push(MountedMotor {
                motor,
                link: LinkId::default(),
                axis: 0,
                back_emf,
                max_command,
            });
            continue;
        };
        let link = model.link_of(joint);
        let kind = model.link(link).joint.kind;
        assert!(axis < kind.dofs(), "motor {index} drives no joint axis");
        let tree = &mut model.trees[link.tree];
        let (pack, lane) = (&mut tree.packs[link.pack()], link.index % LANES);
        match motor.drive {
            _ if kind == JointKind::Free => {
                let is_thruster = axis >= 3 && motor.drive == Drive::Torque && back_emf == 0.0;
                assert!(is_thruster, "motor {index} is on a free joint, and is no thruster");
            }
            Drive::Torque => {
                pack.back_emf.component_mut(axis).0[lane] += back_emf;
                pack.damping.component_mut(axis).0[lane] += back_emf;
            }
            // A servo with no gain does nothing.
            Drive::Position { stiffness: 0.0, damping: 0.0 } | Drive::Velocity { gain: 0.0 } => {}
            Drive::Position { .. } => {
                pack.wraps.set(lane, 0.0);
                tree.servos.push(index);
            }
            Drive::Velocity { .. } => tree.servos.push(index),
        }
        model.motors.push(MountedMotor { motor, link, axis, back_emf, max_command });
    }
}
