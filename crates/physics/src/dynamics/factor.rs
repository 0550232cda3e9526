//! The two passes over a tree that give `K`, `W` and `u`.

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::{AugmentedInertia, Dynamics};
use crate::kinematics::{Frames, PackFrames};
use crate::lanes::{Block, LANES, Lanes, Real, Wide, broadcast_six, load_six, max, store_six, weighted_sum};
use crate::model::{BASE_DOFS, LinkPack, Model, ResponseBlock, Tree};

/// The least `D` per kilogram of the tree. It keeps `D` positive where rounding has cancelled a very thin
/// part's inertia.
pub(crate) const MIN_DIAGONAL: f32 = 1e-12;

/// The lane of each column of an [`AugmentedInertia`] that holds the link's bias impulse `p`.
pub(crate) const IMPULSE: usize = 6;

/// The factors of eight degrees of freedom, as the inward pass leaves them.
#[derive(Clone, Debug)]
pub(super) struct FactorBlock {
    /// `U / D`
    couplings: [Block; LANES],
    /// `D`
    diagonal: Block,
    /// `−y`
    biases: Block,
    /// `1 / √D`
    scales: Block,
}

impl Default for FactorBlock {
    fn default() -> Self {
        let (zero, one) = (Block::ZERO, Block::ONE);
        Self { couplings: [zero; LANES], diagonal: one, biases: zero, scales: one }
    }
}

/// The inward pass, as in Featherstone's articulated-body algorithm but one degree of freedom at a time:
///
/// ```text
/// U = I S     D = S·U + armature + dt damping + ½ dt² stiffness   I −= U Uᵀ / D
/// y = dt τ − S·p                     u[k] = y / √D                p += U y / D
/// ```
///
/// The last two terms of `D` make dampers and springs implicit. As `p` is a row of `I`, the first line does the work of
/// the second too.
#[inline(always)]
pub(super) fn eliminate<S: Simd>(
    simd: S,
    tree: &Tree,
    frames: &Frames,
    thrust: Vec3A,
    dynamics: &mut Dynamics,
) {
    let Dynamics { inertias, joint_impulses, factors, u, responses, .. } = dynamics;
    let (inertias, factors) = (&mut inertias[..tree.links.len()], &mut factors[tree.blocks.clone()]);
    let mut columns = [Lanes::splat(simd, 0.0); 6];
    let (mut index, min_diagonal) = (tree.links.len(), MIN_DIAGONAL * tree.mass);
    for ((pack, frame), impulses) in tree.packs.iter().zip(&frames.packs).zip(&*joint_impulses).rev() {
        for (lane, link) in tree.links[(index - 1) / LANES * LANES..index].iter().enumerate().rev() {
            index -= 1;
            add(&mut columns, &inertias[index]);
            let joint = JointLane { pack, frame, impulses, lane, first_dof: link.dofs.start, min_diagonal };
            if link.dofs.len() == 3 {
                joint.eliminate_axis(2, &mut columns, factors);
                joint.eliminate_axis(1, &mut columns, factors);
            }
            if !link.dofs.is_empty() {
                joint.eliminate_axis(0, &mut columns, factors);
            }
            // A first child comes just after its parent, so its articulated inertia can stay in registers.
            if link.parent + 1 < index {
                add(&mut columns, &inertias[link.parent]);
                inertias[link.parent] = store_six(columns);
                columns = [Lanes::splat(simd, 0.0); 6];
            }
        }
    }
    let base = if tree.is_free {
        Some(eliminate_base(simd, store_six(columns), thrust, min_diagonal, &mut factors[0]))
    } else {
        None
    };
    for (factors, u) in factors.iter_mut().zip(&mut u[tree.blocks.clone()]) {
        let scales = (1.0 / factors.diagonal.load(simd)).sqrt();
        (factors.scales, *u) = (scales.store(), (-factors.biases.load(simd) * scales).store());
    }
    for (w, base) in responses[tree.responses.start].w.iter_mut().zip(base.iter().flatten()) {
        *w = (*base * factors[0].scales.load(simd)).store();
    }
}

/// The inputs of the inward pass for one link's joint.
#[derive(Clone, Copy)]
struct JointLane<'a> {
    pack: &'a LinkPack,
    frame: &'a PackFrames,
    impulses: &'a [Block; 3],
    lane: usize,
    first_dof: usize,
    min_diagonal: f32,
}

impl JointLane<'_> {
    /// Eliminates one axis of the joint, leaving in `columns` the articulated inertia that the parent feels.
    #[inline(always)]
    fn eliminate_axis<S: Simd>(&self, axis: usize, columns: &mut [Lanes<S>; 6], factors: &mut [FactorBlock]) {
        let (simd, Self { pack, frame, impulses, lane, first_dof, min_diagonal }) = (columns[0].simd, *self);
        let subspace = frame.subspace[axis].broadcast(simd, lane).to_array();
        let projected = weighted_sum(columns, &subspace);
        let weights = broadcast_six(simd, &projected.store());
        let diagonal = weighted_sum(&weights, &subspace).max(min_diagonal)
            + pack.added_inertia[axis].broadcast(simd, lane);
        let projected = projected
            .sub_mul(const { Block::unit(IMPULSE) }.load(simd), impulses[axis].broadcast(simd, lane));
        let (coupling, dof) = (projected / diagonal, first_dof + axis);
        for (column, weight) in columns.iter_mut().zip(weights) {
            *column = column.sub_mul(coupling, weight);
        }
        let factors = &mut factors[dof / LANES];
        factors.couplings[dof % LANES] = coupling.store();
        factors.diagonal.set(dof, diagonal[0]);
        factors.biases.set(dof, projected[IMPULSE]);
    }
}

