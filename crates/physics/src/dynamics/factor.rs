//! The two passes over a tree that give `K`, `W` and `u`.

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::{Dynamics, Load};
use crate::kinematics::{Frames, PackFrames};
use crate::lanes::{Block, LANES, Lanes, Wide, combine, greater, load_six, spread_six, store_six};
use crate::model::{BASE_DOFS, LinkPack, Model, ResponseBlock, Tree};

/// Keeps a pivot positive where rounding has eaten a very thin part's inertia. It is per kilogram of the tree.
const LEAST_PIVOT: f32 = 1e-12;

/// The entry of each column of an inertia that holds the impulse `p` which the link needs.
const IMPULSE: usize = 6;

/// One block of degrees of freedom, as the inward pass leaves them.
#[derive(Clone, Debug)]
pub(super) struct Pivots {
    /// `U / D`
    couplings: [Block; LANES],
    /// `D`
    inertias: Block,
    /// `−y`
    needs: Block,
    /// `1 / √D`
    scales: Block,
}

impl Default for Pivots {
    fn default() -> Self {
        Self { couplings: [Block::ZERO; LANES], inertias: Block::ONE, needs: Block::ZERO, scales: Block::ONE }
    }
}

/// Inward, as in Featherstone's articulated-body algorithm but one degree of freedom at a time:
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
    let Dynamics { loads, joint_impulses, pivots, u, responses, .. } = dynamics;
    let (loads, pivots) = (&mut loads[..tree.links.len()], &mut pivots[tree.blocks.clone()]);
    let mut columns = [Lanes::splat(simd, 0.0); 6];
    let (mut index, least_pivot) = (tree.links.len(), LEAST_PIVOT * tree.mass);
    for ((pack, frame), impulses) in tree.packs.iter().zip(&frames.packs).zip(&*joint_impulses).rev() {
        for (lane, link) in tree.links[(index - 1) / LANES * LANES..index].iter().enumerate().rev() {
            index -= 1;
            add(&mut columns, &loads[index]);
            let joint = JointLane { pack, frame, impulses, lane, first_dof: link.dofs.start, least_pivot };
            if link.dofs.len() == 3 {
                joint.take_out(2, &mut columns, pivots);
                joint.take_out(1, &mut columns, pivots);
            }
            if !link.dofs.is_empty() {
                joint.take_out(0, &mut columns, pivots);
            }
            // A first child comes just after its parent, so what it passes on can stay where it is.
            if link.parent + 1 < index {
                add(&mut columns, &loads[link.parent]);
                loads[link.parent] = store_six(columns);
                columns = [Lanes::splat(simd, 0.0); 6];
            }
        }
    }
    let base = if tree.is_free {
        Some(eliminate_base(simd, store_six(columns), thrust, least_pivot, &mut pivots[0]))
    } else {
        None
    };
    for (pivots, u) in pivots.iter_mut().zip(&mut u[tree.blocks.clone()]) {
        let scales = (1.0 / pivots.inertias.load(simd)).sqrt();
        (pivots.scales, *u) = (scales.store(), (-pivots.needs.load(simd) * scales).store());
    }
    for (w, base) in responses[tree.responses.start].w.iter_mut().zip(base.iter().flatten()) {
        *w = (*base * pivots[0].scales.load(simd)).store();
    }
}

/// One link's joint, on the way in.
#[derive(Clone, Copy)]
struct JointLane<'a> {
    pack: &'a LinkPack,
    frame: &'a PackFrames,
    impulses: &'a [Block; 3],
    lane: usize,
    first_dof: usize,
    least_pivot: f32,
}

impl JointLane<'_> {
    /// Frees one axis: what the link could do about it by itself leaves the inertia that its parent feels.
    #[inline(always)]
    fn take_out<S: Simd>(&self, axis: usize, columns: &mut [Lanes<S>; 6], pivots: &mut [Pivots]) {
        let (simd, Self { pack, frame, impulses, lane, first_dof, least_pivot }) = (columns[0].simd, *self);
        let freedom = frame.freedoms[axis].spread(simd, lane).to_array();
        let felt = combine(columns, &freedom);
        let weights = spread_six(simd, &felt.store());
        let inertia =
            combine(&weights, &freedom).max(least_pivot) + pack.added_inertia[axis].spread(simd, lane);
        let felt = felt.minus(const { Block::unit(IMPULSE) }.load(simd), impulses[axis].spread(simd, lane));
        let (coupling, dof) = (felt / inertia, first_dof + axis);
        for (column, weight) in columns.iter_mut().zip(weights) {
            *column = column.minus(coupling, weight);
        }
        let pivots = &mut pivots[dof / LANES];
        pivots.couplings[dof % LANES] = coupling.store();
        pivots.inertias.set(dof, inertia[0]);
        pivots.needs.set(dof, felt[IMPULSE]);
    }
}

