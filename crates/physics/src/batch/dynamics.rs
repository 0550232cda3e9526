//! [Forward dynamics](crate::dynamics) for a batch. Each entry of a matrix is a vector of eight worlds.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;

use super::sums::{BitSet, QUAD, Quad, sum_of_half};
use super::tree::{BatchTree, sum_over_ancestors};
use crate::dynamics::bias;
use crate::dynamics::factor::{IMPULSE, MIN_DIAGONAL, base_response, factor_base, substitute};
use crate::kinematics::PackFrames;
use crate::lanes::{Lanes, Real, Wide, weighted_sum};
use crate::model::{BASE_DOFS, LinkId};
use crate::wide::{WideSpatial, WideVec3};

/// The most quads of `u`.
pub(super) const QUADS: usize = 32;

/// The solver's vector `u`.
pub(super) type Velocities<S> = [Quad<Lanes<S>>; QUADS];

pub(super) struct BatchDynamics<S: Simd> {
    pub u: Velocities<S>,
    responses: Vec<Response<S>>,
    /// For each link of each tree: its range of `responses`.
    ranges: Vec<Vec<Range<usize>>>,
    /// Scratch space that each tree reuses, for each link.
    accelerations: Vec<WideSpatial>,
    factors: Vec<LinkFactors<S>>,
}

/// How one link responds to one quad of `u`.
pub(super) struct Response<S: Simd> {
    /// The columns of `W`.
    w: Quad<[Lanes<S>; 6]>,
    /// The rows of `K`, for each axis of the joint.
    pub k: [Quad<Lanes<S>>; 3],
    pub quad: usize,
    /// The columns that move the link. The others stay zero.
    columns: BitSet,
    /// The index of the parent's response to the same quad, or else of the world's, which is zero.
    parent: usize,
}

#[derive(Clone)]
struct LinkFactors<S: Simd> {
    /// The [augmented](bias::augmented) rows of the articulated inertia.
    inertia: [[Lanes<S>; 6]; 7],
    /// For each axis of the joint: `U / D`, and `1 / √D`.
    couplings: [[Lanes<S>; 6]; 3],
    scales: [Lanes<S>; 3],
}

impl<S: Simd> Response<S> {
    fn new(zero: Lanes<S>, quad: usize, columns: BitSet, parent: usize) -> Self {
        Self { w: [[zero; 6]; QUAD], k: [[zero; QUAD]; 3], quad, columns, parent }
    }

    /// One column of the Jacobian of the link's angular velocity.
    #[inline(always)]
    pub(super) fn angular(&self, column: usize) -> WideVec3<Lanes<S>> {
        let [x, y, z, ..] = self.w[column];
        WideVec3 { x, y, z }
    }

    /// One column of the Jacobian of the velocity of the tree's centre of mass, as if that were fixed to the link.
    #[inline(always)]
    fn linear(&self, column: usize) -> WideVec3<Lanes<S>> {
        let [.., x, y, z] = self.w[column];
        WideVec3 { x, y, z }
    }

    /// One column of the Jacobian of the velocity of the link's `point`.
    #[inline(always)]
    pub(super) fn at_point(&self, column: usize, point: WideVec3<Lanes<S>>) -> WideVec3<Lanes<S>> {
        self.linear(column).add_cross(self.angular(column), point)
    }
}

impl<S: Simd> BatchDynamics<S> {
    pub(super) fn new(simd: S, trees: &[BatchTree<S>]) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        let mut responses = vec![Response::new(zero, 0, BitSet::default(), 0)];
        let ranges = trees.iter().map(|tree| lay_out_responses(zero, tree, &mut responses)).collect();
        let links = trees.iter().map(|tree| tree.links.len()).max().unwrap_or(0);
        let factors = LinkFactors { inertia: [[zero; 6]; 7], couplings: [[zero; 6]; 3], scales: [zero; 3] };
        let accelerations = vec![WideSpatial::default(); links];
        Self { u: [[zero; QUAD]; QUADS], responses, ranges, accelerations, factors: vec![factors; links] }
    }

    #[inline(always)]
    pub(super) fn responses(&self, link: LinkId) -> &[Response<S>] {
        &self.responses[self.ranges[link.tree][link.index].clone()]
    }

    /// The responses of one side of a contact. The world has none.
    #[inline(always)]
    pub(super) fn responses_if(&self, link: Option<LinkId>) -> &[Response<S>] {
        link.map_or(&[], |link| self.responses(link))
    }

    /// `W u` for a tree's base.
    #[inline(always)]
    pub(super) fn base_change(&self, simd: S, tree: usize) -> WideSpatial<Lanes<S>> {
        let mut halves = [WideSpatial::default().load(simd); 2];
        for (half, response) in halves.iter_mut().zip(self.responses(LinkId { tree, index: 0 })) {
            let mut products = [*half; QUAD];
            for (column, product) in products.iter_mut().enumerate() {
                let w = WideSpatial { angular: response.angular(column), linear: response.linear(column) };
                *product = product.add_mul(w, self.u[response.quad % QUADS][column]);
            }
            *half = sum_of_half(products);
        }
        halves[0] + halves[1]
    }

    /// `K u`: the change in the rate of one axis of a link's joint.
    #[inline(always)]
    pub(super) fn rate_change(&self, simd: S, link: LinkId, axis: usize) -> Lanes<S> {
        let [mut lower, mut upper] = [[Lanes::splat(simd, 0.0); QUAD]; 2];
        for Response { k, quad, .. } in self.responses(link) {
            match quad % 2 {
                0 => add_products(&mut lower, &k[axis], &self.u[quad % QUADS]),
                _ => add_products(&mut upper, &k[axis], &self.u[quad % QUADS]),
            }
        }
        sum_of_half(lower) + sum_of_half(upper)
    }
}

