//! One tree of each of eight worlds, and its kinematics.

use std::ops::{Add, Range};

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;

use super::sums::{BitSet, sum_by_halves};
use crate::dynamics::TreeDynamics;
use crate::kinematics::{Frames, local_rotation};
use crate::lanes::{Block, LANES, Lanes, Real, Wide};
use crate::model::{BASE_DOFS, LinkPack, Model, Tree};
use crate::momentum::MotionSums;
use crate::solver::row_spec::Servo;
use crate::state::TreeState;
use crate::wide::{WideQuat, WideSpatial, WideSymmetric, WideVec3};

/// Each list has one item for each link, except for `servos` and `limits`.
pub(super) struct BatchTree<S: Simd> {
    pub packs: Vec<LinkPack>,
    pub links: Vec<BatchLink>,
    /// The index in `u` of the base's first degree of freedom.
    pub first_dof: usize,
    pub mass: Block,
    /// Of these three, only the lists are used. Each world keeps the rest itself.
    pub state: TreeState,
    pub frames: Frames,
    pub dynamics: TreeDynamics,
    pub orientation: WideQuat,
    pub shared_acceleration: WideSpatial,
    /// The thrusters' impulse.
    pub thrust: WideVec3,
    pub servos: Vec<BatchServo<S>>,
    /// The last impulse of each link's limit.
    pub limit_impulses: Vec<Block>,
    /// Each limit that has pushed in this step: its link, and its impulse along the joint's axes.
    pub limits: Vec<(usize, WideVec3<Lanes<S>>)>,
    /// Scratch space for the links' origins.
    origins: Vec<WideVec3>,
}

/// A link's place in its tree.
pub(super) struct BatchLink {
    pub parent: usize,
    pub dofs: Range<usize>,
    /// The degrees of freedom that move the link.
    pub path: BitSet,
    /// The links that [`sum_over_ancestors`] adds to this one, in order.
    ancestors: Vec<usize>,
    /// Whether one world has a ball in the link's pack, and so multiplies the link's rotation by a ball's.
    pub is_beside_ball: bool,
}

pub(super) struct BatchServo<S: Simd> {
    pub motor: usize,
    pub link: usize,
    pub axis: usize,
    pub servo: Servo<Lanes<S>>,
    pub command: Lanes<S>,
    pub impulse: Lanes<S>,
}

impl<S: Simd> BatchTree<S> {
    /// A tree with the structure of one of a model's, and nothing in its lanes.
    pub(super) fn new(simd: S, model: &Model, tree: &Tree, has_external_forces: bool) -> Self {
        let (count, zero) = (tree.links.len(), Lanes::splat(simd, 0.0));
        let servo = |&motor: &usize| BatchServo {
            motor,
            link: model.motors[motor].link.index,
            axis: model.motors[motor].axis,
            servo: Servo {
                stiffness: zero,
                damping: zero,
                commands_rate: zero,
                strength: zero,
                back_emf: zero,
            },
            command: zero,
            impulse: zero,
        };
        Self {
            packs: vec![LinkPack::default(); count],
            links: (0..count).map(|link| BatchLink::new(tree, link)).collect(),
            first_dof: tree.blocks.start * LANES,
            mass: Block::ONE,
            state: TreeState::new(count),
            frames: Frames::new(count),
            dynamics: TreeDynamics::new(count, has_external_forces),
            orientation: WideQuat::default(),
            shared_acceleration: WideSpatial::default(),
            thrust: WideVec3::default(),
            servos: tree.servos.iter().map(servo).collect(),
            limit_impulses: vec![Block::ZERO; count],
            limits: Vec::new(),
            origins: vec![WideVec3::default(); count],
        }
    }

    /// Gives a lane the constants of one of a model's trees.
    pub(super) fn set_constants(&mut self, lane: usize, model: &Model, tree: &Tree) {
        self.mass.set(lane, tree.mass);
        for (link, pack) in self.packs.iter_mut().enumerate() {
            pack.copy_link(lane, &tree.packs[link / LANES], link);
        }
        for BatchServo { motor, servo: all, .. } in &mut self.servos {
            let Servo { stiffness, damping, commands_rate, strength, back_emf } =
                (&model.motors[*motor]).into();
            (all.stiffness[lane], all.damping[lane], all.commands_rate[lane]) =
                (stiffness, damping, commands_rate);
            (all.strength[lane], all.back_emf[lane]) = (strength, back_emf);
        }
    }
}