#[inline(always)]
fn add<S: Simd>(columns: &mut [Lanes<S>; 6], more: &Load) {
    for (column, more) in columns.iter_mut().zip(more) {
        *column += more.load(column.simd);
    }
}

/// Both passes for a free base, where `S` is each unit vector in turn. Returns its `W`, but for the factors `1 / √D`.
#[inline(always)]
fn eliminate_base<S: Simd>(
    simd: S,
    columns: Load,
    thrust: Vec3A,
    least_pivot: f32,
    pivots: &mut Pivots,
) -> [Lanes<S>; 6] {
    let mut inertia = columns.map(|column| column.0);
    let mut need = inertia.map(|column| column[IMPULSE]);
    (need[3], need[4], need[5]) = (need[3] - thrust.x, need[4] - thrust.y, need[5] - thrust.z);
    // Each pivot waits for the last, and single numbers make that wait the shortest.
    for dof in (0..BASE_DOFS).rev() {
        let (felt, pivot) = (inertia[dof], greater(inertia[dof][dof], least_pivot));
        let inverse = 1.0 / pivot;
        for column in 0..dof {
            let coupling = felt[column] * inverse;
            for row in 0..column {
                inertia[column][row] -= felt[row] * coupling;
            }
            inertia[column][column] -= felt[column] * felt[column] * inverse;
            need[column] -= need[dof] * coupling;
            inertia[dof][column] = coupling;
        }
        (pivots.inertias.0[dof], pivots.needs.0[dof]) = (pivot, need[dof]);
    }
    let mut w = [Lanes::splat(simd, 0.0); 6];
    for dof in 0..BASE_DOFS {
        w[dof] = Block::unit(dof).load(simd);
        for earlier in 0..dof {
            w[dof] = w[dof].minus(w[earlier], Lanes::splat(simd, inertia[dof][earlier]));
        }
    }
    w
}

/// Outward, with `W` inherited from the parent: `K[k] = e[k] / √D − (U/D)ᵀ W`, then `W += S K[k]`.
#[inline(always)]
pub(super) fn take_root<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    frames: &Frames,
    dynamics: &mut Dynamics,
) {
    let Dynamics { responses, pivots, .. } = dynamics;
    let first = tree.responses.start + usize::from(tree.is_free);
    for (index, layout) in (first..).zip(&model.responses[first..tree.responses.end]) {
        let mut w = load_six(simd, &responses[layout.inherited].w);
        let (response, frame) = (&mut responses[index], &frames.packs[layout.link / LANES]);
        response.k[0] = put_back(layout, 0, frame, pivots, &mut w);
        if layout.is_ball {
            response.k[1] = put_back(layout, 1, frame, pivots, &mut w);
            response.k[2] = put_back(layout, 2, frame, pivots, &mut w);
        }
        response.w = store_six(w);
    }
}

/// Adds one axis to `w`, and returns its row of `K`.
#[inline(always)]
fn put_back<S: Simd>(
    layout: &ResponseBlock,
    axis: usize,
    frame: &PackFrames,
    pivots: &[Pivots],
    w: &mut [Lanes<S>; 6],
) -> Block {
    let (simd, dof) = (w[0].simd, layout.first_dof + axis);
    let Pivots { couplings, scales, .. } = &pivots[dof / LANES];
    let row = layout.units[axis].load(simd) * scales.load(simd)
        - combine(w, &spread_six(simd, &couplings[dof % LANES]));
    for (w, along) in w.iter_mut().zip(frame.freedoms[axis].spread(simd, layout.link).to_array()) {
        *w = w.plus(row, along);
    }
    row.store()
}
