//! Constraints of one row: servos, limits and tendons.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use super::row_spec::RowSpec;
use crate::lanes::{Block, Lanes, Wide, clamp};

/// Eight columns of a constraint's Jacobian row.
#[derive(Clone, Debug)]
pub(super) struct RowBlock {
    pub row: Block,
    /// The block of `u` that these columns multiply.
    pub block: usize,
}

#[derive(Clone, Debug)]
pub(super) struct RowConstraint {
    spec: RowSpec,
    /// The row's place in its solver's list of blocks.
    blocks: Range<usize>,
    /// `J Jᵀ`: the change of rate per unit of impulse.
    inverse_mass: f32,
    /// The effective mass, `1 / (inverse_mass + compliance)`.
    mass: f32,
    /// `1 / (1 + back_emf · inverse_mass)`: the fraction of a motor's strength that is left once the motor has
    /// sped its joint up.
    derating: f32,
    pub impulse: f32,
}

impl RowConstraint {
    /// A constraint that starts from `impulse`, which the caller must apply.
    #[inline(always)]
    pub(super) fn new(spec: RowSpec, blocks: Range<usize>, inverse_mass: f32, impulse: f32) -> Self {
        let mass = 1.0 / (inverse_mass + spec.compliance);
        let derating = 1.0 / (1.0 + spec.back_emf * inverse_mass);
        Self { spec, blocks, inverse_mass, mass, derating, impulse }
    }

    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, blocks: &[RowBlock], u: &mut [Block]) {
        apply_impulse(simd, &blocks[self.blocks.clone()], u, self.impulse);
    }

    /// Updates the impulse once. Returns the size of the change of rate.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, simd: S, blocks: &[RowBlock], u: &mut [Block]) -> f32 {
        let jacobian = &blocks[self.blocks.clone()];
        let free_change = rate_change(simd, jacobian, u) - self.impulse * self.inverse_mass;
        let error = clamp(free_change, self.spec.allowed) - free_change;
        let impulse = clamp(error * self.mass, self.impulse_bounds(free_change));
        let delta_impulse = impulse - std::mem::replace(&mut self.impulse, impulse);
        apply_impulse(simd, jacobian, u, delta_impulse);
        delta_impulse.abs() * self.inverse_mass
    }

    /// The least and greatest impulse, if all else changes the rate by `free_change`. A motor's loss of torque
    /// is implicit, so the motor never drives its joint past its top speed.
    #[inline(always)]
    fn impulse_bounds(&self, free_change: f32) -> [f32; 2] {
        let RowSpec { max_impulse, lost_impulse, back_emf, .. } = self.spec;
        let stall = max_impulse * self.derating;
        let lost = (lost_impulse + back_emf * free_change) * self.derating;
        [clamp(-stall - lost, [-max_impulse, 0.0]), clamp(stall - lost, [0.0, max_impulse])]
    }
}

/// `J u`
#[inline(always)]
pub(super) fn rate_change<S: Simd>(simd: S, jacobian: &[RowBlock], u: &[Block]) -> f32 {
    let mut products = Lanes::splat(simd, 0.0);
    for entry in jacobian {
        products = products.add_mul(entry.row.load(simd), u[entry.block].load(simd));
    }
    products.reduce_sum()
}

/// `u += Jᵀ impulse`
#[inline(always)]
pub(super) fn apply_impulse<S: Simd>(simd: S, jacobian: &[RowBlock], u: &mut [Block], impulse: f32) {
    for &RowBlock { ref row, block } in jacobian {
        u[block] = u[block].load(simd).add_mul(row.load(simd), Lanes::splat(simd, impulse)).store();
    }
}
