//! Constraints of one row: servos, limits and tendons.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use super::row_spec::RowSpec;
use crate::lanes::{Block, Lanes, Real, Wide, clamp};

/// Eight columns of a constraint's Jacobian row.
#[derive(Clone, Debug)]
pub(super) struct RowBlock {
    pub row: Block,
    /// The block of `u` that these columns multiply.
    pub block: usize,
}

/// The rule that gives a row its impulse.
#[derive(Clone, Debug)]
pub(crate) struct RowLaw<T = f32> {
    pub spec: RowSpec<T>,
    /// `J Jᵀ`: the change of rate per unit of impulse.
    pub inverse_mass: T,
    /// The effective mass, `1 / (inverse_mass + compliance)`.
    mass: T,
    /// `1 / (1 + back_emf · inverse_mass)`: the fraction of a motor's strength that is left once the motor has
    /// sped its joint up.
    derating: T,
}

impl<T: Real> RowLaw<T> {
    #[inline(always)]
    pub(crate) fn new(spec: RowSpec<T>, inverse_mass: T) -> Self {
        let mass = (inverse_mass + spec.compliance).reciprocal();
        Self { spec, inverse_mass, mass, derating: (spec.back_emf * inverse_mass + 1.0).reciprocal() }
    }

    /// The row's next impulse, if the rate changes by `change` under its present `impulse`.
    #[inline(always)]
    pub(crate) fn next_impulse(&self, impulse: T, change: T) -> T {
        let free_change = change - impulse * self.inverse_mass;
        clamp(self.unbounded_impulse(free_change), self.impulse_bounds(free_change))
    }

    /// The impulse that a row of any strength would give, if all else changes the rate by `free_change`.
    #[inline(always)]
    pub(crate) fn unbounded_impulse(&self, free_change: T) -> T {
        (clamp(free_change, self.spec.allowed) - free_change) * self.mass
    }

    /// The least and greatest impulse, if all else changes the rate by `free_change`. A motor's loss of torque
    /// is implicit, so the motor never drives its joint past its top speed.
    #[inline(always)]
    fn impulse_bounds(&self, free_change: T) -> [T; 2] {
        let RowSpec { max_impulse, lost_impulse, back_emf, .. } = self.spec;
        let (stall, zero) = (max_impulse * self.derating, max_impulse.constant(0.0));
        let lost = (lost_impulse + back_emf * free_change) * self.derating;
        [clamp(-stall - lost, [-max_impulse, zero]), clamp(stall - lost, [zero, max_impulse])]
    }
}

#[derive(Clone, Debug)]
pub(super) struct RowConstraint {
    law: RowLaw,
    /// The row's place in its solver's list of blocks.
    blocks: Range<usize>,
    pub impulse: f32,
}

impl RowConstraint {
    /// A constraint that starts from `impulse`, which the caller must apply.
    #[inline(always)]
    pub(super) fn new(spec: RowSpec, blocks: Range<usize>, inverse_mass: f32, impulse: f32) -> Self {
        Self { law: RowLaw::new(spec, inverse_mass), blocks, impulse }
    }

    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, blocks: &[RowBlock], u: &mut [Block]) {
        apply_impulse(simd, &blocks[self.blocks.clone()], u, self.impulse);
    }

    /// Updates the impulse once. Returns the size of the change of rate.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, simd: S, blocks: &[RowBlock], u: &mut [Block]) -> f32 {
        let jacobian = &blocks[self.blocks.clone()];
        let impulse = self.law.next_impulse(self.impulse, rate_change(simd, jacobian, u));
        let delta_impulse = impulse - std::mem::replace(&mut self.impulse, impulse);
        apply_impulse(simd, jacobian, u, delta_impulse);
        delta_impulse.abs() * self.law.inverse_mass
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
