//! Forward dynamics without constraints, and a square root of the inverse mass matrix: `M⁻¹ = K Kᵀ`.
//!
//! The solver works on `u`, where `Δq̇ = K u`, and a link's spatial velocity changes by `W u`. In those
//! coordinates the mass matrix is the identity, so one Jacobian row both measures a constraint's velocity and
//! applies its impulse.

pub(crate) mod bias;
pub(crate) mod factor;

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;

use self::factor::FactorBlock;
use crate::impulses::Impulses;
use crate::lanes::{Block, LANES, Lanes, Wide, load_six};
use crate::model::{LinkPack, Model, ResponseBlock, Tree};
use crate::shuffle::reduce_sums_8;
use crate::spatial::Spatial;
use crate::state::JointState;
use crate::step_context::StepContext;
use crate::wide::{WideSpatial, WideVec3};

#[derive(Clone, Debug)]
pub(crate) struct Dynamics {
    /// The blocks of `W` and `K`, in the order of [`Model::responses`].
    pub responses: Vec<Response>,
    pub u: Vec<Block>,
    pub trees: Vec<TreeDynamics>,
    /// The factors of each block of `u`.
    factors: Vec<FactorBlock>,
    /// Scratch space that each tree reuses: per pack, the links' bias accelerations.
    pub accelerations: Vec<WideSpatial>,
    /// Scratch space that each tree reuses: per pack, the joints' applied impulses.
    joint_impulses: Vec<[Block; 3]>,
    /// Scratch space that each tree reuses: per link, the inertia and bias impulse.
    inertias: Vec<AugmentedInertia>,
}

/// The six columns of a spatial inertia, each with one component of the bias impulse as its seventh entry.
type AugmentedInertia = [Block; 6];

/// How one link responds to one block of `u`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Response {
    /// The link's spatial velocity changes by `W u`.
    pub w: [Block; 6],
    /// The rate of each axis of the link's joint changes by `K u`.
    pub k: [Block; 3],
    pub block: usize,
    link: usize,
}

/// One tree's results for the step. Each list has one item per pack.
#[derive(Clone, Debug)]
pub(crate) struct TreeDynamics {
    /// `K u`, as of the last call of [`predict_joints`](crate::integrate::predict_joints).
    pub rate_changes: Vec<WideVec3>,
    /// The joints as predicted for the end of the step. Integration swaps them with the state's, after which
    /// this holds the joints at the start of the step.
    pub next: Vec<JointState>,
    /// The [external force](crate::external) on each link. Empty if the scene has none.
    pub external: Vec<WideSpatial>,
    pub impulses: Impulses,
}

impl TreeDynamics {
    pub(crate) fn new(packs: usize, has_external_forces: bool) -> Self {
        Self {
            rate_changes: vec![WideVec3::default(); packs],
            next: vec![JointState::default(); packs],
            external: vec![WideSpatial::default(); if has_external_forces { packs } else { 0 }],
            impulses: Impulses::default(),
        }
    }
}

impl Response {
    /// The Jacobian of the link's angular velocity with respect to this block of `u`.
    #[inline(always)]
    pub(crate) fn angular_jacobian<S: Simd>(&self, simd: S) -> WideVec3<Lanes<S>> {
        WideVec3 { x: self.w[0].load(simd), y: self.w[1].load(simd), z: self.w[2].load(simd) }
    }

    /// The Jacobian of the velocity of the link's `point` with respect to this block of `u`.
    #[inline(always)]
    pub(crate) fn point_jacobian<S: Simd>(&self, simd: S, point: WideVec3<Lanes<S>>) -> WideVec3<Lanes<S>> {
        let [a, b, c, x, y, z] = load_six(simd, &self.w);
        WideVec3 { x, y, z }.add_cross(WideVec3 { x: a, y: b, z: c }, point)
    }
}

impl Dynamics {
    pub(crate) fn new(model: &Model) -> Self {
        let most_packs = model.trees.iter().map(|tree| tree.packs.len()).max().unwrap_or(0);
        let blocks = model.trees.last().map_or(0, |tree| tree.blocks.end);
        let of_tree = |tree: &Tree| TreeDynamics::new(tree.packs.len(), model.has_external_forces());
        let response =
            |it: &ResponseBlock| Response { block: it.block, link: it.link, ..Response::default() };
        Self {
            responses: model.responses.iter().map(response).collect(),
            u: vec![Block::ZERO; blocks],
            factors: vec![FactorBlock::default(); blocks],
            trees: model.trees.iter().map(of_tree).collect(),
            accelerations: vec![WideSpatial::default(); most_packs],
            joint_impulses: vec![Default::default(); most_packs],
            inertias: vec![Default::default(); most_packs * LANES],
        }
    }

    /// `W u`: the change in velocity of the link that owns `responses`.
    #[inline(always)]
    pub(crate) fn velocity_change<S: Simd>(&self, simd: S, responses: Range<usize>) -> Spatial {
        let mut rows = [Lanes::splat(simd, 0.0); 6];
        for response in &self.responses[responses] {
            let u = self.u[response.block].load(simd);
            for (row, w) in rows.iter_mut().zip(&response.w) {
                *row = row.add_mul(w.load(simd), u);
            }
        }
        let [a, b, c, x, y, z] = rows;
        WideSpatial { angular: WideVec3 { x: a, y: b, z: c }, linear: WideVec3 { x, y, z } }.reduce_sum()
    }

    /// `K u`: the change in the rates of the joints of `pack`.
    #[inline(always)]
    pub(crate) fn rate_change<S: Simd>(&self, simd: S, pack: &LinkPack) -> WideVec3<Lanes<S>> {
        let (responses, mut change) = (&self.responses[pack.responses.clone()], WideVec3::zero(simd));
        if pack.has_balls() {
            [change.x, change.y, change.z] = rate_changes(simd, responses, &self.u);
        } else {
            [change.x] = rate_changes(simd, responses, &self.u);
        }
        change
    }
}

/// Fills `K` and `W`, and sets `u` to the step that would be taken without constraints.
#[simd]
pub(crate) fn factor<S: Simd>(simd: S, step: StepContext, dynamics: &mut Dynamics) {
    let StepContext { model, state, frames } = step;
    for (index, ((tree, state), frames)) in model.trees.iter().zip(&state.trees).zip(frames).enumerate() {
        bias::compute(simd, model, (index, tree), state, frames, dynamics);
        factor::eliminate(simd, tree, frames, state.thrust * model.timestep, dynamics);
        factor::back_substitute(simd, model, tree, frames, dynamics);
    }
}

/// `K u`: the change in rate of the first `AXES` axes of each joint in the pack that owns `responses`.
#[inline(always)]
fn rate_changes<S: Simd, const AXES: usize>(
    simd: S,
    responses: &[Response],
    u: &[Block],
) -> [Lanes<S>; AXES] {
    let mut products = [[Lanes::splat(simd, 0.0); LANES]; AXES];
    for Response { k, block, link, .. } in responses {
        let u = u[*block].load(simd);
        for (products, k) in products.iter_mut().zip(k) {
            products[link % LANES] = products[link % LANES].add_mul(k.load(simd), u);
        }
    }
    let mut changes = [Lanes::splat(simd, 0.0); AXES];
    for (change, products) in changes.iter_mut().zip(products) {
        *change = reduce_sums_8(products);
    }
    changes
}
