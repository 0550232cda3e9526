//! The Jacobian `J` of a three-row constraint with respect to `u`, stored sparsely in blocks of eight columns.
//!
//! The mass matrix of `u` is the identity. So the constraint's velocity changes by `J u`, an impulse `λ` adds
//! `Jᵀ λ` to `u`, and the inverse effective mass (the Delassus matrix) is `J Jᵀ`.

use fearless_simd::Simd;
use glam::Vec3A;

use crate::lanes::{Block, Lanes, Wide};
use crate::wide::{WideSymmetric, WideVec3};

/// Eight columns of the three rows of a Jacobian.
#[derive(Clone, Debug)]
pub(super) struct JacobianBlock {
    pub rows: WideVec3,
    /// The block of `u` that these columns multiply.
    pub block: usize,
}

/// Subtracts `rows` from the Jacobian that begins at `blocks[start]`. The block may be there already, because
/// two links of one tree share the blocks of their common ancestors.
#[inline(always)]
pub(super) fn subtract<S: Simd>(
    simd: S,
    blocks: &mut Vec<JacobianBlock>,
    start: usize,
    rows: WideVec3<Lanes<S>>,
    block: usize,
) {
    match blocks[start..].iter_mut().find(|entry| entry.block == block) {
        Some(entry) => entry.rows = (entry.rows.load(simd) - rows).store(),
        None => blocks.push(JacobianBlock { rows: (WideVec3::zero(simd) - rows).store(), block }),
    }
}

/// The inverse effective mass `J Jᵀ`: its diagonal, and its entries YZ, ZX and XY.
#[inline(always)]
pub(super) fn inverse_mass<S: Simd>(simd: S, jacobian: &[JacobianBlock]) -> (Vec3A, Vec3A) {
    let mut sums = WideSymmetric::default().load(simd);
    for entry in jacobian {
        sums = sums + outer_product(entry.rows.load(simd));
    }
    (sums.diagonal.reduce_sum(), sums.off_diagonal.reduce_sum())
}

/// What one column of `J` adds to `J Jᵀ`.
#[inline(always)]
pub(crate) fn outer_product<S: Simd>(
    column @ WideVec3 { x, y, z }: WideVec3<Lanes<S>>,
) -> WideSymmetric<Lanes<S>> {
    WideSymmetric {
        diagonal: column.component_mul(column),
        off_diagonal: WideVec3 { x: y * z, y: z * x, z: x * y },
    }
}

/// `J u`: what `u` adds to the velocity along each row.
#[inline(always)]
pub(super) fn velocity_change<S: Simd>(simd: S, jacobian: &[JacobianBlock], u: &[Block]) -> Vec3A {
    let mut products = WideVec3::zero(simd);
    for entry in jacobian {
        products = products.add_mul(entry.rows.load(simd), u[entry.block].load(simd));
    }
    products.reduce_sum()
}

/// `u −= Jᵀ impulse`
#[inline(always)]
pub(super) fn subtract_impulse<S: Simd>(
    simd: S,
    jacobian: &[JacobianBlock],
    u: &mut [Block],
    impulse: Vec3A,
) {
    let impulse = WideVec3::splat(simd, impulse);
    for entry in jacobian {
        u[entry.block] = less_impulse(u[entry.block].load(simd), entry.rows.load(simd), impulse).store();
    }
}

/// `u − column · impulse`
#[inline(always)]
pub(crate) fn less_impulse<S: Simd>(
    u: Lanes<S>,
    column: WideVec3<Lanes<S>>,
    impulse: WideVec3<Lanes<S>>,
) -> Lanes<S> {
    u.sub_mul(column.z, impulse.z) - (column.x * impulse.x).add_mul(column.y, impulse.y)
}