/// `sums += columns · factors`, column by column.
#[inline(always)]
pub(super) fn add_products<S: Simd, T: Wide<S>>(
    sums: &mut Quad<T>,
    columns: &Quad<T>,
    factors: &Quad<Lanes<S>>,
) {
    for column in 0..QUAD {
        sums[column] = sums[column].add_mul(columns[column], factors[column]);
    }
}

/// Gives each link a response to each quad that moves it. Returns the links' ranges of `all`.
fn lay_out_responses<S: Simd>(
    zero: Lanes<S>,
    tree: &BatchTree<S>,
    all: &mut Vec<Response<S>>,
) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for link in &tree.links {
        let (start, of_parent) = (all.len(), ranges.get(link.parent).cloned().unwrap_or_default());
        for first in (0..link.dofs.end).step_by(QUAD) {
            let (quad, columns) = ((tree.first_dof + first) / QUAD, BitSet(link.path.0 >> first & 0b1111));
            let parent = of_parent.clone().find(|&at| all[at].quad == quad).unwrap_or(0);
            all.extend((columns.0 != 0).then(|| Response::new(zero, quad, columns, parent)));
        }
        ranges.push(start..all.len());
    }
    ranges
}

/// Fills `K` and `W`, and sets `u` to the step that would be taken without constraints.
#[simd]
pub(super) fn factor<S: Simd>(
    simd: S,
    trees: &[BatchTree<S>],
    dt: Lanes<S>,
    dynamics: &mut BatchDynamics<S>,
) {
    for (index, tree) in trees.iter().enumerate() {
        compute_bias(simd, tree, dt, dynamics);
        eliminate(simd, tree, dt, dynamics);
        eliminate_base(simd, (index, tree), dynamics);
        back_substitute(simd, (index, tree), dynamics);
    }
}

#[inline(always)]
fn compute_bias<S: Simd>(simd: S, tree: &BatchTree<S>, dt: Lanes<S>, dynamics: &mut BatchDynamics<S>) {
    let (BatchTree { state, frames, .. }, BatchDynamics { accelerations, factors, .. }) = (tree, dynamics);
    for (at, (pack, frame)) in tree.packs.iter().zip(&frames.packs).enumerate() {
        let velocity = bias::extrapolated_velocity(simd, at, state, frames);
        accelerations[at] = bias::own_acceleration(simd, (at, pack), state, frame, velocity).store();
    }
    sum_over_ancestors::<S, WideSpatial<_>>(simd, &tree.links, accelerations);
    for (at, frame) in frames.packs.iter().enumerate() {
        let (inertia, velocity) =
            (frame.inertia.load(simd), bias::extrapolated_velocity(simd, at, state, frames));
        let acceleration = accelerations[at].load(simd) - tree.shared_acceleration.load(simd);
        let force = bias::force(&inertia, velocity, acceleration, tree.dynamics.external.get(at));
        factors[at].inertia = bias::augmented(&inertia, force * dt);
    }
}

