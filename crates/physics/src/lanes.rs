//! Storage for rows of the solver: whole vectors of eight numbers.
//!
//! The width is eight on every processor, and no multiply is fused with an add, so every instruction
//! set gives the same bits.

use fearless_simd::{Simd, f32x8, prelude::*};

pub(crate) const LANES: usize = 8;

/// Eight consecutive entries of a row.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Block([f32; LANES]);

impl Block {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);

    /// The rows of the identity matrix.
    pub(crate) const UNIT: [Self; LANES] = {
        let mut rows = [Self::ZERO; LANES];
        let mut lane = 0;
        while lane < LANES {
            rows[lane].0[lane] = 1.0;
            lane += 1;
        }
        rows
    };

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    pub(crate) fn of<S: Simd>(vector: f32x8<S>) -> Self {
        Self(vector.to_array())
    }
}

/// `a · b`, over the shorter of the two.
#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, a: &[Block], b: &[Block]) -> f32 {
    let mut sum = f32x8::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sum += a.load(simd) * b.load(simd);
    }
    sum.reduce_sum()
}

/// `sum += scale · row`, over the shorter of the two.
#[inline(always)]
pub(crate) fn add_scaled<S: Simd>(simd: S, sum: &mut [Block], row: &[Block], scale: f32) {
    for (sum, row) in sum.iter_mut().zip(row) {
        *sum = Block::of(sum.load(simd) + row.load(simd) * scale);
    }
}

/// `Σ weights[j] · vectors[j]`: one block of `fᵀ W`.
#[inline(always)]
pub(crate) fn combine<S: Simd>(vectors: &[f32x8<S>; 6], weights: [f32; 6]) -> f32x8<S> {
    (vectors[0] * weights[0] + vectors[1] * weights[1] + vectors[2] * weights[2])
        + (vectors[3] * weights[3] + vectors[4] * weights[4] + vectors[5] * weights[5])
}

/// Loads one block of each of six rows.
#[inline(always)]
pub(crate) fn load_six<S: Simd>(simd: S, blocks: &[Block; 6]) -> [f32x8<S>; 6] {
    let [a, b, c, d, e, f] = blocks;
    [a.load(simd), b.load(simd), c.load(simd), d.load(simd), e.load(simd), f.load(simd)]
}

/// `f32::max` without its care for NaN, which would lengthen the solver's chain of dependent operations.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Likewise for `f32::min`.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Likewise for `f32::clamp`.
#[inline(always)]
pub(crate) fn confined(value: f32, [least, most]: [f32; 2]) -> f32 {
    lesser(greater(value, least), most)
}