impl BatchLink {
    fn new(tree: &Tree, index: usize) -> Self {
        let lineage =
            std::iter::successors(Some(index), |&at| Some(tree.links[at].parent).filter(|&it| it > 0));
        let dofs = lineage.clone().flat_map(|at| tree.links[at].dofs.clone()).chain(0..BASE_DOFS);

        // As in one world, the total of the nearest ancestor in an earlier pack includes all beyond it.
        let in_pack = lineage.clone().take_while(|at| at / LANES == index / LANES).count();
        let mut ancestors = Vec::from_iter(lineage.skip(1).take(in_pack));
        ancestors.reverse();
        Self {
            parent: tree.links[index].parent,
            dofs: tree.links[index].dofs.clone(),
            path: BitSet(dofs.fold(0, |bits, dof| bits | 1 << dof)),
            ancestors,
            is_beside_ball: tree.packs[index / LANES].has_balls(),
        }
    }
}

/// Adds to each link's value the values of all its ancestors.
#[inline(always)]
pub(super) fn sum_over_ancestors<S: Simd, T>(simd: S, links: &[BatchLink], values: &mut [T::Stored])
where
    T: Wide<S> + Add<Output = T>,
{
    // Within each eight, children come first, so that their ancestors still have only their own values.
    for (pack, links) in links.chunks(LANES).enumerate() {
        for (at, link) in links.iter().enumerate().rev().filter(|it| !it.1.ancestors.is_empty()) {
            let mut total = T::from_stored(simd, &values[pack * LANES + at]);
            for &ancestor in &link.ancestors {
                total = total + T::from_stored(simd, &values[ancestor]);
            }
            values[pack * LANES + at] = total.store();
        }
    }
}

/// Computes the frames about the centre of mass, as [`forward`](crate::kinematics::forward) does. Returns the locked
/// inertia.
#[simd]
pub(super) fn forward<S: Simd>(simd: S, tree: &mut BatchTree<S>) -> WideSymmetric {
    let BatchTree { packs, links, state, frames: Frames { packs: frames, .. }, origins, .. } = tree;
    for (at, ((pack, link), joints)) in packs.iter().zip(&*links).zip(&state.joints).enumerate() {
        let parent =
            if link.parent == 0 { &tree.orientation } else { &frames[link.parent].rotation }.load(simd);
        let rotation = parent.mul_quat(local_rotation(simd, pack, joints, link.is_beside_ball));
        origins[at] = frames[at].orient(simd, pack, joints, parent, rotation).store();
    }
    sum_over_ancestors::<S, WideVec3<_>>(simd, links, origins);

    let mut moments = [WideVec3::zero(simd); LANES];
    for (at, ((pack, frame), origin)) in packs.iter().zip(&mut *frames).zip(&*origins).enumerate() {
        let com = frame.place(simd, pack, origin.load(simd));
        moments[at % LANES] = moments[at % LANES].add_mul(com, pack.mass.load(simd));
    }
    let com = sum_by_halves(moments) * tree.mass.load(simd).reciprocal();
    let mut inertias = [WideSymmetric::default().load(simd); LANES];
    for (at, (pack, frame)) in packs.iter().zip(frames).enumerate() {
        frame.express_about(simd, pack, com);
        inertias[at % LANES] = inertias[at % LANES] + frame.inertia.rotational.load(simd);
    }
    sum_by_halves(inertias).store()
}

/// Finds the links' velocities from the joints' rates alone, as [`decompose`](crate::momentum::decompose) does. Returns
/// their momentum, and twice their kinetic energy.
#[simd]
pub(super) fn joint_motion<S: Simd>(simd: S, tree: &mut BatchTree<S>) -> (WideSpatial, Block) {
    let BatchTree { packs, links, state, frames: Frames { packs: frames, velocities, .. }, .. } = tree;
    let all = packs.iter().zip(&state.joints).zip(&*frames);
    for (((pack, joints), frame), velocity) in all.clone().zip(&mut *velocities) {
        *velocity = frame.joint_velocity(simd, pack, &joints.rate).store();
    }
    sum_over_ancestors::<S, WideSpatial<_>>(simd, links, velocities);
    let mut sums = [MotionSums::zero(simd); LANES];
    for (at, (((pack, joints), frame), velocity)) in all.zip(&*velocities).enumerate().skip(1) {
        sums[at % LANES].add_links(pack, joints, frame, velocity.load(simd));
    }
    let MotionSums { momentum, twice_kinetic } = sum_by_halves(sums);
    (momentum.store(), twice_kinetic.store())
}