/// The [inward pass](crate::dynamics::factor) over the joints.
#[inline(always)]
fn eliminate<S: Simd>(simd: S, tree: &BatchTree<S>, dt: Lanes<S>, dynamics: &mut BatchDynamics<S>) {
    let min_diagonal = tree.mass.load(simd) * MIN_DIAGONAL;
    for (at, (pack, link)) in tree.packs.iter().zip(&tree.links).enumerate().skip(1).rev() {
        let impulses = bias::joint_impulses(simd, pack, &tree.state.joints[at], &tree.state.torques[at], dt);
        let (earlier, later) = dynamics.factors.split_at_mut(at);
        let (own, parent) = (&mut later[0], &mut earlier[link.parent].inertia);
        let (subspace, u) =
            (&tree.frames.packs[at].subspace, &mut dynamics.u.as_flattened_mut()[tree.first_dof..]);
        for axis in (0..link.dofs.len().min(3)).rev() {
            let (subspace, added) =
                (subspace[axis].load(simd).to_array(), pack.added_inertia[axis].load(simd));
            let mut projected = subspace;
            for (projected, row) in projected.iter_mut().zip(&own.inertia) {
                *projected = weighted_sum(row, &subspace);
            }
            let bias = weighted_sum(&own.inertia[IMPULSE], &subspace) - impulses[axis].load(simd);
            let diagonal = weighted_sum(&projected, &subspace).max(min_diagonal) + added;
            let [a, b, c, d, e, f] = projected;
            let mut couplings = [a, b, c, d, e, f, bias];
            for coupling in &mut couplings {
                *coupling /= diagonal;
            }
            own.couplings[axis].copy_from_slice(&couplings[..IMPULSE]);
            own.scales[axis] = diagonal.reciprocal().sqrt();
            u[link.dofs.start + axis] = -bias * own.scales[axis];

            // What is left after the last axis goes straight to the parent.
            for ((row, sums), coupling) in own.inertia.iter_mut().zip(&mut *parent).zip(couplings) {
                for ((entry, sum), projected) in row.iter_mut().zip(sums).zip(projected) {
                    match axis {
                        0 => *sum += entry.sub_mul(coupling, projected),
                        _ => *entry = entry.sub_mul(coupling, projected),
                    }
                }
            }
        }
    }
}

/// Both passes for the floating base.
#[inline(always)]
fn eliminate_base<S: Simd>(simd: S, (index, tree): (usize, &BatchTree<S>), dynamics: &mut BatchDynamics<S>) {
    let (rows, thrust, zero) =
        (&dynamics.factors[0].inertia, tree.thrust.load(simd), Lanes::splat(simd, 0.0));
    let (mut columns, mut bias) = ([[zero; 6]; 6], rows[IMPULSE]);
    for (at, column) in columns.iter_mut().enumerate() {
        for (entry, row) in column.iter_mut().zip(rows) {
            *entry = row[at];
        }
    }
    (bias[3], bias[4], bias[5]) = (bias[3] - thrust.x, bias[4] - thrust.y, bias[5] - thrust.z);
    let diagonal = factor_base(&mut columns, &mut bias, tree.mass.load(simd) * MIN_DIAGONAL);
    let responses = &mut dynamics.responses[dynamics.ranges[index][0].clone()];
    for dof in 0..BASE_DOFS {
        let (scale, mut unit) = (diagonal[dof].reciprocal().sqrt(), [zero; 6]);
        dynamics.u.as_flattened_mut()[tree.first_dof + dof] = -bias[dof] * scale;
        unit[dof] = Lanes::splat(simd, 1.0);
        for (w, unscaled) in responses[dof / QUAD].w[dof % QUAD].iter_mut().zip(base_response(unit, &columns))
        {
            *w = unscaled * scale;
        }
    }
}

/// The [outward pass](crate::dynamics::factor) over the joints, column by column.
#[inline(always)]
fn back_substitute<S: Simd>(simd: S, (index, tree): (usize, &BatchTree<S>), dynamics: &mut BatchDynamics<S>) {
    for (at, (link, frame)) in tree.links.iter().zip(&tree.frames.packs).enumerate().skip(1) {
        let (range, factors) = (&dynamics.ranges[index][at], &dynamics.factors[at]);
        let (earlier, own) = dynamics.responses[..range.end].split_at_mut(range.start);
        let joint = (tree.first_dof + link.dofs.start, frame, factors);
        match link.dofs.len() {
            1 => substitute_joint::<S, 1>(simd, joint, earlier, own),
            _ => substitute_joint::<S, 3>(simd, joint, earlier, own),
        }
    }
}

/// Finds a link's `own` responses from `earlier` ones, for a joint of `AXES` axes that begins at `first_dof` in `u`.
#[inline(always)]
fn substitute_joint<S: Simd, const AXES: usize>(
    simd: S,
    (first_dof, frame, factors): (usize, &PackFrames, &LinkFactors<S>),
    earlier: &[Response<S>],
    own: &mut [Response<S>],
) {
    for response in own {
        let parent = &earlier[response.parent];
        for column in response.columns.map(|it| it % QUAD) {
            let mut w = parent.w[column];
            for axis in 0..AXES {
                let is_own = response.quad * QUAD + column == first_dof + axis;
                let own = if is_own { factors.scales[axis] } else { Lanes::splat(simd, 0.0) };
                let subspace = frame.subspace[axis].load(simd).to_array();
                response.k[axis][column] = substitute(own, &factors.couplings[axis], subspace, &mut w);
            }
            response.w[column] = w;
        }
    }
}