#[inline(always)]
fn add<S: Simd>(columns: &mut [Lanes<S>; 6], more: &AugmentedInertia) {
    for (column, more) in columns.iter_mut().zip(more) {
        *column += more.load(column.simd);
    }
}

/// Both passes for a floating base, where `S` is each unit vector in turn. Returns the base's `W`, without
/// the factors `1 / √D`.
#[inline(always)]
fn eliminate_base<S: Simd>(
    simd: S,
    columns: AugmentedInertia,
    thrust: Vec3A,
    min_diagonal: f32,
    factors: &mut FactorBlock,
) -> [Lanes<S>; 6] {
    let mut inertia = columns.map(|column| column.0);
    let mut bias = inertia.map(|column| column[IMPULSE]);
    (bias[3], bias[4], bias[5]) = (bias[3] - thrust.x, bias[4] - thrust.y, bias[5] - thrust.z);
    // Each elimination depends on the last, and scalar arithmetic has the lowest latency.
    let diagonal = factor_base(&mut inertia, &mut bias, min_diagonal);
    let mut units = [Lanes::splat(simd, 0.0); 6];
    let mut couplings = [units; 6];
    for dof in 0..BASE_DOFS {
        (factors.diagonal.0[dof], factors.biases.0[dof]) = (diagonal[dof], bias[dof]);
        units[dof] = Block::unit(dof).load(simd);
        for earlier in 0..dof {
            couplings[dof][earlier] = Lanes::splat(simd, inertia[dof][earlier]);
        }
    }
    base_response(units, &couplings)
}

/// The inward pass for a floating base. Leaves `U / D` before the diagonal of each column of `inertia`, and `−y` in
/// `bias`. Returns `D`.
#[inline(always)]
pub(crate) fn factor_base<T: Real, const ROWS: usize>(
    inertia: &mut [[T; ROWS]; 6],
    bias: &mut [T; 6],
    min_diagonal: T,
) -> [T; 6] {
    let mut diagonal = [min_diagonal; 6];
    for dof in (0..BASE_DOFS).rev() {
        let projected = inertia[dof];
        diagonal[dof] = max(projected[dof], min_diagonal);
        let inverse = diagonal[dof].reciprocal();
        for column in 0..dof {
            let coupling = projected[column] * inverse;
            for row in 0..column {
                inertia[column][row] = inertia[column][row] - projected[row] * coupling;
            }
            inertia[column][column] =
                inertia[column][column] - projected[column] * projected[column] * inverse;
            bias[column] = bias[column] - bias[dof] * coupling;
            inertia[dof][column] = coupling;
        }
    }
    diagonal
}

/// The outward pass for a floating base, from the unit rows `w`.
#[inline(always)]
pub(crate) fn base_response<S: Simd>(mut w: [Lanes<S>; 6], couplings: &[[Lanes<S>; 6]; 6]) -> [Lanes<S>; 6] {
    for dof in 0..BASE_DOFS {
        for earlier in 0..dof {
            w[dof] = w[dof].sub_mul(w[earlier], couplings[dof][earlier]);
        }
    }
    w
}

/// The outward pass. Starting from the parent's `W`: `K[k] = e[k] / √D − (U/D)ᵀ W`, then `W += S K[k]`.
#[inline(always)]
pub(super) fn back_substitute<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    frames: &Frames,
    dynamics: &mut Dynamics,
) {
    let Dynamics { responses, factors, .. } = dynamics;
    let first = tree.responses.start + usize::from(tree.is_free);
    for (index, layout) in (first..).zip(&model.responses[first..tree.responses.end]) {
        let mut w = load_six(simd, &responses[layout.parent].w);
        let (response, frame) = (&mut responses[index], &frames.packs[layout.link / LANES]);
        response.k[0] = substitute_axis(layout, 0, frame, factors, &mut w);
        if layout.is_ball {
            response.k[1] = substitute_axis(layout, 1, frame, factors, &mut w);
            response.k[2] = substitute_axis(layout, 2, frame, factors, &mut w);
        }
        response.w = store_six(w);
    }
}

/// Adds one axis of a joint to `w`, and returns the axis's row of `K`.
#[inline(always)]
fn substitute_axis<S: Simd>(
    layout: &ResponseBlock,
    axis: usize,
    frame: &PackFrames,
    factors: &[FactorBlock],
    w: &mut [Lanes<S>; 6],
) -> Block {
    let (simd, dof) = (w[0].simd, layout.first_dof + axis);
    let FactorBlock { couplings, scales, .. } = &factors[dof / LANES];
    let own = layout.units[axis].load(simd) * scales.load(simd);
    let subspace = frame.subspace[axis].broadcast(simd, layout.link).to_array();
    substitute(own, &broadcast_six(simd, &couplings[dof % LANES]), subspace, w).store()
}

/// One line of the outward pass, where `own` is `e[k] / √D`. Returns `K[k]`.
#[inline(always)]
pub(crate) fn substitute<S: Simd>(
    own: Lanes<S>,
    couplings: &[Lanes<S>; 6],
    subspace: [Lanes<S>; 6],
    w: &mut [Lanes<S>; 6],
) -> Lanes<S> {
    let row = own - weighted_sum(w, couplings);
    for (w, along) in w.iter_mut().zip(subspace) {
        *w = w.add_mul(row, along);
    }
    row
}
