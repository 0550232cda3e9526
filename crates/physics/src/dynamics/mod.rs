//! The unconstrained step, and a square root of the inverse mass matrix: `M⁻¹ = K Kᵀ`.
//!
//! The solver works on `u`, where `Δq̇ = K u`. In those coordinates the mass matrix is the identity,
//! so one row both measures a constraint's velocity and applies its impulse.

mod factor;
mod load;

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3A;

use self::factor::Pivots;
use crate::impulses::Impulses;
use crate::integrate;
use crate::kinematics::Frames;
use crate::lanes::{Block, LANES, Lanes, Wide, load_six};
use crate::model::{Model, Tree};
use crate::shuffle::eight_sums;
use crate::spatial::Spatial;
use crate::state::{Joints, State, TreeState};
use crate::wide::{Screw, Vector};

#[derive(Clone, Debug)]
pub(crate) struct Dynamics {
    /// As the model lays them out.
    pub responses: Vec<Response>,
    pub u: Vec<Block>,
    pub trees: Vec<TreeDynamics>,
    /// Per block of `u`.
    pivots: Vec<Pivots>,
    /// These serve each tree in turn: per pack, and then per lane of each pack.
    pub inherited: Vec<Screw>,
    joint_impulses: Vec<[Block; 3]>,
    loads: Vec<Load>,
}

/// The six columns of an inertia, each with one component of an impulse as its seventh entry.
type Load = [Block; 6];

/// How one link responds to one block of `u`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Response {
    /// Its velocity changes by `W u`.
    pub w: [Block; 6],
    /// The rate of each axis of its joint changes by `K u`.
    pub k: [Block; 3],
    pub block: usize,
    link: usize,
}

/// Each list has one item per pack.
#[derive(Clone, Debug)]
pub(crate) struct TreeDynamics {
    /// `K u`, as of the last call of [`look_ahead`].
    pub rate_changes: Vec<Vector>,
    /// The joints at the end of the step, likewise.
    pub next: Vec<Joints>,
    /// The fluid's force on each link. Empty if there is no fluid.
    pub drag: Vec<Screw>,
    pub impulses: Impulses,
}

impl Response {
    /// The rows for the angular velocity of the link.
    #[inline(always)]
    pub(crate) fn angular<S: Simd>(&self, simd: S) -> Vector<Lanes<S>> {
        Vector { x: self.w[0].load(simd), y: self.w[1].load(simd), z: self.w[2].load(simd) }
    }

    /// The rows for the velocity of a point of the link.
    #[inline(always)]
    pub(crate) fn at<S: Simd>(&self, simd: S, point: Vector<Lanes<S>>) -> Vector<Lanes<S>> {
        let [a, b, c, x, y, z] = load_six(simd, &self.w);
        Vector { x, y, z }.plus_cross(Vector { x: a, y: b, z: c }, point)
    }
}

impl Dynamics {
    pub(crate) fn new(model: &Model) -> Self {
        let most_packs = model.trees.iter().map(|tree| tree.packs.len()).max().unwrap_or(0);
        let blocks = model.trees.last().map_or(0, |tree| tree.blocks.end);
        let of_tree = |tree: &Tree| TreeDynamics {
            rate_changes: vec![Vector::default(); tree.packs.len()],
            next: vec![Joints::default(); tree.packs.len()],
            drag: vec![Screw::default(); model.fluid.map_or(0, |_| tree.packs.len())],
            impulses: Impulses::default(),
        };
        Self {
            responses: model
                .responses
                .iter()
                .map(|it| Response { block: it.block, link: it.link, ..Response::default() })
                .collect(),
            u: vec![Block::ZERO; blocks],
            pivots: vec![Pivots::default(); blocks],
            trees: model.trees.iter().map(of_tree).collect(),
            inherited: vec![Screw::default(); most_packs],
            joint_impulses: vec![Default::default(); most_packs],
            loads: vec![Default::default(); most_packs * LANES],
        }
    }

    /// `W u`, for the link that has these responses.
    #[inline(always)]
    pub(crate) fn velocity_change<S: Simd>(&self, simd: S, responses: Range<usize>) -> Spatial {
        let mut rows = [Lanes::splat(simd, 0.0); 6];
        for response in &self.responses[responses] {
            let u = self.u[response.block].load(simd);
            for (row, w) in rows.iter_mut().zip(&response.w) {
                *row = row.plus(w.load(simd), u);
            }
        }
        let [a, b, c, x, y, z] = rows;
        Screw { angular: Vector { x: a, y: b, z: c }, linear: Vector { x, y, z } }.total()
    }
}

/// Fills `K` and `W`, and sets `u` to the step that would be taken without constraints.
#[simd]
pub(crate) fn factor<S: Simd>(
    simd: S,
    model: &Model,
    state: &State,
    frames: &[Frames],
    dynamics: &mut Dynamics,
) {
    for (index, ((tree, state), frames)) in model.trees.iter().zip(&state.trees).zip(frames).enumerate() {
        load::links(simd, model, (index, tree), state, frames, dynamics);
        factor::eliminate(simd, tree, frames, state.thrust * model.timestep, dynamics);
        factor::take_root(simd, model, tree, frames, dynamics);
    }
}

/// Works out where a tree's joints will be at the end of the step, if `u` stays as it is.
#[inline(always)]
pub(crate) fn look_ahead<S: Simd>(
    simd: S,
    model: &Model,
    index: usize,
    state: &TreeState,
    dynamics: &mut Dynamics,
) {
    let (tree, Dynamics { responses, u, trees, .. }) = (&model.trees[index], dynamics);
    let TreeDynamics { rate_changes, next, .. } = &mut trees[index];
    let packs = tree.packs.iter().zip(&state.joints);
    for ((pack, joints), (rate_changes, next)) in packs.zip(rate_changes.iter_mut().zip(next)) {
        let responses = &responses[pack.responses.clone()];
        let mut change = Vector::splat(simd, Vec3A::ZERO);
        if pack.has_balls() {
            [change.x, change.y, change.z] = self::rate_changes(simd, responses, u);
        } else {
            [change.x] = self::rate_changes(simd, responses, u);
        }
        *rate_changes = change.store();
        integrate::move_joints(simd, pack, joints, change, model.timestep, next);
    }
}

/// `K u`, along the first axes of the joints of the pack that has these responses.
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
            products[link % LANES] = products[link % LANES].plus(k.load(simd), u);
        }
    }
    let mut changes = [Lanes::splat(simd, 0.0); AXES];
    for (change, products) in changes.iter_mut().zip(products) {
        *change = eight_sums(products);
    }
    changes
}
